import type { Cluster } from '../../apiserver/cluster';
import { COMMON_VERBS, SPECIAL_VERBS } from '../../apiserver/knownResources';
import type { Request } from '../../apiserver/match';
import { namespaceNames } from '../../apiserver/namespaces';
import { present, unique } from '../../model/collections';
import { deriveIndex } from '../../model/derive';
import { consultApart } from '../../model/gaps';
import { likelyWord } from '../../model/similar';
import { listed } from '../../model/text';
import type { Params, Warning } from '../../model/view';
import { allRoles } from '../../plugins/rbac/bindings';
import type { Resolved } from '../../plugins/rbac/resolveResource';

/** What a typed word was taken for. `notes` tell of its one meaning, and `warnings` that it may have another. */
export interface Understood<T> {
  value: T;
  notes: string[];
  warnings: Warning[];
}

/** A warning with the likely words, each as a question to ask instead. */
export const suggesting = (text: string, key: string, likely: string[], also: Params = {}): Warning => ({
  text: likely.length ? `${text} Did you mean ${listed(likely, 5, 'or')}?` : text,
  instead: likely.slice(0, 5).map((word) => ({ label: `Ask about ${word}`, params: { [key]: word, ...also } })),
});

export const verbsInRules = deriveIndex((cluster: Cluster) =>
  unique(allRoles(cluster).flatMap(({ rules = [] }) => rules.flatMap(({ verbs = [] }) => verbs))),
);

const READ = ['get', 'list', 'watch'];
const HTTP_VERBS = ['get', 'post', 'put', 'patch', 'delete', 'head', 'options'];

/** Words of kubectl and of everyday speech, and the verbs that they come to. */
const NEAR_VERBS = new Map([
  ...['view', 'describe', 'logs'].map((word) => [word, 'get'] as const),
  ...['edit', 'modify', 'change', 'scale', 'label'].map((word) => [word, 'update,patch'] as const),
  ...['exec', 'run', 'add', 'post'].map((word) => [word, 'create'] as const),
  ['write', 'create,update,patch,delete'],
  ['apply', 'create,patch'],
  ['remove', 'delete'],
  ['all', '*'],
]);

/** Commands of kubectl that are a verb on a subresource. */
const COMMANDS = new Map([
  ['exec', { verb: 'create', subresource: 'exec' }],
  ['attach', { verb: 'create', subresource: 'attach' }],
  ['port-forward', { verb: 'create', subresource: 'portforward' }],
  ['debug', { verb: 'patch', subresource: 'ephemeralcontainers' }],
  ['evict', { verb: 'create', subresource: 'eviction' }],
  ['logs', { verb: 'get', subresource: 'log' }],
  ['scale', { verb: 'update,patch', subresource: 'scale' }],
]);

/** A resource that a question names, with the subresources that it could still add. None is a non-resource URL. */
export interface VerbTarget {
  resource: string;
  subresources: string[];
}

function asCommand(text: string, word: string, target: VerbTarget | undefined): Warning | undefined {
  const params = COMMANDS.get(word);
  if (!params || !target?.subresources.includes(params.subresource)) return undefined;
  const label = `${params.verb} on ${target.resource}/${params.subresource}`;
  return {
    text: `${text} Did you mean ${label}, where ${params.subresource} is the subresource?`,
    instead: [{ label: `Ask about ${label}`, params }],
  };
}

