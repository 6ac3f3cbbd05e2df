import { sortInSteps, stepwise } from '../model/steps';
import { escapeControls } from '../model/text';
import { type Cell, cellText, type TablePage, type TableState, type Tone } from '../model/view';

export interface Column<T> {
  /** What links sort by. */
  id: string;
  title: string;
  /** What holds for the whole column. It stands in the heading, in exports too. */
  note?: Cell;
  cell(item: T): Cell | string;
  /** By default the cell's tone, which ranks levels, and then its text. */
  sort?(item: T): string | number;
  /** The screen says it once, outside the table, so only exports have the column. */
  isForExport?: boolean;
  /** It holds an action, which means nothing in print. */
  isForScreen?: boolean;
}

interface Options<T> {
  /** A row's id, where rows can be chosen. */
  key?(item: T): string;
  /** Further spellings of what a row shows. A filter always matches the cells' own words. */
  aliases?(item: T): string;
  /** What a filter matches in place of the cells, where those change while rows must stay. */
  filteredBy?(item: T): string;
  /** A place for a row's words that outlasts the table, so that a live update filters only the rows that are new. */
  keepsWords?(item: T): { words?: string };
  /** Rows that no filter hides, because they bear on whatever is looked for. */
  isPinned?(item: T): boolean;
  /** A row sums up all that its first cell has, so a first result can understate it. */
  sumsUp?: boolean;
  /** Fewer rows a page, for a table that others follow. */
  pageSize?: number;
}

const PAGE_SIZE = 50;

const asCell = (value: Cell | string): Cell => (typeof value === 'string' ? { text: value } : value);

const headingOf = <T>({ id, title, note }: Column<T>): TablePage['columns'][number] =>
  note ? { id, title: `${title}: ${cellText(note)}`, parts: { name: title, note } } : { id, title };

const headingSoFar = ({ id, title, parts }: TablePage['columns'][number]) => ({
  id,
  title: `${title} so far`,
  parts: parts && { ...parts, name: `${parts.name} so far` },
});

const NOT_KNOWN_YET: Cell = { text: '', sub: 'not known yet' };

const MILDEST_FIRST: (Tone | undefined)[] = ['good', 'muted', 'info', 'warn', 'bad', 'unknown', undefined];

/** Numbers are padded, so that 2 comes before 10. */
const sortKey = ({ tone, ...cell }: Cell): string =>
  `${MILDEST_FIRST.indexOf(tone)}${(cell.text || cellText(cell)).replace(/\d+(,\d{3})*/g, (digits) => digits.replaceAll(',', '').padStart(12, '0'))}`;

const [wording, sorting, writing] = [stepwise(), stepwise(), stepwise()];

/** Rows stay with the cluster, in the worker; cells are built for the shown page, and once for a filter. */
export class Table<T = never> {
  private last?: { filter: string; items: readonly T[] };
  private texts?: string[];

  constructor(
    readonly title: string,
    private readonly items: readonly T[],
    private readonly columns: Column<T>[],
    private readonly options: Options<T> = {},
  ) {}

  get size(): number {
    return this.items.length;
  }

  page({ filter = '', sort = '', page = 1, all = false, isExport }: TableState = {}): TablePage {
    const { pageSize = PAGE_SIZE } = this.options;
    const columnsIn = (isForExport?: boolean) =>
      this.columnsFor(isForExport).filter(({ isForScreen }) => !(all && isForScreen));
    // A table that is written out, and whose columns are all for the screen, has those of its export.
    const columns = columnsIn(isExport || !columnsIn().length);
    const [, sign = '', key] = sort.match(/^(-?)(.*)/s) ?? [];

    const column = this.columns.find(({ id }) => id === key);
    const items = this.sorted(this.filtered(filter), column, sign === '-');
    const pages = all ? 1 : Math.max(1, Math.ceil(items.length / pageSize));
    const shown = Math.min(Math.max(1, Math.floor(page) || 1), pages);
    const first = (shown - 1) * pageSize;
    const listed = all ? items : items.slice(first, first + pageSize);
    const cells = writing(this, JSON.stringify([filter, sort, shown, all, isExport]), (steps) =>
      steps.map(listed, (item) => columns.map(({ cell }) => asCell(cell(item)))),
    );
    const rows = listed.map((item, index) => ({
      id: this.options.key?.(item) ?? String(first + index),
      cells: cells[index] as Cell[],
    }));
    return {
      title: this.title,
      columns: columns.map(headingOf),
      sort: column && sign + column.id,
      rows,
      total: this.size,
      matching: items.length,
      first,
      page: shown,
      pages,
    };
  }

  /** As `page`, for a first result. */
  pageSoFar(view: TableState): TablePage {
    const page = this.page(view);
    if (!this.options.sumsUp) return page;
    return {
      ...page,
      columns: page.columns.map((column, at) => (at ? headingSoFar(column) : column)),
      rows: page.rows.map((row) => ({
        ...row,
        cells: row.cells.map((cell) => (cellText(cell) ? cell : NOT_KNOWN_YET)),
      })),
    };
  }

  /** What a filter looks in. Writing it out takes far longer than filtering, and can be done in advance. */
  allWords(): string[] {
    this.texts ??= wording(this, undefined, (steps) => steps.map(this.items, (item) => this.wordsOf(item)));
    return this.texts;
  }

  private columnsFor(isExport = false): Column<T>[] {
    return this.columns.filter(({ isForExport }) => isExport || !isForExport);
  }

  private wordsOf(item: T): string {
    const kept = this.options.keepsWords?.(item);
    if (!kept) return this.writeOut(item);
    kept.words ??= this.writeOut(item);
    return kept.words;
  }

  private writeOut(item: T): string {
    const { filteredBy } = this.options;
    const shown = filteredBy ? [filteredBy(item)] : this.columnsFor().map(({ cell }) => cellText(asCell(cell(item))));
    return escapeControls([...shown, this.options.aliases?.(item)].join(' ')).toLowerCase();
  }

  private filtered(filter: string): readonly T[] {
    const words = filter.toLowerCase().match(/\S+/g);
    if (!words) return this.items;
    if (this.last?.filter === filter) return this.last.items;
    const texts = this.allWords();
    const items = this.items.filter(
      (item, index) => this.options.isPinned?.(item) || words.every((word) => texts[index]?.includes(word)),
    );
    this.last = { filter, items };
    return items;
  }

  private sorted(items: readonly T[], column: Column<T> | undefined, isDescending: boolean): readonly T[] {
    if (!column) return items;
    const { sort = (item) => sortKey(asCell(column.cell(item))) } = column;
    const sorted = sorting(items, column, (steps) => sortInSteps(steps, items, sort));
    return isDescending ? sorted.toReversed() : sorted;
  }
}

export type AnyTable = Pick<Table, 'title' | 'size' | 'page'>;
