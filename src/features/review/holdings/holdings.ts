import type { Cluster } from '../../../apiserver/cluster';
import type { Grant } from '../../../apiserver/grant';
import { grantsAnywhere, grantsByReference, grantsNaming } from '../../../apiserver/grantLookups';
import { identityOf } from '../../../apiserver/identity';
import { type Principal, principalOf } from '../../../apiserver/principals';
import { cached, groupBy } from '../../../model/collections';
import { derive, deriveEach } from '../../../model/derive';
import { memoize } from '../../../model/memoize';
import { type Ref, refKey } from '../../../model/ref';
import type { Steps } from '../../../model/steps';
import { group, user } from '../../../model/subjects';
import { clientOfSubject } from '../../../plugins/gardener/clients';
import { exemptionOf } from '../../../plugins/podSecurity/serverDefaults';
import type { Paths } from '../../paths/search/backwards';
import { localPaths, pathEverywhere, pathsToPermission } from '../../paths/search/permissionPaths';
import { type Path, pathsTo } from '../../paths/search/search';
import type { GivenPermission } from './permissions';
import { canBeLocal, givenBy, type PermissionId, permissionsOn, requestsFor } from './permissions';
import type { Way } from './ways';
import { Holdings, waysOf } from './ways';

export interface ReviewScope {
  namespaces: string[];
  permissions: PermissionId[];
}

/** What a role gives wherever it is bound alike. A right to a Namespace by its name is a right in that namespace. */
function waysGivenBy(cluster: Cluster, permissions: PermissionId[]) {
  const summed = memoize((all: GivenPermission[]) => {
    const given = all.filter(({ id }) => permissions.includes(id));
    const isPlace = ({ id, names }: GivenPermission) => id === 'labels' && names;
    return {
      ways: waysOf(given.filter((each) => !isPlace(each)).map(({ id, names }) => [id, names ? 'limited' : 'direct'])),
      relabelled: given.flatMap((each) => isPlace(each) || []),
    };
  });
  return (grant: Grant) => summed(givenBy(cluster, grant));
}

const eachBy = (permissions: PermissionId[], way: Way) => waysOf(permissions.map((id) => [id, way]));

function directHoldings(cluster: Cluster, { permissions, namespaces: names }: ReviewScope) {
  const [namespaces, givenTo] = [new Set(names), waysGivenBy(cluster, permissions)];
  const relabelling = eachBy(['labels'], 'direct');
  return ({ subject, identity }: Principal): Holdings => {
    const holdings = new Holdings();

    for (const grant of [...grantsAnywhere(cluster, identity), ...grantsByReference(cluster, subject, true)]) {
      const { namespace, unread, atMost } = grant;
      if (namespace && !namespaces.has(namespace)) continue;
      const { ways, relabelled } = givenTo(grant);
      holdings.add(ways, namespace);
      for (const name of relabelled)
        if (namespaces.has(name) && name === (namespace ?? name)) holdings.add(relabelling, name);
      const possible = atMost && givenBy(cluster, { ...grant, rules: atMost }).map(({ id }) => id);
      if (unread)
        holdings.add(
          eachBy(
            permissions.filter((id) => (possible ? possible.includes(id) : !namespace || canBeLocal(cluster, id))),
            'unknown',
          ),
          namespace,
        );
    }
    return holdings;
  };
}

export const pathsToReviewed = (cluster: Cluster, id: PermissionId, namespace?: string): readonly Path[] =>
  id === 'cluster-admin'
    ? pathsTo(cluster, 'admin')
    : pathsToPermission(cluster, {
        requests: requestsFor(cluster, id, canBeLocal(cluster, id) ? namespace : undefined),
        namespace: canBeLocal(cluster, id) ? namespace : undefined,
      });

const admins = derive((cluster: Cluster) => new Map(pathsTo(cluster, 'admin').map((path) => [path.subject, path])));

const localIds = derive((cluster: Cluster) => permissionsOn(cluster).filter((id) => canBeLocal(cluster, id)));

const adminTest = derive((cluster: Cluster) => {
  const all = admins(cluster);
  return ({ subject }: Principal) => all.has(subject);
});

/** Members who hold a permission as they are can be thousands, and need no path. */
const withSteps = memoize((paths: Paths): Paths => new Map([...paths].filter(([, { steps }]) => steps.length)));

/** Whoever reaches cluster-admin reaches everything everywhere, so no namespace is searched for them. */
const pathsWithin = deriveEach((cluster: Cluster, namespace: string) => {
  const ids = localIds(cluster);
  const found = localPaths(
    cluster,
    namespace,
    ids.map((id) => requestsFor(cluster, id, namespace)),
    adminTest(cluster),
  );
  return new Map(ids.map((id, index) => [id, withSteps(found[index] as Paths)]));
});

/** Some path to a permission, and not always the shortest. For many people, it is far cheaper than `pathsToReviewed`. */
export function somePathTo(
  cluster: Cluster,
  id: PermissionId,
  principal: Principal,
  namespace?: string,
): Path | undefined {
  if (id === 'cluster-admin') return admins(cluster).get(principal.subject);
  return (
    pathEverywhere(cluster, requestsFor(cluster, id, undefined), principal) ??
    (namespace ? pathsWithin(cluster, namespace).get(id)?.get(principal) : undefined)
  );
}

function addPaths(
  cluster: Cluster,
  holders: Map<Ref, Holdings>,
  { namespaces, permissions }: ReviewScope,
  steps: Steps,
): void {
  const add = (paths: Iterable<Path>, ids: PermissionId[], namespace?: string) => {
    const ways = eachBy(ids, 'path');
    for (const path of paths) if (path.steps.length) holders.get(path.subject)?.add(ways, namespace);
  };
  steps.map(permissions, (id) => add(pathsToReviewed(cluster, id), [id]));
  steps.map(permissions.some((id) => canBeLocal(cluster, id)) ? namespaces : [], (namespace) => {
    const within = pathsWithin(cluster, namespace);
    for (const [paths, ids] of groupBy(permissions, (id) => within.get(id)))
      if (paths?.size) add(paths.values(), ids, namespace);
  });
}

/** Equal for those whom the same bindings, SCCs and exemptions name, as for most members of a group. */
function profileOf(cluster: Cluster, { subject, identity }: Principal): string {
  const isNamed = subject.kind !== 'Group' && grantsNaming(cluster, user(identity.user ?? '')).length > 0;
  const groups = identity.groups.filter((name) => principalOf(cluster, group(name)));
  return isNamed || exemptionOf(cluster, { caller: identity })
    ? refKey(subject)
    : JSON.stringify([groups.sort(), clientOfSubject(cluster, subject)]);
}

/** What each subject holds. Those with the same bindings share one object, so that a large group costs as one person. */
export function holdingsOf(cluster: Cluster, subjects: Ref[], scope: ReviewScope, steps: Steps): Holdings[] {
  const heldBy = steps.once(() => directHoldings(cluster, scope));
  const [byProfile, holders] = steps.once(() => [new Map<string, Holdings>(), new Map<Ref, Holdings>()] as const);
  const held = steps.map(subjects, (subject) => {
    const principal = principalOf(cluster, subject);
    const identity = principal?.identity ?? identityOf(cluster, subject);
    const holdings = cached(byProfile, profileOf(cluster, { subject, identity }), () => heldBy({ subject, identity }));
    if (principal) holders.set(principal.subject, holdings);
    return holdings;
  });
  addPaths(cluster, holders, scope, steps);
  return held;
}
