import { append, firstOf, groupBy, memoizeEach } from '../../model/collections';
import type { Binding } from '../../model/objects';
import type { Ref } from '../../model/ref';
import { MASTERS } from '../../model/wellKnown';
import type { Cluster } from '../cluster';
import { subjectIndex } from '../rbac/assignments';
import { GOALS, type GoalEvidence, type GoalId } from './goals';
import { GrantIndex, grantIndexOf, type Principal, principalsOf } from './principals';
import { type SearchState, searchStatesOf } from './searchStates';
import type { Step } from './step';
import { takeOver } from './takeovers';

/** A shortest way from a subject to the goal. */
export interface Path {
  subject: Ref;
  steps: Step[];
  arrival: GoalEvidence;
  /** The group through which the subject has it. */
  asMemberOf?: string;
}

/**
 * Breadth first, backwards from the goal. Each round asks only those with powers in the namespaces just reached,
 * and stops at a principal's first hit, so that thousands who can all take each other over cost one try each.
 */
function search(cluster: Cluster, goalId: GoalId, without?: Binding): Path[] {
  const index = without ? new GrantIndex(cluster, without) : grantIndexOf(cluster);
  const { principals, members } = principalsOf(cluster);
  const paths = new Map<Principal, Path>();
  /** Paths that are known, by their length. Self-grants make some longer than the round that finds them. */
  const due: [Principal, Path][][] = [];
  const settled = new Set<SearchState>();
  const offer = (state: SearchState, steps: Step[], arrival: GoalEvidence) => {
    const path = { subject: state.principal.subject, steps: [...state.steps, ...steps], arrival };
    settled.add(state);
    due[path.steps.length] ??= [];
    due[path.steps.length]?.push([state.principal, path]);
  };

  const waiting = new Map<string | undefined, SearchState[]>();
  for (const principal of principals) {
    for (const state of searchStatesOf(cluster, index, principal)) {
      const arrival = GOALS[goalId].arrival(cluster, index, state);
      if (arrival) offer(state, [], arrival);
      else for (const scope of state.scopes) append(waiting, scope, state);
    }
  }

  for (let length = 0; length < due.length; length++) {
    const reached: Path[] = [];
    const round = due[length] ?? [];
    for (const [principal, path] of round) {
      if (paths.has(principal)) continue;
      paths.set(principal, path);
      reached.push(path);
      const { kind, name } = principal.subject;
      for (const member of (kind === 'Group' && members.get(name)) || []) {
        if (!paths.has(member))
          round.push([member, { ...path, subject: member.subject, asMemberOf: path.asMemberOf ?? name }]);
      }
    }
    const attempt = (
      state: SearchState,
      targets: Path[],
      scope: string | undefined,
      known: Map<unknown, Hit | undefined>,
    ) => {
      if (settled.has(state) || paths.has(state.principal)) return;
      const holder = index.holder(state.principal, scope, state.gained);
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
      if (hit) offer(state, [hit.step, ...hit.target.steps], hit.target.arrival);
    };
    const everywhere = new Map();
    for (const state of reached.length ? (waiting.get(undefined) ?? []) : [])
      attempt(state, reached, undefined, everywhere);
    const byNamespace = groupBy(reached, ({ subject }) => subject.namespace);
    for (const [namespace, targets] of byNamespace) {
      for (const state of (namespace && waiting.get(namespace)) || []) attempt(state, targets, namespace, new Map());
    }
    // Impersonating a group takes a cluster-wide grant, but the user to send along may come from a namespace.
    const groups = (byNamespace.get(undefined) ?? []).filter(({ subject }) => subject.kind === 'Group');
    for (const state of groups.length ? (waiting.get(undefined) ?? []) : []) {
      for (const scope of state.scopes) if (scope) attempt(state, groups, scope, new Map());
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

export const pathsTo = memoizeEach(search);

export const pathsWithout = (cluster: Cluster, goal: GoalId, binding: Binding): Path[] =>
  search(cluster, goal, binding);
