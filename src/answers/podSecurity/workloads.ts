import { adviceFor, allAdvice } from '../../engine/advice/namespaceAdvice';
import type { Cluster } from '../../engine/cluster';
import { describeFound } from '../../engine/podSecurity/evaluatePod';
import { type WorkloadResult, workloadViolations } from '../../engine/podSecurity/evaluateWorkload';
import { unique } from '../../model/collections';
import { LEVELS, type Level } from '../../model/level';
import { count } from '../../model/text';
import { levelCell } from '../../model/view';
import type { WorkloadJson } from '../json';
import { captionOf, requireNamespace } from '../shared/context';
import { nameParam } from '../shared/params';
import { defineQuestion } from '../shared/question';
import { Table } from '../shared/table';
import { podSecurityNotes } from './cells';

export const describeState = ({ workload: { finished, pods }, uncertain }: WorkloadResult): string =>
  finished
    ? 'finished, so not counted'
    : pods.length
      ? count(pods.length, 'pod')
      : uncertain
        ? 'no pod, so uncertain'
        : 'no pods';

export const reasonsAt = (cluster: Cluster, { workload }: WorkloadResult, level: Level, minor: number): string[] =>
  unique(workloadViolations(cluster, workload, level, minor).map(({ check }) => check.reason));

export const workloads = defineQuestion({
  params: { namespace: nameParam },
  answer(context, { namespace }) {
    const { cluster } = context;
    if (namespace) requireNamespace(cluster, namespace);
    const advised = namespace ? [adviceFor(cluster, namespace)] : allAdvice(cluster);
    const all = advised.flatMap(({ workloads: { results }, minor }) => results.map((each) => ({ ...each, minor })));
    const caption = captionOf(
      context,
      'The strictest Pod Security level that admits each workload',
      podSecurityNotes(cluster),
    );
    const violations = ({ workload, level, minor }: (typeof all)[number]) =>
      (level === 'restricted' ? [] : (['baseline', 'restricted'] as const)).flatMap((tried) =>
        workloadViolations(cluster, workload, tried, minor)
          .filter(({ check }) => check.level === tried)
          .map(({ check, path, owner, found, allowed, pod }) => ({
            level: tried,
            check: check.id,
            reason: check.reason,
            field: path,
            container: owner?.container?.name,
            value: describeFound(found),
            allowed,
            pod,
          })),
      );
    return {
      caption,
      table: new Table<(typeof all)[number]>('Workloads', all, [
        { id: 'namespace', title: 'Namespace', cell: ({ workload }) => workload.ref.namespace ?? '' },
        { id: 'workload', title: 'Workload', cell: ({ workload: { ref } }) => `${ref.kind}/${ref.name}` },
        { id: 'pods', title: 'Pods', cell: describeState },
        { id: 'level', title: 'Level', cell: ({ level }) => levelCell(level) },
        {
          id: 'blocks-the-next-level',
          title: 'Blocks the next level',
          cell: (each) =>
            reasonsAt(cluster, each, LEVELS[LEVELS.indexOf(each.level) - 1] ?? 'privileged', each.minor).join('; '),
        },
      ]),
      json: () => ({
        workloads: all.map((each): WorkloadJson => {
          const { workload, level, uncertain, minor } = each;
          return {
            ...workload.ref,
            level,
            version: `v1.${minor}`,
            pods: workload.pods.length,
            finished: workload.finished,
            uncertain,
            violations: violations(each),
          };
        }),
      }),
    };
  },
});
