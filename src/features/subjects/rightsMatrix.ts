import type { Hide } from '../../answers/params';
import { exposureTitle, SEVERITY_TONES, severityCell } from '../../answers/risk';
import { Table } from '../../answers/table';
import type { Cluster } from '../../apiserver/cluster';
import { COMMON_VERBS } from '../../apiserver/knownResources';
import { allows, canCarryName, describeScope, describeTarget } from '../../apiserver/match';
import { covers, type Permission, permissionKey, permissionsGiven } from '../../apiserver/permissions';
import { groupBy, sortBy, unique } from '../../model/collections';
import type { Role, Rule } from '../../model/objects';
import { type Cell, namespaceLink } from '../../model/view';
import { exposuresOfPermission, gravest, sensitivityOfExposures } from '../../sensitive/exposures';

/** Rules that hold in one scope, and how to show where one of them comes from. */
export interface RuleSource {
  namespace: string | undefined;
  rules: Rule[];
  cell(rule: Rule): Cell;
}

const OTHER = 'other';
const rowKey = (permission: Permission) => permissionKey({ ...permission, verb: '' }).replaceAll('\0', '|');

const isWildcard = ({ resource }: Permission) => resource === '*';

/** A cell's id is its verb and its row's key. */
export const hideMatrixCell: Hide = (cell, { standIns }) => {
  const [verb = '', namespace = '', group = '', resource = '', subresource = '', name = '', path = ''] =
    cell.split('|');
  const words = [group, resource, subresource].map((word) => standIns.apiWord(word));
  return [
    verb === OTHER ? verb : standIns.apiWord(verb),
    standIns.name(namespace),
    ...words,
    standIns.name(name),
    standIns.url(path),
    '',
  ].join('|');
};

const describeRow = (target: Permission): string =>
  target.path === '*'
    ? 'every URL (*)'
    : isWildcard(target) && !target.subresource
      ? 'every resource (*)'
      : describeTarget({ ...target, group: '' });

/** A resource × verb matrix for each scope or for one role, riskiest first, and the grants behind one of its cells. */
export function rightsMatrix(
  cluster: Cluster,
  sources: RuleSource[],
  role: Role | undefined,
  selected: string | undefined,
) {
  const hasScopes = !role;
  const exposuresIn = (given: Permission[]) =>
    gravest(
      given.flatMap((each) =>
        exposuresOfPermission(cluster, role ? { ...each, namespace: role.metadata.namespace } : each),
      ),
    );
  const permissions = sources.flatMap((source) => permissionsGiven(cluster, source));
  const inOrder = sortBy(
    groupBy(permissions, rowKey),
    ([, [first]]) =>
      `${first?.namespace ?? ''}\0${first?.path ? 2 : first && isWildcard(first) ? 0 : 1}${first?.group}\0${first && describeTarget(first)}`,
  ).map(([key, same]) => ({
    key,
    target: same[0] as Permission,
    verbs: unique(same.map(({ verb }) => verb)),
    exposures: exposuresIn(same),
  }));
  // Everyone has the URLs, so they come last.
  const rows = sortBy(inOrder, ({ target, exposures }) => (target.path ? 1 : -sensitivityOfExposures(exposures)));
  type Row = (typeof rows)[number];
  const verbsIn = ({ verbs }: Row, column: string) =>
    column === OTHER
      ? verbs.filter((verb) => !COMMON_VERBS.includes(verb))
      : verbs.includes(column) || verbs.includes('*')
        ? [column]
        : [];
  const scopes = groupBy(sources, ({ namespace }) => namespace);
  const applying = ({ namespace }: Permission) =>
    unique([undefined, namespace]).flatMap((scope) => scopes.get(scope) ?? []);
  const isImplied = ({ target }: Row, verb: string) =>
    verb !== OTHER &&
    applying(target).some(({ rules }) =>
      covers(rules, { ...target, verb, name: canCarryName({ ...target, verb }) ? target.name : undefined }),
    );
  const verbColumn = (verb: string) => ({
    id: verb,
    title: verb,
    cell: (row: Row): Cell => {
      const verbs = verbsIn(row, verb);
      const select = `${verb}|${row.key}`;
      // A POST carries no name, so only a server-side apply can use a create that is limited to one.
      const isForApply = verbs.length > 0 && row.target.name !== undefined && !canCarryName({ ...row.target, verb });
      if (!verbs.length || isForApply) {
        if (isImplied(row, verb)) return { text: '(✓)', select };
        return isForApply ? { text: 'only by apply', tone: 'muted', select } : { text: '' };
      }
      const text = verb === OTHER ? verbs.map((each) => (each === '*' ? 'any' : each)).join(', ') : '✓';
      const [worst] = exposuresIn(verbs.map((each) => ({ ...row.target, verb: each })));
      return { text, tone: worst ? SEVERITY_TONES[worst.severity] : 'muted', select };
    },
  });
  const table = new Table(
    'Permissions',
    rows,
    [
      ...(hasScopes
        ? [
            {
              id: 'scope',
              title: 'Scope',
              cell: ({ target: { namespace } }: Row) => ({
                text: describeScope(namespace),
                link: namespace ? namespaceLink(namespace) : undefined,
              }),
            },
          ]
        : []),
      {
        id: 'resource',
        title: 'Resource',
        cell: ({ target }) => ({
          text: describeRow(target),
          sub:
            [target.group === '*' ? 'every API group' : target.group, target.name && `only ${target.name}`]
              .filter(Boolean)
              .join(' · ') || undefined,
        }),
      },
      ...[...COMMON_VERBS, OTHER].map(verbColumn),
      {
        id: 'risk',
        title: 'Risk',
        cell: ({ exposures }) =>
          exposures[0] ? { ...severityCell(exposures[0].severity), sub: exposureTitle(exposures[0]) } : '',
        sort: ({ exposures }) => sensitivityOfExposures(exposures),
      },
    ],
    {
      // A tick stands for its verb.
      aliases: ({ target, verbs }) =>
        `${describeScope(target.namespace)} ${describeTarget(target)} ${target.name ?? ''} ${verbs.join(' ')}`,
      isPinned: ({ target }) => isWildcard(target),
    },
  );

  const column = selected?.split('|')[0] ?? '';
  const row = rows.find(({ key }) => selected === `${column}|${key}`);
  if (!row) return { table };
  const verbs = column === OTHER ? verbsIn(row, column) : [column];
  const items = applying(row.target).flatMap((source) =>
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
