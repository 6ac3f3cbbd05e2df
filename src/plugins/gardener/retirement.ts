import type { Cluster } from '../../apiserver/cluster';
import { consult, mayHoldMore } from '../../model/gaps';
import { type Ref, refOf } from '../../model/ref';
import { holdsFields } from '../../model/snapshot';
import { GARDEN_NAMESPACE } from '../../model/wellKnown';
import { dependantsOf } from './referenceGraph';
import { childrenOf, managedSeedOf, seedRef, shootsOn } from './topology';

/** What stands between a Seed and its end, in the order in which to deal with it. */
const OBSTACLES = [
  'scheduling',
  'children',
  'shoots',
  'migrations',
  'gardenlet',
  'owner',
  'backup-entries',
  'backup-buckets',
  'extensions',
  'finalizers',
] as const;
export type ObstacleId = (typeof OBSTACLES)[number];

export interface Obstacle {
  id: ObstacleId;
  /** `blocks`: the Seed cannot go. `delays`: the Seed stays after it. `to-do`: neither, yet it should be done. */
  state: 'blocks' | 'delays' | 'to-do' | 'clear' | 'unknown';
  objects: Ref[];
}

export const KNOWN_FINALIZERS = [
  'gardener',
  'core.gardener.cloud/controllerregistration',
  'gardener.cloud/reference-protection',
];

type Check = [state: Obstacle['state'], find: () => Ref[] | undefined];

function checksOf(cluster: Cluster, name: string): Record<ObstacleId, Check> {
  const { spec, status, metadata } = cluster.get('Seed', name) ?? {};
  const itselfIf = (holds: unknown) => (holds ? [seedRef(name)] : []);
  const shoots = (isLeaving: boolean) => () =>
    shootsOn(cluster, name)
      .filter((shoot) => (shoot.spec?.seedName !== name) === isLeaving)
      .map(refOf);
  const ready = status?.conditions?.find(({ type }) => type === 'GardenletReady');
  const buckets = () => dependantsOf(cluster, name, 'BackupBucket');
  const entries = () => {
    const own = new Set(buckets().map((bucket) => bucket.name));
    return cluster
      .all('BackupEntry')
      .filter((entry) => own.has(entry.spec?.bucketName ?? ''))
      .map(refOf);
  };
  const visible = spec?.settings?.scheduling?.visible;
  return {
    scheduling: [
      'to-do',
      () =>
        visible === undefined && !holdsFields(cluster.snapshot, 'gardenReferences')
          ? undefined
          : itselfIf(visible !== false),
    ],
    children: ['blocks', () => childrenOf(cluster, name).map(seedRef)],
    shoots: ['blocks', shoots(false)],
    migrations: ['blocks', shoots(true)],
    gardenlet: ['blocks', () => ready && itselfIf(ready.status !== 'True')],
    owner: [
      'to-do',
      () => {
        const owner = managedSeedOf(cluster, name) ?? cluster.get('Gardenlet', name, GARDEN_NAMESPACE);
        return owner ? [refOf(owner)] : [];
      },
    ],
    'backup-entries': ['delays', entries],
    'backup-buckets': ['delays', buckets],
    extensions: ['delays', () => dependantsOf(cluster, name, 'ControllerInstallation')],
    finalizers: ['delays', () => itselfIf(metadata?.finalizers?.some((each) => !KNOWN_FINALIZERS.includes(each)))],
  };
}

/** These are read from the Seed object. */
const OF_THE_SEED: ObstacleId[] = ['scheduling', 'gardenlet', 'finalizers'];

export function obstaclesOf(cluster: Cluster, seed: string): Obstacle[] {
  const checks = checksOf(cluster, seed);
  const isStored = Boolean(cluster.get('Seed', seed));
  const all = OBSTACLES.map((id): Obstacle => {
    const [state, find] = checks[id];
    const { value: objects, gaps } = consult(() => (isStored || !OF_THE_SEED.includes(id) ? find() : undefined));
    if (objects?.length) return { id, state, objects };
    return { id, state: !objects || mayHoldMore(gaps) ? 'unknown' : 'clear', objects: [] };
  });
  if (isStored) return all;
  if (!cluster.lacks(seedRef(seed))) return all.filter(({ state }) => state !== 'clear');
  // There is no delete to block or delay, only objects that still name the Seed.
  return all
    .filter(({ id, state }) => state !== 'clear' && !OF_THE_SEED.includes(id))
    .map((each) => (each.objects.length ? { ...each, state: 'to-do' } : each));
}
