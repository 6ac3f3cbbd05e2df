import { type Detail, WITHHELD } from '../../model/detail';
import { WORKLOAD_KINDS } from '../../model/kinds';
import type { Base } from '../../model/objects';
import { isRecord } from '../../model/records';
import { words } from '../../model/text';
import { LAST_APPLIED_ANNOTATION } from '../../model/wellKnown';
import { itemsAt } from './shape';

type Raw = Record<string, unknown>;

/** The fields whose text is kept. Any other is withheld, so a new field is by default. */
const KEPT_TEXTS = new Set(
  words(`name generateName namespace kind apiVersion apiGroup finalizers image imagePullPolicy pullPolicy reference
  restartPolicy terminationMessagePath terminationMessagePolicy workingDir protocol hostIP host port scheme service
  mountPath subPath subPathExpr mountPropagation recursiveReadOnly devicePath fieldPath resource divisor containerName
  resourceName key prefix add drop type procMount localhostProfile user role level runAsUserName gmsaCredentialSpecName
  fsGroupChangePolicy seLinuxChangePolicy supplementalGroupsPolicy serviceAccountName serviceAccount nodeName hostname
  subdomain dnsPolicy nameservers searches ip hostnames schedulerName priorityClassName preemptionPolicy runtimeClassName
  operator effect values topologyKey whenUnsatisfiable namespaces matchLabelKeys mismatchLabelKeys nodeAffinityPolicy
  nodeTaintsPolicy conditionType path medium sizeLimit secretName claimName driver fsType audience storageClassName
  accessModes volumeMode resourceClaimName resourceClaimTemplateName serviceName podManagementPolicy maxSurge
  maxUnavailable whenDeleted whenScaled schedule timeZone concurrencyPolicy completionMode podReplacementPolicy action`),
);

/** Maps whose keys are free and whose values are kept. A ReplicationController's selector is one. */
const KEPT_MAPS = new Set(words('labels matchLabels nodeSelector selector limits requests overhead'));

/** Maps whose keys are free, and say nothing of whether a value may be kept. */
const WITHHELD_MAPS = new Set(words('volumeAttributes options'));

const LONGEST_ANNOTATION = 256;

function isKept(value: unknown, field: string, parent: string): boolean {
  if (parent === 'annotations') return field !== LAST_APPLIED_ANNOTATION && String(value).length <= LONGEST_ANNOTATION;
  if (KEPT_MAPS.has(parent)) return true;
  if (field === 'value') return parent === 'tolerations' || parent === 'sysctls';
  // A probe's path can hold a token.
  if (
    WITHHELD_MAPS.has(parent) ||
    field === 'command' ||
    field === 'args' ||
    (field === 'path' && parent === 'httpGet')
  )
    return false;
  return typeof value !== 'string' || KEPT_TEXTS.has(field);
}

function redacted(value: unknown, field = '', parent = ''): unknown {
  if (Array.isArray(value)) return value.map((each) => redacted(each, field, parent));
  if (!isRecord(value))
    return value === '' || value === null || value === undefined || isKept(value, field, parent) ? value : WITHHELD;
  const kept: Raw = {};
  for (const key in value)
    if (key !== '__proto__' && value[key] !== undefined) kept[key] = redacted(value[key], key, field);
  return kept;
}

/** The kinds of owner whose own template stands for what they make. */
const STANDS_FOR: Record<string, string> = {
  ReplicaSet: 'Deployment',
  Job: 'CronJob',
  ReplicationController: 'DeploymentConfig',
};

/** Replicas and revisions are most of a cluster, and no policy is asked about them. */
export function needsDetail({ kind, metadata }: Base, raw: Raw): boolean {
  if (kind === 'ServiceAccount') return itemsAt(raw, 'imagePullSecrets').length > 0;
  const owner = metadata.ownerReferences?.find(({ controller }) => controller)?.kind;
  if (kind === 'Pod') return !owner || owner === 'Node';
  return (
    kind === 'Namespace' || (WORKLOAD_KINDS.some((each) => each === kind) && (!owner || owner !== STANDS_FOR[kind]))
  );
}

/** Of an object, or of a detail that was saved. */
export function detailIn(kind: string, { metadata, spec, imagePullSecrets }: Raw): Detail {
  if (kind === 'ServiceAccount') return redacted({ imagePullSecrets }) as Detail;
  const { labels, annotations, ownerReferences, finalizers, generateName } = isRecord(metadata)
    ? metadata
    : ({} as Raw);
  return redacted(
    kind === 'Namespace'
      ? { metadata: { annotations, ownerReferences, finalizers } }
      : { metadata: { labels, annotations, ownerReferences, finalizers, generateName }, spec },
  ) as Detail;
}
