import type { QueryContext } from '../../answers/context';
import { defineQuestion } from '../../answers/question';
import { markdownCaption, markdownCode, markdownRows, markdownText } from '../../formats/tables';
import { present } from '../../model/collections';
import { distinctGaps } from '../../model/gaps';
import { checkLines } from '../fixes/checkText';
import { fix } from '../fixes/fix';
import type { Checked } from '../fixes/trial';
import { offboard } from './offboard';

export type Plan = ReturnType<typeof offboard>;

export const editsOf = ({ steps }: Plan): string[] => steps.filter(({ manual }) => !manual).map(({ title }) => title);

/** What trying its commands shows, with the gaps of both answers. */
export function checkedPlan(context: QueryContext, plan: Plan) {
  const tried = editsOf(plan).length ? fix(context, { offboard: plan.user }) : undefined;
  return {
    caption: { ...plan.caption, gaps: distinctGaps([...plan.gaps, ...(tried?.gaps ?? [])]) },
    checks: tried?.checks ?? [],
    checksJson: tried?.json().checks ?? [],
  };
}

/** A list to tick off in a ticket. */
export function checklistOf(plan: Plan, checks: Checked[]): string {
  const tableOf = (table: Plan['table' | 'accounts']) =>
    table.size > 0 && `### ${table.title}\n\n${markdownRows(table.page({ all: true, isExport: true }))}`;
  const edits = editsOf(plan);
  return `${[
    markdownCaption(plan.caption),
    tableOf(plan.table),
    edits.length > 0 && `### The commands\n\n${edits.map((title) => `- [ ] ${markdownText(title)}`).join('\n')}`,
    checks.length > 0 &&
      `### Checked on a copy of this cluster\n\n${markdownCode(checkLines(checks).join('\n'), 'text')}`,
    '### Steps by hand',
    ...plan.sections.flatMap(({ title, text = '', code }) => [
      `- [ ] **${markdownText(title)}.** ${markdownText(text)}`,
      code && markdownCode(code, 'sh'),
    ]),
    tableOf(plan.accounts),
  ]
    .filter(present)
    .join('\n\n')}\n`;
}

export const offboardChecklist = defineQuestion({
  params: offboard.params,
  answer(context, params) {
    const plan = offboard(context, params);
    const { caption, checks } = checkedPlan(context, plan);
    return { text: checklistOf({ ...plan, caption }, checks) };
  },
});
