import type { Cluster } from '../../engine/cluster';
import { COMMON_SUBRESOURCES } from '../../engine/rbac/knownResources';
import { describeRequest, describeScope, type Request } from '../../engine/rbac/match';
import { placed, resolveResource } from '../../engine/rbac/resources';
import { present } from '../../model/collections';
import { InputError } from '../../model/errors';
import type { Params } from '../../model/view';
import { oneOf } from '../shared/context';
import { PRESETS } from './presets';

/** Reads a question as kubectl auth can-i does: VERB and RESOURCE[.GROUP][/NAME], or a /URL. */
function requestOf(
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

interface Question {
  /** None for the question about anonymous callers. */
  requests: Request[];
  /** Such as "get secrets in shop". */
  asks: string;
  notes: string[];
}

/** A typed question, or else a ready-made one: reading Secrets, where nothing is asked. */
export function questionOf(cluster: Cluster, params: Params): Question {
  const id = oneOf(Object.keys(PRESETS), params.preset, 'ready-made question');
  const preset = PRESETS[id ?? (params.verb || params.resource ? '' : 'secrets')];
  if (!preset) {
    const { request, notes } = requestOf(cluster, params);
    const asks = request.path
      ? describeRequest(request)
      : `${describeRequest(request)} ${describeScope(request.namespace)}`;
    return { requests: [request], asks, notes };
  }
  const requests = preset.requests.map((request) =>
    placed(cluster, { ...request, namespace: params.namespace || undefined }),
  );
  return {
    requests,
    asks: `${preset.asks} ${describeScope(requests.find(({ namespace }) => namespace)?.namespace)}`,
    notes: [],
  };
}
