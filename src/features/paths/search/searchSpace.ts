import type { Cluster } from '../../../apiserver/cluster';
import { type Principal, principalsOf } from '../../../apiserver/principals';
import { append, groupBy } from '../../../model/collections';
import { derive } from '../../../model/derive';
import { meanwhile, memoize, memoizeEach } from '../../../model/memoize';
import type { Base } from '../../../model/objects';
import { pausingMap } from '../../../model/pauses';
import { refKey } from '../../../model/ref';
import { GrantIndex, grantIndexOf } from './grantIndex';
import { leadingOn } from './grantSet';
import { indirectStepsFrom } from './indirectSteps';
import { type NodeRoot, nodeRootOf } from './nodeSteps';
import { type SearchState, searchStatesOf } from './searchStates';
import { targetNamesOf } from './takeovers';

/** What every search of one cluster starts from, whatever its goal. */
interface States {
  /** Each principal as it is, and then after each self-grant. */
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

const [mapPrincipals, mapStates] = [pausingMap(), pausingMap()];

function build(cluster: Cluster, index: GrantIndex): States {
  const space: States = {
    states: new Map(),
    actingIn: new Map(),
    actingOn: new Map(),
    gainingIn: new Map(),
  };
  const { principals } = principalsOf(cluster);
  const all = mapPrincipals(index, principals, (principal) => searchStatesOf(cluster, index, principal));
  for (const [at, principal] of principals.entries()) {
    const states = all[at] as SearchState[];
    space.states.set(principal, states);
    for (const state of states) {
      for (const scope of state.scopes) {
        const names = scope
          ? [undefined]
          : index
              .grantSet(principal, undefined, state.gained)
              .held.flatMap(({ rules }) => (!leadingOn(cluster, rules).length && targetNamesOf(rules)) || [undefined]);
        if (names.includes(undefined)) append(space.actingIn, scope, state);
        else for (const name of new Set(names as string[])) append(space.actingOn, name, state);
      }
      const last = state.gained.at(-1);
      if (last) append(space.gainingIn, last.namespace, state);
    }
  }
  return space;
}

const statesOf = derive((cluster: Cluster) => build(cluster, grantIndexOf(cluster)));

export const searchSpaceOf = memoize(
  (cluster: Cluster): SearchSpace => ({ cluster, index: grantIndexOf(cluster), ...statesOf(cluster) }),
);

const withIndexWithout = meanwhile((cluster: Cluster, source: Base) => new GrantIndex(cluster, source));

export const searchSpaceWithout = (cluster: Cluster, source: Base): SearchSpace =>
  withIndexWithout(cluster, source, (index) => ({ cluster, index, ...build(cluster, index) }));

/** By their targets, the steps that need no right in the target's namespace. */
export const farStepsOf = memoize((space: SearchSpace) => {
  const { cluster, index } = space;
  const indirect = mapStates(space, actingStates(space), (state) =>
    indirectStepsFrom(cluster, index, state).map((step) => ({ state, step })),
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

/** Those with root on one node by its name, and without a name, on any. */
export function nodeRootsAmong(space: SearchSpace, isWanted: (state: SearchState) => boolean) {
  const roots = new Map<string | undefined, { state: SearchState; root: NodeRoot }[]>();
  for (const state of actingStates(space)) {
    const root = isWanted(state) && rootOf(space, state);
    if (root) append(roots, root.node, { state, root });
  }
  return roots;
}

export const nodeRootsOf = memoize((space: SearchSpace) => nodeRootsAmong(space, () => true));
