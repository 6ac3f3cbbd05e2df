import type { Cluster } from '../apiserver/cluster';
import type { Request } from '../apiserver/match';
import { namesOf } from '../apiserver/match';
import { cached } from '../model/collections';
import type { ControllerId } from '../model/controllers';
import { derive, deriveEach, deriveIndex } from '../model/derive';
import { digestOf } from '../model/digest';
import type { Rule } from '../model/objects';
import type { PolicyRight } from '../model/policy';
import type { Ref } from '../model/ref';
import { parseTypedRef, SUBJECT_KINDS } from '../model/ref';
import type { Severity } from '../model/severity';
import { listed } from '../model/text';
import { GARDENER_GROUP } from '../model/wellKnown';
import { cloudOf, distributionOf } from '../plugins/cloud/distribution';
import { controllersOf } from './controllers';
import type { RiskId, RuleMatch, SensitivePermission } from './direct';
import { directRequestsOf, isInEffect, matchesIn, requestsOn } from './direct';
import { requestsOfPolicy } from './policyRequests';

/** A permission that is sensitive through a controller or a platform. docs/findings.md lists them with their sources. */
export interface IndirectRight extends SensitivePermission {
  /** Follows "can", in a step of a path. */
  how: string;
  /** What it gives. `controller` is the account of each such controller, and `pods` is the right to run pods. */
  leadsTo?: 'admin' | 'secrets' | 'node' | 'pods' | 'controller' | Ref;
  controller?: ControllerId;
  /** Whether the cluster has what it works on, or none where that cannot be told. A rule that names it counts anyway. */
  isServed?(cluster: Cluster): boolean | undefined;
  /** The namespaces in which it counts besides cluster-wide. Without any list, it counts in all. */
  places?(cluster: Cluster): string[] | undefined;
  /** A policy's row has words and a severity of its own. */
  own?: { ability: string; severity: Severity };
}

const [WRITE, CHANGE] = ['create update patch', 'update patch'];
const ADMISSION = 'admissionregistration.k8s.io';
const MUTATING = 'mutatingwebhookconfigurations mutatingadmissionpolicies mutatingadmissionpolicybindings';
const VALIDATING = 'validatingadmissionpolicies validatingadmissionpolicybindings';
const CLUSTER_SCOPED = { places: () => [] };
export const AWS_AUTH = { namespace: 'kube-system', name: 'aws-auth' };

/** Manifests can be meant for any cluster. */
function isEks(cluster: Cluster): boolean | undefined {
  const { source } = cluster.snapshot;
  const isShown = cluster.assumptions.members?.format === 'aws-auth' || cloudOf(cluster) === 'EKS';
  const isOpen = source.type === 'manifests' && !cluster.isOpenShift && !distributionOf(cluster);
  return isShown ? true : isOpen ? undefined : false;
}

const row = (risk: RiskId, requests: Request[], how: string, more: Partial<IndirectRight> = {}): IndirectRight => ({
  risk,
  requests,
  how,
  ...more,
});

const through = (controller: ControllerId, requests: Request[], how: string, more: Partial<IndirectRight> = {}) =>
  row('controllers', requests, how, {
    controller,
    leadsTo: 'controller',
    isServed: (cluster) => controllersOf(cluster, controller).length > 0,
    ...more,
  });

/** Argo CD reads Applications only from its own namespace, unless it is told of others. */
const IN_ARGO_CD = {
  places(cluster: Cluster) {
    const places = controllersOf(cluster, 'applications').flatMap(({ account }) => account.namespace ?? []);
    return places.length ? places : undefined;
  },
};
const ON_OPENSHIFT = { leadsTo: 'node', isServed: ({ isOpenShift }: Cluster) => isOpenShift } as const;

