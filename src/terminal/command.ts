import { type Command, Option } from 'commander';
import type { QueryContext } from '../answers/context';
import type { SourceOptions } from './options';
import type { Printable } from './print';

/** What a command runs with. */
export interface Call<Own> {
  options: SourceOptions & Own & { output: string };
  /** Its arguments. */
  words: string[];
  load(withBaseline?: boolean): Promise<QueryContext>;
}

/** What a topic adds its commands with. */
export interface Commands {
  command(synopsis: string, description: string, example: string): Command;
  action<Own>(run: (call: Call<Own>) => Promise<void>): (...given: unknown[]) => Promise<void>;
  /** An action that prints an answer in the chosen format. */
  printing<Own>(
    answer: (context: QueryContext, options: Own, words: string[]) => Printable,
  ): (...given: unknown[]) => Promise<void>;
}

export const formats = (...choices: string[]): Option =>
  new Option('-o, --output <format>', '').choices(choices).default(choices[0]);

export interface RequestOptions {
  namespace?: string;
  subresource?: string;
}

/** The options of a command that asks about a request. */
export const asking = (command: Command): Command =>
  command
    .option('--subresource <name>', 'such as exec or token')
    .option('-n, --namespace <name>', 'the namespace to ask about; without it, cluster-wide')
    .addOption(new Option('-A, --all-namespaces').conflicts('namespace').hideHelp());
