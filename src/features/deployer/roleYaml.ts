import { quote } from 'shlex';
import { manifestOf } from '../../formats/asStored';
import { comment } from '../../formats/shell';
import { toYaml } from '../../formats/yaml';
import { unique } from '../../model/collections';
import type { Role } from '../../model/objects';
import { groundworkOf, type LeastRole, type ScopedRole } from './leastRole';
import { GROUNDS, isPruned } from './needs';
import type { Deployment } from './params';
import { isValid } from './writes';

function withReasons({ role, parts }: ScopedRole): string {
  const { rules: _, ...head } = manifestOf(role) as Role;
  return `${toYaml(head)}rules:\n${parts.map(({ ground, rules }) => `${comment(GROUNDS[ground])}\n${toYaml(rules, 2)}`).join('')}`;
}

/** Left to itself, kubectl prunes a fixed list of kinds, and must list them all, Secrets too. */
export function pruneHint({ writes }: Deployment): string[] {
  const kinds = writes
    .filter((write) => isValid(write) && isPruned(write))
    .map(({ group, listed }) => `${group ? '' : 'core/'}${listed.apiVersion}/${listed.kind}`);
  return [
    'It may prune only these kinds, so give them to kubectl apply --prune:',
    ...unique(kinds).map((kind) => `  --prune-allowlist=${quote(kind)}`),
  ];
}

/** The objects to apply as an administrator, with the reason for each rule. */
export function roleYaml(least: LeastRole): string {
  const documents = [
    ...groundworkOf(least).map((each) => `${comment('Made beforehand.')}\n${toYaml(manifestOf(each))}`),
    ...least.scopes.flatMap((scope) => [withReasons(scope), toYaml(manifestOf(scope.binding))]),
  ];
  return documents.join('---\n');
}
