import { withChoice } from '../../engine/advice/chosenLevel';
import { labelPlan } from '../../engine/advice/labelPlan';
import { adviceFor, allAdvice } from '../../engine/advice/namespaceAdvice';
import { parseVersion } from '../../engine/podSecurity/policy';
import { present } from '../../model/collections';
import { LEVELS } from '../../model/level';
import type { Labels } from '../../model/pod';
import { count } from '../../model/text';
import { type Cell, levelCell, namespaceLink, type Params } from '../../model/view';
import { captionOf, oneOf, type QueryContext, requireNamespace } from '../shared/context';
import { Table } from '../shared/table';
import { labelsCell, podSecurityGaps, podSecurityNotes } from './cells';
import { PLAN_FORMATS, type PlanFormat, stageSections } from './planTexts';

function pinOf(labels: Labels = {}): string | undefined {
  const version = Object.entries(labels).find(([key]) => key.endsWith('-version'))?.[1];
  return version && `pinned to ${version}`;
}

/** The roll-out for the named namespaces, or for all whose labels someone should change. */
export function plan(context: QueryContext, params: Params) {
  const { cluster } = context;
  const names = params.names?.split('/').filter(present) ?? [];
  for (const name of names) requireNamespace(cluster, name);
  const advised = names.length
    ? names.map((name) => adviceFor(cluster, name))
    : allAdvice(cluster).filter(({ status }) => ['breaks', 'change', 'review'].includes(status));
  const [level, minor] = [oneOf(LEVELS, params.level, 'level'), parseVersion(params.version)];
  const rows = advised
    .map((each) => withChoice(cluster, each, level, minor))
    .map((advice) => ({ advice, plan: labelPlan(cluster, advice) }));
  const plans = rows.flatMap((row) => row.plan ?? []);
  const caption = captionOf(
    context,
    `Pod Security roll-out for ${count(plans.length, 'namespace')}`,
    podSecurityNotes(cluster),
    podSecurityGaps(cluster),
  );
  const enforceCell = ({ plan: each }: (typeof rows)[number]): Cell =>
    each?.held ? { text: 'held back', tone: 'warn', sub: each.held } : levelCell(each?.level, pinOf(each?.second));
  const table = new Table('Roll-out', rows, [
    { title: 'Namespace', cell: ({ advice: { name } }) => ({ text: name, link: namespaceLink(name) }) },
    { title: 'Enforced now', cell: ({ advice }) => labelsCell(cluster, advice.name, advice.policy) },
    {
      title: '1. Warn and audit',
      cell: (row) => levelCell(row.plan?.level, pinOf(row.plan?.first)),
    },
    { title: '2. Enforce', cell: enforceCell },
    { title: 'Why', cell: (row) => [row.advice.reason, ...(row.plan?.notes ?? [])].join(' ') },
  ]);
  const ids = Object.keys(PLAN_FORMATS) as PlanFormat[];
  const format = oneOf(ids, params.format, 'format') ?? 'commands';
  const draft = { plans, caption, table: () => table.page({ all: true }) };
  return {
    caption,
    table,
    stages: format === 'commands' ? stageSections(draft) : undefined,
    formats: ids.map((id) => ({ id, name: PLAN_FORMATS[id].name })),
    format,
    file: PLAN_FORMATS[format].file,
    text: PLAN_FORMATS[format].write(draft),
    json: () => ({ plans }),
  };
}
