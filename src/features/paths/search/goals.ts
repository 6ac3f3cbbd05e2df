import { decide } from '../../../apiserver/chain';
import type { Cluster } from '../../../apiserver/cluster';
import { type Grant, grantsAmong } from '../../../apiserver/grant';
import { allGrants, grantsNaming } from '../../../apiserver/grantLookups';
import { identityOf } from '../../../apiserver/identity';
import { describeScope, EVERYTHING } from '../../../apiserver/match';
import { namespaceNames } from '../../../apiserver/namespaces';
import { creatorOfKind } from '../../../apiserver/nextPod';
import type { Caller } from '../../../apiserver/plugins';
import { applyingIn } from '../../../apiserver/subjectIndex';
import { firstOf, present, unique } from '../../../model/collections';
import { derive } from '../../../model/derive';
import { consult, mayHoldMore } from '../../../model/gaps';
import { CONTROLLER_KINDS } from '../../../model/objects';
import { type Ref, ref, refOf } from '../../../model/ref';
import { userNameOf } from '../../../model/subjects';
import { MASTERS, RUN_LEVEL_LABEL } from '../../../model/wellKnown';
import { indirectDeletion, onSeed, passes } from '../../../plugins/gardener/seedAccess';
import { seedNames, seedRef, shootsOn } from '../../../plugins/gardener/topology';
import { hasNodes } from '../../../plugins/node/nodes';
import { whySccAdmissionSkips } from '../../../plugins/openshift/admission/skipped';
import { type SccGrant, sccGrantsAmong, sccGrantsOf, sccLevelsWith, usedFor } from '../../../plugins/openshift/grants';
import { levelIn, namespaceSccs } from '../../../plugins/openshift/namespaceSccs';
import { policyIn } from '../../../plugins/podSecurity/policy';
import { exemptionOf } from '../../../plugins/podSecurity/serverDefaults';
import { SENSITIVE } from '../../../sensitive/direct';
import type { GrantIndex } from './grantIndex';
import { describeCreation, type GrantSet } from './grantSet';
import { changePod, enterHostPod, namespacesWithHostPods } from './nodeEntries';
import { runPods, type WayToRunPods } from './pods';
import { FREE, withHostAccess } from './policies';
import { EDIT_SCC, editScc } from './sccEdits';
import type { SearchState } from './searchStates';
import type { Step } from './step';

/** Why the goal is reached. */
export interface GoalEvidence {
  how: string;
  grants: Grant[];
  at?: Ref;
  /** A last step that takes over nobody. */
  step?: Step;
}

export interface Goal {
  name: string;
  /** Follows "can". */
  ability: string;
  /** Whether the cluster has such a thing at all. */
  exists(cluster: Cluster): boolean;
  /** Nobody without a technique is there. */
  takesTechnique?: true;
  evidence(cluster: Cluster, index: GrantIndex, state: SearchState): GoalEvidence | undefined;
}

const callerOf = (index: GrantIndex, { principal, gained }: SearchState): Caller => ({
  ...principal.identity,
  gained,
  without: index.without,
});

export const SKIPS_AUTHORIZATION = `is in ${MASTERS}, which skips authorization`;

const admin: Goal = {
  name: 'cluster-admin',
  ability: 'become cluster-admin',
  exists: () => true,
  takesTechnique: true,
  evidence(cluster, index, state) {
    if (!state.scopes.includes(undefined)) return undefined;
    const { authorized, grants } = decide(cluster, callerOf(index, state), EVERYTHING);
    if (authorized !== 'yes') return undefined;
    const how = grants.length ? 'holds every verb on every resource, cluster-wide' : SKIPS_AUTHORIZATION;
    return { how, grants };
  },
};

/** A state in one namespace, with what it may do there. */
interface Place {
  state: SearchState;
  namespace: string;
  grants: GrantSet;
}

const placeOf = (index: GrantIndex, state: SearchState, namespace: string): Place => ({
  state,
  namespace,
  grants: index.grantSet(state.principal, namespace, state.gained),
});

