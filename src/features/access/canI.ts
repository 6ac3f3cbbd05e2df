import { iamJson, iamNotes, iamWarnings } from '../../answers/cloud';
import { captionOf, type QueryContext } from '../../answers/context';
import { describeGrant, describeUnread, grantJson } from '../../answers/grants';
import { defineQuestion } from '../../answers/question';
import { accessTo, isWhole } from '../../apiserver/access';
import { decideFor, isDenied, type Outcome, type Trace } from '../../apiserver/chain';
import type { Cluster } from '../../apiserver/cluster';
import { credentialsOf, identityOf, impersonated, isPerson } from '../../apiserver/identity';
import type { Request } from '../../apiserver/match';
import type { Identity } from '../../apiserver/plugins';
import { present, sortBy, unique } from '../../model/collections';
import { InputError } from '../../model/errors';
import { consultApart, describeGaps, distinctGaps } from '../../model/gaps';
import { describeRef, fullName, type Ref } from '../../model/ref';
import { assumedNamespace } from '../../model/snapshot';
import { accountOfUser, canonical, group, user, userNameOf } from '../../model/subjects';
import { count, listed } from '../../model/text';
import type { Section, Warning } from '../../model/view';
import { ACCOUNT_USER_PREFIX, ALL_ACCOUNTS } from '../../model/wellKnown';
import { isDefaultSubject } from '../../plugins/rbac/builtIn';
import { describeEscalationLimit } from '../../plugins/rbac/escalation';
import { describeRequests, limitOf } from './accessText';
import { CALLER_PARAMS, isKnownGroup, joinGroups, likelyGroup, likelyUsers, splitGroups, userShownAs } from './caller';
import type { CanIJson } from './json';
import {
  defaultNamespaceWarning,
  listingWarning,
  outcomeOf,
  referenceWarning,
  withSubresourceAnswer,
} from './nearbyAnswers';
import { nearMissesOf } from './nearGrants';
import { suggesting } from './nearMisses';
import { identityCell, mentionsOf } from './reasonLinks';
import { askedOf, REQUEST_PARAMS } from './request';

export function reasonsOf({ authorized, decisions, grants, gaps }: Trace): string[] {
  const unread = distinctGaps(gaps).filter(({ cause }) => cause !== 'assumed');
  const isUnknown = authorized === 'unknown';
  const all = Object.values(decisions);
  return [
    ...grants.map(describeGrant),
    authorized !== 'yes' &&
      !grants.length &&
      (unread.length ? 'No binding was found that grants it.' : 'No binding grants it.'),
    ...(isUnknown ? all.flatMap((each) => each.unread ?? []).map(describeUnread) : []),
    ...all.map(
      ({ by, verdict }) => verdict && (verdict.allowed !== undefined || isUnknown) && `${by.title}: ${verdict.why}`,
    ),
    isUnknown && unread.length && `Not read: ${describeGaps(unread)}.`,
  ].filter(present);
}

const afterwards = ({ authorized, admission }: Trace): string[] =>
  (authorized === 'yes' ? Object.values(admission) : [])
    .filter(({ outcome, blockedBy }) => outcome === 'no' || (outcome === 'unknown' && !blockedBy))
    .map(({ by, outcome, why }) =>
      outcome === 'no' ? `But ${by.title} then refuses it: ${why}` : `${by.title} may then refuse it: ${why}`,
    );

/** What could make a refusal untrue of the real caller, though it is the server's answer for this identity. */
export function besides(cluster: Cluster, identity: Identity, requests: Request[]) {
  const all = consultApart(() => accessTo(cluster, requests)).value;
  const isCaller = ({ kind, name, namespace }: Ref) =>
    kind === 'Group' ? identity.groups.includes(name) : userNameOf({ kind, name, namespace }) === identity.user;
  const limited = all.filter((each) => isCaller(each.subject) && limitOf(each) && !each.isUnknown);
  const groups = all.flatMap((each) =>
    isWhole(each) && !limitOf(each) && each.subject.kind === 'Group' ? each.subject : [],
  );
  const allowing = unique(
    groups.filter((each) => !isDefaultSubject(each) && !each.name.startsWith(ALL_ACCOUNTS)).map(({ name }) => name),
  );
  const texts = [
    limited.length > 0 &&
      `Only part of it is allowed: ${listed(unique(limited.map((each) => `${describeRequests(each.requests)} ${limitOf(each)}`)))}.`,
    isPerson(canonical(user(identity.user ?? ''))) &&
      `Groups from an identity provider are not visible in the cluster.${
        allowing.length
          ? ` The answer is yes for a member of ${listed(
              allowing.map((name) => describeRef(group(name))),
              5,
              'or',
            )}.`
          : ''
      } Add the user’s groups to the question to count them.`,
  ].filter(present);
  return { texts, groups: allowing.map(group) };
}

