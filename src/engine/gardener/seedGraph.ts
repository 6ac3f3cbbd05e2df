import { append, present, sortBy, unique } from '../../model/collections';
import { memoize, memoizeEach } from '../../model/memoize';
import type { ManagedSeed, Shoot } from '../../model/objects';
import { type Ref, ref, refOf } from '../../model/ref';
import type { Cluster } from '../cluster';

export const seedRef = (name: string): Ref => ref('Seed', name);

export const seedNames = memoize((cluster: Cluster): string[] =>
  cluster
    .all('Seed')
    .map(({ metadata }) => metadata.name)
    .sort(),
);

export const managedSeedOf = (cluster: Cluster, seed: string): ManagedSeed | undefined =>
  cluster.get('ManagedSeed', seed, 'garden');

export const shootOf = (cluster: Cluster, managedSeed: ManagedSeed | undefined): Shoot | undefined =>
  managedSeed && cluster.get('Shoot', managedSeed.spec?.shoot?.name ?? '', managedSeed.metadata.namespace);

/** Two during a migration. */
export const seedsOfShoot = (shoot: Shoot | undefined): string[] =>
  unique([shoot?.spec?.seedName, shoot?.status?.seedName].filter(present));

const shootsBySeed = memoize((cluster: Cluster) => {
  const shoots = new Map<string, Shoot[]>();
  for (const shoot of sortBy(cluster.all('Shoot'), ({ metadata }) => `${metadata.namespace}/${metadata.name}`)) {
    for (const seed of seedsOfShoot(shoot)) append(shoots, seed, shoot);
  }
  return shoots;
});

export const shootsOn = (cluster: Cluster, seed: string): Shoot[] => shootsBySeed(cluster).get(seed) ?? [];

/** Whether the authorizer's graph has a vertex of this name. */
export const isKnownSeed = (cluster: Cluster, name: string): boolean =>
  Boolean(cluster.get('Seed', name) ?? managedSeedOf(cluster, name)) ||
  shootsOn(cluster, name).length > 0 ||
  cluster.all('BackupBucket').some(({ spec }) => spec?.seedName === name) ||
  cluster.all('ControllerInstallation').some(({ spec }) => spec?.seedRef?.name === name);

/** Each Seed that a Seed reaches, itself included, with a shortest path: Seed, ManagedSeed, Shoot, Seed… */
export const reachedFrom = memoizeEach((cluster: Cluster, start: string): Map<string, Ref[]> => {
  const paths = new Map(isKnownSeed(cluster, start) ? [[start, [seedRef(start)]]] : []);
  for (const [seed, path] of paths) {
    const managedSeed = managedSeedOf(cluster, seed);
    const shoot = shootOf(cluster, managedSeed);
    if (!managedSeed || !shoot) continue;
    for (const parent of seedsOfShoot(shoot)) {
      if (!paths.has(parent)) paths.set(parent, [...path, refOf(managedSeed), refOf(shoot), seedRef(parent)]);
    }
  }
  return paths;
});