/** Whether Pod Security lets a privileged pod into the namespace, or the principal can make it do so. */
function opening(cluster: Cluster, { state, namespace, grants }: Place, way?: WayToRunPods): GoalEvidence | undefined {
  const policy = policyIn(cluster, namespace);
  const {
    source,
    isRead,
    enforce: { level },
  } = policy;
  const open = (how: string) => ({ how, grants: [] });
  if (source === 'exempt') return open('which is exempt from Pod Security');
  if (level === 'privileged')
    return open(source === 'label' ? `which enforces ${level}` : 'which has no enforce label');
  // A controller makes the pods of a workload, so its own exemption counts there.
  const creator = way?.kind ? creatorOfKind(way.kind) : undefined;
  const caller = creator
    ? identityOf(cluster, creator)
    : way?.technique === 'write-workload'
      ? undefined
      : state.principal.identity;
  const exemption = exemptionOf(cluster, { caller });
  if (exemption) return open(`where ${exemption}`);
  if (!level)
    return open(
      isRead
        ? 'which has no enforce label, unless the server’s default forbids it'
        : 'unless its labels, which were not read, forbid it',
    );
  const relabel = grants.has(SENSITIVE.changeNamespace, namespace);
  return (
    relabel && {
      how: source === 'label' ? `after loosening its enforce=${level} label` : 'after labelling it enforce=privileged',
      grants: [relabel],
    }
  );
}

const privilegedScc = (cluster: Cluster, index: GrantIndex, grants: SccGrant[], namespace: string) =>
  grants.find(
    (grant) =>
      levelIn(cluster, grant, namespace).level === 'privileged' &&
      (!index.without || grant.grant.source !== index.without),
  );

const gainedSccs = (cluster: Cluster, { gained }: SearchState, namespace: string): SccGrant[] =>
  gained.length ? sccGrantsAmong(cluster, applyingIn(gained, namespace)) : [];

function placesToRunPods(cluster: Cluster, index: GrantIndex, { principal, gained, scopes }: SearchState): string[] {
  if (!scopes.includes(undefined)) return scopes as string[];
  const all = namespaceNames(cluster);
  const everywhere = index.grantSet(principal, undefined, gained);
  if (!everywhere.touches('pods') && !everywhere.touches('change-pods'))
    return unique([
      ...scopes.filter(present).sort(),
      ...(everywhere.touches('exec') ? namespacesWithHostPods(cluster) : []),
    ]);
  return all.length ? all : ['default'];
}

/** A pod that asks for the host itself, which Pod Security and SCCs must both admit. */
function byHostAccess(cluster: Cluster, index: GrantIndex, place: Place, way: WayToRunPods): GoalEvidence | undefined {
  const { state, namespace, grants } = place;
  const open = opening(cluster, place, way);
  if (!open) return undefined;
  const passage = way.isInPlace ? FREE : withHostAccess(cluster, grants, namespace);
  if (!passage) return undefined;
  const evidence = (condition = '', further: Grant[] = []) => ({
    how: `can ${way.how} with host access in ${namespace}, ${open.how}${condition}${passage.condition}`,
    grants: unique([...way.needs, ...open.grants, ...further, ...passage.needs]),
    at: ref('Namespace', namespace),
  });
  if (!cluster.hasSccs) return evidence();
  const skipped = whySccAdmissionSkips(cluster, namespace);
  if (skipped) return evidence(`; no SCC applies, as ${skipped}`);
  if (mayHoldMore(consult(() => cluster.all('SecurityContextConstraints')).gaps))
    return evidence(', if an SCC that was not read allows it');
  // Admission counts the SCCs of the pod's account, and those of whoever creates the pod itself.
  const creator = way.technique === 'create-pod' ? sccGrantsOf(cluster, state.principal.identity, namespace) : [];
  const usable = creator.concat(namespaceSccs(cluster, namespace).grants, gainedSccs(cluster, state, namespace));
  const scc = privilegedScc(cluster, index, usable, namespace);
  if (scc) return evidence(`, under SCC ${scc.scc.metadata.name}`, [usedFor(scc)]);
  const relabel = grants.has(SENSITIVE.changeNamespace, namespace);
  if (relabel)
    return evidence(`, and after labelling it ${RUN_LEVEL_LABEL}=1, which turns SCC admission off`, [relabel]);
  const edit = editScc(cluster, grants);
  if (edit) return evidence(`, after writing SCC ${edit.target.name}`, edit.needs);
  return grantsAmong(state.gained, EVERYTHING).length ? evidence() : undefined;
}

