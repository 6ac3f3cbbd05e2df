import { allBindings } from '../../engine/rbac/assignments';
import { comment, kubectl, objectWords } from '../../formats/shell';
import { kubectlName } from '../../model/kinds';
import type { KubeObject } from '../../model/objects';
import { isSubject, type Ref, refKey, refOf } from '../../model/ref';
import { canonical, group, user } from '../../model/subjects';
import type { WhatIf } from '../shared/context';

/** The commands that would make a what-if real. */
export function whatIfCommands({ original, removed, manifests }: WhatIf): string {
  const subjects = new Set(removed.filter(isSubject).map((each) => refKey(canonical(each))));
  const deleted = removed.filter((each) => !isSubject(each));
  const dropFrom = (object: KubeObject, lists: Record<string, Ref[]>): string[] => {
    // Last first, so that the indexes hold. Each test stops the patch if the list has changed since.
    const operations = Object.entries(lists).flatMap(([field, members]) =>
      [...members.entries()].reverse().flatMap(([index, member]) => {
        const path = `/${field}/${index}`;
        const test = { op: 'test', path: field === 'subjects' ? `${path}/name` : path, value: member.name };
        return subjects.has(refKey(canonical(member))) ? [test, { op: 'remove', path }] : [];
      }),
    );
    if (!operations.length || deleted.some((each) => refKey(each) === refKey(refOf(object)))) return [];
    const { name, namespace } = object.metadata;
    return [
      kubectl(
        'patch',
        ...objectWords(kubectlName(object.kind), name, namespace),
        '--type=json',
        `--patch=${JSON.stringify(operations)}`,
      ),
    ];
  };
  return [
    ...(manifests ? [comment(`Apply the manifests, ${manifests}:`), 'kubectl apply -f MANIFESTS'] : []),
    ...deleted.map(({ kind, name, namespace }) => kubectl('delete', ...objectWords(kind, name, namespace))),
    ...(subjects.size ? allBindings(original) : []).flatMap((binding) =>
      dropFrom(binding, { subjects: binding.subjects ?? [] }),
    ),
    ...original
      .all('SecurityContextConstraints')
      .flatMap((scc) => dropFrom(scc, { users: (scc.users ?? []).map(user), groups: (scc.groups ?? []).map(group) })),
    ...original.all('Group').flatMap((each) => dropFrom(each, { users: (each.users ?? []).map(user) })),
  ].join('\n');
}
