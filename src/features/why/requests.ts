import { iamWarnings } from '../../answers/cloud';
import { allOf, decideFor, isDenied, type Trace } from '../../apiserver/chain';
import type { Cluster } from '../../apiserver/cluster';
import { credentialsOf, identityOf, isPerson } from '../../apiserver/identity';
import { canCarryName, describeScope, describeTarget, type Request } from '../../apiserver/match';
import type { Identity } from '../../apiserver/plugins';
import { exists } from '../../apiserver/principals';
import { present, sortBy, unique } from '../../model/collections';
import { consultApart } from '../../model/gaps';
import { describeRef, isSameRef, type Ref, ref } from '../../model/ref';
import { canonical, isAnonymous, seedOfGardenlet, user } from '../../model/subjects';
import { listed } from '../../model/text';
import type { Cell, Section, Warning } from '../../model/view';
import { AUTHENTICATED, NODE_PREFIX } from '../../model/wellKnown';
import { clientOf, ifAuthorizerOn } from '../../plugins/gardener/clients';
import { policyFor } from '../../plugins/gardener/policy';
import { bindingGrants } from '../../plugins/rbac/authorizer';
import { resolveResource } from '../../plugins/rbac/resolveResource';
import { besides, ONLY_THESE_MANIFESTS, reasonsOf } from '../access/canI';
import { outcomeOf } from '../access/nearbyAnswers';
import { nearMissesOf } from '../access/nearGrants';
import { identityCell, mentionsOf } from '../access/reasonLinks';
import { isSpellable } from '../usage/needs/smallerRole';
import { type Diagnosis, type Given, STAGE_VERDICTS } from './diagnosis';
import { grantFix, ownRoleFixes } from './grantFixes';
import type { RequestRefusal } from './refusal';

/** The older form leaves out the core group, and a retyped message may leave out any. */
export function withGroup(cluster: Cluster, request: Request): Request {
  if (request.group !== undefined || request.path !== undefined) return request;
  const { group, resource } = consultApart(() => resolveResource(cluster, request.resource ?? '', request.verb)).value;
  return { ...request, group: resource === request.resource ? group : '' };
}

/** Manifests leave out much that exists, so only a cluster's own objects show this. */
export const isAbsent = (cluster: Cluster, target: Ref): boolean =>
  consultApart(() => cluster.coverage.showsStored('Namespace') && cluster.lacks(target)).value;

/** A message from another cluster, or from before a deletion, would otherwise get an answer that looks sure. */
export const absenceWarnings = (cluster: Cluster, subject: Ref, namespace: string | undefined): Warning[] =>
  [subject.kind === 'ServiceAccount' && subject, namespace && ref('Namespace', namespace)]
    .filter(present)
    .filter((each) => isAbsent(cluster, each))
    .map((each) => ({
      text: `This cluster has no ${describeRef(each)}. Check that the message comes from this cluster.`,
    }));

function isForSeedAuthorizer(cluster: Cluster, subject: Ref, identity: Identity, request: Request): boolean {
  if (!cluster.isGarden) return Boolean(seedOfGardenlet(subject));
  const client = ifAuthorizerOn(cluster, clientOf(cluster, identity));
  return Boolean(client && (!client.isExtension || policyFor(client, request)));
}

/** Says why a role is the wrong remedy, where it is. */
function objectionTo(subject: Ref, { isOverruled }: RequestRefusal, trace: Trace, isOfSeed: boolean) {
  if (isOverruled) return 'The cluster’s provider forbids this request, and no role overrides that.';
  if (isDenied(trace)) return 'No role helps, because the token itself is limited. Use a token with a wider scope.';
  if (isAnonymous(subject) || !subject.name)
    return 'The request carried no credentials. Give the client a token or a certificate: a role for system:anonymous would open this to anyone.';
  if (isOfSeed)
    return 'A role would bypass the seed authorizer, so none is offered. Check that the object belongs to this Seed, and that the gardenlet is no newer than Gardener.';
  if (subject.name.startsWith(NODE_PREFIX))
    return 'A role would bypass the Node authorizer, so none is offered. Check that a pod on this node uses the object.';
  return undefined;
}

