import type { QueryContext } from '../answers/context';
import { choice, parseParams, pssVersion } from '../answers/params';
import type { Cluster } from '../apiserver/cluster';
import { exists, meantSubject } from '../apiserver/principals';
import { hideAudit } from '../hiding/hideAudit';
import { hideIam } from '../hiding/hideIam';
import { hideMembers } from '../hiding/hideMembers';
import { hideChanges, hideSnapshot } from '../hiding/hideSnapshot';
import { StandIns } from '../hiding/standIns';
import { isAdmissionKind } from '../model/admissionObjects';
import { SIDES, SYNC_MODES, type ViewOptions, withSaved } from '../model/assumptions';
import { stacked } from '../model/changeSet';
import { cached } from '../model/collections';
import { InputError } from '../model/errors';
import { LEVELS } from '../model/level';
import { memoizeEach } from '../model/memoize';
import type { PodSecurityConfig } from '../model/podSecurityConfig';
import type { Policy } from '../model/policy';
import { parseRefKey, refKey } from '../model/ref';
import type { Notice, WhatIfStep } from '../model/snapshot';
import { auditOf, manifestsOf, noticesOf, type Snapshot, snapshotsOf, type Workspace } from '../model/snapshot';
import { parseRelease } from '../plugins/gardener/settings';
import { clusterOf } from '../plugins/plugins';
import { applyRemovals } from '../whatIf/removals';
import { applySteps } from '../whatIf/steps';
import { hiddenJudgements } from './hideJudgements';
import { hideOptions } from './hideOptions';
import type { ComparedClusters } from './hidePolicy';
import { hidePolicy } from './hidePolicy';
import { withScope } from './scope';
import { candidatesIn, withIam } from './withIam';

const standInsByKey = new Map<string, StandIns>();

function standInsFor({ hideNames }: ViewOptions, key: string | undefined): StandIns | undefined {
  if (!hideNames) return undefined;
  if (!key) throw new Error('Hiding names needs a key.');
  return cached(standInsByKey, key, () => new StandIns(key));
}

const hasJudges = ({ objects, customPolicies }: Snapshot) =>
  Boolean(customPolicies?.length) || objects.some(({ kind }) => isAdmissionKind(kind));

const hidden = memoizeEach((snapshot: Snapshot, standIns: StandIns): Snapshot => {
  const isJudged = !snapshot.source.hiddenWith && hasJudges(snapshot);
  const judgements = isJudged ? hiddenJudgements(standIns, snapshot) : snapshot.judgements;
  return { ...hideSnapshot(snapshot, standIns), ...(judgements && { judgements }) };
});

function hiddenSteps(
  steps: WhatIfStep[],
  current: Snapshot,
  standIns: StandIns,
  shown: (real: Snapshot) => Snapshot,
): WhatIfStep[] {
  const parts = snapshotsOf({ current, whatIf: steps });
  const isJudged = parts.every(({ source }) => !source.hiddenWith) && parts.some(hasJudges);
  return steps.map((step) => ({
    manifests: step.manifests && { ...shown(step.manifests), judgements: undefined },
    changes: step.changes && hideChanges(step.changes, standIns),
    removals: step.removals,
    judgements: isJudged && step === steps.at(-1) ? hiddenJudgements(standIns, current, steps) : step.judgements,
  }));
}

const configured = memoizeEach(
  (snapshot: Snapshot, admissionConfig: PodSecurityConfig | undefined): Snapshot =>
    admissionConfig && admissionConfig !== snapshot.admissionConfig ? { ...snapshot, admissionConfig } : snapshot,
);

/** The snapshots as they are shown, which is also how they are saved. `key` is the secret behind the stand-ins. */
export function shownWorkspace(given: Workspace, options: ViewOptions, key?: string): Workspace {
  const workspace = withIam(given);
  const { current: read, baseline: earlier, whatIf, policy, members, audit, admissionConfig } = workspace;
  const standIns = standInsFor(options, key);
  // Two sides are taken for one server, unless each has a configuration of its own.
  const current = configured(read, admissionConfig ?? read.admissionConfig ?? earlier?.admissionConfig);
  const baseline = earlier && configured(earlier, earlier.admissionConfig ?? current.admissionConfig);
  const shown = (snapshot: Snapshot) => {
    const scoped = withScope(snapshot, options.scope);
    if (!standIns) return scoped;
    const iam = snapshot.iam && hideIam(snapshot.iam, candidatesIn(workspace), standIns);
    return iam ? { ...hidden(scoped, standIns), iam } : hidden(scoped, standIns);
  };
  const parts = {
    current: shown(current),
    baseline: baseline && shown(baseline),
    whatIf:
      whatIf &&
      (standIns
        ? hiddenSteps(whatIf, withScope(current, options.scope), standIns, shown)
        : whatIf.map((step) => ({ ...step, manifests: step.manifests && shown(step.manifests) }))),
    members: members && standIns ? hideMembers(members, standIns) : members,
    audit: audit && standIns ? hideAudit(audit, standIns) : audit,
  };
  const sidesOf =
    (whole: Workspace) =>
    ({ sensitive }: Policy): ComparedClusters => {
      const of = (snapshot: Snapshot) =>
        clusterOf(snapshot, { ...options, members: whole.members, audit: auditOf(whole), sensitive });
      const { whatIf: steps = [] } = whole;
      const before =
        (options.against === 'cluster' && steps.length ? undefined : whole.baseline) ??
        (steps.length ? whole.current : undefined);
      return [applySteps(of(whole.current), steps).cluster, before && of(before)];
    };
  return {
    ...parts,
    policy:
      policy && standIns
        ? hidePolicy(policy, sidesOf({ current, baseline, whatIf, members, audit })(policy), sidesOf(parts), standIns)
        : policy,
  };
}

