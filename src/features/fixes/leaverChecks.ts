import { iamWarnings } from '../../answers/cloud';
import { describeHolding } from '../../answers/grants';
import { unique } from '../../model/collections';
import { consult } from '../../model/gaps';
import { allProjects, isOwnedBy } from '../../plugins/gardener/projectMembers';
import { grantsOfLeaver } from '../../whatIf/leaving/leaver';
import { isEveryones } from '../subjects/leaver/offboarding';
import { type Checked, claim, type Trial } from './trial';

/** What a person who leaves still has once the commands have run. */
export function leaverChecks({ after, aim }: Trial): Checked[] {
  const person = aim.leaver?.(after);
  if (!person) return [];
  const leaver = person.subject.name;
  const { value: held, gaps } = consult(() => grantsOfLeaver(after, person));
  const owned = allProjects(after).filter((project) => isOwnedBy(project, person.ownNames));
  const lines = unique([
    ...owned.map(({ metadata }) => `They own Project ${metadata.name}`),
    ...held.filter((each) => !isEveryones(each)).map((each) => (!each.roleRef && each.why) || describeHolding(each)),
  ]);
  if (lines.length) {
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
