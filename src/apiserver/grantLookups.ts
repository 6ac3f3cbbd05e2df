import { groupBy, present, unique } from '../model/collections';
import { derive, deriveEach } from '../model/derive';
import { noteGaps } from '../model/gaps';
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

/** The ways to look up what a lister lists. */
export function lookupsOf<G extends Listed>(lister: GrantLister<G>) {
  const inScope = deriveEach((cluster: Cluster, namespace: string | undefined) => lister.grants(cluster, namespace));
  const everywhere = derive((cluster: Cluster) =>
    [undefined, ...unique(lister.namespaces?.(cluster) ?? []).sort()].flatMap((scope) => inScope(cluster, scope)),
  );
  const indexing = stepwise();
  const index = derive((cluster: Cluster) =>
    indexing(cluster, undefined, (steps) => {
      const built = steps.once(() => new SubjectIndex<G>());
      steps.map(everywhere(cluster), (each) => built.add(each));
      return built;
    }),
  );
  return {
    inScope,
    all: derive((cluster: Cluster) => noted(everywhere(cluster))),
    /** The cluster-wide ones and a namespace's own. */
    applyingIn: (cluster: Cluster, namespace: string | undefined): G[] =>
      noted(inScope(cluster, undefined).concat(namespace ? inScope(cluster, namespace) : [])),
    /** What an identity holds in a namespace, by its name or its groups. */
    heldIn(cluster: Cluster, identity: Identity, namespace: string | undefined): G[] {
      const wide = heldAmong(inScope(cluster, undefined), identity);
      return noted(namespace ? heldAmong(inScope(cluster, namespace), identity).concat(wide) : wide);
    },
    heldAnywhere: (cluster: Cluster, identity: Identity): G[] => noted(index(cluster).held(identity)),
    naming: (cluster: Cluster, subject: Ref): G[] => noted(index(cluster).naming(subject)),
  };
}

/** What all of a cluster's authorizers list. Every answer about who holds what starts here. */
export const {
  inScope: grantsInScope,
  all: allGrants,
  applyingIn: grantsIn,
  heldIn: grantsOf,
  heldAnywhere: grantsAnywhere,
  naming: grantsNaming,
} = lookupsOf<Grant>({
  grants: (cluster, namespace) => cluster.plugins.authorizers.flatMap((each) => each.grants(cluster, namespace)),
  namespaces: (cluster) => grantedNamespaces(cluster),
});

export const grantedNamespaces = (cluster: Cluster): string[] =>
  cluster.plugins.authorizers.flatMap((each) => each.namespaces?.(cluster) ?? []);

export const grantsByReference = (cluster: Cluster, subject: Ref, isSensitiveOnly = false): Grant[] =>
  cluster.plugins.authorizers.flatMap((each) => each.grantsByReference?.(cluster, subject, isSensitiveOnly) ?? []);
