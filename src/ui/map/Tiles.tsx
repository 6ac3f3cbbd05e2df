import { Ban } from 'lucide-react';
import { groupBy } from '../../model/collections';
import { count, escapeControls, formatNumber } from '../../model/text';
import { levelTone } from '../../model/view';
import { keyed } from '../content';
import type { Palette } from '../palette';
import { SMALL, widthOf, wrap } from '../picture';
import { chipSuffix, nameLines, PADDING, type PlacedNamespace, ROW } from './layout';
import { crossOf, LevelShape, MARK_STYLES, paintOf, squareOf } from './marks';

interface Props {
  placed: PlacedNamespace;
  palette: Palette;
}

function Outline({ placed: { tile, region, width, height }, palette, radius }: Props & { radius: number }) {
  const paint = paintOf(region.tone, tile.mark, 'cards', palette);
  return <rect x={0.5} y={0.5} width={width - 1} height={height - 1} rx={radius} {...paint} />;
}

function MarkIcon({ placed: { tile, region, width }, palette, y }: Props & { y: number }) {
  const { Icon } = MARK_STYLES[tile.mark];
  const { ink } = palette.tones[tile.mark === 'broken' ? 'bad' : tile.mark === 'uncertain' ? 'unknown' : region.tone];
  return Icon && <Icon x={width - PADDING - 13} y={y} size={14} color={ink} />;
}

const BULLET_ROOM = 15;

/** As many as fit below `top`, and a count of the rest. */
function Workloads({ placed: { tile, width, height }, palette, top }: Props & { top: number }) {
  const { workloads = [], name: namespace } = tile;
  const floor = height - PADDING + 3;
  const room = width - 2 * PADDING - BULLET_ROOM;
  // Long names need not repeat the namespace's, which stands just above.
  const prefix = `${namespace}-`;
  const isShortened = workloads.some(({ name }) => name.startsWith(prefix) && widthOf(name, SMALL) > room);
  const rows = [];
  let y = top;
  for (const [index, { key, name, level, isRejected }] of workloads.entries()) {
    const lines = wrap(isShortened && name.startsWith(prefix) ? `…${name.slice(prefix.length)}` : name, SMALL, room);
    if (y + (lines.length + (index < workloads.length - 1 ? 1 : 0)) * ROW > floor) break;
    rows.push(
      <g key={key} transform={`translate(${PADDING} ${y})`}>
        {isRejected ? (
          <Ban x={-1} y={2} size={12} color={palette.tones.bad.ink} />
        ) : (
          <LevelShape tone={levelTone(level)} x={5} y={8} palette={palette} />
        )}
        {keyed(
          lines.map((line, row) => (
            <text key={line} x={BULLET_ROOM} y={12 + row * (ROW - 1)} fill={palette.text}>
              {line}
            </text>
          )),
        )}
      </g>,
    );
    y += lines.length * (ROW - 1) + 4;
  }
  const rest = workloads.length - rows.length;
  return (
    <>
      {rows}
      {rest > 0 && y + ROW <= floor + 4 && (
        <text x={PADDING} y={y + 12} fill={palette.muted}>
          {rows.length ? `+ ${formatNumber(rest)} more` : count(rest, 'workload')}
        </text>
      )}
    </>
  );
}

export function MapCard({ placed, palette }: Props) {
  const { region, tile } = placed;
  const lines = nameLines(placed);
  const levelTop = PADDING - 1 + lines.length * ROW;
  return (
    <>
      <Outline placed={placed} palette={palette} radius={7} />
      {keyed(
        lines.map((line, row) => (
          <text key={line} x={PADDING} y={PADDING + 11 + row * ROW} fontSize={13} fontWeight={600} fill={palette.text}>
            {line}
          </text>
        )),
      )}
      <text x={PADDING} y={levelTop + 12} fontWeight={500} fill={palette.tones[region.tone].ink}>
        {tile.enforced}
      </text>
      <text
        x={PADDING}
        y={levelTop + ROW + 12}
        fontWeight={tile.differs ? 600 : undefined}
        fill={tile.differs ? palette.text : palette.muted}
      >
        {tile.shouldGet ? `should get ${tile.shouldGet}` : 'no level suggested'}
      </text>
      <MarkIcon placed={placed} palette={palette} y={levelTop + 1} />
      <Workloads placed={placed} palette={palette} top={levelTop + 2 * ROW + 4} />
    </>
  );
}

export function Chip({ placed, palette }: Props) {
  return (
    <>
      <Outline placed={placed} palette={palette} radius={5} />
      <text x={PADDING - 2} y={placed.height / 2 + 4} fill={palette.text}>
        {escapeControls(placed.tile.name)}
        <tspan fill={palette.muted}>{chipSuffix(placed.tile)}</tspan>
      </text>
      <MarkIcon placed={placed} palette={palette} y={placed.height / 2 - 7} />
    </>
  );
}

/** One path for all cells that look alike: ten thousand elements would stall the page. */
export function Cells({ tiles, palette }: { tiles: PlacedNamespace[]; palette: Palette }) {
  const alike = groupBy(tiles, ({ region, tile }) => `${region.id}/${tile.mark}`);
  const broken = tiles.filter(({ tile }) => tile.mark === 'broken');
  return (
    <>
      {Array.from(alike, ([id, same]) => {
        const { region, tile } = same[0] as PlacedNamespace;
        return <path key={id} d={same.map(squareOf).join('')} {...paintOf(region.tone, tile.mark, 'cells', palette)} />;
      })}
      <path d={broken.map(crossOf).join('')} stroke={palette.tones.bad.ink} fill="none" />
    </>
  );
}
