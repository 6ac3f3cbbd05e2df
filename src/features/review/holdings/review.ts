import type { Cluster } from '../../../apiserver/cluster';
import { shows } from '../../../apiserver/comparable';
import { cached, groupBy, sortBy, unique, uniqueBy } from '../../../model/collections';
import { RBAC_KINDS, WORKLOAD_KINDS } from '../../../model/kinds';
import type { Kind } from '../../../model/objects';
import { type Ref, refKey } from '../../../model/ref';
import type { Steps } from '../../../model/steps';
import { userNameOf } from '../../../model/subjects';
import { clientOfSubject } from '../../../plugins/gardener/clients';
import { holdingsOf, type ReviewScope } from './holdings';
import { peopleOf } from './people';
import type { PermissionId } from './permissions';
import type { Way } from './ways';
import { type Holdings, isStronger, NO_WAYS, type Ways, waysOf } from './ways';

/** What one person holds in one place, and how that differs from the baseline. */
export interface Standing {
  ways: Ways;
  /** Not held before, or held in a weaker way. */
  gained: Ways;
  /** Held no more, or in a weaker way. Each with the way that it was held. */
  lost: Ways;
}

/** Namespaces in which a person stands alike. Without any, it is every namespace. */
export interface Area extends Standing {
  namespaces?: string[];
}

export interface Person {
  subject: Ref;
  /** What holds everywhere comes first. The others include it. */
  areas: Area[];
}

const isEmpty = (ways: Ways) => Object.keys(ways).length === 0;

export const holdsAny = ({ ways }: Standing): boolean => !isEmpty(ways);
export const hasChanged = ({ gained, lost }: Standing): boolean => !isEmpty(gained) || !isEmpty(lost);

export const areaOf = ({ areas }: Pick<Person, 'areas'>, namespace: string | undefined): Area | undefined =>
  areas.find(({ namespaces }) => namespace && namespaces?.includes(namespace)) ??
  areas.find(({ namespaces }) => !namespaces);

const GRANTING: Kind[] = [...RBAC_KINDS, 'Group'];
const ON_PATHS: Kind[] = ['ServiceAccount', ...WORKLOAD_KINDS];

/** What one side has and the other surely lacks: not reading something does not take it away. */
function beyond(ways: Ways, others: Ways, side: Cluster, other: Cluster, namespace?: string): Ways {
  if (ways === others) return NO_WAYS;
  const stronger = (Object.keys(ways) as PermissionId[]).filter(
    (id) => ways[id] !== 'unknown' && others[id] !== 'unknown' && isStronger(ways[id], others[id]),
  );
  const isShown = (kinds: Kind[], place?: string) =>
    kinds.every(
      (kind) => shows(other, side, kind, place) || (!side.coverage.lists(kind, place) && !isLost(other, kind)),
    );
  const sure = stronger.filter((id) =>
    ways[id] === 'path' ? isShown([...GRANTING, ...ON_PATHS]) : isShown(GRANTING, namespace),
  );
  return waysOf(sure.map((id) => [id, ways[id] as Way]));
}

/** A kind that neither side's files hold cannot make them differ. One that was read in part can. */
const isLost = ({ snapshot }: Cluster, kind: Kind) => snapshot.coverage[kind].state !== 'missing';

export interface Comparison {
  before: Cluster;
  /** Namespaces that only the baseline has. */
  vanished: string[];
}

/** Everyone who holds one of the permissions in one of the namespaces, or did in the baseline. `further` count as people. */
export function reviewOf(
  cluster: Cluster,
  scope: ReviewScope,
  steps: Steps,
  comparison?: Comparison,
  further: Ref[] = [],
): Person[] {
  const { before, vanished = [] } = comparison ?? {};
  const subjectsOf = (side: Cluster) => peopleOf(side).map(({ subject }) => subject);
  const present = steps.once(() => uniqueBy([...subjectsOf(cluster), ...further], refKey));
  const subjects = before ? steps.once(() => uniqueBy([...present, ...subjectsOf(before)], refKey)) : present;
  const now = holdingsOf(cluster, subjects, scope, steps);
  const earlier =
    before && holdingsOf(before, subjects, { ...scope, namespaces: [...scope.namespaces, ...vanished] }, steps);
  const gone = new Set(vanished);

  function standingIn(namespace: string | undefined, holds: Holdings, held: Holdings | undefined): Standing {
    const isGone = namespace !== undefined && gone.has(namespace);
    const ways = holds.in(namespace);
    if (!before || !held) return { ways, gained: NO_WAYS, lost: NO_WAYS };
    const was = held.in(namespace);
    const lost = beyond(was, ways, before, cluster, namespace);
    return isGone
      ? { ways: NO_WAYS, gained: NO_WAYS, lost }
      : { ways, gained: beyond(ways, was, cluster, before, namespace), lost };
  }

  const ids = new Map<Ways, number>();
  const idOf = (ways: Ways) => cached(ids, ways, () => ids.size);
  const keyOf = ({ ways, gained, lost }: Standing) => `${idOf(ways)} ${idOf(gained)} ${idOf(lost)}`;

  function areasOf(holds: Holdings, held: Holdings | undefined): Area[] {
    const everywhere = standingIn(undefined, holds, held);
    const names = unique([...holds.local.keys(), ...(held?.local.keys() ?? [])]).sort();
    const alike = groupBy(
      names.map((name) => ({ name, standing: standingIn(name, holds, held) })),
      ({ standing }) => keyOf(standing),
    );
    alike.delete(keyOf(everywhere));
    const local = [...alike.values()].flatMap((same) =>
      same.slice(0, 1).map(({ standing }) => ({ ...standing, namespaces: same.map(({ name }) => name) })),
    );
    return [everywhere, ...local].filter((area) => holdsAny(area) || hasChanged(area) || 'namespaces' in area);
  }

  const known = steps.once(() => new Map<Holdings, Map<Holdings | undefined, Area[]>>());
  const people = steps.map([...subjects.entries()], ([index, subject]) => {
    const [holds, held] = [now[index] as Holdings, earlier?.[index]];
    const areas = cached(
      cached(known, holds, () => new Map()),
      held,
      () => areasOf(holds, held),
    ) as Area[];
    const isListed = areas.some((area) => hasChanged(area) || (index < present.length && holdsAny(area)));
    return isListed ? [{ subject, areas }] : [];
  });
  return sortBy(
    people.flat(),
    ({ subject }) =>
      `${clientOfSubject(cluster, subject) ? 2 : Number(subject.kind === 'Group')}${userNameOf(subject)}`,
  );
}
