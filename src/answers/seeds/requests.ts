import type { Cluster } from '../../engine/cluster';
import { gardenIdentityOf } from '../../engine/gardener/clients';
import { deleteManagedSeed, type SeedVerdict } from '../../engine/gardener/seedAccess';
import type { SeedRequest } from '../../engine/gardener/seedAuthorizer';
import { managedSeedOf, shootOf, shootsOn } from '../../engine/gardener/seedGraph';
import type { Grant } from '../../engine/rbac/assignments';
import { rbacGrants } from '../../engine/rbac/authorize';
import type { Ref } from '../../model/ref';
import type { Cell } from '../../model/view';
import { oneOf } from '../shared/context';
import { gardenGaps } from './notes';

export const SEED_VERBS = [
  'delete',
  'update',
  'patch',
  'update status',
  'patch status',
  'create',
  'get',
  'list',
  'watch',
  'deletecollection',
];

export function seedRequest(spelled: string | undefined, name: string): SeedRequest {
  const [verb = '', subresource] = (oneOf(SEED_VERBS, spelled, 'verb on Seeds') ?? 'delete').split(' ');
  return { verb, subresource, name: verb === 'deletecollection' ? undefined : name };
}

/** The API server refuses every update of a Seed whose ManagedSeed names a Shoot that does not exist. */
export const isOrphaned = (cluster: Cluster, seed: string): boolean =>
  Boolean(managedSeedOf(cluster, seed)) &&
  !shootOf(cluster, managedSeedOf(cluster, seed)) &&
  cluster.isRead('Shoot', 'garden');

export const indirectGrants = (cluster: Cluster, subject: Ref, seed: string): Grant[] =>
  shootOf(cluster, managedSeedOf(cluster, seed))
    ? rbacGrants(cluster, gardenIdentityOf(cluster, subject), deleteManagedSeed(seed))
    : [];

/** A verdict in a word, with the API server's own checks. */
export function outcomeCell(cluster: Cluster, verdict: SeedVerdict, { verb, name = '' }: SeedRequest): Cell {
  const isBlocked =
    verb === 'delete'
      ? shootsOn(cluster, name).length > 0
      : ['update', 'patch'].includes(verb) && isOrphaned(cluster, name);
  const isRead = ['get', 'list', 'watch'].includes(verb);
  if (verdict.passes)
    return isBlocked ? { text: 'yes, but blocked', tone: 'warn' } : { text: 'yes', tone: isRead ? 'info' : 'bad' };
  if (verb === 'delete' && indirectGrants(cluster, verdict.subject, name).length)
    return isBlocked ? { text: 'indirect, blocked', tone: 'warn' } : { text: 'indirectly', tone: 'bad' };
  if (verdict.authorized) return { text: 'refused', tone: 'muted' };
  // SeedRestriction's no holds whatever RBAC was not read.
  const isOpen = gardenGaps(cluster).some(
    ({ kind }) => kind !== 'ServiceAccount' && (verdict.restriction?.allowed !== false || !kind.startsWith('Cluster')),
  );
  return isOpen ? { text: 'unknown', tone: 'unknown' } : { text: 'no' };
}
