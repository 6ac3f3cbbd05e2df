import { InputError } from './errors';
import { joinGroups, PRESET_PHRASES, quoted, splitWords, USUAL_VERBS, type Word } from './questionWords';
import { listed } from './text';
import type { Params } from './view';

// A question on one line, as people say it or give it to kubectl, and the parameters of the address that it stands for.

export const QUESTION_KEYS = ['preset', 'verb', 'resource', 'subresource', 'name', 'namespace', 'as', 'groups'];

/** The question among the parameters of an address. */
export const questionIn = (params: Params): Params =>
  Object.fromEntries(QUESTION_KEYS.flatMap((key) => (params[key] ? [[key, params[key]]] : [])));

/** Words that say what the next word is. Of two that start alike, the longer comes first. */
const CLAUSES: [key: string, openings: string[]][] = [
  ['group', ['--as-group', 'in group', 'in the group', 'as group', 'as a member of']],
  ['groups', ['in groups', 'in the groups', 'as groups']],
  ['namespace', ['-n', '--namespace', 'in the namespace', 'in namespace', 'in']],
  ['as', ['--as', 'as user', 'as']],
  ['subresource', ['--subresource', 'with subresource']],
  ['name', ['named', 'called']],
  ['preset', ['--preset']],
];
const EVERYWHERE = ['--all-namespaces', 'in all namespaces', 'in every namespace', 'cluster-wide', 'everywhere'];
const COMMANDS = [
  ...['kubectl auth can-i', 'oc auth can-i', 'k auth can-i', 'auth can-i', 'grantmap can-i', 'can-i'],
  ...['kubectl who-can', 'oc adm policy who-can', 'grantmap who-can', 'who-can'],
  // The command that someone would like to run, such as kubectl get pods.
  ...['kubectl', 'oc'],
];
const ABOUT_ANYONE = ['who can', 'who may', 'who is allowed to', 'can i', 'can anyone', 'what is'];
const USER_KINDS = ['user', 'service account', 'serviceaccount', 'account'];
const NOUNS: Record<string, string> = { as: 'user', group: 'group', groups: 'group', preset: 'question' };

const lengthAt = (words: Word[], phrase: string): number => {
  const parts = phrase.toLowerCase().split(' ');
  const isThere = parts.every((part, at) => words[at]?.text.toLowerCase() === part && !words[at].isQuoted);
  return isThere ? parts.length : 0;
};

/** Removes the first of these phrases that the words start with, and returns it. */
function take(words: Word[], phrases: string[]): string | undefined {
  const found = phrases.find((phrase) => lengthAt(words, phrase));
  if (found) words.splice(0, lengthAt(words, found));
  return found;
}

const isOption = ({ text, isQuoted }: Word) => !isQuoted && text.startsWith('-');

/** `--as=kim` is `--as kim`. */
const splitOptions = (words: Word[]): Word[] =>
  words.flatMap((word) => {
    const [, option, text = ''] = word.text.match(/^(-n|--[a-z-]+)=(.*)$/s) ?? [];
    return option && !word.isQuoted
      ? [
          { text: option, isQuoted: false },
          { text, isQuoted: true },
        ]
      : word;
  });

const named = (words: Word[]) =>
  listed(
    words.map(({ text }) => `“${text}”`),
    9,
  );

function give(asked: Params, key: string, text: string): void {
  const earlier = asked[key];
  if (key.startsWith('group')) {
    asked.groups = [asked.groups, key === 'group' ? joinGroups([text]) : text].filter(Boolean).join(',');
  } else if (earlier !== undefined && earlier !== text) {
    const both = [earlier, text].map((each) => (each ? `“${each}”` : 'all namespaces'));
    throw new InputError(`A question has one ${NOUNS[key] ?? key}, and this one has ${both.join(' and ')}.`);
  } else asked[key] = text;
}

/** Reads the clauses, wherever they stand, and returns the other words. */
function readClauses(words: Word[], asked: Params): Word[] {
  const others: Word[] = [];
  for (let [first] = words; first; [first] = words) {
    if (first.text === '-A' && isOption(first) ? words.shift() : take(words, EVERYWHERE)) {
      give(asked, 'namespace', '');
      continue;
    }
    if (lengthAt(words, 'in the') && lengthAt(words.slice(3), 'namespace')) {
      give(asked, 'namespace', words.splice(0, 4)[2]?.text ?? '');
      continue;
    }
    const [key, openings] = CLAUSES.find(([, all]) => all.some((each) => lengthAt(words, each))) ?? [];
    const opening = take(words, openings ?? []);
    const word = words.shift();
    if (key) {
      if (!word?.text || isOption(word)) throw new InputError(`“${opening}” needs a ${NOUNS[key] ?? key} after it.`);
      give(asked, key, word.text);
    } else if (isOption(first)) throw new InputError(`“${first.text}” is not an option that a question can use.`);
    else others.push(first);
  }
  return others;
}

/** The ready-made question that these words are, all of them. */
function presetOf(words: Word[]): string | undefined {
  const says = (phrase: string) => words.length > 0 && lengthAt(words, phrase) === words.length;
  if (says('impersonate')) return 'impersonate';
  return Object.entries(PRESET_PHRASES).find(([, phrase]) => says(phrase))?.[0];
}

