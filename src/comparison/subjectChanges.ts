import { dequal } from 'dequal/lite';
import type { Cluster } from '../apiserver/cluster';
import { shows } from '../apiserver/comparable';
import type { Grant } from '../apiserver/grant';
import { allGrants, grantsAnywhere, grantsNaming, grantsOf } from '../apiserver/grantLookups';
import { identityOf, listedGroups, listedUsers } from '../apiserver/identity';
import { namespacedAmong, type Permission, permissionsOf, splitBy } from '../apiserver/permissions';
import type { Identity } from '../apiserver/plugins';
import { present, unique, uniqueBy } from '../model/collections';
import { consultApart } from '../model/gaps';
import { memoize, memoizeEach } from '../model/memoize';
import type { Kind, Rule } from '../model/objects';
import { isSameRef, type Ref, refKey } from '../model/ref';
import { type Steps, sortInSteps, stepwise } from '../model/steps';
import { canonical, group, userNameOf } from '../model/subjects';
import { MASTERS } from '../model/wellKnown';
import type { Granted } from './granted';

export interface SubjectChange {
  subject: Ref;
  gained: Granted[];
  lost: Granted[];
  /** What a removed grant gave and another still gives, in the same scope or in part of it. */
  kept: Granted[];
}

/** The other cluster's grants to the same subject, by an object of the same name. */
const counterpartsOf = (other: Cluster, grant: Grant): Grant[] =>
  grantsOf(
    other,
    grant.subject.kind === 'Group' ? { groups: [grant.subject.name] } : { user: userNameOf(grant.subject), groups: [] },
    grant.namespace,
  ).filter((each) => hasSameSource(each, grant));

const hasSameSource = (a: Grant, b: Grant) =>
  a.by === b.by && a.namespace === b.namespace && a.source?.metadata.name === b.source?.metadata.name;

const isListedIn = (other: Cluster, cluster: Cluster, { source, namespace }: Grant) =>
  !source || shows(other, cluster, source.kind as Kind, namespace);

/** system:masters neither gains nor loses by a binding. */
const canChange = ({ subject }: Grant) => !isSameRef(subject, group(MASTERS));

const areSame = memoizeEach((a: Rule[], b: Rule[]) => dequal(a, b));

/** The grants of one cluster that the other does not have with the same rules. */
function onlyIn(cluster: Cluster, other: Cluster, steps: Steps): Set<Grant> {
  const differs = (each: Grant) => {
    const { rules, roleRef, namespace } = each;
    const isRoleShown = () => !roleRef || shows(other, cluster, roleRef.kind as Kind, namespace);
    const isSame = (twin: Grant) => areSame(twin.rules, rules) || (!isRoleShown() && dequal(twin.roleRef, roleRef));
    return rules.length && isListedIn(other, cluster, each) && !counterpartsOf(other, each).some(isSame);
  };
  // A what-if shares most of its grants with the cluster that it is about.
  const shared = steps.once(() => new Set(consultApart(() => allGrants(other)).value));
  const found = steps.map(allGrants(cluster), (each) => !shared.has(each) && canChange(each) && differs(each) && each);
  return new Set(found.filter(present));
}

/** A change whose extent depends on a role that was not read. */
export interface UnknownChange {
  grant: Grant;
  way: 'gained' | 'lost' | 'kept';
}

export const unknownChanges = memoizeEach((after: Cluster, before: Cluster): UnknownChange[] => {
  const onlyUnreadIn = (cluster: Cluster, other: Cluster) =>
    allGrants(cluster).filter(
      (each) =>
        (each.unread || each.assumed?.isWhole === false) &&
        canChange(each) &&
        isListedIn(other, cluster, each) &&
        !counterpartsOf(other, each).some((twin) => dequal(twin.roleRef, each.roleRef)),
    );
  const gained = new Set(onlyUnreadIn(after, before));
  const joined = subjectChanges(after, before).flatMap(({ subject }) => {
    const earlier = listedGroups(before, subject);
    const groups = listedGroups(after, subject).filter((name) => !earlier.includes(name));
    return groups
      .flatMap((name) => grantsNaming(after, group(name)))
      .flatMap((each) => (each.unread ? { ...each, subject } : []));
  });
  // Whoever seems to lose a permission may still get it from such a role.
  const kept = subjectChanges(after, before)
    .filter(({ lost }) => lost.length)
    .flatMap(({ subject }) => grantsAnywhere(after, identityOf(after, subject)))
    .filter((each) => each.unread && !gained.has(each));
  const tagged = (way: UnknownChange['way'], all: Iterable<Grant>) => Array.from(all, (grant) => ({ grant, way }));
  return [
    ...tagged('gained', [...gained, ...joined]),
    ...tagged('lost', onlyUnreadIn(before, after)),
    ...tagged('kept', unique(kept)),
  ];
});

