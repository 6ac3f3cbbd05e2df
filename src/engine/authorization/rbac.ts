import { cached, groupBy, unique } from '../../model/collections';
import type { Rule } from '../../model/objects';
import type { Cluster } from '../cluster';
import { allAssignments, assignmentsIn, assignmentsOf } from '../rbac/assignments';
import { grantsAmong } from '../rbac/grants';
import { allows, canCarryName, matchesAnyName, namesOf, type Request } from '../rbac/match';
import { canBeNamespaced } from '../rbac/resources';
import { applyingIn } from '../rbac/subjectIndex';
import type { Access, Authorizer } from './authorizer';

/** Requests that some rules allow under one and the same limit. */
interface Match {
  requests: Request[];
  rules: Rule[];
  onlyNames?: string[];
}

function matchOne(all: Rule[], request: Request): Match[] {
  const rules = all.filter((rule) => allows(rule, request));
  if (rules.length) return [{ requests: [request], rules }];
  const named = request.name || !canCarryName(request) ? [] : all.filter((rule) => matchesAnyName(rule, request));
  const onlyNames = unique(named.flatMap((rule) => namesOf(rule) ?? []));
  return named.length ? [{ requests: [request], rules: named, onlyNames }] : [];
}

/** A limit belongs to its verb: a role may list every Secret and get only one. */
function matchAll(rules: Rule[], requests: Request[]): Match[] {
  const byLimit = groupBy(
    requests.flatMap((request) => matchOne(rules, request)),
    ({ onlyNames }) => JSON.stringify(onlyNames?.toSorted()),
  );
  return Array.from(byLimit.values(), (same) => ({
    requests: same.flatMap((each) => each.requests),
    rules: unique(same.flatMap((each) => each.rules)),
    onlyNames: same[0]?.onlyNames,
  }));
}

function accessTo(cluster: Cluster, requests: Request[]): Access[] {
  const asked = requests.find(({ namespace }) => namespace)?.namespace;
  const here = requests.filter(({ namespace }) => namespace);
  const anywhere = requests.filter((request) => !request.namespace && canBeNamespaced(cluster, request));
  // Rules are matched once for each list of requests, however many namespaces bind them.
  const known = new Map<Request[], Map<Rule[], Match[]>>();
  const found: Access[] = [];
  for (const assignment of anywhere.length ? allAssignments(cluster) : assignmentsIn(cluster, asked)) {
    const { subject, namespace, rules, unread } = assignment;
    const wanted = !namespace ? requests : namespace === asked ? here : anywhere;
    const onlyIn = wanted === anywhere ? namespace : undefined;
    const matches = cached(
      cached(known, wanted, () => new Map()),
      rules,
      () => matchAll(rules, wanted),
    );
    for (const { requests: allowed, rules: allowing, onlyNames } of matches)
      found.push({ subject, by: 'rbac', requests: allowed, grant: { assignment, rules: allowing }, onlyNames, onlyIn });
    if (unread && wanted.length && !matches.length)
      found.push({ subject, by: 'rbac', requests: wanted, grant: { assignment, rules: [] }, onlyIn, isUnknown: true });
  }
  return found;
}

export const rbac: Authorizer = {
  id: 'rbac',
  authorize(cluster, caller, request) {
    const { gained = [], without } = caller;
    const held = [
      ...applyingIn(gained, request.namespace),
      ...assignmentsOf(cluster, caller, request.namespace),
    ].filter(({ binding }) => binding !== without);
    const grants = grantsAmong(held, request);
    return { allowed: grants.length > 0, grants, unread: held.filter(({ unread }) => unread) };
  },
  accessTo,
};
