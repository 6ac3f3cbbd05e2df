import cytoscape, { type Core, type ElementDefinition, type StylesheetJson } from 'cytoscape';
import { useEffect, useEffectEvent, useRef, useState } from 'react';
import type { Card } from '../../model/view';
import { EDGES, edgeColour, type Palette } from '../palette';
import { Cards } from './Cards';
import { FADED } from './cardArt';
import type { Layout, PlacedEdge, Point } from './layout';

interface Props {
  layout: Layout;
  palette: Palette;
  zoom: number;
  label: string;
  lit: Set<string> | undefined;
  onPick(card: Card | undefined): void;
}

/** cytoscape places bends along and across the line between two centres. */
function bends({ points }: PlacedEdge, from: Point, to: Point) {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const length = Math.hypot(dx, dy);
  const inner = points.slice(1, -1).map(({ x, y }) => [x - from.x, y - from.y] as const);
  return {
    weights: inner.map(([x, y]) => (x * dx + y * dy) / length ** 2),
    distances: inner.map(([x, y]) => (y * dx - x * dy) / length),
  };
}

function elementsOf(layout: Layout, palette: Palette): ElementDefinition[] {
  const centres = new Map(
    layout.cards.map(({ card, x, y, width, height }) => [card.id, { x: x + width / 2, y: y + height / 2 }]),
  );
  const centre = (id: string) => centres.get(id) ?? { x: 0, y: 0 };
  return [
    ...layout.cards.map((placed) => ({
      data: {
        id: placed.card.id,
        card: placed.card,
        width: placed.width,
        height: placed.height,
      },
      position: { ...centre(placed.card.id) },
    })),
    ...layout.edges.map((edge) => ({
      data: {
        id: edge.id,
        source: edge.from,
        target: edge.to,
        colour: edgeColour(edge.style, palette),
        ...bends(edge, centre(edge.from), centre(edge.to)),
      },
      classes: [edge.style, edge.points.length > 2 ? 'bent' : ''],
    })),
  ];
}

const STYLE = [
  { selector: 'core', style: { 'active-bg-opacity': 0 } },
  {
    selector: 'node',
    style: {
      shape: 'rectangle',
      width: 'data(width)',
      height: 'data(height)',
      'background-opacity': 0,
      'overlay-opacity': 0,
    },
  },
  {
    selector: 'edge',
    style: {
      width: 1.5,
      'line-color': 'data(colour)',
      'curve-style': 'straight',
      'source-endpoint': '50% 0',
      'target-endpoint': '-50% 0',
      events: 'no',
    },
  },
  {
    selector: '.bent',
    style: {
      'curve-style': 'segments',
      'edge-distances': 'node-position',
      'segment-weights': 'data(weights)',
      'segment-distances': 'data(distances)',
    },
  },
  ...Object.entries(EDGES)
    .filter(([, { dash }]) => dash.length)
    .map(([style, { dash }]) => ({
      selector: `.${style}`,
      style: { 'line-style': 'dashed', 'line-dash-pattern': dash },
    })),
  { selector: 'edge.lit', style: { width: 2.5 } },
  { selector: '.faded', style: { opacity: FADED } },
] as StylesheetJson;

/** The canvas is as large as the graph, so the page's own scrolling moves through it and text keeps its size. */
export default function Canvas({ layout, palette, zoom, label, lit, onPick }: Props) {
  const container = useRef<HTMLDivElement>(null);
  const [view, setView] = useState<Core>();
  const pick = useEffectEvent(onPick);

  useEffect(() => {
    const made = cytoscape({
      container: container.current,
      style: STYLE,
      userZoomingEnabled: false,
      userPanningEnabled: false,
      boxSelectionEnabled: false,
      autoungrabify: true,
      autounselectify: true,
    });
    made.on('tap', ({ target }) => pick(target === made ? undefined : target.data('card')));
    made.on('mouseover mouseout', 'node', ({ type }) =>
      container.current?.classList.toggle('pointing', type === 'mouseover'),
    );
    setView(made);
    return () => made.destroy();
  }, []);

  useEffect(() => {
    if (!view || view.destroyed()) return;
    view.batch(() => {
      view.elements().remove();
      view.add(elementsOf(layout, palette));
    });
  }, [view, layout, palette]);

  // Left alone, cytoscape notices a new size 100 ms late.
  useEffect(() => {
    if (view && !view.destroyed()) view.resize().viewport({ zoom, pan: { x: 0, y: 0 } });
  }, [view, zoom, layout.width, layout.height]);

  // A new layout or palette replaces the elements, which then need their classes again.
  useEffect(() => {
    view?.batch(() => {
      for (const element of view.elements()) {
        element
          .toggleClass('faded', lit?.has(element.id()) === false)
          .toggleClass('lit', lit?.has(element.id()) === true);
      }
    });
  }, [view, lit, layout, palette]);

  return (
    <div className="layers" style={{ width: layout.width * zoom, height: layout.height * zoom }}>
      <div ref={container} className="canvas" role="img" aria-label={label} />
      <Cards layout={layout} palette={palette} lit={lit} />
    </div>
  );
}
