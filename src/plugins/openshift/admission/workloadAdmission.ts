import type { Cluster } from '../../../apiserver/cluster';
import { identityOf } from '../../../apiserver/identity';
import { namespaceNames } from '../../../apiserver/namespaces';
import { nextCreationOf } from '../../../apiserver/nextPod';
import type { AdmissionAttributes, AdmissionPlugin } from '../../../apiserver/plugins';
import type { Workload } from '../../../apiserver/workloads';
import { workloadsIn } from '../../../apiserver/workloads';
import { joined, present, unique } from '../../../model/collections';
import { derive, deriveEach } from '../../../model/derive';
import { consult, describeGaps, distinctGaps, isConclusive } from '../../../model/gaps';
import type { Scc } from '../../../model/objects';
import type { Container, PodTemplate } from '../../../model/pod';
import { accountNameOf, isMirrorPod } from '../../../model/pod';
import { type Ref, ref } from '../../../model/ref';
import { refusalOfScc } from '../../../model/sccValidation';
import { holdsFields } from '../../../model/snapshot';
import { stepwise } from '../../../model/steps';
import { account } from '../../../model/subjects';
import { POD_SCC_ANNOTATION, STOCK_SCCS, TOKEN_MOUNT_PATH } from '../../../model/wellKnown';
import { sccGrantsOf } from '../grants';
import type { PodRequest } from './admit';
import { attemptWith, pickScc } from './admit';
import type { Allocation } from './allocation';
import { allocationOf } from './allocation';
import { whyRefused } from './explain';
import { orderedSccs } from './order';
import { whySccAdmissionSkips } from './skipped';
import { faultOf } from './tryScc';

/** What SCC admission does to a workload's next pod. */
export type Admission =
  | { state: 'skipped'; why: string; request?: undefined }
  | { state: 'unknown'; why: string; request?: PodRequest }
  | { state: 'refused'; error?: string; isInvalid?: true; request?: PodRequest }
  | { state: 'admitted'; scc: Scc; request: PodRequest };

function requestFor(
  cluster: Cluster,
  { caller, request }: AdmissionAttributes,
  template: PodTemplate,
  allocation: Allocation,
): PodRequest {
  const { namespace = '' } = request;
  const own = isMirrorPod(template) ? undefined : identityOf(cluster, account(namespace, accountNameOf(template)));
  const identities = [own, caller].filter(present);
  const automounts =
    template.spec?.automountServiceAccountToken ??
    cluster.get('ServiceAccount', accountNameOf(template), namespace)?.automountServiceAccountToken;
  const lacksToken = ({ volumeMounts }: Container) =>
    !volumeMounts?.some(({ mountPath }) => mountPath === TOKEN_MOUNT_PATH);
  const { initContainers = [], containers = [] } = template.spec ?? {};
  return {
    template,
    allocation,
    getsToken: !isMirrorPod(template) && automounts !== false && [...initContainers, ...containers].some(lacksToken),
    sccs: orderedSccs(cluster),
    grants: joined(identities.map((each) => sccGrantsOf(cluster, each, namespace))),
  };
}

/** Manifests bring their own SCCs, and rely on those of the cluster as well. */
const holdsClusterSccs = (cluster: Cluster) =>
  cluster.coverage.showsStored('SecurityContextConstraints') ||
  orderedSccs(cluster).some(({ metadata }) => STOCK_SCCS.includes(metadata.name));

const allocationIn = deriveEach((cluster: Cluster, namespace: string) =>
  allocationOf(cluster.get('Namespace', namespace)),
);

