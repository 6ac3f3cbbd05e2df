import { present, unique } from '../../model/collections';
import { ofKind } from '../../model/kindList';
import { ALL_KINDS, KINDS, RBAC_KINDS } from '../../model/kinds';
import type { Kind, KubeObject } from '../../model/objects';
import { reportsPods } from '../../model/objects';
import type { KindCoverage } from '../../model/snapshot';
import { ONLY_A_SAMPLE } from '../../model/snapshot';
import { STANDARD_NAMESPACES } from '../../model/wellKnown';
import type { FileContent } from './documents';

type Inferred = Partial<Record<Kind, KindCoverage>>;

const SAMPLED_KINDS: Kind[] = [...RBAC_KINDS, 'ServiceAccount'];

const isNamespaced = (kind: Kind) => KINDS[kind].namespaced && !KINDS[kind].only;

/** The namespaces in which some files have stored objects. */
function namespacesIn(files: FileContent[]): Set<string> {
  const found = new Set<string>();
  for (const { storedIn } of files)
    for (const [kind, all] of storedIn) for (const name of isNamespaced(kind) ? all : []) if (name) found.add(name);
  return found;
}

const namesOf = (objects: KubeObject[], kind: Kind) => ofKind(objects, kind).map(({ metadata }) => metadata.name);

const isOfMustGather = ({ place }: FileContent) => place?.dump === 'must-gather';

/** A list of all namespaces has these in several, so a file that has them in one is of that one alone. */
const IN_SEVERAL_NAMESPACES: Kind[] = ['ServiceAccount', 'Role', 'RoleBinding'];

/** The one namespace that a file speaks for, where that is sure. */
function ownNamespace(file: FileContent): string | undefined {
  if (file.place) return file.place.namespace;
  const named = file.objects.filter(({ kind }) => kind === 'Namespace').map(({ metadata }) => metadata.name);
  const [only, another] = new Set([...namespacesIn([file]), ...named]);
  const isTold = named.length || IN_SEVERAL_NAMESPACES.some((kind) => file.storedIn.has(kind));
  // A file for each object is no answer to a list, and has no scope of its own.
  return file.isExport && file.objects.length + file.listedKinds.size > 1 && isTold && !another ? only : undefined;
}

/** Where exports of single namespaces were joined into one file, those for which a kind's list may have been refused. */
function unlistedIn(file: FileContent, kind: Kind): string[] {
  const joined = file.inLists.has('Namespace') ? [] : file.objects.filter((each) => each.kind === 'Namespace');
  const isWhole = joined.length < 2 || (file.listedKinds.get(kind) ?? 0) >= joined.length;
  return isWhole
    ? []
    : joined.map(({ metadata }) => metadata.name).filter((name) => !file.storedIn.get(kind)?.has(name));
}

/** A file of one namespace says nothing of a kind in another, nor of a kind that it lacks in its own. */
function correctFileByFile(inferred: Inferred, contents: FileContent[], objects: KubeObject[]): void {
  const files = contents.filter(({ header }) => !header).map((file) => ({ file, own: ownNamespace(file) }));
  const existing = namesOf(objects, 'Namespace');
  const listsAll = !inferred.Namespace && STANDARD_NAMESPACES.every((name) => existing.includes(name));
  const ofNoOwn = namespacesIn(files.flatMap(({ file, own }) => (own ? [] : file)));
  for (const kind of ALL_KINDS.filter(isNamespaced)) {
    const holders = files.filter(({ file }) => file.storedIn.has(kind) || file.listedKinds.has(kind));
    const saved = contents.flatMap(({ header }) => header?.coverage[kind] ?? []);
    if (!holders.length || saved.some(({ state }) => state === 'read')) continue;
    const others = holders.filter(({ own }) => !own).map(({ file }) => file);
    const sure = [...holders.flatMap(({ own }) => own ?? []), ...saved.flatMap(({ namespaces = [] }) => namespaces)];
    const guessed = inferred[kind]?.namespaces;
    if (others.length && !guessed) continue;
    // An empty list by itself may be of any of them.
    const hasBareList = others.some(({ isExport }) => !isExport);
    const unsaid = new Set(others.flatMap((file) => unlistedIn(file, kind)));
    const isShared = (name: string) => others.length > 0 && (hasBareList || ofNoOwn.has(name)) && !unsaid.has(name);
    const namespaces = new Set([...sure, ...(guessed ?? []).filter(isShared)]);
    if (listsAll && existing.every((name) => namespaces.has(name))) delete inferred[kind];
    else inferred[kind] = { state: 'partial', namespaces: [...namespaces].sort(), inferred: true };
  }
}

/** What a bundle such as must-gather has: single roles and bindings, without those that every server has. */
function sampledKinds(files: FileContent[], objects: KubeObject[]): Kind[] {
  const holds = (kind: Kind) => files.some(({ storedIn }) => storedIn.has(kind));
  const isListed = (kind: Kind) => files.some(({ inLists, listedKinds }) => inLists.has(kind) || listedKinds.has(kind));
  const names = namesOf(objects, 'ClusterRoleBinding');
  const hasDefaults = isListed('ClusterRoleBinding')
    ? names.some((name) => name === 'cluster-admin' || name.startsWith('system:'))
    : ['cluster-admin', 'system:basic-user', 'system:discovery'].every((name) => names.includes(name));
  if (hasDefaults || !(holds('ClusterRoleBinding') || files.some(isOfMustGather))) return [];
  return SAMPLED_KINDS.filter((kind) => holds(kind) && (kind === 'ClusterRoleBinding' || !isListed(kind)));
}

