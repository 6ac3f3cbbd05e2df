import { append, once } from '../../model/collections';
import type { Binding } from '../../model/objects';
import { type Ref, refOf } from '../../model/ref';
import { canonical, group, user, userNameOf } from '../../model/subjects';
import { MASTERS } from '../../model/wellKnown';
import type { Cluster } from '../cluster';
import { gardenIdentityOf, seedClients } from '../gardener/clients';
import {
  type Assignment,
  allAssignments,
  applyingIn,
  type Identity,
  SubjectIndex,
  subjectIndex,
} from '../rbac/assignments';
import { listedGroups } from '../rbac/identity';
import { Holder, powersIn } from './powers';

export interface Actor {
  subject: Ref;
  identity: Identity;
}

export interface Cast {
  actors: Actor[];
  /** Who is sure to be in each group. */
  members: Map<string, Actor[]>;
}

/** Every identity that the snapshot shows. */
export const castOf = once((cluster: Cluster): Cast => {
  const [users, groups] = [new Map<string, Actor>(), new Map<string, Actor>()];
  const members = new Map<string, Actor[]>();
  const add = (named: Ref) => {
    const [known, name] = [named.kind === 'Group' ? groups : users, userNameOf(named)];
    if (known.has(name)) return;
    const actor = { subject: canonical(named), identity: gardenIdentityOf(cluster, named) };
    known.set(name, actor);
    for (const each of actor.identity.groups) if (named.kind !== 'Group' || each !== name) append(members, each, actor);
  };
  add(group(MASTERS));
  for (const { subject } of allAssignments(cluster)) add(subject);
  for (const account of cluster.all('ServiceAccount')) add(refOf(account));
  for (const { users: listed = [] } of cluster.all('Group')) listed.map(user).forEach(add);
  for (const scc of cluster.all('SecurityContextConstraints'))
    [...(scc.users ?? []).map(user), ...(scc.groups ?? []).map(group)].forEach(add);
  seedClients(cluster).forEach(add);
  return { actors: [...groups.values(), ...users.values()], members };
});

/** The assignments that hold some power, which are few, optionally as if one binding were gone. */
export class Arsenal {
  private readonly index: SubjectIndex;

  constructor(
    private readonly cluster: Cluster,
    readonly without?: Binding,
  ) {
    this.index = new SubjectIndex(
      allAssignments(cluster).filter(({ rules, binding }) => powersIn(rules) && binding !== without),
    );
  }

  /** What tells an actor from the other members of its implied groups. */
  own({ subject }: Actor): Assignment[] {
    const listed = listedGroups(this.cluster, subject);
    const direct = this.index.naming(subject);
    return listed.length ? [...direct, ...listed.flatMap((name) => this.index.naming(group(name)))] : direct;
  }

  all({ identity }: Actor): Assignment[] {
    return this.index.held(identity);
  }

  /** Powerless ones too: any role that an actor holds can be escalated. */
  bound({ identity }: Actor): Assignment[] {
    return subjectIndex(this.cluster)
      .held(identity)
      .filter(({ binding }) => binding !== this.without);
  }

  holder({ identity }: Actor, namespace: string | undefined, gained: Assignment[] = []): Holder {
    const held = this.index.heldIn(identity, namespace);
    return new Holder(gained.length ? [...applyingIn(gained, namespace), ...held] : held);
  }
}

export const arsenalOf = once((cluster: Cluster) => new Arsenal(cluster));
