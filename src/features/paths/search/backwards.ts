import type { Cluster } from '../../../apiserver/cluster';
import { membersOf, type Principal, principalOf } from '../../../apiserver/principals';
import { append, groupBy, mapValues, sortBy } from '../../../model/collections';
import { memoize } from '../../../model/memoize';
import type { Ref } from '../../../model/ref';
import { refKey } from '../../../model/ref';
import type { Steps } from '../../../model/steps';
import { nodeOfSubject, nodeUser } from '../../../plugins/node/nodes';
import type { GoalEvidence } from './goals';
import type { GrantSet } from './grantSet';
import { nodeStepsIn, stepToNode } from './nodeSteps';
import type { NodeRoots, SearchSpace } from './searchSpace';
import { farStepsOf, nodeRootsAmong, nodeRootsOf, statesOf } from './searchSpace';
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
export type Known = (principal: Principal) => number | undefined;

interface Attempt {
  state: SearchState;
  targets: Path[];
  /** None is cluster-wide. */
  scope?: string;
  /** The single roles that have failed on these targets. */
  failed?: Set<unknown>;
}

/** Those with root on a node are mostly there already, and thousands of searches would each pass them over again. */
const rootsBeyond = memoize((space: SearchSpace) =>
  memoize((known: Known) =>
    mapValues(nodeRootsOf(space), (roots) => roots.filter(({ state }) => known(state.principal) !== 0)),
  ),
);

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

/** What a search has found so far. */
class Search {
  readonly paths = new Map<Principal, Path>();
  /** Paths that are known, by their length. Self-grants make some longer than the round that finds them. */
  readonly due: [Principal, Path][][] = [];
  private readonly settled = new Set<SearchState>();
  private roots?: NodeRoots;

  constructor(
    private readonly space: SearchSpace,
    arrivals: Arrivals,
    private readonly known?: Known,
  ) {
    for (const [state, evidence] of arrivals) this.offer(state, evidence.step ? [evidence.step] : [], evidence);
  }

  /** Takes the paths of one length, for members of groups too, and gives those that are the shortest. */
  reach(length: number): Path[] {
    const reached: Path[] = [];
    // Of two equally short ways, the one without conditions is shown.
    const round = sortBy(this.due[length] ?? [], ([, { steps }]) => Number(steps.some(({ isLikely }) => isLikely)));
    for (const [principal, path] of round) {
      if (this.isDone(principal, length)) continue;
      this.paths.set(principal, path);
      reached.push(path);
      const { name, namespace } = principal.subject;
      for (const member of namespace ? [] : membersOf(this.space.cluster, principal.subject))
        if (!this.isDone(member, length))
          round.push([member, { ...path, subject: member.subject, asMemberOf: path.asMemberOf ?? name }]);
    }
    return reached;
  }

  /** Who is to try to take over which of those that were reached. */
  attemptsOn(reached: Path[], length: number): Attempt[] {
    const { actingIn, actingOn } = this.space;
    const clusterWide = ((reached.length && actingIn.get(undefined)) || []).filter((each) => this.isOpen(each, length));
    const failed = new Set();
    const attempts = clusterWide.map((state): Attempt => ({ state, targets: reached, failed }));
    const named = new Map<SearchState, Path[]>();
    for (const path of reached) for (const state of actingOn.get(path.subject.name) ?? []) append(named, state, path);
    for (const [state, targets] of named) attempts.push({ state, targets });
    const byNamespace = groupBy(reached, ({ subject }) => subject.namespace);
    for (const [scope, targets] of byNamespace)
      for (const state of (scope && actingIn.get(scope)) || []) attempts.push({ state, targets, scope });
    // Impersonating a group takes a cluster-wide grant, but the user to send along may come from a namespace.
    const groups = (byNamespace.get(undefined) ?? []).filter(({ subject }) => subject.kind === 'Group');
    for (const state of groups.length ? [...clusterWide, ...named.keys()] : [])
      for (const scope of state.scopes) if (scope) attempts.push({ state, targets: groups, scope });
    return attempts;
  }

