import { rolesCell, subjectCell } from '../../answers/grants';
import { defineQuestion } from '../../answers/question';
import { exposuresCell, type Rated, riskDetail, riskRank, severityCell } from '../../answers/risk';
import { Table } from '../../answers/table';
import type { Cluster } from '../../apiserver/cluster';
import { identityOf } from '../../apiserver/identity';
import { type AuditSummary, callersByUser, joinSeen, type LoggedCaller } from '../../model/audit';
import { hasLostEvents } from '../../model/auditLosses';
import { groupBy, present, sortBy, unique } from '../../model/collections';
import { deriveEach } from '../../model/derive';
import { describeRef, refKey, refOf } from '../../model/ref';
import { canonical, user } from '../../model/subjects';
import { count, formatNumber } from '../../model/text';
import { nameCell, usageLink } from '../../model/view';
import { type BindingGrant, bindingGrants } from '../../plugins/rbac/authorizer';
import { isBuiltIn } from '../../plugins/rbac/builtIn';
import { AS_PARAM, callerWarnings } from './caller';
import type { UsageJson } from './json';
import { describePeriod, logCaption, requireAudit, seenCell } from './log';
import { identityOfCaller } from './needs/callers';
import { idleExposures, isInLog, type Use, useOf } from './needs/ruleUse';
import { type LoggedRefusal, refusalsOf, refusalsTable } from './refusals';
import { callerCell, REQUEST_COLUMNS, type RequestRow, requestJson, requestRows } from './requests';
import { USE_WORDS, useCell } from './useCells';

/** `exposures` are the idle ones. */
interface Row extends Rated {
  grant: BindingGrant;
  use: Use;
}

/** Idle sensitive rights first, and the platform's own bindings last. */
const ranked = deriveEach((cluster: Cluster, audit: AuditSummary): Row[] => {
  const rows = bindingGrants.all(cluster).map((grant) => {
    const use = useOf(cluster, audit, [grant], grant.rules);
    return { grant, use, exposures: idleExposures(cluster, audit, grant, use), isUnknown: false };
  });
  const states = Object.keys(USE_WORDS);
  return sortBy(
    rows,
    (row) =>
      Number(isBuiltIn(row.grant.source)) * 1e10 -
      riskRank(row) * 1e8 +
      states.indexOf(row.use.state) * 1e7 -
      riskDetail(row),
  );
});

const rightsTable = (cluster: Cluster, audit: AuditSummary, rows: Row[]) =>
  new Table<Row>('Permissions, unused ones first', rows, [
    {
      id: 'subject',
      title: 'Subject',
      cell: ({ grant: { subject } }) => ({ ...subjectCell(cluster, subject), link: usageLink(subject) }),
    },
    {
      id: 'binding',
      title: 'Binding and role',
      cell: ({ grant }) => ({
        ...nameCell(refOf(grant.source)),
        link: usageLink(refOf(grant.source)),
        items: rolesCell([grant]).items,
      }),
    },
    {
      id: 'use',
      title: 'Use',
      cell({ use, grant }) {
        const cell = useCell(audit, use, isInLog(cluster, audit, grant.subject));
        const requests = use.seen.count > 0 && `${count(use.seen.count, 'request')}.`;
        return { ...cell, sub: [requests, cell.sub].filter(present).join(' ') || undefined };
      },
    },
    {
      id: 'risk',
      title: 'Risk',
      cell: ({ exposures: [worst] }) => (worst ? severityCell(worst.severity) : ''),
      sort: riskRank,
    },
    {
      id: 'idle',
      title: 'Unused sensitive permissions',
      cell: ({ exposures, use }) => ({
        ...exposuresCell(exposures),
        sub: use.seen.count && exposures.some(({ risk }) => risk === 'everything') ? 'but for what it used' : undefined,
      }),
      sort: riskDetail,
    },
    {
      id: 'requests',
      title: 'Requests',
      cell: ({ use }) => seenCell(use.seen),
      sort: ({ use }) => use.seen.count,
      isForExport: true,
    },
  ]);

function callersTable(byUser: Map<string, LoggedCaller[]>) {
  const rows = Array.from(byUser, ([name, callers]) => {
    const seen = (isRefused: boolean) =>
      joinSeen(callers.flatMap(({ requests }) => requests.filter((each) => Boolean(each.isRefused) === isRefused)));
    return {
      name,
      groups: unique(callers.flatMap(({ groups = [] }) => groups)),
      used: seen(false),
      refused: seen(true),
    };
  });
  return new Table(
    'Callers',
    sortBy(rows, ({ used }) => -used.count),
    [
      {
        id: 'caller',
        title: 'Caller',
        cell: ({ name }) => ({ ...callerCell(name), link: usageLink(canonical(user(name))) }),
      },
      {
        id: 'groups',
        title: 'Groups in the log',
        cell: ({ groups }) => ({ text: '', items: groups.map((text) => ({ text })) }),
      },
      { id: 'allowed', title: 'Allowed', cell: ({ used }) => seenCell(used), sort: ({ used }) => used.count },
      {
        id: 'refused',
        title: 'Refused',
        cell: ({ refused }) => seenCell(refused),
        sort: ({ refused }) => refused.count,
      },
    ],
  );
}

