import { firstOf } from '../../model/collections';
import type { Kind } from '../../model/objects';
import { type Ref, ref, refOf } from '../../model/ref';
import { MASTERS } from '../../model/wellKnown';
import type { Cluster } from '../cluster';
import { deleteManagedSeed, seedVerdict } from '../gardener/seedAccess';
import { managedSeedOf, seedNames, seedRef, shootOf } from '../gardener/seedGraph';
import { namespaceNames } from '../namespaces';
import { policyIn } from '../psa/policy';
import { type Grant, subjectIndex } from '../rbac/assignments';
import { grantsAmong } from '../rbac/authorize';
import { EVERYTHING } from '../rbac/match';
import { type SccGrant, sccGrantsOf } from '../scc/grants';
import { levelIn, namespaceSccs } from '../scc/namespaceSccs';
import type { Arsenal } from './actors';
import { POWERS } from './powers';
import type { Stance } from './stances';
import { runPods } from './takeovers';

/** Why a stance has reached the goal. */
export interface Arrival {
  how: string;
  grants: Grant[];
  at?: Ref;
}

export interface Goal {
  name: string;
  /** "N are …", "M can …" */
  have: string;
  canGet: string;
  needs: Kind[];
  arrival(cluster: Cluster, arsenal: Arsenal, stance: Stance): Arrival | undefined;
}

const admin: Goal = {
  name: 'cluster-admin',
  have: 'are cluster-admin',
  canGet: 'can become it',
  needs: [],
  arrival(_, arsenal, { actor, gained, scopes }) {
    const grants = scopes.includes(undefined)
      ? grantsAmong(arsenal.holder(actor, undefined, gained).assignments, EVERYTHING)
      : [];
    if (grants.length) return { how: 'holds every verb on every resource, cluster-wide', grants };
    return actor.identity.groups.includes(MASTERS)
      ? { how: `is ${MASTERS}, which skips authorization`, grants }
      : undefined;
  },
};

/** Whether Pod Security lets a privileged pod into the namespace, or the stance can make it do so. */
function opening(
  cluster: Cluster,
  arsenal: Arsenal,
  { actor, gained }: Stance,
  namespace: string,
): Arrival | undefined {
  const { level } = policyIn(cluster, namespace).enforce;
  if (!cluster.get('Namespace', namespace))
    return { how: 'unless its labels, which were not read, forbid it', grants: [] };
  if (!level || level === 'privileged')
    return { how: level ? 'which enforces privileged' : 'which has no enforce label', grants: [] };
  const relabel = arsenal.holder(actor, namespace, gained).has(POWERS.changeNamespace, namespace);
  return relabel && { how: `after loosening its enforce=${level} label`, grants: [relabel] };
}

const privilegedScc = (cluster: Cluster, arsenal: Arsenal, grants: SccGrant[], namespace: string) =>
  grants.find(
    (grant) =>
      levelIn(cluster, grant, namespace).level === 'privileged' &&
      (!arsenal.without || grant.through?.assignment.binding !== arsenal.without),
  );

const placesOf = (cluster: Cluster, scopes: (string | undefined)[]) =>
  scopes.includes(undefined)
    ? namespaceNames(cluster).length
      ? namespaceNames(cluster)
      : ['default']
    : (scopes as string[]);

