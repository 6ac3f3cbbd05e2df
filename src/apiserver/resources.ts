import { groupBy, uniqueBy } from '../model/collections';
import { derive } from '../model/derive';
import type { ApiResource } from '../model/snapshot';
import { RBAC_GROUP, SCC_GROUP } from '../model/wellKnown';
import type { Cluster } from './cluster';
import { KNOWN_RESOURCES } from './knownResources';
import type { Request } from './match';

const keyOf = (group: string | undefined, plural: string | undefined) => `${plural}.${group ?? ''}`;

/** What the cluster says of itself goes before the built-in table. */
export const apiResources = derive(({ snapshot }: Cluster): ApiResource[] =>
  uniqueBy(
    [...(snapshot.resources ?? []), ...(snapshot.customResources ?? []), ...KNOWN_RESOURCES],
    ({ group, plural }) => keyOf(group, plural),
  ).map((each) => ({ ...each, group: each.group ?? '' })),
);

/** A request for one Namespace, or for one OpenShift project, counts as inside it. */
const isItsOwnNamespace = ({ group = '', resource }: Request): boolean =>
  (group === '' && resource === 'namespaces') || (group === 'project.openshift.io' && resource === 'projects');

/** By their plural, the resources that have no namespace. */
const clusterScoped = derive((cluster: Cluster) =>
  groupBy(
    apiResources(cluster).filter(({ namespaced }) => !namespaced),
    ({ plural }) => plural,
  ),
);

/** Whether a real request of this sort can carry a namespace, which is all that lets a RoleBinding grant it. */
export function canBeNamespaced(cluster: Cluster, request: Request): boolean {
  const { verb, group = '', resource, path } = request;
  if (path !== undefined) return false;
  const samePlural = clusterScoped(cluster).get(resource ?? '');
  if (!samePlural?.some((each) => each.group === group)) return true;
  const isOneOf = (...verbs: string[]) => verb === '*' || verbs.includes(verb);
  if (isItsOwnNamespace(request)) return isOneOf('get', 'update', 'patch', 'delete');
  if (group === SCC_GROUP) return isOneOf('use');
  return group === RBAC_GROUP && resource === 'clusterroles' && isOneOf('bind');
}

/** The request as the server would see it. */
export function placed(cluster: Cluster, request: Request): Request {
  if (!canBeNamespaced(cluster, request)) return { ...request, namespace: undefined };
  if (!isItsOwnNamespace(request)) return request;
  const name = request.name || request.namespace;
  return { ...request, name, namespace: name };
}
