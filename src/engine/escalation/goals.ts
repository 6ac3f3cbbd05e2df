import { firstOf } from '../../model/collections';
import type { Kind } from '../../model/objects';
import { type Ref, ref, refOf } from '../../model/ref';
import { MASTERS } from '../../model/wellKnown';
import type { Cluster } from '../cluster';
import { deleteManagedSeed, seedVerdict } from '../gardener/seedAccess';
import { managedSeedOf, seedNames, seedRef, shootOf } from '../gardener/seedGraph';
import { namespaceNames } from '../namespaces';
import { policyIn } from '../podSecurity/policy';
import { type Grant, subjectIndex } from '../rbac/assignments';
import { grantsAmong } from '../rbac/authorize';
import { EVERYTHING } from '../rbac/match';
import { type SccGrant, sccGrantsOf } from '../scc/grants';
import { levelIn, namespaceSccs } from '../scc/namespaceSccs';
import { POWERS } from './powers';
import type { GrantIndex } from './principals';
import type { SearchState } from './searchStates';
import { runPods } from './takeovers';

/** Why a state has reached the goal. */
export interface GoalEvidence {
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
  arrival(cluster: Cluster, index: GrantIndex, state: SearchState): GoalEvidence | undefined;
}

const admin: Goal = {
  name: 'cluster-admin',
  have: 'are cluster-admin',
  canGet: 'can become it',
  needs: [],
  arrival(_, index, { principal, gained, scopes }) {
    const grants = scopes.includes(undefined)
      ? grantsAmong(index.holder(principal, undefined, gained).assignments, EVERYTHING)
      : [];
    if (grants.length) return { how: 'holds every verb on every resource, cluster-wide', grants };
    return principal.identity.groups.includes(MASTERS)
      ? { how: `is ${MASTERS}, which skips authorization`, grants }
      : undefined;
  },
};

/** Whether Pod Security lets a privileged pod into the namespace, or the state can make it do so. */
function opening(
  cluster: Cluster,
  index: GrantIndex,
  { principal, gained }: SearchState,
  namespace: string,
): GoalEvidence | undefined {
  const { level } = policyIn(cluster, namespace).enforce;
  if (!cluster.get('Namespace', namespace))
    return { how: 'unless its labels, which were not read, forbid it', grants: [] };
  if (!level || level === 'privileged')
    return { how: level ? 'which enforces privileged' : 'which has no enforce label', grants: [] };
  const relabel = index.holder(principal, namespace, gained).has(POWERS.changeNamespace, namespace);
  return relabel && { how: `after loosening its enforce=${level} label`, grants: [relabel] };
}

const privilegedScc = (cluster: Cluster, index: GrantIndex, grants: SccGrant[], namespace: string) =>
  grants.find(
    (grant) =>
      levelIn(cluster, grant, namespace).level === 'privileged' &&
      (!index.without || grant.through?.assignment.binding !== index.without),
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
  arrival: (cluster, index, state) =>
    firstOf(placesOf(cluster, state.scopes), (namespace) => {
      const way = runPods(cluster, index.holder(state.principal, namespace, state.gained), namespace);
      const open = way && opening(cluster, index, state, namespace);
      if (!way || !open) return undefined;
      const arrival = {
        how: `can ${way.how} with host access in ${namespace}, ${open.how}`,
        grants: [way.held, ...open.grants],
        at: ref('Namespace', namespace),
      };
      if (!cluster.hasSccs || !cluster.isRead('SecurityContextConstraints')) return arrival;
      // Admission counts the SCCs of the pod's account, and those of whoever creates the pod itself.
      const creator =
        way.held.request.resource === 'pods' ? sccGrantsOf(cluster, state.principal.identity, namespace) : [];
      const scc = privilegedScc(cluster, index, [...creator, ...namespaceSccs(cluster, namespace).grants], namespace);
      if (scc)
        return {
          ...arrival,
          how: `${arrival.how}, under SCC ${scc.scc.metadata.name}`,
          grants: [...arrival.grants, ...(scc.through ? [scc.through] : [])],
        };
      return grantsAmong(state.gained, EVERYTHING).length ? arrival : undefined;
    }),
};

const scc: Goal = {
  name: 'a privileged SCC',
  have: 'can use a privileged SCC',
  canGet: 'can get one in steps',
  needs: ['Namespace', 'SecurityContextConstraints'],
  arrival(cluster, index, state) {
    const { subject, identity } = state.principal;
    const isEverywhere =
      !subject.namespace && privilegedScc(cluster, index, sccGrantsOf(cluster, identity, undefined), '');
    const scopes = [
      ...(subject.namespace ? [subject.namespace] : []),
      ...subjectIndex(cluster)
        .naming(subject)
        .map(({ namespace }) => namespace),
      ...state.gained.map(({ namespace }) => namespace),
    ];
    return firstOf(
      isEverywhere || (state.gained.length && scopes.includes(undefined)) ? namespaceNames(cluster) : scopes,
      (namespace) => {
        if (!namespace) return undefined;
        const grant = privilegedScc(cluster, index, sccGrantsOf(cluster, identity, namespace), namespace);
        const [gained] = grantsAmong(
          state.gained.filter((each) => !each.namespace || each.namespace === namespace),
          EVERYTHING,
        );
        const open = (grant ?? gained) && opening(cluster, index, state, namespace);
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
  arrival: (cluster, index, { principal, gained }) =>
    firstOf(seedNames(cluster), (name) => {
      const kept = (grants: Grant[]) => grants.filter(({ assignment }) => assignment.binding !== index.without);
      const verdict = seedVerdict(cluster, principal.subject, { verb: 'delete', name });
      const grants = [
        ...kept(verdict.grants),
        ...grantsAmong(
          gained.filter(({ namespace }) => !namespace),
          EVERYTHING,
        ),
      ];
      const isAuthorized = grants.length || verdict.authorizer?.allowed || principal.identity.groups.includes(MASTERS);
      if (isAuthorized && verdict.restriction?.allowed !== false)
        return { how: `may delete Seed ${name}`, grants, at: seedRef(name) };
      const held = [
        ...gained.filter(({ namespace }) => namespace === 'garden'),
        ...subjectIndex(cluster).heldIn(principal.identity, 'garden'),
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
