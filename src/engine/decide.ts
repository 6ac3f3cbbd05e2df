import type { Requirement } from '../model/objects';
import type { Gap } from '../model/snapshot';
import { GARDENER_GROUP, MASTERS } from '../model/wellKnown';
import type { Cluster } from './cluster';
import { seedOfClient } from './gardener/clients';
import { type Ruling, seedAuthorizer } from './gardener/seedAuthorizer';
import { gardenSettings } from './gardener/settings';
import { type Grant, type Identity, subjectIndex } from './rbac/assignments';
import { grantsAmong, rbacGaps } from './rbac/authorize';
import type { Request } from './rbac/match';

export interface Decision {
  outcome: 'yes' | 'no' | 'unknown';
  grants: Grant[];
  isSuperuser: boolean;
  /** The seed authorizer's, where it was asked. */
  seed?: Ruling;
  gaps: Gap[];
  /** An authorizer that could allow the request and is not modelled for it. */
  uncovered?: string;
}

export const isOnSeeds = ({ group, resource }: Request): boolean => group === GARDENER_GROUP && resource === 'seeds';

/** The API server's chain of authorizers. Any allow wins, and what was not read can only add allows. */
export function decide(
  cluster: Cluster,
  identity: Identity,
  request: Request & { labelSelector?: Requirement[] },
): Decision {
  const assignments = subjectIndex(cluster).heldIn(identity, request.namespace);
  const grants = grantsAmong(assignments, request);
  const gaps = rbacGaps(cluster, assignments, request.namespace);
  const isSuperuser = identity.groups.includes(MASTERS);
  let seed: Ruling | undefined;
  let uncovered =
    identity.groups.includes('system:nodes') && identity.user?.startsWith('system:node:')
      ? 'The Node authorizer'
      : undefined;
  if (cluster.isGarden) {
    const { release, authorizer } = gardenSettings(cluster);
    const own = authorizer.value ? seedOfClient(identity, release.value) : undefined;
    if (own && isOnSeeds(request)) {
      seed = seedAuthorizer(cluster, release.value, own, request);
      gaps.push(...cluster.gaps(['Seed', 'ManagedSeed', 'Shoot'], 'garden'));
    } else if (own) uncovered = 'Gardener’s seed authorizer, beyond Seeds,';
  }
  const isAllowed = grants.length > 0 || isSuperuser || seed?.allowed;
  return {
    outcome: isAllowed ? 'yes' : gaps.length || uncovered ? 'unknown' : 'no',
    grants,
    isSuperuser,
    seed,
    gaps,
    uncovered,
  };
}