function judge(cluster: Cluster, attributes: AdmissionAttributes): Admission {
  const {
    pod: template,
    request: { namespace = '' },
  } = attributes;
  const skipped = whySccAdmissionSkips(cluster, namespace);
  if (skipped) return { state: 'skipped', why: skipped };
  if (template?.spec?.os?.name === 'windows') return { state: 'skipped', why: 'it is a Windows pod' };
  if (!holdsFields(cluster.snapshot, 'admission'))
    return {
      state: 'unknown',
      why: 'a snapshot of format 1 lacks fields that admission reads; read the cluster again',
    };
  if (!template) return { state: 'unknown', why: 'the template of its pods was not read' };
  if (isMirrorPod(template) && !attributes.caller)
    return { state: 'unknown', why: 'it is a static pod, which has no account: its node’s SCCs admit its mirror' };
  const allocation = allocationIn(cluster, namespace);
  if ('error' in allocation) return { state: 'refused', error: allocation.error };
  const request = requestFor(cluster, attributes, template, allocation);
  const { admitted, error, isInvalid } = pickScc(request);
  if (admitted) return { state: 'admitted', scc: admitted, request };
  if (!holdsClusterSccs(cluster)) return { state: 'unknown', why: 'the cluster’s own SCCs are not in the manifests' };
  const invalid = request.sccs.find((scc) => !scc.metadata.uid && faultOf(scc) && refusalOfScc(scc));
  if (invalid)
    return {
      state: 'unknown',
      why: `the server would refuse the manifest of SCC ${invalid.metadata.name}, as ${refusalOfScc(invalid)}`,
    };
  return attributes.caller
    ? { state: 'refused', error, isInvalid, request }
    : { state: 'unknown', why: 'its account’s SCCs refuse it, but those of whoever creates it count too', request };
}

export function sccVerdictOn(cluster: Cluster, attributes: AdmissionAttributes): Admission {
  const { value, gaps } = consult(() => judge(cluster, attributes));
  return isConclusive(gaps) ? value : { state: 'unknown', why: `not read: ${describeGaps(distinctGaps(gaps))}` };
}

const ofNextPod = deriveEach((cluster: Cluster, workload: Workload) =>
  sccVerdictOn(cluster, nextCreationOf(cluster, workload)),
);

/** None on a cluster without SCCs. */
export const admissionOf = (cluster: Cluster, workload: Workload): Admission | undefined =>
  cluster.hasSccs ? ofNextPod(cluster, workload) : undefined;

/** The SCCs that a workload's running pods were admitted under. */
export const runningSccs = ({ pods }: Workload): string[] =>
  unique(pods.flatMap(({ metadata }) => metadata.annotations?.[POD_SCC_ANNOTATION] ?? []));

const admitting = stepwise();

/** Of every workload that will start a pod again. */
export const allAdmissions = derive((cluster: Cluster): { workload: Workload; admission: Admission }[] =>
  admitting(cluster, undefined, (steps) =>
    steps.map(cluster.hasSccs ? namespaceNames(cluster) : [], (name) =>
      workloadsIn(cluster, name)
        .filter(({ finished }) => !finished)
        .map((workload) => ({ workload, admission: ofNextPod(cluster, workload) })),
    ),
  ).flat(),
);

/** Where no SCC is usable, or none is tried, the refusal names none. */
function triedSccs({ request }: Admission): Ref[] {
  const names = unique(request?.grants.map(({ scc }) => scc.metadata.name) ?? []).sort();
  return (names.length ? names : ['']).map((name) => ref('SecurityContextConstraints', name));
}

export const sccAdmission: AdmissionPlugin = {
  id: 'scc',
  title: 'SCC admission',
  admit(cluster, attributes) {
    if (!attributes.pod || !cluster.hasSccs) return undefined;
    const result = attributes.workload ? ofNextPod(cluster, attributes.workload) : sccVerdictOn(cluster, attributes);
    if (result.state === 'skipped') return undefined;
    if (result.state === 'unknown') return { allowed: undefined, why: result.why, mayBeFilledIn: true };
    if (result.state === 'refused')
      return {
        allowed: false,
        why: whyRefused(result),
        isSettled: true,
        mayBeFilledIn: true,
        refusedBy: triedSccs(result),
      };
    const { scc, pod } = attemptWith(result.request, result.scc);
    // An SCC of whoever creates the pod may come first, and fill in something else.
    return {
      allowed: true,
      why: `SCC ${scc.metadata.name} admits it`,
      isSettled: true,
      pod,
      mayBeFilledIn: !attributes.caller,
    };
  },
};
