import { type Decision, decide, isOnSeeds } from '../../engine/decide';
import { seedOfClient } from '../../engine/gardener/clients';
import { parseSelector } from '../../engine/gardener/labelSelector';
import { seedRestriction } from '../../engine/gardener/seedRestriction';
import { gardenSettings } from '../../engine/gardener/settings';
import { impersonated } from '../../engine/rbac/identity';
import { describeRequest, describeScope } from '../../engine/rbac/match';
import { present } from '../../model/collections';
import type { Review } from '../../model/review';
import { listed } from '../../model/text';
import type { Params, Section } from '../../model/view';
import { describeGrant, grantJson } from '../kit/grants';
import { captionOf, type Scene } from '../kit/scene';
import { requestOf } from './request';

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

export function canI(scene: Scene, params: Params, groups: string[] = params.groups?.match(/[^,\s]+/g) ?? []) {
  const { cluster } = scene;
  const { request, notes } = requestOf(cluster, params);
  const identity = impersonated(cluster, params.as ?? '', groups);
  const decision = decide(cluster, identity, request);
  const reasons = reasonsOf(decision);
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
  const title = `May ${identity.user} ${describeRequest(request)} ${describeScope(request.namespace)}?`;
  const verdict = {
    text: decision.outcome,
    tone: ({ yes: 'info', no: 'muted', unknown: 'unknown' } as const)[decision.outcome],
  };
  const sections: Section[] = [
    { title, verdict, text: `In the groups ${listed(identity.groups, 9)}.`, items: reasons.map((text) => ({ text })) },
  ];
  return {
    caption: captionOf(scene, title, notes, decision.gaps),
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
  { cluster }: Scene,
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