export function readVerbs(cluster: Cluster, typed: string, target: VerbTarget | undefined): Understood<string[]> {
  const isUrl = !target;
  const standard = ['*', ...(isUrl ? HTTP_VERBS : [...COMMON_VERBS, ...SPECIAL_VERBS])];
  const understood: Understood<string[]> = { value: [], notes: [], warnings: [] };
  for (const word of typed.match(/[^,\s]+/g) ?? [typed]) {
    const lower = word.toLowerCase();
    const isInRules = verbsInRules(cluster).includes(word);
    const meant = standard.includes(lower) ? [lower] : lower === 'read' && !isInRules && !isUrl ? READ : undefined;
    understood.value.push(...(meant ?? [word]));
    if (meant && meant[0] !== word) understood.notes.push(`“${word}” is taken as ${listed(meant, 3, 'or')}.`);
    const near = lower === 'read' ? READ.join() : (NEAR_VERBS.get(lower) ?? likelyWord(word, standard.slice(1)));
    if (meant || (isInRules && !NEAR_VERBS.has(lower) && lower !== 'read')) continue;
    const text = `“${word}” is not a Kubernetes verb${isInRules ? ', although a role lists it' : ', so only roles that allow every verb match it'}.`;
    understood.warnings.push(asCommand(text, lower, target) ?? suggesting(text, 'verb', near ? [near] : []));
  }
  return { ...understood, value: unique(understood.value) };
}

function namespacesLike(typed: string, known: string[]): string[] {
  if (/[,\s]/.test(typed)) return typed.match(/[^,\s]+/g) ?? [];
  const parts = typed.split('*');
  const matches = (name: string) =>
    name.startsWith(parts[0] ?? '') && name.endsWith(parts.at(-1) ?? '') && parts.every((part) => name.includes(part));
  if (parts.length > 1) return known.filter(matches);
  return [likelyWord(typed, known) ?? known.find((name) => name.startsWith(`${typed}-`))].filter(present);
}

export function readNamespace(cluster: Cluster, typed: string | undefined): Understood<string | undefined> {
  const asTyped = { value: typed, notes: [], warnings: [] };
  if (!typed) return asTyped;
  if (typed === '*') return { ...asTyped, value: undefined, notes: ['“*” is taken as every namespace.'] };
  const { value: known, gaps } = consultApart(() =>
    unique([...namespaceNames(cluster), ...consultApart(() => cluster.namespacesWith('RoleBinding')).value]),
  );
  if (known.includes(typed)) return asTyped;
  const lower = typed.toLowerCase();
  if (known.includes(lower)) return { ...asTyped, value: lower, notes: [`“${typed}” is taken as ${lower}.`] };
  const text = /[*,\s]/.test(typed)
    ? `“${typed}” is not a namespace. Ask about one namespace, or about all. Only cluster-wide grants are counted.`
    : `${gaps.length ? `No namespace “${typed}” was found` : `There is no namespace “${typed}”`}, so only cluster-wide grants${cluster.snapshot.iam ? ', and what IAM gives there,' : ''} are counted.`;
  return { ...asTyped, warnings: [suggesting(text, 'namespace', namespacesLike(typed, known))] };
}

export function resourceWarnings(
  word: string,
  { isKnown, others }: Resolved,
  { name, subresource }: Pick<Request, 'name' | 'subresource'>,
  subresources: string[],
): Warning[] {
  const near = (typed: string) => [likelyWord(typed, subresources)].filter(present);
  const lower = subresource ? undefined : name?.toLowerCase();
  const meant = lower
    ? subresources.includes(lower)
      ? [lower]
      : near(lower).filter((each) => lower.length > 3 && each[0] === lower[0])
    : [];
  return [
    !isKnown &&
      suggesting(`No resource called “${word}” was found, so only wildcard rules match it.`, 'resource', others),
    isKnown && others.length > 0 && suggesting(`“${word}” is in more than one API group.`, 'resource', others),
    isKnown &&
      subresource &&
      subresource !== '*' &&
      !subresources.includes(subresource) &&
      suggesting(`No subresource “${subresource}” of ${word} was found.`, 'subresource', near(subresource)),
    meant.length > 0 && {
      text: `This asks about the object named “${name}”. For ${word}/${meant}, give ${meant} as the subresource instead.`,
      instead: [
        { label: `Ask about ${word}/${meant}`, params: { resource: word, subresource: meant[0], name: undefined } },
      ],
    },
  ].filter(present);
}
