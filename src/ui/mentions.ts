import { sortBy } from '../model/collections';
import { describeRef, fullName, type Ref } from '../model/ref';

export interface Part {
  text: string;
  target?: Ref;
}

const escaped = (text: string) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/** After a kind, a name is that kind's: a ClusterRole is not the binding of the same name. */
const AFTER_NO_KIND = '(?<!(?:Role|RoleBinding|User|Group|ServiceAccount|SCC) )';

/** Splits a sentence at the whole names of some objects. A bare word could be prose, so it counts only after its kind. */
export function splitAtMentions(text: string, mentions: Ref[] = []): Part[] {
  const spellings = new Map(
    mentions.flatMap((target) =>
      [
        describeRef(target),
        `${target.kind} ${target.name}`,
        ...(/[^a-z]/.test(fullName(target)) ? [fullName(target)] : []),
      ]
        .filter((spelling) => text.includes(spelling))
        .map((spelling) => [spelling, target] as const),
    ),
  );
  if (!spellings.size) return [{ text }];
  const longestFirst = sortBy(spellings.keys(), ({ length }) => -length);
  const patterns = longestFirst.map((spelling) => {
    const target = spellings.get(spelling);
    return (target && spelling === fullName(target) ? AFTER_NO_KIND : '') + escaped(spelling);
  });
  const names = new RegExp(`(?<![\\w/:@.-])(${patterns.join('|')})(?![\\w/@-]|[.:]\\w)`);
  return text.split(names).map((part, index) => ({ text: part, target: index % 2 ? spellings.get(part) : undefined }));
}
