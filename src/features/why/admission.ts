import type { Outcome } from '../../apiserver/chain';
import type { Cluster } from '../../apiserver/cluster';
import { namespaceNames } from '../../apiserver/namespaces';
import { present } from '../../model/collections';
import { consultApart } from '../../model/gaps';
import { isLooser } from '../../model/level';
import { describeRef, ref, refOf } from '../../model/ref';
import { listed } from '../../model/text';
import { namespaceLink, type Section } from '../../model/view';
import { WEBHOOK_KINDS } from '../../plugins/admissionPolicy/unevaluated';
import { describeEnforcer, policyIn } from '../../plugins/podSecurity/policy';
import { type Cause, choosingNamespace, type Diagnosis, type Given, STAGE_VERDICTS } from './diagnosis';
import { type AdmissionRefusal, chooseWorkload, diagnoseWorkload, minorOf, STAGES } from './pods';
import type { PodSecurityRefusal, PolicyRefusal, SccRefusal, WebhookRefusal } from './refusal';
import { NO_REASON } from './spell';

// A refusal of an object that the cluster does not hold. Only the refuser can be looked at.

const CAUSES = {
  podSecurity: 'pod-security',
  scc: 'scc',
  policy: 'admission-policy',
  webhook: 'webhook',
} satisfies Record<AdmissionRefusal['form'], Cause>;

type Found = Pick<Diagnosis, 'outcome' | 'summary' | 'sections'> & Partial<Diagnosis>;

const objectOf = ({ target, namespace }: AdmissionRefusal, otherwise: string) =>
  target ? describeRef(ref(target.kind ?? 'the object', target.name, target.kind && namespace)) : otherwise;

export const quotedSection = ({ reason }: { reason?: string }): Section[] =>
  reason
    ? [
        {
          title: 'The reason that it gave',
          text: reason.startsWith(NO_REASON) ? 'It is left out while names are hidden.' : reason,
        },
      ]
    : [];

function byLevel(cluster: Cluster, refusal: PodSecurityRefusal): Found {
  const { namespace, level, isWarning } = refusal;
  const summary = `${objectOf(refusal, 'A pod')} does not meet the ${level} level`;
  const advice = 'Set what the reason names in the manifest, and apply it again.';
  const stage = (outcome: Outcome, text: string): Section[] => [
    {
      title: STAGES.podSecurity,
      verdict: STAGE_VERDICTS[outcome],
      text,
      whole: namespace ? { text: `Open namespace ${namespace}`, link: namespaceLink(namespace) } : undefined,
    },
  ];
  if (!namespace) {
    const enforcing = consultApart(() =>
      namespaceNames(cluster).filter((name) => policyIn(cluster, name)[isWarning ? 'warn' : 'enforce'].level === level),
    ).value;
    const text = `No workload was found that it belongs to, and the message names no namespace. ${isWarning ? 'It is a warning, but pods' : 'Pods'} like it are refused wherever ${level} is enforced.`;
    const warnings = enforcing.length
      ? [choosingNamespace('The message does not say in which namespace this was.', enforcing)]
      : [];
    return { outcome: 'unknown', summary, sections: stage('unknown', text), advice, warnings };
  }
  const policy = policyIn(cluster, namespace);
  const enforced = policy.enforce.level;
  if (!enforced)
    return {
      outcome: 'unknown',
      summary,
      advice,
      sections: stage('unknown', `The level of ${namespace} is not known.`),
    };
  const now = `In ${namespace}, ${policy.source === 'exempt' ? 'an exemption' : describeEnforcer(policy)} now`;
  if (enforced === 'privileged') {
    const sections = stage('yes', `${now} admits every pod.`);
    return isWarning
      ? { outcome: 'yes', summary, sections, advice, verdict: { text: 'only a warning', tone: 'warn' } }
      : {
          outcome: 'yes',
          cause: 'allowed-now',
          summary: `Pod Security no longer refuses pods in ${namespace}`,
          sections,
        };
  }
  return isLooser(enforced, level) || policy.minor < minorOf(cluster, refusal)
    ? {
        outcome: 'unknown',
        summary,
        advice,
        sections: stage('unknown', `${now} asks for less. The message does not show whether the pod meets that.`),
      }
    : { outcome: 'no', summary, advice, sections: stage('no', `${now} refuses such a pod.`) };
}

function byScc(cluster: Cluster, refusal: SccRefusal): Found {
  const text = !cluster.hasSccs
    ? 'No SCCs were read from this cluster. Check that the message comes from it.'
    : refusal.isExec
      ? 'To exec into a pod or attach to it, the caller must be allowed to use an SCC that admits that pod. The message does not name the caller.'
      : 'No workload was found that the pod belongs to, and a refused pod is not stored.';
  return {
    outcome: 'unknown',
    summary: refusal.isExec
      ? `SCC admission refused an exec into ${objectOf(refusal, 'a pod')}`
      : `No usable SCC admitted ${objectOf(refusal, 'a pod')}`,
    sections: [{ title: STAGES.scc, verdict: STAGE_VERDICTS.unknown, text }],
    advice:
      cluster.hasSccs && !refusal.isExec
        ? 'Try its manifest as a what-if. Its workload then shows which SCCs fit, with fixes.'
        : undefined,
  };
}

