import { Option } from 'commander';
import type { QueryContext } from '../../answers/context';
import { writeChanges } from '../../formats/changesFile';
import { markdownCaption, markdownCode, markdownText } from '../../formats/tables';
import { present, unique } from '../../model/collections';
import { InputError } from '../../model/errors';
import { describeGaps, distinctGaps, isLost } from '../../model/gaps';
import { WORKLOAD_KINDS } from '../../model/kinds';
import { ref, refKey } from '../../model/ref';
import { likelyWord } from '../../model/similar';
import { count, escapeControls, escapeControlsInLines, listed } from '../../model/text';
import type { Call, Commands } from '../../terminal/command';
import { formats } from '../../terminal/command';
import { once } from '../../terminal/options';
import { print, printAnswer, printCaption, printCaveats, printJson, warn } from '../../terminal/print';
import { fingerprint, problemOf } from '../findings/acceptance';
import { fixesFor } from '../findings/fixes/fixes';
import { judged } from '../findings/judged';
import { bestFixes } from './bestFixes';
import { checkLines, SIGNS } from './checkText';
import { findingsNamed } from './findingFixes';
import { fix } from './fix';

export interface Options {
  workload?: string;
  level?: string;
  restrict?: string;
  as?: string;
  option?: string;
  format?: 'script' | 'patch' | 'changes';
  write?: boolean;
}

type Answer = ReturnType<typeof fix>;

export function printFix({ options, option, text, diffs, checks }: Answer): void {
  const others = options.map(({ id, title }) => `${id === option ? '>' : ' '} ${id}. ${escapeControls(title)}`);
  const paragraphs = [
    options.length > 1 && `${others.join('\n')}\n  Choose another with --option N.`,
    text && escapeControls(text),
    ...diffs.map((each) =>
      [
        escapeControls(`${each.title}${each.text ? `: ${each.text}` : ''}`),
        escapeControlsInLines(each.diff ?? each.code ?? ''),
      ]
        .filter(present)
        .join('\n'),
    ),
    checks.length && `Checked on a copy of this cluster\n${checkLines(checks).join('\n')}`,
  ];
  print(`${paragraphs.filter(present).join('\n\n')}\n`);
}

