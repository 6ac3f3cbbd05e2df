import type { ReactNode } from 'react';
import { unique } from '../../model/collections';
import type { Graph } from '../../model/graph';
import { EDGES, edgeColour, type Palette } from '../palette';
import { iconOf } from './icons';
import type { Layout } from './layout';

export interface LegendEntry {
  text: string;
  width: number;
  /** In a field 16 high. */
  sample: ReactNode;
}

/** Only what the picture holds, from the tables that style it. */
export function legendOf(graph: Graph, { links, tiles, boxes }: Layout, palette: Palette): LegendEntry[] {
  const line = (text: string, colour: string, thickness: number, dash: number[] = []): LegendEntry => ({
    text,
    width: 24,
    sample: <path d="M0 8h24" stroke={colour} strokeWidth={thickness} strokeDasharray={dash.join(' ') || undefined} />,
  });
  const icons = unique([...tiles.map(({ tile }) => tile.icon), ...boxes.map(() => 'Namespace')]).map(iconOf);
  const stack = { width: 15, height: 10, rx: 3, fill: palette.paper, stroke: palette.edge };
  return [
    ...icons.flatMap(({ Icon, meaning }) =>
      meaning ? { text: meaning, width: 14, sample: <Icon y={1} size={14} color={palette.icon} /> } : [],
    ),
    ...(graph.accentMeaning && tiles.some(({ tile }) => tile.accent === 'bad')
      ? [
          {
            text: `red: ${graph.accentMeaning}`,
            width: 10,
            sample: <circle cx={5} cy={8} r={4.5} fill={palette.tones.bad.ink} />,
          },
        ]
      : []),
    ...unique(links.map(({ style }) => style)).map((style) =>
      line(
        (style === 'limited' && graph.limitedMeaning) || (EDGES[style].meaning ?? graph.edgeMeaning),
        edgeColour(style, palette),
        1.5,
        EDGES[style].dash,
      ),
    ),
    ...(links.some(({ weight }) => weight > 1)
      ? [line(`thicker: more ${graph.columns[0]?.noun ?? 'subject'}s`, palette.edge, 4.5)]
      : []),
    ...(tiles.some(({ tile }) => tile.collapsed)
      ? [
          {
            text: 'several, collapsed',
            width: 19,
            sample: (
              <>
                <rect {...stack} x={3} y={4.5} />
                <rect {...stack} x={0.5} y={1.5} />
              </>
            ),
          },
        ]
      : []),
  ];
}

export const Legend = ({ entries }: { entries: LegendEntry[] }) => (
  <ul className="legend" aria-label="Legend">
    {entries.map(({ text, width, sample }) => (
      <li key={text}>
        <svg width={width} height="16" aria-hidden="true">
          {sample}
        </svg>
        {text}
      </li>
    ))}
  </ul>
);
