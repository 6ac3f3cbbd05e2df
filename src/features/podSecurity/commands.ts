import { readFile } from 'node:fs/promises';
import { requireNamespace } from '../../answers/context';
import { withEarlierChoice } from '../../formats/earlierChoices';
import { InputError, messageOf } from '../../model/errors';
import type { Call, Commands } from '../../terminal/command';
import { outputOption, repeated } from '../../terminal/options';
import { print, printCaveats, warn } from '../../terminal/print';
import { namespaces } from './namespaces';
import { plan } from './plan';
import { savedPlan } from './planStart';
import { workloads } from './workloads';

interface Options {
  namespace?: string;
  format?: string;
  level?: string;
  allowLoosening?: boolean;
  release?: string[];
  from?: string;
}

const readSavedPlan = (path: string): Promise<string> =>
  readFile(path, 'utf8').catch((error: unknown) => {
    throw new InputError(`The saved plan cannot be read: ${messageOf(error)}`);
  });

async function runPlan({ options, words: names, load }: Call<Options>): Promise<void> {
  if (options.from && names.length) throw new InputError('A saved plan names its namespaces: give none with --from.');
  const saved = options.from ? savedPlan(await readSavedPlan(options.from)) : {};
  const context = await load();
  for (const name of [...names, ...(options.from ? [] : (options.release ?? []))])
    requireNamespace(context.cluster, context.hiding?.standIns.name(name) ?? name);
  const answer = plan(context, {
    from: saved.from,
    madeOn: saved.madeOn,
    earlier: (options.level ?? options.pssVersion) ? withEarlierChoice(saved) : saved.earlier,
    among: saved.among,
    names: names.join('/'),
    format: options.format,
    level: options.level ?? saved.level,
    version: options.pssVersion ? undefined : saved.version,
    allowLoosening: options.allowLoosening ? '1' : undefined,
    release: options.release?.join('/'),
  });
  printCaveats(answer.caption);
  if (answer.format === 'undo' && !options.from)
    warn('This goes back to the labels as they are now. To undo a plan that has run, give its file with --from.');
  print(answer.text);
}

export function addPodSecurityCommands({ command, action, printing }: Commands): void {
  command(
    'namespaces',
    'show the Pod Security level that each namespace should get',
    'namespaces -f cluster.json -o json',
  )
    .addOption(outputOption())
    .action(printing((context) => namespaces(context, {})));
  command(
    'workloads',
    'show the strictest Pod Security level that each workload passes',
    'workloads -n monitoring --pss-version v1.33',
  )
    .option('-n, --namespace <name>', 'only the workloads of this namespace')
    .addOption(outputOption())
    .action(printing<Options>((context, { namespace }) => workloads(context, { namespace })));
  command(
    'plan [namespaces...]',
    'write the Pod Security label changes, to review and run',
    'plan --format script > pod-security.sh',
  )
    .option(
      '--format <format>',
      'commands, enforce, undo, script, yaml-warn, yaml, kustomize-warn, kustomize, markdown or csv',
      'commands',
    )
    .option('--level <level>', 'set restricted, baseline or privileged, not the suggested level')
    .option('--allow-loosening', 'include changes that make a label less strict')
    .option('--release <namespace>', 'enforce there, although the plan would hold it back; repeatable', repeated)
    .option('--from <file>', 'continue a saved plan, with its namespaces, levels and undo')
    .action(action(runPlan));
}
