import { type NamespaceAdvice, STATUSES, type Status } from '../../advice/namespaceAdvice';
import { steadyAdvice } from '../../advice/steadyAdvice';
import { captionOf } from '../../answers/context';
import { namesParam } from '../../answers/params';
import { defineQuestion } from '../../answers/question';
import { type Column, Table } from '../../answers/table';
import { groupBy, sortBy } from '../../model/collections';
import { LEVELS, type Level } from '../../model/level';
import { memoize, memoizeEach } from '../../model/memoize';
import { count } from '../../model/text';
import { type Cell, levelCell, namespaceLink } from '../../model/view';
import { enforcedCell, explain, explanationCell, podSecurityNotes, STATUS_WORDS, suggestionCell } from './cells';
import type { NamespaceJson } from './json';
import {
  CHOICE_PARAMS,
  chooseNamespaces,
  describeChoice,
  type NamespaceChoice,
  namespacesHeadline,
} from './namespaceChoice';

const rank = (level: Level | undefined) => (level ? LEVELS.indexOf(level) : LEVELS.length);

function syncerCell({ syncer, isBlindSpot }: NamespaceAdvice): Cell {
  if (isBlindSpot) return { text: 'too strict', tone: 'bad', sub: `it sets ${syncer?.level}` };
  const text = { manages: 'manages it', skips: 'skips it', unknown: 'unknown' }[syncer?.state ?? 'unknown'];
  return { text, sub: syncer?.isByDefault ? undefined : syncer?.why };
}

/** What is worked out for a row stands for as long as its advice does. */
const reasonOf = memoize(explain);

const wordsOf = memoize((_: NamespaceAdvice) => ({ short: {}, whole: {} }));

const SAID_ONCE_FROM = 4;

/** For each status, the reason that many of its rows share. It is said once, and those rows leave it out. */
function sharedReasons(rows: NamespaceAdvice[]): Map<Status, string> {
  const shared = new Map<Status, string>();
  for (const [status, same] of groupBy(rows, (each) => each.status)) {
    const [commonest] = sortBy(groupBy(same, reasonOf), ([reason, { length }]) => `${1e9 - length}${reason}`);
    if (commonest && commonest[1].length >= SAID_ONCE_FROM) shared.set(status, commonest[0]);
  }
  return shared;
}

const toJson = ({
  name,
  labels,
  sccs,
  workloads,
  suggested,
  syncer,
  status,
  uncertainty,
  ...advice
}: NamespaceAdvice): NamespaceJson => ({
  name,
  labels,
  enforced: { level: advice.policy.enforce.level ?? null, source: advice.policy.source },
  sccLevel: sccs?.admission.level ?? null,
  workloadLevel: workloads.level ?? null,
  suggestedLevel: suggested ?? null,
  status,
  reason: advice.reason,
  uncertain: uncertainty ?? null,
  refused: advice.refused.map(({ workload }) => workload.ref),
  rejectedNow: advice.rejectedNow.map(({ workload }) => workload.ref),
  rejectedBySuggestion: advice.rejectedBySuggestion.map(({ workload }) => workload.ref),
  syncer: syncer ? { level: syncer.level ?? null, labels: syncer.labels, state: syncer.state, why: syncer.why } : null,
});

/** The same table, with what its filter has worked out, for as long as the advice stands. */
const listed = memoizeEach((all: NamespaceAdvice[], key: string) => {
  const { choice, hasSccs }: { choice: NamespaceChoice; hasSccs: boolean } = JSON.parse(key);
  const chosen = sortBy(chooseNamespaces(all, choice), (each) => STATUSES.indexOf(each.status));
  const shared = sharedReasons(chosen);
  const isSaidOnce = (each: NamespaceAdvice) => shared.get(each.status) === reasonOf(each);
  const onOpenShift = (column: Column<NamespaceAdvice>) => (hasSccs ? [{ ...column, isForExport: true }] : []);
  const columns: Column<NamespaceAdvice>[] = [
    { id: 'namespace', title: 'Namespace', cell: ({ name }) => ({ text: name, link: namespaceLink(name) }) },
    {
      id: 'status',
      title: 'Status',
      cell: (each) => STATUS_WORDS[each.status],
      sort: (each) => STATUSES.indexOf(each.status),
    },
    {
      id: 'enforced-now',
      title: 'Enforced now',
      cell: enforcedCell,
      sort: ({ policy }) => rank(policy.enforce.level),
    },
    {
      id: 'workloads-need',
      title: 'Workloads need',
      isForExport: true,
      cell: ({ workloads: { level: needed, results } }) =>
        needed && !results.length
          ? { text: 'no workloads' }
          : levelCell(needed, needed && count(results.length, 'workload')),
      sort: ({ workloads }) => rank(workloads.level),
    },
    ...onOpenShift({
      id: 'sccs-allow',
      title: 'SCCs allow',
      cell: ({ sccs, skipsSccs }) =>
        skipsSccs ? { text: 'skipped', tone: 'warn', sub: 'no SCC applies here' } : levelCell(sccs?.admission.level),
      sort: ({ sccs }) => rank(sccs?.admission.level),
    }),
    { id: 'suggested', title: 'Should get', cell: suggestionCell, sort: ({ suggested }) => rank(suggested) },
    {
      id: 'why',
      title: 'Why',
      isForExport: chosen.length > 0 && chosen.every(isSaidOnce),
      cell: (each) => (isSaidOnce(each) ? '' : explanationCell(each)),
    },
    ...onOpenShift({ id: 'label-syncer', title: 'Label syncer', cell: syncerCell }),
  ];
  return {
    shared,
    sharedReasons: Array.from(shared, ([status, reason]): Cell => ({ ...STATUS_WORDS[status], sub: reason })),
    /** How many of its rows a plan would have. */
    due: chosen.filter((each) => each.needsLabelChange).length,
    statuses: STATUSES.map((id) => ({
      id,
      ...STATUS_WORDS[id],
      amount: all.filter((each) => each.status === id).length,
    })).filter(({ amount }) => amount),
    table: new Table('Namespaces', chosen, columns, {
      key: ({ name }) => name,
      aliases: reasonOf,
      keepsWords: (each) => wordsOf(each)[isSaidOnce(each) ? 'short' : 'whole'],
    }),
  };
});

export const namespaces = defineQuestion({
  params: { ...CHOICE_PARAMS, names: namesParam },
  answer(context, { names, ...choice }) {
    const { cluster } = context;
    const all = steadyAdvice(cluster);
    const { shared, ...list } = listed(all, JSON.stringify({ choice, hasSccs: cluster.hasSccs }));
    const filters = describeChoice(choice);
    const caption = captionOf(context, namespacesHeadline(cluster, all, choice), [
      filters && `Only the namespaces that ${filters}.`,
      ...Array.from(shared, ([status, reason]) => `${STATUS_WORDS[status].text}, where no reason is given: ${reason}`),
      ...podSecurityNotes(cluster),
    ]);
    return {
      caption,
      filters,
      ...list,
      /** Less any that has been deleted since it was ticked. */
      ticked: names.filter((name) => all.some((each) => each.name === name)),
      json: () => ({ namespaces: chooseNamespaces(all, choice).map(toJson) }),
    };
  },
});