/** Admission does not look behind a claim, and a pod's ephemeral volume makes one without any right to claims. */
function byHostVolume(grants: GrantSet, namespace: string, way: WayToRunPods): GoalEvidence | undefined {
  const volume = grants.creates(SENSITIVE.createVolumes, { clusterWide: true });
  return (
    volume && {
      how: `can ${describeCreation(volume, 'a hostPath PersistentVolume')}, and ${way.how} that claims it in ${namespace}`,
      grants: [...volume.needs, ...way.needs],
      at: ref('Namespace', namespace),
    }
  );
}

const CREATE_NAMESPACE = { verb: 'create', group: '', resource: 'namespaces' };

/** Whoever makes a namespace chooses its labels. */
function byNewNamespace(cluster: Cluster, index: GrantIndex, state: SearchState): GoalEvidence | undefined {
  if (!state.scopes.includes(undefined)) return undefined;
  const held = index.grantSet(state.principal, undefined, state.gained);
  const way = runPods(cluster, held, undefined);
  const passage = way && withHostAccess(cluster, held);
  if (!passage) return undefined;
  const { authorized, grants } = decide(cluster, callerOf(index, state), CREATE_NAMESPACE);
  const how = `can create a namespace with labels that admit anything, and ${way.how} with host access there${passage.condition}`;
  return authorized === 'yes' ? { how, grants: [...grants, ...way.needs, ...passage.needs] } : undefined;
}

const exemptWorkloadKinds = derive((cluster: Cluster) =>
  CONTROLLER_KINDS.filter((kind) => {
    const creator = creatorOfKind(kind);
    return creator && exemptionOf(cluster, { caller: { user: userNameOf(creator), groups: [] } });
  }),
);

function byPod(cluster: Cluster, index: GrantIndex, place: Place): GoalEvidence | undefined {
  const { namespace, grants } = place;
  const admitted = (way: WayToRunPods | undefined) => way && byHostAccess(cluster, index, place, way);
  const way = runPods(cluster, grants, namespace);
  return (
    admitted(way) ??
    // A workload may pass where one's own pod does not, if its controller is exempt.
    firstOf(way ? exemptWorkloadKinds(cluster) : [], (kind) => admitted(runPods(cluster, grants, namespace, kind))) ??
    (way && byHostVolume(grants, namespace, way)) ??
    enterHostPod(cluster, grants, namespace) ??
    admitted(changePod(cluster, grants, namespace))
  );
}

const byIndirectRight = (index: GrantIndex, { principal, scopes, gained }: SearchState): GoalEvidence | undefined =>
  firstOf(scopes, (scope) => {
    const found = index
      .grantSet(principal, scope, gained)
      .indirect()
      .find(({ right }) => right.leadsTo === 'node');
    return found && { how: `can ${found.right.how}`, grants: [found.need] };
  });

const node: Goal = {
  name: 'root on a node',
  ability: 'get root on a node',
  exists: hasNodes,
  takesTechnique: true,
  evidence: (cluster, index, state) =>
    firstOf(placesToRunPods(cluster, index, state), (namespace) =>
      byPod(cluster, index, placeOf(index, state, namespace)),
    ) ??
    byNewNamespace(cluster, index, state) ??
    byIndirectRight(index, state),
};

const scc: Goal = {
  name: 'a privileged SCC',
  ability: 'use a privileged SCC',
  exists: (cluster) => cluster.hasSccs || allGrants(cluster).some((each) => assumedPrivileged(cluster, each)),
  evidence: (cluster, index, state) =>
    bySccGrant(cluster, index, state) ??
    byAssumedScc(cluster, index, state) ??
    bySkippedAdmission(cluster, index, state),
};

