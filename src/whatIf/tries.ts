import type { Cluster } from '../apiserver/cluster';

interface Budget {
  /** How many objects all tries may go through together. */
  objects: number;
  least: number;
  most: number;
}

/**
 * How many changes to try on copies of a cluster. Each try goes through all of it, so a large cluster gets fewer. An
 * excerpt gets none, as it cannot show that a change leaves no path.
 */
export const triesWithin = ({ snapshot, whole }: Cluster, { objects, least, most }: Budget): number =>
  whole ? 0 : Math.max(least, Math.min(most, Math.floor(objects / snapshot.objects.length)));

/** From this size on, tries take long enough to say first what is being tried. */
export const areTriesSlow = ({ snapshot }: Cluster): boolean => snapshot.objects.length >= 6000;
