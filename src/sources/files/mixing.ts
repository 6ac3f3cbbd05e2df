import { MOST_CLUSTERS } from '../../model/clusters';
import { cached, firstOf, groupBy } from '../../model/collections';
import { digestOf } from '../../model/digest';
import { ObjectMap } from '../../model/objectMap';
import type { KubeObject } from '../../model/objects';
import { describeRef, refKey, refOf } from '../../model/ref';
import type { Notice, Source } from '../../model/snapshot';
import { count, listed } from '../../model/text';
import { STANDARD_NAMESPACES } from '../../model/wellKnown';
import type { FileContent } from './documents';
import { isSame } from './joinObjects';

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

const isCluster = ({ header, isExport, place }: FileContent) =>
  isExport || place || (header && header.source.type !== 'manifests');

interface Part {
  index: number;
  path: string;
  contents: FileContent[];
}

/** Fewer can be shared by chance, as a Namespace is by the charts that go into it. */
const LEAST_SHARED = 3;

/**
 * Manifests have no uids. Two overlays of one base declare largely the same objects, mostly alike, whereas a file that is
 * meant to replace a few objects changes each of them.
 */
function overlaySign(one: Part, other: Part): string | undefined {
  if ([...one.contents, ...other.contents].some(isCluster)) return undefined;
  const [fewer = [], more = []] = [one, other]
    .map(({ contents }) => contents.flatMap(({ objects }) => objects))
    .sort((a, b) => a.length - b.length);
  const known = new ObjectMap(more);
  const twins = fewer.flatMap((object) => {
    const twin = known.get(refOf(object));
    return twin ? [isSame(twin, object)] : [];
  });
  const alike = twins.filter(Boolean).length;
  const isCopy = alike === fewer.length;
  const sharesBase = 2 * twins.length >= fewer.length && (2 * alike >= twins.length || 2 * twins.length >= more.length);
  return twins.length >= LEAST_SHARED && sharesBase && !isCopy
    ? `both declare ${count(twins.length, 'object')} of the same names, as overlays of one base do`
    : undefined;
}

const APART = 'Their objects are mixed, and replace each other. Open each as a cluster of its own.';

function severalClusters(contents: FileContent[], isUnrendered: boolean): Notice | undefined {
  const parts = Array.from(
    groupBy(
      contents.filter(({ objects }) => objects.length),
      ({ part }) => part.index,
    ).values(),
    (same): Part => ({ ...(same[0] as FileContent).part, contents: same }),
  );
  const pairs = (parts.length > MOST_CLUSTERS ? [] : parts).flatMap((later, at) =>
    parts.slice(0, at).map((earlier) => {
      const ofServers = twoClusters([...earlier.contents, ...later.contents])?.sign;
      return { earlier, later, sign: ofServers ?? (isUnrendered ? undefined : overlaySign(earlier, later)) };
    }),
  );
  const clusters = pairs.length && pairs.every(({ sign }) => sign) ? parts.map(({ index }) => index) : undefined;
  const conflict = (file: string | undefined, other: string | undefined, sign: string): Notice => ({
    type: 'conflict',
    file,
    message: `It and ${other} are of two clusters: ${sign}. ${APART}`,
    ...(clusters && { clusters }),
  });
  const two = twoClusters(contents);
  if (two) return conflict(two.files[1], two.files[0], two.sign);
  const { earlier, later, sign } = pairs.find((pair) => pair.sign) ?? {};
  if (!earlier || !later || !sign) return undefined;
  // A gate on a folder of environments goes by which of their objects a change touches.
  const inFolder = (path: string) => path.split('/').slice(1).join('/');
  const digest = inFolder(later.path) && digestOf([earlier.path, later.path].map(inFolder).join());
  return { ...conflict(later.path, earlier.path, sign), ...(digest && { digest }) };
}

/** Whether the files together are something that no cluster holds. */
export function mixingOf(contents: FileContent[], isUnrendered: boolean): Mixing | undefined {
  const notice = severalClusters(contents, isUnrendered);
  if (notice) return { mixedWith: 'another-cluster', notice };
  const manifests = contents.filter((each) => !isCluster(each) && each.objects.length + each.customWorkloads.length);
  if (!manifests.length || !contents.some(isCluster)) return undefined;
  const amount = manifests.reduce((sum, each) => sum + each.objects.length + each.customWorkloads.length, 0);
  const message = `${count(amount, 'object')} from manifests, which no server has stored, ${amount === 1 ? 'is' : 'are'} mixed in with the cluster’s. To see what applying them would change, give them as a what-if (--apply).`;
  return { mixedWith: 'manifests', notice: { type: 'note', file: listed(manifests.map(({ file }) => file)), message } };
}
