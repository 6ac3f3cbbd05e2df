import { allAdvice } from '../../advice/namespaceAdvice';
import type { QueryContext } from '../../answers/context';
import { pairOf } from '../../answers/pair';
import type { Cluster } from '../../apiserver/cluster';
import { hasListedMembers, isPerson } from '../../apiserver/identity';
import { present } from '../../model/collections';
import { consult, consultApart, mayHoldMore } from '../../model/gaps';
import { type Ref, refKey } from '../../model/ref';
import { isAtLeast } from '../../model/severity';
import { count, formatNumber, listed } from '../../model/text';
import type { Link, Tone } from '../../model/view';
import { ALL_ACCOUNTS, AUTHENTICATED, OAUTH_LOGINS, UNAUTHENTICATED } from '../../model/wellKnown';
import { unreadCloud } from '../../plugins/cloud/access';
import { isCloudAgent } from '../../plugins/rbac/builtIn';
import { fingerprint } from '../findings/acceptance';
import { judged } from '../findings/judged';
import { shownOf } from '../findings/summary';
import { pathsTo } from '../paths/search/search';
import { chooseNamespaces, ENFORCING, isComparable } from '../podSecurity/namespaceChoice';

/** One of the four numbers that sum a cluster up. Its link lists exactly what `value` counts. */
export interface KeyFigure {
  id: FigureId;
  amount: number;
  /** There may be more than were counted. */
  isFloor: boolean;
  /** Reads as "At least" where `isAtLeast`, then `value`, then `label`. */
  isAtLeast: boolean;
  value: string;
  label: string;
  note?: string;
  /** None where there is nothing to compare with. */
  change?: { added: number; removed: number; text: string; tone: Tone };
  link: Link;
}

interface Tally {
  /** One for each thing counted, by which two snapshots are compared. */
  keys: string[];
  /** Where it is not the number of keys. */
  amount?: number;
  isFloor: boolean;
  /** What follows 1, what follows 2, and what follows "None found". */
  labels: [one: string, many: string, none: string];
  total?: number;
  note?: string;
  link: Link;
  /** Shown in place of a count of none, which would mislead. */
  instead?: Pick<KeyFigure, 'isAtLeast' | 'value' | 'label' | 'note' | 'link'>;
}

const listOf = (of: string): Link => ({ path: '/holders', params: { of } });

/** Who is cluster-admin, and who can become it. */
export function adminsOf(cluster: Cluster) {
  const { value: paths, gaps } = consult(() => pathsTo(cluster, 'admin'));
  const direct = paths.filter(({ steps }) => !steps.length);
  const mayHoldPeople = ({ kind, name }: Ref) =>
    kind === 'Group' && !name.startsWith(ALL_ACCOUNTS) && !hasListedMembers(cluster, name);
  return {
    direct,
    people: direct.filter(({ subject }) => isPerson(subject) && !isCloudAgent(cluster, subject)),
    /** Nothing that was read says who is in them. */
    unlistedGroups: direct.filter(({ subject }) => mayHoldPeople(subject)),
    indirect: paths.filter(({ steps }) => steps.length),
    isFloor: mayHoldMore(gaps) || Boolean(unreadCloud(cluster)),
  };
}

export const graveFindings = (context: QueryContext) =>
  shownOf(context, false).filter(({ severity }) => isAtLeast(severity, 'high'));

const keysOf = (paths: { subject: Ref }[]) => paths.map(({ subject }) => refKey(subject));

const OPEN_GROUPS = [AUTHENTICATED, OAUTH_LOGINS, UNAUTHENTICATED];

