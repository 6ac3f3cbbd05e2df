import { type ReactNode, useLayoutEffect, useRef, useState } from 'react';
import { useLocation, useNavigationType } from 'react-router';
import type { Caption, Cell, TableState as View } from '../model/view';
import { useTablePage } from '../state/answers';
import { useView } from '../state/view';
import { CellView, Empty, type Selecting } from '../ui/content';
import { useExport } from '../ui/exportMenu';
import type { MenuItem } from '../ui/overlays';
import { Panel } from '../ui/page';
import { TableView, type Ticking } from '../ui/TableView';
import type { TableHandle } from '../worker/protocol';
import { Answered } from './Answered';
import { tableExports } from './exports';
import { SidePanel } from './SidePanel';

export interface TableProps extends Selecting {
  table: TableHandle;
  /** Tells this table's URL parameters from those of others on the page. */
  id?: string;
  /** What to say where there are no rows at all. */
  empty?: string;
  ticking?: Ticking;
  isMatrix?: boolean;
}

const FILTER_FROM = 8;

export function useTableView(id?: string) {
  const { params, set } = useView();
  const key = (name: string) => (id ? `${id}.${name}` : name);
  const view: View = {
    filter: params[key('filter')],
    sort: params[key('sort')],
    page: Number(params[key('page')]) || 1,
  };
  const change = (name: keyof View, value: string | undefined) =>
    set({ [key('page')]: undefined, [key(name)]: value }, name === 'filter');
  return { view, change };
}

export function TableFilter({ table, id }: TableProps) {
  const { view, change } = useTableView(id);
  const field = useRef<HTMLInputElement>(null);
  const [wasUsed, setUsed] = useState(false);
  const [location, isTyped] = [useLocation(), useNavigationType() === 'REPLACE'];
  // Typing replaces the address a moment after the key, so the field keeps its own text. Back and links set it.
  useLayoutEffect(() => {
    const input = field.current;
    if (input && !(isTyped && input === document.activeElement)) input.value = view.filter ?? '';
  }, [location]);
  if (table.size < FILTER_FROM && !view.filter && !wasUsed) return null;
  return (
    <input
      ref={field}
      defaultValue={view.filter}
      onFocus={() => setUsed(true)}
      type="search"
      placeholder="Filter"
      aria-label="Filter rows"
      onChange={({ target }) => change('filter', target.value)}
    />
  );
}

export function TableRows({ table, id, empty = 'Nothing to show', ...rest }: TableProps) {
  const { view, change } = useTableView(id);
  const query = useTablePage(table, view);
  if (!table.size) return <Empty title={empty} />;
  return (
    <Answered query={query}>
      {(page) => (
        <TableView
          page={page}
          onSort={(sort) => change('sort', sort)}
          onPage={(number) => change('page', String(number))}
          {...rest}
        />
      )}
    </Answered>
  );
}

interface ExportProps extends TableProps {
  caption: Caption;
  title?: string;
  isMain?: boolean;
  further?: MenuItem[];
}

/** Offers a table in the Export menu of its page. `further` are its other forms. */
export function TableExport({ table, id, caption, title = caption.title, isMain, further = [] }: ExportProps) {
  const { text, picture } = tableExports(table, useTableView(id).view, caption);
  const items = [...further, ...(table.size ? [...text, ...picture] : [])];
  useExport(items.length ? { title, items, isMain } : undefined);
  return null;
}

interface PanelProps extends TableProps {
  caption: Caption;
  title?: string;
  isHeadline?: boolean;
  actions?: ReactNode;
  above?: ReactNode;
  side?: ReactNode;
  /** Clears the selection that `side` explains. */
  onClose?(): void;
  /** The words in the cells, each with its meaning. */
  legend?: Cell[];
  /** Exports besides those that every table has. */
  exports?: MenuItem[];
}

export function DataTable({
  caption,
  title,
  isHeadline,
  actions,
  above,
  side,
  onClose,
  legend = [],
  exports,
  ...table
}: PanelProps) {
  const exported = {
    ...caption,
    title: title ? `${title}: ${caption.title}` : caption.title,
    notes: [...caption.notes, ...legend.map(({ text, sub }) => `${text}: ${sub}.`)],
  };
  const tools = (
    <>
      {actions}
      <TableFilter {...table} />
    </>
  );
  return (
    <Panel title={title} caption={caption} isHeadline={isHeadline} actions={tools}>
      <TableExport {...table} caption={exported} title={title ?? caption.title} isMain={isHeadline} further={exports} />
      {above}
      {/* The rows keep their place in the tree when a selection opens the side, and so keep the focus. */}
      <div className={side ? 'split wide' : undefined}>
        <div className="stack">
          <TableRows {...table} />
          {legend.length > 0 && (
            <ul className="legend" aria-label="Meaning of the cells">
              {legend.map((cell) => (
                <li key={cell.text}>
                  <CellView cell={cell} />
                </li>
              ))}
            </ul>
          )}
        </div>
        {side && (
          <SidePanel label={`Details: ${title ?? caption.title}`} selected={table.selected} onClose={onClose}>
            {side}
          </SidePanel>
        )}
      </div>
    </Panel>
  );
}
