import type { Cluster } from '../../../apiserver/cluster';
import { derive, deriveEach } from '../../../model/derive';
import { jointly, memoizeEach } from '../../../model/memoize';
import { pausingMap } from '../../../model/pauses';
import { refKey } from '../../../model/ref';
import { type Arrivals, type Path, searchBackwards } from './backwards';
import { GOALS, type GoalEvidence, type GoalId } from './goals';
import { type SearchSpace, searchSpaceOf } from './searchSpace';
import type { SearchState } from './searchStates';

export type { Path };

const forEachPrincipal = pausingMap();

const arrivalsAt = memoizeEach((space: SearchSpace, goal: GoalId): Arrivals => {
  const { cluster, index, states } = space;
  const found = forEachPrincipal(jointly(space, goal), [...states.values()], (own) => {
    const arrived: [SearchState, GoalEvidence][] = [];
    for (const state of own) {
      const evidence = GOALS[goal].evidence(cluster, index, state);
      if (evidence) arrived.push([state, evidence]);
    }
    return arrived;
  });
  return new Map(found.flat());
});

export const searchForGoal = (space: SearchSpace, goal: GoalId): Path[] =>
  GOALS[goal].exists(space.cluster) ? [...searchBackwards(space, arrivalsAt(space, goal)).values()] : [];

export const pathsTo = deriveEach((cluster: Cluster, goal: GoalId) => searchForGoal(searchSpaceOf(cluster), goal));

export const adminPathsBySubject = derive(
  (cluster: Cluster) => new Map(pathsTo(cluster, 'admin').map((path) => [refKey(path.subject), path])),
);
