import { type ReactNode, useMemo, useRef } from 'react';
import { mayHoldMore } from '../model/gaps';
import type { Graph } from '../model/graph';
import { useTrace } from '../state/answers';
import { useView } from '../state/view';
import { Empty } from '../ui/content';
import { Segments } from '../ui/controls';
import { useExport } from '../ui/exportMenu';
import { isLinkId } from '../ui/graph/linkIds';
import { movedCard, routesOf, withTraced } from '../ui/graph/selection';
import { Panel } from '../ui/page';
import type { TableHandle } from '../worker/protocol';
import { TableFilter, TableRows, useTableView } from './DataTable';
import { pictureExports, tableExports } from './exports';
import { GraphDetails } from './GraphDetails';
import { type Drawable, GraphFigure } from './GraphFigure';
import { SidePanel } from './SidePanel';
import { useMedia } from './useMedia';

interface Props {
  answer: { graph: Graph; table: TableHandle };
  empty: string;
  /** In place of the caption's, where the headline says that already. */
  title?: string;
  /** The keys of objects to light while no card is selected. */
  path?: string[];
  actions?: ReactNode;
  isHeadline?: boolean;
  /** It shares its row with another panel. */
  isCompact?: boolean;
  /** Stands beside the graph or the table while nothing is selected. */
  aside?: ReactNode;
}

const FORMS = [
  { id: 'graph', name: 'Graph' },
  { id: 'table', name: 'Table' },
];

/** The graph, with the routes of a selection that it only counts. */
function useWithSelection(given: Graph, table: TableHandle, id: string | undefined) {
  const isMissing = id && !isLinkId(id) && !routesOf(given, undefined, id).length;
  const traced = useTrace(table.question, isMissing ? id : undefined);
  const graph = useMemo(() => (traced ? withTraced(given, traced) : given), [given, traced]);
  return { graph, selected: (id && traced?.routes.length === 0 && movedCard(given, id)) || id };
}

/** A graph, the table of the same answer, and their shared selection. */
export function GraphPanel({
  answer: { graph: given, table },
  empty,
  title,
  path,
  actions,
  isHeadline,
  isCompact,
  aside,
}: Props) {
  const { params, set } = useView();
  const { graph, selected } = useWithSelection(given, table, params.selected);
  const figure = useRef<Drawable>(null);
  // No graph is legible whole on a phone.
  const usual = useMedia('(max-width: 600px)') ? 'table' : 'graph';
  const isTable = (params.form ?? usual) === 'table';
  const { view } = useTableView('rows');
  const ofTable = tableExports(table, isTable ? view : { sort: view.sort }, graph.caption);
  const draw = async () => figure.current?.draw() ?? Promise.reject(new Error('the graph is not drawn yet.'));
  const items = [...(isTable ? ofTable.picture : pictureExports(graph.caption.title, draw)), ...ofTable.text];
  useExport(table.size ? { title: title ?? graph.caption.title, items, isMain: isHeadline } : undefined);
  const tools = table.size > 0 && (
    <>
      {isTable && <TableFilter table={table} id="rows" />}
      <Segments
        label="Show as"
        choices={FORMS}
        value={isTable ? 'table' : 'graph'}
        onChange={(form) => set({ form: form === usual ? undefined : form })}
      />
    </>
  );
  const rows = (
    <div className="stack">
      <TableRows table={table} id="rows" selected={selected} onSelect={(id) => set({ selected: id })} />
    </div>
  );
  const { open: _, ...asked } = table.question.params;
  return (
    <Panel
      title={title}
      caption={graph.caption}
      isHeadline={isHeadline}
      className={table.size && !isTable ? 'flush' : undefined}
      actions={
        <>
          {actions}
          {tools}
        </>
      }
    >
      {!table.size ? (
        <Empty title={mayHoldMore(graph.caption.gaps) ? 'None found' : empty} />
      ) : !isTable ? (
        <GraphFigure
          ref={figure}
          graph={graph}
          question={JSON.stringify([asked, table.question.isFirst])}
          selected={selected}
          path={path}
          aside={aside}
          isMain={Boolean(isHeadline && !isCompact)}
        />
      ) : selected ? (
        <div className="split">
          {rows}
          <SidePanel label="Selection" selected={selected}>
            <GraphDetails graph={graph} selected={selected} routes={routesOf(graph, undefined, selected)} />
          </SidePanel>
        </div>
      ) : aside ? (
        <div className="split with-aside">
          {rows}
          <SidePanel label="Beside the table">{aside}</SidePanel>
        </div>
      ) : (
        rows
      )}
    </Panel>
  );
}
