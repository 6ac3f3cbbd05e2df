import { append, firstOf, groupBy, onceEach } from '../../model/collections';
import type { Binding } from '../../model/objects';
import type { Ref } from '../../model/ref';
import { MASTERS } from '../../model/wellKnown';
import type { Cluster } from '../cluster';
import { subjectIndex } from '../rbac/assignments';
import { type Actor, Arsenal, arsenalOf, castOf } from './actors';
import { type Arrival, GOALS, type GoalId } from './goals';
import { type Stance, stancesOf } from './stances';
import type { Step } from './step';
import { takeOver } from './takeovers';

/** A shortest way from a subject to the goal. */
export interface Path {
  subject: Ref;
  steps: Step[];
  arrival: Arrival;
  /** The group through which the subject has it. */
  asMemberOf?: string;
}

/**
 * Breadth first, backwards from the goal. Each round asks only those with powers in the namespaces just reached,
 * and stops at an actor's first hit, so that thousands who can all take each other over cost one try each.
 */
function search(cluster: Cluster, goalId: GoalId, without?: Binding): Path[] {
  const arsenal = without ? new Arsenal(cluster, without) : arsenalOf(cluster);
  const { actors, members } = castOf(cluster);
  const paths = new Map<Actor, Path>();
  /** Paths that are known, by their length. Self-grants make some longer than the round that finds them. */
  const due: [Actor, Path][][] = [];
  const settled = new Set<Stance>();
  const offer = (stance: Stance, steps: Step[], arrival: Arrival) => {
    const path = { subject: stance.actor.subject, steps: [...stance.steps, ...steps], arrival };
    settled.add(stance);
    due[path.steps.length] ??= [];
    due[path.steps.length]?.push([stance.actor, path]);
  };

  const waiting = new Map<string | undefined, Stance[]>();
  for (const actor of actors) {
    for (const stance of stancesOf(cluster, arsenal, actor)) {
      const arrival = GOALS[goalId].arrival(cluster, arsenal, stance);
      if (arrival) offer(stance, [], arrival);
      else for (const scope of stance.scopes) append(waiting, scope, stance);
    }
  }

  for (let length = 0; length < due.length; length++) {
    const reached: Path[] = [];
    const round = due[length] ?? [];
    for (const [actor, path] of round) {
      if (paths.has(actor)) continue;
      paths.set(actor, path);
      reached.push(path);
      const { kind, name } = actor.subject;
      for (const member of (kind === 'Group' && members.get(name)) || []) {
        if (!paths.has(member))
          round.push([member, { ...path, subject: member.subject, asMemberOf: path.asMemberOf ?? name }]);
      }
    }
    const attempt = (
      stance: Stance,
      targets: Path[],
      scope: string | undefined,
      known: Map<unknown, Hit | undefined>,
    ) => {
      if (settled.has(stance) || paths.has(stance.actor)) return;
      const holder = arsenal.holder(stance.actor, scope, stance.gained);
      const find = () =>
        firstOf(targets, (target) => {
          const step = takeOver(cluster, holder, target.subject);
          return step && { step, target };
        });
      // Holders of the same single role fail alike, which spares trying every target for each of them.
      const [only, second] = holder.assignments;
      if (!second && known.has(only?.rules) && !known.get(only?.rules)) return;
      const hit = find();
      if (!second) known.set(only?.rules, hit);
      if (hit) offer(stance, [hit.step, ...hit.target.steps], hit.target.arrival);
    };
    const everywhere = new Map();
    for (const stance of reached.length ? (waiting.get(undefined) ?? []) : [])
      attempt(stance, reached, undefined, everywhere);
    const byNamespace = groupBy(reached, ({ subject }) => subject.namespace);
    for (const [namespace, targets] of byNamespace) {
      for (const stance of (namespace && waiting.get(namespace)) || []) attempt(stance, targets, namespace, new Map());
    }
    // Impersonating a group takes a cluster-wide grant, but the user to send along may come from a namespace.
    const groups = (byNamespace.get(undefined) ?? []).filter(({ subject }) => subject.kind === 'Group');
    for (const stance of groups.length ? (waiting.get(undefined) ?? []) : []) {
      for (const scope of stance.scopes) if (scope) attempt(stance, groups, scope, new Map());
    }
  }
  // system:masters is always a target, but is listed only where a binding names it.
  const isListed = ({ subject }: Path) =>
    subject.kind !== 'Group' || subject.name !== MASTERS || subjectIndex(cluster).naming(subject).length;
  return [...paths.values()].filter(isListed);
}

interface Hit {
  step: Step;
  target: Path;
}

export const pathsTo = onceEach(search);

export const pathsWithout = (cluster: Cluster, goal: GoalId, binding: Binding): Path[] =>
  search(cluster, goal, binding);
