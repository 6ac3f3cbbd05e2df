import { Option } from 'commander';
import { InputError } from '../../model/errors';
import type { Call, Commands } from '../../terminal/command';
import { once, outputOption } from '../../terminal/options';
import { print, printAnswer, printCaption, printCaveats, printTables } from '../../terminal/print';
import { smallerRole } from './smallerRole';
import { usage } from './usage';

interface Options {
  as?: string;
  format?: string;
}

async function runUsage({ options, load }: Call<Options>): Promise<void> {
  const { as, format, output } = options;
  if (as === '') throw new InputError('--as takes a value that is not empty.');
  const context = await load();
  if (format) {
    const { caption, yaml } = smallerRole(context, { as });
    printCaveats(caption);
    return print(yaml);
  }
  const answer = usage(context, { as });
  if (output !== 'table') return printAnswer(answer, output);
  printCaption(answer.caption);
  printTables([answer.refused, answer.used, answer.table]);
}

export function addUsageCommands({ command, action }: Commands): void {
  command(
    'usage',
    'compare the rights that were granted with an audit log',
    'usage --audit audit.log --as system:serviceaccount:ci:runner',
  )
    .option('--as <user>', 'only this user', once)
    .addOption(
      new Option('--format <format>', 'write smaller roles and bindings for that user')
        .choices(['roles'])
        .conflicts('output'),
    )
    .addOption(outputOption())
    .action(action(runUsage));
}
