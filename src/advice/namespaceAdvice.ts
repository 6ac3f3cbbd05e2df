import { dequal } from 'dequal/lite';
import type { Cluster } from '../apiserver/cluster';
import { describeGrantor } from '../apiserver/grant';
import { namespaceNames } from '../apiserver/namespaces';
import { describeWorkload } from '../apiserver/workloads';
import { derive, deriveEach } from '../model/derive';
import { isLooser, LEVELS, type Level, levelLabel } from '../model/level';
import type { Labels } from '../model/pod';
import { count, listed } from '../model/text';
import { isSystemNamespace } from '../model/wellKnown';
import { whySccAdmissionSkips } from '../plugins/openshift/admission/skipped';
import { FORCED_PRIVILEGED } from '../plugins/openshift/exempt';
import type { SccGrant } from '../plugins/openshift/grants';
import { type NamespaceSccs, namespaceSccs } from '../plugins/openshift/namespaceSccs';
import { psaLabelsOf, type SyncerOutcome, syncerOutcome } from '../plugins/openshift/syncer';
import { describeEnforcer, type EffectivePolicy, policyIn } from '../plugins/podSecurity/policy';
import { failing, isRefused, type WorkloadResult } from './evaluateWorkload';
import { uncertaintyAbout, type WorkloadLevel, workloadLevel } from './workloadLevel';

/** Most urgent first. */
export const STATUSES = [
  'refused',
  'breaks',
  'change',
  'review',
  'syncer',
  'unknown',
  'ok',
  'exempt',
  'system',
] as const;
export type Status = (typeof STATUSES)[number];

export interface NamespaceAdvice {
  name: string;
  labels: Labels;
  policy: EffectivePolicy;
  minor: number;
  workloads: WorkloadLevel;
  sccs?: NamespaceSccs;
  syncer?: SyncerOutcome;
  suggested?: Level;
  status: Status;
  /** The status as far as labels go, which refused workloads would hide. */
  labelStatus: Status;
  /** Those whose next pod no usable SCC admits. */
  refused: WorkloadResult[];
  /** Why SCC admission does not apply, on a cluster with SCCs. */
  skipsSccs?: string;
  reason: string;
  /** Why the suggestion should not be enforced unseen. */
  uncertainty?: string;
  /** Those whose pods the level that is enforced now rejects at their next restart. */
  rejectedNow: WorkloadResult[];
  rejectedBySuggestion: WorkloadResult[];
  /** The syncer's level is stricter than what the accounts can really run. */
  isBlindSpot: boolean;
  /** Someone has to change its labels. Every count of label changes, and the plan, go by this. */
  needsLabelChange: boolean;
}

export const nameWorkloads = (results: WorkloadResult[]): string =>
  listed(
    results.map(({ workload }) => describeWorkload(workload)),
    2,
  );

export const describeSccGrant = ({ scc, grant }: SccGrant): string =>
  `SCC ${scc.metadata.name} through ${grant.roleRef ? describeGrantor(grant) : 'the SCC’s own list of users and groups'}`;

function fromWorkloads({ level, results }: WorkloadLevel): string {
  if (!level) return 'Its workloads were not read.';
  const stricter = LEVELS[LEVELS.indexOf(level) - 1];
  const blockers = stricter ? failing(results, stricter) : [];
  if (blockers.length)
    return blockers.length === 1
      ? `Only ${nameWorkloads(blockers)} blocks ${stricter}.`
      : `${nameWorkloads(blockers)} block ${stricter}.`;
  const active = results.filter(({ workload }) => !workload.finished).length;
  const exempt = results.filter(({ workload, exemption }) => exemption && !workload.finished);
  if (exempt.length)
    return `Only ${nameWorkloads(exempt)} ${exempt.length === 1 ? 'is' : 'are'} exempt, and nothing else blocks restricted.`;
  if (!active) return 'Nothing runs here, so any level admits it.';
  return `${active === 1 ? 'Its one workload passes' : `All ${count(active, 'workload')} pass`} restricted.`;
}

function fromSccs({ decidedBy, level }: NamespaceSccs['admission'], workloads: WorkloadLevel): string {
  const isSure = workloads.results.every(({ admission }) => admission?.state === 'admitted');
  const needsLess = isSure && level && workloads.level && workloads.results.length && isLooser(level, workloads.level);
  const grant =
    decidedBy && level !== 'restricted'
      ? `An account may use ${describeSccGrant(decidedBy)}`
      : 'Its accounts may use only restricted SCCs';
  return `${grant}${needsLess ? `, though its workloads need only ${workloads.level}` : ''}.`;
}

export const isTerminating = (cluster: Cluster, name: string): boolean =>
  cluster.get('Namespace', name)?.status?.phase === 'Terminating';

