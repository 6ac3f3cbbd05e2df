import { withChoice } from '../../engine/advice/chosenLevel';
import { labelPlan } from '../../engine/advice/labelPlan';
import { adviceFor, allAdvice } from '../../engine/advice/namespaceAdvice';
import { LEVELS } from '../../model/level';
import type { Labels } from '../../model/pod';
import { count } from '../../model/text';
import { type Cell, levelCell, namespaceLink } from '../../model/view';
import type { PlanJson } from '../json';
import { captionOf, requireNamespace } from '../shared/context';
import { choice, namesParam, pssVersion } from '../shared/params';
import { defineQuestion } from '../shared/question';
import { Table } from '../shared/table';
import { labelsCell, podSecurityNotes } from './cells';
import { PLAN_FORMATS, type PlanFormat, stageSections } from './planTexts';

const FORMAT_IDS = Object.keys(PLAN_FORMATS) as PlanFormat[];

function pinOf(labels: Labels = {}): string | undefined {
  const version = Object.entries(labels).find(([key]) => key.endsWith('-version'))?.[1];
  return version && `pinned to ${version}`;
}

/** The roll-out for the named namespaces, or for all whose labels someone should change. */
export const plan = defineQuestion({
  params: {
    names: namesParam,
    level: choice(LEVELS, 'level'),
    version: pssVersion,
    format: choice(FORMAT_IDS, 'format'),
  },
  answer(context, { names, level, version: minor, format = 'commands' }) {
    const { cluster } = context;
    for (const name of names) requireNamespace(cluster, name);
    const advised = names.length
      ? names.map((name) => adviceFor(cluster, name))
      : allAdvice(cluster).filter(({ status }) => ['breaks', 'change', 'review'].includes(status));
    const rows = advised
      .map((each) => withChoice(cluster, each, level, minor))
      .map((advice) => ({ advice, plan: labelPlan(cluster, advice) }));
    const plans = rows.flatMap((row) => row.plan ?? []);
    const caption = captionOf(
      context,
      `Pod Security roll-out for ${count(plans.length, 'namespace')}`,
      podSecurityNotes(cluster),
    );
    const enforceCell = ({ plan: each }: (typeof rows)[number]): Cell =>
      each?.held ? { text: 'held back', tone: 'warn', sub: each.held } : levelCell(each?.level, pinOf(each?.second));
    const table = new Table('Roll-out', rows, [
      {
        id: 'namespace',
        title: 'Namespace',
        cell: ({ advice: { name } }) => ({ text: name, link: namespaceLink(name) }),
      },
      {
        id: 'enforced-now',
        title: 'Enforced now',
        cell: ({ advice }) => labelsCell(cluster, advice.name, advice.policy),
      },
      {
        id: 'warn-and-audit',
        title: '1. Warn and audit',
        cell: (row) => levelCell(row.plan?.level, pinOf(row.plan?.first)),
      },
      { id: 'enforce', title: '2. Enforce', cell: enforceCell },
      { id: 'why', title: 'Why', cell: (row) => [row.advice.reason, ...(row.plan?.notes ?? [])].join(' ') },
    ]);
    const draft = { plans, caption, table: () => table.page({ all: true }) };
    return {
      caption,
      table,
      stages: format === 'commands' ? stageSections(draft) : undefined,
      formats: FORMAT_IDS.map((id) => ({ id, name: PLAN_FORMATS[id].name })),
      format,
      file: PLAN_FORMATS[format].file,
      // Written once the caption has its gaps.
      get text() {
        return PLAN_FORMATS[format].write(draft);
      },
      json: (): PlanJson => ({ plans }),
    };
  },
});