const ELSEWHERE = 'It was removed or not read, or the message comes from another cluster.';

function byPolicy(cluster: Cluster, refusal: PolicyRefusal): Found {
  const policy = cluster.get('ValidatingAdmissionPolicy', refusal.policy);
  const name = describeRef(ref('ValidatingAdmissionPolicy', refusal.policy));
  const denying = cluster
    .all('ValidatingAdmissionPolicyBinding')
    .filter(({ spec }) => spec?.policyName === refusal.policy && spec.validationActions?.includes('Deny'));
  const summary = `${name} refused ${objectOf(refusal, 'a request')}`;
  const stage = (outcome: Outcome, text: string): Section => ({
    title: STAGES.policy,
    verdict: STAGE_VERDICTS[outcome],
    text,
  });
  if (!policy)
    return { outcome: 'unknown', summary, sections: [stage('unknown', `${name} was not found. ${ELSEWHERE}`)] };
  if (!denying.length)
    return cluster.coverage.check('ValidatingAdmissionPolicyBinding').length
      ? { outcome: 'unknown', summary, sections: [stage('unknown', 'Its bindings were not all read.')] }
      : {
          outcome: 'yes',
          cause: 'allowed-now',
          summary: `${name} no longer refuses anything`,
          sections: [stage('yes', 'No binding enforces it with Deny any more.')],
        };
  const failed = policy.spec?.validations?.find(({ message, expression }) =>
    [message, `failed expression: ${expression}`].some((each) => each && refusal.reason?.includes(each.trim())),
  );
  const through = listed(denying.map(({ metadata }) => metadata.name));
  return {
    outcome: 'unknown',
    summary,
    sections: [
      stage(
        'unknown',
        `It is still enforced, by the binding ${through}. The refused object is not in the message, so it cannot be tried again.`,
      ),
      ...(failed?.expression ? [{ title: 'The expression that failed', code: failed.expression }] : []),
    ],
    advice: 'Change the object as the reason asks, or ask the policy’s owner for an exception.',
  };
}

function byWebhook(cluster: Cluster, refusal: WebhookRefusal): Found {
  const { webhook, isUnreachable } = refusal;
  const found = WEBHOOK_KINDS.flatMap((kind) => cluster.all(kind)).flatMap((configuration) =>
    (configuration.webhooks ?? []).filter(({ name }) => name === webhook).map((hook) => ({ configuration, hook })),
  );
  const isIgnored = isUnreachable && found.length > 0 && found.every(({ hook }) => hook.failurePolicy === 'Ignore');
  const holders = listed(found.map(({ configuration }) => describeRef(refOf(configuration))));
  const text = !found.length
    ? `No configuration was found that has this webhook. ${ELSEWHERE}`
    : isIgnored
      ? `Its failurePolicy in ${holders} is now Ignore, so a failed call no longer refuses a request. An answer still can.`
      : `It is still configured, in ${holders}. A webhook decides in its own code, which Grantmap cannot run.`;
  return {
    outcome: 'unknown',
    summary: isUnreachable
      ? `The API server could not reach webhook ${webhook}`
      : `Webhook ${webhook} refused ${objectOf(refusal, 'a request')}`,
    sections: [{ title: STAGES.webhook, verdict: STAGE_VERDICTS.unknown, text }],
    advice: isUnreachable
      ? 'No permission is lacking. Check the webhook’s pods, its Service and its certificate.'
      : 'No role helps. Change the object as the reason asks, or ask the webhook’s owner for an exception.',
    open: undefined,
  };
}

function withoutObject(cluster: Cluster, refusal: AdmissionRefusal): Found {
  switch (refusal.form) {
    case 'podSecurity':
      return byLevel(cluster, refusal);
    case 'scc':
      return byScc(cluster, refusal);
    case 'policy':
      return byPolicy(cluster, refusal);
    case 'webhook':
      return byWebhook(cluster, refusal);
  }
}

/** A policy that refused a Deployment judged a version of it that was never stored. */
const isOfStoredTemplate = (refusal: AdmissionRefusal) =>
  refusal.form === 'podSecurity' ||
  (refusal.form === 'scc' && !refusal.isExec) ||
  (refusal.form === 'policy' && refusal.target?.kind === 'Pod');

export function diagnoseAdmission(cluster: Cluster, read: AdmissionRefusal, given: Given): Diagnosis {
  const refusal = { ...read, namespace: given.namespace ?? read.namespace };
  const cause = CAUSES[refusal.form];
  const { workload, doubt } = isOfStoredTemplate(refusal) ? chooseWorkload(cluster, refusal) : {};
  const found: Diagnosis = workload
    ? diagnoseWorkload(cluster, refusal, workload, cause)
    : {
        refusal,
        cause,
        stage: STAGES[refusal.form],
        fixes: [],
        open: isOfStoredTemplate(refusal) ? 'namespace' : undefined,
        ...withoutObject(cluster, refusal),
      };
  return {
    ...found,
    sections: [...found.sections, ...(workload ? [] : quotedSection(refusal))],
    warnings: doubt ? [doubt] : found.warnings?.filter(present),
  };
}
