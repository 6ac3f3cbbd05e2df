import { dequal } from 'dequal';
import { withChoice } from '../../advice/chosenLevel';
import { type LabelPlan, labelPlan, labelsNow } from '../../advice/labelPlan';
import { adviceFor, isTerminating, type NamespaceAdvice } from '../../advice/namespaceAdvice';
import type { Cluster } from '../../apiserver/cluster';
import { namespaceNames } from '../../apiserver/namespaces';
import type { ChangeSet } from '../../model/changeSet';
import { withValue } from '../../model/fields';
import { type Level, PSA_LABELS } from '../../model/level';
import type { Labels } from '../../model/pod';
import { ref } from '../../model/ref';
import { formatNumber, listed } from '../../model/text';
import { validValue } from '../../plugins/podSecurity/policy';
import type { PlanStart } from './planStart';

export type PlanProgress =
  'waiting' | 'partly' | 'warning' | 'done' | 'nothing' | 'drifted' | 'terminating' | 'deleted' | 'unknown';

/** One namespace of a plan, as it stands now. */
export interface PlanRow {
  start: PlanStart;
  progress: PlanProgress;
  /** None where the namespace is gone. */
  advice?: NamespaceAdvice;
  plan?: LabelPlan;
}

/** None is as suggested. */
export interface Chosen {
  level?: Level;
  minor?: number;
}

export interface Choices extends Chosen {
  /** What was chosen before, and so may have been run. */
  earlier: Chosen[];
  allowLoosening: boolean;
  release: string[];
}

function progressOf(plan: LabelPlan, before: Labels, now: Labels): PlanProgress {
  const { held, ifDefaultAllows } = plan;
  const [first, second] = [
    { ...plan.first, ...ifDefaultAllows.first },
    { ...plan.second, ...ifDefaultAllows.second },
  ];
  const planned = { ...first, ...second };
  const counted = (labels: Labels, label: string) => labels[label] && validValue(label, labels[label]);
  const isAsBefore = (label: string) => counted(now, label) === counted(before, label);
  const isSet = (label: string) => now[label] === planned[label];
  const isOurs = (label: string) => plan.setEarlier.includes(label);
  if (PSA_LABELS.some((label) => !isAsBefore(label) && !isOurs(label))) return 'drifted';
  const labels = Object.keys(planned);
  if (!labels.length) return held ? 'waiting' : 'nothing';
  if (labels.every(isSet)) return held ? 'warning' : 'done';
  if (!labels.some(isSet)) return 'waiting';
  return Object.keys(first).every(isSet) && !Object.keys(second).some(isSet) ? 'warning' : 'partly';
}

const STANDINGS = {
  due: 'to run',
  held: 'held back',
  loosening: 'to decide',
  drifted: 'changed by others',
  unknown: 'not checked',
  done: 'done',
  nothing: 'unchanged',
  gone: 'deleted',
};

function standingOf({ plan, progress }: PlanRow): keyof typeof STANDINGS {
  if (!plan) return progress === 'deleted' || progress === 'terminating' ? 'gone' : 'unknown';
  if (progress === 'nothing' && plan.loosening.length) return 'loosening';
  if (progress === 'done' || progress === 'nothing' || progress === 'drifted' || progress === 'unknown')
    return progress;
  return plan.held ? 'held' : 'due';
}

/** "4 to run, 2 held back" */
export function describeProgress(rows: PlanRow[]): string {
  const standings = rows.map(standingOf);
  return Object.entries(STANDINGS)
    .flatMap(([id, words]) => {
      const amount = standings.filter((each) => each === id).length;
      return amount ? `${formatNumber(amount)} ${words}` : [];
    })
    .join(', ');
}

export function planRow(cluster: Cluster, start: PlanStart, choices: Choices): PlanRow {
  const { name } = start;
  const now = labelsNow(cluster, name);
  if (!now && !namespaceNames(cluster).includes(name))
    return { start, progress: cluster.lacks(ref('Namespace', name)) ? 'deleted' : 'unknown' };
  const current = adviceFor(cluster, name);
  if (isTerminating(cluster, name)) return { start, progress: 'terminating' };
  // The level stays as it was planned, but is judged against what runs now.
  let advice = withChoice(cluster, current, choices.level ?? start.level, choices.minor ?? start.minor);
  if (advice !== current && !choices.level && choices.minor === undefined) {
    const reason = `As planned; the suggestion is now ${current.suggested ?? 'unknown'} at v1.${current.minor}.`;
    advice = { ...advice, reason };
  }
  const wantedUnder = ({ level, minor }: Chosen): Labels => {
    const chosen = withChoice(cluster, current, level ?? start.level, minor ?? start.minor);
    const all = labelPlan(cluster, chosen, {
      start,
      allowLoosening: true,
      isReleased: true,
      isVersionChosen: minor !== undefined,
    });
    return { ...all?.first, ...all?.second };
  };
  const plan = labelPlan(cluster, advice, {
    start,
    earlier: dequal(now, start.labels) ? [] : [{}, ...choices.earlier].map(wantedUnder),
    allowLoosening: choices.allowLoosening,
    isReleased: choices.release.includes(name),
    isVersionChosen: choices.minor !== undefined,
  });
  return {
    start,
    advice,
    plan,
    progress: plan && now && start.labels ? progressOf(plan, start.labels, now) : 'unknown',
  };
}

/** Both stages of a plan as one change set, for a what-if. */
export const planChanges = (cluster: Cluster, plans: LabelPlan[]): ChangeSet => ({
  title: `Set the Pod Security labels of ${listed(plans.map(({ namespace }) => namespace))}`,
  edits: plans.flatMap(({ namespace, first, second }) => {
    const before = cluster.get('Namespace', namespace);
    const labels = { ...before?.metadata.labels, ...first, ...second };
    return before ? { before, after: withValue(before, ['metadata', 'labels'], labels) } : [];
  }),
});