function readUser(words: Word[], asked: Params, isVerb: (word?: Word) => boolean): void {
  const opens = take(words, ['can', 'may']);
  const startsAction = (rest: Word[]) => isVerb(rest[0]) || presetOf(rest);
  if (opens && !startsAction(words.slice(1))) {
    const key = take(words, ['group', 'members of', 'a member of']) ? 'group' : take(words, USER_KINDS) && 'as';
    if (key) {
      give(asked, key, words.shift()?.text ?? '');
      return;
    }
  }
  const [first, ...rest] = words;
  const follows = !opens && take(rest, ['can', 'may']);
  const hasUser = opens
    ? !presetOf(words) && !(isVerb(first) && words.length === 2)
    : follows || (!presetOf(words) && !isVerb(first) && (presetOf(rest) || (isVerb(rest[0]) && rest.length > 1)));
  if (!first || !hasUser) return;
  give(asked, 'as', first.text);
  words.splice(0, words.length, ...rest);
}

const EXAMPLE = 'such as “list secrets in shop”';

function readAction(words: Word[], asked: Params, isVerb: (word?: Word) => boolean, isCommand: boolean): void {
  const preset = presetOf(words);
  if (preset) give(asked, 'preset', preset);
  if (preset || (asked.preset && !words.length)) return;
  const verbs = words.splice(0, 1);
  while (lengthAt(words, 'or') && isVerb(words[1])) verbs.push(...words.splice(0, 2).slice(1));
  if (words.length > 1) take(words, ['a', 'an', 'the', 'any']);
  const [resource, ...unused] = words;
  if (!resource?.text || !verbs[0]?.text) {
    const alone = verbs[0] ? `${named(verbs)} is not a whole question. ` : '';
    throw new InputError(`${alone}A question needs a verb and a resource, ${EXAMPLE}.`);
  }
  if (unused[0]) {
    const hint =
      unused.length === 1 && isVerb(verbs[0])
        ? `For a namespace, write “in ${unused[0].text}”. For one object, write “named ${unused[0].text}”.`
        : `Ask about one verb and one resource, ${EXAMPLE} or “can kim delete pods”.`;
    throw new InputError(`${named(unused)} ${unused.length === 1 ? 'was' : 'were'} not understood. ${hint}`);
  }
  asked.verb = verbs.map(({ text }) => text).join(',');
  // To kubectl, what follows a slash is always a name.
  const [, type = resource.text, name] = (isCommand && resource.text.match(/^([^/]+)\/(.+)$/s)) || [];
  asked.resource = type;
  if (name) give(asked, 'name', name);
}

/** Uses every word, or throws an `InputError` that names what it could not use. `verbs` are the cluster's own. */
export function parseQuestion(line: string, verbs: string[] = []): Params {
  const typed = splitWords(line);
  if (!typed) throw new InputError('A quote is not closed.');
  if (!typed.length) return {};
  const asked: Params = {};
  const words = readClauses(splitOptions(typed), asked);
  const isVerb = (word?: Word) => {
    const first = word?.text.split(',')[0] ?? '';
    return USUAL_VERBS.includes(first.toLowerCase()) || verbs.includes(first);
  };
  const isCommand = Boolean(take(words, COMMANDS));
  if (!isCommand && !take(words, ABOUT_ANYONE)) readUser(words, asked, isVerb);
  readAction(words, asked, isVerb, isCommand);
  return questionIn(asked);
}

const KEYWORDS = new Set(
  [...CLAUSES.flatMap(([, all]) => all), ...EVERYWHERE, ...COMMANDS, ...ABOUT_ANYONE, 'or an any members']
    .flatMap((phrase) => phrase.split(' '))
    .filter((word) => !['namespaces', 'groups'].includes(word)),
);

function spell(text: string, isName = true): string {
  const word = text.toLowerCase();
  const isPlain = /^[^\s"'“”=-][^\s"'“”]*$/.test(text) && !/[,?]$/.test(text);
  return isPlain && !KEYWORDS.has(word) && !(isName && word === 'groups') ? text : quoted(text);
}

/** The line that `parseQuestion` reads back as this question. With no verb or resource, it is about reading Secrets. */
export function formatQuestion(params: Params): string {
  const asked = questionIn(params);
  if (!Object.keys(asked).length) return '';
  const { verb, resource, subresource, name, namespace, as, groups } = asked;
  const preset = asked.preset ?? (verb || resource ? undefined : 'secrets');
  const typed = [verb, resource].flatMap((each) => (each ? spell(each, false) : []));
  const isLikePreset = resource && [typed.join(' '), resource].some((text) => presetOf(splitWords(text) ?? []));
  const action = preset
    ? Object.hasOwn(PRESET_PHRASES, preset)
      ? PRESET_PHRASES[preset]
      : `--preset ${spell(preset)}`
    : isLikePreset
      ? `${typed[0]} ${quoted(resource)}`
      : typed.join(' ');
  const one = groups?.replace(/^"(.*)"$/s, (_, inner: string) => inner.replace(/\\(.)/gs, '$1'));
  const among = groups && (one && joinGroups([one]) === groups ? `group ${spell(one)}` : `groups ${spell(groups)}`);
  const openings = [...USER_KINDS, ...Object.values(PRESET_PHRASES)].map((phrase) => phrase.split(' ')[0]);
  const isLikePhrase = as && openings.includes(as.toLowerCase());
  return [
    as && `can ${isLikePhrase ? quoted(as) : spell(as)}`,
    as && among && `in ${among}`,
    action,
    subresource && `with subresource ${spell(subresource)}`,
    name && `named ${spell(name)}`,
    namespace && `in ${spell(namespace)}`,
    !as && among && `as ${among}`,
  ]
    .filter(Boolean)
    .join(' ');
}
