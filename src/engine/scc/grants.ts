import { append, cached, memoize, sortBy } from '../../model/collections';
import type { Rule, Scc } from '../../model/objects';
import type { Ref } from '../../model/ref';
import { group, user, userNameOf } from '../../model/subjects';
import { SCC_GROUP } from '../../model/wellKnown';
import type { Cluster } from '../cluster';
import { allAssignments, type Grant, type Identity } from '../rbac/assignments';
import { allows, matchesAnyName } from '../rbac/match';

export interface SccGrant {
  scc: Scc;
  subject: Ref;
  /** None where the SCC's own `users` or `groups` names the subject. */
  through?: Grant;
  /** The label syncer skips a binding's subjects of kind User, even one that spells an account's name. */
  seenBySyncer: boolean;
}

const USE = { verb: 'use', group: SCC_GROUP, resource: 'securitycontextconstraints' };

export const allSccGrants = memoize((cluster: Cluster): SccGrant[] => {
  const sccs = sortBy(cluster.all('SecurityContextConstraints'), ({ metadata }) => metadata.name);
  const grants: SccGrant[] = sccs.flatMap((scc) =>
    [...(scc.users ?? []).map(user), ...(scc.groups ?? []).map(group)].map((subject) => ({
      scc,
      subject,
      seenBySyncer: true,
    })),
  );
  const usable = new Map<Rule[], { scc: Scc; rule: Rule }[]>();
  const usableBy = (rules: Rule[]) => {
    const about = rules.filter((rule) => matchesAnyName(rule, USE));
    return (about.length ? sccs : []).flatMap((scc) => {
      const rule = about.find((each) => allows(each, { ...USE, name: scc.metadata.name }));
      return rule ? [{ scc, rule }] : [];
    });
  };
  for (const assignment of sccs.length ? allAssignments(cluster) : []) {
    const { subject, rules } = assignment;
    for (const { scc, rule } of cached(usable, rules, () => usableBy(rules))) {
      grants.push({ scc, subject, through: { assignment, rule }, seenBySyncer: subject.kind !== 'User' });
    }
  }
  return grants;
});

interface Holders {
  users: Map<string, SccGrant[]>;
  groups: Map<string, SccGrant[]>;
}

/** Inverted, by scope and then by subject: an account's SCCs take eight lookups, however many bindings there are. */
const index = memoize((cluster: Cluster) => {
  const scopes = new Map<string | undefined, Holders>();
  for (const grant of allSccGrants(cluster)) {
    const holders = cached(scopes, grant.through?.assignment.namespace, () => ({
      users: new Map(),
      groups: new Map(),
    }));
    append(grant.subject.kind === 'Group' ? holders.groups : holders.users, userNameOf(grant.subject), grant);
  }
  return scopes;
});

/** The grants that SCC admission applies to an identity's pods in a namespace. */
export function sccGrantsOf(cluster: Cluster, identity: Identity, namespace: string | undefined): SccGrant[] {
  const grants: SccGrant[] = [];
  for (const scope of namespace ? [namespace, undefined] : [undefined]) {
    const holders = index(cluster).get(scope);
    if (!holders) continue;
    if (identity.user !== undefined) for (const grant of holders.users.get(identity.user) ?? []) grants.push(grant);
    for (const name of identity.groups) for (const grant of holders.groups.get(name) ?? []) grants.push(grant);
  }
  return grants;
}
