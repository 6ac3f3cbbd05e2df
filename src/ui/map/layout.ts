import { groupBy } from '../../model/collections';
import { MOST_DETAILED_TILES, type NamespaceTile, type Region } from '../../model/namespaceMap';
import { escapeControls } from '../../model/text';
import { SMALL, STRONG, widthOf, wrap } from '../picture';

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface PlacedNamespace extends Box {
  tile: NamespaceTile;
  region: Region;
}

export interface MapLayout {
  /** The fuller the map, the less a tile says: its workloads, its name, or only its colour. */
  form: 'cards' | 'chips' | 'cells';
  width: number;
  height: number;
  tiles: PlacedNamespace[];
  /** Where each region's name stands. Cards say their level themselves. */
  headings: { region: Region; y: number }[];
}

export const PADDING = 9;
export const ROW = 16;
const ICON_ROOM = 21;
const HEADING = 26;
const BAND_GAP = 10;
const CARD_GAP = 5;
const CARD_WIDTH = 150;
const ROOMY_CARD_WIDTH = 220;
const WORKLOAD_ROW = 19;
const NARROWEST_CHIP = 60;
const CHIP_HEIGHT = 26;
const LARGEST_CELL = 44;
const SMALLEST_CELL = 4;

export const nameLines = ({ tile, width }: Pick<PlacedNamespace, 'tile' | 'width'>): string[] =>
  wrap(tile.name, STRONG, width - 2 * PADDING);

export const chipSuffix = ({ differs, shouldGet }: NamespaceTile): string => (differs ? ` → ${shouldGet}` : '');

type Leaf = Pick<PlacedNamespace, 'tile' | 'region'>;

/** In rows of text. An empty namespace still needs room for its name and levels, and a huge one must leave some. */
const weightOf = ({ tile }: Leaf) => 3.8 + Math.min(tile.workloadCount, 5);

const totalWeight = (leaves: Leaf[]) => leaves.reduce((sum, leaf) => sum + weightOf(leaf), 0);

/** Cuts the row of namespaces into columns of about equal weight. */
function columnsOf(leaves: Leaf[], amount: number, total: number): Leaf[][] {
  let passed = 0;
  const columns = groupBy(leaves, (leaf) => {
    passed += weightOf(leaf);
    return Math.floor(((passed - weightOf(leaf) / 2) * amount) / total);
  });
  return [...columns.values()];
}

/** Columns of one width and one height, in which a tile's height follows its name and its list of workloads. */
function cards(regions: Region[], width: number, wanted: number): MapLayout | undefined {
  const leaves = regions.flatMap((region) => region.tiles.map((tile) => ({ tile, region })));
  const total = totalWeight(leaves);
  const most = Math.max(1, Math.floor(width / CARD_WIDTH));
  const fewest = Math.ceil((total * WORKLOAD_ROW * 1.15) / wanted);
  const columns = columnsOf(leaves, Math.min(most, Math.max(fewest, Math.floor(width / ROOMY_CARD_WIDTH))), total);
  const pitch = Math.floor((width + CARD_GAP) / columns.length);
  const roomFor = (leaf: Leaf) =>
    weightOf(leaf) * WORKLOAD_ROW + (nameLines({ ...leaf, width: pitch - CARD_GAP }).length - 1) * ROW;
  const needs = columns.map((column) => column.reduce((sum, leaf) => sum + roomFor(leaf), 0));
  const height = Math.round(Math.max(...needs));
  // A phone scrolls anyway.
  if (most > 2 && height > wanted * 1.6) return undefined;
  const tiles = columns.flatMap((column, place) => {
    const spare = (height - (needs[place] ?? 0)) / column.length;
    let bottom = 0;
    return column.map((leaf) => {
      const y = Math.round(bottom);
      bottom += roomFor(leaf) + spare;
      return { ...leaf, x: place * pitch, y, width: pitch - CARD_GAP, height: Math.round(bottom) - y - CARD_GAP };
    });
  });
  return { form: 'cards', width, height: height - CARD_GAP, tiles, headings: [] };
}

const bandsHeight = (regions: Region[], columns: number, rowHeight: number) =>
  regions.reduce(
    (sum, { tiles }) => sum + HEADING + Math.ceil(tiles.length / columns) * rowHeight + BAND_GAP,
    -BAND_GAP,
  );

/** A band for each level, in which tiles run on like words. `roomFor` and `rowHeight` include the gap. */
function bands(
  form: MapLayout['form'],
  regions: Region[],
  width: number,
  rowHeight: number,
  roomFor: (tile: NamespaceTile) => number,
): MapLayout {
  const gap = rowHeight < 9 ? 1 : rowHeight < 18 ? 2 : 3;
  const tiles: PlacedNamespace[] = [];
  let top = 0;
  const headings = regions.map((region) => {
    const heading = { region, y: top };
    let [x, y] = [0, top + HEADING];
    for (const tile of region.tiles) {
      const own = roomFor(tile);
      if (x && x + own > width) [x, y] = [0, y + rowHeight];
      tiles.push({ tile, region, x, y, width: own - gap, height: rowHeight - gap });
      x += own;
    }
    top = y + rowHeight + BAND_GAP;
    return heading;
  });
  return { form, width, height: top - BAND_GAP, tiles, headings };
}

function chips(regions: Region[], width: number, height: number): MapLayout | undefined {
  // Measuring thousands of names would be wasted.
  if (bandsHeight(regions, Math.floor(width / NARROWEST_CHIP), CHIP_HEIGHT) > height) return undefined;
  const roomFor = (tile: NamespaceTile) =>
    Math.ceil(widthOf(escapeControls(tile.name) + chipSuffix(tile), SMALL)) +
    2 * PADDING +
    (tile.mark === 'settled' ? 0 : ICON_ROOM);
  const layout = bands('chips', regions, width, CHIP_HEIGHT, roomFor);
  return layout.height <= height && layout.tiles.every((each) => each.width <= width) ? layout : undefined;
}

function cells(regions: Region[], width: number, height: number): MapLayout {
  let pitch = LARGEST_CELL;
  while (pitch > SMALLEST_CELL && bandsHeight(regions, Math.floor(width / pitch), pitch) > height) pitch--;
  return bands('cells', regions, width, pitch, () => pitch);
}

/** The most telling form in which every namespace fits about this height. No name is ever cut, and no tile dropped. */
export function layOutMap(regions: Region[], width: number, height: number): MapLayout {
  const amount = regions.reduce((sum, { tiles }) => sum + tiles.length, 0);
  const asCards = amount <= MOST_DETAILED_TILES && cards(regions, width, height);
  return asCards || (chips(regions, width, height * 2.2) ?? cells(regions, width, height));
}

export const tileAt = ({ tiles }: MapLayout, x: number, y: number): PlacedNamespace | undefined =>
  tiles.find((each) => x >= each.x && x <= each.x + each.width + 1 && y >= each.y && y <= each.y + each.height + 1);

/** The nearest tile above or below. */
export function tileBeyond({ tiles }: MapLayout, from: PlacedNamespace, direction: 1 | -1): PlacedNamespace {
  const middle = from.x + from.width / 2;
  let [nearest, least] = [from, Number.POSITIVE_INFINITY];
  for (const each of tiles) {
    const ahead = direction > 0 ? each.y - from.y - from.height : from.y - each.y - each.height;
    const aside = Math.max(each.x - middle, middle - each.x - each.width, 0);
    // Any tile of the next row is nearer than one of the row after, so a short row is not passed over.
    const distance = ahead * 1000 + aside;
    if (ahead >= 0 && distance < least) [nearest, least] = [each, distance];
  }
  return nearest;
}
