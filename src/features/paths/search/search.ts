import type { Cluster } from '../../../apiserver/cluster';
import { principalsOf } from '../../../apiserver/principals';
import { derive, deriveEach } from '../../../model/derive';
import { refKey } from '../../../model/ref';
import { type Steps, stepwise } from '../../../model/steps';
import { type Arrivals, type Path, searchBackwards } from './backwards';
import { GOALS, type GoalId } from './goals';
import { type SearchSpace, searchSpaceOf, statesOf } from './searchSpace';

export type { Path };

function arrivalsAt(space: SearchSpace, goal: GoalId, steps: Steps): Arrivals {
  const { cluster, index, states } = space;
  const arrivals = steps.once((): Arrivals => new Map());
  const principals = GOALS[goal].takesTechnique
    ? steps.once(() => [...states.keys()])
    : principalsOf(cluster).principals;
  steps.map(principals, (principal) => {
    for (const state of statesOf(space, principal)) {
      const evidence = state.like ? arrivals.get(state.like) : GOALS[goal].evidence(cluster, index, state);
      if (evidence) arrivals.set(state, evidence);
    }
  });
  return arrivals;
}

const searching = stepwise();

export const searchForGoal = (space: SearchSpace, goal: GoalId): Path[] =>
  GOALS[goal].exists(space.cluster)
    ? searching(space, goal, (steps) => {
        const arrivals = steps.once((inner) => arrivalsAt(space, goal, inner));
        return [...searchBackwards(space, arrivals, steps).values()];
      })
    : [];

export const pathsTo = deriveEach((cluster: Cluster, goal: GoalId) => searchForGoal(searchSpaceOf(cluster), goal));

export const adminPathsBySubject = derive(
  (cluster: Cluster) => new Map(pathsTo(cluster, 'admin').map((path) => [refKey(path.subject), path])),
);
