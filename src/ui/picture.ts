import { cached } from '../model/collections';
import { escapeControls } from '../model/text';
import { type Caption, captionLines } from '../model/view';
import { LIGHT } from './palette';

/** An export carries the app's font, for the viewers that take it. */
const FONT = 'Inter, Helvetica, Arial, sans-serif';

/** Text cannot be measured before this. */
export const fontLoaded: Promise<unknown> = document.fonts.load(`13px ${FONT}`).catch(() => undefined);

export interface Type {
  size: number;
  weight?: number;
}

export const SMALL: Type = { size: 12 };
export const MEDIUM: Type = { size: 13, weight: 560 };
export const STRONG: Type = { size: 13, weight: 660 };
export const LINE = 16;

const ruler = document.createElement('canvas').getContext('2d');
const MOST_MEASURED = 20_000;
const measured = new Map<string, number>();
void fontLoaded.then(() => measured.clear());

export function widthOf(text: string, { size, weight = 400 }: Type): number {
  if (!ruler) return text.length * size * 0.6;
  if (measured.size > MOST_MEASURED) measured.clear();
  return cached(measured, `${weight} ${size} ${text}`, () => {
    ruler.font = `${weight} ${size}px ${FONT}`;
    return ruler.measureText(text).width;
  });
}

/** Breaks after spaces and punctuation, and inside a word only if it must. A picture has no tooltip, so nothing is cut. */
export function wrap(text: string, type: Type, width: number): string[] {
  if (widthOf(escapeControls(text), type) <= width) return [escapeControls(text)];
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
  { size, weight }: Type,
  colour: string,
  lineHeight = LINE,
): string =>
  lines
    .map(
      (line, index) =>
        `<text x="${x}" y="${top + index * lineHeight + size}" font-size="${size}"${weight ? ` font-weight="${weight}"` : ''} fill="${colour}">${escapeXml(line)}</text>`,
    )
    .join('');

export interface Drawing {
  width: number;
  height: number;
  body: string;
}

export async function svgOf({ width, height, body }: Drawing): Promise<string> {
  const font = await import('@fontsource-variable/inter/files/inter-latin-wght-normal.woff2?inline');
  const style = `<style>@font-face{font-family:Inter;font-weight:100 900;src:url(${font.default})}</style>`;
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" font-family="${FONT}">${style}${body}</svg>`;
}

const MARGIN = 28;
const TITLE: Type = { size: 20, weight: 680 };

const HEADING: Type = { size: 15, weight: 660 };

/** Drawings below each other, each under a heading. */
export function stacked(sections: { title: string; drawing: Drawing }[]): Drawing {
  let height = 0;
  const parts = sections.map(({ title, drawing }) => {
    const top = height && height + MARGIN;
    height = top + MARGIN + drawing.height;
    const heading = svgText([escapeControls(title)], 0, top, HEADING, LIGHT.text);
    return `${heading}<g transform="translate(0 ${top + MARGIN})">${drawing.body}</g>`;
  });
  return { width: Math.max(...sections.map(({ drawing }) => drawing.width)), height, body: parts.join('') };
}

/** A drawing with its caption above, on opaque white. */
export function framed(drawing: Drawing, caption: Caption): Drawing {
  const inner = Math.ceil(Math.max(drawing.width, 720));
  const title = wrap(caption.title, TITLE, inner);
  const notes = captionLines(caption).flatMap((line) => wrap(line, { size: 13 }, inner));
  const notesTop = MARGIN + title.length * 26 + 4;
  const top = notesTop + notes.length * 18 + 20;
  const [width, height] = [inner + 2 * MARGIN, Math.ceil(top + drawing.height + 2 * MARGIN)];
  const parts = [
    `<title>${escapeXml(escapeControls(caption.title))}</title><rect width="${width}" height="${height}" fill="${LIGHT.paper}"/>`,
    svgText(title, MARGIN, MARGIN, TITLE, LIGHT.text, 26),
    svgText(notes, MARGIN, notesTop, { size: 13 }, LIGHT.muted, 18),
    `<g transform="translate(${MARGIN} ${top})">${drawing.body}</g>`,
    svgText(['Grantmap'], width - MARGIN - widthOf('Grantmap', STRONG), height - 32, STRONG, LIGHT.accent),
  ];
  return { width, height, body: parts.join('') };
}

const SCALE = 2;

export async function pngOf(drawing: Drawing): Promise<Blob> {
  const image = Object.assign(new Image(), {
    src: `data:image/svg+xml;charset=utf-8,${encodeURIComponent(await svgOf(drawing))}`,
  });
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
