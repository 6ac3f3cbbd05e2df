import { Option } from 'commander';
import type { QueryContext } from '../../answers/context';
import type { AnyTable } from '../../answers/table';
import { InputError } from '../../model/errors';
import type { Commands, RequestOptions } from '../../terminal/command';
import { asking } from '../../terminal/command';
import { outputOption } from '../../terminal/options';
import type { Printable } from '../../terminal/print';
import { cuts } from './cuts';
import { paths } from './paths';
import { pathsFrom } from './pathsFrom';

interface Options extends RequestOptions {
  from?: string;
  to?: string;
  goal?: string;
  cuts?: boolean;
}

const withUncounted = (answer: Printable & Record<'unknown' | 'unsure', AnyTable>): Printable => ({
  ...answer,
  apart: [answer.unknown, answer.unsure],
});

function answerPaths(
  context: QueryContext,
  { from, to, goal, namespace, subresource, ...options }: Options,
): Printable {
  if (from !== undefined) return withUncounted(pathsFrom(context, { from }));
  const [, verb, resource] = to?.match(/^\s*(\S+)\s+(\S+)\s*$/) ?? [];
  if (to !== undefined && !resource)
    throw new InputError("--to takes a verb and a resource, such as: --to 'get secrets'.");
  const aim = { goal, verb, resource, namespace, subresource };
  return options.cuts ? cuts(context, aim) : withUncounted(paths(context, aim));
}

export function addPathsCommands({ command, printing }: Commands): void {
  asking(command('paths', 'show who can become cluster-admin, and how', "paths --to 'read secrets' -n prod"))
    .option(
      '--goal <goal>',
      'admin (default), node for root on a node, scc for a privileged SCC, or seed for deleting a Seed',
    )
    .addOption(new Option('--to <permission>', "a permission as the goal, such as 'get secrets'").conflicts('goal'))
    .addOption(
      new Option(
        '--from <subject>',
        'what an attacker gets from one subject, such as User/kim or ServiceAccount/ci/runner',
      ).conflicts(['goal', 'to', 'cuts', 'namespace', 'subresource']),
    )
    .option('--cuts', 'list the bindings whose removal ends the most paths')
    .addOption(outputOption())
    .action(printing(answerPaths));
}
