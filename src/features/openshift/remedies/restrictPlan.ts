import { workloadLevel } from '../../../advice/workloadLevel';
import type { Cluster } from '../../../apiserver/cluster';
import type { Workload } from '../../../apiserver/workloads';
import { injectedContainers, lacksAccount, managerOf, workloadsIn } from '../../../apiserver/workloads';
import { sortBy, uniqueBy } from '../../../model/collections';
import type { Scc } from '../../../model/objects';
import type { Container } from '../../../model/pod';
import { accountNameOf } from '../../../model/pod';
import type { Ref } from '../../../model/ref';
import { describeRef, isSameRef, ref, refKey, refOf } from '../../../model/ref';
import { account, accountGroup } from '../../../model/subjects';
import { listed } from '../../../model/text';
import type { PodRequest } from '../../../plugins/openshift/admission/admit';
import { attemptWith, pickScc, usableSccs } from '../../../plugins/openshift/admission/admit';
import { orderedSccs, pointsOf } from '../../../plugins/openshift/admission/order';
import { whySccAdmissionSkips } from '../../../plugins/openshift/admission/skipped';
import type { Attempt } from '../../../plugins/openshift/admission/tryScc';
import { admissionOf, runningSccs } from '../../../plugins/openshift/admission/workloadAdmission';
import type { SccGrant } from '../../../plugins/openshift/grants';
import { holderOf } from '../../../plugins/openshift/grants';
import { objectionToVolumes } from '../../../plugins/openshift/inlineVolumes';
import { levelIn, namespaceSccs } from '../../../plugins/openshift/namespaceSccs';
import { managesEnforce, syncerOutcome } from '../../../plugins/openshift/syncer';
import { levelOfPod } from '../../../plugins/podSecurity/evaluatePod';
import { policyIn } from '../../../plugins/podSecurity/policy';
import { patchToFit, pinTo, strictestFirst, withGrant, withPatch } from './fitting';
import type { SccStep } from './steps';
import { revoking } from './steps';
/** The ordered change that takes one namespace to restricted. */
export interface RestrictPlan {
  /** In an order that keeps every workload admitted after each. */
  changes: SccStep[];
  /** The SCC that each workload has once these changes are made. */
  outcomes: { workload: Workload; scc: Scc }[];
  /** While there are any, no grant is removed and no label set. */
  blockers: { about: Ref; why: string }[];
  isLeftToSyncer: boolean;
}

function admittedAs(request: PodRequest): Attempt | undefined {
  const { admitted } = pickScc(request);
  return admitted && attemptWith(request, admitted);
}

function whyItStays(cluster: Cluster, grant: SccGrant, namespace: string): string | undefined {
  const { subject, scc } = grant;
  const isOwn = subject.kind !== 'Group' || subject.name === accountGroup(namespace) || grant.namespace === namespace;
  if (!isOwn) return `gives SCC ${scc.metadata.name} to ${subject.name} in other namespaces too`;
  return revoking(cluster, grant)
    ? undefined
    : `gives ${describeRef(subject)} SCC ${scc.metadata.name} through a role that was not read`;
}

const keyOf = (grant: SccGrant) => `${refKey(refOf(holderOf(grant)))} ${refKey(grant.subject)}`;

function withContainers(request: PodRequest, more: Container[]): PodRequest {
  const { metadata, spec } = request.template;
  return { ...request, template: { metadata, spec: { ...spec, containers: [...(spec?.containers ?? []), ...more] } } };
}

function changesFor(workload: Workload, request: PodRequest, strict: Scc[], minor: number) {
  const subject = account(workload.ref.namespace, accountNameOf(request.template));
  const usable = usableSccs(request);
  const options = strict.flatMap((scc) => {
    const patch = patchToFit(request, scc, 'restricted', minor);
    if (!patch) return [];
    const needsGrant = !usable.includes(scc);
    // A grant leaves the program as it is, so it comes before a patch.
    return [{ scc, patch, needsGrant, cost: (patch.spec ? 2 : 0) + (needsGrant ? 1 : 0) }];
  });
  const best = sortBy(options, ({ cost }) => cost)[0];
  return best && { ...best, subject };
}

