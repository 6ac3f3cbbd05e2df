import type { Cluster } from '../../../apiserver/cluster';
import { nextCreationOf } from '../../../apiserver/nextPod';
import type { AdmissionVerdict } from '../../../apiserver/plugins';
import type { Workload } from '../../../apiserver/workloads';
import { cached } from '../../../model/collections';
import { deriveEach } from '../../../model/derive';
import type { Tree } from '../../../model/detail';
import { consultApart, isLost } from '../../../model/gaps';
import { KINDS } from '../../../model/kinds';
import { memoize } from '../../../model/memoize';
import { type Controller, type Pod, templateOf } from '../../../model/objects';
import { accountNameOf, type Labels, type PodTemplate } from '../../../model/pod';
import { holdsFields } from '../../../model/snapshot';
import { words } from '../../../model/text';
import { TEMPLATE_HASH_LABEL } from '../../../model/wellKnown';
import { sccAdmission } from '../../openshift/admission/workloadAdmission';
import { type Dict, shared, Unknown, type Value } from '../cel/values';
import { admittedSpec, JOB_INDEX, type SpecInputs } from './admittedSpec';
import { generated, NOT_KEPT, partly, SET_LATER, toValue, treeOf, treesIn } from './data';
import { containersOf, pruned } from './defaults';
import { ANYONE, namespaceIn, objectOf, type PolicyRequest, SERVER_METADATA } from './request';

type Filling = Pick<AdmissionVerdict, 'pod' | 'mayBeFilledIn'>;

const JOB_LABELS = words('job-name controller-uid batch.kubernetes.io/job-name batch.kubernetes.io/controller-uid');

/** The labels that each controller adds, and the kind that then owns the pod. */
const CONTROLLERS: Record<string, { labels: string[]; owner?: 'ReplicaSet' | 'Job' | 'ReplicationController' }> = {
  Deployment: { labels: [TEMPLATE_HASH_LABEL], owner: 'ReplicaSet' },
  StatefulSet: {
    labels: words('controller-revision-hash statefulset.kubernetes.io/pod-name apps.kubernetes.io/pod-index'),
  },
  DaemonSet: { labels: words('controller-revision-hash pod-template-generation') },
  Job: { labels: JOB_LABELS },
  CronJob: { labels: JOB_LABELS, owner: 'Job' },
  DeploymentConfig: { labels: words('deployment deploymentconfig'), owner: 'ReplicationController' },
};

/** The server cuts a longer prefix short. */
const LONGEST_PREFIX = 58;

function metadataBy({ kind, metadata: { name } }: Controller, given: Tree): Tree {
  const { labels = [], owner = kind } = CONTROLLERS[kind] ?? {};
  const all = { ...Object.fromEntries(labels.map((key) => [key, generated()])), ...treeOf(given.labels) };
  const prefix = `${name}-`.slice(0, LONGEST_PREFIX);
  return {
    name: generated(prefix),
    generateName: owner === kind ? `${name}-` : generated(prefix),
    labels: Object.keys(all).length ? all : undefined,
    annotations: given.annotations,
    finalizers: owner === 'Job' ? SET_LATER : given.finalizers,
    ownerReferences: [
      {
        apiVersion: KINDS[owner].apiVersion,
        kind: owner,
        name: owner === kind ? name : generated(prefix),
        uid: generated(),
        controller: true,
        blockOwnerDeletion: true,
      },
    ],
  };
}

/** None where they were not read. Files that hold no LimitRange are taken to be of a cluster without one. */
const limitsIn = deriveEach((cluster: Cluster, namespace: string): Tree[] | undefined => {
  const { value: ranges, gaps } = consultApart(() => cluster.inNamespace('LimitRange', namespace));
  const items = ranges.flatMap(({ spec }) => spec?.limits ?? []).filter(({ type }) => type === 'Container');
  return gaps.some(isLost) ? undefined : items;
});

function accountOf(cluster: Cluster, template: PodTemplate, namespace: string): SpecInputs['account'] {
  const name = accountNameOf(template);
  const stored = cluster.get('ServiceAccount', name, namespace);
  // The server makes the default account by itself, and with nothing set.
  if (!stored && (name !== 'default' || !cluster.coverage.lists('ServiceAccount', namespace))) return undefined;
  const isKept = holdsFields(cluster.snapshot, 'policyInputs');
  return {
    automounts: stored?.automountServiceAccountToken,
    pullSecrets: isKept ? treesIn(stored?.detail?.imagePullSecrets) : undefined,
  };
}