/** Under different stand-ins every name would seem to have changed. */
function checkSameNames({ current, baseline, whatIf, audit }: Workspace): void {
  const own = current.source.hiddenWith;
  if (audit && audit.hiddenWith !== own)
    throw new InputError(
      'This snapshot’s names are hidden and the audit log’s are not. Hide names with the key that it was saved with.',
    );
  const others = [baseline, ...manifestsOf(whatIf).filter(({ source }) => source.hiddenWith)];
  const differing = others.find((other) => other && other.source.hiddenWith !== own);
  if (!differing) return;
  throw new InputError(
    own && differing.source.hiddenWith
      ? 'These snapshots’ names were hidden with different keys, so they cannot be compared. Save both again with one key.'
      : 'Only one of these snapshots has its names hidden, so they cannot be compared. Hide names with the key that it was saved with.',
  );
}

/** An object that is not understood, but that a change leaves alone, need not stop a gate on that change. */
function withSharedMarked(snapshot: Snapshot, other: Snapshot | undefined): Snapshot {
  const shared = new Set(other?.notices.flatMap(({ digest }) => digest ?? []));
  const notices = snapshot.notices.map(
    (each): Notice => (each.digest && shared.has(each.digest) ? { ...each, isOnBothSides: true } : each),
  );
  return shared.size ? { ...snapshot, notices } : snapshot;
}

/** Answers allow for whatever was lost. Were that on one side only, all of it would pass for a change. */
function withDamageOf(steps: WhatIfStep[], cluster: Cluster): Cluster {
  const damage = manifestsOf(steps).flatMap(({ notices }) => notices.filter(({ type }) => type === 'damaged'));
  const { snapshot } = cluster;
  return damage.length ? cluster.with({ ...snapshot, notices: [...snapshot.notices, ...damage] }) : cluster;
}

const OPTION_PARAMS = {
  syncMode: choice(SYNC_MODES, 'sync mode'),
  pssVersion,
  podSecurityDefault: choice(LEVELS, 'default level'),
};

/** Turns what is loaded, and how it is looked at, into what questions are asked of. It keeps what still holds of an `earlier` one. */
export function createContext(
  loaded: Workspace,
  view: ViewOptions,
  key?: string,
  now = loaded.current.source.readAt,
  earlier?: QueryContext,
): QueryContext {
  const { cluster: _, clusterName: name, ...asked } = view;
  const given = withSaved(asked, loaded.current.assumptions);
  parseParams(OPTION_PARAMS, {
    syncMode: given.syncMode,
    pssVersion: given.pssVersion,
    podSecurityDefault: given.podSecurityDefault,
  });
  if (given.gardenerVersion) parseRelease(given.gardenerVersion);
  const workspace = withIam(loaded);
  const shown = shownWorkspace(workspace, given, key);
  checkSameNames(shown);
  const standIns = standInsFor(given, key);
  const hiding = standIns && {
    standIns,
    real: applySteps(
      clusterOf(workspace.current, { members: workspace.members, audit: auditOf(workspace) }),
      workspace.whatIf ?? [],
    ).cluster,
  };
  const { without: typed = [], ...chosen } = hiding ? hideOptions(given, hiding) : given;
  const options = { ...chosen, members: shown.members, audit: auditOf(shown), sensitive: shown.policy?.sensitive };
  const { whatIf: steps = [] } = shown;
  const isTrying = steps.length + typed.length > 0;
  const current = withSharedMarked(shown.current, shown.baseline ?? (isTrying ? shown.current : undefined));
  const baseline = shown.baseline && withSharedMarked(shown.baseline, shown.current);
  const context: QueryContext = {
    cluster: clusterOf(current, options, { earlier: earlier?.whatIf?.original ?? earlier?.cluster }),
    name,
    baseline: baseline && clusterOf(baseline, options, { isBaseline: true, earlier: earlier?.baseline }),
    against: parseParams({ against: choice(SIDES, 'side to compare with') }, { against: given.against }).against,
    policy: shown.policy,
    admissionConfig: workspace.admissionConfig && current.admissionConfig?.name,
    today: now.slice(0, 10),
    notices: noticesOf(shown),
    hiding,
  };
  if (!isTrying) return context;
  const applied = applySteps(context.cluster, steps);
  const removed = typed.map((key) => refKey(meantSubject(applied.cluster, parseRefKey(key))));
  const removal = removed.length ? applyRemovals(applied.cluster, removed) : undefined;
  const names = applied.changes.map(({ title }, at) => (steps[at]?.changes ? `“${title}”` : title));
  return {
    ...context,
    cluster: (removal ?? applied).cluster,
    whatIf: {
      original: withDamageOf(steps, context.cluster),
      steps: names,
      removed: removed.map(parseRefKey),
      isRemovalLast: removed.length > (steps.at(-1)?.removals ?? 0),
      missing: removed.map(parseRefKey).filter((target) => !exists(applied.cluster, target)),
      hasManifests: steps.some(({ manifests }) => manifests),
      manifests: manifestsOf(steps),
      outcome: applied.outcome,
      moved: applied.moved,
      changes: stacked('The what-if', [...applied.changes, ...(removal ? [removal.changes] : [])]),
    },
  };
}
