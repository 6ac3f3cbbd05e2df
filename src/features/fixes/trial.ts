import type { Cluster } from '../../apiserver/cluster';
import type { ChangeSet } from '../../model/changeSet';
import type { Gap } from '../../model/gaps';
import { isConclusive } from '../../model/gaps';
import type { Policy } from '../../model/policy';
import { describeRef, type Ref } from '../../model/ref';
import { formatNumber, listed } from '../../model/text';
import type { Cell } from '../../model/view';
import type { Aim } from './aim';

/** One thing that trying a change set on a copy of the cluster showed. */
export interface Checked extends Cell {
  about: 'aim' | 'findings' | 'rights' | 'paths' | 'workloads' | 'labels' | 'audit' | 'server' | 'managers' | 'manual';
  tone: 'good' | 'warn' | 'bad' | 'unknown' | 'info';
}

/** A change set, tried. */
export interface Trial {
  before: Cluster;
  after: Cluster;
  changes: ChangeSet;
  aim: Pick<Aim, 'findings' | 'workload' | 'level' | 'subjects' | 'leaver' | 'confirm'>;
  policy?: Policy;
}

/** A claim that nothing happens holds only as far as the cluster was read. Beyond that, `unsure` says what was found. */
export function claim(about: Checked['about'], gaps: readonly Gap[], sure: string, unsure: string): Checked {
  return isConclusive(gaps)
    ? { about, tone: 'good', text: `${sure}.` }
    : { about, tone: 'unknown', text: `${unsure}.` };
}

const MOST_LINES = 30;

export const capped = (lines: string[]) =>
  lines.length > MOST_LINES
    ? [...lines.slice(0, MOST_LINES), `and ${formatNumber(lines.length - MOST_LINES)} more`]
    : lines;

export const named = (subjects: Ref[]) => listed(subjects.map(describeRef), 2);
