import { type Cell, cellDetail, cellText, type TablePage } from '../model/view';
import { LIGHT } from './palette';
import { type Drawing, LINE, SMALL, STRONG, svgText, type Type, widthOf, wrap } from './picture';

const PAD = 10;
const WIDEST = 380;
const PLAIN: Type = { size: 13 };

const typeOf = ({ tone }: Cell) => (tone ? STRONG : PLAIN);

export function drawTable({ columns, rows }: TablePage): Drawing {
  const grid: Cell[][] = [
    columns.map(({ title, parts }) => ({ text: parts?.name ?? title, sub: parts?.note.text, tone: 'muted' })),
    ...rows.map(({ cells }) =>
      cells.map((cell) => (cell.text ? { ...cell, sub: cellDetail(cell) } : { text: cellText(cell) })),
    ),
  ];
  const widths = columns.map((_, index) => {
    const needs = grid
      .map((cells) => cells[index] ?? { text: '' })
      .map((cell) => Math.max(widthOf(cell.text, typeOf(cell)), widthOf(cell.sub ?? '', SMALL)));
    return (
      Math.ceil(
        Math.min(
          WIDEST,
          needs.reduce((a, b) => Math.max(a, b), 0),
        ),
      ) +
      2 * PAD +
      1
    );
  });
  const parts: string[] = [];
  let y = 0;
  for (const cells of grid) {
    const wrapped = cells.map((cell, index) => {
      const inner = (widths[index] ?? 0) - 2 * PAD;
      return { cell, text: wrap(cell.text, typeOf(cell), inner), sub: cell.sub ? wrap(cell.sub, SMALL, inner) : [] };
    });
    const height = Math.max(...wrapped.map(({ text, sub }) => text.length + sub.length)) * LINE + 14;
    let x = 0;
    for (const [index, { cell, text, sub }] of wrapped.entries()) {
      const tone = cell.tone && LIGHT.tones[cell.tone];
      parts.push(
        `<rect x="${x}" y="${y}" width="${widths[index]}" height="${height}" fill="${tone?.fill ?? LIGHT.paper}" stroke="${LIGHT.line}"/>`,
        svgText(text, x + PAD, y + 6, typeOf(cell), tone?.ink ?? LIGHT.text),
        svgText(sub, x + PAD, y + 7 + text.length * LINE, SMALL, LIGHT.muted),
      );
      x += widths[index] ?? 0;
    }
    y += height;
  }
  return { width: widths.reduce((a, b) => a + b, 0), height: y, body: parts.join('') };
}
