import { unique } from './collections';
import { USUAL_VERBS } from './questionWords';

export interface Vocabulary {
  verbs: string[];
  resources: string[];
  /** Such as pods/exec. */
  withSubresources: string[];
  subresources: string[];
  namespaces: string[];
}

export interface Completion {
  word: string;
  /** What sort of word it is. */
  noun: string;
  /** The line once it is chosen. */
  line: string;
}

const MOST = 8;

function expected(before: string[], start: string, known: Vocabulary): [noun: string, words: string[]] {
  const last = before.at(-1) ?? '';
  const isVerb = (word: string) => [...USUAL_VERBS, ...known.verbs].includes(word.split(',')[0] ?? '');
  if (['in', '-n', '--namespace', 'namespace'].includes(last)) return ['namespace', known.namespaces];
  if (['subresource', '--subresource'].includes(last)) return ['subresource', known.subresources];
  if (isVerb(last)) return ['resource', start.indexOf('/') > 0 ? known.withSubresources : known.resources];
  const isName = ['as', '--as', '--as-group', 'group', 'groups', 'named'].includes(last) || before.join() === 'can';
  return ['verb', before.some(isVerb) || isName || !start ? [] : known.verbs];
}

/** The words that the end of a line could become. A word that is whole needs none. */
export function completeQuestion(line: string, known: Vocabulary): Completion[] {
  const before = line.toLowerCase().split(/\s+/);
  const start = before.pop() ?? '';
  const [noun, words] = expected(before.filter(Boolean), start, known);
  if (words.includes(start)) return [];
  const kept = line.replace(/\S*$/, '');
  return unique([
    ...words.filter((word) => word.startsWith(start)),
    ...words.filter((word) => start.length > 2 && word.includes(start)),
  ])
    .filter((word) => !/[\s"']/.test(word))
    .slice(0, MOST)
    .map((word) => ({ word, noun, line: `${kept}${word} ` }));
}
