#!/usr/bin/env node
import { setFlagsFromString } from 'node:v8';
import { Command, CommanderError } from 'commander';
import { version } from '../../package.json';
import { InputError } from '../model/errors';
import { likelyWord } from '../model/similar';
import { withoutOwnOptions } from '../terminal/clusterOptions';
import { addSharedOptions, port } from '../terminal/options';
import { warn } from '../terminal/print';
import { addCommands } from './commands';
import { addOptionsCommand, withShortHelp } from './help';

// A command is over before inlined code has paid for its compilation. This saves a third where it was measured.
if (process.versions.node.startsWith('20.'))
  for (const flag of ['--no-turbo-inlining', '--semi-space-growth-factor=16']) setFlagsFromString(flag);

const program = addSharedOptions(withShortHelp(new Command('grantmap')))
  .description(
    'Who can do what in a Kubernetes, OpenShift or Gardener cluster, and why.\nIt only reads. Without a command, it opens the app in your browser.',
  )
  .version(version, undefined, 'print the version')
  .option('--port <number>', 'the port of the app; 0 takes a free one', port, 0)
  .option('--no-open', 'do not open a browser')
  .exitOverride();

addCommands(program);
addOptionsCommand(program);

program
  .helpCommand(true)
  .argument('[command]')
  .usage('[options] [command]')
  .action(async (command, options) => {
    if (command) {
      const likely = likelyWord(
        command,
        program.commands.map((each) => each.name()),
      );
      throw new InputError(
        `There is no command “${command}”. ${likely ? `Did you mean ${likely}?` : 'grantmap --help lists them.'}`,
      );
    }
    await (await import('./serve')).serve(options);
  });

// A reader such as head may close the pipe early. The command still ends with its own status.
for (const stream of [process.stdout, process.stderr])
  stream.on('error', (error: NodeJS.ErrnoException) => error.code === 'EPIPE' || process.exit(2));

try {
  await program.parseAsync(withoutOwnOptions(process.argv.slice(2)), { from: 'user' });
} catch (error) {
  if (error instanceof InputError) warn(`grantmap: ${error.message}`);
  else if (!(error instanceof CommanderError)) console.error(error);
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : 2;
  // A proxy that is still running would keep the process alive.
  if (process.exitCode) process.stderr.write('', () => process.exit());
}
