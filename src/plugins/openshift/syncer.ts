import { type Cluster, ofWhole } from '../../apiserver/cluster';
import type { ServerDefaults } from '../../apiserver/plugins';
import { chosen, type Setting, type SyncMode } from '../../model/assumptions';
import { derive } from '../../model/derive';
import { assuming } from '../../model/gaps';
import { type Level, levelLabel, PSA_LABELS, PSA_MODES, PSA_PREFIX, versionLabel } from '../../model/level';
import type { Namespace } from '../../model/objects';
import type { Labels } from '../../model/pod';
import { NO_EXEMPTIONS } from '../../model/podSecurityConfig';
import { account, userNameOf } from '../../model/subjects';
import { SYNC_LABEL, SYNCED_LEVEL_ANNOTATION, UID_RANGE_ANNOTATION } from '../../model/wellKnown';
import { EXEMPT_NAMESPACES, FORCED_PRIVILEGED } from './exempt';
import { labelsOwnedBy, ownerOf } from './labelOwners';
import { namespaceSccs } from './namespaceSccs';

export interface SyncerOutcome {
  /** None where it leaves the namespace alone. */
  level?: Level;
  /** The pod-security labels once both controllers have run. */
  labels: Labels;
  /** The labels that it keeps in step. */
  writes: string[];
  state: 'manages' | 'skips' | 'unknown';
  why: string;
  /** It manages every label, and nobody asked it to. */
  isByDefault?: boolean;
}

export const psaLabelsOf = (namespace: Namespace | undefined): Labels =>
  Object.fromEntries(Object.entries(namespace?.metadata.labels ?? {}).filter(([key]) => key.startsWith(PSA_PREFIX)));

const ENFORCE = levelLabel('enforce');

export const managesEnforce = ({ state, writes }: SyncerOutcome): boolean =>
  state === 'manages' && writes.includes(ENFORCE);

/** The feature gate is not in a snapshot, but what the syncer wrote shows it. */
function inferSyncMode(cluster: Cluster): Setting<SyncMode> {
  if (cluster.assumptions.syncMode) return chosen(cluster.assumptions.syncMode);
  const owns = (namespace: Namespace, label: string) => ownerOf(namespace, label) === 'syncer';
  const namespaces = cluster
    .all('Namespace')
    .filter((namespace) => namespace.metadata.labels && !namespace.isPredicted && !whyNotControlled(namespace));
  const enforced = namespaces.find((namespace) => owns(namespace, ENFORCE));
  const advised = namespaces.find(
    (namespace) =>
      namespace.metadata.labels?.[ENFORCE] === undefined &&
      namespace.metadata.annotations?.[SYNCED_LEVEL_ANNOTATION] &&
      ['syncer', 'unknown'].includes(ownerOf(namespace, levelLabel('warn'))),
  );
  if (enforced && !advised)
    return {
      value: 'enforcing',
      basis: 'observed',
      why: `it owns the enforce label of namespace ${enforced.metadata.name}`,
    };
  if (advised && !enforced)
    return {
      value: 'advising',
      basis: 'observed',
      why: `it set warn but not enforce on namespace ${advised.metadata.name}`,
    };
  return {
    value: 'enforcing',
    basis: 'assumed',
    why: enforced ? 'the labels show both modes' : 'no label shows its mode',
  };
}

export const syncMode = ofWhole(derive((cluster: Cluster) => assuming(() => inferSyncMode(cluster))));

function whyNotControlled(namespace: Namespace): string | undefined {
  const { name, labels } = namespace.metadata;
  if (EXEMPT_NAMESPACES.has(name)) return 'it is exempt by name';
  if (labels?.[SYNC_LABEL] === 'true') return undefined;
  if (name.startsWith('openshift-')) return 'its name starts with openshift-';
  if (labelsOwnedBy(namespace, 'other').length === PSA_LABELS.length) return 'others own all six labels';
  return labels?.[SYNC_LABEL] === 'false' ? 'its sync label is false' : undefined;
}

