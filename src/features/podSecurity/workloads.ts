import { isRefused, type WorkloadResult, workloadViolations } from '../../advice/evaluateWorkload';
import { adviceFor, allAdvice } from '../../advice/namespaceAdvice';
import { captionOf, requireNamespace } from '../../answers/context';
import { nameParam } from '../../answers/params';
import { defineQuestion } from '../../answers/question';
import type { Column } from '../../answers/table';
import { Table } from '../../answers/table';
import type { Cluster } from '../../apiserver/cluster';
import { lacksAccount } from '../../apiserver/workloads';
import { unique } from '../../model/collections';
import { LEVELS, type Level } from '../../model/level';
import { sortInSteps } from '../../model/steps';
import { count } from '../../model/text';
import { levelCell, namespaceCell, verdictLink, workloadLink } from '../../model/view';
import { hasJudges } from '../../plugins/admissionPolicy/judge';
import { runningSccs } from '../../plugins/openshift/admission/workloadAdmission';
import { describeFound } from '../../plugins/podSecurity/evaluatePod';
import { isRefusedByPolicy, nextPodCell, nextPodJson, policyNotes } from '../admissionPolicy/nextPod';
import { admissionCell, admissionJson } from '../openshift/cells';
import { podSecurityNotes } from './cells';
import type { WorkloadJson } from './json';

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

type Row = WorkloadResult & { minor: number; lacksAccount: boolean };

const sccColumn: Column<Row> = {
  id: 'scc',
  title: 'SCC of its next pod',
  cell: ({ workload, admission }) =>
    admission ? { ...admissionCell(workload, admission), link: workloadLink(workload.ref) } : '',
};

export const workloads = defineQuestion({
  params: { namespace: nameParam },
  answer(context, { namespace }, steps) {
    const { cluster } = context;
    if (namespace) requireNamespace(cluster, namespace);
    const advised = namespace ? [adviceFor(cluster, namespace)] : allAdvice(cluster);
    // A patch that was not applied may change any workload.
    const isUnrendered = cluster.snapshot.notices.some(({ type }) => type === 'unrendered');
    const all = steps
      .map(advised, ({ workloads: { results }, minor }) =>
        results.map((each) => ({
          ...each,
          uncertain: each.uncertain || isUnrendered,
          minor,
          lacksAccount: lacksAccount(cluster, each.workload),
        })),
      )
      .flat();
    const caption = captionOf(context, 'The strictest Pod Security level that admits each workload', [
      ...podSecurityNotes(cluster),
      ...steps.once(() =>
        policyNotes(
          cluster,
          all.map(({ workload }) => workload),
        ),
      ),
    ]);
    const nextPodColumn: Column<Row> = {
      id: 'next-pod',
      title: 'Next pod',
      cell: ({ workload }) => nextPodCell(cluster, workload),
    };
    const violations = ({ workload, level, minor }: Row) =>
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
      table: new Table<Row>(
        cluster.hasSccs ? 'Workloads and their SCCs' : 'Workloads',
        sortInSteps(steps, all, (each) => (isRefused(each) || isRefusedByPolicy(cluster, each.workload) ? 0 : 1)),
        [
          { id: 'namespace', title: 'Namespace', cell: ({ workload }) => namespaceCell(workload.ref.namespace) },
          {
            id: 'workload',
            title: 'Workload',
            cell: ({ workload: { ref } }) => ({ text: `${ref.kind}/${ref.name}`, link: verdictLink(ref) }),
          },
          {
            id: 'pods',
            title: 'Pods',
            cell: (each) => ({
              text: describeState(each),
              sub: each.lacksAccount ? 'its service account does not exist' : undefined,
            }),
          },
          {
            id: 'level',
            title: 'Needs',
            cell: ({ level }) =>
              isUnrendered && level !== 'privileged'
                ? levelCell(undefined, `${level} without its patches`)
                : levelCell(level),
          },
          {
            id: 'blocks-the-next-level',
            title: 'Why not a stricter level',
            cell: (each) =>
              reasonsAt(cluster, each, LEVELS[LEVELS.indexOf(each.level) - 1] ?? 'privileged', each.minor).join('; '),
          },
          ...(cluster.hasSccs ? [sccColumn] : []),
          ...(hasJudges(cluster) ? [nextPodColumn] : []),
        ],
      ),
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
            admission: admissionJson(each.admission, minor),
            observedSccs: runningSccs(workload),
            nextPod: nextPodJson(cluster, workload),
            violations: violations(each),
          };
        }),
      }),
    };
  },
});
