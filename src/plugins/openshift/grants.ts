import { accessAmong } from '../../apiserver/access';
import type { Cluster } from '../../apiserver/cluster';
import { type Grant, grantsAmong } from '../../apiserver/grant';
import { allGrants, grantsInScope, lookupsOf } from '../../apiserver/grantLookups';
import { accountGroups } from '../../apiserver/identity';
import { matchesAnyName, namesOf, type Request } from '../../apiserver/match';
import { covers, ruleOf } from '../../apiserver/permissions';
import type { Authorizer, Identity } from '../../apiserver/plugins';
import { joined, sortBy, unique } from '../../model/collections';
import { derive, deriveEach } from '../../model/derive';
import { aboutAccountsIn } from '../../model/gaps';
import type { Level } from '../../model/level';
import type { Binding, Rule, Scc } from '../../model/objects';
import type { Ref } from '../../model/ref';
import { account, group, user, userNameOf } from '../../model/subjects';
import { SCC_GROUP } from '../../model/wellKnown';
import { type BindingGrant, isBindingGrant } from '../rbac/authorizer';
import { defaultSccLevel } from './defaultSccs';
import { sccLevel } from './level';

export interface SccGrant {
  scc: Scc;
  /** Whole, as its authorizer lists it. */
  grant: Grant;
  subject: Ref;
  namespace: string | undefined;
}

const USE = { verb: 'use', group: SCC_GROUP, resource: 'securitycontextconstraints' };

export const useOfScc = (name?: string): Request => ({ ...USE, name });

export const isUseOfScc = ({ verb, group, resource }: Request): boolean =>
  verb === USE.verb && group === USE.group && resource === USE.resource;

const sortedSccs = derive((cluster: Cluster) =>
  sortBy(cluster.all('SecurityContextConstraints'), ({ metadata }) => metadata.name),
);

const NAME = { id: 'scc', title: 'An SCC’s own lists' };
const why = 'The SCC’s own list names it. Admission honours that, though an access review says no.';

export const listedInScc = (scc: Scc, subjects: Ref[]): Grant[] => {
  const rules = [ruleOf(useOfScc(scc.metadata.name))];
  return subjects.map((subject) => ({
    by: NAME,
    subject,
    namespace: undefined,
    rules,
    source: scc,
    why,
    isAtAdmission: true,
  }));
};

const listedGrants = derive((cluster: Cluster) =>
  sortedSccs(cluster).flatMap((scc) =>
    listedInScc(scc, [...(scc.users ?? []).map(user), ...(scc.groups ?? []).map(group)]),
  ),
);

/** An SCC's `users` and `groups`. Only SCC admission reads them, so no request is authorized by them. */
export const sccLists: Authorizer = {
  ...NAME,
  authorize: () => undefined,
  grants: (cluster, namespace) => (namespace ? [] : listedGrants(cluster)),
  accessTo(cluster, requests) {
    const uses = requests.filter(isUseOfScc);
    return uses.length ? accessAmong(cluster, listedGrants(cluster), uses) : [];
  },
};

export const sccsUsableWith = deriveEach((cluster: Cluster, rules: Rule[]): Scc[] =>
  rules.some((rule) => matchesAnyName(rule, USE))
    ? sortedSccs(cluster).filter(({ metadata }) => covers(rules, useOfScc(metadata.name)))
    : [],
);

export const sccGrant = (scc: Scc, grant: Grant): SccGrant => ({
  scc,
  grant,
  subject: grant.subject,
  namespace: grant.namespace,
});

export const sccGrantsAmong = (cluster: Cluster, grants: Grant[]): SccGrant[] =>
  joined(grants.map((grant) => sccsUsableWith(cluster, grant.rules).map((scc) => sccGrant(scc, grant))));

/** The label syncer skips a binding's subjects of kind User, even one that spells an account's name. */
export const isSeenBySyncer = ({ grant }: SccGrant): boolean => !grant.roleRef || grant.subject.kind !== 'User';

/** The grant with only the rules that give the SCC. */
export const usedFor = ({ scc, grant }: SccGrant): Grant =>
  grantsAmong([grant], useOfScc(scc.metadata.name))[0] ?? grant;

/** The binding's grant with the rules that give the SCC. None where the SCC's own lists name the subject. */
export const bindingBehind = ({ scc, grant }: SccGrant): BindingGrant | undefined =>
  isBindingGrant(grant) ? grantsAmong([grant], useOfScc(scc.metadata.name))[0] : undefined;

/** The binding or SCC that names the subject. */
export const holderOf = ({ scc, grant }: SccGrant): Binding | Scc => (isBindingGrant(grant) ? grant.source : scc);

const sccGrants = lookupsOf({
  grants: (cluster, namespace) => sccGrantsAmong(cluster, grantsInScope(cluster, namespace)),
});
const unreadGrants = lookupsOf({
  grants: (cluster, namespace) => grantsInScope(cluster, namespace).filter(({ unread, assumed }) => unread || assumed),
});

export const allSccGrants = derive((cluster: Cluster): SccGrant[] =>
  cluster.hasSccs
    ? sccGrantsAmong(
        cluster,
        allGrants(cluster).filter(({ source }) => source),
      )
    : [],
);

/** The grants that SCC admission applies to an identity's pods in a namespace. */
export function sccGrantsOf(cluster: Cluster, identity: Identity, namespace: string | undefined): SccGrant[] {
  if (!cluster.hasSccs) return [];
  // An operator's account may hold SCCs in any namespace.
  const isLocal = identity.user
    ? identity.user.startsWith(userNameOf(account(namespace ?? '', '')))
    : identity.groups.every((name) => accountGroups(namespace ?? '').includes(name));
  return aboutAccountsIn(isLocal ? namespace : undefined, () => {
    if (!cluster.coverage.readsAllRoles) unreadGrants.heldIn(cluster, identity, namespace);
    return sccGrants.heldIn(cluster, identity, namespace);
  });
}

/** Whether a grant gives the use of SCCs and nothing else. */
export const givesOnlySccs = ({ grant }: SccGrant): boolean =>
  grant.rules.every(
    ({ resources = [], nonResourceURLs }) =>
      !nonResourceURLs?.length && resources.every((each) => each === USE.resource),
  );

export interface UsableLevel {
  name: string;
  level: Level | undefined;
  isAssumed: boolean;
}

/** The SCCs that some rules let one use. Where SCCs were not all read, a default one is taken to be as it is shipped. */
export const sccLevelsWith = deriveEach((cluster: Cluster, rules: Rule[]): UsableLevel[] => {
  const { hasSccs, coverage, snapshot } = cluster;
  const uses = rules.filter((rule) => matchesAnyName(rule, USE) && (hasSccs || rule.apiGroups?.includes(SCC_GROUP)));
  if (!uses.length) return [];
  const read = sccsUsableWith(cluster, rules).map((scc) => ({
    name: scc.metadata.name,
    level: sccLevel(scc).level,
    isAssumed: false,
  }));
  if (hasSccs ? coverage.showsStored('SecurityContextConstraints') : snapshot.source.type !== 'manifests') return read;
  const others = unique(uses.flatMap((rule) => namesOf(rule) ?? 'privileged')).filter(
    (name) => !cluster.get('SecurityContextConstraints', name),
  );
  return [...read, ...others.map((name) => ({ name, level: defaultSccLevel(name), isAssumed: true }))];
});