function whySkipped(cluster: Cluster, namespace: Namespace): string | undefined {
  const { name, annotations } = namespace.metadata;
  if (namespace.status?.phase === 'Terminating') return 'it is terminating';
  if (!annotations?.[UID_RANGE_ANNOTATION] && !namespace.isPredicted) return 'it has no uid-range annotation';
  const { syncer, isSure } = namespaceSccs(cluster, name);
  if (syncer.error) return syncer.error;
  if (syncer.level || !isSure) return undefined;
  return cluster.inNamespace('ServiceAccount', name).length
    ? 'no account has an SCC that it sees'
    : 'it has no service account';
}

/** What OpenShift's label syncer, and the controller that keeps three namespaces privileged, do to a namespace. */
export function syncerOutcome(cluster: Cluster, name: string): SyncerOutcome {
  const namespace = cluster.get('Namespace', name);
  const labels = psaLabelsOf(namespace);
  const unchanged = (state: SyncerOutcome['state'], why: string): SyncerOutcome => ({ labels, writes: [], state, why });
  if (FORCED_PRIVILEGED.includes(name)) {
    for (const mode of PSA_MODES) labels[levelLabel(mode)] = 'privileged';
    return unchanged('skips', 'OpenShift keeps it privileged');
  }
  if (!namespace) return unchanged('unknown', 'its Namespace object was not read');
  const skipped = whyNotControlled(namespace) ?? whySkipped(cluster, namespace);
  if (skipped) return unchanged('skips', skipped);
  const { level } = namespaceSccs(cluster, name).syncer;
  if (!level) return unchanged('unknown', 'not all SCCs of its accounts are known');

  const isForced = namespace.metadata.labels?.[SYNC_LABEL] === 'true';
  const modes = PSA_MODES.filter((mode) => mode !== 'enforce' || syncMode(cluster).value === 'enforcing');
  const wanted: Labels = {};
  for (const mode of modes) {
    for (const [label, value] of [
      [levelLabel(mode), level],
      [versionLabel(mode), 'latest'],
    ] as const) {
      if (isForced || ['nobody', 'syncer'].includes(ownerOf(namespace, label))) wanted[label] = value;
    }
  }
  const writes = Object.keys(wanted);
  if (
    writes.some((label) => labels[label] !== wanted[label]) ||
    namespace.metadata.annotations?.[SYNCED_LEVEL_ANNOTATION] !== level
  ) {
    // It writes by server-side apply, which drops what it owned and no longer sends.
    for (const label of labelsOwnedBy(namespace, 'syncer')) delete labels[label];
    Object.assign(labels, wanted);
  }
  if (!isForced && labelsOwnedBy(namespace, 'unknown').length) {
    return {
      level,
      labels,
      writes,
      state: 'unknown',
      why: 'the export has no managedFields to show who owns its labels',
    };
  }
  const taken = modes.length * 2 - writes.length;
  const why = isForced ? 'its sync label is true' : taken ? `others own ${taken} of its labels` : 'by default';
  return { level, labels, writes, state: 'manages', why, isByDefault: !isForced && !taken };
}

/** One feature gate makes the syncer enforce and sets the server's default, so the syncer's mode tells both. */
export function openShiftDefaults(cluster: Cluster): ServerDefaults | undefined {
  if (!cluster.hasSccs) return undefined;
  const { value: mode, basis } = syncMode(cluster);
  const enforced = basis !== 'assumed' && { [ENFORCE]: mode === 'enforcing' ? 'restricted' : 'privileged' };
  return {
    defaults: { ...enforced, [levelLabel('warn')]: 'restricted', [levelLabel('audit')]: 'restricted' },
    exemptions: { ...NO_EXEMPTIONS, usernames: [userNameOf(account('openshift-infra', 'build-controller'))] },
    basis: 'observed',
    why: `OpenShift’s, since its label syncer is ${mode}`,
  };
}
