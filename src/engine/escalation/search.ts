import { append, firstOf, groupBy } from '../../model/collections';
import { memoizeEach } from '../../model/memoize';
import type { Binding } from '../../model/objects';
import type { Ref } from '../../model/ref';
import { MASTERS } from '../../model/wellKnown';
import type { Cluster } from '../cluster';
import { GOALS, type GoalEvidence, type GoalId, SKIPS_AUTHORIZATION } from './goals';
import { GrantIndex, grantIndexOf, type Principal, principalsOf } from './principals';
import { type SearchState, searchStatesOf } from './searchStates';
import type { Step } from './step';
import { takeOver } from './takeovers';

/** A shortest way from a subject to the goal. */
export interface Path {
  subject: Ref;
  steps: Step[];
  evidence: GoalEvidence;
  /** The group through which the subject has it. */
  asMemberOf?: string;
}

/** system:masters needs no binding for any goal that the cluster has. */
function asSuperuser(cluster: Cluster, goal: GoalId, { principal }: SearchState): GoalEvidence | undefined {
  const hasGoal = goal === 'node' || (goal === 'scc' && cluster.hasSccs);
  return hasGoal && principal.identity.groups.includes(MASTERS) ? { how: SKIPS_AUTHORIZATION, grants: [] } : undefined;
}

/**
 * Breadth first, backwards from the goal. Each round asks only those with techniques in the namespaces just reached,
 * and stops at a principal's first hit, so that thousands who can all take each other over cost one try each.
 */
function search(cluster: Cluster, goalId: GoalId, without?: Binding): Path[] {
  const index = without ? new GrantIndex(cluster, without) : grantIndexOf(cluster);
  const { principals, members } = principalsOf(cluster);
  const paths = new Map<Principal, Path>();
  /** Paths that are known, by their length. Self-grants make some longer than the round that finds them. */
  const due: [Principal, Path][][] = [];
  const settled = new Set<SearchState>();
  const offer = (state: SearchState, steps: Step[], evidence: GoalEvidence) => {
    const path = { subject: state.principal.subject, steps: [...state.steps, ...steps], evidence };
    settled.add(state);
    due[path.steps.length] ??= [];
    due[path.steps.length]?.push([state.principal, path]);
  };

  const waiting = new Map<string | undefined, SearchState[]>();
  for (const principal of principals) {
    for (const state of searchStatesOf(cluster, index, principal)) {
      const evidence = GOALS[goalId].evidence(cluster, index, state) ?? asSuperuser(cluster, goalId, state);
      if (evidence) offer(state, [], evidence);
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
      known: Map<unknown, Takeover | undefined>,
    ) => {
      if (settled.has(state) || paths.has(state.principal)) return;
      const grants = index.grantSet(state.principal, scope, state.gained);
      const find = () =>
        firstOf(targets, (target) => {
          const step = takeOver(cluster, grants, target.subject);
          return step && { step, target };
        });
      // Those with the same single role fail alike, which spares trying every target for each of them.
      const [only, second] = grants.assignments;
      if (!second && known.has(only?.rules) && !known.get(only?.rules)) return;
      const takeover = find();
      if (!second) known.set(only?.rules, takeover);
      if (takeover) offer(state, [takeover.step, ...takeover.target.steps], takeover.target.evidence);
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
  return [...paths.values()];
}

interface Takeover {
  step: Step;
  target: Path;
}

export const pathsTo = memoizeEach(search);

export const pathsWithout = (cluster: Cluster, goal: GoalId, binding: Binding): Path[] =>
  search(cluster, goal, binding);
