import { type NamespaceAdvice, STATUSES, type Status } from '../../advice/namespaceAdvice';
import { choice, flagParam, type ValuesOf } from '../../answers/params';
import type { Cluster } from '../../apiserver/cluster';
import { namespaceNames } from '../../apiserver/namespaces';
import { present } from '../../model/collections';
import { consult, mayHoldMore } from '../../model/gaps';
import { LEVELS } from '../../model/level';
import { memoizeEach } from '../../model/memoize';
import { count, formatNumber } from '../../model/text';

/** Narrows a list of namespaces. The Overview counts by the same, so that a figure and its rows agree. */
export const CHOICE_PARAMS = {
  status: choice(STATUSES, 'status'),
  level: choice([...LEVELS, 'unknown'], 'level'),
  enforced: choice([...LEVELS, 'none', 'unknown'], 'level'),
  lacking: flagParam,
  enforcing: flagParam,
  withoutSystem: flagParam,
};

export type NamespaceChoice = Partial<ValuesOf<typeof CHOICE_PARAMS>>;

/** `none`: it has no label, and the server's default is not known. */
export const enforcedIn = ({ policy }: Pick<NamespaceAdvice, 'policy'>) =>
  policy.enforce.level ?? (policy.isRead ? 'none' : 'unknown');

/** Whether both the level that it enforces and the one that it should get are known. */
export const isComparable = ({ suggested, policy }: NamespaceAdvice): boolean =>
  Boolean(suggested && policy.enforce.level);

const enforcesItsLevel = (advice: NamespaceAdvice): boolean =>
  isComparable(advice) &&
  advice.policy.enforce.level === advice.suggested &&
  ['ok', 'system'].includes(advice.labelStatus);

export const chooseNamespaces = (
  all: NamespaceAdvice[],
  { status, level, enforced, lacking, enforcing, withoutSystem }: NamespaceChoice,
): NamespaceAdvice[] =>
  all.filter(
    (each) =>
      (!status || each.status === status) &&
      (!level || (each.suggested ?? 'unknown') === level) &&
      (!enforced || enforcedIn(each) === enforced) &&
      (!lacking || each.needsLabelChange) &&
      (!enforcing || enforcesItsLevel(each)) &&
      !(withoutSystem && each.status === 'system'),
  );

/** What follows "1 namespace", and what follows "2 namespaces". */
type Predicate = [one: string, many: string];

const having = (what: string): Predicate => [`has ${what}`, `have ${what}`];

const same = (words: string): Predicate => [words, words];

const STATUS_PREDICATES: Record<Status, Predicate> = {
  refused: having('workloads that no SCC admits'),
  breaks: ['enforces a level that rejects its own pods', 'enforce a level that rejects their own pods'],
  exempt: ['is exempt from Pod Security', 'are exempt from Pod Security'],
  change: ['is ready to relabel', 'are ready to relabel'],
  review: ['needs checking before a level is enforced', 'need checking before a level is enforced'],
  syncer: same('will be relabelled by the label syncer'),
  unknown: same('could not be checked'),
  ok: ['is up to date', 'are up to date'],
  system: ['belongs to the system', 'belong to the system'],
};

export const statusPredicate = (status: Status, amount: number): string =>
  STATUS_PREDICATES[status][amount === 1 ? 0 : 1];

const enforcingWords = (level: NonNullable<NamespaceChoice['enforced']>): Predicate =>
  level === 'none'
    ? having('no enforce label')
    : level === 'unknown'
      ? having('labels that were not read')
      : [`enforces ${level}`, `enforce ${level}`];

const LACKING: Predicate = ['needs a Pod Security label change', 'need a Pod Security label change'];

export const ENFORCING: Predicate = ['enforces the right level', 'enforce the right level'];

const predicatesOf = ({ status, level, enforced, lacking, enforcing }: NamespaceChoice): Predicate[] =>
  [
    status && STATUS_PREDICATES[status],
    level && (level === 'unknown' ? having('no suggested level') : same(`should get ${level}`)),
    enforced && enforcingWords(enforced),
    lacking && LACKING,
    enforcing && ENFORCING,
  ].filter(present);

/** What the chosen namespaces have in common, in words that follow "those that". */
export const describeChoice = (chosen: NamespaceChoice, amount = 2): string =>
  predicatesOf(chosen)
    .map((each) => each[amount > 1 ? 1 : 0])
    .join(' and ');

/** "8 of 14 namespaces need a Pod Security label change", or as much about another choice. */
export function namespacesHeadline(cluster: Cluster, all: NamespaceAdvice[], chosen: NamespaceChoice = {}): string {
  if (!all.length) return 'No namespaces were read';
  const isPartial = mayHoldMore(consult(() => namespaceNames(cluster)).gaps);
  return headlines(all, JSON.stringify({ chosen, isPartial }));
}

const headlines = memoizeEach((all: NamespaceAdvice[], key: string) => headlineOf(all, JSON.parse(key)));

function headlineOf(
  all: NamespaceAdvice[],
  { chosen, isPartial }: { chosen: NamespaceChoice; isPartial: boolean },
): string {
  const total = count(all.length, 'namespace');
  const unchecked = all.filter(({ labelStatus }) => labelStatus === 'unknown').length;
  const share = (choice: NamespaceChoice) => {
    const { length } = chooseNamespaces(all, choice);
    const aside = choice.withoutSystem ? ', not counting system namespaces' : '';
    return `${length ? formatNumber(length) : 'None'} of ${total} ${describeChoice(choice, length)}${aside}`;
  };
  if (describeChoice({ ...chosen, lacking: undefined })) return share(chosen);

  const due = chooseNamespaces(all, { lacking: true });
  if (due.some(({ policy }) => !policy.isRead))
    return `${formatNumber(due.length)} of ${total} may need a Pod Security label change`;
  if (due.length) return `${unchecked ? 'At least ' : ''}${share({ ...chosen, lacking: true })}`;
  if (unchecked === all.length)
    return !chosen.lacking && all.some((each) => enforcedIn(each) === 'none')
      ? share({ enforced: 'none' })
      : `Too little was read to suggest a level for ${total}`;
  if (unchecked)
    return `No label change is due in ${formatNumber(all.length - unchecked)} of ${total}; ${formatNumber(unchecked)} could not be checked`;
  const status = (['refused', 'exempt', 'syncer'] as const).find((id) => all.some((each) => each.status === id));
  if (status && !chosen.lacking) return share({ status });
  return isPartial ? `No label changes found in ${total}` : 'No namespace needs a Pod Security label change';
}
