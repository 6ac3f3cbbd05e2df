import { InputError } from '../../model/errors';
import type { Call, Commands } from '../../terminal/command';
import { formats } from '../../terminal/command';
import type { GateOptions } from '../../terminal/gates';
import { applyGate, withGateOptions } from '../../terminal/gates';
import { givesFiles } from '../../terminal/options';
import { print, printCaption, printCaveats, printJson, printTables, warn } from '../../terminal/print';
import { type DeployerOptions, deployerParams, withDeployerOptions } from '../deployer/commands';
import { changes } from './changes';

async function runDiff({ options, load }: Call<GateOptions & DeployerOptions>): Promise<void> {
  if (!(givesFiles(options, 'baseline') || givesFiles(options, 'manifests') || options.without || options.demo))
    throw new InputError(
      'diff needs something to compare: an earlier snapshot with --baseline, or a change with --apply or --without.',
    );
  const deployer = deployerParams(options);
  const context = await load(true);
  if (deployer.as && !context.whatIf?.hasManifests)
    throw new InputError('--as says who applies the manifests, so give some with --apply.');
  const answer = changes(context, { all: options.all ? '1' : undefined, ...deployer });
  if (answer.isAbridged && options.output === 'json')
    warn(
      'So many permissions change that each binding lists only one, and the field `more` counts the rest. Add --all to list them all.',
    );
  const { refused, risks, replay, sensitive, unknown, effects, subjects, roles, leftovers } = answer;
  (options.output === 'table' ? printCaption : printCaveats)(answer.caption);
  if (options.output === 'json') printJson(answer.json());
  else if (options.output === 'markdown')
    print(options.all ? answer.markdown() : answer.pullRequest(options.failOn, options.allowIncomplete));
  else
    printTables([
      ...(refused ? [refused] : []),
      risks,
      replay,
      sensitive,
      unknown,
      effects,
      subjects,
      roles,
      leftovers,
    ]);
  applyGate(answer.gate, 'new finding', options);
}

export function addChangesCommands({ command, action }: Commands): void {
  withGateOptions(
    withDeployerOptions(
      command(
        'diff',
        'show what a change grants and takes away',
        'diff --baseline last-week.json --fail-on high -o markdown',
      ),
    ),
    'a new finding',
  )
    .option('--all', 'list every change, however long the Markdown or JSON gets')
    .addOption(formats('table', 'json', 'markdown'))
    .action(action(runDiff));
}
