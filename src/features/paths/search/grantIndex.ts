import type { Cluster } from '../../../apiserver/cluster';
import type { Grant } from '../../../apiserver/grant';
import { allGrants, grantsAnywhere } from '../../../apiserver/grantLookups';
import { listedGroups } from '../../../apiserver/identity';
import type { Principal } from '../../../apiserver/principals';
import { applyingIn, SubjectIndex } from '../../../apiserver/subjectIndex';
import { unique } from '../../../model/collections';
import { derive } from '../../../model/derive';
import { memoize } from '../../../model/memoize';
import type { Base } from '../../../model/objects';
import type { Ref } from '../../../model/ref';
import { AT_ONCE, stepwise } from '../../../model/steps';
import { group, isEveryone, namespaceOfGroup } from '../../../model/subjects';
import { AUTHENTICATED, OAUTH_LOGINS } from '../../../model/wellKnown';
import { allSccGrants } from '../../../plugins/openshift/grants';
import { SENSITIVE, sensitiveIn } from '../../../sensitive/direct';
import { GrantSet, givesTechnique } from './grantSet';

const PARTIAL_TECHNIQUES = [SENSITIVE.impersonateGroups, SENSITIVE.ClusterRole.escalate, SENSITIVE.Role.escalate];

const POD_ENTRIES = [SENSITIVE.exec, SENSITIVE.attach, SENSITIVE.debugPods, SENSITIVE.changePods];

const MANY_BINDINGS = 32;

const sccHolders = derive((cluster: Cluster) => new SubjectIndex(allSccGrants(cluster)));

function indexOf(cluster: Cluster, grants: Grant[], steps = AT_ONCE) {
  const powerful = steps.once(() => grants.filter(({ rules }) => givesTechnique(cluster, rules)));
  const index = steps.once(() => new SubjectIndex(powerful));
  const isImplied = (subject: Ref) =>
    subject.kind === 'Group' &&
    (isEveryone(subject) || subject.name === OAUTH_LOGINS || namespaceOfGroup(subject.name));
  const partials = powerful.filter(
    ({ subject, rules }) => isImplied(subject) && PARTIAL_TECHNIQUES.some((half) => sensitiveIn(rules)?.has(half)),
  );
  const entries = powerful.filter(
    ({ subject, rules }) =>
      cluster.hasSccs && isImplied(subject) && POD_ENTRIES.some((way) => sensitiveIn(rules)?.has(way)),
  );
  const indexIfAny = (some: Grant[]) => (some.length ? new SubjectIndex(some) : undefined);
  return { index, partials: indexIfAny(partials), entries: indexIfAny(entries) };
}

const indexing = stepwise();

const wholeIndex = derive((cluster: Cluster) =>
  indexing(cluster, undefined, (steps) => indexOf(cluster, allGrants(cluster), steps)),
);

/** The grants that give some technique, which are few, optionally as if one binding were gone, or as if there were `only` some. */
export class GrantIndex {
  private readonly index: SubjectIndex<Grant>;
  /** What implied groups hold that works only together with something of a member's own. Most clusters have none. */
  private readonly partials?: SubjectIndex<Grant>;
  /** Implied groups' ways into pods, which take a member further where it has an SCC of its own. */
  private readonly entries?: SubjectIndex<Grant>;

  constructor(
    private readonly cluster: Cluster,
    readonly without?: Base,
    only?: Grant[],
  ) {
    const some = only ?? (without && allGrants(cluster).filter(({ source }) => source !== without));
    const { index, partials, entries } = some ? indexOf(cluster, some) : wholeIndex(cluster);
    this.index = index;
    this.partials = partials;
    this.entries = entries;
  }

  /** What tells a principal from the other members of its groups. */
  own(principal: Principal): Grant[] {
    const { subject, identity } = principal;
    const named = subject.kind === 'Group' ? this.index.naming(subject) : this.index.namingUser(identity.user);
    const listed = listedGroups(this.cluster, subject);
    const itself = { user: identity.user, groups: subject.kind === 'Group' ? [subject.name] : listed };
    const entries =
      this.entries && sccHolders(this.cluster).held(itself).length ? this.entries.held(identity) : undefined;
    const direct =
      this.partials || entries ? [...named, ...(this.partials?.held(identity) ?? []), ...(entries ?? [])] : named;
    return listed.length ? [...direct, ...listed.flatMap((name) => this.ofGroup(principal, name))] : direct;
  }

  all(principal: Principal): Grant[] {
    const { user: name, groups } = principal.identity;
    return [...this.index.held({ user: name, groups: [] }), ...groups.flatMap((each) => this.ofGroup(principal, each))];
  }

  /**
   * A group is searched by itself, and its members inherit its paths. So of a group that is bound in many namespaces, a
   * member needs only those in which it has something else that could complete a technique.
   */
  private ofGroup({ subject, identity }: Principal, name: string): Grant[] {
    const all = this.index.naming(group(name));
    if (all.length < MANY_BINDINGS || subject.kind !== 'User' || applyingIn(all, undefined).length) return all;
    const others = {
      user: identity.user,
      groups: identity.groups.filter((each) => each !== name && each !== AUTHENTICATED),
    };
    const places = unique(
      [...this.index.held(others), ...sccHolders(this.cluster).held(others)].map(({ namespace }) => namespace),
    );
    return places.includes(undefined) ? all : places.flatMap((place) => applyingIn(all, place));
  }

  /** Harmless ones too: any role that a principal holds can be escalated. */
  bound({ identity }: Principal): Grant[] {
    return grantsAnywhere(this.cluster, identity).filter(({ source }) => !source || source !== this.without);
  }

  grantSet({ identity }: Principal, namespace: string | undefined, gained: Grant[] = []): GrantSet {
    const held = this.index.heldIn(identity, namespace);
    const caller = this.cluster.hasSccs ? { ...identity, gained, without: this.without } : undefined;
    return new GrantSet(this.cluster, gained.length ? [...applyingIn(gained, namespace), ...held] : held, caller);
  }
}

export const grantIndexOf = memoize((cluster: Cluster) => new GrantIndex(cluster));
