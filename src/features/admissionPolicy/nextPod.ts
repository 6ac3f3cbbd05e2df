import { isAdmitted } from '../../apiserver/chain';
import type { Cluster } from '../../apiserver/cluster';
import { admitNextPod } from '../../apiserver/nextPod';
import type { Workload } from '../../apiserver/workloads';
import { present, uniqueBy } from '../../model/collections';
import { noteGaps } from '../../model/gaps';
import type { Kind } from '../../model/objects';
import { describeRef, type Ref, refKey } from '../../model/ref';
import type { Cell, Section } from '../../model/view';
import { admissionPolicies, unreadPolicies } from '../../plugins/admissionPolicy/admission';
import { boundPolicies, judgementsOfNextPod } from '../../plugins/admissionPolicy/judge';
import { describeUnevaluated, verdictOf, whyDoubted } from '../../plugins/admissionPolicy/verdict';
import type { NextPodJson } from './json';

// What all of admission makes of a workload's next pod.

const policyVerdict = (cluster: Cluster, { ref }: Workload) => verdictOf(judgementsOfNextPod(cluster, ref));

export const isRefusedByPolicy = (cluster: Cluster, workload: Workload): boolean =>
  !workload.finished && policyVerdict(cluster, workload).refusals.length > 0;

export function nextPodJson(cluster: Cluster, workload: Workload): NextPodJson {
  const verdicts = admitNextPod(cluster, workload);
  const outcome = workload.template ? isAdmitted(verdicts) : isAdmitted(verdicts) === 'no' ? 'no' : 'unknown';
  const { refusals, doubts, unevaluated } = policyVerdict(cluster, workload);
  return {
    admitted: outcome === 'unknown' ? null : outcome === 'yes',
    refusedBy: Object.values(verdicts).flatMap((each) => (each.outcome === 'no' && each.refusedBy) || []),
    mayBeRefusedBy: [...doubts.map(({ by }) => by), ...unevaluated],
    messages: refusals.flatMap(({ by, binding, message }) => (message ? { policy: by.name, binding, message } : [])),
  };
}

export const sentence = (clause: string) => `${clause.charAt(0).toUpperCase()}${clause.slice(1)}.`;

function policyItems(cluster: Cluster, workload: Workload): { refusing: Cell[]; doubting: Cell[]; unevaluated: Ref[] } {
  const { refusals, doubts, unevaluated } = policyVerdict(cluster, workload);
  return {
    refusing: refusals.map(({ by, message }) => ({ text: describeRef(by), sub: message ?? 'Its message is hidden.' })),
    doubting: doubts.map((each) => ({ text: describeRef(each.by), sub: `Unknown, as ${whyDoubted(each)}.` })),
    unevaluated,
  };
}

export function nextPodCell(cluster: Cluster, workload: Workload): Cell {
  const others = Object.values(admitNextPod(cluster, workload)).filter(({ by }) => by !== admissionPolicies);
  const having = (wanted: string): Cell[] =>
    others.filter(({ outcome }) => outcome === wanted).map(({ by, why }) => ({ text: by.title, sub: sentence(why) }));
  const { refusing, doubting, unevaluated } = policyItems(cluster, workload);
  const lines = (cells: Cell[]) => cells.map(({ text, sub }) => `${text}: ${sub}`);
  const [refusals, doubts] = [
    [...having('no'), ...refusing],
    [...having('unknown'), ...doubting],
  ];
  if (refusals.length) return { text: 'refused', tone: workload.finished ? 'muted' : 'bad', lines: lines(refusals) };
  if (!workload.template) return { text: 'unknown', tone: 'unknown', sub: 'The template of its pods was not read.' };
  if (doubts.length) return { text: 'unknown', tone: 'unknown', lines: lines(doubts) };
  // The caption says once what was not evaluated or read.
  return unevaluated.length || unreadPolicies(cluster).length
    ? { text: 'no known refusal', tone: 'muted' }
    : { text: 'admitted', tone: 'good' };
}

/** None where no policy or webhook has anything against it. */
export function policySection(cluster: Cluster, workload: Workload): Section | undefined {
  const { refusing, doubting, unevaluated } = policyItems(cluster, workload);
  if (!refusing.length && !doubting.length && !unevaluated.length) return undefined;
  return {
    title: 'Admission policies',
    verdict: refusing.length
      ? { text: 'next pod refused', tone: 'bad' }
      : doubting.length
        ? { text: 'unknown', tone: 'unknown' }
        : undefined,
    text: unevaluated.length
      ? `Its next pod ${describeUnevaluated(unevaluated)}, which Grantmap does not evaluate.`
      : undefined,
    items: [...refusing, ...doubting],
  };
}

export function policyNotes(cluster: Cluster, workloads: Workload[]): string[] {
  noteGaps(unreadPolicies(cluster));
  const isNotInFiles = (kind: Kind) => cluster.snapshot.coverage[kind].state === 'missing';
  const unevaluated = uniqueBy(
    workloads.flatMap((each) => policyVerdict(cluster, each).unevaluated),
    refKey,
  );
  return [
    unevaluated.length > 0 &&
      `Some of these pods ${describeUnevaluated(unevaluated)}, which Grantmap does not evaluate.`,
    boundPolicies(cluster).length > 0 &&
      isNotInFiles('LimitRange') &&
      'The files hold no LimitRange, so policies judge these pods without default requests and limits.',
    cluster.snapshot.source.type === 'export' &&
      isNotInFiles('ValidatingAdmissionPolicy') &&
      'The files hold no ValidatingAdmissionPolicy, so none is counted.',
  ].filter(present);
}
