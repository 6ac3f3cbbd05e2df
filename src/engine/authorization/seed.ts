import type { Ref } from '../../model/ref';
import type { Cluster } from '../cluster';
import { mayBeSeedClient, seedClients, seedOfClient } from '../gardener/clients';
import { isOnSeeds, seedAuthorizer } from '../gardener/seedAuthorizer';
import { seedNames } from '../gardener/seedGraph';
import { gardenRelease, isSeedAuthorizerOn } from '../gardener/settings';
import { identityOf } from '../rbac/identity';
import type { Request } from '../rbac/match';
import type { Access, Authorizer } from './authorizer';

const BEYOND_SEEDS = { allowed: false, why: 'It may allow it: its rules beyond Seeds are not modelled.' };

const authorize: Authorizer['authorize'] = (cluster, caller, request) => {
  if (!cluster.isGarden || !mayBeSeedClient(caller) || !isSeedAuthorizerOn(cluster).value) return undefined;
  const release = gardenRelease(cluster).value;
  const own = seedOfClient(caller, release);
  if (!own) return undefined;
  if (!isOnSeeds(request)) return { allowed: undefined, ruling: BEYOND_SEEDS };
  const ruling = seedAuthorizer(cluster, release, own, request);
  return { allowed: ruling.allowed, ruling };
};

function accessOf(cluster: Cluster, subject: Ref, request: Request): Access[] {
  const ask = (name: string | undefined) => authorize(cluster, identityOf(cluster, subject), { ...request, name });
  const access = { subject, by: 'seed' as const, requests: [request] };
  const whole = ask(request.name);
  if (whole?.allowed) return [{ ...access, why: whole.ruling?.why }];
  const onlyNames = request.name ? [] : seedNames(cluster).filter((name) => ask(name)?.allowed);
  return onlyNames.length ? [{ ...access, why: 'It allows Seeds that reach the client’s own.', onlyNames }] : [];
}

export const seed: Authorizer = {
  id: 'seed',
  authorize,
  accessTo: (cluster, requests) =>
    requests
      .filter(isOnSeeds)
      .flatMap((request) => seedClients(cluster).flatMap((subject) => accessOf(cluster, subject, request))),
};
