import { sortBy } from '../../model/collections';
import { type Cell, cellText, type TablePage, type TableView } from '../../model/view';

export interface Column<T> {
  /** What links sort by. */
  id: string;
  title: string;
  cell(item: T): Cell | string;
  /** The cell's text by default. */
  sort?(item: T): string | number;
}

interface Options<T> {
  /** A row's id, where rows can be chosen. */
  key?(item: T): string;
  /** What a filter searches, where building every cell would be slow. */
  search?(item: T): string;
  /** Rows that no filter hides, because they bear on whatever is looked for. */
  isPinned?(item: T): boolean;
}

const PAGE_SIZE = 50;

const asCell = (value: Cell | string): Cell => (typeof value === 'string' ? { text: value } : value);

/** Rows stay with the cluster, in the worker; cells are built only for the page that is shown. */
export class Table<T = never> {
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

  page({ filter = '', sort = '', page = 1, all = false }: TableView = {}): TablePage {
    const [, sign = '', key] = sort.match(/^(-?)(.*)/s) ?? [];
    // Links of release 0.1 sort by title.
    const column = this.columns.find(({ id }) => id === key) ?? this.columns.find(({ title }) => title === key);
    const items = this.sorted(this.filtered(filter), column, sign === '-');
    const pages = all ? 1 : Math.max(1, Math.ceil(items.length / PAGE_SIZE));
    const shown = Math.min(Math.max(1, Math.floor(page) || 1), pages);
    const first = (shown - 1) * PAGE_SIZE;
    const rows = (all ? items : items.slice(first, first + PAGE_SIZE)).map((item, index) => ({
      id: this.options.key?.(item) ?? String(first + index),
      cells: this.cells(item),
    }));
    const columns = this.columns.map(({ id, title }) => ({ id, title }));
    return {
      title: this.title,
      columns,
      sort: column && sign + column.id,
      rows,
      total: this.size,
      matching: items.length,
      first,
      page: shown,
      pages,
    };
  }

  private cells(item: T): Cell[] {
    return this.columns.map((column) => asCell(column.cell(item)));
  }

  private filtered(filter: string): readonly T[] {
    const words = filter.toLowerCase().match(/\S+/g);
    if (!words) return this.items;
    const textOf = this.options.search ?? ((item: T) => this.cells(item).map(cellText).join(' '));
    this.texts ??= this.items.map((item) => textOf(item).toLowerCase());
    return this.items.filter(
      (item, index) => this.options.isPinned?.(item) || words.every((word) => this.texts?.[index]?.includes(word)),
    );
  }

  private sorted(items: readonly T[], column: Column<T> | undefined, isDescending: boolean): readonly T[] {
    if (!column) return items;
    const sorted = sortBy(items, column.sort ?? ((item) => asCell(column.cell(item)).text));
    return isDescending ? sorted.reverse() : sorted;
  }
}

export type AnyTable = Pick<Table, 'title' | 'size' | 'page'>;
