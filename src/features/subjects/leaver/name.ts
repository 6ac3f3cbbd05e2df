import { distance } from 'fastest-levenshtein';
import type { QueryContext } from '../../../answers/context';
import { textParam } from '../../../answers/params';
import type { Cluster } from '../../../apiserver/cluster';
import { isPerson } from '../../../apiserver/identity';
import { principalOf, principalsOf } from '../../../apiserver/principals';
import { sortBy, unique } from '../../../model/collections';
import { derive } from '../../../model/derive';
import { InputError } from '../../../model/errors';
import { consultApart } from '../../../model/gaps';
import { describeRef, parseTypedRef, type Ref, SUBJECT_KINDS } from '../../../model/ref';
import { likelyWord } from '../../../model/similar';
import { canonical, user } from '../../../model/subjects';
import { allProjects, subjectOfMember } from '../../../plugins/gardener/projectMembers';
import { isCloudAgent, isDefaultSubject } from '../../../plugins/rbac/builtIn';

export const isHuman = (cluster: Cluster, subject: Ref): boolean =>
  isPerson(subject) && !isDefaultSubject(subject) && !isCloudAgent(cluster, subject);

/** Every person whom anything that was read names. */
export const peopleIn = derive((cluster: Cluster): string[] => {
  const inProjects = allProjects(cluster).flatMap(({ spec }) => [...(spec?.members ?? []), spec?.owner ?? {}]);
  const subjects = [
    ...principalsOf(cluster).principals.map(({ subject }) => subject),
    ...inProjects.map(subjectOfMember),
  ];
  return unique(subjects.filter((each) => each.name && isHuman(cluster, each)).map(({ name }) => name)).sort();
});

/** A name, or User/NAME as other commands take it. A user's own name may look like that, and comes first. */
function readSubject(cluster: Cluster, typed: string): Ref {
  const isKnown = consultApart(() => principalOf(cluster, user(typed))).value;
  const name = isKnown ? typed : typed.trim();
  return canonical(
    (!isKnown && parseTypedRef(name.replace(/^User\/\/(?=[^/]+$)/, 'User/'), SUBJECT_KINDS)) || user(name),
  );
}

export const leaverParam = textParam((typed, { standIns, real }) => {
  const subject = readSubject(real, typed);
  const { kind, name, namespace } = standIns.ref(subject);
  return kind === 'User' ? name : [kind, namespace, name].filter(Boolean).join('/');
});

export function personNamed(cluster: Cluster, typed: string): Ref {
  const subject = readSubject(cluster, typed);
  if (!subject.name) throw new InputError('Say who leaves, by the user name that the cluster knows them by.');
  if (isHuman(cluster, subject)) return subject;
  const what = subject.kind === 'User' ? 'is part of the platform, not a person' : 'is not a person';
  throw new InputError(`${describeRef(subject)} ${what}. To see what depends on it, try its removal as a what-if.`);
}

/** Without case, an identity provider's prefix, an ARN's path or a mail domain. */
const stemOf = (name: string) =>
  name
    .toLowerCase()
    .replace(/^.*[:#/\\]/s, '')
    .replace(/@.*/s, '')
    .replace(/[-_.]/g, '');

const MOST_SUGGESTED = 5;

/** Those who may be the same person, or the one who was meant. Stand-ins are never alike, so it goes by real names. */
export function similarPeople({ cluster, hiding }: QueryContext, names: string[], isFound: boolean) {
  const own = names.map((name) => hiding?.standIns.realName(name) ?? name);
  const others = consultApart(() => peopleIn(hiding?.real ?? cluster)).value.filter((name) => !own.includes(name));
  const [typed = ''] = own;
  const stem = stemOf(typed);
  const isNear = (name: string) =>
    likelyWord(typed, [name]) || likelyWord(stem, [stemOf(name)]) || (stem.length > 2 && stemOf(name).includes(stem));
  const nearestFirst = isFound ? [] : sortBy(others, (name) => distance(stem, stemOf(name)));
  const shown = (some: string[]) => some.slice(0, MOST_SUGGESTED).map((name) => hiding?.standIns.name(name) ?? name);
  return {
    likely: shown(unique([...others.filter((name) => stemOf(name) === stem), ...nearestFirst.filter(isNear)])),
    nearest: shown(nearestFirst),
  };
}
