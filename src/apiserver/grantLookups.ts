import { groupBy, joined, present, unique } from '../model/collections';
import { derive, deriveEach } from '../model/derive';
import { consultApart, noteGaps } from '../model/gaps';
import type { Ref } from '../model/ref';
import { stepwise } from '../model/steps';
import type { Cluster } from './cluster';
import type { Grant } from './grant';
import type { Identity } from './plugins';
import { heldAmong, SubjectIndex } from './subjectIndex';

interface Listed extends Pick<Grant, 'subject' | 'namespace' | 'unread' | 'assumed'> {}

/** Grants are listed by scope, so that a change in one namespace leaves the lists of the others standing. */
export interface GrantLister<G extends Listed> {
  /** Those that hold in exactly this namespace, or without one, cluster-wide. */
  grants(cluster: Cluster, namespace: string | undefined): G[];
  /** The namespaces in which it has any. */
  namespaces?(cluster: Cluster): string[];
}

/** For an authorizer that works out all of its grants at once. */
export function listerOf(all: (cluster: Cluster) => Grant[]): Required<GrantLister<Grant>> {
  const byScope = derive((cluster: Cluster) => groupBy(all(cluster), ({ namespace }) => namespace));
  return {
    grants: (cluster, namespace) => byScope(cluster).get(namespace) ?? [],
    namespaces: (cluster) => [...byScope(cluster).keys()].filter(present),
  };
}

/** A role that was not read is a gap only for the answers that meet it. */
function noted<G extends Listed>(found: G[]): G[] {
  for (const { unread, assumed } of found) if (unread || assumed) noteGaps(unread ?? assumed?.gaps ?? []);
  return found;
}

/** The ways to look up by scope what a lister lists. */
export function lookupsOf<G extends Listed>(lister: GrantLister<G>) {
  const inScope = deriveEach((cluster: Cluster, namespace: string | undefined) => lister.grants(cluster, namespace));
  const everywhere = derive((cluster: Cluster) =>
    joined([undefined, ...unique(lister.namespaces?.(cluster) ?? []).sort()].map((scope) => inScope(cluster, scope))),
  );
  return {
    inScope,
    everywhere,
    all: derive((cluster: Cluster) => noted(everywhere(cluster))),
    /** The cluster-wide ones and a namespace's own. */
    applyingIn: (cluster: Cluster, namespace: string | undefined): G[] =>
      noted(inScope(cluster, undefined).concat(namespace ? inScope(cluster, namespace) : [])),
    /** What an identity holds in a namespace, by its name or its groups. */
    heldIn(cluster: Cluster, identity: Identity, namespace: string | undefined): G[] {
      const wide = heldAmong(inScope(cluster, undefined), identity);
      return noted(namespace ? heldAmong(inScope(cluster, namespace), identity).concat(wide) : wide);
    },
  };
}

/** What all of a cluster's authorizers list. Every answer about who holds what starts here. */
export const {
  inScope: grantsInScope,
  all: allGrants,
  applyingIn: grantsIn,
  heldIn: grantsOf,
  everywhere: listedGrants,
} = lookupsOf<Grant>({
  grants: (cluster, namespace) => joined(cluster.plugins.authorizers.map((each) => each.grants(cluster, namespace))),
  namespaces: (cluster) => grantedNamespaces(cluster),
});

const indexing = stepwise();

const index = derive((cluster: Cluster) =>
  indexing(cluster, undefined, (steps) => {
    const built = steps.once(() => new SubjectIndex<Grant>());
    steps.map(listedGrants(cluster), (each) => built.add(each));
    return built;
  }),
);

export const grantsAnywhere = (cluster: Cluster, identity: Identity): Grant[] => noted(index(cluster).held(identity));

export const grantsNaming = (cluster: Cluster, subject: Ref): Grant[] => noted(index(cluster).naming(subject));

/** With the look-ups by subject, for one authorizer's grants. They use the index of all, and note only its own gaps. */
export function authorizerLookups<G extends Grant>(lister: GrantLister<G>, isOwn: (grant: Grant) => grant is G) {
  const byScope = lookupsOf(lister);
  const ownIndex = derive((cluster: Cluster) => {
    byScope.everywhere(cluster);
    return consultApart(() => index(cluster)).value;
  });
  return {
    ...byScope,
    heldAnywhere: (cluster: Cluster, identity: Identity): G[] => noted(ownIndex(cluster).held(identity).filter(isOwn)),
    naming: (cluster: Cluster, subject: Ref): G[] => noted(ownIndex(cluster).naming(subject).filter(isOwn)),
  };
}

export const grantedNamespaces = (cluster: Cluster): string[] =>
  cluster.plugins.authorizers.flatMap((each) => each.namespaces?.(cluster) ?? []);

export const grantsByReference = (cluster: Cluster, subject: Ref, isSensitiveOnly = false): Grant[] =>
  cluster.plugins.authorizers.flatMap((each) => each.grantsByReference?.(cluster, subject, isSensitiveOnly) ?? []);
