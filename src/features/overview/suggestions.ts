import { allAdvice, type Status } from '../../advice/namespaceAdvice';
import type { Cluster } from '../../apiserver/cluster';
import { present, sortBy } from '../../model/collections';
import { consult } from '../../model/gaps';
import { isAtLeast, type Severity } from '../../model/severity';
import { listed } from '../../model/text';
import { STATUS_WORDS } from '../podSecurity/cells';
import { chooseNamespaces, statusPredicate } from '../podSecurity/namespaceChoice';
import type { Figure } from './figure';

/** Most urgent first: what is open to anyone or just got worse, what is broken, what is risky, and what is due. */
const RANKING = [
  'new-admins',
  'critical',
  'refused',
  'breaks',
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

const findingStep = (
  topic: SuggestionTopic,
  { id, amount, label, fix, tone, link, isFloor }: FindingFigure,
): Suggestion => ({
  id,
  topic,
  amount,
  label: `${noun(amount, 'finding')}: ${label}`,
  detail: fix,
  tone,
  link,
  isFloor,
});

const NEW_ADMIN_RULES = ['change/new-admin', 'change/new-path'];

/** New admins, and the gravest other group: the rest have a panel of their own. */
function findingSteps(groups: FindingFigure[]): (Suggestion | undefined)[] {
  const newAdmins = groups.find(({ id }) => NEW_ADMIN_RULES.includes(id));
  // Refused workloads are a step already.
  const gravest = groups.find(
    (each) => each !== newAdmins && each.id !== 'refused-workload' && isAtLeast(each.severity, 'medium'),
  );
  return [
    newAdmins && findingStep('new-admins', newAdmins),
    gravest &&
      findingStep(
        gravest.severity === 'critical' || gravest.severity === 'high' ? gravest.severity : 'medium',
        gravest,
      ),
  ];
}

export function firstSteps(cluster: Cluster, findings: FindingFigure[]): Suggestion[] {
  // The Overview's headline and map have the namespaces of the whole cluster already.
  const steps = [...findingSteps(findings), ...(cluster.whole ? [] : namespaceSteps(cluster))];
  return sortBy(
    steps.filter(present).filter(({ amount }) => amount),
    ({ topic }) => RANKING.indexOf(topic),
  ).slice(0, MOST_STEPS);
}
