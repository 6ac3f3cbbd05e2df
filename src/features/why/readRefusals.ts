import { sortBy, unique } from '../../model/collections';
import { InputError } from '../../model/errors';
import { formatNumber } from '../../model/text';
import { FORMS } from './forms';
import { PastedText, phrase } from './pastedText';
import type { Refusal, Repeated } from './refusal';
import { leadOf, reasonOf, type Surroundings, timesOf } from './surroundings';

export const MOST_CHARACTERS = 20_000_000;

/** How far from a message the text can still be about it. */
const REACH = 1500;

/** The same for messages that one cause repeats: they differ in the object's name, or in what the log adds. */
function keyOf(refusal: Refusal): string {
  if (refusal.form !== 'request') return JSON.stringify({ ...refusal, reason: undefined });
  const { user, request, names, scopes, isOverruled } = refusal;
  return JSON.stringify([user, request, names.length > 0, scopes, isOverruled]);
}

function merged(found: Repeated[]): Repeated[] {
  const byKey = new Map<string, Repeated>();
  for (const { refusal, times } of found) {
    const key = keyOf(refusal);
    const first = byKey.get(key);
    if (!first) byKey.set(key, { refusal, times });
    else first.times += times;
    if (first?.refusal.form !== 'request' || refusal.form !== 'request') continue;
    first.refusal.names.push(...refusal.names);
    first.refusal.isInformer ||= refusal.isInformer;
  }
  for (const { refusal } of byKey.values()) if (refusal.form === 'request') refusal.names = unique(refusal.names);
  return [...byKey.values()];
}

/** An exec's refusal holds a second one, which a form reads. */
const FORBIDDEN = phrase('is forbidden: (?! exec operation)', 'g');
const KNOWN_START = /^(?:user|violates|unable to v|attempt to|ValidatingAdm|$)/i;

/** The refusals that no form read. Without them, a log could pass for one in which nothing is refused any more. */
function unreadIn(text: PastedText, read: { start: number; end: number }[]): Repeated[] {
  const starts = new Set(read.map(({ start }) => start));
  const lines = new Set(read.flatMap(({ start, end }) => [text.startOfLine(start), text.startOfLine(end - 1)]));
  return Array.from(text.joined.matchAll(FORBIDDEN)).flatMap(({ index, 0: whole }): Repeated[] => {
    const end = index + whole.length;
    if (starts.has(end) || starts.has(end + 1) || lines.has(text.startOfLine(index))) return [];
    const reason = reasonOf({ linesAfter: text.lines(end, Math.min(text.endOfLine(end - 1), end + REACH)) });
    return [{ refusal: { form: 'unread', isCut: KNOWN_START.test(reason ?? ''), reason }, times: 1 }];
  });
}

/** Every refusal in a message, an event or a whole log, in the order in which each first appears. */
export function readRefusals(pasted: string): Repeated[] {
  if (pasted.length > MOST_CHARACTERS)
    throw new InputError(
      `This text is too long: the limit is ${formatNumber(MOST_CHARACTERS)} characters. Give the end of the log.`,
    );
  const text = new PastedText(pasted);
  const { joined } = text;
  const matches = sortBy(
    FORMS.flatMap((form) =>
      Array.from(joined.matchAll(form.pattern), ({ index, 0: whole, groups = {} }) => ({
        form,
        groups,
        whole,
        start: index,
        end: index + whole.length,
      })),
    ),
    ({ start }) => start,
  ).filter(({ start }, index, all) => start !== all[index - 1]?.start);
  const read = matches.flatMap(({ form, groups, whole, start, end }, index) => {
    const [previous, next] = [matches[index - 1]?.end, matches[index + 1]?.start];
    const from = Math.max(previous ?? 0, start - REACH);
    const to = Math.min(next ?? joined.length, end + REACH);
    const around: Surroundings = {
      before: joined.slice(from, start),
      after: joined.slice(end, to),
      linesBefore: [...text.lines(from, start), ...(text.startOfLine(start) === start ? [''] : [])],
      linesAfter: [...(text.endOfLine(end - 1) === end ? [''] : []), ...text.lines(end, to)],
    };
    // A Status in JSON has its message a second time, among its causes and without the object.
    const isEcho = whole === matches[index - 1]?.whole && text.startOfLine(start) < from && !leadOf(around);
    return isEcho ? [] : { refusal: form.read(groups, around), times: timesOf(around) };
  });
  return merged([...read, ...unreadIn(text, matches)]);
}