const hasWildcard = memoize((permissions: Permission[]) =>
  permissions.some(({ verb, group, resource }) => [verb, group, resource].includes('*')),
);

const givenBy = (cluster: Cluster, { rules, namespace }: Grant) =>
  namespace ? namespacedAmong(cluster, permissionsOf(rules)) : permissionsOf(rules);

/** What a grant of one side gives that an identity lacks on the other, and what it has there in another way. */
function lacking(from: Cluster, to: Cluster, subject: Ref, identity: Identity, grant: Grant) {
  const { namespace } = grant;
  const held = grantsOf(to, identity, namespace);
  const isTwin = (each: Grant) => hasSameSource(each, grant) && dequal(each.roleRef, grant.roleRef);
  let permissions = givenBy(from, grant);
  // What the same binding goes on giving is no change at all.
  for (const twin of held.filter(isTwin)) permissions = splitBy(permissions, twin.rules).others;
  const kept: Granted[] = [];
  const keep = (other: Grant, scope: string | undefined, some: Permission[]) =>
    some.length && kept.push({ grant: other, namespace: scope, permissions: some });
  // Of a lost wildcard, what the subject's own other bindings spell out is kept.
  for (const other of hasWildcard(permissions) ? grantsNaming(to, subject) : [])
    if (!namespace || other.namespace === namespace)
      keep(other, other.namespace, splitBy(givenBy(to, other), grant.rules).covered);
  for (const other of held) {
    if (!permissions.length) break;
    const { covered, others } = splitBy(permissions, other.rules);
    keep(other, namespace, covered);
    permissions = others;
  }
  for (const other of permissions.length && !namespace ? grantsAnywhere(to, identity) : [])
    if (other.namespace) keep(other, other.namespace, splitBy(namespacedAmong(to, permissions), other.rules).covered);
  return { missing: permissions.length ? [{ grant, namespace, permissions }] : [], kept };
}

function changesOf(after: Cluster, before: Cluster, steps: Steps): SubjectChange[] {
  const gone = steps.once((inner) => onlyIn(before, after, inner));
  const come = steps.once((inner) => onlyIn(after, before, inner));
  const areComparable = shows(before, after, 'Group', undefined) && shows(after, before, 'Group', undefined);
  const regrouped = steps.once(() =>
    [...listedUsers(before), ...listedUsers(after)].filter(
      (member) => areComparable && !dequal(listedGroups(before, member), listedGroups(after, member)),
    ),
  );
  const subjects = steps.once(() =>
    uniqueBy([...[...gone, ...come].map(({ subject }) => canonical(subject)), ...regrouped], refKey),
  );

  function compare(subject: Ref, from: Cluster, to: Cluster, differing: Set<Grant>) {
    const identity = identityOf(to, subject);
    const isLeft = ({ subject: { kind, name } }: Grant) =>
      areComparable && kind === 'Group' && !identity.groups.includes(name);
    const changed = grantsAnywhere(from, identityOf(from, subject)).filter(
      (each) => differing.has(each) || isLeft(each),
    );
    const all = changed.map((grant) => lacking(from, to, subject, identity, grant));
    return { missing: all.flatMap(({ missing }) => missing), kept: all.flatMap(({ kept }) => kept) };
  }

  return steps.map(sortInSteps(steps, subjects, refKey), (subject) => {
    const { missing: lost, kept } = compare(subject, before, after, gone);
    return { subject, lost, kept, gained: compare(subject, after, before, come).missing };
  });
}

const comparing = stepwise();

export const subjectChanges = memoizeEach((after: Cluster, before: Cluster) =>
  comparing(after, before, (steps) => changesOf(after, before, steps)),
);
