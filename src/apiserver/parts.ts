import { groupBy } from '../model/collections';
import { areSame, type ByNamespace, KindList, type KindLists } from '../model/kindList';
import { ALL_KINDS, KINDS, RBAC_KINDS, WORKLOAD_KINDS } from '../model/kinds';
import type { Base, Kind, Pod } from '../model/objects';
import type { ChangedParts } from '../model/reads';
import type { Snapshot } from '../model/snapshot';

// The parts of a cluster whose reads are recorded. Kinds that change together share a part, as there are only 31 bits.

const OWN_PARTS: Kind[] = ['Namespace', 'ServiceAccount', 'Pod', 'SecurityContextConstraints', 'Group', ...RBAC_KINDS];

const bit = (index: number) => 1 << (OWN_PARTS.length + index);
const [CONTROLLERS, GARDENER, OTHER_KINDS] = [bit(0), bit(1), bit(2)];

/** Which namespaces hold objects of each kind, whatever those objects are. */
const PLACES = bit(3);
/** Which nodes have pods. */
export const NODE_NAMES = bit(4);
/** When the cluster was read. */
export const TIME = bit(5);
export const CUSTOM_OBJECTS = bit(6);

function partFor(kind: Kind): number {
  if (OWN_PARTS.includes(kind)) return 1 << OWN_PARTS.indexOf(kind);
  if (WORKLOAD_KINDS.includes(kind)) return CONTROLLERS;
  return KINDS[kind].platform === 'Gardener' ? GARDENER : OTHER_KINDS;
}

export const PART_OF = Object.fromEntries(ALL_KINDS.map((kind) => [kind, partFor(kind)])) as Record<Kind, number>;

/** Which namespaces hold workloads of each kind. They change far more often than the other places. */
const WORKLOAD_PLACES = bit(7);

export const placesOf = (part: number): number =>
  part & (PART_OF.Pod | CONTROLLERS | CUSTOM_OBJECTS) ? WORKLOAD_PLACES : PLACES;

/** How many pods each node has. */
export type PodCounts = Map<string, number>;

export function countPods(counts: PodCounts, pods: Base[] = [], step = 1): PodCounts {
  for (const { spec } of pods as Pod[]) {
    if (!spec?.nodeName) continue;
    const amount = (counts.get(spec.nodeName) ?? 0) + step;
    if (amount) counts.set(spec.nodeName, amount);
    else counts.delete(spec.nodeName);
  }
  return counts;
}

interface Side {
  snapshot: Snapshot;
  byKind: KindLists;
}

const NOWHERE: ByNamespace<Base> = new Map();

/** A Namespace counts as inside itself. */
const byPlace = (list: KindList<Base> | undefined): ByNamespace<Base> =>
  list?.all[0]?.kind === 'Namespace'
    ? groupBy(list.all, ({ metadata }) => metadata.name)
    : (list?.byNamespace ?? NOWHERE);

/** Objects are compared by identity: a watch event and a what-if replace only the objects that they change. */
export function changesBetween(
  earlier: Side & { podCounts: PodCounts },
  later: Side,
): { changed: ChangedParts; podCounts?: PodCounts } {
  const changed: ChangedParts = { anywhere: 0, byNamespace: new Map() };
  let podCounts: PodCounts | undefined;
  function note(part: number, place: string | undefined, old?: Base[], now?: Base[]): void {
    changed.anywhere |= part | (old && now ? 0 : placesOf(part));
    changed.byNamespace.set(place, (changed.byNamespace.get(place) ?? 0) | part);
    if (part === PART_OF.Pod) podCounts = countPods(countPods(podCounts ?? new Map(earlier.podCounts), now), old, -1);
  }
  function compare(part: number, old?: KindList<Base>, now?: KindList<Base>): void {
    if (old === now || areSame(old?.all, now?.all)) return;
    const [before, after] = [byPlace(old), byPlace(now)];
    let staying = 0;
    after.forEach((objects, place) => {
      const known = before.get(place);
      if (known) staying++;
      if (!areSame(known, objects)) note(part, place, known, objects);
    });
    if (staying < before.size) for (const [place, objects] of before) if (!after.has(place)) note(part, place, objects);
  }
  for (const kind of ALL_KINDS) compare(PART_OF[kind], earlier.byKind.get(kind), later.byKind.get(kind));
  for (const field of ['customWorkloads', 'customPolicies'] as const)
    compare(CUSTOM_OBJECTS, ...[earlier, later].map(({ snapshot }) => new KindList<Base>(snapshot[field] ?? [])));
  if (podCounts && !haveSameNodes(earlier.podCounts, podCounts)) changed.anywhere |= NODE_NAMES;
  if (earlier.snapshot.source.readAt !== later.snapshot.source.readAt) changed.anywhere |= TIME;
  return { changed, podCounts };
}

const haveSameNodes = (a: PodCounts, b: PodCounts) => a.size === b.size && [...a.keys()].every((node) => b.has(node));
