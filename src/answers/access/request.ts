import type { Cluster } from '../../engine/cluster';
import { COMMON_SUBRESOURCES } from '../../engine/rbac/knownResources';
import type { Request } from '../../engine/rbac/match';
import { placed, resolveResource } from '../../engine/rbac/resources';
import { present } from '../../model/collections';
import { InputError } from '../../model/errors';
import type { Params } from '../../model/view';

/** Reads a question as kubectl auth can-i does: VERB and RESOURCE[.GROUP][/NAME], or a /URL. */
export function requestOf(
  cluster: Cluster,
  { verb, resource: spelled, subresource, name, namespace }: Params,
): { request: Request; notes: string[] } {
  if (!verb || !spelled) throw new InputError('A question needs a verb and a resource, such as: get secrets.');
  if (spelled.startsWith('/')) {
    if (subresource) throw new InputError('A non-resource URL has no subresource.');
    return { request: { verb, path: spelled }, notes: [] };
  }
  const [word = '', ...rest] = spelled.split('/');
  const named = rest.join('/');
  const { group, resource, note } = resolveResource(cluster, word);
  const request = placed(cluster, {
    verb,
    group,
    resource,
    subresource: subresource || undefined,
    name: name || named || undefined,
    namespace: namespace || undefined,
  });
  const notes = [
    note,
    !subresource &&
      COMMON_SUBRESOURCES.includes(named) &&
      `${spelled} means the object named ${named}. For the subresource, give ${word} and the subresource ${named}.`,
    namespace &&
      !request.namespace &&
      `This request carries no namespace, so RoleBindings in ${namespace} do not count.`,
  ];
  return { request, notes: notes.filter(present) };
}
