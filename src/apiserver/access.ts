import { cached, groupBy, unique } from '../model/collections';
import { memoize } from '../model/memoize';
import type { Rule } from '../model/objects';
import { isSameRef, type Ref } from '../model/ref';
import { admit, decide } from './chain';
import type { Cluster } from './cluster';
import { type Grant, mayAllow, narrowed, type PluginName } from './grant';
import { lookupsOf } from './grantLookups';
import { identityOf } from './identity';
import { allows, canCarryName, matchesAnyName, namesOf, type Request } from './match';
import type { Authorizer } from './plugins';
import { canBeNamespaced } from './resources';

/** One way in which one subject may make some requests. */
export interface Access {
  subject: Ref;
  by: PluginName;
  requests: Request[];
  /** Set where a listed grant gives it. Its rules are empty where the role was not read. */
  grant?: Grant;
  /** Says why it holds, where no role does. */
  why?: string;
  /** It may or may not allow them. */
  isUnknown?: true;
  /** Set where it reaches only some names, though the question named none. */
  onlyNames?: string[];
  /** Set where it holds in one namespace, though the question was about all. */
  onlyIn?: string;
  /** Set where it holds for only some such requests in another way, in words that follow "only". */
  onlyIf?: string;
}

export const isLimited = ({ onlyNames, onlyIn, onlyIf }: Access): boolean => Boolean(onlyNames || onlyIn || onlyIf);

export const isWhole = (access: Access): boolean => !access.isUnknown && !isLimited(access);

/** Requests that some rules allow under one and the same limit. */
interface Match {
  requests: Request[];
  rules: Rule[];
  onlyNames?: string[];
}

function matchOne(all: Rule[], request: Request): Match[] {
  const rules = all.filter((rule) => allows(rule, request));
  if (rules.length) return [{ requests: [request], rules }];
  const named = request.name || !canCarryName(request) ? [] : all.filter((rule) => matchesAnyName(rule, request));
  const onlyNames = unique(named.flatMap((rule) => namesOf(rule) ?? []));
  return named.length ? [{ requests: [request], rules: named, onlyNames }] : [];
}

/** A limit belongs to its verb: a role may list every Secret and get only one. */
function matchAll(all: Rule[], requests: Request[]): Match[] {
  const rules = all.filter((rule) => requests.some((request) => matchesAnyName(rule, request)));
  if (!rules.length) return [];
  const byLimit = groupBy(
    requests.flatMap((request) => matchOne(rules, request)),
    ({ onlyNames }) => JSON.stringify(onlyNames?.toSorted()),
  );
  return Array.from(byLimit.values(), (same) => ({
    requests: same.flatMap((each) => each.requests),
    rules: unique(same.flatMap((each) => each.rules)),
    onlyNames: same[0]?.onlyNames,
  }));
}

/** What some grants allow of the requests, which name at most one namespace. */
export function accessAmong(cluster: Cluster, grants: Grant[], requests: Request[]): Access[] {
  const asked = requests.find(({ namespace }) => namespace)?.namespace;
  const here = requests.filter(({ namespace }) => namespace);
  const anywhere = requests.filter((request) => !request.namespace && canBeNamespaced(cluster, request));
  // Rules are matched once for each list of requests, however many namespaces bind them.
  const known = new Map<Request[], Map<Rule[], Match[]>>();
  const found: Access[] = [];
  for (const grant of grants) {
    const { subject, by, why, namespace, rules } = grant;
    const wanted = !namespace ? requests : namespace === asked ? here : anywhere;
    const onlyIn = wanted === anywhere ? namespace : undefined;
    const matches = cached(
      cached(known, wanted, () => new Map()),
      rules,
      () => matchAll(rules, wanted),
    );
    for (const { requests: allowed, rules: allowing, onlyNames } of matches)
      found.push({ subject, by, why, requests: allowed, grant: narrowed(grant, allowing), onlyNames, onlyIn });
    if (!matches.length && wanted.some((request) => mayAllow(grant, request)))
      found.push({ subject, by, requests: wanted, grant: narrowed(grant, []), onlyIn, isUnknown: true });
  }
  return found;
}

const lookups = memoize((authorizer: Authorizer) => lookupsOf(authorizer));

/** `brief` leaves out what an authorizer must search for, and `unlimited` also what holds only in other namespaces. */
type Listing = 'brief' | 'unlimited';

function listedAccess(cluster: Cluster, authorizer: Authorizer, requests: Request[], listing?: Listing): Access[] {
  const { all, applyingIn } = lookups(authorizer);
  const isAnywhere = requests.some((request) => !request.namespace && canBeNamespaced(cluster, request));
  const asked = requests.find(({ namespace }) => namespace)?.namespace;
  // Looking them up notes the gaps of every namespace, which count even where its grants do not.
  const anywhere = isAnywhere ? all(cluster) : undefined;
  const grants = anywhere && listing !== 'unlimited' ? anywhere : applyingIn(cluster, asked);
  return accessAmong(cluster, grants, requests);
}

/** The part of an access that no earlier authorizer denies. */
function undenied(cluster: Cluster, access: Access): Access[] {
  const identity = identityOf(cluster, access.subject);
  const outcomes = access.requests.map((request) => {
    const whole = {
      ...request,
      name: request.name ?? access.onlyNames?.[0],
      namespace: request.namespace ?? access.onlyIn,
    };
    const { authorized, decisions } = decide(cluster, identity, whole);
    return decisions[access.by.id]?.outcome === 'yes' ? authorized : 'yes';
  });
  const requests = access.requests.filter((_, index) => outcomes[index] !== 'no');
  return requests.length ? [{ ...access, requests, ...(!outcomes.includes('yes') && { isUnknown: true }) }] : [];
}

/** Everyone whom some authorizer lets make one of the requests, wholly, in part or perhaps. */
export function accessTo(
  cluster: Cluster,
  requests: Request[],
  listing?: Listing,
  asked = cluster.plugins.authorizers,
): Access[] {
  const { authorizers } = cluster.plugins;
  const listed = asked.flatMap(
    (each) => each.accessTo?.(cluster, requests, Boolean(listing)) ?? listedAccess(cluster, each, requests, listing),
  );
  const mayBeDenied = authorizers.some(({ mayDeny, onlyNarrowsTokens }) => mayDeny && !onlyNarrowsTokens);
  const all = mayBeDenied ? listed.flatMap((each) => undenied(cluster, each)) : listed;
  // Where a binding already shows that system:masters may, one entry for it is enough.
  const isRepeated = ({ subject, grant }: Access) =>
    grant &&
    !grant.source &&
    all.some((each) => each.grant?.source && isSameRef(each.subject, subject) && isWhole(each));
  return all.filter((access) => !isRepeated(access));
}

/** Those who may, or perhaps may, for every name that was left open, and whom admission does not then hold back. */
export function unlimitedAccessTo(cluster: Cluster, requests: Request[], asked?: Authorizer[]): Access[] {
  const passes = ({ subject }: Access, request: Request) =>
    Object.values(admit(cluster, { caller: identityOf(cluster, subject), request })).every(
      ({ allowed, blockedBy }) => allowed || blockedBy,
    );
  // An authorizer that lists no grant for an access has an admission plugin to narrow it.
  return accessTo(cluster, requests, 'unlimited', asked).filter(
    (access) => !isLimited(access) && (access.grant || access.requests.some((each) => passes(access, each))),
  );
}
