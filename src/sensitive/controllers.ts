import { type Cluster, ofWhole } from '../apiserver/cluster';
import { grantsInScope } from '../apiserver/grantLookups';
import { workloadsRunningAs } from '../apiserver/workloads';
import { uniqueBy } from '../model/collections';
import type { ControllerId } from '../model/controllers';
import { controllerOfAccount, reconcilerOf } from '../model/controllers';
import { deriveIndex } from '../model/derive';
import { accountNameOf } from '../model/pod';
import type { Ref } from '../model/ref';
import { refKey, refOf } from '../model/ref';
import { account, canonical } from '../model/subjects';

/** A well-known controller that the cluster runs. */
export interface InstalledController {
  id: ControllerId;
  account: Ref;
  /** Whether it acts only as accounts of an object's own namespace. None where its flags were not read. */
  isConfined: boolean | undefined;
}

function installedAs(cluster: Cluster, subject: Ref, id: ControllerId): InstalledController[] {
  const specs = workloadsRunningAs(cluster, subject).map(({ template, pods }) => (template ?? pods[0])?.spec ?? {});
  if (!specs.length && cluster.coverage.showsStored('Deployment', subject.namespace)) return [];
  const own = specs.flatMap((spec) => reconcilerOf(spec) ?? []);
  return [{ id, account: subject, isConfined: own.length ? own.every(({ isConfined }) => isConfined) : undefined }];
}

function findControllers(cluster: Cluster): InstalledController[] {
  const byProgram = [...cluster.all('Deployment'), ...cluster.all('StatefulSet')].flatMap(({ metadata, spec }) => {
    const id = reconcilerOf(spec?.template?.spec ?? {})?.id;
    return id ? [[account(metadata.namespace, accountNameOf(spec?.template ?? {})), id] as const] : [];
  });
  const byName = [
    ...cluster
      .all('ServiceAccount')
      .filter((each) => reconcilerOf(each) || controllerOfAccount(each.metadata.name))
      .map((each) => [refOf(each), reconcilerOf(each)?.id] as const),
    ...grantsInScope(cluster, undefined).map(({ subject }) => [canonical(subject), undefined] as const),
  ].map(([subject, id]) => [subject, id ?? controllerOfAccount(subject.namespace && subject.name)] as const);
  return uniqueBy(
    [...byProgram, ...byName].filter(([, id]) => id),
    ([subject, id]) => `${id} ${refKey(subject)}`,
  ).flatMap(([subject, id]) => installedAs(cluster, subject, id as ControllerId));
}

/** Told by their programs, or by the usual names of their accounts. */
export const installedControllers = ofWhole(deriveIndex(findControllers));

export const controllersOf = (cluster: Cluster, id: ControllerId): InstalledController[] =>
  installedControllers(cluster).filter((each) => each.id === id);
