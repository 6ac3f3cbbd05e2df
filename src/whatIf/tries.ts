import type { Cluster } from '../apiserver/cluster';

interface Budget {
  /** How many objects all tries may go through together. */
  objects: number;
  least: number;
  most: number;
}

/** How many changes to try on copies of a cluster. Each try goes through all of it, so a large cluster gets fewer. */
export const triesWithin = (cluster: Cluster, { objects, least, most }: Budget): number =>
  Math.max(least, Math.min(most, Math.floor(objects / cluster.snapshot.objects.length)));
