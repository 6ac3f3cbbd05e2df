import type { Cluster } from '../../apiserver/cluster';
import type { AdmissionPlugin } from '../../apiserver/plugins';
import { deriveEach } from '../../model/derive';
import { refOf } from '../../model/ref';
import { count } from '../../model/text';
import { clientOf } from './clients';
import { isOnSeeds } from './seedAuthorizer';
import { seedRestriction } from './seedRestriction';
import { managedSeedOf, shootOf, shootsOn } from './topology';

export const seedRestrictionWebhook: AdmissionPlugin = {
  id: 'seedRestriction',
  title: 'SeedRestriction',
  admit: (cluster, { caller, request }) => seedRestriction(cluster, caller && clientOf(cluster, caller), request),
};

const onDelete = deriveEach((cluster: Cluster, name: string) => {
  const blockedBy = shootsOn(cluster, name).map(refOf);
  const why = blockedBy.length
    ? `Nobody can delete the Seed while ${count(blockedBy.length, 'Shoot uses', 'Shoots use')} it.`
    : 'No Shoot was found on the Seed, and the delete needs no confirmation.';
  // What was not read never takes a blocking Shoot back.
  return { allowed: !blockedBy.length, why, blockedBy, isSettled: blockedBy.length > 0 };
});

/** What Gardener's API server asks of everyone. */
export const seedServerChecks: AdmissionPlugin = {
  id: 'seedServer',
  title: 'the API server',
  admit(cluster, { request }) {
    const { verb, name = '' } = request;
    if (!isOnSeeds(request) || !cluster.isGarden) return undefined;
    if (verb === 'deletecollection')
      return {
        allowed: true,
        why: 'It checks for Shoots only when a Seed is deleted by name, so it does not stop this.',
      };
    if (!name) return undefined;
    if (verb === 'delete') return onDelete(cluster, name);
    const managedSeed = ['update', 'patch'].includes(verb) ? managedSeedOf(cluster, name) : undefined;
    if (!managedSeed) return undefined;
    return shootOf(cluster, managedSeed)
      ? { allowed: true, why: 'The ManagedSeed’s Shoot exists.' }
      : { allowed: false, why: 'It blocks every update while the ManagedSeed’s Shoot does not exist.' };
  },
};
