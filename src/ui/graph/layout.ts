import { cached, unique } from '../../model/collections';
import type { Graph } from '../../model/graph';
import { count } from '../../model/text';
import { LINE, SMALL, widthOf } from '../picture';
import { type Folded, fold, type TileLink, withMergedRoles } from './fold';
import { type Opened, type Room, UNIT_GAP } from './foldColumn';
import { heightAt, type Port, type Slot, stack, stackedHeight } from './stack';
import { BOX, headOf, heightOf, innerWidth, TILE, type Tile, type TileText, tileText } from './tiles';
import { type Track, tracksOf } from './widths';

export interface Point {
  x: number;
  y: number;
}

export interface Rectangle extends Point {
  width: number;
  height: number;
}

export interface PlacedTile extends Rectangle {
  tile: Tile;
  text: TileText;
  /** The width of the straight start of its edges. */
  stub: number;
}

export interface PlacedLink extends TileLink {
  /** Level stretches, as their two ends. A curve joins each to the next. */
  stretches: [Point, Point][];
}

/** The one description of a picture, for the screen and for exports. */
export interface Layout {
  width: number;
  height: number;
  headings: { text: string; x: number }[];
  boxes: (Rectangle & { name: string })[];
  /** What the edges in a lane stand for in its column. */
  lanes: (Point & { text: string; links: string[] })[];
  tiles: PlacedTile[];
  links: PlacedLink[];
}

const HEADING = 26;
const WIDEST_UNIT_GAP = 22;
const LABEL_OVERHANG = 60;
const ATTEMPTS = 5;

/** An edge that skips a column gets a lane through it, so it never crosses a card. `heights` is by column. */
function place(graph: Graph, { columns, links }: Folded, tracks: Map<number, Track>, room: number) {
  const slots: Slot[][] = columns.map(() => []);
  const slotIn = (column: number, height: number): Slot => {
    const slot = { top: 0, height, before: [], after: [] };
    slots[column]?.push(slot);
    return slot;
  };
  const trackAt = (column: number) => tracks.get(columns[column]?.index ?? 0) as Track;
  const ports = new Map<Tile, Port & { column: number; text: TileText; inset: number }>();
  const boxes: { name: string; slot: Slot; column: number }[] = [];
  for (const [column, { units }] of columns.entries()) {
    const { width } = trackAt(column);
    for (const unit of units) {
      const slot = slotIn(column, heightOf(unit, width));
      if (unit.box !== undefined) boxes.push({ name: unit.box, slot, column });
      let top = headOf(unit, width);
      for (const tile of unit.tiles) {
        const text = tileText(tile, innerWidth(unit, width));
        ports.set(tile, {
          slot,
          offset: top + text.height / 2,
          column,
          text,
          inset: unit.box === undefined ? 0 : BOX.pad,
        });
        top += text.height + TILE.gap;
      }
    }
  }
  /** Edges to one tile share their lanes. */
  const lanes = new Map<string, Port & { column: number; links: TileLink[] }>();
  const mergedOn = ({ through }: TileLink, column: number) =>
    through.filter((card) => card.column === columns[column]?.index && card.asEdge !== 'labelled');
  const columnAt = (column: number) => graph.columns[columns[column]?.index ?? 0];
  const skipsRoles = ({ routes }: TileLink, column: number) =>
    columnAt(column)?.isMergeable && routes.some(({ weight }) => weight);
  const ways = links.flatMap((link) => {
    const [from, to] = [ports.get(link.from), ports.get(link.to)];
    if (!from || !to || from.column >= to.column) return [];
    const between = Array.from({ length: to.column - from.column - 1 }, (_, step) => {
      const column = from.column + step + 1;
      const hasCards = Boolean(mergedOn(link, column).length || skipsRoles(link, column));
      const height = hasCards || columnAt(column)?.without ? LINE : 4;
      const lane = cached(lanes, `${column} ${hasCards} ${link.style} ${link.to.id}`, () => ({
        slot: slotIn(column, height),
        offset: height / 2,
        column,
        links: [],
      }));
      lane.links.push(link);
      return lane;
    });
    const stops = [from, ...between, to];
    for (const [at, stop] of stops.slice(1).entries()) {
      const previous = stops[at] as Port;
      previous.slot.after.push([previous, stop]);
      stop.slot.before.push([stop, previous]);
    }
    return [{ link, from, to, stops }];
  });
  const heights = slots.map((each) => stackedHeight(each, UNIT_GAP));
  const gaps = slots.map((each, column) =>
    Math.floor(Math.max(UNIT_GAP, Math.min(WIDEST_UNIT_GAP, UNIT_GAP + (room - (heights[column] ?? 0)) / each.length))),
  );
  const height = stack(slots, gaps);
  const last = trackAt(columns.length - 1);
  const layout: Layout = {
    width: last ? last.left + last.width : 0,
    height: HEADING + height,
    headings: columns.map(({ index }, column) => ({
      text: graph.columns[index]?.heading ?? graph.columns[index]?.title ?? '',
      x: trackAt(column).left,
    })),
    boxes: boxes.map(({ name, slot, column }) => ({
      name,
      x: trackAt(column).left,
      y: HEADING + slot.top,
      width: trackAt(column).width,
      height: slot.height,
    })),
    lanes: [...lanes.values()].flatMap((lane) => {
      const { left, width } = trackAt(lane.column);
      const merged = unique(lane.links.flatMap((link) => mergedOn(link, lane.column)));
      const [first] = merged;
      const { noun = '', without } = columnAt(lane.column) ?? {};
      const hasMore = lane.links.some((link) => skipsRoles(link, lane.column));
      if (!first && !hasMore && !without) return [];
      const isNamed = first && merged.length === 1 && widthOf(first.name, SMALL) < width + LABEL_OVERHANG;
      const text = hasMore
        ? `${noun}s: see the table`
        : isNamed
          ? first.name
          : first
            ? count(merged.length, noun)
            : (without ?? '');
      return { text, x: left + width / 2, y: HEADING + heightAt(lane), links: lane.links.map(({ id }) => id) };
    }),
    tiles: [...ports]
      .map(([tile, port]) => {
        const { left, width, stub } = trackAt(port.column);
        const { text, inset } = port;
        return {
          tile,
          text,
          stub: stub + inset,
          x: left + inset,
          y: HEADING + heightAt(port) - text.height / 2,
          width: width - 2 * inset,
          height: text.height,
          column: port.column,
        };
      })
      .sort((a, b) => a.column - b.column || a.y - b.y),
    links: ways.map(({ link, from, to, stops }) => ({
      ...link,
      stretches: stops.map((stop, step) => {
        const { left, width, stub } = trackAt(from.column + step);
        const y = HEADING + heightAt(stop);
        const start = stop === from ? left + width - from.inset : stop === to ? left - 8 : left;
        return [
          { x: start, y },
          { x: stop === to ? left + to.inset : left + width + stub, y },
        ];
      }),
    })),
  };
  return { layout, heights: new Map(columns.map(({ index }, column) => [index, heights[column] ?? 0])) };
}

