import type { Cluster } from '../cluster';
import type { Request } from '../rbac/match';
import type { Ruling } from './seedAuthorizer';
import { managedSeedOf, shootOf } from './seedGraph';
import { hasChange, type Release } from './settings';

const INTERCEPTED = ['create', 'update', 'patch', 'delete', 'deletecollection'];

/** The SeedRestriction webhook, for a client of the Seed `own` or for anyone else. None where it is not called. */
export function seedRestriction(
  cluster: Cluster,
  release: Release,
  own: string | undefined,
  request: Request,
): Ruling | undefined {
  const { verb, subresource, name } = request;
  if (subresource || !INTERCEPTED.includes(verb)) return undefined;
  const refuse = (why: string) => ({ allowed: false, why });
  if (own === undefined) return { allowed: true, why: 'It passes everyone who is not a gardenlet or an extension.' };
  if (verb === 'deletecollection' || !name) return refuse('It refuses a seed client’s request that names no Seed.');
  if (name === own) return { allowed: true, why: 'It is the client’s own Seed.' };
  if (verb === 'create' && cluster.get('Seed', name) && hasChange(release, 137, { 135: 2, 136: 1 })) {
    return { allowed: true, why: 'The Seed exists, so the create passes and then ends in a conflict.' };
  }
  if (verb !== 'delete') return refuse(`A seed client may ${verb} only its own Seed.`);
  const managedSeed = managedSeedOf(cluster, name);
  if (!managedSeed) return refuse(`It is not the client’s own Seed, and there is no ManagedSeed garden/${name}.`);
  if (!managedSeed.metadata.deletionTimestamp) return refuse(`ManagedSeed garden/${name} is not being deleted.`);
  if (shootOf(cluster, managedSeed)?.spec?.seedName !== own)
    return refuse(`The ManagedSeed’s Shoot does not have spec.seedName ${own}.`);
  return { allowed: true, why: `ManagedSeed garden/${name} is being deleted, and its Shoot has spec.seedName ${own}.` };
}
