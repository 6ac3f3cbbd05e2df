import type { Cluster } from '../../apiserver/cluster';
import { consult } from '../../model/gaps';
import { count, listed } from '../../model/text';
import { dependantsOf } from './referenceGraph';

export interface Delay {
  finalizer: string;
  until: string;
}

/** What holds a Seed after its delete has been accepted. */
export function delaysOf(cluster: Cluster, seed: string): Delay[] {
  const stored = cluster.get('Seed', seed);
  const waitingFor = (kind: 'BackupBucket' | 'ControllerInstallation') => {
    const { value: dependants, gaps } = consult(() => dependantsOf(cluster, seed, kind));
    if (gaps.length) return `its ${kind}s are gone (not read)`;
    const names = dependants.map(({ name }) => name);
    return names.length
      ? `${count(names.length, kind)} (${listed(names)}) ${names.length === 1 ? 'is' : 'are'} gone`
      : `no ${kind} refers to it (none does now)`;
  };
  const ready = stored?.status?.conditions?.find(({ type }) => type === 'GardenletReady');
  const warning =
    ready && ready.status !== 'True' ? ' The gardenlet is not ready, and the finalizer stays while it is down.' : '';
  const conditions = new Map([
    ['gardener', `its own gardenlet has cleaned up and ${waitingFor('BackupBucket')}.${warning}`],
    ['core.gardener.cloud/controllerregistration', `${waitingFor('ControllerInstallation')}.`],
    ['gardener.cloud/reference-protection', 'the gardener finalizer is gone.'],
  ]);
  return (stored?.metadata.finalizers ?? []).map((finalizer) => ({
    finalizer,
    until: conditions.get(finalizer) ?? 'its owner removes it.',
  }));
}
