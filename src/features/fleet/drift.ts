import { EVERYTHING } from '../../apiserver/match';
import { covers, type Permission, splitBy } from '../../apiserver/permissions';
import { cached, groupBy, unique, uniqueBy } from '../../model/collections';
import { memoize } from '../../model/memoize';
import { type Ref, refKey } from '../../model/ref';
import { group } from '../../model/subjects';
import { type Fleet, likelyGroups, loginGroups } from './join';
import type { Directory, Part } from './part';
import type { Given, Right, Rights } from './rights';

export interface RightsPart extends Part {
  directory: Directory;
  rights: Rights;
}

/** The share of a right that was not found in some other cluster. */
export interface Excess {
  right: Right;
  /** None where the right is a role that was not read. */
  permissions: Permission[];
}

export interface Drift {
  subject: Ref;
  isBuiltIn: boolean;
  /** Without this, all that it seems to lack somewhere may be among what was not read there. */
  isSure: boolean;
  /** By the id of each cluster in which it has more than in some other. */
  excess: Map<string, Excess[]>;
  /** The clusters in which what was not read may give it what it has elsewhere. */
  unsure: Set<string>;
}

/** One subject in one cluster. Rights are listed by the subject or group that they name. */
interface Side {
  id: string;
  part: RightsPart;
  groups: string[];
  held: Right[][];
  /** Through groups that it is in elsewhere. */
  perhaps: Right[][];
}

const NONE: Right[] = [];

const inScopes = memoize((rights: Right[]) => groupBy(rights, ({ namespace }) => namespace));

const applying = (held: Right[][], namespace: string | undefined): Right[] =>
  held.flatMap((rights) => {
    const scopes = inScopes(rights);
    return (scopes.get(undefined) ?? NONE).concat((namespace && scopes.get(namespace)) || NONE);
  });

const spelled = memoize((rights: Right[]) =>
  unique(rights.map(({ given, namespace, isUnread, role }) => [given.digest, namespace, isUnread && role].join()))
    .sort()
    .join('\n'),
);

/** A subject that no binding names there still has the groups that its login brings. */
const groupsOf = (subject: Ref, part: RightsPart): string[] =>
  part.rights.holders.get(refKey(subject))?.groups ?? loginGroups(subject, part);

const rightsOf = ({ rights }: RightsPart, subject: Ref) => rights.holders.get(refKey(subject))?.rights ?? NONE;

const isListed = ({ rights: { listed } }: RightsPart, namespace: string | undefined) =>
  listed.isClusterWide && (!namespace || listed.isEverywhere || listed.namespaces.has(namespace));

/** Takes away what some rights cover. One object for equal rules lets `splitBy` work each pair of roles out once. */
function subtracting() {
  const shared = new Map<string, Given>();
  const common = ({ given }: Right) => cached(shared, given.digest, () => given);
  return (right: Right, held: Right[]): Permission[] =>
    held.reduce(
      (rest, each) => (rest.length ? splitBy(rest, common(each).rules).others : rest),
      common(right).permissions,
    );
}

type Subtract = ReturnType<typeof subtracting>;

/** What one side's right gives that was not found on another. Nothing where all of it was. */
function lackingOn(other: Side, side: Side, right: Right, without: Subtract) {
  const { namespace } = right;
  const lacks = (held: Right[]) => {
    const permissions = without(right, held);
    const isMatched = (each: Right) => each.role === right.role || covers(each.given.rules, EVERYTHING);
    return permissions.length || (right.isUnread && !held.some(isMatched)) ? permissions : undefined;
  };
  const held = applying(other.held, namespace);
  const permissions = lacks(held);
  if (!permissions) return undefined;
  const possible = [...held, ...applying(other.perhaps, namespace)];
  // A role that was read on neither side is taken to be the same on both.
  const isOnBothSides = ({ role }: Right) =>
    applying(side.held, namespace).some((each) => each.isUnread && each.role === role);
  const isUndeclared = right.isBuiltIn && other.part.rights.isOfManifests && !side.part.rights.isOfManifests;
  const isSure =
    isListed(other.part, namespace) &&
    !isUndeclared &&
    Boolean(lacks(possible)) &&
    possible.every((each) => !each.isUnread || isOnBothSides(each));
  return { id: other.id, permissions, isSure };
}