function bySccGrant(cluster: Cluster, index: GrantIndex, state: SearchState): GoalEvidence | undefined {
  if (!cluster.hasSccs) return undefined;
  const written = state.steps.find(({ technique }) => technique === EDIT_SCC)?.target;
  const { subject, identity } = state.principal;
  const isEverywhere =
    !subject.namespace && privilegedScc(cluster, index, sccGrantsOf(cluster, identity, undefined), '');
  const scopes = [
    ...(subject.namespace ? [subject.namespace] : []),
    ...[...grantsNaming(cluster, subject), ...state.gained].map(({ namespace }) => namespace),
  ];
  const isAnywhere = isEverywhere || (state.gained.length && scopes.includes(undefined));
  return firstOf(isAnywhere ? namespaceNames(cluster) : scopes, (namespace) => {
    if (!namespace) return undefined;
    if (written) {
      const open = opening(cluster, placeOf(index, state, namespace));
      return open && { ...open, how: `may use that SCC in ${namespace}, ${open.how}`, at: written };
    }
    const [everything] = grantsAmong(applyingIn(state.gained, namespace), EVERYTHING);
    const usable = [...sccGrantsOf(cluster, identity, namespace), ...gainedSccs(cluster, state, namespace)];
    const grant = privilegedScc(cluster, index, usable, namespace);
    const open = (grant ?? everything) && opening(cluster, placeOf(index, state, namespace));
    const through = grant ? usedFor(grant) : everything;
    const how = `may use ${grant ? `SCC ${grant.scc.metadata.name}` : 'every SCC'} in ${namespace}, ${open?.how}`;
    return open && { how, grants: [...(through ? [through] : []), ...open.grants], at: grant && refOf(grant.scc) };
  });
}

const assumedPrivileged = (cluster: Cluster, { rules }: Grant) =>
  sccLevelsWith(cluster, rules).find(({ level, isAssumed }) => isAssumed && level === 'privileged');

const byAssumedScc = (cluster: Cluster, index: GrantIndex, { principal }: SearchState): GoalEvidence | undefined =>
  firstOf(grantsNaming(cluster, principal.subject), (grant) => {
    const found = (!index.without || grant.source !== index.without) && assumedPrivileged(cluster, grant);
    const how =
      found &&
      `may use SCC ${found.name} ${describeScope(grant.namespace)}, which is assumed to be as OpenShift ships it`;
    return how ? { how, grants: [grant] } : undefined;
  });

const skippedNamespaces = derive((cluster: Cluster) =>
  cluster.hasSccs ? namespaceNames(cluster).filter((name) => whySccAdmissionSkips(cluster, name)) : [],
);

/** Where no SCC applies, a pod may be as privileged as under any. */
function bySkippedAdmission(cluster: Cluster, index: GrantIndex, state: SearchState): GoalEvidence | undefined {
  const places = skippedNamespaces(cluster).filter(
    (name) => state.scopes.includes(undefined) || state.scopes.includes(name),
  );
  return firstOf(places, (namespace) => {
    const place = placeOf(index, state, namespace);
    const way = runPods(cluster, place.grants, namespace);
    return way && byHostAccess(cluster, index, place, way);
  });
}

/** While a Shoot uses a Seed, nobody can delete it, or its ManagedSeed. */
export const seedsByBlock = derive((cluster: Cluster) => {
  const isBlocked = (name: string) => shootsOn(cluster, name).length > 0;
  return { blocked: seedNames(cluster).filter(isBlocked), free: seedNames(cluster).filter((name) => !isBlocked(name)) };
});

/** The check for Shoots does not stop this request, but a finalizer holds each Seed that they use. */
function deletingAllSeeds(cluster: Cluster, caller: Caller): GoalEvidence | undefined {
  if (!seedsByBlock(cluster).free.length) return undefined;
  const trace = decide(cluster, caller, onSeed('deletecollection'));
  const how = 'may delete all Seeds at once';
  return passes(trace) === 'yes' ? { how, grants: trace.grants } : undefined;
}

const seed: Goal = {
  name: 'deleting a Seed',
  ability: 'delete a Seed',
  exists: (cluster) => cluster.isGarden,
  evidence(cluster, index, state) {
    const caller = callerOf(index, state);
    return (
      firstOf(seedsByBlock(cluster).free, (name) => {
        const trace = decide(cluster, caller, onSeed('delete', name));
        if (passes(trace) === 'yes') return { how: `may delete Seed ${name}`, grants: trace.grants, at: seedRef(name) };
        const indirect = indirectDeletion(cluster, caller, name);
        return indirect?.outcome === 'yes'
          ? { how: `may delete ManagedSeed ${name}, and so its Seed`, grants: indirect.grants ?? [], at: seedRef(name) }
          : undefined;
      }) ?? deletingAllSeeds(cluster, caller)
    );
  },
};

export const GOALS = { admin, node, scc, seed };
export type GoalId = keyof typeof GOALS;
