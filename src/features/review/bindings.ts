import type { Cluster } from '../../apiserver/cluster';
import type { Grant } from '../../apiserver/grant';
import { grantsAnywhere, grantsByReference, grantsOf } from '../../apiserver/grantLookups';
import { identityOf } from '../../apiserver/identity';
import { principalOf } from '../../apiserver/principals';
import { present, unique } from '../../model/collections';
import type { Ref } from '../../model/ref';
import { grantsOn } from '../paths/search/cuts';
import { GAINED } from '../paths/search/step';
import { somePathTo } from './holdings/holdings';
import { givenBy, type PermissionId } from './holdings/permissions';
import type { Area } from './holdings/review';
import { idsHeld } from './words';

/** Whether a grant gives one of some permissions, or could, where its role was not read. */
export const mayGive = (cluster: Cluster, grant: Grant, permissions: PermissionId[]): boolean =>
  Boolean(grant.unread && !grant.atMost) ||
  givenBy(cluster, { namespace: grant.namespace, rules: grant.atMost ?? grant.rules }).some(({ id }) =>
    permissions.includes(id),
  );

/** The grants that give someone one of the permissions, or may, in some namespaces or cluster-wide. */
export function grantsBehind(
  cluster: Cluster,
  subject: Ref,
  permissions: PermissionId[],
  namespaces: string[] = [],
): Grant[] {
  const identity = identityOf(cluster, subject);
  const wanted = new Set(namespaces);
  const isWanted = ({ namespace }: Grant) => !namespace || wanted.has(namespace);
  const held =
    wanted.size > 1 ? grantsAnywhere(cluster, identity).filter(isWanted) : grantsOf(cluster, identity, namespaces[0]);
  return [...held, ...grantsByReference(cluster, subject, true).filter(isWanted)].filter((each) =>
    mayGive(cluster, each, permissions),
  );
}

/** The grants on one path to each permission that someone can get by escalation in an area. */
export function grantsOnPaths(cluster: Cluster, subject: Ref, { ways, namespaces }: Area): Grant[] {
  const own = principalOf(cluster, subject);
  const paths = idsHeld(ways, 'path').map((id) => own && somePathTo(cluster, id, own, namespaces?.[0]));
  return unique(unique(paths.filter(present)).flatMap(grantsOn)).filter(({ by }) => by !== GAINED);
}
