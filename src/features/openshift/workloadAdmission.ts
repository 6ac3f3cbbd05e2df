import type { NamespaceAdvice } from '../../advice/namespaceAdvice';
import { adviceFor } from '../../advice/namespaceAdvice';
import { captionOf, workloadNotFound } from '../../answers/context';
import { objectRef } from '../../answers/params';
import { defineQuestion } from '../../answers/question';
import { Table } from '../../answers/table';
import type { Cluster } from '../../apiserver/cluster';
import { admitNextPod, creatorOf, nextCreationOf } from '../../apiserver/nextPod';
import type { Workload } from '../../apiserver/workloads';
import { injectedContainers, lacksAccount } from '../../apiserver/workloads';
import { groupBy, present, sortBy } from '../../model/collections';
import { InputError } from '../../model/errors';
import { isLooser } from '../../model/level';
import type { Scc } from '../../model/objects';
import { accountNameOf } from '../../model/pod';
import { describeRef, fullName, isSameRef, ref, refOf } from '../../model/ref';
import { listed } from '../../model/text';
import type { Cell, Section } from '../../model/view';
import { levelTone, linkTo } from '../../model/view';
import { REQUIRED_SCC_ANNOTATION } from '../../model/wellKnown';
import type { PodRequest } from '../../plugins/openshift/admission/admit';
import { attemptWith, requiredSccOf, usableSccs } from '../../plugins/openshift/admission/admit';
import { describeRefusal, filledIn, whyRefused } from '../../plugins/openshift/admission/explain';
import { pointsOf } from '../../plugins/openshift/admission/order';
import { faultOf, fits } from '../../plugins/openshift/admission/tryScc';
import type { Admission } from '../../plugins/openshift/admission/workloadAdmission';
import { runningSccs } from '../../plugins/openshift/admission/workloadAdmission';
import { holderOf } from '../../plugins/openshift/grants';
import { inlineVolumeSecurity } from '../../plugins/openshift/inlineVolumes';
import { levelOfPod } from '../../plugins/podSecurity/evaluatePod';
import { describeEnforcer } from '../../plugins/podSecurity/policy';
import { policySection } from '../admissionPolicy/nextPod';
import { admissionFixes } from './remedies/waysOut';

function whyThatOne(request: PodRequest, scc: Scc): string {
  if (requiredSccOf(request.template)) return `The annotation ${REQUIRED_SCC_ANNOTATION} asks for it.`;
  const [next] = usableSccs(request).filter((other) => other !== scc && fits(attemptWith(request, other)));
  if (!next) return 'It is the only usable SCC that fits.';
  const reason =
    (scc.priority ?? 0) > (next.priority ?? 0)
      ? 'its priority is higher'
      : pointsOf(scc) < pointsOf(next)
        ? 'it allows less'
        : 'its name comes first';
  return `${next.metadata.name} fits too, but this one is tried first, as ${reason}.`;
}

const volumeVerdict = (cluster: Cluster, workload: Workload) =>
  inlineVolumeSecurity.admit(cluster, nextCreationOf(cluster, workload));

function volumeSection(cluster: Cluster, workload: Workload): Section | undefined {
  const verdict = volumeVerdict(cluster, workload);
  if (!verdict || verdict.allowed) return undefined;
  const isRefused = verdict.allowed === false;
  return {
    title: 'Inline CSI volumes',
    verdict: isRefused ? { text: 'refused', tone: 'bad' } : { text: 'unknown', tone: 'unknown' },
    text: `Whichever SCC it gets, OpenShift ${isRefused ? 'refuses' : 'may refuse'} it: ${verdict.why}.`,
  };
}

