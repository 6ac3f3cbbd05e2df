import { append, groupBy, uniqueBy } from '../model/collections';
import { deriveEach } from '../model/derive';
import { memoize, memoizeEach } from '../model/memoize';
import type { Rule } from '../model/objects';
import type { Cluster } from './cluster';
import type { Grant } from './grant';
import { allows, canLackName, NAMELESS_VERBS, namesOf, type Request, resourceWordOf, resourceWordsOf } from './match';
import { canBeNamespaced } from './resources';

/** One verb on one resource or URL. A wildcard stays a wildcard, so only another wildcard covers it. */
export type Permission = Request;

export const permissionKey = ({ verb, group, resource, subresource, name, namespace, path }: Permission): string =>
  [namespace, group, resource, subresource, name, path, verb].join('\0');

/** The name "" gives the requests that carry none, and nothing else. */
const byEmptyName = (permission: Permission): Permission[] =>
  (permission.verb === '*' ? NAMELESS_VERBS : [permission.verb])
    .map((verb) => ({ ...permission, verb, name: undefined }))
    .filter(canLackName);

/** Each verb of a rule on each of its targets, word for word. */
export function breakDown(rule: Rule): Permission[] {
  const { verbs = [], apiGroups = [], resources = [], nonResourceURLs = [] } = rule;
  const all: Permission[] = [];
  for (const group of apiGroups)
    for (const spelled of resources) {
      const resource = resourceWordOf(spelled);
      const subresource = spelled.slice(resource.length + 1) || undefined;
      for (const name of namesOf(rule) ?? [undefined])
        for (const verb of verbs) all.push({ verb, group, resource, subresource, name });
    }
  for (const path of nonResourceURLs) for (const verb of verbs) all.push({ verb, path });
  return all;
}

function expand(rule: Rule): Permission[] {
  const all = breakDown(rule);
  return namesOf(rule)?.includes('') ? all.flatMap((each) => (each.name === '' ? byEmptyName(each) : each)) : all;
}

/** The rule that gives just this. */
export const ruleOf = ({ verb, group = '', resource = '', subresource, name, path }: Permission): Rule =>
  path !== undefined
    ? { nonResourceURLs: [path], verbs: [verb] }
    : {
        apiGroups: [group],
        resources: [subresource ? `${resource}/${subresource}` : resource],
        resourceNames: name === undefined ? undefined : [name],
        verbs: [verb],
      };

export const permissionsOf = memoize((rules: Rule[]): Permission[] => uniqueBy(rules.flatMap(expand), permissionKey));

/** By the first word of each resource. A rule with a wildcard or URLs is under the empty one. */
const byResource = memoize((rules: Rule[]) => {
  const index = new Map<string, Rule[]>();
  for (const rule of rules) for (const word of new Set(resourceWordsOf(rule) ?? [''])) append(index, word, rule);
  return index;
});

/** An aggregated role can have thousands of rules. */
export function covers(rules: Rule[], permission: Permission): boolean {
  const isOfEveryName = !permission.name && permission.path === undefined && !canLackName(permission);
  const isAllowed = (rule: Rule) => allows(rule, permission) && !(isOfEveryName && namesOf(rule));
  if (rules.length < 16) return rules.some(isAllowed);
  const index = byResource(rules);
  return Boolean(
    index.get(resourceWordOf(permission.resource ?? ''))?.some(isAllowed) || index.get('')?.some(isAllowed),
  );
}

/** Lists that are split by the same rules stay the same objects, so what is derived from them is derived once. */
export const splitBy = memoizeEach((permissions: Permission[], rules: Rule[]) => {
  const parts = groupBy(permissions, (each) => covers(rules, each));
  const [covered = [], others = []] = [parts.get(true), parts.get(false)];
  return { covered: others.length ? covered : permissions, others: covered.length ? others : permissions };
});

/** Those that a RoleBinding can give. */
export const namespacedAmong = deriveEach((cluster: Cluster, permissions: Permission[]) =>
  permissions.filter((each) => canBeNamespaced(cluster, each)),
);

/** What a grant really gives, with its scope. A RoleBinding gives no URL and few cluster-scoped resources. */
export function permissionsGiven(
  cluster: Cluster,
  { rules, namespace }: Pick<Grant, 'rules' | 'namespace'>,
): Permission[] {
  const permissions = permissionsOf(rules);
  if (!namespace) return permissions;
  return namespacedAmong(cluster, permissions).map((each) => ({ ...each, namespace }));
}