const node: Goal = {
  name: 'root on a node',
  have: 'can reach a node',
  canGet: 'can get there in steps',
  needs: ['Namespace', 'SecurityContextConstraints'],
  arrival: (cluster, arsenal, stance) =>
    firstOf(placesOf(cluster, stance.scopes), (namespace) => {
      const way = runPods(cluster, arsenal.holder(stance.actor, namespace, stance.gained), namespace);
      const open = way && opening(cluster, arsenal, stance, namespace);
      if (!way || !open) return undefined;
      const arrival = {
        how: `can ${way.how} with host access in ${namespace}, ${open.how}`,
        grants: [way.held, ...open.grants],
        at: ref('Namespace', namespace),
      };
      if (!cluster.hasSccs || !cluster.isRead('SecurityContextConstraints')) return arrival;
      // Admission counts the SCCs of the pod's account, and those of whoever creates the pod itself.
      const creator =
        way.held.request.resource === 'pods' ? sccGrantsOf(cluster, stance.actor.identity, namespace) : [];
      const scc = privilegedScc(cluster, arsenal, [...creator, ...namespaceSccs(cluster, namespace).grants], namespace);
      if (scc)
        return {
          ...arrival,
          how: `${arrival.how}, under SCC ${scc.scc.metadata.name}`,
          grants: [...arrival.grants, ...(scc.through ? [scc.through] : [])],
        };
      return grantsAmong(stance.gained, EVERYTHING).length ? arrival : undefined;
    }),
};

const scc: Goal = {
  name: 'a privileged SCC',
  have: 'can use a privileged SCC',
  canGet: 'can get one in steps',
  needs: ['Namespace', 'SecurityContextConstraints'],
  arrival(cluster, arsenal, stance) {
    const { subject, identity } = stance.actor;
    const isEverywhere =
      !subject.namespace && privilegedScc(cluster, arsenal, sccGrantsOf(cluster, identity, undefined), '');
    const scopes = [
      ...(subject.namespace ? [subject.namespace] : []),
      ...subjectIndex(cluster)
        .naming(subject)
        .map(({ namespace }) => namespace),
      ...stance.gained.map(({ namespace }) => namespace),
    ];
    return firstOf(
      isEverywhere || (stance.gained.length && scopes.includes(undefined)) ? namespaceNames(cluster) : scopes,
      (namespace) => {
        if (!namespace) return undefined;
        const grant = privilegedScc(cluster, arsenal, sccGrantsOf(cluster, identity, namespace), namespace);
        const [gained] = grantsAmong(
          stance.gained.filter((each) => !each.namespace || each.namespace === namespace),
          EVERYTHING,
        );
        const open = (grant ?? gained) && opening(cluster, arsenal, stance, namespace);
        const through = grant ? grant.through : gained;
        const how = `may use ${grant ? `SCC ${grant.scc.metadata.name}` : 'every SCC'} in ${namespace}, ${open?.how}`;
        return open && { how, grants: [...(through ? [through] : []), ...open.grants], at: grant && refOf(grant.scc) };
      },
    );
  },
};

const seed: Goal = {
  name: 'deleting a Seed',
  have: 'may delete a Seed',
  canGet: 'can get there in steps',
  needs: ['Seed', 'ManagedSeed', 'Shoot'],
  arrival: (cluster, arsenal, { actor, gained }) =>
    firstOf(seedNames(cluster), (name) => {
      const kept = (grants: Grant[]) => grants.filter(({ assignment }) => assignment.binding !== arsenal.without);
      const verdict = seedVerdict(cluster, actor.subject, { verb: 'delete', name });
      const grants = [
        ...kept(verdict.grants),
        ...grantsAmong(
          gained.filter(({ namespace }) => !namespace),
          EVERYTHING,
        ),
      ];
      const isAuthorized = grants.length || verdict.authorizer?.allowed || actor.identity.groups.includes(MASTERS);
      if (isAuthorized && verdict.restriction?.allowed !== false)
        return { how: `may delete Seed ${name}`, grants, at: seedRef(name) };
      const held = [
        ...gained.filter(({ namespace }) => namespace === 'garden'),
        ...subjectIndex(cluster).heldIn(actor.identity, 'garden'),
      ];
      const indirect = shootOf(cluster, managedSeedOf(cluster, name))
        ? kept(grantsAmong(held, deleteManagedSeed(name)))
        : [];
      return indirect.length
        ? { how: `may delete ManagedSeed ${name}, and so its Seed`, grants: indirect, at: seedRef(name) }
        : undefined;
    }),
};

export const GOALS = { admin, node, scc, seed };
export type GoalId = keyof typeof GOALS;
