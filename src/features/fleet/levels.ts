import type { QueryContext } from '../../answers/context';
import { Table } from '../../answers/table';
import { namespaceNames } from '../../apiserver/namespaces';
import { sortBy, unique } from '../../model/collections';
import { LEVELS, type Level } from '../../model/level';
import { formatNumber } from '../../model/text';
import { type Cell, levelCell, levelTone, namespaceLink } from '../../model/view';
import { policyIn } from '../../plugins/podSecurity/policy';
import { enforcedIn } from '../podSecurity/namespaceChoice';
import { clusterColumns, type Fleet, UNKNOWN } from './join';
import type { Part } from './part';

/** `none`: it has no label, and the server's default is not known. */
type Enforced = Level | 'none' | 'unknown';

export interface LevelsPart extends Part {
  levels: Map<string, Enforced>;
  listsNamespaces: boolean;
}

export const levelsIn = ({ cluster }: QueryContext) => ({
  levels: new Map<string, Enforced>(
    namespaceNames(cluster).map((name) => [name, enforcedIn({ policy: policyIn(cluster, name) })]),
  ),
  listsNamespaces: cluster.coverage.lists('Namespace'),
});

const enforcedCell = (level: Enforced): Cell =>
  level === 'none' ? { text: 'no label', tone: 'muted' } : level === 'unknown' ? UNKNOWN : levelCell(level);

const ORDER: Enforced[] = [...LEVELS, 'none', 'unknown'];

export function amountsOf({ levels }: LevelsPart): [Enforced, number][] {
  const all = [...levels.values()];
  return ORDER.map((level) => [level, all.filter((each) => each === level).length]);
}

/** A bar of what a cluster's namespaces enforce. */
export function enforcementCell(part: LevelsPart): Cell {
  const amounts = amountsOf(part).filter(([, amount]) => amount);
  const words = amounts.map(
    ([level, amount]) => `${formatNumber(amount)} ${level === 'none' ? 'without a label' : level}`,
  );
  return {
    text: '',
    sub: words.join(' · ') || 'No namespaces were read',
    shares: amounts.map(([level, amount]) => ({
      amount,
      tone: level === 'none' ? 'muted' : levelTone(level === 'unknown' ? undefined : level),
    })),
  };
}

/** The namespaces of one name that enforce different levels. */
export function levelsAcross<P extends LevelsPart>(fleet: Fleet<P>) {
  const levelsOf = (name: string) => fleet.read.flatMap(({ part }) => part.levels.get(name) ?? []);
  const names = unique(fleet.read.flatMap(({ part }) => [...part.levels.keys()])).sort();
  const shared = names.filter((name) => levelsOf(name).length > 1);
  const ranksOf = (name: string) =>
    unique(levelsOf(name).flatMap((level) => (level === 'unknown' ? [] : ORDER.indexOf(level))));
  const differing = sortBy(
    shared.filter((name) => ranksOf(name).length > 1),
    (name) => Math.min(...ranksOf(name)) - Math.max(...ranksOf(name)),
  );
  const unknown = shared.filter((name) => ranksOf(name).length < 2 && levelsOf(name).includes('unknown'));
  // Each server has a default of its own, so the lack of a label is no sameness.
  const unlabelled = shared.filter((name) => levelsOf(name).every((level) => level === 'none'));
  const columns = clusterColumns<P, string>(fleet, (name, { part }) => {
    const level = part.levels.get(name);
    if (level) return { ...enforcedCell(level), link: namespaceLink(name) };
    return part.listsNamespaces ? { text: 'no such namespace' } : UNKNOWN;
  });
  return {
    differing: differing.length,
    unknown: unknown.length,
    unlabelled: unlabelled.length,
    equal: shared.length - differing.length - unknown.length - unlabelled.length,
    inOneOnly: names.length - shared.length,
    table: new Table(
      'Namespaces that enforce different levels',
      differing,
      [{ id: 'namespace', title: 'Namespace', cell: (name) => name }, ...columns],
      { pageSize: 10 },
    ),
    json: () =>
      differing.map((name) => ({
        name,
        clusters: Object.fromEntries(
          fleet.read.flatMap(({ name: cluster, part }) =>
            part.levels.has(name) ? [[cluster, part.levels.get(name)]] : [],
          ),
        ),
      })),
  };
}
