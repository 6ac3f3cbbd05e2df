import type { Cluster } from '../../../apiserver/cluster';
import { derive, deriveEach } from '../../../model/derive';
import { refKey } from '../../../model/ref';
import { type Arrivals, type Path, searchBackwards } from './backwards';
import { GOALS, type GoalId } from './goals';
import { type SearchSpace, searchSpaceOf } from './searchSpace';

export type { Path };

export function searchForGoal(space: SearchSpace, goal: GoalId): Path[] {
  const { cluster, index, states } = space;
  if (!GOALS[goal].exists(cluster)) return [];
  const arrivals: Arrivals = new Map();
  for (const own of states.values())
    for (const state of own) {
      const evidence = GOALS[goal].evidence(cluster, index, state);
      if (evidence) arrivals.set(state, evidence);
    }
  return [...searchBackwards(space, arrivals).values()];
}

export const pathsTo = deriveEach((cluster: Cluster, goal: GoalId) => searchForGoal(searchSpaceOf(cluster), goal));

export const adminPathsBySubject = derive(
  (cluster: Cluster) => new Map(pathsTo(cluster, 'admin').map((path) => [refKey(path.subject), path])),
);