/** Whether a right gives some of what is in excess elsewhere. */
function overlaps({ given, namespace, role }: Right, { right, permissions }: Excess): boolean {
  if (namespace && right.namespace && namespace !== right.namespace) return false;
  if (!permissions.length) return role === right.role || covers(given.rules, EVERYTHING);
  return splitBy(permissions, given.rules).covered.length > 0;
}

function compare(subject: Ref, sides: Side[], without: Subtract): Omit<Drift, 'isBuiltIn'> {
  const drift = { subject, isSure: false, excess: new Map<string, Excess[]>(), unsure: new Set<string>() };
  const ownRights = ({ part }: Side) => {
    const listed = (subject.kind === 'User' && part.directory.groupsOf.get(subject.name)) || [];
    const differing = listed.filter((name) => sides.some(({ groups }) => !groups.includes(name)));
    return [subject, ...differing.map(group)].map((each) => rightsOf(part, each));
  };
  if (new Set(sides.map((side) => ownRights(side).map(spelled).join('\0'))).size < 2) return drift;
  function noteExcess(side: Side, rights: Right[]): void {
    const excess = rights.flatMap((right): Excess[] => {
      const lacks = sides.flatMap((other) => (other !== side && lackingOn(other, side, right, without)) || []);
      for (const { id, isSure } of lacks)
        if (isSure) drift.isSure = true;
        else drift.unsure.add(id);
      const [only = [], ...others] = unique(lacks.map(({ permissions }) => permissions));
      return lacks.length ? [{ right, permissions: others.length ? unique([only, ...others].flat()) : only }] : [];
    });
    if (excess.length) drift.excess.set(side.id, [...(drift.excess.get(side.id) ?? []), ...excess]);
  }
  for (const side of sides) noteExcess(side, ownRights(side).flat());
  if (sides.length < 3) return drift;
  // What one cluster gives it and a second does not, a third may give to its group. That cell must not say "no".
  const contested = uniqueBy([...drift.excess.values()].flat(), ({ right, permissions }) =>
    [right.given.digest, right.namespace, right.role, permissions.length].join(),
  );
  for (const side of contested.length ? sides : []) {
    const own = ownRights(side);
    const inherited = side.held.filter((rights) => !own.includes(rights)).flat();
    noteExcess(
      side,
      inherited.filter((right) => contested.some((each) => overlaps(right, each))),
    );
    if (side.perhaps.flat().some((right) => contested.some((each) => overlaps(right, each)))) drift.unsure.add(side.id);
  }
  return drift;
}

/**
 * The subjects whose effective rights differ, whatever roles and bindings spell them. A difference is reported where it
 * arises: for a group, and for a member only if the member's own bindings or groups differ.
 */
export function driftAcross<P extends RightsPart>(fleet: Fleet<P>): Drift[] {
  const [likely, without] = [likelyGroups(fleet), subtracting()];
  const sidesOf = (subject: Ref) =>
    fleet.read.map(({ id, part }): Side => {
      const groups = groupsOf(subject, part);
      const naming = (subjects: Ref[]) => subjects.map((each) => rightsOf(part, each)).filter(({ length }) => length);
      const perhaps = naming(likely(subject, part).map(group));
      return { id, part, groups, held: naming([subject, ...groups.map(group)]), perhaps };
    });
  const holders = fleet.read.flatMap(({ part }) =>
    [...part.rights.holders].filter(
      ([, { subject, rights }]) => rights.length || part.directory.groupsOf.has(subject.name),
    ),
  );
  return [...groupBy(holders, ([key]) => key).values()].flatMap((same) => {
    const subject = same[0]?.[1].subject as Ref;
    const drift = compare(subject, sidesOf(subject), without);
    return drift.excess.size ? [{ ...drift, isBuiltIn: same.every(([, { isBuiltIn }]) => isBuiltIn) }] : [];
  });
}