function unusedHeadline(audit: AuditSummary, rows: Row[]): string {
  if (hasLostEvents(audit)) return 'Part of the log was not read, so it cannot show what is unused';
  const holders = unique(
    rows.flatMap(({ grant, exposures }) => (exposures.length ? refKey(canonical(grant.subject)) : [])),
  );
  return holders.length
    ? `${count(holders.length, 'subject has', 'subjects have')} unused sensitive permissions`
    : 'No unused sensitive permissions found';
}

function refusedHeadline(refusals: LoggedRefusal[]): string {
  const still = refusals.filter(({ now }) => now === 'no').length;
  if (!refusals.length) return 'No refused requests found in the log';
  const all = count(refusals.length, 'request was', 'requests were');
  return still ? `${all} refused, and ${formatNumber(still)} still would be` : `${all} refused`;
}

const isOnResource = ({ request }: RequestRow) => request.path === undefined;

/** Which rights an audit log shows in use, which it does not, and what it shows refused. */
export const usage = defineQuestion({
  params: { as: AS_PARAM },
  answer(context, { as }) {
    const { cluster } = context;
    const audit = requireAudit(context);
    const byUser = as ? new Map([[as, callersByUser(audit).get(as) ?? []]]) : callersByUser(audit);
    const callers = [...byUser.values()].flat();
    const all = ranked(cluster, audit);
    const identities = as
      ? [identityOf(cluster, user(as)), ...callers.map((each) => identityOfCaller(cluster, each))]
      : [];
    const held = new Set(identities.flatMap((identity) => bindingGrants.heldAnywhere(cluster, identity)));
    const rows = as ? all.filter(({ grant }) => held.has(grant)) : all;
    const refusals = refusalsOf(cluster, callers);
    const own = rows.filter(({ grant }) => !isBuiltIn(grant.source));
    const used = as ? requestRows(callers, false) : [];
    const about = (title: string) => (as ? `${describeRef(canonical(user(as)))}: ${title}` : title);
    const caption = logCaption(
      context,
      about(unusedHeadline(audit, own)),
      ['The platform’s own bindings are listed last, and the headline does not count them.'],
      callerWarnings(cluster, audit, as),
    );
    return {
      caption,
      /** The headlines of the other tabs. */
      titles: {
        refused: about(refusedHeadline(refusals)),
        callers: about(
          `${count(byUser.size, 'user or service account appears', 'users and service accounts appear')} in the log`,
        ),
      },
      period: describePeriod(audit),
      legend: Object.values(USE_WORDS),
      tabs: [
        { id: 'rights', name: 'Unused permissions' },
        { id: 'refused', name: `Refused requests (${formatNumber(refusals.length)})` },
        { id: 'callers', name: `Callers (${formatNumber(byUser.size)})` },
      ],
      table: rightsTable(cluster, audit, rows),
      refused: refusalsTable(cluster, refusals),
      used: new Table('Allowed requests', used, REQUEST_COLUMNS),
      callers: callersTable(byUser),
      json(): UsageJson {
        const refused = groupBy(refusals, (each) => each.user);
        const byBinding = groupBy(all, ({ grant }) => grant.source);
        const unused = unique(rows.map(({ grant }) => grant.source)).filter((binding) =>
          byBinding.get(binding)?.every(({ use }) => use.state === 'unused'),
        );
        const refusalJson = (each: (typeof refusals)[number]) => ({
          ...requestJson(each),
          stillRefused: each.now === 'unknown' ? null : each.now === 'no',
          rules: each.rules,
        });
        return {
          log: {
            name: audit.name,
            from: audit.from,
            to: audit.to,
            days: audit.days,
            undecided: audit.undecided,
            faults: audit.faults,
          },
          subjects: Array.from(byUser, ([name, same]) => {
            const [allowed, denied] = [requestRows(same, false), refused.get(name) ?? []];
            return {
              user: name,
              groups: unique(same.flatMap(({ groups = [] }) => groups)),
              used: allowed.filter(isOnResource).map(requestJson),
              refused: denied.filter(isOnResource).map(refusalJson),
              usedUrls: allowed.filter((each) => !isOnResource(each)).map(requestJson),
              refusedUrls: denied.filter((each) => !isOnResource(each)).map(refusalJson),
            };
          }),
          unusedBindings: unused.filter((binding) => !isBuiltIn(binding)).map(refOf),
          unusedBuiltInBindings: unused.filter(isBuiltIn).map(refOf),
          grants: own.map(({ grant: { subject, source: binding }, use, exposures }) => ({
            subject,
            binding: refOf(binding),
            state: use.state,
            count: use.seen.count,
            isInLog: isInLog(cluster, audit, subject),
            idleRisks: exposures.map(({ risk }) => risk),
          })),
        };
      },
    };
  },
});
