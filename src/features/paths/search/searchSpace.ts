import type { Cluster } from '../../../apiserver/cluster';
import { type Principal, principalsOf } from '../../../apiserver/principals';
import { append, groupBy, present, trim } from '../../../model/collections';
import { derive } from '../../../model/derive';
import { memoize, memoizeEach } from '../../../model/memoize';
import type { Base } from '../../../model/objects';
import { refKey } from '../../../model/ref';
import { type Steps, stepwise } from '../../../model/steps';
import { GrantIndex, grantIndexOf } from './grantIndex';
import { leadingOn } from './grantSet';
import { indirectStepsFrom } from './indirectSteps';
import { likenessOf } from './likeness';
import { type NodeRoot, nodeRootOf } from './nodeSteps';
import { idleStateOf, type SearchState, searchStatesOf } from './searchStates';
import { targetNamesOf } from './takeovers';

/** What every search of one cluster starts from, whatever its goal. */
interface States {
  /** Each principal as it is, and then after each self-grant. Most have no technique, and are left to `statesOf`. */
  states: Map<Principal, SearchState[]>;
  /** The states that have techniques in a namespace, or cluster-wide. */
  actingIn: Map<string | undefined, SearchState[]>;
  /** Instead of there, the states whose cluster-wide techniques reach only some names, by each name. */
  actingOn: Map<string, SearchState[]>;
  /** The states whose last self-grant applies in a namespace, or cluster-wide. */
  gainingIn: Map<string | undefined, SearchState[]>;
}

export interface SearchSpace extends States {
  cluster: Cluster;
  index: GrantIndex;
}

function build(cluster: Cluster, index: GrantIndex, steps: Steps): States {
  const space = steps.once(
    (): States => ({ states: new Map(), actingIn: new Map(), actingOn: new Map(), gainingIn: new Map() }),
  );
  const firstOfLike = steps.once(() => new Map<string, SearchState>());
  const targetsOf = ({ principal, gained, scopes }: SearchState) =>
    scopes.includes(undefined)
      ? index
          .grantSet(principal, undefined, gained)
          .held.flatMap(({ rules }) => (!leadingOn(cluster, rules).length && targetNamesOf(rules)) || [undefined])
      : [];
  steps.map(principalsOf(cluster).principals, (principal) => {
    const likeness = likenessOf(cluster, principal);
    if (!likeness && !index.own(principal).length) return;
    const like = likeness === undefined ? undefined : firstOfLike.get(likeness);
    const states = like ? [{ ...like, principal, like }] : searchStatesOf(cluster, index, principal);
    // All that may pause comes before anything is filed.
    const targets = states.map(targetsOf);
    space.states.set(principal, states);
    // A self-grant names the one who makes it, so those are not shared.
    if (likeness && !like && states.length === 1) firstOfLike.set(likeness, states[0] as SearchState);
    for (const [at, state] of states.entries()) {
      const names = targets[at] ?? [];
      for (const scope of state.scopes)
        if (scope || names.includes(undefined)) append(space.actingIn, scope, state);
        else for (const name of new Set(names as string[])) append(space.actingOn, name, state);
      const last = state.gained.at(-1);
      if (last) append(space.gainingIn, last.namespace, state);
    }
  });
  trim(space.actingIn);
  return space;
}

const [building, stepping] = [stepwise(), stepwise()];

const allStates = derive((cluster: Cluster) =>
  building(cluster, undefined, (steps) => build(cluster, grantIndexOf(cluster), steps)),
);

export const searchSpaceOf = memoize(
  (cluster: Cluster): SearchSpace => ({ cluster, index: grantIndexOf(cluster), ...allStates(cluster) }),
);

const idleStates = memoize((principal: Principal) => [idleStateOf(principal)]);

export const statesOf = ({ states }: SearchSpace, principal: Principal | undefined): SearchState[] =>
  principal ? (states.get(principal) ?? idleStates(principal)) : [];

export function searchSpaceWithout(cluster: Cluster, source: Base, steps: Steps): SearchSpace {
  const index = steps.once(() => new GrantIndex(cluster, source));
  return { cluster, index, ...build(cluster, index, steps) };
}

/** By their targets, the steps that need no right in the target's namespace. */
export const farStepsOf = memoize((space: SearchSpace) => {
  const { cluster, index } = space;
  const indirect = stepping(space, undefined, (steps) =>
    steps.map(actingStates(space), (state) =>
      indirectStepsFrom(cluster, index, state).map((step) => ({ state, step })),
    ),
  ).flat();
  return groupBy(indirect, ({ step }) => refKey(step.target));
});

/** Those that have any technique. Most principals have none. */
const actingStates = memoize(({ states }: SearchSpace) => {
  const acting: SearchState[] = [];
  for (const own of states.values()) for (const state of own) if (state.scopes.length) acting.push(state);
  return acting;
});

const rootOf = memoizeEach(({ cluster, index }: SearchSpace, state: SearchState) => nodeRootOf(cluster, index, state));

export type NodeRoots = Map<string | undefined, { state: SearchState; root: NodeRoot }[]>;

const rooting = stepwise();

/** Most get one search, and need not keep a result for each state. A review makes dozens. */
const searched = new WeakSet<SearchSpace>();

/** Those with root on one node by its name, and without a name, on any. `search` tells one such list from another. */
export function nodeRootsAmong(
  space: SearchSpace,
  search: object,
  isWanted: (state: SearchState) => boolean,
): NodeRoots {
  const found = rooting(search, undefined, (steps) =>
    steps.map(actingStates(space), (state) => {
      if (!isWanted(state)) return undefined;
      const isAskedAgain = state.like || searched.has(space);
      const root = isAskedAgain ? rootOf(space, state.like ?? state) : nodeRootOf(space.cluster, space.index, state);
      return root && { state, root };
    }),
  );
  searched.add(space);
  return groupBy(found.filter(present), ({ root }) => root.node);
}

export const nodeRootsOf = memoize((space: SearchSpace) => nodeRootsAmong(space, space, () => true));
