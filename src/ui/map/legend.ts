import { MARKS, type Mark, type Region } from '../../model/namespaceMap';
import { formatNumber } from '../../model/text';
import { SMALL, widthOf } from '../picture';
import type { MapLayout } from './layout';
import { MARK_STYLES } from './marks';

interface Entry {
  text: string;
  region?: Region;
  mark?: Mark;
}

export const LEGEND_ROW = 24;
export const SYMBOL_ROOM = 19;
export const COUNT = { ...SMALL, weight: 600 };
const TOP_GAP = 8;

/** What is on this map and no more, in rows below it. */
export function layOutLegend({ form, width, height, tiles }: MapLayout) {
  const regions = form === 'cards' ? [...new Set(tiles.map(({ region }) => region))] : [];
  const marks = new Set(tiles.map(({ tile }) => tile.mark));
  const hasWorkloads = form === 'cards' && tiles.some(({ tile }) => tile.workloadCount);
  const hint =
    form === 'cells' ? 'A square is a namespace' : hasWorkloads && 'Workloads are marked by the level that they need';
  const entries: Entry[] = [
    ...regions.map((region) => ({ text: `${formatNumber(region.tiles.length)} ${region.label}`, region })),
    ...MARKS.filter((mark) => marks.has(mark) && (form === 'cells' || MARK_STYLES[mark].Icon)).map((mark) => ({
      text: MARK_STYLES[mark].meaning,
      mark,
    })),
    ...(form === 'chips' && tiles.some(({ tile }) => tile.differs) ? [{ text: '→ the level that it should get' }] : []),
    ...(hint ? [{ text: hint }] : []),
  ];
  let [x, y] = [0, height + TOP_GAP];
  const placed = entries.map((entry) => {
    const own =
      Math.ceil(widthOf(entry.text, entry.region ? COUNT : SMALL)) + (entry.region || entry.mark ? SYMBOL_ROOM : 0);
    if (x && x + own > width) [x, y] = [0, y + LEGEND_ROW];
    x += own + 14;
    return { ...entry, x: x - own - 14, y, width: own };
  });
  return { entries: placed, bottom: y + LEGEND_ROW };
}
