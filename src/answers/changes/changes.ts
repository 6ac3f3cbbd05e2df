import { effectsOf } from '../../engine/changes/effects';
import { leftoversOf } from '../../engine/changes/leftovers';
import {
  bindingsOf,
  roleChanges,
  type Sourced,
  type SubjectChange,
  subjectChanges,
} from '../../engine/changes/permissionDiff';
import { pathsTo } from '../../engine/escalation/search';
import { roleRefOf, subjectIndex } from '../../engine/rbac/assignments';
import { describeWorkload, workloadsRunningAs } from '../../engine/workloads/workloads';
import { markdownCaption, markdownCode, markdownRows } from '../../formats/tables';
import { groupBy, memoize, present } from '../../model/collections';
import { InputError } from '../../model/errors';
import { RBAC_KINDS } from '../../model/kinds';
import { describeRef, type Ref, refKey, refOf } from '../../model/ref';
import { canonical } from '../../model/subjects';
import { count, listed } from '../../model/text';
import { type Cell, type Params, refCell } from '../../model/view';
import { describePath, stepsCell } from '../paths/paths';
import { chainGraph, refCard, textCard } from '../shared/chainGraph';
import { captionOf, describeSource, type QueryContext } from '../shared/context';
import { describeAssignment, subjectCard } from '../shared/grants';
import { type Column, Table } from '../shared/table';
import { permissionJson, permissionLines, permissionsCell } from './permissionText';
import { whatIfCommands } from './whatIfCommands';

const permissionsIn = (sourced: Sourced[]) => sourced.map(({ permission }) => permission);
const hasChanged = ({ gained, lost }: SubjectChange) => gained.length + lost.length > 0;

const compare = memoize((context: QueryContext) => {
  const { cluster, baseline, whatIf } = context;
  const before = whatIf?.original ?? baseline;
  if (!before) throw new InputError('There is nothing to compare with: open a baseline, or try a what-if.');
  const { roles, renamed } = roleChanges(before, cluster);
  const touched = subjectChanges(before, cluster).filter(
    (change) => hasChanged(change) || (whatIf && change.kept.length),
  );
  const subjects = touched.filter(hasChanged);
  const title =
    roles.length + subjects.length
      ? `Permissions change for ${listed([subjects.length && count(subjects.length, 'subject'), roles.length && count(roles.length, 'role')].filter(present))}`
      : 'No permission changes';
  const notes = [
    !whatIf && `Compared with the baseline ${describeSource(before.snapshot.source)}.`,
    renamed.length > 0 &&
      `Renamed, with the same permissions: ${listed(renamed.map(([from, to]) => `${describeRef(from)} to ${to.name}`))}.`,
  ];
  return {
    before,
    roles,
    renamed,
    touched,
    subjects,
    caption: captionOf(context, title, notes, [...before.gaps(RBAC_KINDS), ...cluster.gaps(RBAC_KINDS)]),
  };
});

