import type { Cluster } from '../../apiserver/cluster';
import { KNOWN_RESOURCES } from '../../apiserver/knownResources';
import { consultApart } from '../../model/gaps';
import { groupOf } from '../../model/kinds';
import type { ListedManifest } from '../../model/manifestList';
import type { ApiResource } from '../../model/snapshot';
import { namedInRules } from '../../plugins/rbac/resolveResource';

export interface Resource {
  group: string;
  resource: string;
  isNamespaced: boolean;
  /** Set where nothing describes the kind: all that its resource may be called. Its scope is a guess then too. */
  guesses?: string[];
}

type Kinded = Pick<ListedManifest, 'apiVersion' | 'kind' | 'plurals' | 'seemsClusterScoped'>;

export const describing = (resources: ApiResource[] | undefined, { apiVersion, kind }: Kinded) =>
  resources?.find((each) => each.kind === kind && (each.group ?? '') === groupOf(apiVersion));

/** By discovery, a CustomResourceDefinition or the built-in table; else by English and by what rules call it. */
export function resourceOfKind(cluster: Cluster, manifest: Kinded): Resource {
  const { resources, customResources } = cluster.snapshot;
  const { plurals, seemsClusterScoped } = manifest;
  const group = groupOf(manifest.apiVersion);
  const known =
    describing(resources, manifest) ??
    describing(customResources, manifest) ??
    KNOWN_RESOURCES.find((each) => each.group === group && plurals.includes(each.plural));
  if (known) return { group, resource: known.plural, isNamespaced: Boolean(known.namespaced) };
  const inRules = consultApart(() => namedInRules(cluster)).value;
  const named = plurals.filter((each) => inRules.get(each)?.includes(group));
  const guesses = named.length ? named : plurals;
  return { group, resource: guesses[0] ?? '', isNamespaced: !seemsClusterScoped, guesses };
}
