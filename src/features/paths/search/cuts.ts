import type { Cluster } from '../../../apiserver/cluster';
import { type Grant, sourcesOf } from '../../../apiserver/grant';
import { append, sortBy } from '../../../model/collections';
import { type Base, isBinding } from '../../../model/objects';
import { type Ref, refKey } from '../../../model/ref';
import type { Steps } from '../../../model/steps';
import { AUTOUPDATE_ANNOTATION } from '../../../model/wellKnown';
import { isBuiltIn } from '../../../plugins/rbac/builtIn';
import { triesWithin } from '../../../whatIf/tries';
import type { Path } from './search';
import { type SearchSpace, searchSpaceWithout } from './searchSpace';

export interface Cut {
  /** A binding, or an SCC whose own lists give access. */
  binding: Base;
  /** How many of the shortest paths use it. */
  uses: number;
  /** Those left with no path at all once it is gone. */
  cutOff: Ref[];
}

export const grantsOn = ({ steps, evidence }: Path): Grant[] => [
  ...steps.flatMap(({ needs }) => needs),
  ...evidence.grants,
];

export const sourcesOn = (path: Path): Base[] => sourcesOf(grantsOn(path));

/** The platform puts its own bindings back, unless told not to. */
const isRestored = (binding: Base) =>
  isBinding(binding) && isBuiltIn(binding) && binding.metadata.annotations?.[AUTOUPDATE_ANNOTATION] !== 'false';

/** Each try is a whole search. */
const BUDGET = { objects: 200_000, least: 4, most: 40 };
const SHOWN = 6;

/** The bindings that most shortest paths use, each with the subjects of those paths. */
export function busiestBindings(cluster: Cluster, paths: readonly Path[], steps: Steps): [Base, Ref[]][] {
  return steps.once((inner) => {
    const users = inner.once(() => new Map<Base, Ref[]>());
    inner.map(paths, (path) => {
      for (const binding of sourcesOn(path)) append(users, binding, path.subject);
    });
    const removable = [...users].filter(([binding]) => !isRestored(binding));
    return sortBy(removable, ([, subjects]) => -subjects.length).slice(0, triesWithin(cluster, BUDGET));
  });
}

/** Searches again without each of the busiest bindings. */
export function bestCuts(
  cluster: Cluster,
  paths: readonly Path[],
  search: (space: SearchSpace) => Path[],
  steps: Steps,
): Cut[] {
  const cuts = busiestBindings(cluster, paths, steps).map(([binding, users]) =>
    steps.once((inner) => {
      const space = inner.once((building) => searchSpaceWithout(cluster, binding, building));
      const left = new Set(search(space).map(({ subject }) => refKey(subject)));
      return {
        binding,
        uses: users.length,
        cutOff: paths.map(({ subject }) => subject).filter((subject) => !left.has(refKey(subject))),
      };
    }),
  );
  return sortBy(cuts, ({ cutOff }) => -cutOff.length).slice(0, SHOWN);
}
