/** For whole numbers. Setting up `Intl` would add a tenth to the start of every command. */
export const formatNumber = (value: number): string =>
  value < 1000 ? String(value) : String(value).replace(/\B(?=(\d{3})+$)/g, ',');

export const count = (amount: number, one: string, many = `${one}s`): string =>
  `${formatNumber(amount)} ${amount === 1 ? one : many}`;

/** "a, b and 3 more" */
export function listed(items: readonly string[], most = 3, conjunction = 'and'): string {
  if (items.length > most)
    return `${items.slice(0, most).join(', ')} ${conjunction} ${formatNumber(items.length - most)} more`;
  return items.length > 1 ? `${items.slice(0, -1).join(', ')} ${conjunction} ${items.at(-1)}` : (items[0] ?? '');
}

/** Far quicker to rule out than the characters themselves. */
const BEYOND_ASCII = /[^ -~]/;
const INVISIBLE = /[\p{Cc}\p{Cs}\p{Bidi_Control}\u200b\u2028\u2029\ufeff\ufffe\uffff]/gu;

/** Spells out characters that could break a line, drive a terminal or reorder the text around them. */
export const escapeControls = (text: string): string =>
  BEYOND_ASCII.test(text)
    ? text.replace(INVISIBLE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`)
    : text;

/** One pass over what may be megabytes of JSON. Only what is not plain ASCII needs a closer look. */
export const escapeControlsInLines = (text: string): string => text.replace(/[^\n -~]+/g, escapeControls);

export const formatTime = (isoTime: string): string => `${isoTime.slice(0, 10)} ${isoTime.slice(11, 16)} UTC`;

export const after = (text: string, prefix: string): string | undefined =>
  text.startsWith(prefix) ? text.slice(prefix.length) : undefined;

export const words = (text: string): string[] => text.match(/\S+/g) ?? [];
