import { type KeyboardEvent, memo } from 'react';
import { groupBy, unique } from '../../model/collections';
import type { Card, Route } from '../../model/graph';
import { count, escapeControls } from '../../model/text';
import { EDGES, edgeColour, type Palette } from '../palette';
import { LINE, MEDIUM, SMALL, STRONG, widthOf, wrap } from '../picture';
import { arrowOf, middleOf, svgPathOf, thicknessOf } from './curves';
import { iconOf } from './icons';
import type { Layout, PlacedLink, PlacedTile, Point } from './layout';
import { litBy } from './selection';
import { Text } from './Text';
import { boxTitle, TILE, type Tile } from './tiles';

interface Props {
  layout: Layout;
  palette: Palette;
  /** The selected routes. */
  routes: Route[];
  selected?: string;
  /** Makes the cards buttons. */
  onPick?(id: string): void;
}

const FADED = 0.3;
/** More lit edges than this are not named, since their labels would cover each other. */
const MOST_NAMED = 3;
const WIDEST_LABEL = 130;

const TileFace = memo(
  ({
    placed: { tile, text, width, height },
    palette,
    isLit,
  }: {
    placed: PlacedTile;
    palette: Palette;
    isLit: boolean;
  }) => {
    const tone = tile.tone && palette.tones[tile.tone];
    const { Icon } = iconOf(tile.icon);
    const frame = {
      width,
      height,
      rx: 7,
      fill: tone?.fill ?? palette.paper,
      stroke: tone?.ink ?? palette.line,
      strokeOpacity: tone ? 0.45 : 1,
    };
    const lit = isLit && { stroke: palette.accent, strokeOpacity: 1, strokeWidth: 1.5 };
    const faint = tone?.ink ?? palette.muted;
    return (
      <>
        {tile.collapsed && <rect {...frame} x={3} y={3} />}
        <rect className="frame" {...frame} {...lit} strokeDasharray={tile.tone === 'unknown' ? '4 3' : undefined} />
        <Icon
          x={TILE.pad}
          y={6.5}
          size={15}
          color={tone?.ink ?? (tile.accent ? palette.tones[tile.accent].ink : palette.icon)}
        />
        <Text lines={text.name} x={TILE.text} top={6.5} type={MEDIUM} colour={tone?.ink ?? palette.text} />
        {text.aside && (
          <Text lines={[text.aside]} x={width - TILE.pad} top={6.5} type={SMALL} colour={faint} anchor="end" />
        )}
        {text.below.length > 0 && (
          <Text lines={text.below} x={TILE.text} top={6 + text.name.length * LINE} type={SMALL} colour={faint} />
        )}
      </>
    );
  },
);

function Label({
  text,
  at,
  width,
  colour,
  palette,
  hasFrame,
}: {
  text: string;
  at: Point;
  width: number;
  colour: string;
  palette: Palette;
  hasFrame?: boolean;
}) {
  const lines = wrap(text, SMALL, width);
  const half = Math.max(...lines.map((line) => widthOf(line, SMALL))) / 2 + (hasFrame ? 8 : 3);
  const height = lines.length * LINE + (hasFrame ? 4 : 0);
  return (
    <>
      <rect
        x={at.x - half}
        y={at.y - height / 2}
        width={2 * half}
        height={height}
        rx={hasFrame ? 10 : 4}
        fill={palette.paper}
        stroke={hasFrame ? colour : undefined}
      />
      <Text
        lines={lines}
        x={at.x}
        top={at.y - (lines.length * LINE) / 2}
        type={SMALL}
        colour={colour}
        anchor="middle"
      />
    </>
  );
}

/** The cards on some edges that the selected routes, or else all, pass. */
function cardsOn(links: PlacedLink[], routes: Route[], matches: (card: Card) => unknown): Card[] {
  const isPassed = ({ id }: Card) => !routes.length || routes.some(({ cards }) => cards.includes(id));
  return unique(links.flatMap(({ through }) => through.filter((card) => matches(card) && isPassed(card))));
}

const nameOf = (cards: Card[], noun: string) => {
  const names = unique(cards.map(({ name }) => name));
  return names.length > 1 ? count(names.length, noun) : names[0];
};

