import { unique } from '../model/collections';
import type { Requirement, Rule } from '../model/objects';

export interface Request {
  verb: string;
  group?: string;
  resource?: string;
  subresource?: string;
  name?: string;
  namespace?: string;
  /** Set for a non-resource URL, instead of all but the verb. */
  path?: string;
  /** The name of what a POST creates. Admission sees it, and authorizers do not. */
  nameInBody?: string;
  labelSelector?: Requirement[];
  fieldSelector?: Requirement[];
}

const holds = (values: string[] | undefined, wanted: string): boolean =>
  values !== undefined && (values.includes(wanted) || values.includes('*'));

/** Matches as kube-apiserver does, but for resourceNames, so that callers can tell a limited grant from none. */
export function matchesAnyName(rule: Rule, { verb, group = '', resource = '', subresource, path }: Request): boolean {
  if (!holds(rule.verbs, verb)) return false;
  if (path !== undefined) return holdsUrl(rule, path);
  if (!holds(rule.apiGroups, group)) return false;
  if (!subresource) return holds(rule.resources, resource);
  return holds(rule.resources, `${resource}/${subresource}`) || (rule.resources?.includes(`*/${subresource}`) ?? false);
}

const holdsUrl = ({ nonResourceURLs: patterns = [] }: Rule, path: string): boolean =>
  patterns.some((each) => each === path || (each.endsWith('*') && path.startsWith(each.replace(/\*+$/, ''))));

/** "pods" of "pods/exec" */
export function resourceWordOf(spelled: string): string {
  const slash = spelled.indexOf('/');
  return slash < 0 ? spelled : spelled.slice(0, slash);
}

/** A rule matches only requests whose resource has one of these words. None for a rule with a wildcard or URLs. */
export function resourceWordsOf({ resources = [], nonResourceURLs }: Rule): string[] | undefined {
  const words = resources.map(resourceWordOf);
  return words.includes('*') || nonResourceURLs?.length ? undefined : words;
}

/** The names that a rule is limited to. An empty list is no limit, and "*" is only a name. */
export const namesOf = (rule: Rule): string[] | undefined =>
  rule.resourceNames?.length ? rule.resourceNames : undefined;

/** A POST to a collection carries no name, so a rule that is limited to names never allows one. */
export const canCarryName = ({ verb, subresource }: Request): boolean => verb !== 'create' || Boolean(subresource);

/** On a collection these have the empty name, and so has the check of `escalate` for a new role. */
export const NAMELESS_VERBS = ['list', 'watch', 'create', 'deletecollection', 'escalate'];

/** Whether a rule that is limited to the name "" allows it for every object. Any other request has a real name. */
export const canLackName = ({ verb, subresource }: Request): boolean => !subresource && NAMELESS_VERBS.includes(verb);

export const allows = (rule: Rule, request: Request): boolean =>
  matchesAnyName(rule, request) &&
  (request.path !== undefined || (namesOf(rule)?.includes(request.name ?? '') ?? true));

export const EVERYTHING: Request = { verb: '*', group: '*', resource: '*' };

export function describeRule({
  verbs = [],
  apiGroups = [],
  resources = [],
  resourceNames,
  nonResourceURLs,
}: Rule): string {
  if (nonResourceURLs?.length)
    return `${verbs.join(', ')} on ${nonResourceURLs.includes('*') ? 'every URL' : nonResourceURLs.join(', ')}`;
  const groups = apiGroups.some(Boolean) ? ` in API group ${apiGroups.map((name) => name || 'core').join(', ')}` : '';
  const names = resourceNames?.length ? ` named ${resourceNames.map((name) => name || '""').join(', ')}` : '';
  return `${verbs.join(', ')} on ${resources.join(', ')}${names}${groups}`;
}

export const describeRules = (rules: Rule[]): string => unique(rules.map(describeRule)).join('; ');

export function describeTarget({ group, resource, subresource, path }: Omit<Request, 'verb'>): string {
  return path ?? `${resource}${group ? `.${group}` : ''}${subresource ? `/${subresource}` : ''}`;
}

export const describeRequest = (request: Request): string =>
  `${request.verb} ${describeTarget(request)}${request.name ? ` named ${request.name}` : ''}`;

export const describeScope = (namespace: string | undefined): string =>
  namespace ? `in ${namespace}` : 'cluster-wide';

/** What cluster-admin holds. */
export const ALL_RULES: Rule[] = [
  { verbs: ['*'], apiGroups: ['*'], resources: ['*'] },
  { verbs: ['*'], nonResourceURLs: ['*'] },
];