  attempt({ state, targets, scope, failed }: Attempt, length: number): void {
    if (!this.isOpen(state, length)) return;
    const grants = this.space.index.grantSet(state.principal, scope, state.gained);
    // Those with the same single role fail alike, which spares trying every target for each of them.
    const [only, second] = grants.held;
    if (!second && failed?.has(only?.rules)) return;
    const takeover = firstTakeover(this.space.cluster, grants, targets);
    if (takeover) this.offer(state, [takeover.step, ...takeover.target.steps], takeover.target.evidence);
    else if (!second && !grants.isCallerRefused) failed?.add(only?.rules);
  }

  /** Offers the steps to one subject that need no right in its namespace: through a controller, or through a node. */
  approach({ subject, steps, evidence }: Path, length: number): void {
    const { space, known } = this;
    const { cluster } = space;
    const offerStep = (state: SearchState | undefined, step: Step | undefined) => {
      if (state && step && this.isOpen(state, length)) this.offer(state, [step, ...steps], evidence);
    };
    const farSteps = farStepsOf(space);
    for (const { state, step } of (farSteps.size && farSteps.get(refKey(subject))) || []) offerStep(state, step);
    const { name, namespace } = subject;
    for (const { node, step } of (namespace && cluster.nodeNames.length && nodeStepsIn(cluster, namespace).get(name)) ||
      [])
      offerStep(statesOf(space, principalOf(cluster, nodeUser(node)))[0], step);
    const node = nodeOfSubject(subject);
    if (!node || !cluster.hasNode(node)) return;
    // Whoever has root on any node needs only the first that is reached.
    const keys = this.roots ? [node] : [node, undefined];
    // Whether one has root may take a look at every namespace, and those who could are mostly at the goal by now.
    // A search within one namespace is one of thousands, which share the whole list instead.
    this.roots ??= known
      ? rootsBeyond(space)(known)
      : nodeRootsAmong(space, this, (state) => !this.settled.has(state) && !this.paths.has(state.principal));
    for (const key of keys)
      for (const { state, root } of this.roots.get(key) ?? [])
        if (this.isOpen(state, length)) offerStep(state, stepToNode(root, node));
  }

  private offer(state: SearchState, steps: Step[], evidence: GoalEvidence): void {
    const path = { subject: state.principal.subject, steps: [...state.steps, ...steps], evidence };
    this.settled.add(state);
    this.due[path.steps.length] ??= [];
    this.due[path.steps.length]?.push([state.principal, path]);
  }

  private isDone(principal: Principal, length: number): boolean {
    return this.paths.has(principal) || (this.known?.(principal) ?? Infinity) <= length;
  }

  /** Whether one step to a path of this length would be news. */
  private isOpen(state: SearchState, length: number): boolean {
    return !this.settled.has(state) && !this.isDone(state.principal, state.steps.length + 1 + length);
  }
}

/**
 * Breadth first, backwards from the goal. Each round asks only those with techniques in the namespaces just reached,
 * and stops at a principal's first hit, so that thousands who can all take each other over cost one try each.
 * With what is `known` from a search that had fewer arrivals, it finds only those that are new or shorter.
 */
export function searchBackwards(space: SearchSpace, arrivals: Arrivals, steps: Steps, known?: Known): Paths {
  // Its gaps count even where nobody is reached.
  farStepsOf(space);
  const search = steps.once(() => new Search(space, arrivals, known));
  for (let length = 0; length < search.due.length; length++) {
    const reached = steps.once(() => search.reach(length));
    const attempts = steps.once(() => search.attemptsOn(reached, length));
    steps.map(attempts, (attempt) => search.attempt(attempt, length));
    steps.map(reached, (path) => search.approach(path, length));
  }
  return search.paths;
}