const BUILT_IN: IndirectRight[] = [
  row(
    'admission',
    requestsOn(WRITE, ADMISSION, MUTATING),
    'write a mutating webhook or policy, which rewrites what an admin or a controller next stores',
    { leadsTo: 'admin', ...CLUSTER_SCOPED },
  ),
  row(
    'admission',
    requestsOn(WRITE, ADMISSION, 'validatingwebhookconfigurations'),
    'write a validating webhook, which is sent each Secret that is written',
    { leadsTo: 'secrets' },
  ),
  row(
    'admission',
    [
      ...requestsOn(WRITE, ADMISSION, VALIDATING),
      ...requestsOn('delete deletecollection', ADMISSION, `${MUTATING} ${VALIDATING} validatingwebhookconfigurations`),
    ],
    'switch off an admission policy or webhook',
    CLUSTER_SCOPED,
  ),
  row('apis', requestsOn(WRITE, 'apiregistration.k8s.io', 'apiservices'), 'send an API’s traffic to its own server'),
  row(
    'apis',
    requestsOn(WRITE, 'apiextensions.k8s.io', 'customresourcedefinitions'),
    'read and rewrite custom objects with a conversion webhook',
  ),
  row(
    'destroy',
    [
      ...requestsOn('delete deletecollection', '', 'namespaces nodes persistentvolumes'),
      ...requestsOn('delete', 'project.openshift.io', 'projects'),
    ],
    'delete namespaces, nodes or volumes',
    CLUSTER_SCOPED,
  ),
  row(
    'aws-auth',
    requestsOn(CHANGE, '', 'configmaps').map((each) => ({ ...each, ...AWS_AUTH })),
    'map an IAM role to system:masters in aws-auth, if EKS still reads that',
    { leadsTo: 'admin', isServed: isEks, places: () => [AWS_AUTH.namespace] },
  ),
  row(
    'nodes',
    requestsOn(WRITE, 'machineconfiguration.openshift.io', 'machineconfigs'),
    'write a MachineConfig, which nodes apply as root',
    { ...ON_OPENSHIFT, ...CLUSTER_SCOPED },
  ),
  row(
    'nodes',
    requestsOn('create', 'build.openshift.io', 'builds/custom'),
    'start a custom build, which runs privileged, if it may also create builds',
    ON_OPENSHIFT,
  ),
  row(
    'logins',
    [
      ...requestsOn('create', 'oauth.openshift.io', 'oauthaccesstokens'),
      ...requestsOn(CHANGE, 'config.openshift.io', 'oauths'),
    ],
    'log in as any user of OpenShift',
    { isServed: ({ isOpenShift }) => isOpenShift, ...CLUSTER_SCOPED },
  ),
  row('shoot-admin', requestsOn('create', GARDENER_GROUP, 'shoots/adminkubeconfig'), 'get a Shoot’s admin kubeconfig', {
    isServed: ({ isGarden }) => isGarden,
  }),
  through(
    'kustomizations',
    requestsOn(WRITE, 'kustomize.toolkit.fluxcd.io', 'kustomizations'),
    'write a Kustomization that Flux applies',
  ),
  through(
    'helmreleases',
    requestsOn(WRITE, 'helm.toolkit.fluxcd.io', 'helmreleases'),
    'write a HelmRelease that Flux installs',
  ),
  through(
    'kustomizations',
    requestsOn(CHANGE, 'source.toolkit.fluxcd.io', 'gitrepositories ocirepositories'),
    'redirect a source that Flux applies, if a Kustomization uses one',
  ),
  through(
    'applications',
    requestsOn(WRITE, 'argoproj.io', 'applications applicationsets'),
    'write an Application that Argo CD syncs, if a project allows it, as the default one does',
    IN_ARGO_CD,
  ),
  through(
    'applications',
    requestsOn(WRITE, 'argoproj.io', 'appprojects'),
    'widen an AppProject of Argo CD, if it controls an Application’s source',
    IN_ARGO_CD,
  ),
  through(
    'clusterextensions',
    requestsOn(WRITE, 'olm.operatorframework.io', 'clusterextensions'),
    'write a ClusterExtension that OLM installs, if its release ignores spec.serviceAccount',
    CLUSTER_SCOPED,
  ),
  through(
    'subscriptions',
    requestsOn(WRITE, 'operators.coreos.com', 'subscriptions'),
    'subscribe to an operator that OLM installs, if the OperatorGroup there names no account',
  ),
  through('workflows', requestsOn('create', 'argoproj.io', 'workflows'), 'create a Workflow', { leadsTo: 'pods' }),
  through(
    'pipelineruns',
    requestsOn('create', 'tekton.dev', 'pipelineruns taskruns'),
    'create a PipelineRun or TaskRun',
    { leadsTo: 'pods' },
  ),
];

/** Hiding names leaves these resources alone, or the table would no longer match. */
export const INDIRECT_WORDS = BUILT_IN.flatMap(({ requests }) => requests).flatMap(({ resource = '', subresource }) => [
  resource,
  subresource ?? resource,
]);

