import { Option } from 'commander';
import { queryOf } from '../../formats/links';
import { InputError } from '../../model/errors';
import type { Call, Commands } from '../../terminal/command';
import { formats } from '../../terminal/command';
import { givesFiles, once } from '../../terminal/options';
import { print, printCaveats, printJson } from '../../terminal/print';
import { type DeployerOptions, deployerParams, withDeployerOptions } from '../deployer/commands';
import { deployerRole } from '../deployer/deployer';
import { handOut } from './commands';
import { fix } from './fix';

interface Options extends DeployerOptions {
  prune?: boolean;
  wait?: boolean;
  bind?: boolean;
  escalate?: boolean;
  onlyMissing?: boolean;
  format?: 'script' | 'changes';
}

async function runRoleFor({ options, load }: Call<Options>): Promise<void> {
  const { as, prune, wait, bind, escalate, onlyMissing: missing, format, output } = options;
  if (!as || !givesFiles(options, 'manifests'))
    throw new InputError('role-for needs the manifests with --apply, and who applies them with --as.');
  const context = await load();
  if (!context.whatIf?.hasManifests) throw new InputError('role-for needs manifests, and this is a saved change set.');
  const flags = Object.entries({ prune, wait, bind, escalate, missing }).map(([key, isOn]) => [
    key,
    isOn ? '1' : undefined,
  ]);
  const params = { ...deployerParams(options), ...Object.fromEntries(flags) };
  if (format) {
    if (context.hiding) throw new InputError('A fix needs the real names. Leave out --hide-names.');
    const answer = fix(context, { deployer: queryOf(params) });
    if (!answer.options.length) throw new InputError(answer.caption.title);
    return handOut(answer, options);
  }
  const answer = deployerRole(context, params);
  printCaveats(answer.caption);
  if (output === 'json') printJson(answer.json());
  else print(answer.yaml);
}

export function addRoleForCommand({ command, action }: Commands): void {
  withDeployerOptions(
    command(
      'role-for',
      'write the least role with which an account can apply some manifests',
      'role-for --apply app/ --as system:serviceaccount:ci:bot > role.yaml',
    ),
  )
    .option('-n, --namespace <name>', 'the namespace of objects that name none', once)
    .option('--prune', 'let it delete objects that left the manifests')
    .option('--wait', 'let it watch the objects until they are ready')
    .option('--bind', 'let it bind their roles without holding them')
    .option('--escalate', 'let it write roles with any rules')
    .option('--only-missing', 'leave out what its present bindings give')
    .addOption(
      new Option('--format <format>', 'write it as a checked fix').choices(['script', 'changes']).conflicts('output'),
    )
    .addOption(formats('yaml', 'json'))
    .action(action(runRoleFor));
}
