import { Ban, CircleHelp, type LucideIcon, RefreshCw, Tag } from 'lucide-react';
import type { SVGProps } from 'react';
import type { Mark } from '../../model/namespaceMap';
import type { Tone } from '../../model/view';
import type { Palette } from '../palette';
import type { Box, MapLayout } from './layout';

/** Draws the tiles and writes the legend, so that the two cannot drift apart. */
export const MARK_STYLES: Record<Mark, { meaning: string; Icon?: LucideIcon }> = {
  broken: { meaning: 'pods are rejected', Icon: Ban },
  change: { meaning: 'ready to relabel', Icon: Tag },
  syncer: { meaning: 'the syncer will set it', Icon: RefreshCw },
  uncertain: { meaning: 'uncertain or not checked', Icon: CircleHelp },
  settled: { meaning: 'nothing to change' },
};

/** An unknown level is hollow, and uncertain advice is dashed. A cell has no room for an icon, so its fill says the rest. */
export function paintOf(tone: Tone, mark: Mark, form: MapLayout['form'], palette: Palette): SVGProps<never> {
  const { ink, fill } = palette.tones[tone];
  const strokeDasharray = form === 'cells' ? '2 1.5' : '4 3';
  if (tone === 'unknown') return { fill: palette.paper, stroke: palette.edge, strokeDasharray };
  if (mark === 'uncertain') return { fill, stroke: ink, strokeOpacity: 0.6, strokeDasharray };
  if (form !== 'cells' && mark === 'broken') return { fill, stroke: palette.tones.bad.ink, strokeWidth: 1.5 };
  if (form !== 'cells') return { fill, stroke: ink, strokeOpacity: 0.3 };
  return { fill: ink, fillOpacity: { broken: 0.16, change: 0.85, syncer: 0.48, settled: 0.2 }[mark] };
}

export const squareOf = ({ x, y, width, height }: Box): string => `M${x} ${y}h${width}v${height}h${-width}z`;

export function crossOf({ x, y, width }: Box): string {
  const [near, across] = [width / 4, width / 2];
  return `M${x + near} ${y + near}l${across} ${across}m0 ${-across}l${-across} ${across}`;
}

const SHAPES: Partial<Record<Tone, string>> = {
  bad: 'M0 -4.5L4.8 4H-4.8z',
  warn: 'M0 -4.8L4.8 0L0 4.8L-4.8 0z',
  muted: 'M-3.5 -3.5h7v7h-7z',
};
const CIRCLE = 'M-3.8 0a3.8 3.8 0 1 0 7.6 0a3.8 3.8 0 1 0 -7.6 0';

/** Repeats a level's colour as a shape, centred on x and y. */
export function LevelShape({ tone, x, y, palette }: { tone: Tone; x: number; y: number; palette: Palette }) {
  const { ink } = palette.tones[tone];
  const paint = tone === 'unknown' ? { fill: 'none', stroke: ink, strokeDasharray: '2 1.5' } : { fill: ink };
  return <path d={SHAPES[tone] ?? CIRCLE} transform={`translate(${x} ${y})`} {...paint} />;
}
