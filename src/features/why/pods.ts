import { workloadViolations } from '../../advice/evaluateWorkload';
import { allOf, isAdmitted, type Outcome } from '../../apiserver/chain';
import type { Cluster } from '../../apiserver/cluster';
import { admitNextPod } from '../../apiserver/nextPod';
import { lacksAccount, type Workload } from '../../apiserver/workloads';
import type { Fix } from '../../model/changeSet';
import { present } from '../../model/collections';
import type { Level } from '../../model/level';
import { describeRef } from '../../model/ref';
import { listed } from '../../model/text';
import { type Section, verdictLink, type Warning, workloadLink } from '../../model/view';
import { judgementsOfNextPod } from '../../plugins/admissionPolicy/judge';
import { policyIn, servedMinor } from '../../plugins/podSecurity/policy';
import { admissionFixes } from '../openshift/remedies/waysOut';
import { explainWorkload, levelFixes } from '../podSecurity/levelPreview';
import { workloadVerdict } from '../podSecurity/workloadVerdict';
import { type Cause, choosingNamespace, type Diagnosis } from './diagnosis';
import { containersOf, workloadsMeant } from './findWorkloads';
import type { PodSecurityRefusal, PolicyRefusal, SccRefusal, WebhookRefusal } from './refusal';

// A refusal of a pod whose workload is in the cluster, so that its next pod can be put through admission again.

export type AdmissionRefusal = PodSecurityRefusal | SccRefusal | PolicyRefusal | WebhookRefusal;

/** By the id of each admission plugin. */
const CAUSES: Record<string, Cause> = {
  scc: 'scc',
  podSecurity: 'pod-security',
  admissionPolicies: 'admission-policy',
};
const PLUGINS = { scc: 'scc', podSecurity: 'podSecurity', policy: 'admissionPolicies', webhook: '' };

export const STAGES = {
  scc: 'SCC admission',
  podSecurity: 'Pod Security admission',
  policy: 'Admission policy',
  webhook: 'Admission webhook',
};

export const minorOf = (cluster: Cluster, { version }: PodSecurityRefusal): number =>
  servedMinor(cluster, version === 'latest' ? undefined : Number(version.slice('v1.'.length)));

function isTroubled(cluster: Cluster, refusal: AdmissionRefusal, workload: Workload): boolean {
  return refusal.form === 'podSecurity' && refusal.isWarning
    ? workloadViolations(cluster, workload, refusal.level, minorOf(cluster, refusal)).length > 0
    : isAdmitted(admitNextPod(cluster, workload)) === 'no';
}

/** The one workload that a message is about, if there is one, and a warning where it took a choice. */
export function chooseWorkload(cluster: Cluster, refusal: AdmissionRefusal): { workload?: Workload; doubt?: Warning } {
  const all = workloadsMeant(cluster, refusal);
  const troubled = all.filter((each) => isTroubled(cluster, refusal, each));
  // Containers' names are too common to say that a workload which passes is the one.
  const [workload, rival] = troubled.length || !refusal.target ? troubled : all;
  const others = all.filter((each) => rival || each !== workload).map(({ ref }) => ref.namespace ?? '');
  if (!workload) return {};
  if (rival)
    return refusal.namespace
      ? {}
      : {
          doubt: choosingNamespace('Several workloads fit the message, which names no namespace.', [
            ...new Set(others),
          ]),
        };
  if (refusal.target && !others.length) return { workload };
  const text = refusal.target
    ? `The message names no namespace. Of the workloads with that name, only ${describeRef(workload.ref)} is refused.`
    : `The message names no workload. Only ${describeRef(workload.ref)} has those containers and breaks that level.`;
  return { workload, doubt: { ...choosingNamespace(text, refusal.target ? others : []), text } };
}

function fixesFor(cluster: Cluster, workload: Workload, cause: Cause, level: Level | undefined, minor: number): Fix[] {
  if (cause === 'scc') return admissionFixes(cluster, workload);
  return cause === 'pod-security' && level ? levelFixes(cluster, workload, level, minor) : [];
}

