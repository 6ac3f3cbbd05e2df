import { type Decision, decide, isOnSeeds } from '../../engine/decide';
import { seedOfClient } from '../../engine/gardener/clients';
import { parseSelector } from '../../engine/gardener/labelSelector';
import { seedRestriction } from '../../engine/gardener/seedRestriction';
import { gardenSettings } from '../../engine/gardener/settings';
import { impersonated } from '../../engine/rbac/identity';
import { present, sortBy } from '../../model/collections';
import { InputError } from '../../model/errors';
import type { Review } from '../../model/review';
import { account, userNameOf } from '../../model/subjects';
import { listed } from '../../model/text';
import type { Params, Section } from '../../model/view';
import { captionOf, type QueryContext } from '../shared/context';
import { describeGrant, grantJson } from '../shared/grants';
import { questionOf } from './request';

function reasonsOf({ outcome, grants, isSuperuser, seed, gaps, uncovered }: Decision): string[] {
  return [
    isSuperuser && 'Members of system:masters skip authorization.',
    ...grants.map(describeGrant),
    outcome !== 'yes' && `No binding ${gaps.length ? 'that was read ' : ''}grants it.`,
    seed && `Seed authorizer: ${seed.why}`,
    outcome === 'unknown' &&
      gaps.length &&
      `Not read: ${listed(
        gaps.map(({ kind, reason }) => `${kind} (${reason})`),
        9,
      )}.`,
    outcome === 'unknown' && uncovered && `${uncovered} may allow it, and is not modelled.`,
  ].filter(present);
}

export function canI(context: QueryContext, params: Params, groups: string[] = params.groups?.match(/[^,\s]+/g) ?? []) {
  const { cluster } = context;
  const { requests, asks, notes } = questionOf(cluster, params);
  const identity = impersonated(cluster, params.as ?? '', groups);
  // Of a ready-made question's requests, any one is enough.
  const [best] = sortBy(
    requests.map((each) => ({ request: each, decision: decide(cluster, identity, each) })),
    ({ decision }) => ['yes', 'unknown', 'no'].indexOf(decision.outcome),
  );
  if (!best) throw new InputError('To check one user, choose another question, or give a verb and a resource.');
  const { request, decision } = best;
  const reasons = reasonsOf(decision);
  const [namespace, name = ''] = identity.user?.split('/') ?? [];
  if (decision.outcome !== 'yes' && cluster.get('ServiceAccount', name, namespace))
    reasons.push(`This was asked of a user. The service account is ${userNameOf(account(namespace, name))}.`);
  if (
    decision.outcome === 'yes' &&
    cluster.isGarden &&
    isOnSeeds(request) &&
    gardenSettings(cluster).restriction.value
  ) {
    const release = gardenSettings(cluster).release.value;
    const ruling = seedRestriction(cluster, release, seedOfClient(identity, release), request);
    if (ruling?.allowed === false) reasons.push(`But SeedRestriction then refuses it: ${ruling.why}`);
  }
  const title = `May ${identity.user} ${asks}?`;
  const verdict = {
    text: decision.outcome,
    tone: ({ yes: 'info', no: 'muted', unknown: 'unknown' } as const)[decision.outcome],
  };
  const sections: Section[] = [
    { title, verdict, text: `In the groups ${listed(identity.groups, 9)}.`, items: reasons.map((text) => ({ text })) },
  ];
  return {
    caption: captionOf(context, title, notes, decision.gaps),
    outcome: decision.outcome,
    reasons,
    sections,
    json: () => ({
      allowed: decision.outcome === 'yes',
      outcome: decision.outcome,
      identity,
      request,
      reasons,
      grants: decision.grants.map(grantJson),
      gaps: decision.gaps,
    }),
  };
}

/** The status that the API server gives a SubjectAccessReview: for exactly the user, groups and attributes in it. */
export function reviewStatus(
  { cluster }: QueryContext,
  { user, groups = [], resourceAttributes, nonResourceAttributes }: Review,
) {
  const { labelSelector: selector, verb = '', ...attributes } = resourceAttributes ?? {};
  const request = nonResourceAttributes
    ? { verb: nonResourceAttributes.verb ?? '', path: nonResourceAttributes.path ?? '' }
    : {
        ...attributes,
        verb,
        labelSelector: selector?.requirements?.length
          ? selector.requirements
          : parseSelector(selector?.rawSelector ?? ''),
      };
  const decision = decide(cluster, { user, groups }, request);
  const reason = reasonsOf(decision).join(' ');
  return {
    allowed: decision.outcome === 'yes',
    ...(decision.outcome === 'unknown' ? { evaluationError: reason } : { reason }),
  };
}
