import { groupBy } from '../../model/collections';
import type { Graph } from '../../model/graph';
import { SMALL, STRONG, widthOf } from '../picture';
import { wishOf } from './tiles';

export interface Track {
  left: number;
  width: number;
  /** The straight start of the gap after it, where edges are labelled. */
  stub: number;
}

const NARROWEST = 112;
const GAP = { afterLabels: 32, least: 44, usual: 110, most: 220 };
const WIDEST = { usual: 300, first: 480, stub: 132 };
/** Only the first cards of a column can come into view. */
const SAMPLE = 40;

/** Each column gets the width that its text needs; the widest give way first, and wrap. Text never shrinks. */
export function tracksOf(graph: Graph, used: number[], available: number): Map<number, Track> {
  const byColumn = groupBy(graph.cards, ({ column }) => column);
  const hasBoxes = (index: number) => byColumn.get(index)?.some(({ box }) => box !== undefined);
  const wishes = used.map((index, place) => {
    const cards = (byColumn.get(index) ?? []).filter(({ asEdge }) => !asEdge);
    const title = widthOf(graph.columns[index]?.title ?? '', STRONG);
    // A collapsed namespace names its accounts as far as there is room.
    const least =
      hasBoxes(index) && cards.filter(({ group }) => !group).length > 12
        ? WIDEST.first
        : cards.some(({ group }) => group)
          ? 190
          : NARROWEST;
    const needs = cards
      .slice(0, SAMPLE)
      .map(wishOf)
      .sort((a, b) => b - a);
    // One long name among many wraps, rather than widening its column.
    return Math.min(
      Math.max(least, title, needs[Math.floor(needs.length / 8)] ?? 0),
      place ? WIDEST.usual : WIDEST.first,
    );
  });
  const stubs = used.map((index) => {
    const labels = (byColumn.get(index) ?? []).filter(({ asEdge }) => asEdge === 'labelled');
    return Math.min(WIDEST.stub, available / 9, Math.max(0, ...labels.map(({ name }) => widthOf(name, SMALL) + 16)));
  });
  const sum = (values: number[]) => values.reduce((a, b) => a + b, 0);
  const gaps = Math.max(1, used.length - 1);
  // Labels already hold the columns apart, so their cards get the room.
  const least = sum(stubs) ? GAP.afterLabels : GAP.least;
  const wishedGap = sum(stubs) ? least : Math.max(least, Math.min(GAP.usual, available / used.length / 3));
  const room = available - sum(stubs) - gaps * wishedGap;
  // The subjects' column is the fullest, so it gives way last.
  const within = (limit: number) =>
    wishes.map((wish, place) =>
      Math.ceil(
        Math.min(
          wish,
          place || sum(stubs) || !hasBoxes(used[0] ?? 0) ? limit : Math.max(limit, (limit - NARROWEST / 3) * 2),
        ),
      ),
    );
  let limit = WIDEST.first;
  while (limit > NARROWEST && sum(within(limit)) > room) limit -= 2;
  const widths = within(limit);
  const gap = Math.floor(Math.min(GAP.most, Math.max(least, (available - sum(widths) - sum(stubs)) / gaps)));
  return new Map(
    used.map((index, place) => [
      index,
      {
        left: Math.round(sum(widths.slice(0, place)) + sum(stubs.slice(0, place)) + place * gap),
        width: widths[place] ?? 0,
        stub: stubs[place] ?? 0,
      },
    ]),
  );
}