function headlineOf(cluster: Cluster, advice: NamespaceAdvice, workload: Workload, admission: Admission): string {
  const name = describeRef(workload.ref);
  if (lacksAccount(cluster, workload)) return `${name} cannot start pods: its service account does not exist`;
  if (admission.state === 'skipped') return `${name} skips SCC admission`;
  if (admission.state === 'unknown') return `The SCC of ${name} could not be determined`;
  if (admission.state === 'refused')
    return admission.isInvalid
      ? `${name} cannot start pods: its SCC makes them invalid`
      : `No usable SCC admits ${name}`;
  if (volumeVerdict(cluster, workload)?.allowed === false)
    return `${name} cannot start pods: an inline CSI volume is refused`;
  const { scc } = admission;
  const isRejected = admitNextPod(cluster, workload).podSecurity?.outcome === 'no';
  return `${name} gets SCC ${scc.metadata.name}${isRejected ? `, but ${describeEnforcer(advice.policy)} rejects it` : ''}`;
}

function verdictSection(advice: NamespaceAdvice, admission: Admission): Section {
  const title = 'Next pod';
  if (admission.state === 'skipped')
    return {
      title,
      verdict: { text: 'SCC admission is skipped', tone: 'warn' },
      text: `It passes unchanged, as ${admission.why}. Pod Security still checks it.`,
    };
  if (admission.state === 'unknown')
    return {
      title,
      verdict: { text: 'unknown', tone: 'unknown' },
      text: `Its SCC could not be determined: ${admission.why}.`,
    };
  if (admission.state === 'refused')
    return {
      title,
      verdict: { text: 'refused', tone: 'bad' },
      text: `${admission.isInvalid ? 'The API server refuses it' : 'Unable to validate against any security context constraint'}: ${whyRefused(admission)}.`,
    };
  const { scc, request } = admission;
  const level = levelOfPod(attemptWith(request, scc).pod, advice.minor);
  const enforced = advice.policy.enforce.level;
  const rejection = enforced && isLooser(level, enforced) ? `, so ${describeEnforcer(advice.policy)} rejects it` : '';
  return {
    title,
    verdict: { text: `gets ${scc.metadata.name}`, tone: rejection ? 'bad' : levelTone(level) },
    text: `${whyThatOne(request, scc)} As admitted, it passes Pod Security ${level}${rejection}.`,
  };
}

function filledInSection(admission: Admission): Section | undefined {
  if (admission.state !== 'admitted') return undefined;
  const { request, scc } = admission;
  const byOwner = groupBy(filledIn(request.template, attemptWith(request, scc)), ({ container }) => container);
  const items = Array.from(byOwner, ([container, fields]) => ({
    text: container ? `Container ${container}` : 'Pod',
    lines: fields.map(({ field, value }) => `${field}: ${JSON.stringify(value)}`),
  }));
  const example = request.allocation.isExample
    ? 'The ids are examples: the namespace gets its own when it is created.'
    : undefined;
  return { title: 'Defaults that the SCC sets', text: items.length ? example : 'None.', items };
}

function runningSection(workload: Workload, admission: Admission): Section | undefined {
  const next = admission.state === 'admitted' ? admission.scc.metadata.name : undefined;
  const others = runningSccs(workload).filter((name) => name !== next);
  if (!others.length) return undefined;
  const fate =
    admission.state === 'refused' ? 'Once they stop, they are not replaced.' : next ? 'A restart changes that.' : '';
  return { title: 'Running pods', text: `They were admitted under ${listed(others)}. ${fate}`.trim() };
}

function injectedSection(workload: Workload): Section | undefined {
  const names = injectedContainers(workload).map(({ name }) => name);
  return workload.template && names.length
    ? {
        title: 'Containers that were not checked',
        verdict: { text: 'may differ', tone: 'warn' },
        text: `Running pods also have ${listed(names)}, which the template lacks. If a webhook adds them again, they must fit the same SCC.`,
      }
    : undefined;
}

function creatorSection(workload: Workload): Section {
  const creator = creatorOf(workload);
  const own = `ServiceAccount ${accountNameOf(workload.template ?? workload.pods[0] ?? {})}`;
  return {
    title: 'Whose SCCs count',
    text: creator
      ? `The pod may use the SCCs of ${own} and of its controller, ${fullName(creator)}. The SCCs of whoever applied the manifest do not count.`
      : `The pod may use the SCCs of ${own}, and those of whoever creates it. Its creator is not known, and may have more.`,
  };
}

