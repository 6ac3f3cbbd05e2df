import type { ElementDefinition, StylesheetJson } from 'cytoscape';
import { curvePoints } from './curves';
import type { Layout, PlacedLink, Point } from './layout';

/** cytoscape places bends along and across the line between two centres. */
function bends(link: PlacedLink, from: Point, to: Point) {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const length = Math.hypot(dx, dy);
  const inner = curvePoints(link)
    .slice(1, -1)
    .map(({ x, y }) => [x - from.x, y - from.y] as const);
  return {
    weights: inner.map(([x, y]) => (x * dx + y * dy) / length ** 2),
    distances: inner.map(([x, y]) => (y * dx - x * dy) / length),
  };
}

/** The cards and edges as cytoscape picks them. The scene draws them, so these are unseen. */
export function hitAreasOf({ tiles, links }: Layout): ElementDefinition[] {
  const centres = new Map(
    tiles.map(({ tile, x, y, width, height }) => [tile, { x: x + width / 2, y: y + height / 2 }]),
  );
  const centre = (link: PlacedLink, end: 'from' | 'to') => centres.get(link[end]) as Point;
  return [
    ...tiles.map(({ tile, width, height }) => ({
      data: { id: tile.id, width, height },
      position: { ...(centres.get(tile) as Point) },
      pannable: true,
    })),
    ...links.map((link) => ({
      data: {
        id: link.id,
        source: link.from.id,
        target: link.to.id,
        ...bends(link, centre(link, 'from'), centre(link, 'to')),
      },
    })),
  ];
}

export const HIT_STYLE = [
  { selector: 'core', style: { 'active-bg-opacity': 0 } },
  {
    selector: 'node',
    style: {
      shape: 'rectangle',
      width: 'data(width)',
      height: 'data(height)',
      opacity: 0,
      'overlay-opacity': 0,
    },
  },
  {
    selector: 'edge',
    style: {
      width: 6,
      opacity: 0,
      'overlay-opacity': 0,
      'curve-style': 'segments',
      'edge-distances': 'node-position',
      'segment-weights': 'data(weights)',
      'segment-distances': 'data(distances)',
      'source-endpoint': '50% 0',
      'target-endpoint': '-50% 0',
    },
  },
] as StylesheetJson;
