import type { Cluster } from '../../../apiserver/cluster';
import { principalOf } from '../../../apiserver/principals';
import { groupBy, uniqueBy } from '../../../model/collections';
import { memoize } from '../../../model/memoize';
import { isSubject, type Ref, refKey } from '../../../model/ref';
import { nodeOfSubject } from '../../../plugins/node/nodes';
import { indirectStepsFrom } from './indirectSteps';
import { stepsFromNode } from './nodeSteps';
import type { Path } from './search';
import { searchSpaceOf, statesOf } from './searchSpace';
import type { SearchState } from './searchStates';
import type { Step } from './step';
import { takeOver } from './takeovers';

/** Thousands of subjects can each take over thousands of others. */
const MOST_TRIED = 50;

export interface Targets {
  /** The step's own target first. */
  targets: Ref[];
  /** Set where there were too many candidates to try them all. */
  mayBeMore: boolean;
}

const indexOf = memoize((paths: readonly Path[]) => ({
  bySubject: new Map(paths.map((path) => [refKey(path.subject), path])),
  byLength: groupBy(paths, ({ steps }) => steps.length),
  byPlace: groupBy(paths, ({ steps, subject }) => `${steps.length}/${subject.namespace ?? ''}`),
}));

const isTakeover = ({ target, technique }: Step) => isSubject(target) && technique !== 'constrained-impersonation';

/** Whoever takes a path's step, after the roles that it has granted itself by then. */
function statesAt(cluster: Cluster, { subject, steps }: Path, at: number): SearchState[] {
  const last = steps.slice(0, at).findLastIndex(isTakeover);
  const principal = principalOf(cluster, steps[last]?.target ?? subject);
  const states = statesOf(searchSpaceOf(cluster), principal);
  return states.filter((state) => state.steps.length === at - last - 1);
}

/** Every identity, equally near the goal, on which one step of a path works by the same technique. */
export function targetsOf(cluster: Cluster, paths: readonly Path[], path: Path, at: number): Targets {
  const { technique, target, via, needs } = path.steps[at] as Step;
  const { bySubject, byLength, byPlace } = indexOf(paths);
  const { index } = searchSpaceOf(cluster);
  const left = path.steps.length - at - 1;
  const equallyNear = byLength.get(left) ?? [];
  let mayBeMore = Boolean(cluster.whole);
  const reachedBy = ({ principal, gained, scopes }: SearchState): Step[] => {
    const candidates = needs.some(({ namespace }) => !namespace)
      ? equallyNear
      : [...new Set([target.namespace, ...scopes])].flatMap((scope) => byPlace.get(`${left}/${scope}`) ?? []);
    mayBeMore ||= candidates.length > MOST_TRIED;
    return candidates
      .slice(0, MOST_TRIED)
      .flatMap(({ subject }) => takeOver(cluster, index.grantSet(principal, subject.namespace, gained), subject) ?? []);
  };
  const others =
    technique === 'node-root'
      ? equallyNear.flatMap(({ subject }) => (!via && nodeOfSubject(subject) ? subject : []))
      : statesAt(cluster, path, at)
          .flatMap((state) => {
            const node = nodeOfSubject(state.principal.subject);
            return [
              ...reachedBy(state),
              ...indirectStepsFrom(cluster, index, state),
              ...(node ? stepsFromNode(cluster, node) : []),
            ];
          })
          .filter((step) => step.technique === technique && bySubject.get(refKey(step.target))?.steps.length === left)
          .map((step) => step.target);
  return { targets: uniqueBy([target, ...others], refKey), mayBeMore };
}
