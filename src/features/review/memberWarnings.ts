import type { QueryContext } from '../../answers/context';
import type { Cluster } from '../../apiserver/cluster';
import { allGrants } from '../../apiserver/grantLookups';
import { groupBy, unique } from '../../model/collections';
import { deriveIndex } from '../../model/derive';
import type { IgnoredEntry } from '../../model/members';
import { likelyWord } from '../../model/similar';
import { listed } from '../../model/text';
import type { Warning } from '../../model/view';

const PLACEHOLDER = /\{\{[^{}]*\}\}/;

/** Without case, and without the prefix that an API server gives the names from an identity provider. */
const bare = (name: string) => name.toLowerCase().replace(/^(?!system:).*[:#]/s, '');

const withoutDigits = (name: string) => name.replace(/\d+/g, '');

/** Whether an aws-auth user name with placeholders can come out as this name. */
function fits(template: string, name: string): boolean {
  const [first = '', ...rest] = template.split(PLACEHOLDER);
  const last = rest.pop() ?? '';
  let at = first.length;
  for (const part of rest) {
    if (!name.includes(part, at)) return false;
    at = name.indexOf(part, at) + part.length;
  }
  return name.startsWith(first) && name.slice(at).endsWith(last);
}

type Pairs = [inFile: string, bound: string][];

/** Names in the members file that no binding has, each with a bound one that it may stand for. */
const doubtsOf = deriveIndex((cluster: Cluster) => {
  const { users = [] } = cluster.assumptions.members ?? {};
  const subjects = allGrants(cluster).map(({ subject }) => subject);
  const boundOf = (wanted: string) => new Set(subjects.flatMap(({ kind, name }) => (kind === wanted ? name : [])));
  const [boundUsers, boundGroups] = [boundOf('User'), boundOf('Group')];
  const [ownUsers, ownGroups] = [
    new Set(users.map(({ user }) => user)),
    new Set(users.flatMap(({ groups }) => groups)),
  ];
  const unlisted = [...boundUsers].filter((name) => !ownUsers.has(name));
  const [usersByBare, groupsByBare] = [groupBy(unlisted, bare), groupBy(boundGroups, bare)];
  const likelyGroup = (name: string) => {
    const near = groupsByBare.get(bare(name))?.[0] ?? name.split(/\s*[,;|\n]\s*/).find((part) => boundGroups.has(part));
    const typo = near ?? likelyWord(name, boundGroups);
    // team-1 and team-2 are two teams.
    return near ?? (typo && withoutDigits(typo) !== withoutDigits(name) ? typo : undefined);
  };
  const paired = (names: Iterable<string>, likely: (name: string) => string[] | string | undefined): Pairs =>
    [...names].flatMap((name) => [likely(name) ?? []].flat().map((other): Pairs[number] => [name, other]));
  return {
    groups: paired(ownGroups, (name) => (boundGroups.has(name) ? undefined : likelyGroup(name))),
    users: paired(ownUsers, (name) => (boundUsers.has(name) ? undefined : usersByBare.get(bare(name)))),
    templates: paired(ownUsers, (name) =>
      PLACEHOLDER.test(name)
        ? unique([...boundUsers, ...ownUsers]).filter((each) => !PLACEHOLDER.test(each) && fits(name, each))
        : undefined,
    ),
  };
});

const IGNORED_WORDS: Record<IgnoredEntry['why'], string> = {
  repeated: 'a later entry for the same ARN overrides them',
  unmatchable: 'a login is matched by its role’s ARN without a path, a session or a wildcard',
  invalid: 'the authenticator takes only a rolearn under mapRoles, and a userarn under mapUsers',
  sso: 'Grantmap does not read sso, which works only where the authenticator has that feature on',
  accessEntry: 'an access entry for the same principal overrides them',
};

const ignoredWarnings = (ignored: IgnoredEntry[] = []): Warning[] =>
  Array.from(
    groupBy(ignored, ({ why }) => why),
    ([why, same]) => ({
      text: `These entries of aws-auth are ignored, because ${IGNORED_WORDS[why]}: ${listed(
        same.map(({ name, user }) => (user && user !== name ? `${name} as “${user}”` : name)),
        5,
      )}.`,
    }),
  );

/** Where the members file may not say what was meant. Stand-ins are never near each other, so it goes by real names. */
export function memberWarnings({ cluster, hiding }: QueryContext): Warning[] {
  if (!cluster.assumptions.members) return [];
  const { groups, users, templates } = doubtsOf(hiding?.real ?? cluster);
  const quoted = (name: string) => `“${hiding ? hiding.standIns.name(name) : name}”`;
  const warn = (pairs: Pairs, link: string, sentence: (list: string) => string): Warning[] =>
    pairs.length
      ? [
          {
            text: sentence(
              listed(
                pairs.map((pair) => pair.map(quoted).join(link)),
                5,
              ),
            ),
          },
        ]
      : [];
  const groupless = cluster.assumptions.members.users
    .filter((each) => !each.groups.length)
    .map(({ user }) => quoted(user));
  const lacking = `The members file gives no group for ${listed(groupless)}. If its cells are merged, repeat the group in each row.`;
  return [
    ...ignoredWarnings(cluster.assumptions.members.ignored),
    ...(groupless.length && cluster.assumptions.members.format === 'csv' ? [{ text: lacking }] : []),
    ...warn(
      groups,
      ' looks like ',
      (list) => `The members file has groups that no binding names, so they give their members nothing: ${list}.`,
    ),
    ...warn(
      users,
      ' looks like ',
      (list) =>
        `The members file spells some users differently from the bindings, so each counts as two people: ${list}.`,
    ),
    ...warn(
      templates,
      ' can become ',
      (list) =>
        `In aws-auth, ${list}. Whoever assumes that IAM role may be able to choose the name, and then holds the rights of both rows.`,
    ),
  ];
}
