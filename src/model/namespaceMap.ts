import type { Level } from './level';
import type { Link, Tone } from './view';

/** What sets a namespace apart from others of its level, most urgent first. */
export const MARKS = ['broken', 'change', 'syncer', 'uncertain', 'settled'] as const;
export type Mark = (typeof MARKS)[number];

export interface NamespaceTile {
  name: string;
  mark: Mark;
  /** What it enforces now, in words. Its region gives the colour. */
  enforced: string;
  shouldGet: Level | undefined;
  /** It should get another level than it enforces. */
  differs: boolean;
  /** Its levels and its status in a line. */
  summary: string;
  workloadCount: number;
  /** The rejected first, then the loosest. Left out of a map that is too full to show them. */
  workloads?: { key: string; name: string; level: Level | undefined; isRejected: boolean }[];
}

/** The namespaces that enforce one level. */
export interface Region {
  id: Level | 'none' | 'unknown' | 'system';
  label: string;
  tone: Tone;
  /** Lists exactly its namespaces. */
  link: Link;
  tiles: NamespaceTile[];
}

/** Up to this many namespaces, a tile has room for its workloads. */
export const MOST_DETAILED_TILES = 32;