/**
 * Every real namespace has a default account. Where each namespace with objects shows its own, one without was left
 * out. Where some do not, the account tells nothing: a test server runs no controller to make it.
 */
function lacksNamespaces(covered: Set<string>, objects: KubeObject[]): boolean {
  const withDefault = new Set(
    ofKind(objects, 'ServiceAccount')
      .filter(({ metadata }) => metadata.name === 'default')
      .map(({ metadata }) => metadata.namespace),
  );
  const existing = ofKind(objects, 'Namespace')
    .filter(({ status }) => status?.phase !== 'Terminating')
    .map(({ metadata }) => metadata.name);
  return (
    [...covered].every((name) => withDefault.has(name)) &&
    [...STANDARD_NAMESPACES, ...existing].some((name) => !covered.has(name))
  );
}

/** Whether the files that hold a kind lack what a list of all namespaces would have. */
function isNarrow(kind: Kind, covered: Set<string>, objects: KubeObject[]): boolean {
  if (covered.has('kube-public') && covered.size > 1) return false;
  if (kind === 'Role' || kind === 'RoleBinding') return true;
  const isOutside = ({ metadata }: KubeObject) => !covered.has(metadata.namespace ?? '');
  if (kind === 'Pod') return objects.some((each) => reportsPods(each) && isOutside(each));
  return kind === 'ServiceAccount' && covered.size === 1;
}

/** The kinds that one object names in its own namespace, and that must exist while it does. */
function namedKinds(object: KubeObject): Kind[] {
  if (object.kind === 'BackupEntry')
    return object.metadata.ownerReferences?.length && !object.metadata.deletionTimestamp ? ['Shoot'] : [];
  const { secretBindingName, credentialsBindingName } = (object.kind === 'Shoot' && object.spec) || {};
  return [
    secretBindingName && ('SecretBinding' as const),
    credentialsBindingName && ('CredentialsBinding' as const),
  ].filter(present);
}

/** Gardener's kinds that the files hold in one namespace, though objects in another name one. */
function narrowGardenKinds(objects: KubeObject[]): [Kind, string][] {
  const inGarden = ALL_KINDS.filter((kind) => KINDS[kind].platform === 'Gardener').flatMap((kind) =>
    ofKind(objects, kind),
  );
  return (['Shoot', 'SecretBinding', 'CredentialsBinding'] as const).flatMap((kind): [Kind, string][] => {
    const [only, another] = unique(
      inGarden.filter((each) => each.kind === kind).map(({ metadata }) => metadata.namespace),
    );
    const isMissed =
      only && !another && inGarden.some((each) => each.metadata.namespace !== only && namedKinds(each).includes(kind));
    return isMissed ? [[kind, only]] : [];
  });
}

/** Where exported files show that they hold less than the cluster: some namespaces only, or a sample. */
export function inferScope(contents: FileContent[], objects: KubeObject[]): Inferred {
  const files = contents.filter(({ header, isExport }) => isExport && (!header || header.isScopeUnchecked));
  const vouched = (kind: Kind) =>
    contents.some((each) => !files.includes(each) && each.header?.coverage[kind]?.state === 'read');
  const holding = (kind: Kind) =>
    files.filter(({ storedIn, listedKinds }) => storedIn.has(kind) || listedKinds.has(kind));
  const kinds = ALL_KINDS.filter((kind) => holding(kind).length && !vouched(kind));
  const inferred: Inferred = {};
  const limit = (limited: Kind[], namespaces: Set<string>) => {
    for (const kind of limited) {
      const saved = contents.flatMap(({ header }) => header?.coverage[kind]?.namespaces ?? []);
      inferred[kind] = { state: 'partial', namespaces: unique([...namespaces, ...saved]).sort(), inferred: true };
    }
  };

  // What is added to a saved export shares its scope, as it would beside the files themselves.
  const savedScope = contents.flatMap(({ header }) =>
    Object.values(header?.coverage ?? {}).flatMap(({ inferred, namespaces = [] }) => (inferred ? namespaces : [])),
  );
  const covered = new Set([...namespacesIn(files), ...savedScope]);
  const sampled = sampledKinds(files, objects);
  const namespaced = kinds.filter(isNamespaced);
  if (covered.size && (covered.size === 1 || sampled.length || lacksNamespaces(covered, objects))) {
    // A typed list that is empty names no namespace, and is taken to have the scope of the others.
    const listed = contents.filter(({ header }) => !header).flatMap(({ listedKinds }) => [...listedKinds.keys()]);
    limit(unique([...namespaced, ...listed.filter((kind) => isNamespaced(kind) && !vouched(kind))]), covered);
    const names = namesOf(objects, 'Namespace');
    if (kinds.includes('Namespace') && (sampled.length || !STANDARD_NAMESPACES.every((name) => names.includes(name))))
      limit(['Namespace'], new Set(names));
  } else {
    // One command writes one file, so the kinds in a file share its scope.
    const narrow = namespaced.filter((kind) => isNarrow(kind, namespacesIn(holding(kind)), objects)).flatMap(holding);
    for (const kind of namespaced.filter((each) => holding(each).every((file) => narrow.includes(file))))
      limit([kind], namespacesIn(holding(kind)));
  }
  correctFileByFile(inferred, contents, objects);
  for (const [kind, only] of narrowGardenKinds(objects))
    if (kinds.includes(kind) && !inferred[kind]) limit([kind], new Set([only]));
  for (const kind of sampled.filter((each) => !vouched(each)))
    inferred[kind] = {
      state: 'incomplete',
      reason: ONLY_A_SAMPLE,
      inferred: true,
    };
  if (files.some(isOfMustGather)) for (const each of Object.values(inferred)) each.isSample = true;
  return inferred;
}
