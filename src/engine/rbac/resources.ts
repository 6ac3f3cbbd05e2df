import { append, memoize, unique, uniqueBy } from '../../model/collections';
import type { ApiResource } from '../../model/snapshot';
import { RBAC_GROUP, SCC_GROUP } from '../../model/wellKnown';
import type { Cluster } from '../cluster';
import { allRoles } from './assignments';
import { KNOWN_RESOURCES } from './knownResources';
import type { Request } from './match';

const keyOf = (group: string | undefined, plural: string | undefined) => `${plural}.${group ?? ''}`;

/** The built-in table comes first, so that a custom resource never takes a name such as `groups` from the core API. */
export const apiResources = memoize((cluster: Cluster): ApiResource[] =>
  uniqueBy([...KNOWN_RESOURCES, ...(cluster.snapshot.resources ?? [])], ({ group, plural }) => keyOf(group, plural)),
);

const clusterScoped = memoize(
  (cluster: Cluster) =>
    new Set(
      apiResources(cluster)
        .filter(({ namespaced }) => !namespaced)
        .map(({ group, plural }) => keyOf(group, plural)),
    ),
);

/** Whether a real request of this sort can carry a namespace, which is all that lets a RoleBinding grant it. */
export function canBeNamespaced(cluster: Cluster, { verb, group = '', resource, path }: Request): boolean {
  if (path !== undefined) return false;
  if (!clusterScoped(cluster).has(keyOf(group, resource))) return true;
  const isOneOf = (...verbs: string[]) => verb === '*' || verbs.includes(verb);
  // A request for a Namespace object counts as inside it.
  if (group === '' && resource === 'namespaces') return isOneOf('get', 'update', 'patch', 'delete');
  if (group === SCC_GROUP) return isOneOf('use');
  return group === RBAC_GROUP && resource === 'clusterroles' && isOneOf('bind');
}

/** The request as the server would see it. */
export function placed(cluster: Cluster, request: Request): Request {
  if (!canBeNamespaced(cluster, request)) return { ...request, namespace: undefined };
  if (request.group || request.resource !== 'namespaces') return request;
  const name = request.name || request.namespace;
  return { ...request, name, namespace: name };
}

/** For each resource that some rule names, the API groups that it is named with. */
export const namedInRules = memoize((cluster: Cluster) => {
  const groups = new Map<string, string[]>();
  for (const { rules = [] } of allRoles(cluster)) {
    for (const { resources = [], apiGroups = [] } of rules) {
      for (const resource of resources) {
        for (const group of apiGroups) if (!groups.get(resource)?.includes(group)) append(groups, resource, group);
      }
    }
  }
  return groups;
});

const isSpelledAs = (word: string, plural: string): boolean =>
  [word, `${word}s`, `${word}es`, word.replace(/y$/, 'ies')].includes(plural);

export interface Resolved {
  group: string;
  resource: string;
  note?: string;
}

/** Reads RESOURCE[.VERSION][.GROUP] as kubectl does: plural, singular, kind or short name. */
export function resolveResource(cluster: Cluster, spelled: string): Resolved {
  const [word = '', ...rest] = spelled.split('.');
  if (/^v\d+((alpha|beta)\d+)?$/.test(rest[0] ?? '')) rest.shift();
  const group = spelled.includes('.') ? rest.join('.') : undefined;
  if (word === '*') return { resource: '*', group: group ?? '*' };
  const lower = word.toLowerCase();
  const named = apiResources(cluster).filter(
    ({ plural, shortNames }) => isSpelledAs(lower, plural) || shortNames?.includes(lower),
  );
  const inRules = unique(namedInRules(cluster).get(word) ?? []).filter((name) => name !== '*');
  const known = named.find((each) => group === undefined || each.group === group);
  if (known) return { group: known.group ?? '', resource: known.plural };
  if (group !== undefined) {
    const byPrefix = inRules.includes(group) ? undefined : named.find((each) => each.group?.startsWith(`${group}.`));
    return byPrefix ? { group: byPrefix.group, resource: byPrefix.plural } : { group, resource: word };
  }
  const [first, ...others] = inRules.sort();
  if (first === undefined)
    return { group: '', resource: word, note: `No API or rule names “${word}”; it is taken as a core resource.` };
  const note = others.length
    ? `“${word}” is also in ${others.join(', ')}; add the group to ask about that one.`
    : undefined;
  return { group: first, resource: word, note };
}
