import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { Option } from 'commander';
import { InputError } from '../../model/errors';
import { joinGroups } from '../../model/questionWords';
import { count, escapeControls } from '../../model/text';
import type { Section } from '../../model/view';
import { type Call, type Commands, formats } from '../../terminal/command';
import { inputsAt } from '../../terminal/diskInputs';
import { once, repeated } from '../../terminal/options';
import { print, printCaveats, printJson, warn } from '../../terminal/print';
import { verdictOf } from '../why/diagnosis';
import { linesOf, why } from '../why/why';
import { handOut, printFix } from './commands';
import { fix } from './fix';

// It stands here because it prints a fix, and fixes depend on `why`.

interface Options {
  namespace?: string;
  asGroup?: string[];
  only?: string;
  option?: string;
  format?: 'script' | 'patch' | 'changes';
}

async function messageOf({ options, words }: Call<Options>): Promise<string> {
  if (words.join() !== '-') return words.join(' ');
  if (options.file?.includes('-')) throw new InputError('Standard input can be read only once.');
  const [input] = await inputsAt('-');
  return input ? legacyHookDecode(await input.bytes()) : '';
}

const sectionLines = (section: Section): string[] =>
  [
    `  ${section.title}${section.verdict ? `: ${section.verdict.text}` : ''}`,
    ...linesOf(section).map((line) => `    ${line}`),
  ].map(escapeControls);

function printDiagnoses({ caption, sections, table, entries }: ReturnType<typeof why>): void {
  const paragraphs = entries().map((entry) => {
    const [number, times] = [
      table.size > 1 ? `${entry.number}. ` : '',
      entry.times > 1 ? `, seen ${count(entry.times, 'time')}` : '',
    ];
    return [
      escapeControls(`${number}${entry.summary} (${verdictOf(entry).text}${times})`),
      ...entry.sections.flatMap(sectionLines),
      ...(entry.advice && !entry.fixes.length ? sectionLines({ title: 'What to do', text: entry.advice }) : []),
    ];
  });
  const head = table.size === 1 ? [] : [[caption.title, ...(table.size ? [] : sections.flatMap(sectionLines))]];
  print(`${[...head, ...paragraphs].map((lines) => lines.join('\n')).join('\n\n')}\n`);
}

async function runWhy(call: Call<Options>): Promise<void> {
  const { namespace, asGroup = [], only, option, format, output } = call.options;
  const message = await messageOf(call);
  const context = await call.load();
  if (format && context.hiding) throw new InputError('A fix needs the real names. Leave out --hide-names.');
  const answer = why(context, { message, only, namespace, groups: joinGroups(asGroup) });
  const fixed = answer.errors ? fix(context, { errors: answer.errors, option }) : undefined;
  printCaveats(answer.caption);
  if (format) {
    const reasons = answer
      .entries()
      .map((each) => `${each.summary} (${verdictOf(each).text}). ${each.advice ?? ''}`.trim());
    if (!fixed)
      throw new InputError(`There is no fix to write. ${reasons.slice(0, 3).join(' ') || `${answer.caption.title}.`}`);
    if (answer.unfixed) warn(`This leaves ${count(answer.unfixed, 'refusal')} that only a person can resolve.`);
    const gaps = fixed.caption.gaps.filter(({ kind }) => !answer.gaps.some((gap) => gap.kind === kind));
    return handOut({ ...fixed, caption: { ...fixed.caption, gaps } }, call.options);
  }
  if (output === 'json') {
    const { option: chosen = null, edits = [], manual = [], checks = [] } = fixed?.json() ?? {};
    const json = answer.json();
    const paths = fixed?.checks.filter(({ about, tone }) => about === 'paths' && tone === 'bad') ?? [];
    const warnings = [...json.warnings, ...paths.map(({ text }) => `With this fix, ${text}`)];
    return printJson({ ...json, option: chosen, edits, manual, checks, warnings });
  }
  printDiagnoses(answer);
  if (!fixed) return;
  print(`\n${fixed.options.length > 1 ? 'Fixes, the least first' : `Fix: ${escapeControls(fixed.caption.title)}`}\n`);
  printFix(fixed);
  warn('--format script writes this fix as a script.');
}

export function addWhyCommand({ command, action }: Commands): void {
  command(
    'why <message...>',
    'explain an error message, or a log given as -, and write the least fix',
    'why - --format script < pod.log > fix.sh',
  )
    .option('-n, --namespace <name>', 'the namespace, for a message that names none', once)
    .option('--as-group <group>', 'a group that the person is in; repeatable', repeated)
    .option('--only <number>', 'choose one of the refusals in a log', once)
    .option('--option <number>', 'choose another of the fixes offered', once)
    .addOption(
      new Option('--format <format>', 'write the fix to run, to commit, or to try with --apply')
        .choices(['script', 'patch', 'changes'])
        .conflicts('output'),
    )
    .addOption(formats('table', 'json'))
    .action(action(runWhy));
}
