import {
  evaluateWorkload,
  failing,
  isRefused,
  type WorkloadResult,
  workloadViolations,
} from '../../advice/evaluateWorkload';
import { adviceFor } from '../../advice/namespaceAdvice';
import { patchWorkload } from '../../advice/workloadEdits';
import { captionOf, requireNamespace, workloadNotFound } from '../../answers/context';
import { choice, nameParam, objectRef, pssVersion } from '../../answers/params';
import { defineQuestion } from '../../answers/question';
import { Table } from '../../answers/table';
import type { Cluster } from '../../apiserver/cluster';
import type { Workload } from '../../apiserver/workloads';
import { describeWorkload } from '../../apiserver/workloads';
import type { Fix } from '../../model/changeSet';
import { present, sortBy } from '../../model/collections';
import { isLooser, LEVELS, type Level, NEWEST_MINOR } from '../../model/level';
import { refKey } from '../../model/ref';
import { count, listed } from '../../model/text';
import { type Cell, levelCell, type Section } from '../../model/view';
import { describeFound } from '../../plugins/podSecurity/evaluatePod';
import { remedyFor } from '../../plugins/podSecurity/patch';
import { describeUnserved, servedMinor } from '../../plugins/podSecurity/policy';
import { isRefusedByPolicy, policySection } from '../admissionPolicy/nextPod';
import { describeState, reasonsAt } from './workloads';
import { findWorkload, workloadVerdict } from './workloadVerdict';

function laterVerdict(cluster: Cluster, { workload, level }: WorkloadResult, minor: number): string {
  for (let later = minor + 1; later <= NEWEST_MINOR; later++) {
    const then = evaluateWorkload(cluster, workload, later).level;
    if (then !== level) return `${isLooser(then, level) ? 'needs' : 'passes'} ${then} from v1.${later}`;
  }
  return 'the same';
}

function explainWorkload(cluster: Cluster, workload: Workload, level: Level, minor: number): Section[] {
  const violations = workloadViolations(cluster, workload, level, minor);
  const title = describeWorkload(workload);
  if (!violations.length) return [{ title, text: `It meets the ${level} Pod Security Standard at v1.${minor}.` }];
  const items = violations.map(
    ({ owner, field, found, allowed, check, pod }): Cell => ({
      text: `${owner?.container ? `Container ${owner.container.name}` : 'Pod'}: ${field} is ${describeFound(found)}`,
      sub: `Must be ${allowed}${pod ? `; in pod ${pod}` : ''} (${check.id})`,
    }),
  );
  const head: Section = { title, verdict: { text: `fails ${level}`, tone: 'bad' }, items };
  const remedy = remedyFor(workload, violations);
  if ('obstacles' in remedy) {
    const text = `No securityContext patch can make it pass, because of: ${listed(remedy.obstacles, 9)}. Redesign it, or move it to a namespace of its own.`;
    return [{ ...head, text }];
  }
  return [head];
}

/** The patch after which a workload passes a level. */
export function levelFixes(cluster: Cluster, workload: Workload, level: Level, minor: number): Fix[] {
  const violations = workloadViolations(cluster, workload, level, minor);
  const remedy = remedyFor(workload, violations);
  if (!violations.length || !('patch' in remedy)) return [];
  const text = 'Whether the program still works without these rights is for you to test.';
  const title = `Patch ${describeWorkload(workload)} to pass ${level}`;
  return [{ id: 'level', title, make: () => ({ text, ...patchWorkload(cluster, workload, remedy.patch) }) }];
}

/** What a level and version would do to one namespace's workloads. */
export const levelPreview = defineQuestion({
  params: { name: nameParam, level: choice(LEVELS, 'level'), version: pssVersion, workload: objectRef },
  answer(context, params) {
    const { cluster } = context;
    const name = params.name ?? '';
    requireNamespace(cluster, name);
    const advice = adviceFor(cluster, name);
    const minor = servedMinor(cluster, params.version ?? advice.minor);
    const all = advice.workloads.results.map(({ workload }) => evaluateWorkload(cluster, workload, minor));
    const wanted = params.workload && findWorkload(cluster, all, params.workload);
    if (params.workload && !wanted) throw workloadNotFound(cluster, params.workload);
    const enforced = advice.policy.enforce.level;
    const rejectedNow = advice.rejectedNow.filter(({ workload }) => !wanted || workload === wanted.workload);
    const nextStep = LEVELS[LEVELS.indexOf((wanted ?? advice.workloads).level ?? 'restricted') - 1] ?? 'restricted';
    const level = params.level ?? (enforced && rejectedNow.length ? enforced : nextStep);
    const rejected = failing(all, level);
    const selected = wanted ?? rejected[0];
    const outcome = (each: WorkloadResult): Cell =>
      each.exemption
        ? { text: 'exempt', tone: 'muted', sub: each.exemption }
        : isLooser(each.level, level)
          ? {
              text: each.uncertain ? 'may fail' : 'fails',
              tone: each.workload.finished ? 'muted' : each.uncertain ? 'warn' : 'bad',
              sub: reasonsAt(cluster, each, level, minor).join('; '),
            }
          : isRefused(each)
            ? { text: 'passes', tone: 'warn', sub: 'but no usable SCC admits it' }
            : isRefusedByPolicy(cluster, each.workload)
              ? { text: 'passes', tone: 'warn', sub: 'but an admission policy refuses it' }
              : { text: 'passes', tone: 'good' };
    const amount = rejected.length ? `${rejected.length} of ${count(all.length, 'workload')}` : 'no workload';
    const title =
      !advice.workloads.level && !all.length
        ? `The workloads of ${name} were not read`
        : `${level} at v1.${minor} rejects ${amount} ${advice.workloads.level ? '' : 'found '}in ${name}`;
    return {
      caption: captionOf(context, title, [describeUnserved(cluster, params.version)]),
      level,
      version: `v1.${minor}`,
      hasFixes: Boolean(selected && levelFixes(cluster, selected.workload, level, minor).length),
      /** What a link to one workload opens. */
      verdict: wanted && {
        ...workloadVerdict(cluster, wanted.workload),
        workload: wanted.workload.ref,
        hasSccs: Boolean(wanted.admission),
        isRefusedBySccs: isRefused(wanted),
        atLevel: explainWorkload(cluster, wanted.workload, level, minor),
      },
      selected: selected && refKey(selected.workload.ref),
      sections: selected
        ? explainWorkload(cluster, selected.workload, level, minor).toSpliced(
            1,
            0,
            ...[policySection(cluster, selected.workload)].filter(present),
          )
        : [],
      table: new Table(
        'Workloads',
        sortBy(all, (each) => (rejected.includes(each) ? 0 : 1)),
        [
          {
            id: 'workload',
            title: 'Workload',
            cell: (each) => ({
              text: each.workload.ref.name,
              sub: `${each.workload.ref.kind} · ${describeState(each)}`,
              select: refKey(each.workload.ref),
            }),
          },
          {
            id: 'needs',
            title: 'Needs',
            cell: (each) => levelCell(each.level),
            sort: (each) => LEVELS.indexOf(each.level),
          },
          { id: 'at-level', title: `At ${level}`, cell: outcome },
          { id: 'at-newer-versions', title: 'At newer versions', cell: (each) => laterVerdict(cluster, each, minor) },
        ],
      ),
    };
  },
});