export function changes(context: QueryContext) {
  const { cluster, whatIf } = context;
  const { before, roles, renamed, touched, subjects, caption } = compare(context);
  const effects = effectsOf(before, cluster);
  const leftovers = whatIf ? [] : leftoversOf(before, cluster, roles);
  const commands = whatIf && whatIfCommands(whatIf);
  // What is gone has no page to link to.
  const cellOf = (target: Ref): Cell => ({
    ...refCell(target),
    ...(!(cluster.find(target) || subjectIndex(cluster).naming(target).length) && { link: undefined }),
  });
  const ways = new Map(pathsTo(cluster, 'admin').map((path) => [refKey(path.subject), path]));
  const wayOf = ({ subject }: SubjectChange) => ways.get(refKey(canonical(subject)));
  const wayCell = (change: SubjectChange): Cell => {
    const path = wayOf(change);
    return path ? { ...stepsCell(path), sub: describePath(cluster, path)[0]?.text } : { text: '' };
  };
  const keptCell = ({ kept }: SubjectChange): Cell => {
    const cell = permissionsCell(permissionsIn(kept), true, '');
    return kept.length
      ? {
          ...cell,
          sub: `Through ${listed(bindingsOf(kept).map((binding) => describeRef(refOf(binding))))}; ${cell.sub}`,
        }
      : cell;
  };
  const changeColumn = (title: string, way: 'gained' | 'lost', sign: '+' | '−'): Column<SubjectChange>[] =>
    touched.some((change) => change[way].length)
      ? [
          {
            title,
            cell: (change) => permissionsCell(permissionsIn(change[way]), true, sign),
            sort: (change) => change[way].length,
          },
        ]
      : [];
  const tables = {
    effects: new Table('Effects on other answers', effects, [
      { title: 'What', cell: ({ about }) => about },
      { title: 'For', cell: ({ object }) => cellOf(object) },
      { title: 'Before', cell: (effect) => effect.before },
      { title: 'After', cell: (effect) => effect.after },
    ]),
    subjects: new Table('Subjects', touched, [
      { title: 'Subject', cell: ({ subject }) => cellOf(subject) },
      ...changeColumn('Gains', 'gained', '+'),
      ...changeColumn('Loses', 'lost', '−'),
      ...(whatIf ? [{ title: 'Keeps', cell: keptCell }] : []),
      ...(touched.some(wayOf) ? [{ title: 'Cluster-admin afterwards', cell: wayCell }] : []),
      {
        title: 'Workloads that run as it',
        cell: ({ subject }) => listed(workloadsRunningAs(cluster, subject).map(describeWorkload)),
      },
    ]),
    roles: new Table('Roles', roles, [
      { title: 'Role', cell: ({ role }) => cellOf(role) },
      { title: 'State', cell: ({ state }) => state },
      {
        title: 'Gains',
        cell: ({ gained }) => permissionsCell(gained, false, '+'),
        sort: ({ gained }) => gained.length,
      },
      { title: 'Loses', cell: ({ lost }) => permissionsCell(lost, false, '−'), sort: ({ lost }) => lost.length },
    ]),
    leftovers: new Table('Upgrade leftovers', leftovers, [
      { title: 'Default role', cell: ({ role }) => cellOf(role) },
      { title: 'Only in', cell: ({ side }) => (side === 'baseline' ? 'the baseline' : 'this cluster') },
      {
        title: 'Left over',
        cell: ({ permissions, isWholeRole }) =>
          isWholeRole ? 'the whole role' : permissionLines(permissions, false).join('; '),
      },
    ]),
  };
  const sourcedJson = ({ permission, assignment }: Sourced) => ({
    ...permissionJson(permission),
    binding: refOf(assignment.binding),
  });
  return {
    caption,
    ...tables,
    commands,
    markdown: () =>
      [
        markdownCaption(caption),
        ...Object.values(tables).map(
          (table) => table.size && `### ${table.title}\n\n${markdownRows(table.page({ all: true }))}`,
        ),
        commands && `### Commands\n\n${markdownCode(commands, 'sh')}`,
      ]
        .filter(present)
        .join('\n\n')
        .concat('\n'),
    json: () => ({
      roles: roles.map(({ role, state, gained, lost }) => ({
        role,
        state,
        gained: gained.map(permissionJson),
        lost: lost.map(permissionJson),
      })),
      subjects: subjects.map(({ subject, gained, lost, kept }) => ({
        subject,
        gained: gained.map(sourcedJson),
        lost: lost.map(sourcedJson),
        kept: kept.map(sourcedJson),
      })),
      renamed: renamed.map(([from, to]) => ({ from, to })),
      effects,
      leftovers: leftovers.map(({ permissions, ...leftover }) => ({
        ...leftover,
        permissions: permissions.map(permissionJson),
      })),
      gaps: caption.gaps,
    }),
  };
}

export const changesMarkdown = (context: QueryContext) => ({ text: changes(context).markdown() });

export function changesGraph(context: QueryContext, { open }: Params) {
  const { subjects, caption } = compare(context);
  const items = subjects.flatMap((change) =>
    (['gained', 'lost'] as const).flatMap((way) =>
      [...groupBy(change[way], ({ assignment }) => assignment)].map(([assignment, same]) => ({
        subject: change.subject,
        way,
        assignment,
        permissions: permissionsIn(same),
      })),
    ),
  );
  return chainGraph({
    caption,
    columns: ['Subject', 'Binding', 'Role', 'Change'],
    items,
    chain({ subject, way, assignment, permissions }) {
      const role = refCard(2, roleRefOf(assignment.binding));
      const lines = permissionLines(permissions, true);
      const name =
        lines.length === 1 && (lines[0]?.length ?? 0) < 70
          ? (lines[0] as string)
          : count(permissions.length, 'permission');
      const change = textCard(3, way === 'gained' ? '+ Gained' : '− Lost', name, {
        tone: way === 'gained' ? 'warn' : 'info',
        facts: lines,
      });
      return {
        cards: [
          subjectCard(context.cluster, 0, subject),
          refCard(1, refOf(assignment.binding)),
          role,
          { ...change, id: `${change.id}/${role.id}/${assignment.namespace}` },
        ],
        style: way === 'gained' ? 'added' : 'removed',
        why: [`${way === 'gained' ? 'Now' : 'Before'}: ${describeAssignment(assignment)}.`],
      };
    },
    tail: () => [],
    noun: 'change',
    open,
  });
}
