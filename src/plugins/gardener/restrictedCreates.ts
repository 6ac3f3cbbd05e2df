import type { Cluster } from '../../apiserver/cluster';
import { firstOf } from '../../model/collections';
import type { ManagedSeed } from '../../model/gardenObjects';
import { holdsFields } from '../../model/snapshot';
import { after } from '../../model/text';
import { BOOTSTRAP_ACCOUNT_PREFIX, GARDEN_NAMESPACE } from '../../model/wellKnown';
import type { SeedClient } from './clients';
import * as names from './names';
import { hasChange, isInRelease } from './settings';
import { isDue, isWaiting, managedSeedOf, seedsOfShoot, shootOf } from './topology';

interface Creation {
  cluster: Cluster;
  client: SeedClient;
  name: string;
  namespace: string | undefined;
}

interface CreateRule {
  /** What passes, after "only". */
  only: string;
  isForGardenlets?: true;
  /** Whether an object of this name passes. None where its content decides. */
  passes?(creation: Creation): boolean | undefined;
}

/** None where the name is not that of an object that belongs to a Shoot. */
function isUsersOwnFile({ cluster, client, name, namespace }: Creation, kind: string): boolean | undefined {
  return firstOf(names.SHOOT_OBJECTS, (each) => {
    if (each.kind !== kind || !name.endsWith(each.suffix) || !isInRelease(client.release, each)) return undefined;
    const shoot = cluster.get('Shoot', name.slice(0, name.length - each.suffix.length), namespace);
    return kind === 'ShootState' ? seedsOfShoot(shoot).includes(client.seed) : shoot?.spec?.seedName === client.seed;
  });
}

const ofShoot = (kind: string): CreateRule => ({
  only: `the ${kind} that belongs to a Shoot on the caller’s Seed`,
  passes: (creation) => isUsersOwnFile(creation, kind) ?? false,
});

const isHosted = ({ cluster, client }: Creation, managedSeed: ManagedSeed | undefined) =>
  shootOf(cluster, managedSeed)?.spec?.seedName === client.seed;

function awaitsBootstrap(creation: Creation, seed: string | undefined): boolean {
  const managedSeed = seed ? managedSeedOf(creation.cluster, seed) : undefined;
  return Boolean(managedSeed && isHosted(creation, managedSeed) && isWaiting(creation.cluster, managedSeed));
}

function mayCreateToken(creation: Creation): boolean {
  const { cluster, client } = creation;
  const isTied = hasChange(client.release, 146, { 143: 4, 144: 3, 145: 1 });
  return (
    cluster.all('ManagedSeed').some(({ metadata }) => awaitsBootstrap(creation, metadata.name)) ||
    cluster.all('Gardenlet').some((each) => (!isTied || each.metadata.name === client.seed) && isDue(cluster, each))
  );
}

function passesSecret(creation: Creation): boolean | undefined {
  const { cluster, client, name, namespace } = creation;
  const bucket = after(name, names.BUCKET_SECRET_PREFIX);
  if (bucket !== undefined) return cluster.get('BackupBucket', bucket)?.spec?.seedName === client.seed;
  const isOwnFile = isUsersOwnFile(creation, 'Secret');
  if (isOwnFile !== undefined) return isOwnFile;
  if (namespace === names.ISSUER_NAMESPACE) return undefined;
  if (namespace === 'kube-system' && name.startsWith(names.BOOTSTRAP_TOKEN_PREFIX))
    return mayCreateToken(creation) ? undefined : false;
  if (!holdsFields(cluster.snapshot, 'gardenReferences')) return undefined;
  return cluster.all('ManagedSeed').some((each) => {
    const { credentialsRef, secretRef } = each.spec?.gardenlet?.config?.seedConfig?.spec?.backup ?? {};
    const secret = credentialsRef?.kind === 'Secret' ? credentialsRef : secretRef;
    return secret?.name === name && secret.namespace === namespace && isHosted(creation, each);
  });
}

const onItsSeed = (kind: string): CreateRule => ({ only: `a ${kind} whose spec.seedName is the caller’s Seed` });

/** The creates that SeedRestriction is registered for, but that of Seeds. It is not registered for Gardenlets. */
export const CREATE_RULES: Record<string, CreateRule | undefined> = {
  Secret: {
    only: 'the Secrets of the Shoots, buckets and ManagedSeeds on the caller’s Seed, and a bootstrap token that is due',
    passes: passesSecret,
  },
  ConfigMap: ofShoot('ConfigMap'),
  InternalSecret: ofShoot('InternalSecret'),
  ShootState: ofShoot('ShootState'),
  Bastion: onItsSeed('Bastion'),
  BackupBucket: onItsSeed('BackupBucket'),
  BackupEntry: {
    only: 'a BackupEntry on the caller’s Seed, in one of its buckets or as the source of a Shoot that is being restored',
  },
  Lease: {
    only: `a gardenlet’s own Lease or ${names.LEADER_LEASE}, and an extension’s in the namespace of its Seed`,
    passes: ({ client: { seed, isExtension }, name, namespace }) =>
      isExtension
        ? namespace === names.seedNamespace(seed)
        : name === names.LEADER_LEASE || (namespace === names.LEASE_NAMESPACE && name === seed),
  },
  CertificateSigningRequest: { only: 'a gardenlet’s request for its own client certificate', isForGardenlets: true },
  ServiceAccount: {
    only: 'a gardenlet’s account in the namespace of its Seed, or that of a ManagedSeed which awaits its bootstrap',
    isForGardenlets: true,
    passes(creation) {
      const seed = after(creation.name, BOOTSTRAP_ACCOUNT_PREFIX);
      return seed === undefined
        ? creation.namespace === names.seedNamespace(creation.client.seed)
        : creation.namespace === GARDEN_NAMESPACE && awaitsBootstrap(creation, seed);
    },
  },
  ClusterRoleBinding: {
    only: `a gardenlet’s binding of ${names.BOOTSTRAPPER_ROLE} for a ManagedSeed which awaits its bootstrap`,
    isForGardenlets: true,
    passes: (creation) =>
      awaitsBootstrap(creation, after(creation.name, names.BOOTSTRAP_BINDING_PREFIX)) ? undefined : false,
  },
};
