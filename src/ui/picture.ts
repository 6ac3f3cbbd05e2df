import { escapeControls } from '../model/text';
import { type Caption, captionLines, type EdgeStyle } from '../model/view';
import { EDGES, edgeColour, LIGHT } from './palette';

/** A font that every viewer has, so that the text fits its card wherever the picture goes. */
export const FONT = 'Helvetica, Arial, sans-serif';

export interface Type {
  size: number;
  isBold?: boolean;
}

export const SMALL: Type = { size: 12 };
export const STRONG: Type = { size: 13, isBold: true };
export const LINE = 16;

const ruler = document.createElement('canvas').getContext('2d');

export function widthOf(text: string, { size, isBold }: Type): number {
  if (!ruler) return text.length * size * 0.6;
  ruler.font = `${isBold ? 'bold ' : ''}${size}px ${FONT}`;
  return ruler.measureText(text).width;
}

/** Breaks after spaces and punctuation, and inside a word only if it must. A picture has no tooltip, so nothing is cut. */
export function wrap(text: string, type: Type, width: number): string[] {
  const split = (words: string[], at: RegExp) =>
    words.flatMap((word) => (widthOf(word.trimEnd(), type) > width ? word.split(at) : word));
  const pieces = [/(?<= )/, /(?<=[:/])/, /(?<=[.\-@_])/, /(?:)/u].reduce(split, [escapeControls(text)]);
  const lines = [''];
  for (const piece of pieces) {
    const line = lines.at(-1) ?? '';
    if (line && widthOf((line + piece).trimEnd(), type) > width) lines.push(piece);
    else lines[lines.length - 1] = line + piece;
  }
  return lines.map((line) => line.trimEnd());
}

const escapeXml = (text: string) => text.replace(/[<>&"']/g, (character) => `&#${character.charCodeAt(0)};`);

/** `top` is the top of the first line. */
export const svgText = (
  lines: string[],
  x: number,
  top: number,
  { size, isBold }: Type,
  colour: string,
  lineHeight = LINE,
): string =>
  lines
    .map(
      (line, index) =>
        `<text x="${x}" y="${top + index * lineHeight + size}" font-size="${size}"${isBold ? ' font-weight="bold"' : ''} fill="${colour}">${escapeXml(line)}</text>`,
    )
    .join('');

export interface Drawing {
  width: number;
  height: number;
  body: string;
}

export const svgOf = ({ width, height, body }: Drawing): string =>
  `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" font-family="${FONT}">${body}</svg>`;

const svgUrl = (drawing: Drawing): string => `data:image/svg+xml;charset=utf-8,${encodeURIComponent(svgOf(drawing))}`;

export const svgStroke = (style: EdgeStyle, colour: string): string =>
  `fill="none" stroke="${colour}" stroke-width="1.5" stroke-dasharray="${EDGES[style].dash.join(' ') || 'none'}"`;

const MARGIN = 28;
const TITLE: Type = { size: 20, isBold: true };

/** A drawing with its caption above and its legend below, on opaque white. */
export function framed(drawing: Drawing, caption: Caption, legend: EdgeStyle[] = []): Drawing {
  const inner = Math.ceil(Math.max(drawing.width, 720));
  const title = wrap(caption.title, TITLE, inner);
  const notes = captionLines(caption).flatMap((line) => wrap(line, { size: 13 }, inner));
  const notesTop = MARGIN + title.length * 26 + 4;
  const top = notesTop + notes.length * 18 + 20;
  const legendTop = top + drawing.height + 16;
  const entries = legend.map((style, index) => {
    const y = legendTop + index * 18;
    return `<path d="M${MARGIN} ${y + 8}h28" ${svgStroke(style, edgeColour(style, LIGHT))}/>${svgText([EDGES[style].meaning], MARGIN + 36, y, SMALL, LIGHT.muted)}`;
  });
  const [width, height] = [inner + 2 * MARGIN, Math.ceil(legendTop + Math.max(legend.length, 1) * 18 + MARGIN / 2)];
  const parts = [
    `<title>${escapeXml(escapeControls(caption.title))}</title><rect width="${width}" height="${height}" fill="${LIGHT.paper}"/>`,
    svgText(title, MARGIN, MARGIN, TITLE, LIGHT.text, 26),
    svgText(notes, MARGIN, notesTop, { size: 13 }, LIGHT.muted, 18),
    `<g transform="translate(${MARGIN} ${top})">${drawing.body}</g>`,
    ...entries,
    svgText(['Grantmap'], width - MARGIN - widthOf('Grantmap', STRONG), height - 32, STRONG, LIGHT.accent),
  ];
  return { width, height, body: parts.join('') };
}

const SCALE = 2;

export async function pngOf(drawing: Drawing): Promise<Blob> {
  const image = Object.assign(new Image(), { src: svgUrl(drawing) });
  await image.decode();
  const canvas = Object.assign(document.createElement('canvas'), {
    width: drawing.width * SCALE,
    height: drawing.height * SCALE,
  });
  canvas.getContext('2d')?.drawImage(image, 0, 0, canvas.width, canvas.height);
  const png = await new Promise<Blob | null>((resolve) => canvas.toBlob(resolve));
  if (!png) throw new Error('the picture is too large for a PNG. Export it as SVG, or filter it.');
  return png;
}
