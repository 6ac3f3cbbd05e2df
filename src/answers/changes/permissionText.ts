import { describeScope, describeTarget } from '../../engine/rbac/match';
import type { Permission } from '../../engine/rbac/permissions';
import { groupBy, unique } from '../../model/collections';
import { count, listed } from '../../model/text';
import type { Cell } from '../../model/view';
import type { PermissionJson } from '../json';

const PER_LINE = 8;

const isEveryResource = ({ group, resource, subresource }: Permission) =>
  group === '*' && resource === '*' && !subresource;

function targetOf(permission: Permission): string {
  const target =
    permission.path === '*' ? 'every URL' : isEveryResource(permission) ? 'every resource' : describeTarget(permission);
  return permission.name ? `${target} named ${permission.name}` : target;
}

/** Permissions as few lines: resources with the same verbs and scope share one. */
export function permissionLines(permissions: Permission[], withScope: boolean): string[] {
  return [...groupBy(permissions, ({ namespace }) => namespace)].flatMap(([namespace, inScope]) => {
    const byTarget = groupBy(inScope, targetOf);
    const byVerbs = groupBy(byTarget, ([, same]) =>
      unique(same.map(({ verb }) => verb))
        .sort()
        .join(', '),
    );
    const scope = withScope ? ` ${describeScope(namespace)}` : '';
    return [...byVerbs].flatMap(([verbs, targets]) =>
      Array.from(groupBy(targets.entries(), ([index]) => Math.floor(index / PER_LINE)).values(), (line) => {
        const names = line.map(([, [target]]) => target);
        return `${verbs === '*' ? 'every verb' : verbs} on ${listed(names, PER_LINE)}${scope}`;
      }),
    );
  });
}

export function permissionsCell(permissions: Permission[], withScope: boolean, sign: '+' | '−' | ''): Cell {
  if (!permissions.length) return { text: '' };
  const isEverything = permissions.some((each) => each.verb === '*' && isEveryResource(each) && !each.name);
  return {
    text: `${sign} ${isEverything ? 'everything' : count(permissions.length, 'permission')}`.trim(),
    tone: ({ '+': 'warn', '−': 'info', '': 'muted' } as const)[sign],
    lines: permissionLines(permissions, withScope),
  };
}

export const permissionJson = ({
  verb,
  group,
  resource,
  subresource,
  name,
  namespace,
  path,
}: Permission): PermissionJson => ({
  verb,
  apiGroup: group,
  resource: subresource ? `${resource}/${subresource}` : resource,
  resourceName: name,
  nonResourceURL: path,
  namespace,
});
