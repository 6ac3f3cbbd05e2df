import type { Cluster } from '../../../apiserver/cluster';
import { membersOf, type Principal, principalOf } from '../../../apiserver/principals';
import { append, groupBy, sortBy } from '../../../model/collections';
import type { Ref } from '../../../model/ref';
import { refKey } from '../../../model/ref';
import { nodeOfSubject, nodeUser } from '../../../plugins/node/nodes';
import type { GoalEvidence } from './goals';
import type { GrantSet } from './grantSet';
import { nodeStepsIn, stepToNode } from './nodeSteps';
import type { SearchSpace } from './searchSpace';
import { farStepsOf, nodeRootsAmong, nodeRootsOf } from './searchSpace';
import type { SearchState } from './searchStates';
import type { Step } from './step';
import { JOIN_GROUP, takeOver } from './takeovers';

/** A shortest way from a subject to the goal. */
export interface Path {
  subject: Ref;
  steps: Step[];
  evidence: GoalEvidence;
  /** The group through which the subject has it. */
  asMemberOf?: string;
}

export type Paths = ReadonlyMap<Principal, Path>;

/** The states that are at the goal, and why. */
export type Arrivals = Map<SearchState, GoalEvidence>;

/** How many steps a principal is known to need at most. */
type Known = (principal: Principal) => number | undefined;

/** Joining a Group comes last: an account's token gets no groups that way, so it needs a login besides. */
function firstTakeover(cluster: Cluster, grants: GrantSet, targets: Path[]): { step: Step; target: Path } | undefined {
  let joining: { step: Step; target: Path } | undefined;
  for (const target of targets) {
    const step = takeOver(cluster, grants, target.subject);
    if (step && step.technique !== JOIN_GROUP) return { step, target };
    joining ??= step && { step, target };
  }
  return joining;
}

/**
 * Breadth first, backwards from the goal. Each round asks only those with techniques in the namespaces just reached,
 * and stops at a principal's first hit, so that thousands who can all take each other over cost one try each.
 * With what is `known` from a search that had fewer arrivals, it finds only those that are new or shorter.
 */
export function searchBackwards(space: SearchSpace, arrivals: Arrivals, known?: Known): Paths {
  const { cluster, index, states, actingIn, actingOn } = space;
  const paths = new Map<Principal, Path>();
  const isDone = (principal: Principal, length: number) =>
    paths.has(principal) || (known?.(principal) ?? Infinity) <= length;
  /** Paths that are known, by their length. Self-grants make some longer than the round that finds them. */
  const due: [Principal, Path][][] = [];
  const settled = new Set<SearchState>();
  const offer = (state: SearchState, steps: Step[], evidence: GoalEvidence) => {
    const path = { subject: state.principal.subject, steps: [...state.steps, ...steps], evidence };
    settled.add(state);
    due[path.steps.length] ??= [];
    due[path.steps.length]?.push([state.principal, path]);
  };
  for (const [state, evidence] of arrivals) offer(state, evidence.step ? [evidence.step] : [], evidence);
  const farSteps = farStepsOf(space);
  let roots: ReturnType<typeof nodeRootsOf> | undefined;

  for (let length = 0; length < due.length; length++) {
    const reached: Path[] = [];
    // Of two equally short ways, the one without conditions is shown.
    const round = sortBy(due[length] ?? [], ([, { steps }]) => Number(steps.some(({ isLikely }) => isLikely)));
    for (const [principal, path] of round) {
      if (isDone(principal, length)) continue;
      paths.set(principal, path);
      reached.push(path);
      const { name } = principal.subject;
      for (const member of principal.subject.namespace ? [] : membersOf(cluster, principal.subject)) {
        if (!isDone(member, length))
          round.push([member, { ...path, subject: member.subject, asMemberOf: path.asMemberOf ?? name }]);
      }
    }
    const attempt = (state: SearchState, targets: Path[], scope: string | undefined, failed?: Set<unknown>) => {
      if (settled.has(state) || isDone(state.principal, state.steps.length + 1 + length)) return;
      const grants = index.grantSet(state.principal, scope, state.gained);
      // Those with the same single role fail alike, which spares trying every target for each of them.
      const [only, second] = grants.held;
      if (!second && failed?.has(only?.rules)) return;
      const takeover = firstTakeover(cluster, grants, targets);
      if (takeover) offer(state, [takeover.step, ...takeover.target.steps], takeover.target.evidence);
      else if (!second && !grants.isCallerRefused) failed?.add(only?.rules);
    };
    const [clusterWide, failed] = [(reached.length && actingIn.get(undefined)) || [], new Set()];
    for (const state of clusterWide) attempt(state, reached, undefined, failed);
    const named = new Map<SearchState, Path[]>();
    for (const path of reached) for (const state of actingOn.get(path.subject.name) ?? []) append(named, state, path);
    for (const [state, targets] of named) attempt(state, targets, undefined);
    const byNamespace = groupBy(reached, ({ subject }) => subject.namespace);
    for (const [namespace, targets] of byNamespace) {
      for (const state of (namespace && actingIn.get(namespace)) || []) attempt(state, targets, namespace);
    }
    // Impersonating a group takes a cluster-wide grant, but the user to send along may come from a namespace.
    const groups = (byNamespace.get(undefined) ?? []).filter(({ subject }) => subject.kind === 'Group');
    for (const state of groups.length ? [...clusterWide, ...named.keys()] : []) {
      for (const scope of state.scopes) if (scope) attempt(state, groups, scope);
    }
    for (const { subject, steps, evidence } of reached) {
      const offerStep = (state: SearchState | undefined, step: Step | undefined) => {
        if (state && step && !settled.has(state) && !isDone(state.principal, state.steps.length + 1 + length))
          offer(state, [step, ...steps], evidence);
      };
      for (const { state, step } of (farSteps.size && farSteps.get(refKey(subject))) || []) offerStep(state, step);
      for (const { node, step } of (subject.namespace &&
        cluster.nodeNames.length &&
        nodeStepsIn(cluster, subject.namespace).get(subject.name)) ||
        [])
        offerStep(states.get(principalOf(cluster, nodeUser(node)) as Principal)?.[0], step);
      const node = nodeOfSubject(subject);
      if (!node || !cluster.nodeNames.includes(node)) continue;
      // Whoever has root on any node needs only the first that is reached.
      const keys = roots ? [node] : [node, undefined];
      // Whether one has root may take a look at every namespace, and those who could are mostly at the goal by now.
      // A search within one namespace is one of thousands, which share the whole list instead.
      roots ??= known
        ? nodeRootsOf(space)
        : nodeRootsAmong(space, (state) => !settled.has(state) && !paths.has(state.principal));
      for (const key of keys)
        for (const { state, root } of roots.get(key) ?? [])
          if (!settled.has(state) && !isDone(state.principal, state.steps.length + 1 + length))
            offerStep(state, stepToNode(root, node));
    }
  }
  return paths;
}
