import { type Command, Help, type Option } from 'commander';
import { print } from '../terminal/print';

const FOOT = `
Examples:
  grantmap                              open your kubectl context in the browser
  grantmap -f cluster.json              open exported files
  grantmap who-can get secrets --demo   ask in the terminal

grantmap COMMAND --help explains a command. The exit status is 1 for "no" or a
failed gate, and 2 for a wrong call or for input that could not be read.`;

/** Ends the help of one command. */
export const footOf = (example: string): string => `
Example:
  grantmap ${example}

It reads your kubectl context, or --context NAME, -f FILE or --demo.
grantmap options lists the options that all commands share.`;

/** Without commander's quotes and labels, which double the length. */
function optionDescription({ description, argChoices, defaultValue, negate }: Option): string {
  const mark = (choice: string) => (choice === defaultValue ? `${choice} (default)` : choice);
  if (argChoices) return [description, argChoices.map(mark).join(', ')].filter(Boolean).join(': ');
  return defaultValue === undefined || negate ? description : `${description} (default: ${defaultValue})`;
}

/** Each help fits a screen, because the shared options have a page of their own, as in kubectl. */
export const withShortHelp = (program: Command): Command =>
  program.addHelpText('after', FOOT).configureHelp({
    optionDescription,
    commandDescription: (command) =>
      command
        .description()
        .replace(/^./, (first) => first.toUpperCase())
        .replace(/\.?$/, '.'),
    subcommandTerm: (command) => command.name(),
    visibleCommands: ({ commands }) => [...commands],
    visibleOptions: ({ parent, options }) => (parent ? options.filter(({ hidden }) => !hidden) : []),
  });

export function addOptionsCommand(program: Command): void {
  program
    .command('options')
    .description('list the options that all commands share, such as --hide-names')
    .action(() => {
      const help = Object.assign(new Help(), {
        optionDescription,
        visibleCommands: () => [],
        visibleArguments: () => [],
        commandDescription: () => '',
        visibleOptions: () => [...program.options],
      });
      help.prepareContext({ helpWidth: process.stdout.columns });
      print(help.formatHelp(program, help));
    });
}
