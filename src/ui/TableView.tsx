import { ArrowDown, ArrowUp, ChevronLeft, ChevronRight } from 'lucide-react';
import { escapeControls, formatNumber } from '../model/text';
import type { Cell } from '../model/view';
import { cellDetail, type Row, type TablePage } from '../model/view';
import { CellView, keyed, type Selecting } from './content';
import { Button } from './controls';

export interface Ticking {
  /** Without it, every row can be ticked. */
  isOffered?(cells: Cell[]): boolean;
  isTicked(id: string): boolean;
  onTick(id: string, ticked: boolean): void;
  /** The column that names a row, if not the first. */
  column?: number;
}

interface Props extends Selecting {
  page: TablePage;
  onSort(sort: string | undefined): void;
  onPage(page: number): void;
  /** Adds a checkbox to each row. */
  ticking?: Ticking;
  isMatrix?: boolean;
}

/** A column of sentences takes the room that the others leave. */
const isProse = (rows: Row[], column: number) =>
  rows.some(({ cells }) => {
    const cell = cells[column];
    return cell && (cell.text.length > 60 || cellDetail(cell).length > 70);
  });

/** Beyond this many columns, a heading has no room for the details of its note. */
const MOST_DETAILED = 4;

export function TableView({ page, onSort, onPage, ticking, isMatrix, ...selecting }: Props) {
  const isWide = page.columns.length > MOST_DETAILED;
  const headings = page.columns.map(({ id, title, parts }, column) => {
    const order = page.sort === id ? 'ascending' : page.sort === `-${id}` ? 'descending' : undefined;
    const Arrow = order === 'ascending' ? ArrowUp : ArrowDown;
    return (
      <th key={id} scope="col" aria-sort={order} className={isProse(page.rows, column) ? 'prose' : undefined}>
        <button type="button" onClick={() => onSort(order === 'ascending' ? `-${id}` : order ? undefined : id)}>
          {escapeControls(parts?.name ?? title)}
          {order && <Arrow size={12} aria-hidden />}
        </button>
        {parts && (
          <div className="column-note" title={escapeControls(cellDetail(parts.note))}>
            <CellView cell={isWide ? { ...parts.note, items: undefined, sub: undefined } : parts.note} />
          </div>
        )}
      </th>
    );
  });
  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard */}
      <section className="scroller" tabIndex={0} aria-label={`Table: ${page.title}`}>
        <table className={isMatrix ? 'matrix' : undefined}>
          <thead>
            <tr>
              {ticking && (
                <th scope="col" className="tick">
                  <span className="hidden">Choose</span>
                </th>
              )}
              {keyed(headings)}
            </tr>
          </thead>
          <tbody>
            {page.rows.map(({ id, cells }) => {
              const name = cells[ticking?.column ?? 0]?.text ?? '';
              return (
                <tr key={id}>
                  {ticking && (
                    <td className="tick">
                      <input
                        type="checkbox"
                        hidden={ticking.isOffered?.(cells) === false}
                        aria-label={`Choose ${name}`}
                        checked={ticking.isTicked(id)}
                        onChange={({ target }) => ticking.onTick(id, target.checked)}
                      />
                    </td>
                  )}
                  {keyed(
                    cells.map((cell) => (
                      <td key={cell.text}>
                        <CellView cell={cell} {...selecting} />
                      </td>
                    )),
                  )}
                </tr>
              );
            })}
          </tbody>
        </table>
      </section>
      {(page.pages > 1 || page.matching < page.total) && (
        <div className="row pager">
          <span role="status" className="grow">
            {page.matching
              ? `Showing ${formatNumber(page.first + 1)}–${formatNumber(page.first + page.rows.length)} of ${formatNumber(page.matching)}`
              : `No row matches the filter${page.excerpt ? ' so far' : ''}`}
            {page.matching < page.total && ` (${formatNumber(page.total - page.matching)} filtered out)`}
          </span>
          {/* A disabled button would drop the keyboard's focus on the last page. */}
          <Button
            icon={ChevronLeft}
            label="Previous page"
            aria-disabled={page.page === 1}
            onClick={() => page.page > 1 && onPage(page.page - 1)}
          />
          <Button
            icon={ChevronRight}
            label="Next page"
            aria-disabled={page.page === page.pages}
            onClick={() => page.page < page.pages && onPage(page.page + 1)}
          />
        </div>
      )}
    </>
  );
}
