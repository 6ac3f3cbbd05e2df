import { type Access, isWhole, unlimitedAccessTo } from '../../../apiserver/access';
import type { Cluster } from '../../../apiserver/cluster';
import type { Grant } from '../../../apiserver/grant';
import { narrowed } from '../../../apiserver/grant';
import { grantsIn, grantsInScope } from '../../../apiserver/grantLookups';
import { allows, describeRequest, describeScope, type Request } from '../../../apiserver/match';
import { covers, namespacedAmong } from '../../../apiserver/permissions';
import { type Principal, principalOf } from '../../../apiserver/principals';
import { cached, groupBy, unique } from '../../../model/collections';
import { derive, deriveEach } from '../../../model/derive';
import { memoize, memoizeEach } from '../../../model/memoize';
import type { Rule } from '../../../model/objects';
import { AT_ONCE, stepwise } from '../../../model/steps';
import { superuser } from '../../../plugins/rbac/superuser';
import type { Known, Paths } from './backwards';
import { type Arrivals, type Path, searchBackwards } from './backwards';
import { type GoalEvidence, SKIPS_AUTHORIZATION } from './goals';
import { runPods } from './pods';
import { type SearchSpace, searchSpaceOf, statesOf } from './searchSpace';
import type { SearchState } from './searchStates';
import { mountSecrets } from './secretWays';

/** Any one of some requests. Without a namespace they must be allowed cluster-wide, and without a name for every name. */
export interface Wanted {
  requests: Request[];
  namespace?: string;
}

/** The same role is asked about the same requests in every namespace. */
const matchOf = memoizeEach((wanted: Request[], all: Rule[]) => {
  const requests = wanted.filter((request) => covers(all, request));
  return requests.length
    ? { requests, rules: all.filter((rule) => requests.some((request) => allows(rule, request))) }
    : undefined;
});

function accessThrough(grant: Grant, wanted: Request[]): Access[] {
  const match = matchOf(wanted, grant.rules);
  return match
    ? [{ subject: grant.subject, by: grant.by, requests: match.requests, grant: narrowed(grant, match.rules) }]
    : [];
}

function evidenceOf({ by, requests: [request], grant, why }: Access): GoalEvidence {
  if (by.id === superuser.id) return { how: SKIPS_AUTHORIZATION, grants: [] };
  const may = `may ${request ? describeRequest(request) : 'do it'}`;
  if (!grant) return { how: `${may}. ${by.title}: ${why?.replace(/\.$/, '')}`, grants: [] };
  return { how: `${may} ${describeScope(grant.namespace)}`, grants: [grant] };
}

/** Those who have the access as they are, and those who can grant it to themselves in one of the scopes. */
function arrivalsOf(space: SearchSpace, held: Access[], scopes: [string | undefined, Request[]][]): Arrivals {
  const { cluster, index, gainingIn } = space;
  const arrivals: Arrivals = new Map();
  for (const access of held) {
    if (index.without && access.grant?.source === index.without) continue;
    const [state] = statesOf(space, principalOf(cluster, access.subject));
    if (!state) continue;
    const evidence = cached(arrivals, state, () => evidenceOf(access));
    if (access.grant) evidence.grants = unique([...evidence.grants, access.grant]);
  }
  for (const [scope, requests] of scopes) {
    for (const state of gainingIn.get(scope) ?? []) {
      const [access] = state.gained.slice(-1).flatMap((gained) => accessThrough(gained, requests));
      if (access) arrivals.set(state, evidenceOf(access));
    }
  }
  return arrivals;
}

const readsSecrets = (requests: Request[]) =>
  requests.some(
    ({ verb, group, resource, subresource }) => verb === 'get' && !group && resource === 'secrets' && !subresource,
  );

