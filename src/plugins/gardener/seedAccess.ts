import { type Access, accessTo } from '../../apiserver/access';
import { allOf, decide, decideFor, type Outcome, type Trace, type Weighed } from '../../apiserver/chain';
import type { Cluster } from '../../apiserver/cluster';
import { identityOf } from '../../apiserver/identity';
import type { Request } from '../../apiserver/match';
import { allows, matchesAnyName } from '../../apiserver/match';
import type { Caller, Decision } from '../../apiserver/plugins';
import { groupBy, sortBy, uniqueBy } from '../../model/collections';
import { derive, deriveEach } from '../../model/derive';
import { consult, mayHoldMore } from '../../model/gaps';
import { type Ref, refKey } from '../../model/ref';
import { canonical } from '../../model/subjects';
import { GARDEN_NAMESPACE, GARDENER_GROUP, GARDENLETS, SEED_MANAGEMENT_GROUP } from '../../model/wellKnown';
import { bindingGrants } from '../rbac/authorizer';
import { clientOfSubject, seedClients } from './clients';
import { seedsReached } from './referenceGraph';
import { hasChange, isSeedRestrictionOn } from './settings';
import { managedSeedOf, seedRef, shootOf } from './topology';

/** A request on a Seed. A POST to the collection carries its name in the body, where no authorizer sees it. */
export const onSeed = (verb: string, name?: string, subresource?: string): Request => ({
  verb,
  group: GARDENER_GROUP,
  resource: 'seeds',
  subresource,
  ...(verb === 'create' ? { nameInBody: name } : verb !== 'deletecollection' && { name }),
});

/** Whether the caller gets past authorization and SeedRestriction. The server's own checks stop everyone alike. */
export const passes = ({ authorized, admission }: Trace): Outcome =>
  allOf([authorized, admission.seedRestriction?.outcome ?? 'yes']);

/** All seed clients, and those whom the chain may let do this to some Seed. */
export function seedSubjects(cluster: Cluster, request: Request): Ref[] {
  const named = accessTo(cluster, [{ ...request, name: undefined }], 'brief').map(({ subject }) => canonical(subject));
  // SeedRestriction tells that group's members apart, so they stand for it one by one.
  const isSplit = ({ kind, name }: Ref) =>
    kind === 'Group' && name === GARDENLETS && isSeedRestrictionOn(cluster).value;
  return uniqueBy([...seedClients(cluster), ...sortBy(named, refKey).filter((subject) => !isSplit(subject))], refKey);
}

const deleteManagedSeed = (name: string): Request => ({
  verb: 'delete',
  group: SEED_MANAGEMENT_GROUP,
  resource: 'managedseeds',
  name,
  namespace: GARDEN_NAMESPACE,
});

const DELETE_MANAGED_SEEDS: Request = { ...deleteManagedSeed(''), verb: 'deletecollection', name: undefined };

const isManaged = (cluster: Cluster, seed: string) => Boolean(shootOf(cluster, managedSeedOf(cluster, seed)));

/** Deleting a ManagedSeed makes the parent's gardenlet delete the Seed. None where the Seed is not managed. */
export const indirectDeletion = (cluster: Cluster, caller: Caller, seed: string): Weighed<Decision> | undefined => {
  if (!isManaged(cluster, seed)) return undefined;
  // The seed authorizer never lets a client delete a ManagedSeed.
  const { superuser, rbac } = decide(cluster, caller, deleteManagedSeed(seed)).decisions;
  if (rbac?.outcome === 'yes') return rbac;
  const ofAll = decide(cluster, caller, DELETE_MANAGED_SEEDS).decisions.rbac;
  return ofAll?.outcome === 'yes' ? ofAll : (superuser ?? rbac);
};

export interface SubjectTrace {
  subject: Ref;
  trace: Trace;
}

