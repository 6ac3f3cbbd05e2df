const ENTITIES: Record<string, string> = { quot: '"', '#34': '"', '#39': "'", '#x27': "'", lt: '<', gt: '>', amp: '&' };

// biome-ignore lint/suspicious/noControlCharactersInRegex: a terminal's colours start with one
const COLOURS = /(?:\x1b|\\u001b)\[[\d;]{0,30}[mK]/g;

/** Takes off what JSON, YAML, HTML, a chat program and a terminal's colours put around a message. */
const unescaped = (text: string): string =>
  text
    .replace(/\r\n?/g, '\n')
    .replace(COLOURS, '')
    .replace(/\\\n {2,80}(?:\\( ))?/g, '$1')
    .replace(/\\{1,8}u([\da-f]{4})/gi, (whole, code: string) =>
      /^00[01]/.test(code) ? whole : String.fromCharCode(Number.parseInt(code, 16)),
    )
    .replace(/&(quot|#34|#39|#x27|lt|gt|amp);/g, (_, name: string) => ENTITIES[name] ?? '')
    .replace(/[“”„]/g, '"')
    .replace(/[‘’]/g, "'")
    .replace(/[\t\u00a0]/g, ' ');

/** Without its indentation, padding and frame. One space may be the message's own, so it stays. */
function unframed(line: string): string {
  const inner = line.replace(/^ {0,80}[│┃|>] ?/, '').replace(/[│┃]$/, '  ');
  const words = inner.trim();
  return `${/^ \S/.test(inner) ? ' ' : ''}${words}${/\S $/.test(inner) ? ' ' : ''}`.replace(/ {2,}/g, ' ');
}

/**
 * Pasted text with its lines joined, since a terminal breaks a line in the middle of a word and other programs break it
 * at a space that they drop. A pattern therefore takes every space as optional.
 */
export class PastedText {
  readonly joined: string;
  /** Where each line starts in `joined`. */
  private readonly starts: number[] = [];

  constructor(text: string) {
    const bare = unescaped(text).split('\n').map(unframed).join('\n');
    // A line can end between a quote and its backslashes.
    const lines = bare
      .replace(/\\[\\\n]{0,16}["/]/g, (whole) => whole.replaceAll('\\', ''))
      .split('\n')
      .filter(Boolean);
    let offset = 0;
    for (const line of lines) {
      this.starts.push(offset);
      offset += line.length;
    }
    this.joined = lines.join('');
  }

  private lineAt(offset: number): number {
    let [low, high] = [0, this.starts.length - 1];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if ((this.starts[middle] ?? 0) <= offset) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  startOfLine(offset: number): number {
    return this.starts[this.lineAt(offset)] ?? 0;
  }

  endOfLine(offset: number): number {
    return this.starts[this.lineAt(offset) + 1] ?? this.joined.length;
  }

  /** A part of the text, as the lines that it was pasted in. */
  lines(from: number, to: number): string[] {
    const parts: string[] = [];
    for (let at = from; at < Math.min(to, this.joined.length); at = this.endOfLine(at))
      parts.push(this.joined.slice(at, Math.min(to, this.endOfLine(at))));
    return parts;
  }
}

/** A pattern for joined lines: each space in it is optional. */
export const phrase = (source: string, flags = ''): RegExp => new RegExp(source.replaceAll(' ', ' ?'), flags);