function fitted(graph: Graph, { width, height }: Room, opened: Opened, isMerging: boolean): Layout {
  const room = height - HEADING;
  const cuts = new Map<number, number>();
  let used = unique(graph.cards.flatMap(({ column, asEdge }) => (asEdge ? [] : column))).sort();
  for (let attempt = 1; ; attempt++) {
    const assumed = tracksOf(graph, used, width);
    const roomOf = (column: number) => ({
      width: assumed.get(column)?.width ?? 200,
      height: room - (cuts.get(column) ?? 0),
    });
    const folded = fold(graph, roomOf, opened, isMerging);
    const isSettled = folded.columns.length === used.length;
    used = folded.columns.map(({ index }) => index);
    const { layout, heights } = place(graph, folded, tracksOf(graph, used, width), room);
    // Lanes take room too, and only folding tells how many there are.
    const over = [...heights].filter(([, each]) => each > room);
    if ((isSettled && (!over.length || opened.open.length)) || attempt === ATTEMPTS) return layout;
    for (const [column, each] of over) cuts.set(column, (cuts.get(column) ?? 0) + each - room + attempt * UNIT_GAP);
  }
}

/** The most detailed picture that fits the room at full size, unless what the user opened is larger. */
export function layOut(graph: Graph, room: Room, opened: Opened): Layout {
  const plain = fitted(graph, room, opened, false);
  const givesWay = (column: number) => graph.columns[column]?.isMergeable && !graph.columns[column].staysInSight;
  const isCrowded = plain.tiles.some(
    ({ tile }) => tile.members && tile.cards.some(({ group, column }) => !group && givesWay(column)),
  );
  return isCrowded || plain.width > room.width ? fitted(withMergedRoles(graph), room, opened, true) : plain;
}
