import { describeScope, describeTarget } from '../../engine/rbac/match';
import type { Permission } from '../../engine/rbac/permissions';
import { groupBy, unique } from '../../model/collections';
import { count, listed } from '../../model/text';
import type { Cell } from '../../model/view';

/** Permissions as few lines: resources with the same verbs and scope share one. */
export function permissionLines(permissions: Permission[], withScope: boolean): string[] {
  return [...groupBy(permissions, ({ namespace }) => namespace)].flatMap(([namespace, inScope]) => {
    const byTarget = groupBy(inScope, (each) => `${describeTarget(each)}${each.name ? ` named ${each.name}` : ''}`);
    const byVerbs = groupBy(byTarget, ([, same]) =>
      unique(same.map(({ verb }) => verb))
        .sort()
        .join(', '),
    );
    return [...byVerbs].map(
      ([verbs, targets]) =>
        `${verbs} on ${listed(
          targets.map(([target]) => target),
          12,
        )}${withScope ? ` ${describeScope(namespace)}` : ''}`,
    );
  });
}

const MOST_LINES = 6;

export function permissionsCell(permissions: Permission[], withScope: boolean, sign: '+' | '−' | ''): Cell {
  if (!permissions.length) return { text: '' };
  const lines = permissionLines(permissions, withScope);
  const sub = `${lines.slice(0, MOST_LINES).join('; ')}${lines.length > MOST_LINES ? '; …' : ''}`;
  return {
    text: `${sign} ${count(permissions.length, 'permission')}`.trim(),
    tone: ({ '+': 'warn', '−': 'info', '': 'muted' } as const)[sign],
    sub,
    isList: true,
  };
}

export const permissionJson = ({ verb, group, resource, subresource, name, namespace, path }: Permission) => ({
  verb,
  apiGroup: group,
  resource: subresource ? `${resource}/${subresource}` : resource,
  resourceName: name,
  nonResourceURL: path,
  namespace,
});