const COUNTERS = {
  admins({ cluster }: QueryContext): Tally {
    const { people, unlistedGroups, isFloor } = adminsOf(cluster);
    const groups = unlistedGroups.length;
    const open = unlistedGroups.find(({ subject }) => OPEN_GROUPS.includes(subject.name));
    const everyone = open && `So is everyone in ${open.subject.name}`;
    return {
      keys: keysOf([...people, ...unlistedGroups]),
      amount: people.length,
      isFloor: isFloor || groups > 0,
      labels: ['person is cluster-admin', 'people are cluster-admin', 'people who are cluster-admin'],
      note: everyone ?? (groups ? `Plus ${count(groups, 'group')} with unknown members` : undefined),
      link: listOf('people'),
      instead: groups
        ? {
            isAtLeast: isFloor,
            value: count(groups, 'group'),
            label: `${groups === 1 ? 'is' : 'are'} cluster-admin`,
            note: open
              ? `That includes everyone in ${open.subject.name}`
              : `The members of ${listed(
                  unlistedGroups.map(({ subject }) => subject.name),
                  2,
                )} are not known`,
            link: listOf('unlisted-groups'),
          }
        : undefined,
    };
  },
  canBecomeAdmin({ cluster }: QueryContext): Tally {
    const { direct, indirect, isFloor } = adminsOf(cluster);
    const hasGroups = indirect.some(({ subject }) => subject.kind === 'Group');
    const already = direct.filter(({ subject }) => subject.kind === 'ServiceAccount').length;
    const can = 'can become cluster-admin';
    return {
      keys: keysOf(indirect),
      isFloor,
      labels: [
        `${hasGroups ? 'group' : 'account'} ${can}`,
        `accounts ${hasGroups ? 'and groups ' : ''}${can}`,
        `accounts that ${can}`,
      ],
      note: already
        ? `${count(already, 'service account is', 'service accounts are')} cluster-admin already`
        : undefined,
      link: listOf('escalation'),
    };
  },
  namespaces({ cluster }: QueryContext): Tally {
    const { value: all, gaps } = consult(() => allAdvice(cluster));
    const unlabelled = chooseNamespaces(all, { enforced: 'none', withoutSystem: true }).length;
    const unchecked = chooseNamespaces(all, { status: 'unknown' }).length;
    const bySyncer = chooseNamespaces(all, { status: 'syncer' }).length;
    const notes = [
      unchecked && `${formatNumber(unchecked)} could not be checked`,
      unlabelled && `${count(unlabelled, 'has', 'have')} no enforce label`,
      bySyncer && `The label syncer will set ${formatNumber(bySyncer)} more`,
    ];
    return {
      keys: chooseNamespaces(all, { enforcing: true }).map(({ name }) => name),
      total: all.length,
      isFloor: !all.every(isComparable) || mayHoldMore(gaps.filter(({ kind }) => kind === 'Namespace')),
      labels: [`namespaces ${ENFORCING[0]}`, `namespaces ${ENFORCING[1]}`, `namespaces that ${ENFORCING[1]}`],
      note: notes.find(present),
      link: { path: '/namespaces', params: { enforcing: '1' } },
    };
  },
  findings(context: QueryContext): Tally {
    const grave = graveFindings(context);
    const critical = grave.filter(({ severity }) => severity === 'critical').length;
    const what = critical ? 'high or critical' : 'high-severity';
    return {
      keys: grave.map(fingerprint),
      isFloor: judged(context).incomplete.some(
        ({ check, gaps }) => isAtLeast(check.worst, 'high') && mayHoldMore(gaps),
      ),
      labels: [`${what} finding`, `${what} findings`, `${what} findings`],
      note: critical ? count(critical, 'is critical', 'are critical') : undefined,
      link: listOf('findings'),
    };
  },
};

function changeOf(now: Tally, earlier: Tally, id: FigureId, isWhatIf: boolean): KeyFigure['change'] {
  const [before, after] = [new Set(earlier.keys), new Set(now.keys)];
  const added = now.keys.filter((key) => !before.has(key)).length;
  const removed = earlier.keys.filter((key) => !after.has(key)).length;
  const [worse, better] = id === 'namespaces' ? [removed, added] : [added, removed];
  const isSure = !now.isFloor && !earlier.isFloor;
  const parts = [
    added && `${formatNumber(added)} new`,
    removed && `${formatNumber(removed)} ${!added ? 'fewer' : isSure ? 'gone' : 'no longer'}`,
  ];
  // Some findings are about the change itself, so the earlier snapshot could not have had them.
  const amounts =
    added && !removed && id !== 'findings'
      ? `${formatNumber(added)} more`
      : parts.filter(present).join(', ') || 'No change';
  return {
    added,
    removed,
    text: `${amounts}${isSure ? '' : ' found'} ${isWhatIf ? 'with the what-if' : 'since the earlier snapshot'}`,
    // What is no longer found may only not have been read.
    tone: worse ? 'bad' : better && isSure ? 'good' : 'muted',
  };
}

export type FigureId = keyof typeof COUNTERS;

export const FIGURE_IDS = Object.keys(COUNTERS) as FigureId[];

/** What a figure counts, and what it counted in what the cluster is compared with. */
export interface Tallies {
  now: Tally;
  earlier?: Tally;
  isWhatIf: boolean;
}

export function talliesOf(context: QueryContext, id: FigureId): Tallies {
  const pair = pairOf(context);
  const before = pair && { ...context, cluster: pair.before, baseline: undefined, whatIf: undefined };
  return {
    now: COUNTERS[id](context),
    earlier: before && consultApart(() => COUNTERS[id](before)).value,
    isWhatIf: pair?.against === 'cluster',
  };
}

export function figureOf(id: FigureId, { now, earlier, isWhatIf }: Tallies): KeyFigure {
  const { keys, amount = keys.length, isFloor, labels, total, note, link, instead } = now;
  const isNoneFound = !amount && isFloor;
  return {
    id,
    amount,
    isFloor,
    isAtLeast: isFloor && amount > 0,
    value: isNoneFound ? 'None found' : `${formatNumber(amount)}${total ? ` of ${formatNumber(total)}` : ''}`,
    label: labels[isNoneFound ? 2 : amount === 1 ? 0 : 1],
    note,
    link,
    change: earlier && changeOf(now, earlier, id, isWhatIf),
    ...(!amount && instead),
  };
}

export const keyFigure = (context: QueryContext, id: FigureId): KeyFigure => figureOf(id, talliesOf(context, id));

/** The four figures of one cluster, each with its change against what the cluster is compared with. */
export const keyFigures = (context: QueryContext): KeyFigure[] => FIGURE_IDS.map((id) => keyFigure(context, id));
