import { unique } from '../../model/collections';
import { valueAt } from '../../model/fields';
import { groupOf, isKind, KINDS, RBAC_KINDS } from '../../model/kinds';
import type { ListedManifest } from '../../model/manifestList';
import { DNS_LABEL, DNS_SUBDOMAIN, pluralsOf } from '../../model/names';
import type { Rule } from '../../model/objects';
import { isRecord } from '../../model/records';
import { LAST_APPLIED_ANNOTATION, RBAC_GROUP } from '../../model/wellKnown';

type Raw = Record<string, unknown>;

const BUILD_STRATEGIES = ['docker', 'source', 'custom', 'jenkinsPipeline'];

/** OpenShift authorizes some fields apart, and hands its own forms of RBAC on to Kubernetes' in the caller's name. */
function furtherNeeds(raw: Raw, group: string, kind: string): Rule[] {
  const needing = (verbs: string[], resource: string, apiGroup = group) => [
    { apiGroups: [apiGroup], resources: [resource], verbs },
  ];
  const has = (...path: string[]) => Boolean(valueAt(raw, ['spec', ...path]));
  if (group === 'route.openshift.io' && (has('host') || has('subdomain') || has('tls', 'certificate')))
    return needing(['create'], 'routes/custom-host');
  if (group === 'build.openshift.io')
    return BUILD_STRATEGIES.filter((each) => has('strategy', `${each}Strategy`)).flatMap((each) =>
      needing(['create'], `builds/${each.toLowerCase()}`),
    );
  const rbacKind = group === 'authorization.openshift.io' && RBAC_KINDS.find((each) => each === kind);
  return rbacKind ? needing(['get', 'create', 'update'], KINDS[rbacKind].plural, RBAC_GROUP) : [];
}

const textsOf = (annotations: Raw) =>
  Object.fromEntries(
    Object.entries(annotations).flatMap(([key, value]) =>
      typeof value === 'string' && key !== LAST_APPLIED_ANNOTATION ? [[key, value]] : [],
    ),
  );

/** None for what is no object of an API, as a kustomization. `listKind` is that of the items of the list that it came in. */
export function listManifest(
  raw: Raw,
  defaultNamespace: string,
  { listKind, listVersion }: { listKind?: string; listVersion?: unknown } = {},
): ListedManifest | undefined {
  const [kind, metadata] = [raw.kind ?? listKind, raw.metadata];
  if (typeof kind !== 'string' || !kind || !isRecord(metadata)) return undefined;
  const name = metadata.name || metadata.generateName;
  const apiVersion = String(raw.apiVersion ?? (listKind && listVersion) ?? (isKind(kind) && KINDS[kind].apiVersion));
  const [group, namespace] = [groupOf(apiVersion), String(metadata.namespace || defaultNamespace)];
  if (!name || group === 'kustomize.config.k8s.io') return undefined;
  // These words go into rules, where a star or a slash would give far more.
  const isValid =
    typeof name === 'string' &&
    /^([^/]+\/)?v\d\w*$/.test(apiVersion) &&
    (!group || DNS_SUBDOMAIN.test(group)) &&
    DNS_LABEL.test(kind.toLowerCase()) &&
    DNS_LABEL.test(namespace);
  const annotations = isRecord(metadata.annotations) ? metadata.annotations : {};
  const alsoNeeds = isValid ? furtherNeeds(raw, group, kind) : [];
  return {
    apiVersion,
    kind,
    name: String(name),
    namespace,
    plurals: isValid ? unique(pluralsOf(kind)) : [],
    ...(!metadata.namespace && { seemsClusterScoped: true }),
    ...(!metadata.name && { isGenerated: true }),
    ...('helm.sh/hook' in annotations && { isHelmHook: true }),
    ...(listKind && { isInTypedList: true }),
    ...(alsoNeeds.length > 0 && { alsoNeeds }),
    ...(kind === 'Namespace' && !group && { annotations: textsOf(annotations) }),
  };
}

/** Where no manifest names a namespace, the lack of one says nothing of a kind, and only its name is left to go by. */
export const withScopesGuessed = (all: ListedManifest[]): ListedManifest[] =>
  all.every(({ seemsClusterScoped }) => seemsClusterScoped)
    ? all.map((each) => ({ ...each, seemsClusterScoped: each.kind.startsWith('Cluster') }))
    : all;