const ADVICE: Partial<Record<Cause, string>> = {
  'pod-security':
    'No patch of its securityContext is enough. Change what it needs, or move it to a namespace of its own with a looser level.',
  'admission-policy': 'Change the workload as the policy’s message asks, or ask the policy’s owner for an exception.',
};

export function diagnoseWorkload(
  cluster: Cluster,
  refusal: AdmissionRefusal,
  workload: Workload,
  own: Cause,
): Diagnosis {
  const verdicts = admitNextPod(cluster, workload);
  const policy = policyIn(cluster, workload.ref.namespace ?? '');
  const name = describeRef(workload.ref);
  const named = verdicts[PLUGINS[refusal.form]];
  const refuser = named?.outcome === 'no' ? named : Object.values(verdicts).find(({ outcome }) => outcome === 'no');

  const warned = refusal.form === 'podSecurity' && refusal.isWarning && !refuser ? refusal : undefined;
  const [level, minor] = warned ? [warned.level, minorOf(cluster, warned)] : [policy.enforce.level, policy.minor];
  const isWarned = Boolean(warned) && isTroubled(cluster, refusal, workload);
  // A webhook adds these to the pod, so the template cannot show whether they pass.
  const injected =
    refusal.form === 'podSecurity' && level !== 'privileged'
      ? refusal.containers.filter((each) => !containersOf(workload).includes(each))
      : [];
  // A message that names no container does not show whether a webhook's additions are what was refused.
  const isUntold =
    refusal.form === 'podSecurity' ? level !== 'privileged' && !refusal.containers.length : refusal.form === 'scc';
  const changers = judgementsOfNextPod(cluster, workload.ref).flatMap(({ by, outcome: effect }) =>
    isUntold && !refuser && effect === 'mayChange' ? describeRef(by) : [],
  );
  const isCleared = !refuser && !isWarned && !injected.length && !changers.length && named?.outcome === 'yes';
  const outcome: Outcome = lacksAccount(cluster, workload)
    ? 'no'
    : allOf([isAdmitted(verdicts), isCleared || isWarned ? 'yes' : 'unknown']);
  const cause = isCleared && outcome !== 'no' ? 'allowed-now' : (refuser && CAUSES[refuser.by.id]) || own;
  const isFailing = isWarned || (cause === 'pod-security' && Boolean(refuser));
  const fixes = refuser || isWarned ? fixesFor(cluster, workload, cause, level, minor) : [];

  const { headline, sections } = workloadVerdict(cluster, workload);
  const link = cause === 'scc' ? workloadLink(workload.ref) : verdictLink(workload.ref);
  const details: (Section | false)[] = [
    injected.length > 0 && {
      title: 'Containers that are not in its template',
      text: `The message names ${listed(injected)}. A webhook may add such a container to each pod, and no patch of the workload reaches it.`,
    },
    changers.length > 0 && {
      title: 'Its pods may differ from its template',
      text: `${listed(changers)} may change each pod before it is checked, as when a sidecar is added. What follows is about the template alone.`,
    },
    ...sections,
    ...(isFailing && level ? explainWorkload(cluster, workload, level, minor) : []),
  ];
  return {
    refusal: { ...refusal, namespace: workload.ref.namespace },
    cause,
    outcome,
    verdict: isWarned ? { text: 'only a warning', tone: 'warn' } : undefined,
    summary: isWarned
      ? `${name} does not meet the ${level} level`
      : outcome === 'unknown' && !isCleared
        ? `A pod of ${name} was refused`
        : headline,
    stage: refuser?.by.title ?? STAGES[refusal.form],
    sections: details
      .filter(present)
      .map((each, index, all) =>
        index === all.length - 1 ? { ...each, whole: { text: `Open ${name}`, link } } : each,
      ),
    workload: workload.ref,
    fixes,
    advice: refuser || isWarned ? ADVICE[cause] : undefined,
    open: 'namespace',
  };
}
