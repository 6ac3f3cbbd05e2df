import { Option } from 'commander';
import { InputError } from '../../model/errors';
import { escapeControls } from '../../model/text';
import type { Params } from '../../model/view';
import { readReviews } from '../../sources/reviews';
import type { Call, Commands, RequestOptions } from '../../terminal/command';
import { asking, formats } from '../../terminal/command';
import { inputsAt } from '../../terminal/diskInputs';
import { outputOption, repeated } from '../../terminal/options';
import { print, printAnswer, printCaveats, printJson, warn } from '../../terminal/print';
import { joinGroups } from './caller';
import { canI } from './canI';
import { canIList } from './canIList';
import { hideReview, reviewStatus } from './reviews';
import { whoCan } from './whoCan';

interface Options extends RequestOptions {
  as?: string;
  asGroup?: string[];
  reviews?: string;
  list?: boolean;
  allNamespaces?: boolean;
}

/** As in kubectl, what follows a slash is always a name. */
export function requestParams(
  { namespace, subresource, as, asGroup = [] }: Options,
  [verb, spelled = '']: string[],
): Params {
  const [, resource = spelled, name] = spelled.match(/^([^/]+)\/(.+)$/s) ?? [];
  return { verb, resource, name, namespace, subresource, as, groups: joinGroups(asGroup) };
}

async function runReviews(file: string, { options, load }: Call<Options>): Promise<void> {
  if (file === '-' && options.file?.includes('-')) throw new InputError('Standard input can be read only once.');
  const [input] = await inputsAt(file);
  if (!input || input.found) throw new InputError(`${file}: --reviews takes one file.`);
  const reviews = readReviews(input.name, await input.bytes());
  const context = await load();
  if (context.cluster.snapshot.source.type !== 'live')
    warn('The files are taken as complete: a kind that they lack counts as empty.');
  for (const { written, spec } of reviews) {
    const shown = context.hiding ? { spec: hideReview(spec, context.hiding.standIns) } : written;
    printJson({ ...shown, status: reviewStatus(context, spec) }, 0);
  }
}

async function runList({ options, words, load }: Call<Options>): Promise<void> {
  const { as, asGroup = [], namespace, allNamespaces, output } = options;
  if (!as || words.length) throw new InputError('can-i --list needs --as USER, and takes no verb or resource.');
  const everywhere = allNamespaces ? '1' : undefined;
  printAnswer(canIList(await load(), { as, groups: joinGroups(asGroup), namespace, everywhere }), output);
}

async function runCanI({ options, words, load }: Call<Options>): Promise<void> {
  if (options.reviews) return runReviews(options.reviews, { options, words, load });
  if (options.list) return runList({ options, words, load });
  if (!options.as || words.length < 2)
    throw new InputError('can-i needs VERB, RESOURCE and --as USER, or else --reviews FILE.');
  const answer = canI(await load(), requestParams(options, words));
  for (const note of answer.caption.notes) warn(note);
  printCaveats({ ...answer.caption, gaps: [] });
  if (options.output === 'json') printJson(answer.json());
  else print(`${[answer.outcome, ...answer.reasons.map((reason) => `  ${escapeControls(reason)}`)].join('\n')}\n`);
  if (answer.outcome !== 'yes') process.exitCode = 1;
}

export function addAccessCommands({ command, action, printing }: Commands): void {
  asking(
    command(
      'can-i [verb] [resource]',
      'check whether one user may do something, and why',
      'can-i list secrets -n shop --as system:serviceaccount:ci:runner',
    ),
  )
    .option('--as <user>', 'the user to ask about')
    .option('--as-group <group>', 'a group of that user; repeatable', repeated)
    .addOption(
      new Option('--list', 'list all its rights; -A for every namespace').conflicts(['reviews', 'subresource']),
    )
    .option('--reviews <file>', 'answer a file of SubjectAccessReviews, one on each line')
    .addOption(formats('table', 'json'))
    .action(action(runCanI));
  asking(command('who-can <verb> <resource>', 'list everyone who may do something', 'who-can list secrets -n payments'))
    .addOption(outputOption())
    .action(printing<Options>((context, options, words) => whoCan(context, requestParams(options, words))));
}