const specsOf = memoize((_: Cluster) => new Map<string, Value>());

/** The env is the longest list of most containers, and without its values it is the same in many. */
function specValue(cluster: Cluster, spec: Tree): Value {
  const envs = containersOf(spec).map(
    ({ env }) => env && cached(specsOf(cluster), JSON.stringify(env), () => shared(toValue(env))),
  );
  for (const container of containersOf(spec)) container.env = undefined;
  const value = toValue(spec);
  for (const [at, container] of containersOf(treeOf(value)).entries()) container.env = envs[at];
  return value;
}

/** A Pod, or the next one of a controller. Equal specs are one value, by which their verdicts are remembered. */
function podOf(cluster: Cluster, source: Controller | Pod, { pod, mayBeFilledIn }: Filling): Dict | undefined {
  const { detail } = source;
  if (!detail) return undefined;
  const { name, namespace = '' } = source.metadata;
  const template = source.kind === 'Pod' ? detail : treeOf(templateOf(detail as unknown as Controller));
  const given = pruned(treeOf(template.metadata));
  const metadata: Tree = source.kind === 'Pod' ? { ...given, name } : metadataBy(source, given);
  const isIndexed = [detail.spec, treeOf(detail.spec?.jobTemplate).spec].some(
    (each) => treeOf(each).completionMode === 'Indexed',
  );
  if (isIndexed) metadata.labels = { ...treeOf(metadata.labels), [JOB_INDEX]: generated() };
  const inputs: SpecInputs = {
    spec: template.spec,
    kind: source.kind,
    isIndexed,
    claims: treesIn(detail.spec?.volumeClaimTemplates).map((each) => treeOf(each.metadata).name),
    account: accountOf(cluster, (source.kind === 'Pod' ? source : templateOf(source)) ?? {}, namespace),
    limits: limitsIn(cluster, namespace),
    filledIn: pod?.spec,
    mayBeFilledIn,
  };
  // OpenShift, the LimitRanger and the Job controller note what they did.
  if (cluster.hasSccs || isIndexed || inputs.limits?.length !== 0)
    metadata.annotations = metadata.annotations ? partly(treeOf(metadata.annotations), SET_LATER) : SET_LATER;
  const spec = cached(specsOf(cluster), JSON.stringify(inputs), () => specValue(cluster, admittedSpec(inputs)));
  return { ...objectOf('Pod', { metadata: { ...SERVER_METADATA, ...metadata, namespace }, status: SET_LATER }), spec };
}

const BY_OPERATOR = new Unknown('an operator makes its pods, and what it puts into them is unknown');

export function podCreation(
  cluster: Cluster,
  namespace: string,
  source: Controller | Pod | undefined,
  filling: Filling,
): PolicyRequest {
  const rest = source ? NOT_KEPT : BY_OPERATOR;
  const object =
    (source && podOf(cluster, source, filling)) ??
    objectOf('Pod', { metadata: partly({ namespace }, rest), spec: partly({}, rest), status: rest });
  const name = (object.metadata as Dict).name as string | Unknown | undefined;
  return {
    operation: 'CREATE',
    kind: 'Pod',
    namespace,
    name: name ?? generated(),
    object,
    namespaceObject: namespaceIn(cluster, namespace),
    userInfo: ANYONE,
  };
}

export function nextPodCreation(cluster: Cluster, workload: Workload, labels?: Labels): PolicyRequest {
  const { namespace = '' } = workload.ref;
  const attributes = nextCreationOf(cluster, workload);
  const { caller } = attributes;
  const filling = sccAdmission.admit(cluster, attributes) ?? {};
  return {
    ...podCreation(cluster, namespace, workload.object ?? workload.revision, filling),
    ...(labels && { namespaceObject: namespaceIn(cluster, namespace, labels) }),
    ...(caller && { userInfo: toValue(partly({ username: caller.user, groups: caller.groups }, ANYONE)) }),
  };
}
