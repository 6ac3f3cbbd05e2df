import { cached, firstOf } from '../../model/collections';
import type { KubeObject } from '../../model/objects';
import { describeRef, refKey, refOf } from '../../model/ref';
import type { Notice, Source } from '../../model/snapshot';
import { count, listed } from '../../model/text';
import { STANDARD_NAMESPACES } from '../../model/wellKnown';
import type { FileContent } from './documents';

export interface Mixing {
  mixedWith: NonNullable<Source['mixedWith']>;
  notice: Notice;
}

/** The server makes these once, so their uid is as old as the cluster. */
const marksCluster = ({ kind, metadata: { name, uid } }: KubeObject) =>
  uid &&
  (kind === 'Namespace'
    ? STANDARD_NAMESPACES.includes(name)
    : kind === 'ClusterRole' && ['cluster-admin', 'system:discovery'].includes(name));

function twoClusters(contents: FileContent[]): { files: string[]; sign: string } | undefined {
  const first = new Map<string, { uid?: string; file: string }>();
  const byUid = firstOf(contents, ({ file, objects }) =>
    firstOf(objects.filter(marksCluster), (object) => {
      const { uid } = object.metadata;
      const earlier = cached(first, refKey(refOf(object)), () => ({ uid, file }));
      return earlier.uid === uid
        ? undefined
        : { files: [earlier.file, file], sign: `${describeRef(refOf(object))} has two uids` };
    }),
  );
  const live = contents.filter(({ header }) => header?.source.type === 'live');
  const other = live.find(({ header }) => header?.source.name !== live[0]?.header?.source.name);
  return (
    byUid ??
    (live[0] && other && !first.size
      ? { files: [live[0].file, other.file], sign: 'they name two contexts' }
      : undefined)
  );
}

/** Whether the files together are something that no cluster holds. */
export function mixingOf(contents: FileContent[]): Mixing | undefined {
  const two = twoClusters(contents);
  if (two) {
    const message = `It and ${two.files[0]} are of two clusters: ${two.sign}. Their objects are mixed, and replace each other. Open one, and compare it with the other.`;
    return { mixedWith: 'another-cluster', notice: { type: 'conflict', file: two.files[1], message } };
  }
  const isCluster = ({ header, isExport, place }: FileContent) =>
    isExport || place || (header && header.source.type !== 'manifests');
  const manifests = contents.filter((each) => !isCluster(each) && each.objects.length + each.customWorkloads.length);
  if (!manifests.length || !contents.some(isCluster)) return undefined;
  const amount = manifests.reduce((sum, each) => sum + each.objects.length + each.customWorkloads.length, 0);
  const message = `${count(amount, 'object')} from manifests, which no server has stored, ${amount === 1 ? 'is' : 'are'} mixed in with the cluster’s. To see what applying them would change, give them as a what-if (--apply).`;
  return { mixedWith: 'manifests', notice: { type: 'note', file: listed(manifests.map(({ file }) => file)), message } };
}