function assumptionsOf(
  cluster: Cluster,
  identity: Identity,
  subject: Ref,
  request: Request,
  couldGroupHelp: boolean,
): Section {
  const isOfPerson = isPerson(subject);
  const groups = isOfPerson && couldGroupHelp ? besides(cluster, identity, [request]).groups : [];
  const further = groups.length
    ? ` It would be allowed for a member of ${listed(groups.map(describeRef), 5, 'or')}.`
    : '';
  const unseen: Cell = {
    text: `A refusal names no groups, and the cluster does not show those of an identity provider.${further}`,
    mentions: groups.filter((each) => consultApart(() => exists(cluster, each)).value),
  };
  return { title: 'Assumed', items: [identityCell(cluster, identity, false), ...(isOfPerson ? [unseen] : [])] };
}

/** Those that are still missing and still bound are among the near misses. */
function missingRoleCells(cluster: Cluster, { missingRoles, request }: RequestRefusal, identity: Identity): Cell[] {
  const unresolved = bindingGrants.heldIn(cluster, identity, request.namespace).filter(({ role }) => !role);
  return missingRoles
    .filter((role) => !(unresolved.some(({ roleRef }) => isSameRef(roleRef, role)) && cluster.lacks(role)))
    .map((role) => ({
      text: `The message says that a binding referred to ${describeRef(role)}, which did not exist.${cluster.find(role) ? ' It exists now.' : ''}`,
    }));
}

/** The groups that only an audit log shows for a person. They may have left these since. */
function groupsOnlySeen(cluster: Cluster, { user: name, groups }: Identity, given: Given): string[] {
  const from = (isLog: boolean) =>
    cluster.plugins.authenticators
      .filter(({ isSample = false }) => isSample === isLog)
      .flatMap(({ logins }) => logins?.(cluster) ?? [])
      .flatMap((login) => (login.user === name ? login.groups : []));
  const [seen, listedNow] = [from(true), [...from(false), ...given.groups]];
  return groups.filter((each) => seen.includes(each) && !listedNow.includes(each) && !each.startsWith(AUTHENTICATED));
}

const WITH_WATCH = 'An informer asks, which needs both list and watch.';

