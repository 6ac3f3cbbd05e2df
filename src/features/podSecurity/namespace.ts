import { dequal } from 'dequal/lite';
import { labelPlan } from '../../advice/labelPlan';
import { adviceFor, describeSccGrant, type NamespaceAdvice } from '../../advice/namespaceAdvice';
import { captionOf, requireNamespace } from '../../answers/context';
import { nameParam } from '../../answers/params';
import { defineQuestion } from '../../answers/question';
import { wakeCommands } from '../../answers/wakeSyncer';
import type { Cluster } from '../../apiserver/cluster';
import { grantKey } from '../../apiserver/grant';
import { workloadsIn } from '../../apiserver/workloads';
import { present, uniqueBy } from '../../model/collections';
import { isLooser } from '../../model/level';
import { describeRef, refOf } from '../../model/ref';
import { type Cell, levelCell, linkTo, type Section } from '../../model/view';
import { judgementsOfNextPod } from '../../plugins/admissionPolicy/judge';
import type { SccGrant } from '../../plugins/openshift/grants';
import { holderOf } from '../../plugins/openshift/grants';
import { levelIn } from '../../plugins/openshift/namespaceSccs';
import { enforcedCell, explanationCell, labelDiff, podSecurityNotes, STATUS_WORDS, suggestionCell } from './cells';

const isSyncerPending = ({ syncer, labels }: NamespaceAdvice) => Boolean(syncer && !dequal(labels, syncer.labels));

/** The whole change, with the parts that the plan leaves out until they are allowed. */
function suggestedChange(cluster: Cluster, advice: NamespaceAdvice): Section | undefined {
  const plan = advice.needsLabelChange ? labelPlan(cluster, advice, { allowLoosening: true }) : undefined;
  const after = { ...advice.labels, ...plan?.first, ...plan?.onceReleased };
  if (!plan || dequal(after, advice.labels)) return undefined;
  const isSure = plan.loosening.some(({ from }) => from !== 'default' && from !== 'unknown');
  const text = [
    plan.loosening.length &&
      `This ${isSure ? 'takes' : 'may take'} protection away, so the label plan includes it only if you allow loosening.`,
    plan.held && `The plan holds enforce back until you release it: ${plan.held}.`,
    ...plan.notes,
  ];
  return {
    title: 'Suggested label change',
    text: text.filter(present).join(' '),
    diff: labelDiff(advice.labels, after),
  };
}

/** The one diff of the page: what you should change, or else what the syncer will, or else the labels as they are. */
function labelsSection(cluster: Cluster, advice: NamespaceAdvice): Section | undefined {
  const { labels, syncer } = advice;
  const suggested = suggestedChange(cluster, advice);
  if (suggested) return suggested;
  if (syncer && isSyncerPending(advice))
    return { title: 'What the label syncer will change', diff: labelDiff(labels, syncer.labels) };
  return Object.keys(labels).length ? { title: 'Labels now', diff: labelDiff(labels, labels) } : undefined;
}

function syncerSection(cluster: Cluster, advice: NamespaceAdvice): Section | undefined {
  const { name, syncer, needsLabelChange } = advice;
  if (!syncer) return undefined;
  const next = isSyncerPending(advice)
    ? 'It has yet to update the labels. After an edit to an SCC, it waits until the namespace next changes.'
    : 'It has nothing to change.';
  const text = {
    manages: `It manages this namespace (${syncer.why}) and gives it ${syncer.level}. ${next}`,
    skips: `It leaves this namespace alone: ${syncer.why}.`,
    unknown: `What it does here is not known: ${syncer.why}.`,
  }[syncer.state];
  const code = needsLabelChange ? '' : wakeCommands(cluster, name).join('\n');
  return { title: 'Label syncer', text, code: code || undefined };
}

function surplusSection(cluster: Cluster, { name, sccs, workloads }: NamespaceAdvice): Section | undefined {
  const needed = workloads.results.length ? workloads.level : undefined;
  const isInUse = ({ scc }: SccGrant) =>
    workloads.results.some(({ admission }) => admission?.state !== 'admitted' || admission.scc === scc);
  const surplus = needed
    ? (sccs?.grants.filter((grant) => isLooser(levelIn(cluster, grant, name).level ?? 'restricted', needed)) ?? [])
    : [];
  // A pod can pass a level and still need a looser SCC, as for a fixed uid. The way to restricted covers that.
  if (!surplus.length || surplus.some(isInUse)) return undefined;
  const items = uniqueBy(surplus, (grant) => grantKey(grant.grant)).map(
    (grant): Cell => ({
      text: describeSccGrant(grant),
      sub: `for ${describeRef(grant.subject)}`,
      mentions: [grant.subject],
      link: linkTo(refOf(holderOf(grant))),
    }),
  );
  return { title: `Grants to remove to reach ${needed}`, text: `The workloads need only ${needed}.`, items };
}

const verdictOf = ({ status, suggested, policy }: NamespaceAdvice): string =>
  ({
    refused: 'has workloads that no SCC admits',
    breaks:
      policy.source === 'default'
        ? 'has pods that the server’s default rejects'
        : 'enforces a level that rejects its own pods',
    change: `should be labelled ${suggested ?? 'otherwise'}`,
    review: suggested ? `may fit ${suggested}, but check before enforcing it` : 'needs checking',
    syncer: 'will get its label from the syncer',
    unknown: 'could not be checked',
    ok: policy.source === 'default' ? 'gets the right level from the server’s default' : 'has the right label',
    exempt: 'is exempt from Pod Security',
    system: 'belongs to the platform',
  })[status];

export const namespace = defineQuestion({
  params: { name: nameParam },
  answer(context, { name = '' }) {
    const { cluster } = context;
    requireNamespace(cluster, name);
    const advice = adviceFor(cluster, name);
    const invalid = advice.policy.problems.length
      ? { title: 'Invalid labels', items: advice.policy.problems.map((text) => ({ text })) }
      : undefined;
    return {
      caption: captionOf(context, `Namespace ${name} ${verdictOf(advice)}`, podSecurityNotes(cluster)),
      status: STATUS_WORDS[advice.status],
      reason: explanationCell(advice),
      hasSccs: cluster.hasSccs,
      hasPolicies: workloadsIn(cluster, name).some(({ ref }) =>
        judgementsOfNextPod(cluster, ref).some(({ binding }) => binding),
      ),
      hasPlan: Boolean(advice.suggested) && advice.needsLabelChange,
      levels: [
        { title: 'Enforced now', cell: enforcedCell(advice) },
        {
          title: 'Workloads need',
          cell:
            advice.workloads.results.length || !advice.workloads.level
              ? levelCell(advice.workloads.level)
              : ({
                  text: advice.workloads.lacksPods ? 'not read' : 'no workloads',
                  tone: advice.workloads.lacksPods ? 'unknown' : 'muted',
                } satisfies Cell),
        },
        ...(advice.sccs ? [{ title: 'SCCs allow', cell: levelCell(advice.sccs.admission.level) }] : []),
        { title: 'Should get', cell: suggestionCell(advice) },
      ],
      sections: [
        labelsSection(cluster, advice),
        invalid,
        syncerSection(cluster, advice),
        surplusSection(cluster, advice),
      ].filter(present),
    };
  },
});
