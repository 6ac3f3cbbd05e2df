import type { LabelPlan } from '../../advice/labelPlan';
import { requireNamespace } from '../../answers/context';
import { nameParam } from '../../answers/params';
import { defineQuestion } from '../../answers/question';
import { Table } from '../../answers/table';
import type { Cluster } from '../../apiserver/cluster';
import type { AuditSummary } from '../../model/audit';
import { hasLostEvents } from '../../model/auditLosses';
import { present, unique } from '../../model/collections';
import { consultApart } from '../../model/gaps';
import { WORKLOAD_KINDS } from '../../model/kinds';
import { isLooser, type Level } from '../../model/level';
import { accountOfUser } from '../../model/subjects';
import { count, formatTime, listed } from '../../model/text';
import { type Cell, cellText, linkTo } from '../../model/view';
import { policyIn } from '../../plugins/podSecurity/policy';
import { describePeriod, logCaption, requireAudit, seenCell } from './log';
import { violationsIn, type WorkloadViolations, writesIn } from './needs/violations';
import { callerCell } from './requests';

const describeWriter = ({ workload, kind, users: [user = ''] }: WorkloadViolations): string =>
  workload ? `${kind} ${workload.name}` : `${kind}s made by ${accountOfUser(user)?.name ?? user}`;

/** What the log says about enforcing a level in a namespace. Finding nothing counts only where pods were checked against it. */
export function evidenceCell(cluster: Cluster, audit: AuditSummary, namespace: string, level?: Level): Cell {
  const found = violationsIn(cluster, audit, namespace);
  if (found.length) {
    const policies = unique(found.flatMap((each) => each.policies));
    return {
      text: `${count(found.length, 'workload violates', 'workloads violate')} ${listed(policies)}`,
      tone: 'bad',
      items: found.map((each) => ({ text: describeWriter(each) })),
    };
  }
  const audited = policyIn(cluster, namespace).audit.level;
  const { pods, namespace: changes } = writesIn(audit, namespace);
  const lack =
    !audited || audited === 'privileged'
      ? 'It has no audit label that would log violations.'
      : level && isLooser(audited, level)
        ? `Its audit label checks only ${audited}.`
        : !pods.count
          ? 'The log shows no pod being created here.'
          : changes.last > pods.last &&
            `No pod was created after the Namespace was changed on ${formatTime(changes.last)}.`;
  if (lack || hasLostEvents(audit))
    return { text: 'no evidence', tone: 'unknown', sub: lack || 'Part of the log was not read.' };
  const since =
    changes.count > 0 &&
    `The Namespace was changed on ${formatTime(changes.last)}, so its audit label may not cover the whole log.`;
  return {
    text: `no violation of ${audited}`,
    tone: 'good',
    sub: [`${count(pods.count, 'pod was', 'pods were')} created ${describePeriod(audit)}.`, since]
      .filter(present)
      .join(' '),
  };
}

/** The violations that a namespace's audit label logged, by workload. */
export const loggedViolations = defineQuestion({
  params: { name: nameParam },
  answer(context, { name = '' }) {
    const { cluster } = context;
    const audit = requireAudit(context);
    requireNamespace(cluster, name);
    const rows = violationsIn(cluster, audit, name);
    const isThere = ({ workload }: WorkloadViolations) => workload && consultApart(() => cluster.find(workload)).value;
    for (const kind of WORKLOAD_KINDS) if (rows.length) cluster.coverage.check(kind, name);
    return {
      caption: logCaption(context, `Pod Security violations logged ${describePeriod(audit)}`),
      evidence: { ...evidenceCell(cluster, audit, name), items: undefined },
      table: new Table<WorkloadViolations>('Logged violations', rows, [
        {
          id: 'workload',
          title: 'Workload',
          cell: (row) => ({
            text: describeWriter(row),
            link: row.workload && isThere(row) ? linkTo(row.workload) : undefined,
            sub: !row.workload ? 'The log has no name for them.' : isThere(row) ? undefined : 'Not in the snapshot.',
          }),
        },
        { id: 'level', title: 'Violates', cell: ({ policies }) => policies.join(', ') },
        {
          id: 'reasons',
          title: 'Why',
          cell: ({ reasons }) => ({ text: '', items: reasons.map((text) => ({ text })) }),
        },
        {
          id: 'written-by',
          title: 'Written by',
          cell: ({ users }) => ({ text: '', items: users.map((each) => ({ ...callerCell(each), sub: undefined })) }),
        },
        { id: 'times', title: 'Times', cell: seenCell, sort: (row) => row.count },
      ]),
    };
  },
});

/** The plan's text has no table, so it says where the log bears on an enforce label. */
export function violationWarnings(cluster: Cluster, plans: LabelPlan[]): string[] {
  const { audit } = cluster.assumptions;
  const all = plans.flatMap(({ namespace, level, held }) => {
    if (!audit) return [];
    const found = violationsIn(cluster, audit, namespace);
    if (!found.length)
      return held
        ? `In ${namespace}, which the plan leaves unchanged, the audit log has ${cellText(evidenceCell(cluster, audit, namespace, level)).replace(/\.\)$/, ')')}.`
        : [];
    const isSure = found.some(({ policies }) => policies.some((each) => !isLooser(level, each.split(':')[0] as Level)));
    const effect = isSure
      ? `Enforcing ${level} would have rejected such pods.`
      : `That is stricter than the planned ${level}.`;
    return `In ${namespace}, the audit log shows ${listed(found.map(describeWriter), 5)} violating ${listed(unique(found.flatMap(({ policies }) => policies)))}. ${effect}`;
  });
  return all.length > 8
    ? [
        ...all.slice(0, 8),
        `The plan’s table has the audit log’s evidence for ${count(all.length - 8, 'more namespace')}.`,
      ]
    : all;
}