function sccTable(request: PodRequest | undefined, chosen: Scc | undefined) {
  const required = request && requiredSccOf(request.template);
  const rows = (request?.sccs ?? []).flatMap((scc, index) =>
    request
      ? [
          {
            scc,
            place: index + 1,
            attempt: attemptWith(request, scc),
            grant: request.grants.find((each) => each.scc === scc),
          },
        ]
      : [],
  );
  type Row = (typeof rows)[number];
  function outcome({ scc, attempt, grant }: Row): Cell {
    const fault = faultOf(scc);
    if (scc === chosen) return { text: 'chosen', tone: 'good' };
    if (fault) return { text: 'broken', tone: 'bad', sub: fault };
    if (attempt.refusals.length)
      return { text: 'refuses it', tone: grant ? 'bad' : 'muted', lines: attempt.refusals.map(describeRefusal) };
    if (!grant) return { text: 'would fit', tone: 'info', sub: 'only the grant is missing' };
    return {
      text: 'fits',
      tone: 'muted',
      sub: required ? `but the pod requires ${required}` : 'but another is tried first',
    };
  }
  return new Table(
    'SCCs',
    sortBy(rows, ({ grant, attempt }) => (grant ? 0 : fits(attempt) ? 1 : 2)),
    [
      { id: 'scc', title: 'SCC', cell: ({ scc }) => ({ text: scc.metadata.name, link: linkTo(refOf(scc)) }) },
      {
        id: 'order',
        title: 'Order tried',
        cell: ({ place, scc }) => ({
          text: String(place),
          sub: scc.priority ? `priority ${scc.priority}` : undefined,
        }),
        sort: ({ place }) => place,
      },
      {
        id: 'usable',
        title: 'May use it',
        cell: ({ grant }) =>
          grant
            ? {
                text: 'yes',
                sub: `${describeRef(grant.subject)}, through ${grant.grant.roleRef ? describeRef(refOf(holderOf(grant))) : 'the SCC’s own list'}`,
                mentions: [grant.subject, refOf(holderOf(grant))],
              }
            : { text: 'no' },
      },
      { id: 'outcome', title: 'This pod', cell: outcome },
    ],
  );
}

/** Which SCC one workload's next pod gets and why, or why none admits it and whether that can be fixed. */
export const workloadAdmission = defineQuestion({
  params: { workload: objectRef },
  answer(context, { workload: wanted = ref('Workload', '') }) {
    const { cluster } = context;
    const advice = adviceFor(cluster, wanted.namespace ?? '');
    const found = advice.workloads.results.find(({ workload }) => isSameRef(workload.ref, wanted));
    if (!found) throw workloadNotFound(cluster, wanted);
    const { workload, admission } = found;
    if (!admission) throw new InputError('This cluster has no SCCs, so no pod goes through SCC admission.');
    const { request } = admission;

    const sections = [
      lacksAccount(cluster, workload) && {
        title: 'Service account',
        verdict: { text: 'no pod can be created', tone: 'bad' as const },
        text: `${accountNameOf(workload.template ?? {})} does not exist, and the server refuses such a pod before any SCC is tried. The rest of this page applies once the account exists.`,
      },
      verdictSection(advice, admission),
      volumeSection(cluster, workload),
      policySection(cluster, workload),
      filledInSection(admission),
      runningSection(workload, admission),
      injectedSection(workload),
      request && creatorSection(workload),
    ];
    return {
      caption: captionOf(context, headlineOf(cluster, advice, workload, admission), [
        'Changes that mutating webhooks make to pods are not taken into account.',
      ]),
      namespace: advice.name,
      sections: sections.filter(present),
      hasFixes: admissionFixes(cluster, workload).length > 0,
      table: sccTable(request, admission.state === 'admitted' ? admission.scc : undefined),
    };
  },
});
