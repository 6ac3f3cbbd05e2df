import type { ManagedBy } from '../../model/managedBy';
import { ADDON_MODE_LABEL } from '../../model/wellKnown';
import { fieldOf, itemsAt } from './shape';

/** The labels and annotations that each tool leaves, with the tool that acts most often first. */
const MARKS: [ManagedBy['tool'], 'labels' | 'annotations', string][] = [
  ['argo', 'annotations', 'argocd.argoproj.io/tracking-id'],
  ['argo', 'labels', 'argocd.argoproj.io/instance'],
  ['flux', 'labels', 'kustomize.toolkit.fluxcd.io/name'],
  ['flux', 'labels', 'helm.toolkit.fluxcd.io/name'],
  ['olm', 'labels', 'olm.owner'],
  ['gardener', 'annotations', 'resources.gardener.cloud/origin'],
  ['helm', 'annotations', 'meta.helm.sh/release-name'],
];

/** An OpenShift Group that is copied from LDAP, by the group sync operator, or from a login's claims. */
const SYNC_MARKS = [
  ['annotations', 'openshift.io/ldap.uid'],
  ['labels', 'group-sync-operator.redhat-cop.io/sync-provider'],
  ['annotations', 'oauth.openshift.io/generated'],
] as const;

const FIELD_MANAGERS: Record<string, ManagedBy['tool']> = {
  'argocd-controller': 'argo',
  'kustomize-controller': 'flux',
  'helm-controller': 'flux',
};

/** Read from the whole metadata, most of which is not kept. */
export function managedByOf(metadata: unknown): ManagedBy | undefined {
  const maps = { labels: fieldOf(metadata, 'labels'), annotations: fieldOf(metadata, 'annotations') };
  if (!maps.labels && !maps.annotations && !fieldOf(metadata, 'managedFields') && !fieldOf(metadata, 'ownerReferences'))
    return undefined;
  const at = (map: keyof typeof maps, key: string) => fieldOf(maps[map], key);
  if (SYNC_MARKS.some(([map, key]) => at(map, key))) return { tool: 'directory' };
  for (const [tool, map, key] of MARKS) {
    const value = at(map, key);
    // A tracking id goes on with the object's own name.
    if (typeof value === 'string') return { tool, name: tool === 'argo' ? value.split(':')[0] : value };
  }
  for (const entry of itemsAt(metadata, 'managedFields')) {
    const manager = String(fieldOf(entry, 'manager'));
    if (Object.hasOwn(FIELD_MANAGERS, manager)) return { tool: FIELD_MANAGERS[manager] as ManagedBy['tool'] };
  }
  if (at('labels', ADDON_MODE_LABEL) === 'Reconcile') return { tool: 'addons' };
  if (at('annotations', 'include.release.openshift.io/self-managed-high-availability'))
    return at('annotations', 'release.openshift.io/create-only') ? undefined : { tool: 'openshift' };
  const owner = itemsAt(metadata, 'ownerReferences').find((each) => fieldOf(each, 'kind') !== 'Namespace');
  if (owner) return { tool: 'operator', name: `${fieldOf(owner, 'kind')} ${fieldOf(owner, 'name')}` };
  const named = at('labels', 'app.kubernetes.io/managed-by');
  if (typeof named !== 'string') return undefined;
  if (named === 'Helm') return { tool: 'helm' };
  return /operator|controller/i.test(named) ? { tool: 'operator', name: named } : undefined;
}
