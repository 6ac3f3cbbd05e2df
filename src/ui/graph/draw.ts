import { unique } from '../../model/collections';
import type { EdgeStyle, Graph } from '../../model/view';
import { edgeColour, LIGHT, type Palette } from '../palette';
import { type Drawing, framed, LINE, SMALL, STRONG, svgStroke, svgText } from '../picture';
import { CARD_PAD, edgeStyles, type Layout, layOut, type PlacedCard } from './layout';

export const FADED = 0.3;
const EXPORT_WIDTH = { least: 1280, perColumn: 260 };

/** The one way a card is drawn, on screen and in exports. */
export function drawCard({ card, width, height, lines }: PlacedCard, palette: Palette): Drawing {
  const tone = card.tone && palette.tones[card.tone];
  const isDashed = card.id.startsWith('fold:') || card.fold || card.tone === 'unknown';
  const nameTop = 4 + lines.kind.length * LINE;
  const body = [
    `<rect x="0.5" y="0.5" width="${width - 1}" height="${height - 1}" rx="7" fill="${tone?.fill ?? palette.card}" stroke="${tone?.ink ?? (isDashed ? palette.edge : palette.line)}"${isDashed ? ' stroke-dasharray="4 3"' : ''}/>`,
    svgText(lines.kind, CARD_PAD, 5, SMALL, tone?.ink ?? palette.muted),
    svgText(lines.name, CARD_PAD, nameTop, STRONG, tone?.ink ?? palette.text),
    svgText(lines.sub, CARD_PAD, nameTop + 1 + lines.name.length * LINE, SMALL, tone?.ink ?? palette.muted),
  ];
  return { width, height, body: body.join('') };
}

export const drawHeadings = ({ headings, width }: Layout, palette: Palette): Drawing => ({
  width,
  height: 20,
  body: headings.map(({ text, x }) => svgText([text], x, 0, STRONG, palette.muted)).join(''),
});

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
    (placed) =>
      `<g transform="translate(${placed.x} ${placed.y})"${opacity(placed.card.id)}>${drawCard(placed, LIGHT).body}</g>`,
  );
  const body = [drawHeadings(layout, LIGHT).body, ...edges, ...cards].join('');
  return framed({ width: layout.width, height: layout.height, body }, graph.caption, legendOf(graph));
}
