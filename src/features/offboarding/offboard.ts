import { AWS_AUTH_UNREAD, iamJson, iamNotes, iamWarnings } from '../../answers/cloud';
import { captionOf, type QueryContext } from '../../answers/context';
import { holdingJson, UNSEEN_GROUPS } from '../../answers/grants';
import { defineQuestion } from '../../answers/question';
import type { Cluster } from '../../apiserver/cluster';
import { listedMembers } from '../../apiserver/identity';
import { callersByUser, joinSeen } from '../../model/audit';
import { targetOf } from '../../model/changeSet';
import { present, unique } from '../../model/collections';
import { InputError } from '../../model/errors';
import { describeRef } from '../../model/ref';
import { holdsFields } from '../../model/snapshot';
import { group } from '../../model/subjects';
import { count, formatNumber, formatTime, listed } from '../../model/text';
import type { Section, Warning } from '../../model/view';
import { cloudOf } from '../../plugins/cloud/distribution';
import { isKnownGroup } from '../access/caller';
import { memberWarnings } from '../review/memberWarnings';
import { leaverParam, peopleIn, similarPeople } from '../subjects/leaver/name';
import { type Offboarding, offboardingOf } from '../subjects/leaver/offboarding';
import type { OffboardJson, OffboardStep } from './json';
import { accessTable, accountsTable, type Way, waysOf } from './tables';

function headline({ person: { subject }, isFound }: Offboarding, ways: Way[]): string {
  if (!isFound) return `No user named “${subject.name}” was found`;
  const own = ways.filter((way) => !way.isEveryones);
  if (!own.length) return `No access was found for ${subject.name}, beyond what every login has`;
  const manual = own.filter(({ byHand }) => byHand.length).length;
  const has = `${subject.name} has access in ${count(own.length, 'way')}`;
  if (!manual) return has;
  return manual < own.length
    ? `${has}; ${formatNumber(manual)} must be ended by hand`
    : `${has}, which must be ended by hand`;
}

const offering = (text: string, names: string[]): Warning => ({
  text,
  instead: names.map((user) => ({ label: `Offboard ${user}`, params: { user } })),
});

/** A name that is wrong must never pass for one that has no access. */
function nameWarnings(context: QueryContext, { person, isFound }: Offboarding) {
  const { subject, ownNames, sharedName, logins } = person;
  const names = [subject.name, ...ownNames.map(({ name }) => name), ...logins.flatMap(({ arn, user }) => [arn, user])];
  const { likely, nearest } = similarPeople(context, names, isFound);
  const isGroup = !isFound && isKnownGroup(context.cluster, subject.name);
  const members = isGroup ? listedMembers(context.cluster, group(subject.name)).slice(0, 5) : [];
  const suggestions = [members, likely, nearest].find((some) => some.length) ?? [];
  const hint = members.length
    ? `Its members include ${listed(members, 5)}.`
    : likely.length
      ? `Did you mean ${listed(likely, 5, 'or')}?`
      : nearest.length > 0 && `The nearest names are ${listed(nearest, 5)}.`;
  const unknown = [
    isGroup
      ? `“${subject.name}” is a group, not a user.`
      : 'Check the spelling, and any prefix that the API server adds.',
    hint,
    !isGroup &&
      'If the name is right, nothing that was read names them, but they may still have access through a group, so the steps by hand apply.',
  ];
  const arns = logins.length > 1 ? logins.map(({ arn }) => arn) : [];
  const warnings = [
    !isFound && offering(unknown.filter(present).join(' '), suggestions),
    isFound &&
      likely.length > 0 &&
      offering(
        `The same person may also be ${listed(likely, 5, 'or')}. To the cluster that is another user, so offboard them too if so.`,
        likely,
      ),
    sharedName &&
      offering(
        `Others may log in as ${sharedName} too, so the commands leave the bindings of that name alone.${arns.length ? ' Choose the person by their ARN.' : ''}`,
        arns,
      ),
  ];
  return { suggestions, hint: unknown.filter(present).join(' '), warnings: warnings.filter(present) };
}

const unreadWarnings = (cluster: Cluster): Warning[] => [
  ...iamWarnings(cluster),
  ...[
    cloudOf(cluster) === 'EKS' && cluster.assumptions.members?.format !== 'aws-auth' && AWS_AUTH_UNREAD,
    cluster.isGarden &&
      !holdsFields(cluster.snapshot, 'projectMembers') &&
      'This snapshot does not record the members of Projects, and Gardener puts a member back into its bindings. Read the cluster again.',
  ]
    .filter(present)
    .map((text) => ({ text })),
];

function lastSeen({ assumptions: { audit } }: Cluster, { person }: Offboarding): string | undefined {
  const requests = (audit && callersByUser(audit).get(person.identity.user ?? ''))?.flatMap((each) => each.requests);
  return (
    requests &&
    `Their last request in the audit log was at ${formatTime(joinSeen(requests).last)}. Any job that runs with their login will stop working.`
  );
}

/** Everything that gives one person access, and the steps that end it. The question `fix` checks the commands. */
export const offboard = defineQuestion({
  params: { user: leaverParam },
  answer(context, { user }) {
    if (!user) throw new InputError('Say who leaves, by the user name that the cluster knows them by.');
    const { cluster } = context;
    const plan = offboardingOf(context, user);
    const { person, isFound, held, byHand, changes, accounts } = plan;
    const ways = waysOf(cluster, plan);
    const { suggestions, hint, warnings } = nameWarnings(context, plan);
    const name = context.name ?? cluster.snapshot.source.name;
    const steps: OffboardStep[] = [
      ...changes.edits.map(targetOf).map((target): OffboardStep => {
        const title = `Remove ${person.subject.name} from ${describeRef(target)}`;
        return { cluster: name, manual: false, about: 'edit', title, text: `${title}.`, objects: [target] };
      }),
      ...byHand.map(({ grants: _, ...step }) => ({ cluster: name, manual: true, ...step })),
    ];
    return {
      caption: captionOf(
        context,
        headline(plan, ways),
        [lastSeen(cluster, plan), UNSEEN_GROUPS, ...iamNotes(cluster).filter((note) => note !== AWS_AUTH_UNREAD)],
        [...warnings, ...unreadWarnings(cluster), ...memberWarnings(context)],
      ),
      user: person.subject.name,
      isFound,
      suggestions,
      /** What to make of a name that was not found. */
      nameHint: isFound ? undefined : hint,
      steps,
      table: accessTable(ways),
      accounts: accountsTable(plan),
      sections: byHand.map(
        ({ title, text, command }, at): Section => ({ title: `${at + 1}. ${title}`, text, code: command }),
      ),
      json: (): OffboardJson => ({
        user: person.subject.name,
        found: isFound,
        suggestions,
        steps,
        access: held.map((grant) => ({
          ...holdingJson(grant),
          steps: unique([
            ...[plan.editEnding(grant) ?? []].flat(),
            ...byHand.flatMap(({ grants }, at) => (grants.includes(grant) ? changes.edits.length + at : [])),
          ]),
        })),
        serviceAccounts: accounts.map(({ account, reach, how }) => ({ account, reach, how })),
        ...iamJson(cluster),
      }),
    };
  },
});

const MOST_OFFERED = 1000;

/** What to offer in the field. */
export const leavers = defineQuestion({
  params: {},
  answer: ({ cluster }) => ({ names: peopleIn(cluster).slice(0, MOST_OFFERED) }),
});