/** For the same reason, the controllers' API groups get the same stand-ins under every key. */
export const HIDDEN_GROUPS = new Map(
  BUILT_IN.flatMap(({ controller, requests }) => (controller ? requests : [])).map(({ group = '' }) => [
    group,
    `api-${digestOf(group)}`,
  ]),
);

const UNDER_HIDDEN_NAMES = BUILT_IN.map((right) => ({
  ...right,
  requests: right.requests.map((each) => ({ ...each, group: HIDDEN_GROUPS.get(each.group ?? '') ?? each.group })),
}));

function rowOfPolicy(cluster: Cluster, right: PolicyRight): IndirectRight {
  const { name, verbs, resources, namespace, severity, leadsTo } = right;
  const ability = `${verbs.includes('*') ? 'do anything with' : listed(verbs, 4, 'or')} ${listed(resources, 4, 'or')} (${name} in the policy)`;
  return row('policy', requestsOfPolicy(cluster, right), ability, {
    own: { ability, severity },
    leadsTo:
      leadsTo === 'cluster-admin'
        ? 'admin'
        : leadsTo === 'node'
          ? leadsTo
          : parseTypedRef(leadsTo ?? '', SUBJECT_KINDS),
    places: () => (namespace ? [namespace] : undefined),
  });
}

/** The table for one cluster, with the rows that its policy file adds. */
export const indirectRights = deriveIndex((cluster: Cluster): IndirectRight[] => [
  ...(cluster.snapshot.source.hiddenWith ? UNDER_HIDDEN_NAMES : BUILT_IN),
  ...(cluster.assumptions.sensitive ?? []).map((right) => rowOfPolicy(cluster, right)),
]);

export const isServed = (cluster: Cluster, right: IndirectRight): boolean | undefined =>
  right.isServed ? right.isServed(cluster) : true;

export const countsIn = (cluster: Cluster, right: IndirectRight, namespace: string | undefined): boolean =>
  !namespace || (right.places?.(cluster)?.includes(namespace) ?? true);

export interface IndirectMatch extends RuleMatch {
  right: IndirectRight;
  /** Set where only a wildcard gives it, and the cluster may not have what it works on. */
  isUnsure: boolean;
}

/** The indirect rights that some rules give, in a scope where they count. */
export const indirectIn = deriveEach((cluster: Cluster, rules: Rule[]): IndirectMatch[] =>
  matchesIn(indirectRights(cluster), rules).flatMap(([right, matches]) =>
    matches.flatMap((match) => {
      const isNamed = match.request.name ? namesOf(match.rule) : !match.rule.apiGroups?.includes('*');
      const counts = Boolean(isNamed) || isServed(cluster, right);
      return counts === false ? [] : { ...match, right, isUnsure: !counts };
    }),
  ),
);

const UNDER_ANY_NAMES = [...BUILT_IN, ...UNDER_HIDDEN_NAMES];

/** For sorting without a cluster: those that a rule names outright. */
export const builtInIndirectIn = (rules: Rule[]) =>
  matchesIn(UNDER_ANY_NAMES, rules).flatMap(([permission, matches]) =>
    matches.flatMap((match) => (match.request.name && !namesOf(match.rule) ? [] : { ...match, permission })),
  );

/** Any one of them gives the risk, cluster-wide or in a namespace. */
export const requestsOf = (cluster: Cluster, risk: RiskId, namespace?: string): Request[] => [
  ...directRequestsOf(risk).filter((request) => isInEffect(cluster, request)),
  ...indirectRights(cluster).flatMap((each) =>
    each.risk === risk && countsIn(cluster, each, namespace) ? each.requests : [],
  ),
];

const specialNamespaces = derive(
  (cluster: Cluster) => new Set(indirectRights(cluster).flatMap(({ places }) => places?.(cluster) ?? [])),
);

/** No namespace can have this name. */
const ORDINARY = '(any)';

/** Derives something from a key once for cluster-wide, once for each namespace that the table names, and once for all others. */
export function deriveByScope<K, V>(compute: (cluster: Cluster, key: K, namespace: string | undefined) => V) {
  const byScope = new Map<string | undefined, (cluster: Cluster, key: K) => V>();
  return (cluster: Cluster, key: K, namespace: string | undefined): V => {
    const scope = namespace && (specialNamespaces(cluster).has(namespace) ? namespace : ORDINARY);
    return cached(byScope, scope, () => deriveEach((each: Cluster, own: K) => compute(each, own, scope)))(cluster, key);
  };
}
