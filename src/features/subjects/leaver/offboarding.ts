import type { QueryContext } from '../../../answers/context';
import { rate, riskiestFirst } from '../../../answers/risk';
import type { Cluster } from '../../../apiserver/cluster';
import type { Grant } from '../../../apiserver/grant';
import { grantsNaming } from '../../../apiserver/grantLookups';
import { type ChangeSet, type Edit, targetOf } from '../../../model/changeSet';
import { present, unique } from '../../../model/collections';
import { consultApart } from '../../../model/gaps';
import { type Ref, refKey, refOf } from '../../../model/ref';
import { AUTHENTICATED, OAUTH_LOGINS } from '../../../model/wellKnown';
import { editsWithout } from '../../../whatIf/leaving/edits';
import { grantsOfLeaver, type Leaver, leaverOf } from '../../../whatIf/leaving/leaver';
import { asManualStep, type StepByHand, stepsOutside } from '../../../whatIf/leaving/steps';
import { peopleIn, personNamed } from './name';
import { certificateStep, loginStep, openShiftSteps, secretSteps, tokenSteps, unknownGroupSteps } from './precautions';
import { exposedAccounts, REACHES, surestOf } from './tokens';

/** Anyone who can log in has it. */
export const isEveryones = ({ subject }: Grant): boolean =>
  subject.kind === 'Group' && [AUTHENTICATED, OAUTH_LOGINS].includes(subject.name);

/** Finds the place of the edit that takes a grant away: one to what gives it, or to the Group that it comes through. */
function editFinder(edits: Edit[]): (grant: Grant) => number | undefined {
  const places = new Map(edits.map((edit, at) => [refKey(targetOf(edit)), at]));
  return ({ source, subject }) => places.get(refKey(source && subject.kind !== 'Group' ? refOf(source) : subject));
}

/** All that it takes to end one person's access. */
export function offboardingOf({ cluster, baseline, whatIf, hiding }: QueryContext, typed: string) {
  const named = personNamed(cluster, typed);
  const leaverIn = (each: Cluster): Leaver =>
    leaverOf(each, named, hiding && ((name) => hiding.standIns.realName(name)));
  const person = leaverIn(cluster);
  const held = grantsOfLeaver(cluster, person);
  const edits = editsWithout(cluster, person.ownNames);
  const editEnding = editFinder(edits);
  const outside = stepsOutside(cluster, person);
  const withLogin = held.filter(
    (grant) => editEnding(grant) === undefined && !outside.some(({ grants }) => grants.includes(grant)),
  );

  const isNamedIn = (each: Cluster) => peopleIn(each).includes(person.subject.name);
  // What they could take while they had more rights, they may still have.
  const earlier = [whatIf?.original, baseline].filter(present).map(
    (each) =>
      consultApart(() => ({
        isNamed: isNamedIn(each),
        held: grantsOfLeaver(each, leaverIn(each)),
        accounts: exposedAccounts(each, leaverIn(each)),
      })).value,
  );
  const everHeld = unique([...held, ...earlier.flatMap((each) => each.held)]);
  const ratingOf = (account: Ref) => rate(cluster, grantsNaming(cluster, account));
  const rated = surestOf([...exposedAccounts(cluster, person), ...earlier.flatMap((each) => each.accounts)]).map(
    (each) => ({ ...each, ...ratingOf(each.account) }),
  );
  const accounts = REACHES.flatMap((reach) =>
    riskiestFirst(
      rated.filter((each) => each.reach === reach),
      () => 0,
    ),
  );

  const byHand: StepByHand[] = [
    loginStep(cluster, person, withLogin),
    ...outside,
    ...unknownGroupSteps(cluster, person),
    ...openShiftSteps(cluster, person),
    ...(outside.some(({ about }) => about === 'certificate') ? [] : [certificateStep(cluster, person, everHeld)]),
    ...tokenSteps(person, accounts),
    ...secretSteps(person, everHeld),
  ];
  const changes: ChangeSet = { title: `Offboard ${person.subject.name}`, edits, manual: byHand.map(asManualStep) };
  const isFound = edits.length + outside.length > 0 || isNamedIn(cluster) || earlier.some(({ isNamed }) => isNamed);
  return { person, leaverIn, isFound, held, editEnding, byHand, accounts, changes };
}

export type Offboarding = ReturnType<typeof offboardingOf>;