function callerWarnings(
  { cluster, notices }: QueryContext,
  as: string,
  groups: string[],
  requests: Request[],
  outcome: Outcome,
): Warning[] {
  const [named, assumed] = [accountOfUser(as), assumedNamespace(notices)];
  // This very account, put into the default namespace, is no other to ask about: its answer would be as wrong.
  const misplaced = named && assumed && userNameOf({ ...named, namespace: assumed });
  const likely = likelyUsers(cluster, as)?.filter((each) => each !== misplaced);
  const [only] = likely?.length === 1 ? likely : [];
  const taken = named ? `No service account “${as}” was found.` : `No binding names the user “${as}”.`;
  const forUser = suggesting(taken, 'as', likely ?? []);
  const asMeant =
    only && ` For that one the answer is ${outcomeOf(cluster, () => impersonated(cluster, only, groups), requests)}.`;
  const isWithOwn =
    groups.length > 0 &&
    outcome !== 'yes' &&
    outcomeOf(cluster, () => impersonated(cluster, as, []), requests) === 'yes';
  const namesake = !likely && as.includes('/') && accountOfUser(ACCOUNT_USER_PREFIX + as.replace('/', ':'));
  return [
    namesake &&
      !likelyUsers(cluster, userNameOf(namesake)) &&
      suggesting(`“${as}” was taken as a user, but a service account has the same name.`, 'as', [userNameOf(namesake)]),
    likely && (likely.length > 0 || named) && { ...forUser, text: forUser.text + (asMeant ?? '') },
    likely &&
      isKnownGroup(cluster, as) && {
        text: `“${as}” was taken as a user, but it is a group. Ask about a member of that group instead.`,
        instead: [{ label: `Ask about a member of ${as}`, params: { as: undefined, groups: joinGroups([as]) } }],
      },
    ...groups.map((name) => {
      const near = !isKnownGroup(cluster, name) && likelyGroup(cluster, name);
      return near && suggesting(`No binding names the group “${name}”.`, 'groups', [near]);
    }),
    isWithOwn && {
      text: 'The groups in the question replace the user’s own, as with kubectl. With its own groups the answer is yes.',
      instead: [{ label: 'Ask with its own groups', params: { groups: undefined } }],
    },
  ].filter(present);
}

export const ONLY_THESE_MANIFESTS = 'Only these manifests were checked. Other bindings in the cluster may grant it.';

const TONES = { yes: 'info', no: 'muted', unknown: 'unknown' } as const;

export const canI = defineQuestion({
  params: { ...REQUEST_PARAMS, ...CALLER_PARAMS },
  answer(context, params) {
    const { cluster } = context;
    const { value: requests, brief, notes, warnings } = askedOf(cluster, params);
    const groups = splitGroups(cluster, params.groups ?? '');
    const isAnyMember = !params.as && groups.length > 0;
    const typed = isAnyMember ? `a member of ${listed(groups)}` : (params.as ?? '');
    const as = params.shortAccounts ? userShownAs(cluster, typed) : typed;
    const identify = () => impersonated(cluster, as, groups);
    const traces = requests.map((request) => ({ request, ...decideFor(cluster, identify, request) }));
    const [best] = sortBy(traces, ({ trace }) => ['yes', 'unknown', 'no'].indexOf(trace.authorized));
    if (!best) throw new InputError('A question needs a verb and a resource, such as: get secrets.');
    const { request, trace, identity } = best;
    const credentials = (groups.length ? [] : credentialsOf(cluster, as)).map((each) => ({
      name: each.name,
      outcome: outcomeOf(cluster, () => identityOf(cluster, each), requests),
    }));
    const able = credentials.filter((each) => each.outcome === 'yes').map(({ name }) => name);
    const outcome =
      trace.authorized === 'yes' || !able.length
        ? trace.authorized
        : able.length === credentials.length
          ? 'yes'
          : 'unknown';
    const allowed = traces.filter((each) => each.trace.authorized === 'yes');
    const refused = traces.filter((each) => each.trace.authorized === 'no').map((each) => each.request);
    const further = outcome === 'yes' ? undefined : besides(cluster, identity, requests);
    const near = outcome === 'yes' || isDenied(trace) ? [] : nearMissesOf(cluster, identity, request);
    const explained = allowed.length ? allowed : [best];
    const reasons = unique([
      ...(outcome === trace.authorized
        ? []
        : [
            `${count(credentials.length, 'credential')} log in under this name, with different groups. It is allowed with ${listed(able)}. Ask about one by its ARN.`,
          ]),
      ...explained.flatMap((each) => [...reasonsOf(each.trace), ...afterwards(each.trace)]),
      ...allowed.flatMap((each) => describeEscalationLimit(cluster, identity, each.request) ?? []),
      ...(allowed.length && refused.length && !params.preset ? [`But it cannot ${describeRequests(refused)}.`] : []),
      ...near.map(({ text }) => text),
      ...(further?.texts ?? []),
      ...(outcome === 'no' && cluster.snapshot.source.type === 'manifests' ? [ONLY_THESE_MANIFESTS] : []),
    ]);
    const isOfPerson = isPerson(user(as));
    const account = accountOfUser(as);
    const title = `Can ${account ? `service account ${fullName(account)}` : as} ${brief}?`;
    const mentions = mentionsOf(
      cluster,
      explained.map((each) => each.trace),
      [...(further?.groups ?? []), ...near.flatMap((each) => each.mentions ?? [])],
    );
    const verdict = { text: outcome, tone: TONES[outcome] };
    const sections: Section[] = [
      {
        title,
        verdict,
        items: [...reasons.map((text) => ({ text, mentions })), identityCell(cluster, identity, isAnyMember)],
      },
    ];
    return {
      caption: captionOf(
        context,
        title,
        [...notes, ...(isOfPerson && outcome !== 'yes' ? iamNotes(cluster) : [])],
        [
          ...warnings.map((warning) => withSubresourceAnswer(cluster, identify, params, warning)),
          ...(isOfPerson && outcome === 'unknown' ? iamWarnings(cluster) : []),
          ...callerWarnings(context, as, groups, requests, outcome),
          outcome !== 'yes' && defaultNamespaceWarning(context.notices, as, requests),
          outcome !== 'yes' && referenceWarning(cluster, identity, request),
          outcome !== 'yes' && listingWarning(cluster, identify, requests),
        ].filter(present),
      ),
      outcome,
      reasons,
      sections,
      json: (): CanIJson => ({
        allowed: outcome === 'yes',
        outcome,
        identity,
        request,
        reasons,
        grants: trace.grants.map(grantJson),
        ...iamJson(cluster),
      }),
    };
  },
});
