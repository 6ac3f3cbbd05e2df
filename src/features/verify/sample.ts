import { isTerminating } from '../../advice/namespaceAdvice';
import { decide, isAdmitted } from '../../apiserver/chain';
import type { Cluster } from '../../apiserver/cluster';
import type { Grant } from '../../apiserver/grant';
import { allGrants } from '../../apiserver/grantLookups';
import { identityOf } from '../../apiserver/identity';
import { COMMON_VERBS } from '../../apiserver/knownResources';
import type { Request } from '../../apiserver/match';
import { namespaceNames } from '../../apiserver/namespaces';
import { admitNextPod } from '../../apiserver/nextPod';
import { permissionKey, permissionsOf } from '../../apiserver/permissions';
import { placed } from '../../apiserver/resources';
import type { Workload } from '../../apiserver/workloads';
import { workloadsIn } from '../../apiserver/workloads';
import { groupBy, sortBy, uniqueBy } from '../../model/collections';
import { AUTHENTICATED, isSystemNamespace } from '../../model/wellKnown';
import { policyIn } from '../../plugins/podSecurity/policy';
import { isBuiltInGrant } from '../../plugins/rbac/builtIn';
import { directRequestsOf } from '../../sensitive/direct';

/** One access review, with what Grantmap answers. */
export interface AccessQuestion {
  identity: { user: string; groups: string[] };
  request: Request;
  isAllowed: boolean;
}

/** Stands for any member of a group, and for anyone who logs in. */
const SOMEONE = 'grantmap:verify';

/** At most so many, spread evenly, and the same ones each time. */
export const spreadOver = <T>(all: T[], most: number): T[] =>
  all.length <= most
    ? all
    : Array.from({ length: most }, (_, index) => all[Math.floor((index * all.length) / most)] as T);

const SENSITIVE_REQUESTS = (
  ['secrets', 'exec', 'pods', 'tokens', 'impersonate', 'escalate', 'rbac', 'labels'] as const
).flatMap(directRequestsOf);

/** For one grant: a request that it allows, the same elsewhere, the same with another verb, and a sensitive one. */
function requestsAround({ rules, namespace }: Grant, namespaces: string[], turn: number): Request[] {
  const pick = <T>(all: T[], shift = 0) => all[(turn + shift) % all.length];
  const [own, here] = [pick(permissionsOf(rules)), namespace ?? pick(namespaces)];
  const sensitive = { ...(pick(SENSITIVE_REQUESTS) as Request), namespace: here };
  if (!own || own.path) return [sensitive, ...(own ? [own] : [])];
  const near = [{ namespace: here }, { namespace: pick(namespaces, 1) }, { namespace: here, verb: pick(COMMON_VERBS) }];
  return [sensitive, ...near.map((change) => ({ ...own, ...change }) as Request)];
}

/** Questions around the cluster's grants, first those that are not the platform's own. Unknown answers are left out. */
export function accessQuestions(cluster: Cluster, most: number): AccessQuestion[] {
  const namespaces = namespaceNames(cluster);
  const parts = groupBy(allGrants(cluster), isBuiltInGrant);
  const own = spreadOver(parts.get(false) ?? [], Math.ceil(most / 5));
  const grants = [...own, ...spreadOver(parts.get(true) ?? [], Math.ceil(most / 4) - own.length)];
  const stranger = { user: SOMEONE, groups: [AUTHENTICATED] };
  const asked = [
    ...spreadOver(SENSITIVE_REQUESTS, 4).map((request) => ({
      identity: stranger,
      request: { ...request, namespace: namespaces[0] },
    })),
    ...grants.flatMap((grant, turn) => {
      const { user = SOMEONE, groups } = identityOf(cluster, grant.subject);
      return requestsAround(grant, namespaces, turn).map((request) => ({ identity: { user, groups }, request }));
    }),
  ].map(({ identity, request }) => ({ identity, request: placed(cluster, request) }));
  return uniqueBy(asked, ({ identity, request }) => JSON.stringify(identity) + permissionKey(request))
    .flatMap((each) => {
      const { authorized } = decide(cluster, each.identity, each.request);
      return authorized === 'unknown' ? [] : { ...each, isAllowed: authorized === 'yes' };
    })
    .slice(0, most);
}

const MOST_NAMESPACES = 10;
const MOST_DEPLOYMENTS = 10;

const openNamespaces = (cluster: Cluster) =>
  namespaceNames(cluster).filter((name) => cluster.get('Namespace', name) && !isTerminating(cluster, name));

/** Those that can show the server's default: without a label, and the platform's own last, as they are often exempt. */
export const unlabelledNamespaces = (cluster: Cluster): string[] =>
  sortBy(
    openNamespaces(cluster).filter((name) => ['default', 'unknown'].includes(policyIn(cluster, name).source)),
    (name) => Number(isSystemNamespace(name)),
  ).slice(0, 5);

/** Some of each level and source. */
export function judgedNamespaces(cluster: Cluster): string[] {
  const known = openNamespaces(cluster).filter((name) => policyIn(cluster, name).enforce.level);
  const sorts = [
    ...groupBy(known, (name) => `${policyIn(cluster, name).source} ${policyIn(cluster, name).enforce.level}`).values(),
  ];
  return sorts.flatMap((same) => spreadOver(same, Math.floor(MOST_NAMESPACES / sorts.length) || 1));
}

export const sampledDeployments = (cluster: Cluster): Workload[] =>
  spreadOver(
    openNamespaces(cluster)
      .flatMap((name) => workloadsIn(cluster, name))
      .filter((each) => each.ref.kind === 'Deployment' && isAdmitted(admitNextPod(cluster, each)) !== 'unknown'),
    MOST_DEPLOYMENTS,
  );
