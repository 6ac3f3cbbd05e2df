import { allAdvice, type NamespaceAdvice, STATUSES } from '../../engine/advice/namespaceAdvice';
import { groupBy, sortBy } from '../../model/collections';
import { LEVELS, type Level } from '../../model/level';
import { count } from '../../model/text';
import { type Cell, levelCell, namespaceLink, type Params } from '../../model/view';
import { captionOf, oneOf, type QueryContext } from '../shared/context';
import { type Column, Table } from '../shared/table';
import { explain, labelsCell, podSecurityGaps, podSecurityNotes, STATUS_WORDS, suggestionCell } from './cells';

const rank = (level: Level | undefined) => (level ? LEVELS.indexOf(level) : LEVELS.length);

function syncerCell({ syncer, isBlindSpot }: NamespaceAdvice): Cell {
  if (isBlindSpot) return { text: 'too strict', tone: 'bad', sub: `it sets ${syncer?.level}` };
  const text = { manages: 'manages it', skips: 'skips it', unknown: 'unknown' }[syncer?.state ?? 'unknown'];
  return { text, sub: syncer?.why === 'by default' ? undefined : syncer?.why };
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
}: NamespaceAdvice) => ({
  name,
  labels,
  sccLevel: sccs?.admission.level ?? null,
  workloadLevel: workloads.level ?? null,
  suggestedLevel: suggested ?? null,
  status,
  reason: advice.reason,
  uncertain: uncertainty ?? null,
  rejectedNow: advice.rejectedNow.map(({ workload }) => workload.ref),
  rejectedBySuggestion: advice.rejectedBySuggestion.map(({ workload }) => workload.ref),
  syncer: syncer ? { level: syncer.level ?? null, labels: syncer.labels, state: syncer.state, why: syncer.why } : null,
});

export function namespaces(context: QueryContext, params: Params) {
  const { cluster } = context;
  const status = oneOf(STATUSES, params.status, 'status');
  const level = oneOf([...LEVELS, 'unknown'], params.level, 'level');
  const all = allAdvice(cluster);
  const chosen = all.filter(
    (each) => (!status || each.status === status) && (!level || (each.suggested ?? 'unknown') === level),
  );
  const byStatus = groupBy(all, (each) => each.status);
  const onOpenShift = (column: Column<NamespaceAdvice>) => (cluster.hasSccs ? [column] : []);
  const columns: Column<NamespaceAdvice>[] = [
    { title: 'Namespace', cell: ({ name }) => ({ text: name, link: namespaceLink(name) }) },
    { title: 'Status', cell: (each) => STATUS_WORDS[each.status], sort: (each) => STATUSES.indexOf(each.status) },
    {
      title: 'Enforced now',
      cell: ({ name, policy }) => labelsCell(cluster, name, policy),
      sort: ({ policy }) => rank(policy.enforce.level),
    },
    {
      title: 'Workloads need',
      cell: ({ workloads: { level: needed, results } }) =>
        needed && !results.length ? { text: 'empty' } : levelCell(needed, needed && count(results.length, 'workload')),
      sort: ({ workloads }) => rank(workloads.level),
    },
    ...onOpenShift({
      title: 'SCCs allow',
      cell: ({ sccs }) => levelCell(sccs?.admission.level),
      sort: ({ sccs }) => rank(sccs?.admission.level),
    }),
    { title: 'Suggested', cell: suggestionCell, sort: ({ suggested }) => rank(suggested) },
    { title: 'Why', cell: explain },
    ...onOpenShift({ title: 'Label syncer', cell: syncerCell }),
  ];
  const filters = [status && `status ${STATUS_WORDS[status].text}`, level && `suggested level ${level}`]
    .filter(Boolean)
    .join(', ');
  const caption = captionOf(
    context,
    'The Pod Security level each namespace should get',
    [filters && `Only: ${filters}.`, ...podSecurityNotes(cluster)],
    podSecurityGaps(cluster),
  );
  const search = (each: NamespaceAdvice) =>
    `${each.name} ${STATUS_WORDS[each.status].text} ${each.suggested} ${explain(each)} ${each.syncer?.why ?? ''}`;
  return {
    caption,
    statuses: STATUSES.flatMap((id) =>
      byStatus.has(id) ? [{ id, ...STATUS_WORDS[id], amount: byStatus.get(id)?.length ?? 0 }] : [],
    ),
    table: new Table(
      'Namespaces',
      sortBy(chosen, (each) => STATUSES.indexOf(each.status)),
      columns,
      { search },
    ),
    json: () => ({ namespaces: chosen.map(toJson), gaps: caption.gaps }),
  };
}