/** Adds those who can run a pod, which may mount any Secret of its namespace. */
function withMounts(space: SearchSpace, arrivals: Arrivals, states: SearchState[], namespace?: string): Arrivals {
  for (const state of states) {
    const step =
      !arrivals.has(state) &&
      mountSecrets(space.cluster, space.index.grantSet(state.principal, namespace, state.gained), namespace);
    if (step)
      arrivals.set(state, {
        how: 'shows their contents, since the kubelet fetches them for the pod',
        grants: [],
        step,
      });
  }
  return arrivals;
}

/** Those who cannot create pods cluster-wide, but may change the workloads that a namespace has. */
const workloadChangers = memoize(({ cluster, index, actingIn }: SearchSpace) =>
  (actingIn.get(undefined) ?? []).filter(({ principal, gained }) => {
    const grants = index.grantSet(principal, undefined, gained);
    return grants.touches('pods') && !runPods(cluster, grants, undefined);
  }),
);

const searching = stepwise();

/** Searches that differ only in their names or namespace share this one. */
const everywhere = memoizeEach((space: SearchSpace, key: string) =>
  searching(space, key, (steps) => {
    const requests = steps.once((): Request[] => JSON.parse(key));
    const arrivals = steps.once(() => {
      const held = arrivalsOf(space, unlimitedAccessTo(space.cluster, requests).filter(isWhole), [
        [undefined, requests],
      ]);
      return readsSecrets(requests) ? withMounts(space, held, space.actingIn.get(undefined) ?? []) : held;
    });
    const paths = searchBackwards(space, arrivals, steps);
    return { paths, list: [...paths.values()] };
  }),
);

const wideOf = memoizeEach((space: SearchSpace, requests: Request[]) =>
  everywhere(space, JSON.stringify(requests.map(({ name: _, namespace: __, ...request }) => request))),
);

const namedAmong = memoize((requests: Request[]): Request[] =>
  requests.filter(({ name }) => name).map((request) => ({ ...request, namespace: undefined })),
);

/** Those who are there by a binding in the namespace or by a name, which `everywhere` does not know of. */
function localArrivals(space: SearchSpace, { requests, namespace }: Wanted): Arrivals {
  const { cluster } = space;
  const here = namespace ? namespacedAmong(cluster, requests) : [];
  const named = namedAmong(requests);
  const held = [
    ...(namespace && here.length ? grantsInScope(cluster, namespace) : []).flatMap((each) => accessThrough(each, here)),
    ...(named.length ? namedAccess(cluster, named) : []),
    ...accessByReference(cluster, requests),
  ];
  const arrivals = arrivalsOf(space, held, [
    [namespace, here],
    ...(named.length ? [[undefined, named] as [undefined, Request[]]] : []),
  ]);
  if (!namespace || !readsSecrets(requests)) return arrivals;
  return withMounts(space, arrivals, [...(space.actingIn.get(namespace) ?? []), ...workloadChangers(space)], namespace);
}

function pathsOf(space: SearchSpace, wanted: Wanted) {
  const wide = wideOf(space, wanted.requests);
  const known = (principal: Principal) => wide.paths.get(principal)?.steps.length;
  return { wide, nearer: searchBackwards(space, localArrivals(space, wanted), AT_ONCE, known) };
}

export function searchForPermission(space: SearchSpace, wanted: Wanted): Path[] {
  const { wide, nearer } = pathsOf(space, wanted);
  if (!nearer.size) return wide.list;
  const all = [...nearer.values()];
  for (const [principal, path] of wide.paths) if (!nearer.has(principal)) all.push(path);
  return all;
}

/** A principal's path to some requests in every namespace, without a search of any one. */
export const pathEverywhere = (cluster: Cluster, requests: Request[], principal: Principal): Path | undefined =>
  wideOf(searchSpaceOf(cluster), requests).paths.get(principal);

type IsSettled = (principal: Principal) => boolean;

const knownBy = memoize(
  (isSettled: IsSettled): Known =>
    (principal) =>
      isSettled(principal) ? 0 : undefined,
);

