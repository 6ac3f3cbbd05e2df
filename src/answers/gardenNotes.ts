import type { Cluster } from '../apiserver/cluster';
import {
  describeRelease,
  gardenRelease,
  hasChange,
  isSeedAuthorizerOn,
  isSeedRestrictionOn,
} from '../plugins/gardener/settings';

export const NO_GARDENER = 'No Gardener objects were found.';

export function gardenNotes(cluster: Cluster): string[] {
  if (!cluster.isGarden) return [NO_GARDENER];
  const [release, authorizer, restriction] = [
    gardenRelease(cluster),
    isSeedAuthorizerOn(cluster),
    isSeedRestrictionOn(cluster),
  ];
  const basis = ({ basis: each }: { basis: string }) => (each === 'observed' ? '' : ` (${each})`);
  const switches = `Gardener ${describeRelease(release.value)}${basis(release)}, seed authorizer ${authorizer.value ? 'on' : 'off'}${basis(authorizer)}, SeedRestriction ${restriction.value ? 'on' : 'off'}${basis(restriction)}.`;
  return [
    `${switches}${hasChange(release.value, 129) ? ' The gardenlets of self-hosted Shoots are not checked.' : ''}`,
  ];
}
