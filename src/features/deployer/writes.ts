import type { QueryContext } from '../../answers/context';
import { sortBy } from '../../model/collections';
import { InputError } from '../../model/errors';
import { groupOf, isKind, KINDS } from '../../model/kinds';
import type { ListedManifest } from '../../model/manifestList';
import { ObjectMap } from '../../model/objectMap';
import type { KubeObject } from '../../model/objects';
import { type Ref, ref } from '../../model/ref';
import { RBAC_GROUP } from '../../model/wellKnown';
import { describing, type Resource, resourceOfKind } from './resourceOfKind';

export const TOOLS = ['kubectl', 'server-side', 'helm'] as const;
export type Tool = (typeof TOOLS)[number];

/** One object that a deployer sends to the server. */
export interface Write extends Resource {
  target: Ref;
  listed: ListedManifest;
  /** Whether a snapshot would hold it, so that it can be looked up. */
  isOfReadKind: boolean;
  /** Its content, where its kind is read and it is well-formed. */
  manifest?: KubeObject;
  /** Set where the cluster's discovery lacks its kind: whether the manifests define that. */
  unserved?: 'defined' | 'undefined';
}

function isOfReadKind({ apiVersion, kind }: ListedManifest): boolean {
  if (!isKind(kind) || KINDS[kind].only) return false;
  const group = groupOf(apiVersion);
  return KINDS[kind].group === (group === 'authorization.openshift.io' ? RBAC_GROUP : group);
}

/** Helm sorts by kind. All that matters of its order is that namespaces come first, and roles before bindings. */
const turnWithHelm = ({ target: { kind } }: Write) => (kind === 'Namespace' ? 0 : kind.endsWith('Binding') ? 2 : 1);

/** In the order in which they are sent, which for kubectl is that of the files. */
export function writesOf({ cluster, whatIf }: QueryContext, tool: Tool): Write[] {
  const { resources } = cluster.snapshot;
  const writes = (whatIf?.manifests ?? []).flatMap(({ listed: all, objects, customResources, source }) => {
    if (!all && objects.length)
      throw new InputError(
        `${source.name} is a saved snapshot, which lacks most kinds. Give the manifests themselves.`,
      );
    const read = new ObjectMap(objects);
    return (all ?? []).map((listed): Write => {
      const resource = resourceOfKind(cluster, listed);
      const target = ref(listed.kind, listed.name, resource.isNamespaced ? listed.namespace : undefined);
      const isRead = isOfReadKind(listed) && !listed.isGenerated;
      const isUnserved = resources && !describing(resources, listed);
      return {
        ...resource,
        target,
        listed,
        isOfReadKind: isRead,
        manifest: isRead ? read.get(target) : undefined,
        unserved: !isUnserved ? undefined : describing(customResources, listed) ? 'defined' : 'undefined',
      };
    });
  });
  return tool === 'helm' ? sortBy(writes, turnWithHelm) : writes;
}

export const isValid = ({ listed }: Write): boolean => listed.plurals.length > 0;

export const isNamespace = ({ group, resource }: Write): boolean => !group && resource === 'namespaces';
