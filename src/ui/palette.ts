import type { EdgeStyle } from '../model/graph';
import type { Tone } from '../model/view';

/** Pictures are drawn outside the page's styles, so they have their colours here. */
export interface Palette {
  paper: string;
  card: string;
  /** Of a namespace's box. */
  box: string;
  icon: string;
  line: string;
  edge: string;
  text: string;
  muted: string;
  accent: string;
  tones: Record<Tone, { ink: string; fill: string }>;
}

const tones = (...pairs: string[]) =>
  Object.fromEntries(
    (['good', 'warn', 'bad', 'info', 'muted', 'unknown'] as const).map((tone, index) => {
      const [ink = '', fill = ''] = pairs[index]?.split(' ') ?? [];
      return [tone, { ink, fill }];
    }),
  ) as Palette['tones'];

export const LIGHT: Palette = {
  paper: '#ffffff',
  card: '#f8f9fc',
  box: '#f0f2f8',
  icon: '#3b6bb5',
  line: '#cfd4e0',
  edge: '#97a0b5',
  text: '#171a26',
  muted: '#565e73',
  accent: '#4338ca',
  tones: tones(
    '#11633a #e3f6ea',
    '#7c4a03 #fdf1d7',
    '#a51d2d #fde7e9',
    '#3730a3 #e9eafd',
    '#4b5367 #eceef4',
    '#4b5367 #ffffff',
  ),
};

export const DARK: Palette = {
  paper: '#171a24',
  card: '#202431',
  box: '#222736',
  icon: '#8fb4f0',
  line: '#414860',
  edge: '#78819b',
  text: '#e9ebf3',
  muted: '#a3abc0',
  accent: '#a5adff',
  tones: tones(
    '#7fe0a6 #14301f',
    '#f6c968 #382a0c',
    '#ffa3ab #40171c',
    '#bcc2ff #262a55',
    '#b4bbcd #2a2f3e',
    '#b4bbcd #171a24',
  ),
};

/** Draws the edges and writes the legend, so that the two cannot drift apart. */
export const EDGES: Record<EdgeStyle, { meaning?: string; dash: number[]; tone?: Tone }> = {
  plain: { dash: [] },
  unseen: { meaning: 'not seen by the label syncer', dash: [7, 4], tone: 'bad' },
  limited: { meaning: 'a limited grant', dash: [7, 4] },
  added: { meaning: 'access that is gained', dash: [], tone: 'warn' },
  removed: { meaning: 'access that is lost', dash: [7, 4], tone: 'info' },
  leaving: { meaning: 'the Seed that a migration leaves', dash: [7, 4], tone: 'warn' },
};

export const edgeColour = (style: EdgeStyle, palette: Palette): string => {
  const { tone } = EDGES[style];
  return tone ? palette.tones[tone].ink : palette.edge;
};
