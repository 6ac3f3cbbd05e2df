import { type ReactNode, type RefObject, useEffect, useImperativeHandle, useMemo, useRef } from 'react';
import type { Graph } from '../model/graph';
import { useWantedWidth } from '../state/rail';
import { useIsDark } from '../state/theme';
import { useView } from '../state/view';
import { drawGraph } from '../ui/graph/draw';
import { Legend, legendOf } from '../ui/graph/Legend';
import { type Layout, layOut } from '../ui/graph/layout';
import { Scene } from '../ui/graph/Scene';
import { routesAlong, routesOf } from '../ui/graph/selection';
import { MARGIN, useRoom } from '../ui/graph/useRoom';
import { Viewport } from '../ui/graph/Viewport';
import { DARK, LIGHT } from '../ui/palette';
import type { Drawing } from '../ui/picture';
import { GraphDetails } from './GraphDetails';
import { SidePanel } from './SidePanel';

export interface Drawable {
  draw(): Drawing | undefined;
}

interface Props {
  graph: Graph;
  /** Tells one question from another. */
  question: string;
  selected: string | undefined;
  path?: string[];
  aside?: ReactNode;
  /** It is the page's answer, for which the rail may fold. */
  isMain: boolean;
  ref: RefObject<Drawable | null>;
}

const LEAST_HEIGHT = { alone: 160, withSide: 480 };
const WIDTH = { column: 260, side: 300 };

const shows = ({ tiles }: Layout, id: string) => tiles.some(({ tile }) => tile.id === id);

/** A graph in its viewport, with the side panel of its selection. */
export function GraphFigure({ graph, question, selected, path, aside, isMain, ref }: Props) {
  const { params, set } = useView();
  const frame = useRef<HTMLDivElement>(null);
  const room = useRoom(frame);
  const palette = useIsDark() ? DARK : LIGHT;
  const columns = new Set(graph.cards.filter(({ asEdge }) => !asEdge).map(({ column }) => column)).size;
  useWantedWidth(isMain ? columns * WIDTH.column + (aside ? WIDTH.side : 0) : 0);
  const open = useMemo(() => params.open?.split(',') ?? [], [params.open]);
  const unpinned = useMemo(() => room && layOut(graph, room, { open, pinned: [] }), [graph, room, open]);
  const routes = useMemo(
    () => (!selected && path ? routesAlong(graph, path) : routesOf(graph, unpinned, selected)),
    [graph, unpinned, selected, path],
  );
  // A selection that is collapsed comes out, as does what is collapsed on a subject's only route.
  const onOnlyRoute = routes.length === 1 && routes[0]?.cards[0] === selected ? (routes[0]?.cards.slice(1) ?? []) : [];
  const isInTile = (id: string) => unpinned?.tiles.some(({ tile }) => tile.cards.some((card) => card.id === id));
  const wanted = selected
    ? [graph.routes.find(({ id }) => id === selected)?.cards[0] ?? selected, ...onOnlyRoute.filter(isInTile)]
    : (routes[0]?.cards ?? []);
  const pinned = wanted
    .filter((id) => unpinned && !shows(unpinned, id) && graph.cards.some((card) => card.id === id && !card.asEdge))
    .join('\n');
  const layout = useMemo(
    () => (room && pinned ? layOut(graph, room, { open, pinned: pinned.split('\n') }) : unpinned),
    [graph, room, open, pinned, unpinned],
  );
  useImperativeHandle(ref, () => ({ draw: () => layout && drawGraph(graph, layout, routes) }));

  // A collapsed card that is opened by keyboard goes, and the focus with it.
  const hasFocus = useRef(false);
  useEffect(() => {
    if (hasFocus.current && document.activeElement === document.body)
      frame.current?.querySelector<SVGElement>('.card')?.focus();
    hasFocus.current = false;
  }, [layout]);

  const pick = (id: string | undefined) => {
    const { collapsed } = layout?.tiles.find(({ tile }) => tile.id === id)?.tile ?? {};
    hasFocus.current = Boolean(collapsed && frame.current?.contains(document.activeElement));
    if (collapsed?.open) set({ open: [...open, collapsed.open].join(','), selected: undefined });
    else if (collapsed) set({ form: 'table' });
    else if (id !== selected) set({ selected: id });
  };
  const hasSide = Boolean(selected || aside);
  return (
    <div className="graph-split">
      <section ref={frame} className="graph" aria-label={`Graph: ${graph.caption.title}`}>
        {layout && room && (
          <Viewport
            layout={layout}
            height={
              Math.min(room.height, Math.max(layout.height, hasSide ? LEAST_HEIGHT.withSide : LEAST_HEIGHT.alone)) +
              2 * MARGIN
            }
            label="Cards. The table has the same answer."
            subject={question}
            legend={
              <>
                <Legend entries={legendOf(graph, layout, palette)} />
                {!selected && <small className="graph-hint">Select a card or a line for details</small>}
                {open.length > 0 && (
                  <button type="button" className="button quiet" onClick={() => set({ open: undefined })}>
                    Collapse again
                  </button>
                )}
              </>
            }
            onPick={pick}
          >
            <Scene layout={layout} palette={palette} routes={routes} selected={selected} onPick={pick} />
          </Viewport>
        )}
      </section>
      {hasSide && (
        <div className="graph-side">
          <SidePanel label={selected ? 'Selection' : 'Beside the graph'} selected={selected}>
            {selected ? <GraphDetails graph={graph} selected={selected} routes={routes} /> : aside}
          </SidePanel>
        </div>
      )}
    </div>
  );
}