const markdownOf = ({ caption, text, diffs, checks }: Answer): string =>
  `${[
    markdownCaption(caption),
    text && markdownText(text),
    ...diffs.flatMap((each) => [
      `### ${markdownText(each.title)}`,
      each.text && markdownText(each.text),
      each.diff && markdownCode(each.diff, 'diff'),
      each.code && markdownCode(each.code, 'sh'),
    ]),
    '### Checked on a copy of this cluster',
    checks
      .flatMap(({ tone, text: own, lines = [] }) => [
        `- ${SIGNS[tone]} ${markdownText(own)}`,
        ...lines.map((line) => `  - ${markdownText(line)}`),
      ])
      .join('\n'),
  ]
    .filter(present)
    .join('\n\n')}\n`;

function workloadKey(typed: string): string {
  const [word = '', namespace, name, more] = typed.split('/');
  if (!namespace || !name || more)
    throw new InputError('--workload takes KIND/NAMESPACE/NAME, such as Deployment/shop/web.');
  const kind = WORKLOAD_KINDS.find((each) => each.toLowerCase() === word.toLowerCase().replace(/s$/, ''));
  if (!kind) throw new InputError(`“${word}” is not a kind of workload. Write ${listed(WORKLOAD_KINDS, 12, 'or')}.`);
  return refKey(ref(kind, name, namespace));
}

function notFound(context: QueryContext, id: string): InputError {
  const { findings, incomplete } = judged(context);
  const lost = distinctGaps(incomplete.flatMap(({ gaps }) => gaps)).filter(isLost);
  const likely = likelyWord(problemOf(id), unique(findings.flatMap((each) => [each.check, fingerprint(each).trim()])));
  const why = lost.length
    ? `It may lie in what could not be read of ${context.cluster.snapshot.source.name}: ${describeGaps(lost)}.`
    : 'It may be fixed already. grantmap findings -o csv lists the ids; put each in quotes.';
  return new InputError(`No finding has the id “${id}”. ${likely ? `Did you mean “${likely}”?` : why}`);
}

/** A script for only some of the findings would pass for one for all. */
function requireFixes(context: QueryContext, ids: string[]): void {
  for (const id of ids) {
    const named = findingsNamed(context, [id]);
    if (!named.length) throw notFound(context, id);
    const open = named.filter((each) => !fixesFor(context.cluster, each, context.policy).length);
    if (open[0] && open.length === named.length)
      throw new InputError(`There is no automatic fix for “${id}”. ${open[0].rule.fix}`);
  }
}

export async function handOut(answer: Answer, options: Call<Options>['options']): Promise<void> {
  const { changes, script } = answer.whole();
  printCaveats(answer.caption);
  warn(
    [
      escapeControls(changes.title),
      ...checkLines(answer.checks.map((each) => ({ ...each, lines: each.tone === 'good' ? [] : each.lines }))),
    ].join('\n'),
  );
  for (const { text } of changes.manual ?? []) warn(`By hand: ${escapeControls(text)}`);
  if (options.format === 'script') return print(script);
  if (options.format === 'changes') return print(`${writeChanges(changes, 2)}\n`);
  const { patchOnDisk, writeOnDisk } = await import('./onDisk');
  if (options.write) for (const path of await writeOnDisk(changes, options)) warn(`Edited ${escapeControls(path)}`);
  else {
    const { patch, base } = await patchOnDisk(changes, options);
    print(patch);
    if (base !== '.') warn(`Apply this patch in the folder ${escapeControls(base)}, where its paths start.`);
  }
  const deleted = changes.edits.filter(({ after }) => !after).length;
  if (deleted)
    warn(`The manifests lose ${count(deleted, 'object')}. kubectl apply deletes nothing, so prune the cluster too.`);
}

async function runFix({ options, words: ids, load }: Call<Options>): Promise<void> {
  const { workload, level, restrict, as, option, output } = options;
  const aims = [ids.length, workload, restrict, as].filter(present).length;
  if (aims > 1) throw new InputError('Give one of these: ids of findings, --workload, --restrict or --as.');
  if (level && !workload) throw new InputError('--level goes with --workload.');
  const context = await load();
  const isHandedOut = options.format ?? options.write;
  if (isHandedOut && context.hiding) throw new InputError('A fix needs the real names. Leave out --hide-names.');
  if (!aims && !context.whatIf) {
    if (isHandedOut)
      throw new InputError('Say what to fix: the id of a finding, --workload, --restrict, --as, --apply or --without.');
    return printAnswer(bestFixes(context), output);
  }
  requireFixes(context, ids);
  const answer = fix(context, {
    findings: ids.join('\n'),
    workload: workload && workloadKey(workload),
    level,
    version: options.pssVersion,
    restrict,
    as,
    option,
  });
  if (!answer.options.length && (isHandedOut || output !== 'json')) throw new InputError(answer.caption.title);
  if (isHandedOut) return handOut(answer, options);
  (output === 'table' ? printCaption : printCaveats)(answer.caption);
  if (output === 'json') printJson(answer.json());
  else if (output === 'markdown') print(markdownOf(answer));
  else printFix(answer);
}

export function addFixCommands({ command, action }: Commands): void {
  command(
    'fix [ids...]',
    'list what to fix first, or write the fix for some findings',
    "fix 'missing-account RoleBinding/shop/ci' --format script",
  )
    .option('--workload <kind/ns/name>', 'fix a workload whose pods are refused', once)
    .option('--level <level>', 'with --workload, patch it to pass this Pod Security level')
    .option('--restrict <namespace>', 'bring an OpenShift namespace to the restricted level', once)
    .option('--as <user>', 'give a user only the rights that the audit log shows it to need', once)
    .option('--option <number>', 'choose another of the fixes offered', once)
    .addOption(
      new Option('--format <format>', 'write it to run, to commit, or to try with --apply')
        .choices(['script', 'patch', 'changes'])
        .conflicts('output'),
    )
    .addOption(new Option('--write', 'edit the manifests in place').conflicts(['format', 'output']))
    .addOption(formats('table', 'json', 'markdown'))
    .action(action(runFix));
}
