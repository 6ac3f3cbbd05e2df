import { Option } from 'commander';
import { InputError } from '../../model/errors';
import { escapeControls, escapeControlsInLines } from '../../model/text';
import { type Call, type Commands, formats } from '../../terminal/command';
import { print, printCaption, printCaveats, printJson, printTables } from '../../terminal/print';
import { checkLines } from '../fixes/checkText';
import { handOut, type Options } from '../fixes/commands';
import { fix } from '../fixes/fix';
import type { Checked } from '../fixes/trial';
import { checkedPlan, checklistOf, editsOf, type Plan } from './checklist';
import { offboard } from './offboard';

function printPlan(plan: Plan, checks: Checked[]): void {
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

async function runOffboard({ options, words: [user], load }: Call<Pick<Options, 'format' | 'write'>>): Promise<void> {
  const context = await load(true);
  const plan = offboard(context, { user });
  if (options.format ?? options.write) {
    if (context.hiding) throw new InputError('The commands need the real names. Leave out --hide-names.');
    // A script that does nothing would pass for a job well done.
    if (!plan.isFound) throw new InputError(`${plan.caption.title}, so there are no commands. ${plan.nameHint}`);
    const answer = fix(context, { offboard: user });
    return handOut({ ...answer, caption: { ...answer.caption, warnings: plan.caption.warnings } }, options);
  }
  const { caption, checks, checksJson } = checkedPlan(context, plan);
  (options.output === 'table' ? printCaption : printCaveats)(caption);
  if (options.output === 'json') printJson({ ...plan.json(), checks: checksJson, gaps: caption.gaps });
  else if (options.output === 'markdown') print(checklistOf({ ...plan, caption }, checks));
  else printPlan(plan, checks);
}

export function addOffboardingCommands({ command, action }: Commands): void {
  command(
    'offboard <user>',
    'list what gives a person access, and how to end it',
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
