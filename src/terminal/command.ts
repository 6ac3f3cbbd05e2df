import { type Command, Option } from 'commander';
import type { QueryContext } from '../answers/context';
import type { Member } from '../model/clusters';
import type { SourceOptions } from './options';
import type { Printable } from './print';

/** What a command runs with. */
export interface Call<Own> {
  options: SourceOptions & Own & { output: string };
  /** Its arguments. */
  words: string[];
  load(withBaseline?: boolean): Promise<QueryContext>;
}

/** What a command about several clusters runs with. */
export interface CallAcross<Own> {
  options: Own & { output: string };
  words: string[];
  /** Reads each cluster, and keeps only what `partOf` makes of it. One that fails has the reason instead. */
  askEach<P>(
    partOf: (context: QueryContext, options: SourceOptions) => P | Promise<P>,
  ): Promise<(Member & { part?: P })[]>;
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
