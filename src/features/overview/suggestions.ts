import { allAdvice, type Status } from '../../advice/namespaceAdvice';
import type { QueryContext } from '../../answers/context';
import { pairOf } from '../../answers/pair';
import type { Cluster } from '../../apiserver/cluster';
import { present, sortBy } from '../../model/collections';
import { consult } from '../../model/gaps';
import { fullName, refKey } from '../../model/ref';
import { isAtLeast, type Severity } from '../../model/severity';
import { listed } from '../../model/text';
import { compare } from '../changes/comparison';
import { pathsTo } from '../paths/search/search';
import { STATUS_WORDS } from '../podSecurity/cells';
import { chooseNamespaces, statusPredicate } from '../podSecurity/namespaceChoice';
import type { Figure } from './figure';

/** Most urgent first: what is open to anyone or just got worse, what is broken, what is risky, and what is due. */
const RANKING = [
  'new-admins',
  'critical',
  'refused',
  'breaks',
  'changes',
  'high',
  'change',
  'review',
  'unknown',
  'medium',
  'syncer',
] as const;

export type SuggestionTopic = (typeof RANKING)[number];

/** Reads as its amount and then its label. */
export interface Suggestion extends Figure {
  topic: SuggestionTopic;
  detail: string;
}

export interface FindingFigure extends Figure {
  severity: Severity;
  fix: string;
  newOnes: number;
}

const MOST_STEPS = 6;

const noun = (amount: number, one: string) => (amount === 1 ? one : `${one}s`);

function changesStep(context: QueryContext): Suggestion | undefined {
  if (!pairOf(context)) return undefined;
  const { cluster, whatIf } = context;
  const { before, touched, roles } = compare(context);
  const earlier = new Set(pathsTo(before, 'admin').map(({ subject }) => refKey(subject)));
  const newAdmins = pathsTo(cluster, 'admin').filter(({ subject }) => !earlier.has(refKey(subject)));
  const changed = touched.length ? touched.map(({ subject }) => subject) : roles.map(({ role }) => role);
  const amount = changed.length;
  const what = noun(amount, touched.length ? 'subject' : 'role');
  return {
    id: touched.length ? 'changed-subjects' : 'changed-roles',
    topic: newAdmins.length ? 'new-admins' : 'changes',
    amount,
    label: `${what} ${whatIf ? 'would change with the what-if' : 'changed since the earlier snapshot'}`,
    detail: newAdmins.length
      ? `New path to cluster-admin for ${listed(
          newAdmins.map(({ subject }) => fullName(subject)),
          2,
        )}`
      : listed(changed.map(fullName)),
    tone: newAdmins.length ? 'bad' : 'info',
    link: { path: '/changes' },
  };
}

const DUE = ['refused', 'breaks', 'change', 'review', 'unknown', 'syncer'] satisfies Status[];

function namespaceSteps(cluster: Cluster): Suggestion[] {
  const { value: all, gaps } = consult(() => allAdvice(cluster));
  const isFloor =
    gaps.some(({ kind }) => kind === 'Namespace') ||
    all.some(({ suggested, workloads }) => !suggested || !workloads.level);
  const hasUnknownAdmission = all.some(({ workloads }) =>
    workloads.results.some(({ admission }) => admission?.state === 'unknown'),
  );
  return DUE.map((status) => {
    const names = chooseNamespaces(all, { status }).map(({ name }) => name);
    return {
      id: status,
      topic: status,
      amount: names.length,
      label: `${noun(names.length, 'namespace')} ${statusPredicate(status, names.length)}`,
      detail: listed(names),
      tone: STATUS_WORDS[status].tone,
      link: { path: '/namespaces', params: { status } },
      isFloor: status !== 'unknown' && (isFloor || (status === 'refused' && hasUnknownAdmission)),
    };
  });
}

/** The gravest group alone: the others have a panel of their own. */
function findingStep(groups: FindingFigure[]): Suggestion | undefined {
  // Refused workloads are a step already.
  const gravest = groups.find(({ id, severity }) => id !== 'refused-workload' && isAtLeast(severity, 'medium'));
  if (!gravest) return undefined;
  const { id, amount, label, severity, fix, tone, link, isFloor } = gravest;
  const topic = severity === 'critical' || severity === 'high' ? severity : 'medium';
  return {
    id,
    topic,
    amount,
    label: `${noun(amount, 'finding')}: ${label}`,
    detail: fix,
    tone,
    link,
    isFloor,
  };
}

export function firstSteps(context: QueryContext, findings: FindingFigure[]): Suggestion[] {
  const { cluster } = context;
  const steps = [changesStep(context), findingStep(findings), ...namespaceSteps(cluster)];
  return sortBy(
    steps.filter(present).filter(({ amount }) => amount),
    ({ topic }) => RANKING.indexOf(topic),
  ).slice(0, MOST_STEPS);
}
