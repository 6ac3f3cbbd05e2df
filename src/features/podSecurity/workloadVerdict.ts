import type { WorkloadResult } from '../../advice/evaluateWorkload';
import { isAdmitted } from '../../apiserver/chain';
import type { Cluster } from '../../apiserver/cluster';
import { admitNextPod } from '../../apiserver/nextPod';
import { lacksAccount, type Workload } from '../../apiserver/workloads';
import { present } from '../../model/collections';
import { accountNameOf } from '../../model/pod';
import { describeRef, isSameRef, type Ref, ref } from '../../model/ref';
import type { Cell, Section } from '../../model/view';
import { admissionPolicies } from '../../plugins/admissionPolicy/admission';
import { nextPodCell, policySection, sentence } from '../admissionPolicy/nextPod';

/** Owners are followed this far up: a Pod, its Job and that one's CronJob. It also ends a circle of owners. */
const MOST_OWNERS = 2;

/** The workload that a link names, or the one that the named pod, Job or ReplicaSet belongs to. */
export function findWorkload(
  cluster: Cluster,
  all: WorkloadResult[],
  wanted: Ref,
  depth = 0,
): WorkloadResult | undefined {
  const holds = ({ pods }: Workload) =>
    pods.some(({ metadata }) => isSameRef(ref('Pod', metadata.name, metadata.namespace), wanted));
  const found = all.find(({ workload }) => isSameRef(workload.ref, wanted) || holds(workload));
  if (found || depth === MOST_OWNERS) return found;
  const owner = cluster.find(wanted)?.metadata.ownerReferences?.find(({ controller }) => controller);
  return owner && findWorkload(cluster, all, ref(owner.kind, owner.name, wanted.namespace), depth + 1);
}

const OUTCOME_WORDS = {
  no: { text: 'refuses it', tone: 'bad' },
  unknown: { text: 'unknown', tone: 'unknown' },
  yes: { text: 'admits it', tone: 'good' },
} satisfies Record<string, Cell>;

function headlineOf(cluster: Cluster, workload: Workload): string {
  const name = describeRef(workload.ref);
  const subject = workload.ref.kind === 'Pod' ? `${name}, if created again,` : `The next pod of ${name}`;
  if (lacksAccount(cluster, workload) || isAdmitted(admitNextPod(cluster, workload)) === 'no')
    return `${subject} will be refused`;
  const { tone } = nextPodCell(cluster, workload);
  if (tone === 'unknown') return `${subject} could not be fully checked`;
  return tone === 'good' ? `${subject} will be admitted` : `Nothing found that refuses ${name}`;
}

/** What each admission plugin says of a workload's next pod, the refusals first. */
export function workloadVerdict(cluster: Cluster, workload: Workload): { headline: string; sections: Section[] } {
  const verdicts = Object.values(admitNextPod(cluster, workload)).filter(({ by }) => by !== admissionPolicies);
  const saying = (wanted: keyof typeof OUTCOME_WORDS): Section[] =>
    verdicts
      .filter(({ outcome }) => outcome === wanted)
      .map(({ by, why }) => ({ title: by.title, verdict: OUTCOME_WORDS[wanted], text: sentence(why) }));
  const sections = [
    lacksAccount(cluster, workload) && {
      title: 'ServiceAccount admission',
      verdict: OUTCOME_WORDS.no,
      text: `ServiceAccount ${accountNameOf(workload.template ?? {})} does not exist.`,
    },
    ...saying('no'),
    policySection(cluster, workload),
    !workload.template && { title: 'Pod template', verdict: OUTCOME_WORDS.unknown, text: 'It was not read.' },
    ...saying('unknown'),
    ...saying('yes'),
  ];
  return { headline: headlineOf(cluster, workload), sections: sections.filter(present) };
}
