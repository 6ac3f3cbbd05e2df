import { iamWarnings } from '../../answers/cloud';
import { describeHolding } from '../../answers/grants';
import { unique } from '../../model/collections';
import { consult } from '../../model/gaps';
import { user } from '../../model/subjects';
import { grantsOfLeaver, leaverOf } from '../../whatIf/leaving/leaver';
import { isEveryones } from '../subjects/leaver/offboarding';
import { type Checked, claim, type Trial } from './trial';

/** What a person who leaves still has once the commands have run. */
export function leaverChecks({ after, aim: { leaver } }: Trial): Checked[] {
  if (!leaver) return [];
  const { value: held, gaps } = consult(() => grantsOfLeaver(after, leaverOf(after, user(leaver))));
  const left = held.filter((each) => !isEveryones(each));
  if (left.length) {
    const lines = unique(left.map((each) => (each.roleRef || !each.why ? describeHolding(each) : each.why)));
    return [
      {
        about: 'aim',
        tone: 'warn',
        text: `After the commands, ${leaver} still has access, until the steps by hand are done.`,
        lines,
      },
    ];
  }
  const unsure = `After the commands, nothing was found that gives ${leaver} more than anyone who can log in`;
  return iamWarnings(after).length
    ? [{ about: 'aim', tone: 'unknown', text: `${unsure}, but the cloud’s IAM may.` }]
    : [
        claim(
          'aim',
          gaps,
          `After the commands, no binding or SCC names ${leaver}, or a group that they are known to be in`,
          unsure,
        ),
      ];
}
