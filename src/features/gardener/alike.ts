import type { Cluster } from '../../apiserver/cluster';
import { identityOf } from '../../apiserver/identity';
import { groupBy } from '../../model/collections';
import { consult, mayHoldMore } from '../../model/gaps';
import { type Ref, refKey, refOf } from '../../model/ref';
import { GARDEN_NAMESPACE } from '../../model/wellKnown';
import { clientOfSubject } from '../../plugins/gardener/clients';
import { seedsReached } from '../../plugins/gardener/referenceGraph';
import { managedSeedOf, seedNames, seedRef, shootOf } from '../../plugins/gardener/topology';
import { bindingGrants } from '../../plugins/rbac/authorizer';

// A large garden has a million pairs of a client and a Seed, and few that differ.

/** The bindings of a subject that can bear on Seeds or ManagedSeeds. */
const grantsOnSeeds = (cluster: Cluster, subject: Ref) =>
  bindingGrants
    .heldIn(cluster, identityOf(cluster, subject), GARDEN_NAMESPACE)
    .filter(
      ({ unread, rules }) =>
        unread || rules.some(({ resources }) => resources?.some((each) => /^(\*|(managed)?seeds)(\/|$)/.test(each))),
    );

/** Gardenlets and extensions that get the same answers on every Seed. */
export function alikeClients(cluster: Cluster, clients: Ref[]): Ref[][] {
  const keyOf = (subject: Ref) =>
    JSON.stringify([
      clientOfSubject(cluster, subject)?.seed,
      identityOf(cluster, subject).groups,
      grantsOnSeeds(cluster, subject).map(({ source }) => refKey(refOf(source))),
    ]);
  return [...groupBy(clients, keyOf).values()];
}

/** Seeds that get the same answers for a client: each that it has to do with alone, and the others together. */
export function alikeSeeds(cluster: Cluster, subject: Ref, names = seedNames(cluster)): string[][] {
  const own = clientOfSubject(cluster, subject)?.seed;
  const named = new Set(
    grantsOnSeeds(cluster, subject).flatMap(({ rules }) => rules.flatMap(({ resourceNames }) => resourceNames ?? [])),
  );
  const keyOf = (name: string) => {
    const managedSeed = managedSeedOf(cluster, name);
    const shoot = shootOf(cluster, managedSeed);
    const isRelated =
      name === own ||
      named.has(name) ||
      shoot?.spec?.seedName === own ||
      seedsReached(cluster, refKey(seedRef(name))).has(own ?? '');
    return isRelated ? `/${name}` : [cluster.get('Seed', name), managedSeed, shoot].map(Boolean).join();
  };
  const { value: alike, gaps } = consult(() => [...groupBy(names, keyOf).values()]);
  // What was not read could relate any of them.
  return mayHoldMore(gaps) ? alike.flat().map((name) => [name]) : alike;
}