const spoken = ({ name, note, cards: [card], members }: Tile) =>
  escapeControls([!members && card?.kind, name, note, members && 'collapsed'].filter(Boolean).join(', '));

/** Draws a layout, on the screen and in exports alike. */
export const Scene = memo(({ layout, palette, routes, selected, onPick }: Props) => {
  const lit = litBy(layout, routes);
  const opacityOf = (id: string) => (lit?.has(id) === false ? FADED : undefined);
  const litLinks = layout.links.filter(({ id }) => lit?.has(id));
  const bySource = groupBy(layout.links, ({ from }) => from);
  const named = litLinks.flatMap((link) => {
    const text = nameOf(
      cardsOn([link], routes, ({ asEdge, icon }) => asEdge === 'plain' && icon.endsWith('Binding')),
      'binding',
    );
    return text ? [{ link, text }] : [];
  });
  const asButton = (tile: Tile) =>
    onPick && {
      role: 'button',
      tabIndex: 0,
      'aria-label': spoken(tile),
      'aria-pressed': tile.id === selected,
      onKeyDown(event: KeyboardEvent) {
        if (event.key !== 'Enter' && event.key !== ' ') return;
        event.preventDefault();
        onPick(tile.id);
      },
    };
  const Folder = iconOf('Namespace').Icon;
  return (
    <>
      {layout.headings.map(({ text, x }) => (
        <Text key={x} lines={[text]} x={x + 2} top={0} type={{ ...STRONG, size: 12 }} colour={palette.muted} />
      ))}
      {layout.boxes.map(({ name, x, y, width, height }) => (
        <g key={`${x} ${y}`} transform={`translate(${x} ${y})`}>
          <rect width={width} height={height} rx={9} fill={palette.box} />
          <Folder x={8} y={5} size={13} color={palette.muted} />
          <Text lines={boxTitle(name, width)} x={26} top={3.5} type={SMALL} colour={palette.muted} />
        </g>
      ))}
      {[...layout.links.filter((link) => !litLinks.includes(link)), ...litLinks].map((link) => {
        const colour = lit?.has(link.id) && link.style === 'plain' ? palette.accent : edgeColour(link.style, palette);
        return (
          <g key={link.id} className="edge" opacity={opacityOf(link.id)}>
            <path
              d={svgPathOf(link)}
              fill="none"
              stroke={colour}
              strokeWidth={thicknessOf(link)}
              strokeDasharray={EDGES[link.style].dash.join(' ') || undefined}
            />
            <path d={arrowOf(link)} fill={colour} />
          </g>
        );
      })}
      {layout.lanes.map(({ text, links, ...at }) => (
        <g key={`${at.x} ${at.y}`} opacity={lit && !links.some((id) => lit.has(id)) ? FADED : undefined}>
          <Label text={text} at={at} width={Number.POSITIVE_INFINITY} colour={palette.muted} palette={palette} />
        </g>
      ))}
      {layout.tiles.map((placed) => {
        const { tile, x, y, width, height, stub } = placed;
        const isLit = Boolean(lit?.has(tile.id));
        const technique = nameOf(
          cardsOn(bySource.get(tile) ?? [], isLit ? routes : [], ({ asEdge }) => asEdge === 'labelled'),
          'method',
        );
        return (
          <g key={tile.id} transform={`translate(${x} ${y})`} opacity={opacityOf(tile.id)}>
            <g className="card" {...asButton(tile)}>
              <TileFace placed={placed} palette={palette} isLit={isLit} />
            </g>
            {technique && (
              <Label
                text={technique}
                at={{ x: width + stub / 2 + 3, y: height / 2 }}
                width={stub - 12}
                colour={isLit ? palette.accent : palette.muted}
                palette={palette}
              />
            )}
          </g>
        );
      })}
      {named.length <= MOST_NAMED &&
        named.map(({ link, text }) => (
          <Label
            key={link.id}
            text={text}
            at={middleOf(link)}
            width={WIDEST_LABEL}
            colour={palette.accent}
            palette={palette}
            hasFrame
          />
        ))}
    </>
  );
});
