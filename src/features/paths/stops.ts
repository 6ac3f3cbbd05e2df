import type { Cluster } from '../../apiserver/cluster';
import { cached, groupBy, sortBy, unique } from '../../model/collections';
import { consultApart } from '../../model/gaps';
import { memoizeEach } from '../../model/memoize';
import { describeRef, isSubject, type Ref, refKey } from '../../model/ref';
import { stepwise } from '../../model/steps';
import { formatNumber } from '../../model/text';
import { nodeOfSubject } from '../../plugins/node/nodes';
import { applyRemovals } from '../../whatIf/removals';
import { triesWithin } from '../../whatIf/tries';
import type { Aim } from './aim';
import { type Targets, targetsOf } from './search/alternatives';
import type { Path } from './search/search';

/** An identity that a path passes through. A shortest path names one, which alone does not make it a chokepoint. */
export interface Stop extends Targets {
  /** Whether removing it from its bindings leaves the path's subject with no path. Null where that was not tried. */
  isNeeded: boolean | null;
}

/** For each step of a path. None for a step that takes over nobody. */
export type StopsOf = (path: Path) => (Stop | undefined)[];

const trying = stepwise();

/** Every list of paths waits for these tries, so a large cluster gets few. */
const BUDGET = { objects: 100_000, least: 1, most: 80 };

/** Who keeps a path without some identity. Each try is a whole search, so all who have the same aim share it. */
const triesOf = memoizeEach((cluster: Cluster, aim: Aim) =>
  memoizeEach((_: Aim, key: string) =>
    trying(cluster, key, (steps) => {
      const rest = steps.once(() => applyRemovals(cluster, [key]).cluster);
      return new Set(aim.pathsIn(rest).map(({ subject }) => refKey(subject)));
    }),
  ),
);

/** Tries the removal of the identities that most paths pass, each when it is first asked about. */
export function stopsFor(cluster: Cluster, aim: Aim): StopsOf {
  const paths = aim.pathsIn(cluster);
  const passed = paths.flatMap(({ steps }) => steps.map(({ target }) => target).filter(isSubject));
  const busiest = sortBy(groupBy(passed, refKey), ([, same]) => -same.length).slice(0, triesWithin(cluster, BUDGET));
  const tried = new Set(busiest.map(([key]) => key));
  const byStep = new Map<unknown, Targets>();
  const stopsOf: StopsOf = (path) =>
    path.steps.map((step, at) => {
      if (!isSubject(step.target)) return undefined;
      const found = cached(byStep, step, () => targetsOf(cluster, paths, path, at));
      if (found.targets.length > 1) return { ...found, isNeeded: false };
      const key = refKey(step.target);
      const left = tried.has(key) && triesOf(cluster, aim)(aim, key);
      return { ...found, isNeeded: left ? !left.has(refKey(path.subject)) : null };
    });
  return (path) => consultApart(() => stopsOf(path)).value;
}

const nounOf = (target: Ref) =>
  nodeOfSubject(target) ? 'nodes' : target.kind === 'ServiceAccount' ? 'accounts' : `${target.kind.toLowerCase()}s`;

/** Such as "any of 4 cluster-admin accounts". */
export function describeChoice({ targets, mayBeMore }: Targets, adjective?: string): string {
  const [noun, other] = unique(targets.map(nounOf));
  const amount = `${formatNumber(targets.length)}${mayBeMore ? ' or more' : ''}`;
  return `any of ${amount} ${adjective ? `${adjective} ` : ''}${other ? 'subjects' : noun}`;
}

/** The same path, in words that say where its target is only an example. */
export const withChoices = (path: Path, stops: ReturnType<StopsOf>): Path => ({
  ...path,
  steps: path.steps.map((step, at) => {
    const stop = stops[at];
    if (stop?.isNeeded !== false) return step;
    if (stop.targets.length === 1)
      return { ...step, remark: `Removing ${step.target.name} from its bindings is not enough: a path remains.` };
    const verb = step.technique === 'node-root' ? 'Get root on' : 'Take over';
    return { ...step, lead: `${verb} ${describeChoice(stop)}, such as ${describeRef(step.target)}` };
  }),
});
