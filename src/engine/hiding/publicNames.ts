import { PSA_LABELS } from '../../model/level';
import { isBinding, isRole } from '../../model/objects';
import * as known from '../../model/wellKnown';
import type { Cluster } from '../cluster';
import { allBindings, allRoles } from '../rbac/assignments';
import { isBuiltIn, isBuiltInSubject } from '../rbac/builtIn';
import { COMMON_SUBRESOURCES, COMMON_VERBS, KNOWN_RESOURCES, SPECIAL_VERBS } from '../rbac/knownResources';
import { EXEMPT_NAMESPACES } from '../scc/exempt';

const STOCK_SCCS =
  `anyuid hostaccess hostmount-anyuid hostmount-anyuid-v2 hostnetwork hostnetwork-v2 nested-container node-exporter
  nonroot nonroot-v2 privileged restricted restricted-v2 restricted-v3`.split(/\s+/);

const FIXED = [
  ...[known.MASTERS, known.AUTHENTICATED, known.UNAUTHENTICATED, known.ANONYMOUS, known.ALL_ACCOUNTS, known.GARDENLETS],
  ...[
    known.SEED_RESTRICTION_WEBHOOK,
    known.BOOTSTRAP_LABEL,
    known.ADDON_MODE_LABEL,
    known.SYNC_LABEL,
    known.TEMPLATE_HASH_LABEL,
  ],
  ...Object.values(known.GARDENER_INFO),
  ...known.SYNCER_MANAGERS,
  ...PSA_LABELS,
  ...EXEMPT_NAMESPACES,
  ...[...COMMON_VERBS, ...SPECIAL_VERBS, ...COMMON_SUBRESOURCES],
  ...KNOWN_RESOURCES.flatMap(({ group, plural }) => [group, plural, plural.replace(/s$/, '')]),
  ...[
    'cluster-admin',
    'admin',
    'edit',
    'view',
    'extension-apiserver-authentication-reader',
    'builder',
    'deployer',
    'pipeline',
  ],
  ...['garden', 'gardener', 'core.gardener.cloud/controllerregistration', 'gardener.cloud/reference-protection'],
  ...['kubernetes.io/kube-apiserver-client', 'kubernetes.io/*', 'system:nodes', 'extensions', 'podsecuritypolicies'],
];

/** Names that every cluster of this sort has, and that so tell nothing about this one. */
export function* publicNames(cluster: Cluster): Iterable<string> {
  yield* FIXED;
  if (cluster.hasSccs) yield* STOCK_SCCS;
  for (const object of [...allRoles(cluster), ...allBindings(cluster)].filter(isBuiltIn)) {
    yield object.metadata.name;
    if (isBinding(object)) {
      yield object.roleRef.name;
      for (const subject of object.subjects ?? []) if (isBuiltInSubject(cluster, subject)) yield subject.name;
    }
    // An aggregated role holds add-ons' rules too.
    const rules = isRole(object) && !object.aggregationRule ? (object.rules ?? []) : [];
    for (const { verbs = [], apiGroups = [], resources = [], nonResourceURLs = [] } of rules) {
      yield* [...apiGroups, ...resources.flatMap((each) => each.split('/')), ...verbs, ...nonResourceURLs];
    }
  }
}
