import { memoize, memoizeEach, sortBy, uniqueBy } from '../../model/collections';
import type { Kind } from '../../model/objects';
import { type Ref, refKey, refOf } from '../../model/ref';
import { canonical } from '../../model/subjects';
import { GARDENER_GROUP, GARDENLETS, MASTERS, SEED_MANAGEMENT_GROUP } from '../../model/wellKnown';
import type { Cluster } from '../cluster';
import type { Grant } from '../rbac/assignments';
import { rbacGrants } from '../rbac/authorize';
import type { Request } from '../rbac/match';
import { holdings, isLimited } from '../rbac/whoCan';
import { gardenIdentityOf, seedClients, seedOfClient } from './clients';
import { type Ruling, type SeedRequest, seedAuthorizer } from './seedAuthorizer';
import { managedSeedOf, shootOf, shootsOn } from './seedGraph';
import { seedRestriction } from './seedRestriction';
import { gardenSettings } from './settings';

export const SEED_KINDS: Kind[] = [
  'Seed',
  'ManagedSeed',
  'Shoot',
  'ClusterRoleBinding',
  'ClusterRole',
  'ServiceAccount',
];

export const onSeeds = (request: SeedRequest): Request => ({ ...request, group: GARDENER_GROUP, resource: 'seeds' });

/** One caller's request on a Seed, stage by stage. */
export interface SeedVerdict {
  subject: Ref;
  /** The Seed whose gardenlet or extension the caller is. */
  clientOf?: string;
  grants: Grant[];
  /** None where it is off, or the caller is no seed client. */
  authorizer?: Ruling;
  /** None where it is off or not called. */
  restriction?: Ruling;
  authorized: boolean;
  /** Passes authorization and SeedRestriction. */
  passes: boolean;
}

export function seedVerdict(
  cluster: Cluster,
  subject: Ref,
  request: SeedRequest,
  release = gardenSettings(cluster).release.value,
): SeedVerdict {
  const settings = gardenSettings(cluster);
  const identity = gardenIdentityOf(cluster, subject);
  const clientOf = seedOfClient(identity, release);
  // A POST to the collection carries no name for RBAC to match.
  const grants = rbacGrants(cluster, identity, onSeeds(request.verb === 'create' ? { verb: 'create' } : request));
  const authorizer =
    clientOf && settings.authorizer.value ? seedAuthorizer(cluster, release, clientOf, request) : undefined;
  const restriction = settings.restriction.value ? seedRestriction(cluster, release, clientOf, request) : undefined;
  const authorized = grants.length > 0 || authorizer?.allowed === true || identity.groups.includes(MASTERS);
  return {
    subject,
    clientOf,
    grants,
    authorizer,
    restriction,
    authorized,
    passes: authorized && restriction?.allowed !== false,
  };
}

/** Those whom RBAC lets do this to some Seed, and all seed clients. */
export function seedSubjects(cluster: Cluster, request: SeedRequest): Ref[] {
  const named = holdings(cluster, onSeeds({ ...request, name: undefined })).map(({ assignment }) =>
    canonical(assignment.subject),
  );
  // SeedRestriction tells that group's members apart, so they stand for it one by one.
  const isSplit = ({ kind, name }: Ref) =>
    kind === 'Group' && name === GARDENLETS && gardenSettings(cluster).restriction.value;
  return uniqueBy([...seedClients(cluster), ...sortBy(named, refKey).filter((subject) => !isSplit(subject))], refKey);
}

export interface SeedDeletion {
  name: string;
  mayDelete: SeedVerdict[];
  /** Shoots, which stop everyone. */
  blockedBy: Ref[];
  /** Who may delete the ManagedSeed, after which the parent's gardenlet deletes the Seed. */
  indirect: Grant[];
}

const deleters = memoize((cluster: Cluster) => seedSubjects(cluster, { verb: 'delete' }));

export const deleteManagedSeed = (name: string): Request => ({
  verb: 'delete',
  group: SEED_MANAGEMENT_GROUP,
  resource: 'managedseeds',
  name,
  namespace: 'garden',
});

export const seedDeletion = memoizeEach(
  (cluster: Cluster, name: string): SeedDeletion => ({
    name,
    mayDelete: deleters(cluster)
      .map((subject) => seedVerdict(cluster, subject, { verb: 'delete', name }))
      .filter(({ passes }) => passes),
    blockedBy: shootsOn(cluster, name).map(refOf),
    indirect: shootOf(cluster, managedSeedOf(cluster, name))
      ? holdings(cluster, deleteManagedSeed(name)).filter((each) => !isLimited(each))
      : [],
  }),
);
