import { cached, firstOf } from '../../../model/collections';
import type { Scc } from '../../../model/objects';
import type { PodTemplate, Volume } from '../../../model/pod';
import { REQUIRED_SCC_ANNOTATION } from '../../../model/wellKnown';
import { podParts } from '../../podSecurity/check';
import type { SccGrant } from '../grants';
import { type Allocation, isOrdinary } from './allocation';
import { whyInvalid } from './invalidPod';
import type { Attempt } from './tryScc';
import { faultOf, fits, tryScc } from './tryScc';

/** All that admission looks at for one pod. */
export interface PodRequest {
  template: PodTemplate;
  /** Whether a token volume is added to the pod on its way. */
  getsToken: boolean;
  allocation: Allocation;
  /** Every SCC, in admission's order. */
  sccs: Scc[];
  /** Those of the pod's account and of its creator. */
  grants: SccGrant[];
}

export interface PickedScc {
  /** None where the pod is refused. */
  admitted?: Scc;
  /** Set where the pod is refused, but not for want of an SCC that fits. */
  error?: string;
  /** An SCC took the pod, and the API's validation then refuses it. No further SCC is tried. */
  isInvalid?: true;
}

const TOKEN_VOLUME: Volume = {
  name: 'kube-api-access',
  projected: { sources: [{ serviceAccountToken: { path: 'token' } }] },
};

export function attemptWith({ template, getsToken, allocation }: PodRequest, scc: Scc): Attempt {
  const volumes = [...(template.spec?.volumes ?? []), TOKEN_VOLUME];
  return tryScc(
    getsToken ? { metadata: template.metadata, spec: { ...template.spec, volumes } } : template,
    scc,
    allocation,
  );
}

const ID_FIELDS = ['runAsUser', 'fsGroup', 'supplementalGroups', 'seLinuxOptions'] as const;

const setsIds = (template: PodTemplate): boolean =>
  podParts(template).owners.some(({ context }) => ID_FIELDS.some((field) => context[field] !== undefined));

const [MOST_RECENT, MOST_TRIED] = [500, 16];
const recent = new Map<PodTemplate, { hasIds: boolean; tried: { request: PodRequest; attempt: Attempt }[] }>();

/**
 * An attempt with the same verdict and Pod Security level, though maybe with the ids of another namespace. Namespaces
 * repeat a few templates, and one that sets no id or SELinux option fares alike under every ordinary allocation.
 */
export function attemptLike(request: PodRequest, scc: Scc): Attempt {
  const { template, getsToken, allocation } = request;
  if (recent.size >= MOST_RECENT) recent.clear();
  const { hasIds, tried } = cached(recent, template, () => ({ hasIds: setsIds(template), tried: [] }));
  const isAlike = (other: Allocation) =>
    other === allocation || (!hasIds && isOrdinary(other) && isOrdinary(allocation));
  const known = tried.find(
    (each) => each.attempt.scc === scc && each.request.getsToken === getsToken && isAlike(each.request.allocation),
  );
  if (known) return known.attempt;
  const attempt = attemptWith(request, scc);
  tried.unshift({ request, attempt });
  tried.splice(MOST_TRIED);
  return attempt;
}

export const requiredSccOf = ({ metadata }: PodTemplate): string | undefined =>
  metadata?.annotations?.[REQUIRED_SCC_ANNOTATION] || undefined;

export const usableSccs = ({ sccs, grants }: PodRequest): Scc[] =>
  sccs.filter((scc) => grants.some((grant) => grant.scc === scc));

export const firstFitting = (request: PodRequest, sccs: Scc[]): Attempt | undefined =>
  firstOf(sccs, (scc) => {
    const attempt = attemptWith(request, scc);
    return fits(attempt) ? attempt : undefined;
  });

/** The first usable SCC that fits. */
export function pickScc(request: PodRequest): PickedScc {
  const required = requiredSccOf(request.template);
  const isWanted = ({ metadata }: Scc) => !required || metadata.name === required;
  const candidates = usableSccs(request).filter(isWanted);
  if (required && !candidates.length)
    return {
      error: `it requires SCC ${required}, which ${request.sccs.some(isWanted) ? 'its account may not use' : 'does not exist'}`,
    };
  // Admission sets up every SCC before it asks who may use them, so one broken SCC stops all pods.
  const broken = request.sccs.find((scc) => isWanted(scc) && faultOf(scc));
  if (broken) return { error: `SCC ${broken.metadata.name} cannot be set up, as ${faultOf(broken)}` };
  const admitted = candidates.find((scc) => fits(attemptLike(request, scc)));
  const error = admitted && whyInvalid(attemptLike(request, admitted));
  return error ? { error, isInvalid: true } : { admitted };
}

/** Every SCC that would fit, usable or not. */
export const fittingSccs = (request: PodRequest): Scc[] =>
  request.sccs.filter((scc) => fits(attemptLike(request, scc)));
