import { cached } from '../../model/collections';
import type { Card, EdgeStyle, Graph } from '../../model/view';
import { LINE, SMALL, STRONG, widthOf, wrap } from '../picture';
import { type Slot, stack } from './stack';

export interface Point {
  x: number;
  y: number;
}

export interface PlacedCard extends Point {
  card: Card;
  width: number;
  height: number;
  lines: { kind: string[]; name: string[]; sub: string[] };
}

export interface PlacedEdge {
  id: string;
  from: string;
  to: string;
  style: EdgeStyle;
  /** From the right side of one card to the left side of the other. */
  points: Point[];
}

export interface Layout {
  width: number;
  height: number;
  headings: { text: string; x: number }[];
  cards: PlacedCard[];
  edges: PlacedEdge[];
}

export const CARD_PAD = 9;
const HEADING = 28;
const CARD = { narrowest: 104, widest: 300 };
const GAP = { least: 30, most: 200 };

export const edgeId = (from: string, to: string): string => JSON.stringify([from, to]);

/** An edge that routes of several styles share is plain, so a style marks only the part that is special. */
export function edgeStyles({ routes }: Graph): Map<string, EdgeStyle> {
  const styles = new Map<string, EdgeStyle>();
  for (const { cards, style } of routes) {
    for (const id of cards.slice(1).map((to, index) => edgeId(cards[index] ?? '', to))) {
      const earlier = styles.get(id);
      if (!earlier || style !== 'collapsed') styles.set(id, earlier && earlier !== style ? 'plain' : style);
    }
  }
  return styles;
}

/** Each column gets the width that its text needs; the widest give way first, and wrap. Text never shrinks. */
function columnWidths(columns: Card[][], titles: string[], available: number): number[] {
  const need = ({ kind, name, sub = '' }: Card) =>
    Math.max(widthOf(kind, SMALL), widthOf(name, STRONG), widthOf(sub, SMALL));
  const needs = columns.map(
    (cards, index) => Math.ceil(Math.max(widthOf(titles[index] ?? '', STRONG), ...cards.map(need))) + 2 * CARD_PAD + 2,
  );
  const room = available - (columns.length - 1) * (columns.length > 4 ? GAP.least : 2 * GAP.least);
  let limit = CARD.widest;
  while (limit > CARD.narrowest && needs.reduce((sum, each) => sum + Math.min(each, limit), 0) > room) limit -= 2;
  return needs.map((each) => Math.min(each, limit));
}

/** Fixed columns, left to right. An edge that skips a column gets a lane through it, so it never crosses a card. */
export function layOut(graph: Graph, available: number): Layout {
  const used = graph.columns.flatMap((title, index) =>
    graph.cards.some(({ column }) => column === index) ? [{ title, index }] : [],
  );
  const position = (card: Card) => used.findIndex(({ index }) => index === card.column);
  const widths = columnWidths(
    used.map(({ index }) => graph.cards.filter(({ column }) => column === index)),
    used.map(({ title }) => title),
    available - 2,
  );
  const filled = widths.reduce((a, b) => a + b, 0);
  const gap = Math.floor(
    Math.min(GAP.most, Math.max(GAP.least, (available - 2 - filled) / Math.max(1, used.length - 1))),
  );
  const lefts = widths.map((_, index) => 1 + widths.slice(0, index).reduce((sum, width) => sum + width + gap, 0));

  const columns: Slot[][] = used.map(() => []);
  const slotIn = (column: number, height: number) => {
    const slot: Slot = { top: 0, height, before: [], after: [] };
    columns[column]?.push(slot);
    return slot;
  };
  const byId = new Map(graph.cards.map((card) => [card.id, card]));
  const boxes = new Map<string, { card: Card; column: number; slot: Slot; lines: PlacedCard['lines'] }>();
  const boxOf = (id: string) =>
    cached(boxes, id, () => {
      const card = byId.get(id) as Card;
      const column = position(card);
      const inner = (widths[column] ?? 0) - 2 * CARD_PAD;
      const lines = {
        kind: wrap(card.kind, SMALL, inner),
        name: wrap(card.name, STRONG, inner),
        sub: card.sub ? wrap(card.sub, SMALL, inner) : [],
      };
      return { card, column, lines, slot: slotIn(column, Object.values(lines).flat().length * LINE + 10) };
    });
  const links = new Map<string, { from: string; to: string; style: EdgeStyle; slots: Slot[] }>();
  const styles = edgeStyles(graph);
  /** Edges from one card share their lanes, and part only before their ends. */
  const trunks = new Map<string, Slot>();
  for (const { cards: ids } of graph.routes) {
    for (const [index, to] of ids.entries()) {
      const [from, end] = [ids[index - 1], boxOf(to)];
      if (from === undefined) continue;
      cached(links, edgeId(from, to), () => {
        const start = boxOf(from);
        const style = styles.get(edgeId(from, to)) ?? 'plain';
        const lanes = Array.from({ length: end.column - start.column - 1 }, (_, step) =>
          cached(trunks, `${step} ${style} ${from}`, () => slotIn(start.column + step + 1, 0)),
        );
        const slots = [start.slot, ...lanes, end.slot];
        for (const [at, slot] of slots.slice(1).entries()) {
          slots[at]?.after.push(slot);
          slot.before.push(slots[at] as Slot);
        }
        return { from, to, style, slots };
      });
    }
  }
  const height = stack(columns);

  const edges = [...links].map(([id, { slots, ...link }]) => {
    const sides = slots.flatMap((slot, step) => {
      const column = boxOf(link.from).column + step;
      const [x, y] = [lefts[column] ?? 0, HEADING + slot.top + slot.height / 2];
      return [
        { x, y },
        { x: x + (widths[column] ?? 0), y },
      ];
    });
    return { id, ...link, points: sides.slice(1, -1) };
  });
  return {
    width: filled + gap * Math.max(0, used.length - 1) + 2,
    height: HEADING + height + 4,
    headings: used.map(({ title }, index) => ({ text: title, x: lefts[index] ?? 0 })),
    cards: [...boxes.values()].map(({ card, column, slot, lines }) => ({
      card,
      lines,
      x: lefts[column] ?? 0,
      y: HEADING + slot.top,
      width: widths[column] ?? 0,
      height: slot.height,
    })),
    edges,
  };
}
