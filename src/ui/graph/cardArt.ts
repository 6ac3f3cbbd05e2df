import type { Palette } from '../palette';
import { LINE, SMALL, STRONG, type Type } from '../picture';
import { CARD_PAD, type Layout, type PlacedCard } from './layout';

export const FADED = 0.3;

export interface TextLine {
  text: string;
  x: number;
  top: number;
  type: Type;
  colour: string;
}

/** How a card looks, on screen and in exports alike. */
export function cardArt({ card, width, height, lines }: PlacedCard, palette: Palette) {
  const tone = card.tone && palette.tones[card.tone];
  const isDashed = card.isCollapsed || card.tone === 'unknown';
  const block = (texts: string[], top: number, type: Type, colour: string): TextLine[] =>
    texts.map((text, index) => ({ text, x: CARD_PAD, top: top + index * LINE, type, colour: tone?.ink ?? colour }));
  const nameTop = 4 + lines.kind.length * LINE;
  return {
    box: {
      x: 0.5,
      y: 0.5,
      width: width - 1,
      height: height - 1,
      rx: 7,
      fill: tone?.fill ?? palette.card,
      stroke: tone?.ink ?? (isDashed ? palette.edge : palette.line),
    },
    dashes: isDashed ? '4 3' : 'none',
    texts: [
      ...block(lines.kind, 5, SMALL, palette.muted),
      ...block(lines.name, nameTop, STRONG, palette.text),
      ...block(lines.sub, nameTop + 1 + lines.name.length * LINE, SMALL, palette.muted),
    ],
  };
}

export const headingArt = ({ headings }: Layout, palette: Palette): TextLine[] =>
  headings.map(({ text, x }) => ({ text, x, top: 0, type: STRONG, colour: palette.muted }));