const searchAmong = (space: SearchSpace, arrivals: Arrivals, isSettled: IsSettled): Paths =>
  searchBackwards(space, arrivals, AT_ONCE, knownBy(isSettled));

const isLocal = ({ step, grants }: GoalEvidence) => step || grants.some(({ namespace }) => namespace);

/** Every namespace that adds nobody has the same paths, as to an SCC that all nodes may use. */
const byNameAlone = memoize((space: SearchSpace) =>
  memoize((isSettled: IsSettled) =>
    memoize((requests: Request[]) => searchAmong(space, localArrivals(space, { requests }), isSettled)),
  ),
);

/**
 * For each of several permissions, the paths that a namespace's own bindings add, but for those of principals that
 * `isSettled`. Permissions that the same principals hold share one search, so a path's last words fit only the first.
 */
export function localPaths(
  cluster: Cluster,
  namespace: string,
  permissions: Request[][],
  isSettled: IsSettled,
): Paths[] {
  const space = searchSpaceOf(cluster);
  const searched: { arrivals: Arrivals; paths: Paths }[] = [];
  return permissions.map((requests) => {
    const arrivals = localArrivals(space, { requests, namespace });
    const same = searched.find(
      (each) =>
        each.arrivals.size === arrivals.size &&
        [...arrivals].every(([state, { step }]) => each.arrivals.has(state) && each.arrivals.get(state)?.step === step),
    );
    if (same) return same.paths;
    const paths = [...arrivals.values()].some(isLocal)
      ? searchAmong(space, arrivals, isSettled)
      : byNameAlone(space)(isSettled)(requests);
    searched.push({ arrivals, paths });
    return paths;
  });
}

const limitedToNames = derive((cluster: Cluster) =>
  grantsIn(cluster, undefined).filter(({ rules }) => rules.some(({ resourceNames }) => resourceNames?.length)),
);

/** What a name can add to the access that holds cluster-wide for every name. */
const namedAccess = deriveEach((cluster: Cluster, requests: Request[]): Access[] =>
  limitedToNames(cluster).flatMap((grant) => accessThrough(grant, requests)),
);

/** A review asks about the same requests in every namespace. */
const accessByReference = deriveEach((cluster: Cluster, requests: Request[]): Access[] => {
  const named = requests.filter(({ name }) => name);
  // The others list a grant for all that they allow, and going through those in each namespace would take its square.
  const asked = cluster.plugins.authorizers.filter(({ accessTo }) => accessTo);
  return named.length ? unlimitedAccessTo(cluster, named, asked).filter((each) => !each.grant && isWhole(each)) : [];
});

/**
 * Everyone who holds a permission (no steps) or can get it (a shortest way each), members of groups included. What
 * holds in every namespace is searched once, and those paths are the same objects in each namespace's result.
 */
export const pathsToPermission = (cluster: Cluster, wanted: Wanted): readonly Path[] =>
  searchForPermission(searchSpaceOf(cluster), wanted);

/** For each subject that needs steps of its own to some requests: one path, and the namespaces that it gets them in. */
export function pathsAnywhere(
  cluster: Cluster,
  requests: Request[],
  namespaces: string[],
): { path: Path; places: (string | undefined)[] }[] {
  const wide = wideOf(searchSpaceOf(cluster), requests);
  const isSettled = (principal: Principal) => wide.paths.has(principal);
  const found = [
    ...wide.list.map((path) => ({ path, place: undefined })),
    ...namespaces.flatMap((place) =>
      localPaths(cluster, place, [requests], isSettled).flatMap((paths) =>
        Array.from(paths.values(), (path) => ({ path, place })),
      ),
    ),
  ].filter(({ path }) => path.steps.length && !path.asMemberOf);
  return Array.from(groupBy(found, ({ path }) => path.subject).values(), (same) => ({
    path: same[0]?.path as Path,
    places: same.map(({ place }) => place),
  }));
}