export function restrictPlan(cluster: Cluster, namespace: string, minor: number): RestrictPlan {
  const plan: RestrictPlan = { changes: [], outcomes: [], blockers: [], isLeftToSyncer: false };
  const block = (about: Ref, why: string) => plan.blockers.push({ about, why });
  const skipped = whySccAdmissionSkips(cluster, namespace);
  const { grants, isSure } = namespaceSccs(cluster, namespace);
  const { level: needed, lacksPods } = workloadLevel(cluster, namespace, minor);
  if (skipped) block(ref('Namespace', namespace), `is not subject to SCC admission: ${skipped}`);
  else if (!isSure || !needed || lacksPods)
    block(ref('Namespace', namespace), 'was not read in full, so a change could stop pods that are not shown');
  if (plan.blockers.length) return plan;

  const loose = uniqueBy(
    sortBy(
      grants.filter((grant) => levelIn(cluster, grant, namespace).level !== 'restricted'),
      ({ scc }) => -pointsOf(scc),
    ),
    keyOf,
  );
  for (const grant of loose) {
    const why = whyItStays(cluster, grant, namespace);
    if (why) block(refOf(holderOf(grant)), why);
  }
  const removed = new Set(loose.map(keyOf));
  const strict = strictestFirst(
    orderedSccs(cluster).filter((scc) => levelIn(cluster, { scc }, namespace).level === 'restricted'),
  );
  const chosen = workloadsIn(cluster, namespace).flatMap((workload) => {
    const admission = workload.finished ? undefined : admissionOf(cluster, workload);
    if (!admission) return [];
    const volumes = workload.template && objectionToVolumes(cluster, workload.template, 'restricted');
    if (volumes) block(workload.ref, `${volumes.allowed === false ? 'would' : 'may'} be refused: ${volumes.why}`);
    const now = admission.request;
    const request = now && { ...now, grants: now.grants.filter((grant) => !removed.has(keyOf(grant))) };
    const option = request && changesFor(workload, request, strict, minor);
    if (option) return [{ workload, now, request, ...option }];
    if (request) block(workload.ref, 'needs more than any restricted SCC allows, whatever its securityContext');
    else
      block(
        workload.ref,
        `could not be checked: ${'why' in admission ? admission.why : admission.state === 'refused' && admission.error}`,
      );
    return [];
  });

  const added = uniqueBy(
    chosen.filter(({ needsGrant }) => needsGrant),
    ({ scc, subject }) => `${scc.metadata.name} ${subject.name}`,
  );
  const lacking = chosen.filter(({ workload }) => lacksAccount(cluster, workload));
  plan.changes.push(
    ...uniqueBy(lacking, ({ subject }) => subject.name).map(
      ({ subject }): SccStep => ({ type: 'account', account: subject }),
    ),
  );
  plan.changes.push(...added.map(({ scc, subject }): SccStep => ({ type: 'grant', scc, account: subject })));
  const ends = chosen.map(({ workload, now, request, scc, subject, patch: least }) => {
    const granted = (base: PodRequest) =>
      added.reduce((all, each) => (isSameRef(each.subject, subject) ? withGrant(all, each.scc, subject) : all), base);
    const isRestricted = (attempt?: Attempt) =>
      attempt && strict.includes(attempt.scc) && levelOfPod(attempt.pod, minor) === 'restricted';
    // Another SCC may come first. Above all, a pod that has lost its uid must not run under anyuid until that is removed.
    const stages = least.spec ? [now, request] : [request];
    const isFine = stages.every((stage) => isRestricted(admittedAs(withPatch(granted(stage), least))));
    const patch = isFine ? least : { ...least, ...pinTo(scc) };
    const manager = managerOf(workload);
    if (patch.spec || patch.metadata) {
      plan.changes.push({ type: 'patch', workload, patch });
      if (manager)
        block(workload.ref, `is managed by ${manager.kind} ${manager.name}, where its patch has to be made first`);
    }
    const injected = injectedContainers(workload);
    const [kept, revoked] = [now, request].map((stage) =>
      admittedAs(withContainers(withPatch(granted(stage), patch), injected)),
    );
    if (!isRestricted(revoked))
      block(
        workload.ref,
        injected.length
          ? `runs with ${listed(injected.map(({ name }) => name))}, which its template lacks and restricted would refuse`
          : 'would be refused',
      );
    return { workload, kept, revoked, isPatched: Boolean(patch.spec ?? patch.metadata) };
  });
  plan.outcomes = ends.flatMap(({ workload, kept, revoked }) => {
    const end = plan.blockers.length ? kept : revoked;
    return end ? [{ workload, scc: end.scc }] : [];
  });
  // A workload that gets no pod today must not wait for its controller's next try.
  const isStuck = (workload: Workload) =>
    lacksAccount(cluster, workload) || admissionOf(cluster, workload)?.state === 'refused';
  const unpatched = ends.filter(({ isPatched }) => !isPatched);
  const restart = ({ workload }: { workload: Workload }): SccStep => ({ type: 'restart', workload });
  plan.changes.unshift(...unpatched.filter(({ workload }) => isStuck(workload)).map(restart));
  if (plan.blockers.length) return plan;

  const moved = unpatched.filter(
    ({ workload, kept, revoked }) =>
      !isStuck(workload) &&
      workload.pods.length > 0 &&
      (kept?.scc !== revoked?.scc || runningSccs(workload).some((name) => name !== revoked?.scc.metadata.name)),
  );
  plan.changes.push(...loose.map((grant): SccStep => ({ type: 'revoke', grant })), ...moved.map(restart));
  plan.isLeftToSyncer = managesEnforce(syncerOutcome(cluster, namespace));
  if (!plan.isLeftToSyncer && policyIn(cluster, namespace).enforce.level !== 'restricted')
    plan.changes.push({ type: 'label', namespace, level: 'restricted' });
  return plan;
}
