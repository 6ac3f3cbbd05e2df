import type { Ref } from '../../model/ref';
import { GARDENER_GROUP, SEED_LABEL_PREFIX } from '../../model/wellKnown';
import type { Cluster } from '../cluster';
import { selects } from '../rbac/aggregation';
import type { Request } from '../rbac/match';
import { isKnownSeed, reachedFrom } from './seedGraph';
import { describeRelease, hasChange, type Release } from './settings';

export const isOnSeeds = ({ group, resource }: Request): boolean => group === GARDENER_GROUP && resource === 'seeds';

export interface Ruling {
  allowed: boolean;
  why: string;
  path?: Ref[];
}

const READS = ['get', 'list', 'watch'];
const WRITES = ['update', 'patch', 'delete'];

/** Gardener's seed authorizer, for a client of the Seed `own`. It only ever allows or abstains. */
export function seedAuthorizer(cluster: Cluster, release: Release, own: string, request: Request): Ruling {
  const { verb, subresource, name, labelSelector = [] } = request;
  if (subresource && subresource !== 'status') return { allowed: false, why: 'It knows no subresource but status.' };
  if (verb === 'create') return { allowed: true, why: 'It allows every seed client to create Seeds.' };
  const isRead = READS.includes(verb);
  if (!isRead && !WRITES.includes(verb)) return { allowed: false, why: `It never allows ${verb}.` };
  if (!hasChange(release, isRead ? 140 : 112)) {
    return { allowed: true, why: `In ${describeRelease(release)} it allows every seed client to ${verb} any Seed.` };
  }
  if (!name) {
    const label = SEED_LABEL_PREFIX + own;
    const allowed =
      (verb === 'list' || verb === 'watch') &&
      labelSelector.some((term) => selects({ matchExpressions: [term] }, { [label]: 'true' }));
    return { allowed, why: `Without a name it allows only a list or watch whose selector fits ${label}=true.` };
  }
  const path = reachedFrom(cluster, name).get(own);
  if (path)
    return {
      allowed: true,
      path,
      why: name === own ? 'It is the client’s own Seed.' : `Seed ${name} reaches the client’s Seed ${own}.`,
    };
  if (verb === 'delete' && !isKnownSeed(cluster, name))
    return { allowed: true, why: 'It allows deleting a Seed that it does not know.' };
  return { allowed: false, why: `No path leads from Seed ${name} to the client’s Seed ${own}.` };
}
