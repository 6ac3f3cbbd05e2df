import type { Ref } from '../../model/ref';
import { canonical } from '../../model/subjects';
import { count, formatNumber, listed } from '../../model/text';

const NOUNS = { User: 'user', Group: 'group', ServiceAccount: 'service account' };

/** "2 users, 1 group and 6 service accounts" */
export const countByKind = (subjects: Ref[]): string =>
  listed(
    Object.entries(NOUNS).flatMap(([kind, noun]) => {
      const amount = subjects.filter((each) => canonical(each).kind === kind).length;
      return amount ? count(amount, noun) : [];
    }),
  ) || count(subjects.length, 'subject');

interface Tally {
  /** Those who have the whole permission. */
  able: Ref[];
  /** How many of them SeedRestriction lets through. */
  passing: number;
  /** How many have a role that was not read, or only a part of the permission. */
  unknown: number;
  limited: number;
  /** What was not read could add to them. */
  isPartial: boolean;
}

/** `ability` finishes "Who can". */
export function whoCanHeadline(ability: string, { able, passing, unknown, limited, isPartial }: Tally): string {
  const perhaps = unknown ? `; ${formatNumber(unknown)} ${able.length ? 'more ' : ''}might` : '';
  if (!able.length) {
    const partly = limited ? `; ${formatNumber(limited)} can in part` : '';
    return `${isPartial || unknown ? 'No one found who' : 'Nobody'} can ${ability}${partly}${perhaps}`;
  }
  if (passing === able.length) return `${countByKind(able)} can ${ability}${perhaps}`;
  const authorized = `${able.length === 1 ? 'is' : 'are'} authorized to ${ability}`;
  return `${countByKind(able)} ${authorized}; SeedRestriction lets ${formatNumber(passing)} through${perhaps}`;
}

export function anonymousHeadline(bindings: number, unknown: number, isPartial: boolean): string {
  if (!bindings) return isPartial || unknown ? 'No anonymous access found' : 'Nothing is open to anonymous requests';
  return `${count(bindings, 'binding gives', 'bindings give')} access to anonymous requests`;
}
