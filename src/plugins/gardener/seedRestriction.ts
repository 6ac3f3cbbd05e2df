import type { Cluster } from '../../apiserver/cluster';
import type { Request } from '../../apiserver/match';
import type { Verdict } from '../../apiserver/plugins';
import { isKind } from '../../model/kinds';
import type { SeedClient } from './clients';
import { seedNamespace } from './names';
import { policyFor } from './policy';
import { CREATE_RULES } from './restrictedCreates';
import { isOnSeeds } from './seedAuthorizer';
import { hasChange, isSeedRestrictionOn } from './settings';
import { managedSeedOf, shootOf } from './topology';

const WRITES = ['create', 'update', 'patch', 'delete', 'deletecollection'];

const pass = (why: string): Verdict => ({ allowed: true, why });
const refuse = (why: string): Verdict => ({ allowed: false, why });
const only = (what: string): Verdict => ({ allowed: undefined, why: `It passes only ${what}.` });

function conflicts(
  cluster: Cluster,
  client: SeedClient,
  kind: string,
  { name, namespace }: Request,
): Verdict | undefined {
  const exists = name && isKind(kind) && kind !== 'ConfigMap' && cluster.get(kind, name, namespace);
  return exists && hasChange(client.release, 137, { 135: 2, 136: 1 })
    ? pass(`The ${kind} exists, so the create passes and then ends in a conflict.`)
    : undefined;
}

function onSeeds(cluster: Cluster, client: SeedClient, request: Request): Verdict {
  const { verb, name } = request;
  const own = client.seed;
  if (verb === 'deletecollection') return refuse('A gardenlet or extension may not delete all Seeds at once.');
  if (!name)
    return only(`the caller’s own Seed${verb === 'delete' ? ', and a child whose ManagedSeed is being deleted' : ''}`);
  if (name === own) return pass('It is the caller’s own Seed.');
  const conflict = verb === 'create' && conflicts(cluster, client, 'Seed', request);
  if (conflict) return conflict;
  if (verb !== 'delete') return refuse(`A gardenlet or extension may ${verb} only its own Seed.`);
  const managedSeed = managedSeedOf(cluster, name);
  if (!managedSeed) return refuse(`It is not the caller’s own Seed, and there is no ManagedSeed garden/${name}.`);
  if (!managedSeed.metadata.deletionTimestamp) return refuse(`ManagedSeed garden/${name} is not being deleted.`);
  if (shootOf(cluster, managedSeed)?.spec?.seedName !== own)
    return refuse(`The ManagedSeed’s Shoot does not have spec.seedName ${own}.`);
  return pass(`ManagedSeed garden/${name} is being deleted, and its Shoot has spec.seedName ${own}.`);
}

function onBucketDelete(cluster: Cluster, { seed }: SeedClient, { verb, name }: Request): Verdict {
  const limited = only('the BackupBucket that is named after the UID of the caller’s Seed');
  const stored = cluster.get('Seed', seed);
  if (verb === 'delete' && (!name || (stored && !stored.metadata.uid))) return limited;
  return name && name === stored?.metadata.uid
    ? pass('It is the bucket of the caller’s own Seed.')
    : refuse(limited.why);
}

function onCreate(cluster: Cluster, client: SeedClient, kind: string, request: Request): Verdict | undefined {
  const rule = CREATE_RULES[kind];
  if (!rule) return undefined;
  const { name = '', namespace } = request;
  const isInOwnNamespace =
    namespace === seedNamespace(client.seed) && kind === (client.isExtension ? 'Lease' : 'ServiceAccount');
  const passes =
    rule.isForGardenlets && client.isExtension
      ? false
      : name || isInOwnNamespace
        ? rule.passes?.({ cluster, client, name, namespace })
        : undefined;
  if (passes) return pass(`It passes ${rule.only}.`);
  return conflicts(cluster, client, kind, request) ?? { ...only(rule.only), allowed: passes };
}

/** The SeedRestriction webhook, for a seed client or for anyone else. None where it is not called, or has no say. */
export function seedRestriction(cluster: Cluster, client: SeedClient | undefined, given: Request): Verdict | undefined {
  const request = { ...given, name: given.name ?? given.nameInBody };
  const { verb, subresource } = request;
  if (subresource || !WRITES.includes(verb) || !(client || isOnSeeds(request))) return undefined;
  if (!cluster.isGarden || !isSeedRestrictionOn(cluster).value) return undefined;
  if (!client) return pass('It only restricts gardenlets and extensions.');
  const kind = policyFor(client, request)?.kind;
  if (kind === 'Seed') return onSeeds(cluster, client, request);
  if (kind === 'BackupBucket' && verb.startsWith('delete')) return onBucketDelete(cluster, client, request);
  return kind && verb === 'create' ? onCreate(cluster, client, kind, request) : undefined;
}
