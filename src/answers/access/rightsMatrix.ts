import type { Cluster } from '../../engine/cluster';
import { COMMON_VERBS } from '../../engine/rbac/knownResources';
import { allows, describeScope, describeTarget } from '../../engine/rbac/match';
import { type Permission, permissionKey, permissionsGiven } from '../../engine/rbac/permissions';
import { groupBy, sortBy, unique } from '../../model/collections';
import type { Rule } from '../../model/objects';
import type { Cell } from '../../model/view';
import { Table } from '../kit/table';

/** Rules that hold in one scope, and how to show where one of them comes from. */
export interface RuleSource {
  namespace: string | undefined;
  rules: Rule[];
  cell(rule: Rule): Cell;
}

const OTHER = 'other';
const rowKey = (permission: Permission) => permissionKey({ ...permission, verb: '' }).replaceAll('\0', '|');

/** A resource × verb matrix for each scope, and the grants behind one of its cells. */
export function rightsMatrix(
  cluster: Cluster,
  sources: RuleSource[],
  hasScopes: boolean,
  selected: string | undefined,
) {
  const permissions = sources.flatMap((source) => permissionsGiven(cluster, source));
  const rows = sortBy(
    groupBy(permissions, rowKey),
    ([, [first]]) =>
      `${first?.namespace ?? ''}\0${first?.path ? 1 : 0}${first?.group}\0${first && describeTarget(first)}`,
  ).map(([key, same]) => ({
    key,
    target: same[0] as Permission,
    verbs: unique(same.map(({ verb }) => verb)),
  }));
  type Row = (typeof rows)[number];
  const verbsIn = ({ verbs }: Row, column: string) =>
    column === OTHER
      ? verbs.filter((verb) => !COMMON_VERBS.includes(verb))
      : verbs.includes(column) || verbs.includes('*')
        ? [column]
        : [];
  const verbColumn = (title: string) => ({
    title,
    cell: (row: Row): Cell => {
      const verbs = verbsIn(row, title);
      return verbs.length
        ? {
            text: title === OTHER ? verbs.join(', ').replace('*', 'any') : '✓',
            tone: 'info',
            select: `${title}|${row.key}`,
          }
        : { text: '' };
    },
  });
  const table = new Table('Rights', rows, [
    ...(hasScopes ? [{ title: 'Scope', cell: ({ target }: Row) => describeScope(target.namespace) }] : []),
    {
      title: 'Resource',
      cell: ({ target }) => ({
        text: describeTarget({ ...target, group: '' }),
        sub:
          [target.group === '*' ? 'every API group' : target.group, target.name && `only ${target.name}`]
            .filter(Boolean)
            .join(' · ') || undefined,
      }),
    },
    ...[...COMMON_VERBS, OTHER].map(verbColumn),
  ]);

  const column = selected?.split('|')[0] ?? '';
  const row = rows.find(({ key }) => selected === `${column}|${key}`);
  if (!row) return { table };
  const verbs = verbsIn(row, column);
  const items = sources
    .filter(({ namespace }) => !namespace || namespace === row.target.namespace)
    .flatMap((source) =>
      source.rules.filter((rule) => verbs.some((verb) => allows(rule, { ...row.target, verb }))).map(source.cell),
    );
  return {
    table,
    grants: {
      title: `${verbs.join(', ')} ${describeTarget(row.target)}${hasScopes ? ` ${describeScope(row.target.namespace)}` : ''}`,
      items,
    },
  };
}
