import type { Cluster } from '../../apiserver/cluster';
import type { Request } from '../../apiserver/match';
import type { Verdict } from '../../apiserver/plugins';
import { consult, mayHoldMore } from '../../model/gaps';
import { selects } from '../../model/labelSelector';
import { describeRef, type Ref, ref } from '../../model/ref';
import { GARDENER_GROUP, SEED_LABEL_PREFIX } from '../../model/wellKnown';
import type { SeedClient } from './clients';
import { policyFor, type ResourcePolicy, type SpecialCase } from './policy';
import { isKnown, pathToSeed } from './referenceGraph';
import { describeReference, type Reference } from './references';
import { describeRelease } from './settings';

export const isOnSeeds = ({ group, resource }: Request): boolean => group === GARDENER_GROUP && resource === 'seeds';

const allow = (why: string): Verdict => ({ allowed: true, why });
const abstain = (why: string): Verdict => ({ allowed: false, why });

function isSpecial({ verbs, target }: SpecialCase, seed: string, request: Request): boolean {
  if (!verbs.includes(request.verb) && !verbs.includes('*')) return false;
  const { name = request.name, namespace = request.namespace } = target(seed);
  return name === request.name && namespace === request.namespace;
}

export const describeSelector = ({ selector }: ResourcePolicy, seed: string): string =>
  typeof selector === 'object' ? `${selector.field}=${seed}` : `${SEED_LABEL_PREFIX}${seed}=true`;

function bySelector(cluster: Cluster, seed: string, policy: ResourcePolicy, request: Request): Verdict {
  const { labelSelector = [], fieldSelector = [] } = request;
  const { selector } = policy;
  const wanted = describeSelector(policy, seed);
  const fits =
    typeof selector === 'object'
      ? fieldSelector.some(
          ({ key, operator, values }) =>
            key === selector.field && operator === 'In' && values?.length === 1 && values[0] === seed,
        )
      : labelSelector.some((term) => selects({ matchExpressions: [term] }, { [SEED_LABEL_PREFIX + seed]: 'true' }));
  if (fits) return allow(`It allows a list or watch whose selector fits ${wanted}.`);
  const { minor = Infinity } = cluster;
  if (minor < 31) return allow(`Kubernetes 1.${minor} passes no selectors on, so it allows every list and watch.`);
  const why = `It allows this list or watch only with a selector that fits ${wanted}`;
  return minor < 34
    ? { allowed: undefined, why: `${why}, unless the server’s AuthorizeWithSelectors gate is off.` }
    : abstain(`${why}.`);
}

/** The verdict, where the request alone decides it. None where the graph does. */
export function ruleWithoutGraph(
  cluster: Cluster,
  { seed, release }: SeedClient,
  policy: ResourcePolicy,
  request: Request,
): Verdict | undefined {
  const { verb, subresource, name, namespace } = request;
  const { resource, always, byGraph, subresources, selector, onlyIn } = policy;
  const special = policy.special.find((each) => isSpecial(each, seed, request));
  if (special) return allow(`It allows ${special.words}.`);
  if (onlyIn && namespace !== onlyIn) return abstain(`It allows requests on ${resource} only in ${onlyIn}.`);
  if (subresource && !subresources.includes(subresource))
    return abstain(`It allows nothing on the subresource ${subresource} of ${resource}.`);
  if (always.includes(verb)) return allow(`In ${describeRelease(release)} it allows ${verb} on all ${resource}.`);
  if (!byGraph.includes(verb)) return abstain(`It does not allow ${verb} on these ${resource}.`);
  const isBySelector = !name || (typeof selector === 'object' && selector.field === 'metadata.name');
  if (selector && isBySelector && (verb === 'list' || verb === 'watch'))
    return bySelector(cluster, seed, policy, request);
  if (!name) return abstain(`It allows ${verb} only on named ${resource} that lead to the caller’s Seed.`);
  return policy.kind === 'CertificateSigningRequest'
    ? { allowed: undefined, why: 'It depends on the certificate request, and those are not read.' }
    : undefined;
}

export const describeChain = (path: Reference[]): string => `${path.map(describeReference).join('; ')}.`;

function byGraph(cluster: Cluster, seed: string, vertex: Ref, verb: string): Verdict {
  const path = pathToSeed(cluster, vertex, seed);
  if (path)
    return {
      allowed: true,
      why: path.length
        ? `${describeRef(vertex)} leads to the caller’s Seed ${seed}. ${describeChain(path)}`
        : 'It is the caller’s own Seed.',
      path: [vertex, ...path.map(({ to }) => to)],
    };
  const { value: isUnknown, gaps } = consult(() => verb === 'delete' && !isKnown(cluster, vertex));
  if (!isUnknown)
    return abstain(`No chain of references leads from ${describeRef(vertex)} to the caller’s Seed ${seed}.`);
  // Deleting a Seed that does not exist does nothing, so what was not read cannot matter.
  return mayHoldMore(gaps) && vertex.kind !== 'Seed'
    ? {
        allowed: undefined,
        why: `It allows deleting a ${vertex.kind} that nothing refers to, and nothing that was read does.`,
      }
    : allow(`It allows deleting a ${vertex.kind} that it does not know: nothing refers to this one.`);
}

/** Gardener's seed authorizer. It only ever allows or abstains. */
export function seedVerdictOn(cluster: Cluster, client: SeedClient, request: Request): Verdict {
  const policy = policyFor(client, request);
  if (!policy) return abstain('It has no rule for this resource.');
  const vertex = ref(policy.kind, request.name ?? '', policy.kind === 'Namespace' ? undefined : request.namespace);
  return ruleWithoutGraph(cluster, client, policy, request) ?? byGraph(cluster, client.seed, vertex, request.verb);
}
