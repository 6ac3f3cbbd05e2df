import type { ListedManifest } from '../model/manifestList';
import type { StandIns } from './standIns';

export const hideManifestList = (list: ListedManifest[], standIns: StandIns): ListedManifest[] =>
  list.map(({ apiVersion, kind, name, namespace, plurals, alsoNeeds, annotations: _, ...flags }) => {
    const group = apiVersion.split('/').slice(0, -1).join('/');
    return {
      ...flags,
      apiVersion: group ? `${standIns.apiWord(group)}/v1` : 'v1',
      kind: standIns.kindIn(group, kind),
      name: standIns.name(name),
      namespace: standIns.name(namespace),
      plurals: plurals.map((each) => standIns.apiWord(each)),
      alsoNeeds: alsoNeeds?.map(({ verbs, apiGroups, resources }) => ({
        verbs,
        apiGroups: apiGroups?.map((each) => standIns.apiWord(each)),
        resources: resources?.map((each) => standIns.apiWord(each)),
      })),
    };
  });
