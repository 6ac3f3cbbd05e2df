import type { Volume } from './pod';
import { words } from './text';

/** Every volume type that an SCC can name. */
export const SCC_VOLUME_TYPES = words(`awsElasticBlockStore azureDisk azureFile cephFS cinder configMap csi downwardAPI
  emptyDir ephemeral fc flexVolume flocker gcePersistentDisk gitRepo glusterfs hostPath image iscsi nfs
  persistentVolumeClaim photonPersistentDisk portworxVolume projected quobyte rbd scaleIO secret storageOS vsphere`);

const SPELLED_OTHERWISE = new Map([
  ['cephfs', 'cephFS'],
  ['storageos', 'storageOS'],
  ['vsphereVolume', 'vsphere'],
]);

/** A volume's type as an SCC spells it. One without a source is an emptyDir. */
export function sccVolumeType(volume: Volume): string {
  const field = Object.keys(volume).find((key) => key !== 'name') ?? 'emptyDir';
  return SPELLED_OTHERWISE.get(field) ?? field;
}
