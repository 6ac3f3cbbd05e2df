import { sortBy, unique } from '../../model/collections';
import { memoize } from '../../model/memoize';
import { type Ref, refKey, refOf } from '../../model/ref';
import { user } from '../../model/subjects';
import { after } from '../../model/text';
import { ACCOUNT_USER_PREFIX, ALL_ACCOUNTS, GARDENLET_PREFIX, GARDENLETS } from '../../model/wellKnown';
import type { Cluster } from '../cluster';
import type { Identity } from '../rbac/subjectIndex';
import { seedNames } from './seedGraph';
import { hasChange, NEWEST_RELEASE, type Release } from './settings';

const SEED_NAMESPACE_PREFIX = 'seed-';
const EXTENSION_PREFIX = 'extension-';

/** Whether `seedOfClient` gives a Seed in any release. */
export const mayBeSeedClient = (identity: Identity): boolean => seedOfClient(identity, NEWEST_RELEASE) !== undefined;

/** The Seed that a caller is a gardenlet or an extension of. The name and the group are both needed. */
export function seedOfClient({ user: name = '', groups }: Identity, release: Release): string | undefined {
  if (groups.includes(GARDENLETS)) return after(name, GARDENLET_PREFIX) || undefined;
  if (!groups.includes(ALL_ACCOUNTS) || !hasChange(release, 77)) return undefined;
  const namespace = after(groups.find((group) => group.startsWith(`${ALL_ACCOUNTS}:`)) ?? '', `${ALL_ACCOUNTS}:`) ?? '';
  const account = after(name, `${ACCOUNT_USER_PREFIX}${namespace}:`) ?? name;
  return (account.startsWith(EXTENSION_PREFIX) && after(namespace, SEED_NAMESPACE_PREFIX)) || undefined;
}

const gardenletOf = (seed: string): Ref => user(GARDENLET_PREFIX + seed);

/** The gardenlet of every Seed and ManagedSeed, and every extension account that exists. */
export const seedClients = memoize((cluster: Cluster): Ref[] => {
  if (!cluster.isGarden) return [];
  const seeds = unique([
    ...seedNames(cluster),
    ...cluster.all('ManagedSeed').map(({ metadata }) => metadata.name),
  ]).sort();
  const extensions = cluster
    .all('ServiceAccount')
    .filter(
      ({ metadata }) =>
        metadata.namespace?.startsWith(SEED_NAMESPACE_PREFIX) && metadata.name.startsWith(EXTENSION_PREFIX),
    );
  return [...seeds.map(gardenletOf), ...sortBy(extensions.map(refOf), refKey)];
});
