import { WORKLOAD_KINDS } from '../../model/kinds';
import { type Level, loosest } from '../../model/level';
import type { Controller } from '../../model/objects';
import { accountNameOf } from '../../model/pod';
import type { Gap } from '../../model/snapshot';
import { account } from '../../model/subjects';
import { count } from '../../model/text';
import type { Cluster } from '../cluster';
import { evaluateWorkload, type WorkloadResult } from '../podSecurity/evaluateWorkload';
import { rbacGrants } from '../rbac/authorize';
import { identityOf } from '../rbac/identity';
import { describeWorkload, runsAs, type Workload, workloadsIn } from '../workloads/workloads';

export interface WorkloadLevel {
  results: WorkloadResult[];
  /** The strictest level that admits every workload. None where they were not read. */
  level?: Level;
  gaps: Gap[];
}

/** A controller that reports pods, in files without any, shows that the pods were left out. */
const reportsPods = ({ object }: Workload): boolean => {
  const { replicas, currentNumberScheduled } = (object as Controller | undefined)?.status ?? {};
  return Boolean(replicas ?? currentNumberScheduled);
};

export function workloadLevel(cluster: Cluster, namespace: string, minor: number): WorkloadLevel {
  const workloads = workloadsIn(cluster, namespace);
  const results = workloads.map((workload) => evaluateWorkload(cluster, workload, minor));
  const gaps = cluster.gaps(WORKLOAD_KINDS, namespace);
  // An export cannot tell a kind with no objects from a forbidden one. Pods show what the other kinds run.
  const isUnread =
    gaps.some(({ state }) => state !== 'missing') ||
    gaps.length === WORKLOAD_KINDS.filter((kind) => cluster.serves(kind)).length ||
    (!cluster.isManifests && !cluster.isRead('Pod', namespace) && workloads.some(reportsPods));
  const level = loosest(results.filter(({ workload }) => !workload.finished).map((each) => each.level));
  return { results, gaps, level: isUnread && level !== 'privileged' ? undefined : level };
}

const STARTS_PODS = [
  { verb: 'create', resource: 'pods' },
  ...['deployments', 'daemonsets', 'statefulsets'].map((resource) => ({ verb: 'create', group: 'apps', resource })),
];
/** Every namespace has these, used or not. */
const STOCK_ACCOUNTS = ['default', 'builder', 'deployer', 'pipeline'];

/** Why today's workloads may not be all that the namespace will run. */
export function uncertaintyAbout(cluster: Cluster, namespace: string, results: WorkloadResult[]): string | undefined {
  const active = results.filter(({ workload }) => !workload.finished);
  if (!cluster.isManifests && !cluster.isRead('Pod', namespace))
    return 'the export holds no pods, so workloads of the kinds that it lacks are unseen';
  if (!active.length) return 'it has no workloads yet';
  const unfilled = active.find(({ uncertain, level }) => uncertain && level !== 'restricted');
  if (unfilled)
    return `${describeWorkload(unfilled.workload)} has no pod, and SCC admission may fill in what its template lacks`;
  const idle = cluster
    .inNamespace('ServiceAccount', namespace)
    .filter(
      ({ metadata }) =>
        !STOCK_ACCOUNTS.includes(metadata.name) && !active.some(({ workload }) => runsAs(workload, metadata.name)),
    );
  if (!idle.length) return undefined;
  const operator = active.find(({ workload: { template, pods } }) => {
    const identity = identityOf(cluster, account(namespace, accountNameOf(template ?? pods[0] ?? {})));
    return STARTS_PODS.some((request) => rbacGrants(cluster, identity, { ...request, namespace }).length);
  });
  return (
    operator &&
    `${describeWorkload(operator.workload)} may create pods later, and ${count(idle.length, 'account has', 'accounts have')} no pod yet`
  );
}
