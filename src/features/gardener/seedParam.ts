import { notInSnapshot } from '../../answers/context';
import type { Cluster } from '../../apiserver/cluster';
import { InputError } from '../../model/errors';
import { likelyWord } from '../../model/similar';
import { GARDEN_NAMESPACE } from '../../model/wellKnown';
import { managedSeedOf, seedNames, seedRef, shootsOn } from '../../plugins/gardener/topology';

export function noSuchSeed(cluster: Cluster, name: string): InputError {
  const likely = likelyWord(name, seedNames(cluster));
  if (!cluster.lacks(seedRef(name))) return notInSnapshot(seedRef(name), likely);
  const hint = likely ? ` Did you mean ${likely}?` : '';
  return new InputError(`Seed ${name} is not in this snapshot: it is not registered in this garden.${hint}`);
}

/** A ManagedSeed, a Gardenlet or a Shoot can name a Seed that is not registered. */
export function requireSeed(cluster: Cluster, name: string | undefined): string {
  if (!name) throw new InputError('Name a Seed.');
  const isNamed =
    cluster.get('Seed', name) ||
    managedSeedOf(cluster, name) ||
    cluster.get('Gardenlet', name, GARDEN_NAMESPACE) ||
    shootsOn(cluster, name).length;
  if (isNamed) return name;
  throw noSuchSeed(cluster, name);
}

/** Null where not all Seeds were read. */
export const isRegistered = (cluster: Cluster, name: string): boolean | null =>
  cluster.get('Seed', name) ? true : cluster.lacks(seedRef(name)) ? false : null;
