import { cached, memoize } from '../../model/collections';
import type { Binding, Role } from '../../model/objects';
import { type Ref, refKey } from '../../model/ref';
import { accountGroup, canonical, isAnonymous, isEveryone, namespaceOfGroup } from '../../model/subjects';
import { BOOTSTRAP_LABEL, isSystemNamespace, PLATFORM_ANNOTATIONS } from '../../model/wellKnown';
import type { Cluster } from '../cluster';
import { subjectIndex } from './assignments';

/** What OpenShift binds in every project: the role, and the account that gets it (none is all of the project's). */
const PROJECT_DEFAULTS = new Map([
  ['system:image-puller', undefined],
  ['system:image-builder', 'builder'],
  ['system:deployer', 'deployer'],
]);

function isProjectDefault({ metadata: { name, namespace }, roleRef, subjects = [] }: Binding): boolean {
  if (!PROJECT_DEFAULTS.has(roleRef.name) || name !== `${roleRef.name}s`) return false;
  const account = PROJECT_DEFAULTS.get(roleRef.name);
  return subjects.every((each) =>
    account ? each.name === account && each.namespace === namespace : each.name === accountGroup(namespace),
  );
}

export function isBuiltIn(object: Role | Binding): boolean {
  const { labels, annotations } = object.metadata;
  if (labels?.[BOOTSTRAP_LABEL] === 'rbac-defaults') return true;
  if (annotations && PLATFORM_ANNOTATIONS.some((key) => key in annotations)) return true;
  return 'roleRef' in object && isProjectDefault(object);
}

const verdicts = memoize((_: Cluster) => new Map<string, boolean>());

/**
 * A component of the platform, holding only what the platform gave it. Anyone can be added to a built-in binding,
 * so the binding's label alone never makes its subjects built in; nor are crowds and anonymous callers.
 */
export function isBuiltInSubject(cluster: Cluster, named: Ref): boolean {
  const subject = canonical(named);
  const isAccount = subject.kind === 'ServiceAccount';
  const isCrowd = isEveryone(subject) || isAnonymous(subject) || namespaceOfGroup(subject.name) !== undefined;
  if (isAccount ? !isSystemNamespace(subject.namespace ?? '') : isCrowd || !subject.name.startsWith('system:'))
    return false;
  return cached(verdicts(cluster), refKey(subject), () => {
    const bindings = subjectIndex(cluster)
      .naming(subject)
      .map(({ binding }) => binding);
    return (
      bindings.every(isBuiltIn) && (!isAccount || bindings.some(({ metadata }) => metadata.name.includes(subject.name)))
    );
  });
}
