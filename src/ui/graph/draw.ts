import { unique } from '../../model/collections';
import type { EdgeStyle, Graph } from '../../model/view';
import { edgeColour, LIGHT } from '../palette';
import { type Drawing, framed, svgStroke, svgText } from '../picture';
import { cardArt, FADED, headingArt, type TextLine } from './cardArt';
import { edgeStyles, layOut, type PlacedCard } from './layout';

const EXPORT_WIDTH = { least: 1280, perColumn: 260 };

const drawTexts = (lines: TextLine[]) =>
  lines.map(({ text, x, top, type, colour }) => svgText([text], x, top, type, colour)).join('');

function drawCard(placed: PlacedCard): string {
  const { box, dashes, texts } = cardArt(placed, LIGHT);
  const attributes = Object.entries(box).map(([name, value]) => `${name}="${value}"`);
  return `<rect ${attributes.join(' ')} stroke-dasharray="${dashes}"/>${drawTexts(texts)}`;
}

export const legendOf = (graph: Graph): EdgeStyle[] => unique(edgeStyles(graph).values());

/** The whole graph, whatever part of it is on screen, with the selection lit. */
export function drawGraph(graph: Graph, lit: Set<string> | undefined): Drawing {
  const layout = layOut(graph, Math.max(EXPORT_WIDTH.least, graph.columns.length * EXPORT_WIDTH.perColumn));
  const opacity = (id: string) => (lit && !lit.has(id) ? ` opacity="${FADED}"` : '');
  const edges = layout.edges.map(
    ({ id, points, style }) =>
      `<polyline points="${points.map(({ x, y }) => `${x},${y}`).join(' ')}" ${svgStroke(style, edgeColour(style, LIGHT))}${opacity(id)}/>`,
  );
  const cards = layout.cards.map(
    (placed) => `<g transform="translate(${placed.x} ${placed.y})"${opacity(placed.card.id)}>${drawCard(placed)}</g>`,
  );
  const body = [drawTexts(headingArt(layout, LIGHT)), ...edges, ...cards].join('');
  return framed({ width: layout.width, height: layout.height, body }, graph.caption, legendOf(graph));
}
