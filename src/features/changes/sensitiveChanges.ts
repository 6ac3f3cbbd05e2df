import { type Rated, RISK_COLUMNS, riskiestFirst, scopesCell } from '../../answers/risk';
import { Table } from '../../answers/table';
import type { Cluster } from '../../apiserver/cluster';
import { sourceRefs } from '../../apiserver/grant';
import type { Granted } from '../../comparison/granted';
import { sensitivePartOf } from '../../comparison/granted';
import type { SubjectChange } from '../../comparison/subjectChanges';
import { sortBy, unique } from '../../model/collections';
import { isSubject, type Ref } from '../../model/ref';
import type { Steps } from '../../model/steps';
import type { Cell } from '../../model/view';
import { gravest } from '../../sensitive/exposures';
import type { RoleChange } from './roleChanges';

const WAYS = ['gained', 'lost'] as const;

/** The sensitive part of what one subject or role gains, or of what it loses. */
export interface SensitiveChange extends Rated {
  target: Ref;
  way: (typeof WAYS)[number];
  namespaces: (string | undefined)[];
  sources: Ref[];
}

/** Gains before losses, subjects before roles, and then the gravest first. */
export function sensitiveChanges(
  cluster: Cluster,
  subjects: SubjectChange[],
  roles: RoleChange[],
  steps: Steps,
): SensitiveChange[] {
  function change(target: Ref, way: SensitiveChange['way'], given: (Omit<Granted, 'grant'> & Partial<Granted>)[]) {
    const sensitive = given.filter((each) => sensitivePartOf(cluster, each).exposures.length);
    if (!sensitive.length) return [];
    return {
      target,
      way,
      exposures: gravest(unique(sensitive.map((each) => sensitivePartOf(cluster, each).exposures)).flat()),
      isUnknown: false,
      namespaces: unique(sensitive.map(({ namespace }) => namespace)),
      sources: sourceRefs(sensitive.flatMap(({ grant }) => grant ?? [])),
    };
  }
  const all = WAYS.flatMap((way) => [
    ...steps.map(subjects, (each) => change(each.subject, way, each[way])).flat(),
    ...steps
      .map(roles, (each) => change(each.role, way, [{ namespace: each.role.namespace, permissions: each[way] }]))
      .flat(),
  ]);
  return sortBy(
    riskiestFirst(all, () => 0),
    ({ way, target }) => WAYS.indexOf(way) * 2 + (isSubject(target) ? 0 : 1),
  );
}

export const sensitiveTable = (changes: SensitiveChange[], cellOf: (target: Ref) => Cell) =>
  new Table<SensitiveChange>(
    'Sensitive changes',
    changes,
    [
      { id: 'who', title: 'Subject or role', cell: ({ target }) => cellOf(target) },
      {
        id: 'change',
        title: 'Change',
        cell: ({ way }) => (way === 'gained' ? { text: 'gains', tone: 'warn' } : { text: 'loses', tone: 'info' }),
      },
      ...RISK_COLUMNS,
      {
        id: 'where',
        title: 'Where',
        cell: ({ target, namespaces }) =>
          target.kind === 'ClusterRole' ? 'wherever it is bound' : scopesCell(namespaces),
      },
      {
        id: 'through',
        title: 'Through',
        cell: ({ sources }) => ({
          text: '',
          items: sources.map((source) => ({ ...cellOf(source), sub: undefined })),
        }),
      },
    ],
    { pageSize: 8 },
  );