export interface SeedDeletion {
  name: string;
  mayDelete: SubjectTrace[];
  /** Those for whom it depends on what was not read. */
  unknown: SubjectTrace[];
  /** Shoots, which stop everyone. */
  blockedBy: Ref[];
  isBlocked: Outcome;
  /** Who may, or perhaps may, delete the ManagedSeed. */
  indirect: Access[];
}

/** Those whom RBAC may let delete some Seed, and by its Seed each client that only the seed authorizer can. */
const candidates = derive((cluster: Cluster) => {
  const request = onSeed('delete');
  const ownSeedOf = (subject: Ref) => {
    const client = clientOfSubject(cluster, subject);
    if (!client || !hasChange(client.release, 112)) return undefined;
    const { value: held, gaps } = consult(() => bindingGrants.heldIn(cluster, identityOf(cluster, subject), undefined));
    return mayHoldMore(gaps) || held.some(({ rules }) => rules.some((rule) => matchesAnyName(rule, request)))
      ? undefined
      : client.seed;
  };
  const all = seedSubjects(cluster, request).map((subject, order) => ({ subject, order }));
  return { all, bySeed: groupBy(all, ({ subject }) => ownSeedOf(subject)) };
});

function candidatesFor(cluster: Cluster, name: string): Ref[] {
  const { all, bySeed } = candidates(cluster);
  const { value: seeds, gaps } = consult(() => [...seedsReached(cluster, refKey(seedRef(name))).keys()]);
  const isNarrow = cluster.get('Seed', name) && !mayHoldMore(gaps);
  const some = isNarrow
    ? sortBy(
        [undefined, ...seeds].flatMap((seed) => bySeed.get(seed) ?? []),
        ({ order }) => order,
      )
    : all;
  return some.map(({ subject }) => subject);
}

const managedSeedDeleters = derive((cluster: Cluster) =>
  accessTo(cluster, [{ ...deleteManagedSeed(''), name: undefined }], 'brief'),
);

/** Those who may delete all Seeds or ManagedSeeds in one request, though none by name. */
export function collectionDeleters(cluster: Cluster): Ref[] {
  const subjectsOf = (request: Request) =>
    accessTo(cluster, [request])
      .filter((each) => !each.onlyNames && !each.isUnknown)
      .map(({ subject }) => subject);
  const found = [onSeed('deletecollection'), DELETE_MANAGED_SEEDS].flatMap((request) => {
    const byName = new Set(subjectsOf({ ...request, verb: 'delete' }).map(refKey));
    return subjectsOf(request).filter((subject) => !byName.has(refKey(subject)));
  });
  return uniqueBy(found, refKey);
}

function indirectAccess(cluster: Cluster, name: string): Access[] {
  const request = deleteManagedSeed(name);
  return managedSeedDeleters(cluster)
    .filter(({ onlyNames }) => onlyNames?.includes(name) ?? true)
    .map(({ onlyNames: _, grant, ...access }) => ({
      ...access,
      requests: [request],
      grant: grant && { ...grant, rules: grant.rules.filter((rule) => allows(rule, request)) },
    }));
}

export const seedDeletion = deriveEach((cluster: Cluster, name: string): SeedDeletion => {
  const request = onSeed('delete', name);
  const traces = candidatesFor(cluster, name).map((subject) => ({
    subject,
    trace: decideFor(cluster, () => identityOf(cluster, subject), request).trace,
  }));
  const server = decide(cluster, { groups: [] }, request).admission.seedServer;
  return {
    name,
    mayDelete: traces.filter(({ trace }) => passes(trace) === 'yes'),
    unknown: traces.filter(({ trace }) => passes(trace) === 'unknown'),
    blockedBy: server?.blockedBy ?? [],
    isBlocked: server?.outcome === 'no' ? 'yes' : server?.outcome === 'yes' ? 'no' : 'unknown',
    indirect: isManaged(cluster, name) ? indirectAccess(cluster, name) : [],
  };
});
