import type { Access } from '../../apiserver/access';
import type { Cluster } from '../../apiserver/cluster';
import { listerOf } from '../../apiserver/grantLookups';
import { canCarryName, type Request } from '../../apiserver/match';
import { type Authorizer, decisionOf } from '../../apiserver/plugins';
import { canBeNamespaced } from '../../apiserver/resources';
import { cached, present, uniqueBy } from '../../model/collections';
import { fullName, type Ref, ref, refKey } from '../../model/ref';
import { authorizedClients, clientOf, ifAuthorizerOn, type SeedClient } from './clients';
import { isGoverned, policyFor, type ResourcePolicy } from './policy';
import { reachedBy } from './referenceGraph';
import { describeSelector, ruleWithoutGraph, seedVerdictOn } from './seedAuthorizer';
import { namedSeedGrants, SEED_AUTHORIZER, standingSeedGrants } from './seedRights';

type Part = Omit<Access, 'subject' | 'by' | 'requests'>;

/** The names and namespaces that the request leaves open, and for which it is allowed. */
function byTarget(cluster: Cluster, client: SeedClient, policy: ResourcePolicy, request: Request): Part[] {
  const isNamespaced = policy.kind !== 'Namespace' && canBeNamespaced(cluster, request);
  const isAsked = ({ name = request.name, namespace = request.namespace }: Partial<Ref>) =>
    name === (request.name ?? name) && (!isNamespaced || namespace === (request.namespace ?? namespace));
  const rule = (target: Partial<Ref>) => ruleWithoutGraph(cluster, client, policy, { ...request, ...target });
  const specials = [
    ...policy.special.map(({ target }) => target(client.seed)),
    ...(policy.onlyIn ? [{ namespace: policy.onlyIn }] : []),
  ].filter((target: Partial<Ref>) => isAsked(target) && rule(target)?.allowed) as Partial<Ref>[];
  const wide = specials
    .filter(({ name }) => !name)
    .map(({ namespace }) => ({ onlyIn: namespace, why: rule({ namespace })?.why }));
  const isByGraph =
    canCarryName(request) &&
    !rule({ name: '?', namespace: policy.onlyIn || undefined }) &&
    (isNamespaced || !request.name);
  const reached = isByGraph && !(request.name && request.namespace) ? reachedBy(cluster, client.seed, policy.kind) : [];
  const targets = uniqueBy(
    [
      ...reached.map(({ vertex }) => vertex).filter((each) => isAsked(each) && !rule(each)),
      ...specials.flatMap(({ name, namespace }) =>
        name && canCarryName(request) ? ref(policy.kind, name, namespace) : [],
      ),
    ],
    refKey,
  );
  const why = `It allows the ${policy.resource} that lead to Seed ${client.seed}. Ask about one for its chain of references.`;
  if (request.name)
    return [
      ...wide,
      ...targets.map(({ namespace }) => ({
        onlyIn: namespace,
        why: seedVerdictOn(cluster, client, { ...request, namespace }).why,
      })),
    ];
  const onlyNames = targets.map((each) => (request.namespace ? each.name : fullName(each)));
  return onlyNames.length ? [...wide, { onlyNames, why }] : wide;
}

/** What no list of names could spell out. */
function byCondition(cluster: Cluster, client: SeedClient, policy: ResourcePolicy, request: Request): Part[] {
  const { verb } = request;
  const isInReach =
    !request.name &&
    !ruleWithoutGraph(
      cluster,
      client,
      { ...policy, selector: undefined },
      { ...request, name: '?', namespace: request.namespace ?? (policy.onlyIn || undefined) },
    );
  const selector = describeSelector(policy, client.seed);
  return [
    isInReach &&
      verb === 'delete' &&
      policy.kind !== 'Seed' && {
        onlyIf: 'those that nothing refers to',
        why: `It allows deleting any ${policy.kind} that no Gardener object refers to.`,
      },
    isInReach &&
      policy.selector &&
      (verb === 'list' || verb === 'watch') && {
        onlyIf: policy.selector === 'label' ? 'with a selector, which can match all' : `with ${selector}`,
        why:
          policy.selector === 'label'
            ? `It allows any selector that matches the label ${selector}, even one like !x that matches every object.`
            : `It allows a list or watch with the field selector ${selector}.`,
      },
  ].filter(present);
}

function partsOf(cluster: Cluster, client: SeedClient, request: Request, isBrief?: boolean): Part[] {
  const { allowed, why } = seedVerdictOn(cluster, client, request);
  if (allowed !== false) return [{ why, ...(!allowed && { isUnknown: true }) }];
  const policy = policyFor(client, request);
  return policy && !isBrief ? [byTarget, byCondition].flatMap((parts) => parts(cluster, client, policy, request)) : [];
}

export const seedAuthorizer: Authorizer = {
  ...SEED_AUTHORIZER,
  ...listerOf(standingSeedGrants),
  grantsByReference: namedSeedGrants,
  authorize(cluster, caller, request) {
    const client = ifAuthorizerOn(cluster, clientOf(cluster, caller));
    return client && decisionOf(seedVerdictOn(cluster, client, request));
  },
  accessTo(cluster, requests, isBrief) {
    const governed = requests.filter(isGoverned);
    const known = new Map<SeedClient, Omit<Access, 'subject'>[]>();
    // Verbs that are allowed alike share an entry.
    const accessOf = (client: SeedClient) => {
      const alike = new Map<string, Omit<Access, 'subject'>>();
      for (const request of governed)
        for (const part of partsOf(cluster, client, request, isBrief))
          cached(alike, JSON.stringify(part), () => ({
            ...part,
            by: SEED_AUTHORIZER,
            requests: [] as Request[],
          })).requests.push(request);
      return [...alike.values()];
    };
    return (governed.length ? authorizedClients(cluster) : []).flatMap(({ subject, client }) =>
      cached(known, client, () => accessOf(client)).map((access) => ({ ...access, subject })),
    );
  },
};
