import { iamWarnings } from '../../answers/cloud';
import { describeHolding } from '../../answers/grants';
import type { Cluster } from '../../apiserver/cluster';
import { present, unique } from '../../model/collections';
import { consult } from '../../model/gaps';
import { allProjects, isOwnedBy } from '../../plugins/gardener/projectMembers';
import { grantsOfLeaver, type Leaver, leaverOf } from '../../whatIf/leaving/leaver';
import { isHuman } from '../subjects/leaver/name';
import { isEveryones } from '../subjects/leaver/offboarding';
import { groupNames, unknownGroups } from '../subjects/leaver/precautions';
import { type Checked, claim, type Trial } from './trial';

/** What a person who leaves still has once the commands have run. */
function leftTo(after: Cluster, person: Leaver): Checked {
  const { name } = person.subject;
  const { value: held, gaps } = consult(() => grantsOfLeaver(after, person));
  const owned = allProjects(after).filter((project) => isOwnedBy(project, person.ownNames));
  const lines = unique([
    ...owned.map(({ metadata }) => `They own Project ${metadata.name}`),
    ...held.filter((each) => !isEveryones(each)).map((each) => (!each.roleRef && each.why) || describeHolding(each)),
  ]);
  if (lines.length)
    return {
      about: 'aim',
      tone: 'warn',
      text: `After the commands, ${name} still has access, until the steps by hand are done.`,
      lines,
    };
  return claim(
    'aim',
    gaps,
    `After the commands, no binding or SCC names ${name}, or a group that they are known to be in`,
    `After the commands, nothing was found that gives ${name} more than every login has`,
  );
}

/** No other check can see these, so none of them proves that the person is out. */
function unseenBy(after: Cluster, person: Leaver): Checked[] {
  const groups = unknownGroups(after, person);
  const ways = [
    groups.length > 0 && `as a member of ${groupNames(after, groups, 3)}, whose members are unknown`,
    iamWarnings(after).length > 0 && 'from the cloud’s IAM, which was not read in full',
  ].filter(present);
  const text = `${person.subject.name} may also have access ${ways.join(', or ')}.`;
  return ways.length ? [{ about: 'aim', tone: 'unknown', text }] : [];
}

export function leaverChecks({ before, after, aim: { leaver, subjects = [] } }: Trial): Checked[] {
  const people = leaver
    ? [leaver(after)]
    : subjects.filter((each) => isHuman(before, each)).map((each) => leaverOf(after, each));
  return people.flatMap((person) => [leftTo(after, person), ...unseenBy(after, person)]);
}
