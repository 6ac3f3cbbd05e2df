/** Names that upstream programs give a meaning to. */
export const RBAC_GROUP = 'rbac.authorization.k8s.io';
export const SCC_GROUP = 'security.openshift.io';
export const GARDENER_GROUP = 'core.gardener.cloud';
export const SEED_MANAGEMENT_GROUP = 'seedmanagement.gardener.cloud';

export const MASTERS = 'system:masters';
export const AUTHENTICATED = 'system:authenticated';
export const UNAUTHENTICATED = 'system:unauthenticated';
export const ANONYMOUS = 'system:anonymous';
export const ALL_ACCOUNTS = 'system:serviceaccounts';
export const ACCOUNT_USER_PREFIX = 'system:serviceaccount:';
export const GARDENLETS = 'gardener.cloud:system:seeds';
export const GARDENLET_PREFIX = 'gardener.cloud:system:seed:';

export const BOOTSTRAP_LABEL = 'kubernetes.io/bootstrapping';
export const ADDON_MODE_LABEL = 'addonmanager.kubernetes.io/mode';
export const TEMPLATE_HASH_LABEL = 'pod-template-hash';
export const SYNC_LABEL = 'security.openshift.io/scc.podSecurityLabelSync';
export const SEED_LABEL_PREFIX = 'name.seed.gardener.cloud/';
export const OLD_SEED_LABEL_PREFIX = 'seed.gardener.cloud/';

export const DEPRECATION_ANNOTATION = 'kubernetes.io/deprecation';
export const UID_RANGE_ANNOTATION = 'openshift.io/sa.scc.uid-range';
export const SYNCED_LEVEL_ANNOTATION = 'security.openshift.io/MinimallySufficientPodSecurityStandard';
export const POD_SCC_ANNOTATION = 'openshift.io/scc';
export const APPARMOR_ANNOTATION_PREFIX = 'container.apparmor.security.beta.kubernetes.io/';
export const POD_SECCOMP_ANNOTATION = 'seccomp.security.alpha.kubernetes.io/pod';
export const SECCOMP_ANNOTATION_PREFIX = 'container.seccomp.security.alpha.kubernetes.io/';
/** Each marks a role or binding that the platform itself ships. */
export const PLATFORM_ANNOTATIONS = [
  'rbac.authorization.kubernetes.io/autoupdate',
  'authorization.openshift.io/system-only',
  'include.release.openshift.io/self-managed-high-availability',
];

export const SYNCER_MANAGERS = ['pod-security-admission-label-synchronization-controller', 'cluster-policy-controller'];
export const SEED_RESTRICTION_WEBHOOK = 'seed-restriction.gardener.cloud';
export const GARDENER_INFO = { namespace: 'gardener-system-public', name: 'gardener-info' };

export const isSystemNamespace = (name: string): boolean => /^(kube-|openshift(-|$))/.test(name);

export const isDefaultRoleName = (name: string): boolean =>
  /^(cluster-admin|admin|edit|view|extension-apiserver-authentication-reader|system:.*)$/.test(name);