function advise(cluster: Cluster, name: string): NamespaceAdvice {
  const labels = psaLabelsOf(cluster.get('Namespace', name));
  const policy = policyIn(cluster, name);
  const { minor } = policy;
  const workloads = workloadLevel(cluster, name, minor);
  const sccs = cluster.hasSccs ? namespaceSccs(cluster, name) : undefined;
  const syncer = sccs && syncerOutcome(cluster, name);
  const current = policy.enforce.level;
  // Whatever SCC admission fills in, it never takes a privileged setting away.
  const rejectedBy = (level?: Level) =>
    level ? failing(workloads.results, level).filter((each) => !each.uncertain || each.level === 'privileged') : [];

  const skipsSccs = sccs && whySccAdmissionSkips(cluster, name);
  const bySccs = skipsSccs ? undefined : sccs;
  let suggested = bySccs ? bySccs.admission.level : workloads.level;
  let reason = bySccs ? fromSccs(bySccs.admission, workloads) : fromWorkloads(workloads);
  let uncertainty: string | undefined;
  if (suggested && suggested !== 'privileged') {
    // SCCs bound what accounts can start, but not a pod that an administrator made.
    if (!bySccs || workloads.lacksPods) uncertainty = uncertaintyAbout(cluster, name, workloads);
    else if (!workloads.level) uncertainty = 'its workloads were not read';
  }
  if (bySccs && !suggested) {
    const unread = bySccs.isSure
      ? 'No account here may use an SCC'
      : bySccs.awaitsInstaller
        ? 'What is installed here may bring its own SCC grants, which are not in these files'
        : 'Some of the SCCs, roles or bindings that decide its level were not read';
    reason = `${bySccs.admission.error ?? unread}.`;
  }
  if (sccs && FORCED_PRIVILEGED.includes(name))
    [suggested, uncertainty, reason] = ['privileged', undefined, 'OpenShift keeps it privileged.'];
  const isSystem = isSystemNamespace(name)
    ? syncer?.state !== 'manages'
    : Boolean(sccs) && FORCED_PRIVILEGED.includes(name);
  if (isSystem && suggested) {
    const kept = (syncer?.labels[levelLabel('enforce')] === 'privileged' ? undefined : current) ?? 'privileged';
    if (!isLooser(suggested, kept)) {
      if (suggested !== kept) reason = 'A system namespace: upgrades add pods to it, so it is left as it is.';
      [suggested, uncertainty] = [kept, undefined];
    }
  }

  if (skipsSccs) reason = `${reason} SCC admission is skipped: ${skipsSccs}.`;

  const refused = workloads.results.filter(isRefused);
  const rejectedNow = rejectedBy(current);
  const rejectedBySuggestion = rejectedBy(suggested);
  if (rejectedBySuggestion.length) {
    uncertainty = `${suggested} would reject ${nameWorkloads(rejectedBySuggestion)}`;
  }
  if (rejectedNow.length)
    reason =
      `${describeEnforcer(policy).replace(/^the/, 'The')} rejects ${nameWorkloads(rejectedNow)} at the next restart. ${sccs ? reason : ''}`.trim();
  else if (policy.source === 'exempt' && !isSystem)
    reason = `The server exempts it from Pod Security, so its labels do nothing. ${reason}`;
  const syncerWillDo = syncer?.level === suggested && syncer?.writes.includes(levelLabel('enforce'));
  const syncerDiffers = syncer && !dequal(syncer.labels, labels);

  function status(): Status {
    if (rejectedNow.length) return 'breaks';
    if (!suggested) return 'unknown';
    if (isSystem) return 'system';
    if (policy.source === 'exempt') return 'exempt';
    if (syncerWillDo && syncerDiffers && !uncertainty) return 'syncer';
    if (
      current === suggested &&
      !policy.problems.length &&
      !(syncer?.level && syncer.level !== suggested && syncer.writes.length)
    )
      return 'ok';
    return uncertainty ? 'review' : 'change';
  }

  const labelStatus = status();
  const isBlindSpot = Boolean(syncer?.level && sccs?.admission.level && isLooser(sccs.admission.level, syncer.level));
  return {
    name,
    labels,
    policy,
    minor,
    workloads,
    sccs,
    syncer,
    suggested,
    status: refused.length ? 'refused' : labelStatus,
    labelStatus,
    refused,
    skipsSccs,
    reason,
    uncertainty,
    rejectedNow,
    rejectedBySuggestion,
    isBlindSpot,
    needsLabelChange: ['breaks', 'change', 'review'].includes(labelStatus) && !isTerminating(cluster, name),
  };
}

export const adviceFor = deriveEach(advise);

export const allAdvice = derive((cluster: Cluster): NamespaceAdvice[] =>
  namespaceNames(cluster).map((name) => adviceFor(cluster, name)),
);
