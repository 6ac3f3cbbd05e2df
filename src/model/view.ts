import { isAdmissionKind } from './admissionObjects';
import { present } from './collections';
import type { Excerpt } from './firstResults';
import type { Gap } from './gaps';
import { gapLines } from './gaps';
import { isIamKind } from './iam';
import { isWorkloadKind } from './kinds';
import type { Level } from './level';
import { fullName, kindLabel, type Ref, refKey } from './ref';

/** What answers hand to the page and to the terminal: plain data that both can print. */
export type Tone = 'good' | 'warn' | 'bad' | 'unknown' | 'muted' | 'info';

export type Params = Record<string, string | undefined>;

export interface Link {
  path: string;
  params?: Params;
  /** The id of another open cluster than the one that is shown. */
  cluster?: string;
}

export interface Cell {
  text: string;
  sub?: string;
  tone?: Tone;
  mono?: boolean;
  /** Shown below the text. Where there is a `sub`, it sums them up: the page folds them, and exports leave them out. */
  lines?: string[];
  /** A list below the text. The page folds a long one; filters and exports have all of it. */
  items?: Cell[];
  link?: Link;
  /** Objects that the words name. The page makes each such name a link. */
  mentions?: Ref[];
  /** Makes the cell a button that selects this id. */
  select?: string;
  /** In an answer about several clusters: the one that its links lead into. */
  cluster?: string;
  /** A bar, which `sub` spells out. */
  shares?: { amount: number; tone: Tone }[];
  /** A button that selects its id, and that means nothing in print. */
  action?: { name: string; id: string };
}

export interface Row {
  id: string;
  cells: Cell[];
}

export interface TableState {
  filter?: string;
  /** A column's id, with a leading "-" for descending. */
  sort?: string;
  page?: number;
  all?: boolean;
  /** Adds the columns that the screen says once, outside the table. */
  isExport?: boolean;
}

export interface TablePage {
  /** Set in a first result. */
  excerpt?: Excerpt;
  title: string;
  /** `title` is the whole heading on one line. `parts` is set where it is a name with a note below it. */
  columns: { id: string; title: string; parts?: { name: string; note: Cell } }[];
  /** As in `TableView`, where it names a column. */
  sort?: string;
  rows: Row[];
  total: number;
  matching: number;
  first: number;
  page: number;
  pages: number;
}

/** One part of an explanation. */
export interface Section {
  title: string;
  /** A word or two beside the title. */
  verdict?: Cell;
  text?: string;
  items?: Cell[];
  /** Leads to the whole list, where `items` is only its start. */
  whole?: Cell;
  code?: string;
  /** Lines that start with +, - or a space. */
  diff?: string;
}

/** Says that a question may not be the one that was meant. */
export interface Warning {
  text: string;
  /** Likely questions, as changes to this one's parameters. */
  instead?: { label: string; params: Params }[];
  /** Set where nothing is wrong, and a file would settle it: the shell commands that write it, and the option that takes it. */
  remedy?: { command: string; option: string };
}

/** On one line. */
export const warningText = ({ text, remedy }: Warning): string =>
  remedy ? `${text} ${remedy.command.replace(/(?<=\bdo)\n */g, ' ').replace(/\n */g, '; ')}` : text;

export interface Caption {
  /** It belongs to a first result. */
  isFirst?: true;
  title: string;
  /** Cluster and time. */
  source: string;
  notes: string[];
  warnings: Warning[];
  gaps: Gap[];
  /** For an export that has no room for the notes. */
  whatIf?: string;
}

export const levelTone = (level: Level | null | undefined): Tone =>
  level ? ({ restricted: 'good', baseline: 'warn', privileged: 'bad' } as const)[level] : 'unknown';

export const levelCell = (level: Level | null | undefined, sub?: string): Cell => ({
  text: level ?? 'unknown',
  tone: levelTone(level),
  sub,
});

export const namespaceLink = (name: string): Link => ({ path: `/namespaces/${encodeURIComponent(name)}` });

/** How SCC admission treats a workload, on OpenShift only. */
export const workloadLink = (workload: Ref): Link => ({ path: '/workload', params: { workload: refKey(workload) } });

/** What all of admission makes of a workload's next pod, on any cluster. */
export const verdictLink = (workload: Ref): Link => ({
  ...namespaceLink(workload.namespace ?? ''),
  params: { workload: refKey(workload) },
});

export function linkTo(target: Ref): Link {
  if (isIamKind(target.kind)) return { path: '/sources' };
  if (target.kind === 'Namespace') return namespaceLink(target.name);
  if (target.kind === 'SecurityContextConstraints') return { path: '/sccs', params: { focus: refKey(target) } };
  if (target.kind === 'Shoot' || target.kind === 'ManagedSeed')
    return { path: '/shoot', params: { ref: refKey(target) } };
  if (target.kind === 'Seed') return { path: '/seed', params: { name: target.name } };
  if (isWorkloadKind(target.kind)) return verdictLink(target);
  return { path: '/object', params: { ref: refKey(target) } };
}

export const refCell = (target: Ref, note?: string): Cell => ({
  text: fullName(target),
  sub: note ? `${kindLabel(target.kind)} · ${note}` : kindLabel(target.kind),
  link: isAdmissionKind(target.kind) ? undefined : linkTo(target),
});

/** A name alone, for a column or list that makes its kind plain. */
export const nameCell = (target: Ref, text = fullName(target)): Cell => ({ text, link: linkTo(target) });

export const namespaceCell = (name: string | undefined): Cell =>
  name ? { text: name, link: namespaceLink(name) } : { text: '' };

/** All that a cell shows below its text, on one line. */
export const cellDetail = ({ sub, lines, items }: Cell): string =>
  [items?.map(cellText).join(', '), sub ?? lines?.join('; ')].filter(present).join('; ');

export function cellText(cell: Cell): string {
  const detail = cellDetail(cell);
  if (!cell.text && (cell.items || cell.shares)) return detail;
  return detail ? `${cell.text} (${detail})`.trim() : cell.text;
}

export const captionLines = ({ source, notes, warnings, gaps }: Caption): string[] => [
  source,
  ...notes,
  ...warnings.map(warningText),
  ...gapLines(gaps),
];

export const usageLink = (target: Ref): Link => ({ path: '/usage', params: { ref: refKey(target) } });

/** Starts the `select` of a cell that opens a finding's fixes. */
export const FIX_PREFIX = 'fix ';
