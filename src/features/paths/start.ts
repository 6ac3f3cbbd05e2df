import { textParam } from '../../answers/params';
import { defineQuestion } from '../../answers/question';
import type { Cluster } from '../../apiserver/cluster';
import { principalOf, principalsOf } from '../../apiserver/principals';
import { present, sortBy } from '../../model/collections';
import { InputError } from '../../model/errors';
import { consultApart } from '../../model/gaps';
import { describeRef, kindNamed, parseRefKey, parseTypedRef, type Ref, SUBJECT_KINDS, spellRef } from '../../model/ref';
import { canonical, group, user, userNameOf } from '../../model/subjects';
import { listed } from '../../model/text';
import type { Warning } from '../../model/view';
import { isDefaultSubject } from '../../plugins/rbac/builtIn';
import { likelyGroup, likelyUsers } from '../access/caller';
import { suggesting } from '../access/nearMisses';

function parseStart(typed: string): Ref | undefined {
  const subject = parseTypedRef(typed, SUBJECT_KINDS);
  return subject && canonical(subject);
}

/** Where the cluster shows no such subject: a name without its kind, or a key from a link, if just one of them fits. */
function readStart(cluster: Cluster, typed: string): Ref | undefined {
  const isKnown = (each: Ref) => consultApart(() => principalOf(cluster, each)).value;
  const spelled = parseStart(typed);
  if (spelled && isKnown(spelled)) return spelled;
  const others = [canonical(user(typed)), group(typed), parseStart(`sa/${typed}`), canonical(parseRefKey(typed))];
  const known = others.filter(present).filter(isKnown);
  return known.length === 1 ? known[0] : spelled;
}

export const startParam = textParam((typed, { standIns, real }) => {
  const start = readStart(real, typed);
  return start
    ? spellRef(standIns.ref(start))
    : typed.replace(/[^/]+/g, (part) => (kindNamed(part, SUBJECT_KINDS) ? part : standIns.name(part)));
});

/** Whom a name may have meant, of any kind. */
function likelySubjects(cluster: Cluster, name: string): string[] {
  const users = (likelyUsers(cluster, name) ?? [name]).map((each) => canonical(user(each)));
  const near = principalOf(cluster, group(name)) ? name : likelyGroup(cluster, name);
  return [...users, ...(near ? [group(near)] : [])].map(spellRef);
}

export function startOf(cluster: Cluster, typed: string | undefined): { start: Ref; warnings: Warning[] } {
  const start = typed ? readStart(cluster, typed) : undefined;
  if (!start) {
    const likely = typed ? likelySubjects(cluster, typed.split('/').at(-1) || typed) : [];
    const hint = likely.length ? ` Did you mean ${listed(likely, 5, 'or')}?` : '';
    throw new InputError(`Give the subject as User/NAME, Group/NAME or ServiceAccount/NAMESPACE/NAME.${hint}`);
  }
  if (principalOf(cluster, start)) return { start, warnings: [] };
  const text = `${describeRef(start)} was not found, so this shows only what it would get from groups that it is in automatically.`;
  return { start, warnings: [suggesting(text, 'from', likelySubjects(cluster, userNameOf(start)))] };
}

const MOST_OFFERED = 1000;

/** What to offer in the field: the platform's own subjects last. */
export const pathStarts = defineQuestion({
  params: {},
  answer({ cluster }) {
    const subjects = principalsOf(cluster).principals.map(({ subject }) => subject);
    const ordered = sortBy(subjects, (each) => `${Number(isDefaultSubject(each))}${spellRef(each)}`);
    return { subjects: ordered.slice(0, MOST_OFFERED).map(spellRef) };
  },
});
