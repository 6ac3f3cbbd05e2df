import type { QueryContext } from '../../answers/context';
import { type Column, Table } from '../../answers/table';
import { present, unique } from '../../model/collections';
import { count } from '../../model/text';
import type { Cell, Link } from '../../model/view';
import { FIGURE_IDS, type FigureId, figureOf, type KeyFigure, type Tallies, talliesOf } from '../overview/keyFigures';
import { describePlatform } from '../sources/clusterInfo';
import { type Asked, type Fleet, UNKNOWN } from './join';
import { amountsOf, enforcementCell, type LevelsPart } from './levels';
import { lacksBindings } from './part';

export interface FiguresPart extends LevelsPart {
  platform: string;
  tallies: Record<FigureId, Tallies>;
}

export const figuresIn = (context: QueryContext) => ({
  platform: describePlatform(context.cluster),
  tallies: Object.fromEntries(FIGURE_IDS.map((id) => [id, talliesOf(context, id)])) as FiguresPart['tallies'],
});

const LINKS: Record<FigureId, Link> = {
  admins: { path: '/review', params: { permission: 'cluster-admin' } },
  canBecomeAdmin: { path: '/clusters', params: { sort: '-canBecomeAdmin' } },
  namespaces: { path: '/clusters', params: { sort: 'namespaces' } },
  findings: { path: '/findings' },
};

/** People and groups count once, in however many clusters. Everything else counts in each. */
function totalOf({ members, read }: Fleet<FiguresPart>, id: FigureId): KeyFigure | undefined {
  const sum = (side: 'now' | 'earlier') => {
    const tallies = read.flatMap(({ id: cluster, part }) => {
      const tally = part.tallies[id][side];
      return tally ? [{ ...tally, cluster }] : [];
    });
    const [first] = tallies;
    if (!first || tallies.length < read.length) return undefined;
    const keys = unique(
      tallies.flatMap((each) => each.keys.map((key) => (/^(User|Group)\//.test(key) ? key : `${each.cluster} ${key}`))),
    );
    const groups = id === 'admins' ? keys.filter((key) => key.startsWith('Group/')).length : 0;
    const unchecked = members.length - read.length;
    return {
      keys,
      amount: keys.length - groups,
      isFloor: unchecked > 0 || tallies.some(({ isFloor }) => isFloor),
      // The longest words cover what any cluster counts.
      labels: tallies.reduce((a, b) => (b.labels[1].length > a.labels[1].length ? b : a)).labels,
      total: tallies.reduce((all, { total = 0 }) => all + total, 0),
      note: groups ? `Plus ${count(groups, 'group')} with unknown members` : undefined,
      link: LINKS[id],
      instead: groups
        ? {
            isAtLeast: true,
            value: count(groups, 'group'),
            label: `${groups > 1 ? 'are' : 'is'} cluster-admin`,
            note: `${groups > 1 ? 'Their' : 'Its'} members are not known`,
            link: LINKS[id],
          }
        : undefined,
    };
  };
  const now = sum('now');
  const isWhatIf = read.some(({ part }) => part.tallies[id].isWhatIf);
  return now && figureOf(id, { now, earlier: sum('earlier'), isWhatIf });
}

export const totalsOf = (fleet: Fleet<FiguresPart>): KeyFigure[] =>
  FIGURE_IDS.map((id) => totalOf(fleet, id)).filter(present);

function figureCell(id: FigureId, { id: cluster, part }: Asked<FiguresPart>): Cell {
  if (!part) return UNKNOWN;
  const { value, amount, isAtLeast, isFloor, change, link, note } = figureOf(id, part.tallies[id]);
  const { total } = part.tallies[id].now;
  const isNoneFound = !amount && isFloor;
  if (isNoneFound && (id === 'namespaces' ? !total : lacksBindings(part))) return { ...UNKNOWN, link, cluster };
  const ofTotal = isNoneFound && total && `among ${count(total, 'namespace')}`;
  const hasChanged = change && change.added + change.removed > 0;
  return {
    text: `${isAtLeast ? 'At least ' : ''}${value}`,
    sub:
      [ofTotal, id === 'admins' && amount > 0 && note, hasChanged && change.text].filter(present).join('. ') ||
      undefined,
    link,
    cluster,
  };
}

const TITLES: Record<FigureId, string> = {
  admins: 'People who are admin',
  canBecomeAdmin: 'Can become admin',
  namespaces: 'Enforce the right level',
  findings: 'High findings',
};

function stateCell({ id, problem, part }: Asked<FiguresPart>): Cell {
  if (part) return enforcementCell(part);
  return problem ? { ...UNKNOWN, sub: problem, action: { name: 'Retry', id } } : { text: 'Reading…', tone: 'muted' };
}

export function figuresTable({ members }: Fleet<FiguresPart>) {
  const columns: Column<Asked<FiguresPart>>[] = [
    {
      id: 'cluster',
      title: 'Cluster',
      cell: ({ id, name, part }) => ({ text: name, sub: part?.platform, link: { path: '/' }, cluster: id }),
    },
    { id: 'levels', title: 'Pod Security enforced', cell: stateCell },
    ...FIGURE_IDS.map(
      (id): Column<Asked<FiguresPart>> => ({
        id,
        title: TITLES[id],
        cell: (member) => figureCell(id, member),
        // What is unknown sorts with the worst.
        sort: ({ part }) => {
          if (!part) return id === 'namespaces' ? -1 : Number.POSITIVE_INFINITY;
          const { keys, total = 1 } = part.tallies[id].now;
          return keys.length / (total || 1);
        },
      }),
    ),
  ];
  return new Table('Clusters', members, columns, { key: ({ id }) => id });
}

export const figureJson = ({ amount, isFloor, change }: KeyFigure) => ({
  amount,
  atLeast: isFloor,
  ...(change && { added: change.added, removed: change.removed }),
});

export const figuresJson = (part: FiguresPart) => ({
  platform: part.platform,
  source: part.caption.source,
  enforced: Object.fromEntries(amountsOf(part)),
  figures: Object.fromEntries(FIGURE_IDS.map((id) => [id, figureJson(figureOf(id, part.tallies[id]))])),
});