export function diagnoseRequest(cluster: Cluster, refusal: RequestRefusal, given: Given): Diagnosis {
  const subject = canonical(user(refusal.user));
  const asked = withGroup(cluster, refusal.request);
  const identify = (): Identity => {
    const own = identityOf(cluster, subject);
    const groups = isPerson(subject) ? unique([...given.groups, ...own.groups]) : own.groups;
    return { ...own, groups, ...(refusal.scopes && { scopes: refusal.scopes }) };
  };
  const names = refusal.names.length && canCarryName(asked) ? refusal.names : [undefined];
  const tried = (verb: string) =>
    names.map((name) => ({
      request: { ...asked, verb, name },
      ...decideFor(cluster, identify, { ...asked, verb, name }),
    }));
  const lacking = (verbs: string[]) =>
    verbs.flatMap(tried).flatMap(({ request, trace }) => (trace.authorized === 'yes' ? [] : request));
  const all = sortBy(tried(asked.verb), ({ trace }) => ['no', 'unknown', 'yes'].indexOf(trace.authorized));
  const { request, trace, identity } = all[0] as (typeof all)[number];

  const isOfSeed = isForSeedAuthorizer(cluster, subject, identity, request);
  // What only a provider or another platform decides cannot be checked here.
  const isUnchecked =
    refusal.isOverruled || (refusal.scopes && !cluster.isOpenShift) || (isOfSeed && !cluster.isGarden);
  // Several credentials can log in under one name, each with groups of its own.
  const isAllowedWithOne = credentialsOf(cluster, refusal.user).some(
    (each) => outcomeOf(cluster, () => identityOf(cluster, each), [request]) === 'yes',
  );
  const past = isPerson(subject) && trace.authorized === 'yes' ? groupsOnlySeen(cluster, identity, given) : [];
  const withoutPast = () => ({ ...identity, groups: identity.groups.filter((each) => !past.includes(each)) });
  const restsOnPast = past.length > 0 && all.some((each) => outcomeOf(cluster, withoutPast, [each.request]) !== 'yes');
  const authorized =
    isUnchecked || restsOnPast || (isAllowedWithOne && trace.authorized === 'no') ? 'unknown' : trace.authorized;
  const admission = authorized === 'yes' ? Object.values(trace.admission).filter((each) => each.outcome !== 'yes') : [];
  const outcome = allOf([authorized, ...admission.map((each) => each.outcome)]);
  const refuser = admission.find((each) => each.outcome === 'no');
  const stage = isOfSeed
    ? 'Seed authorizer'
    : isDenied(trace)
      ? 'OAuth scopes'
      : refusal.isOverruled
        ? 'The provider'
        : 'RBAC';

  const objection = authorized === 'yes' ? undefined : objectionTo(subject, refusal, trace, isOfSeed);
  const advice =
    objection ??
    (restsOnPast
      ? `Check at the identity provider whether they are still in ${listed(past, 5, 'or')}. If so, add that group and check again.`
      : undefined);
  const canGrant = !advice && !isOfSeed && !isUnchecked && isSpellable(asked);
  const least = canGrant ? lacking(refusal.isInformer ? ['list', 'watch'] : [asked.verb]) : [];
  const lack = least.length ? { subject, permissions: least } : undefined;
  const watching = lack && asked.verb === 'list' && !refusal.isInformer ? lacking(['list', 'watch']) : [];
  const unnamed = names[0] ? unique(least.map(({ verb }) => verb)).map((verb) => ({ ...asked, verb })) : [];
  const wider = [watching.length > least.length && watching, unnamed.length > 0 && unnamed].filter(present);

  const near = authorized === 'yes' || advice ? [] : nearMissesOf(cluster, identity, request);
  const nearly = [...near, ...missingRoleCells(cluster, refusal, identity)];
  const mentions = mentionsOf(cluster, [trace], []);
  const isHalfWay = authorized === 'yes' && lack;
  const what = `${asked.verb} ${describeTarget(asked)}${names[0] ? ` named ${listed(refusal.names)}` : ''}`;
  const can = { yes: 'can', no: 'cannot', unknown: 'could not' }[outcome];
  const reasons = isUnchecked
    ? ['This cluster’s objects do not show what that authorizer decides.']
    : [
        ...reasonsOf(trace),
        restsOnPast && 'That takes a group which only the audit log shows for them, and they may have left it since.',
        trace.authorized === 'no' &&
          isAllowedWithOne &&
          'Several credentials log in under this name, and at least one is allowed.',
        authorized === 'no' && cluster.snapshot.source.type === 'manifests' && ONLY_THESE_MANIFESTS,
      ];
  const sections: (Section | false)[] = [
    {
      title: stage,
      verdict: STAGE_VERDICTS[authorized],
      items: reasons.filter(present).map((text) => ({ text, mentions })),
    },
    ...admission.map(({ by, outcome: own, why }) => ({ title: by.title, verdict: STAGE_VERDICTS[own], text: why })),
    nearly.length > 0 && { title: 'What nearly matched', items: nearly },
    assumptionsOf(cluster, identity, subject, request, authorized !== 'yes' && !advice),
  ];
  return {
    refusal,
    cause:
      authorized === 'yes' && !refuser
        ? 'allowed-now'
        : isOfSeed || refuser?.by.id.startsWith('seed')
          ? 'seed'
          : 'rbac',
    outcome,
    verdict: isHalfWay ? { text: `allowed now, but ${least[0]?.verb} is not`, tone: 'warn' } : undefined,
    summary: `${describeRef(subject)} ${can} ${what}${asked.path ? '' : ` ${describeScope(asked.namespace)}`}`,
    stage: refuser?.by.title ?? stage,
    sections: sections.filter(present),
    warnings: [
      ...absenceWarnings(cluster, subject, asked.namespace),
      ...(isPerson(subject) && authorized === 'unknown' ? iamWarnings(cluster) : []),
    ],
    fixes: lack
      ? [
          grantFix(cluster, 'least', lack, refusal.isInformer ? WITH_WATCH : undefined),
          ...ownRoleFixes(cluster, lack),
          ...wider.map((permissions, index) => grantFix(cluster, `wider-${index}`, { subject, permissions })),
        ]
      : [],
    lack,
    advice,
    open: isPerson(subject) ? 'groups' : undefined,
  };
}
