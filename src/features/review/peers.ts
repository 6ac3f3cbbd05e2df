import { dequal } from 'dequal/lite';
import type { Cluster } from '../../apiserver/cluster';
import { cached, groupBy, sortBy } from '../../model/collections';
import type { Ref } from '../../model/ref';
import { clientOfSubject } from '../../plugins/gardener/clients';
import type { Area, Person } from './holdings/review';
import { WAYS, type Way } from './holdings/ways';
import { idsHeld, isComponent, standsFor } from './words';

/** Whom a subject stands for. A `client` is a gardenlet or one of its extensions. */
export type Sort = 'person' | 'group' | 'component' | 'client';

/** Subjects of one sort who have the same access in the same namespaces. They share a row. */
export interface Peers {
  sort: Sort;
  subjects: [Ref, ...Ref[]];
  areas: Area[];
  risk: Risk;
}

/** Gravest first. With `none`, they had some access in the earlier snapshot. */
export const RISKS = ['admin', 'becomesAdmin', 'clusterWide', 'direct', 'path', 'limited', 'unknown', 'none'] as const;
export type Risk = (typeof RISKS)[number];

export const holdsBy = ({ ways }: Area, way: Way): boolean => Object.values(ways).includes(way);

function riskOf(areas: Area[]): Risk {
  const everywhere = areas.find(({ namespaces }) => !namespaces);
  if (everywhere?.ways['cluster-admin'] === 'direct') return 'admin';
  if (everywhere?.ways['cluster-admin'] === 'path') return 'becomesAdmin';
  if (everywhere && holdsBy(everywhere, 'direct')) return 'clusterWide';
  return WAYS.find((way) => areas.some((area) => holdsBy(area, way))) ?? 'none';
}

/** Higher is more: by the strongest way, then by how much. */
export const extentOf = (area: Area | undefined): number =>
  WAYS.reduce((sum, way) => sum * 100 + (area ? idsHeld(area.ways, way).length : 0), 0);

const sortOf = (cluster: Cluster, subject: Ref): Sort =>
  clientOfSubject(cluster, subject)
    ? 'client'
    : isComponent(subject)
      ? 'component'
      : standsFor(cluster, subject)
        ? 'group'
        : 'person';

export const isSoftware = ({ sort }: Peers): boolean => sort === 'client' || sort === 'component';

/** Gives equal lists of areas as one object. A list can name thousands of namespaces, so no text is made of it. */
function interning(): (areas: Area[]) => Area[] {
  const [ids, buckets, known] = [new Map<unknown, number>(), new Map<number, Area[][]>(), new Map<Area[], Area[]>()];
  const mix = (hash: number, part: unknown) => (Math.imul(hash, 31) + cached(ids, part, () => ids.size + 1)) | 0;
  return (areas) =>
    cached(known, areas, () => {
      const hash = areas.reduce((sum, { ways, namespaces = [] }) => namespaces.reduce(mix, mix(sum, ways)), 0);
      const bucket = cached(buckets, hash, () => []);
      const equal = bucket.find((each) => dequal(each, areas));
      if (!equal) bucket.push(areas);
      return equal ?? areas;
    });
}

/** Riskiest first, with the control plane and gardenlets after all people. */
export function peersAmong(cluster: Cluster, people: Person[]): Peers[] {
  const intern = interning();
  const all = [...groupBy(people, ({ areas }) => intern(areas))].flatMap(([areas, same]) =>
    Array.from(
      groupBy(
        same.map(({ subject }) => subject),
        (subject) => sortOf(cluster, subject),
      ),
      ([sort, subjects]): Peers => ({ sort, subjects: subjects as Peers['subjects'], areas, risk: riskOf(areas) }),
    ),
  );
  const byExtent = sortBy(
    all,
    ({ areas }) => -areas.reduce((sum, area) => sum + extentOf(area) * (area.namespaces?.length ?? 1), 0),
  );
  return sortBy(byExtent, (row) => RISKS.indexOf(row.risk) + (isSoftware(row) ? RISKS.length : 0));
}
