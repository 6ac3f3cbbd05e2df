import type { Cluster } from '../../engine/cluster';
import { SEED_KINDS } from '../../engine/gardener/seedAccess';
import { describeRelease, gardenSettings, hasChange } from '../../engine/gardener/settings';
import type { Gap } from '../../model/snapshot';

const NO_GARDENER = 'This cluster has no Gardener Seeds.';

export function gardenNotes(cluster: Cluster): string[] {
  if (!cluster.isGarden) return [NO_GARDENER];
  const { release, authorizer, restriction } = gardenSettings(cluster);
  const basis = ({ basis: each }: { basis: string }) => (each === 'observed' ? '' : ` (${each})`);
  const switches = `Gardener ${describeRelease(release.value)}${basis(release)}, seed authorizer ${authorizer.value ? 'on' : 'off'}${basis(authorizer)}, SeedRestriction ${restriction.value ? 'on' : 'off'}${basis(restriction)}.`;
  return [`${switches}${hasChange(release.value, 129) ? ' Clients of self-hosted shoots are not covered.' : ''}`];
}

export const gardenGaps = (cluster: Cluster): Gap[] => (cluster.isGarden ? cluster.gaps(SEED_KINDS) : []);
