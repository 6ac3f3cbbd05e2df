import { memo } from 'react';
import type { Palette } from '../palette';
import { FONT } from '../picture';
import { cardArt, FADED, headingArt, type TextLine } from './cardArt';
import type { Layout, PlacedCard } from './layout';

const texts = (lines: TextLine[]) =>
  lines.map(({ text, x, top, type, colour }) => (
    <text
      key={`${x} ${top}`}
      x={x}
      y={top + type.size}
      fontSize={type.size}
      fontWeight={type.isBold ? 'bold' : undefined}
      fill={colour}
    >
      {text}
    </text>
  ));

const CardFace = memo(({ placed, palette }: { placed: PlacedCard; palette: Palette }) => {
  const art = cardArt(placed, palette);
  return (
    <>
      <rect {...art.box} strokeDasharray={art.dashes} />
      {texts(art.texts)}
    </>
  );
});

/** Lies over the canvas. As real text, cards are sharp at any zoom, can be searched, and draw far faster than as images. */
export function Cards({ layout, palette, lit }: { layout: Layout; palette: Palette; lit: Set<string> | undefined }) {
  return (
    <svg className="cards" viewBox={`0 0 ${layout.width} ${layout.height}`} fontFamily={FONT} aria-hidden="true">
      {texts(headingArt(layout, palette))}
      {layout.cards.map((placed) => (
        <g
          key={placed.card.id}
          transform={`translate(${placed.x} ${placed.y})`}
          opacity={lit?.has(placed.card.id) === false ? FADED : undefined}
        >
          <CardFace placed={placed} palette={palette} />
        </g>
      ))}
    </svg>
  );
}
