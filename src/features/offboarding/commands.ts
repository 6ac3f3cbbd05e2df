import { Option } from 'commander';
import { markdownCaption, markdownCode, markdownRows, markdownText } from '../../formats/tables';
import { present } from '../../model/collections';
import { InputError } from '../../model/errors';
import { distinctGaps } from '../../model/gaps';
import { escapeControls, escapeControlsInLines } from '../../model/text';
import { type Call, type Commands, formats } from '../../terminal/command';
import { print, printCaption, printCaveats, printJson, printTables } from '../../terminal/print';
import { checkLines, handOut, type Options } from '../fixes/commands';
import { fix } from '../fixes/fix';
import { offboard } from './offboard';

type Plan = ReturnType<typeof offboard>;
type Checks = ReturnType<typeof fix>['checks'];

const editsOf = ({ steps }: Plan) => steps.filter(({ manual }) => !manual).map(({ title }) => title);

function printPlan(plan: Plan, checks: Checks): void {
  const part = (title: string, lines: string[]) => lines.length && print(`\n${title}\n${lines.join('\n')}\n`);
  printTables([plan.table]);
  part('The commands (--format script writes them)', editsOf(plan).map(escapeControls));
  part('Checked on a copy of this cluster', checkLines(checks));
  part(
    'Steps by hand',
    plan.sections.flatMap(({ title, text = '', code }) => [
      escapeControls(title),
      `   ${escapeControls(text)}`,
      ...(code ? [escapeControlsInLines(code).replace(/^/gm, '     ')] : []),
    ]),
  );
  printTables([plan.accounts]);
}

/** A list to tick off in a ticket. */
function markdownOf(plan: Plan, checks: Checks): string {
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

async function runOffboard({ options, words: [user], load }: Call<Pick<Options, 'format' | 'write'>>): Promise<void> {
  const context = await load(true);
  const plan = offboard(context, { user });
  const checked = () => fix(context, { offboard: user });
  if (options.format ?? options.write) {
    if (context.hiding) throw new InputError('The commands need the real names. Leave out --hide-names.');
    // A script that does nothing would pass for a job well done.
    if (!plan.isFound) throw new InputError(`${plan.caption.title}, so there are no commands. ${plan.nameHint}`);
    const answer = checked();
    return handOut({ ...answer, caption: { ...answer.caption, warnings: plan.caption.warnings } }, options);
  }
  const answer = editsOf(plan).length ? checked() : undefined;
  const caption = { ...plan.caption, gaps: distinctGaps([...plan.gaps, ...(answer?.gaps ?? [])]) };
  (options.output === 'table' ? printCaption : printCaveats)(caption);
  if (options.output === 'json') printJson({ ...plan.json(), checks: answer?.json().checks ?? [], gaps: caption.gaps });
  else if (options.output === 'markdown') print(markdownOf({ ...plan, caption }, answer?.checks ?? []));
  else printPlan(plan, answer?.checks ?? []);
}

export function addOffboardingCommands({ command, action }: Commands): void {
  command(
    'offboard <user>',
    'list all that gives a person access, and the steps that end it',
    'offboard kim@example.com --format script',
  )
    .addOption(
      new Option('--format <format>', 'write the edits to run, to commit, or to try with --apply')
        .choices(['script', 'patch', 'changes'])
        .conflicts('output'),
    )
    .addOption(new Option('--write', 'edit the manifests in place').conflicts(['format', 'output']))
    .addOption(formats('table', 'json', 'markdown'))
    .action(action(runOffboard));
}
