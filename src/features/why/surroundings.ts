import { firstOf } from '../../model/collections';
import { WORKLOAD_KINDS } from '../../model/kinds';
import { phrase } from './pastedText';
import type { Target } from './refusal';

/** The text around one message, as far as it belongs to no other. */
export interface Surroundings {
  /** With the lines joined. */
  before: string;
  after: string;
  /** As they were pasted. The last before it and the first after it are parts of the message's own line. */
  linesBefore: string[];
  linesAfter: string[];
}

const KINDS = [...WORKLOAD_KINDS].sort((a, b) => b.length - a.length);
const kindEnding = (word: string) =>
  KINDS.find((kind) => new RegExp(`${kind}s?(\\.(apps|batch|apps\\.openshift\\.io))?$`, 'i').test(word));

const LEAD = phrase(String.raw`([\w.]{0,80}) ["']{1,2}([^"']{1,300})["']{1,2} is (?:forbidden|invalid): (?:: )?$`);
const BARE_LEAD = /([\w.]{1,80}) ([\w.:-]{1,300}) is forbidden: $/;

/** What stands before the reason in a Status, as in: pods "web" is forbidden. */
export function leadOf({ before, linesBefore }: Surroundings): { resource: string; name: string } | undefined {
  const quoted = LEAD.exec(before.slice(-420));
  // A shell takes the quotes off. Then only a plural tells the resource from the end of a sentence.
  const bare = BARE_LEAD.exec((linesBefore.at(-1) ?? '').slice(-420));
  const [, resource, name] = quoted ?? (bare && /^[a-z]{3,}s(\.|$)/.test(bare[1] ?? '') ? bare : []);
  return name ? { resource: resource ?? '', name: name.replace(/\\+/g, '\\') } : undefined;
}

/** The pods of one controller differ only in their last five letters. */
const withoutRandomEnd = (name: string) => name.replace(/-[bcdfghjklmnpqrstvwxz2456789]{5}$/, '-');

export function targetOf(around: Surroundings): Target | undefined {
  const lead = leadOf(around);
  if (!lead) return undefined;
  const [kind, name] = [kindEnding(lead.resource), lead.name.replaceAll(' ', '')];
  return { kind, name: kind === 'Pod' ? withoutRandomEnd(name) : name };
}

/** After a warning, kubectl says what it went on to do. */
export function appliedAfter({ linesAfter }: Surroundings): Target | undefined {
  const done = /^([a-z.]+)\/([a-z0-9.-]+) (?:created|configured|patched|serverside-applied|restarted|image updated)/;
  const [, resource = '', name] = firstOf(linesAfter, (line) => done.exec(line) ?? undefined) ?? [];
  const kind = kindEnding(resource);
  return kind && name ? { kind, name } : undefined;
}

const LABEL = '([a-z0-9][a-z0-9-]{0,62})';
const IN_LINE = [
  new RegExp(`\\b[Nn]amespace(?:["']?[:=] ?["']?| ["'])${LABEL}(?![\\w/])`),
  new RegExp(`\\bin namespace ${LABEL}(?!\\w)`),
  // kubectl get events --all-namespaces
  new RegExp(`^${LABEL} \\d+[smhd]\\S* (?:\\(x\\d+ over \\w+\\) )?Warning `),
];
const IN_COMMAND = new RegExp(`\\b(?:kubectl|oc|helm) (?:.* )?(?:-n ?|--namespace[= ])${LABEL}`);
const IN_APPLY = phrase(`Name: "([^"]{1,300})", Namespace: "${LABEL}"`, 'g');
const QUALIFIED = new RegExp(`(?:["' ]|\\b[A-Z]\\w+/)${LABEL}/([a-z0-9][\\w.:-]*\\w)`, 'g');

/** Admission's messages name no namespace, but the event, log line or command around them often does. */
export function namespaceAround(around: Surroundings, name: string | undefined): string | undefined {
  const { before, linesBefore, linesAfter } = around;
  const line = `${linesBefore.at(-1) ?? ''} ${linesAfter[0] ?? ''}`;
  const applied = [...before.matchAll(IN_APPLY)].findLast(([, own]) => own === name);
  const qualified = [...line.matchAll(QUALIFIED)].find(
    ([, first = '', own = '']) => !kindEnding(first) && (name === own || name?.startsWith(`${own}-`)),
  );
  return (
    applied?.[2] ??
    qualified?.[1] ??
    firstOf(IN_LINE, (pattern) => pattern.exec(line)?.[1]) ??
    firstOf(linesBefore.toReversed(), (each) => IN_COMMAND.exec(each)?.[1])
  );
}

const MOST_OF_REASON = 600;

/** The rest of the line, or where that is empty, as with Kyverno, the lines that follow. */
export function reasonOf({ linesAfter: [rest = '', ...next] }: Pick<Surroundings, 'linesAfter'>): string | undefined {
  const [own = ''] = (rest.trim() ? rest : next.slice(0, 8).join(' ')).split(/", ?"\w+": ?|"\}| ?" \w+="/);
  const words = own
    .replace(/\\+[nt]|\s+/g, ' ')
    .replace(/ +/g, ' ')
    .trim();
  return (words.length > MOST_OF_REASON ? `${words.slice(0, MOST_OF_REASON)}…` : words) || undefined;
}

/** An event says how often it happened. */
export const timesOf = ({ linesBefore }: Surroundings): number =>
  Number(/\(x(\d{1,9}) over /.exec(linesBefore.at(-1) ?? '')?.[1]) || 1;
