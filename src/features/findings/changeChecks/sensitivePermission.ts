import { dequal } from 'dequal';
import type { Cluster } from '../../../apiserver/cluster';
import { type Grant, grantKey, sourceRefs, sourcesOf } from '../../../apiserver/grant';
import { identityOf } from '../../../apiserver/identity';
import { describeScope } from '../../../apiserver/match';
import {
  covers,
  type Permission,
  permissionKey,
  permissionsGiven,
  permissionsOf,
} from '../../../apiserver/permissions';
import type { Granted } from '../../../comparison/granted';
import { sensitivePartOf } from '../../../comparison/granted';
import { reachChanges } from '../../../comparison/reachChanges';
import { type SubjectChange, subjectChanges, unknownChanges } from '../../../comparison/subjectChanges';
import { groupBy, present, unique } from '../../../model/collections';
import { digestOf } from '../../../model/digest';
import type { Gap } from '../../../model/gaps';
import { consultApart, noteGaps } from '../../../model/gaps';
import { memoize } from '../../../model/memoize';
import type { Role } from '../../../model/objects';
import type { Ref } from '../../../model/ref';
import { describeRef, isSameRef, refOf } from '../../../model/ref';
import { isAtLeast } from '../../../model/severity';
import { isAnonymous } from '../../../model/subjects';
import { listed, words } from '../../../model/text';
import { gardenletOf } from '../../../plugins/gardener/clients';
import { describeChain } from '../../../plugins/gardener/seedAuthorizer';
import { isUseOfScc, sccGrantsOf } from '../../../plugins/openshift/grants';
import { looserFields } from '../../../plugins/openshift/looserFields';
import { unreadAggregators } from '../../../plugins/rbac/aggregation';
import { withDefaultRules } from '../../../plugins/rbac/assumedRoles';
import { isBuiltIn } from '../../../plugins/rbac/builtIn';
import { defaultRulesOf } from '../../../plugins/rbac/defaultRules';
import {
  describeAbility,
  type Exposure,
  exposuresOf,
  exposuresOfPermission,
  gravest,
} from '../../../sensitive/exposures';
import type { ChangeCheck, Finding, FindingRule } from '../check';
import { broadSubjectOf, gapBehind, shifted } from '../dangerous';
import { fact } from '../extent';
import { through } from './newAdmin';

const RULE: FindingRule = {
  id: 'change/sensitive-permission',
  title: 'New sensitive permission',
  consequence: 'Such permissions can expose credentials, run code as someone else, or change who has access.',
  fix: 'Leave the permission out, limit it to one namespace or to named objects, or accept the risk.',
};

const UNREAD_SCC: Gap = {
  kind: 'SecurityContextConstraints',
  state: 'missing',
  cause: 'lost',
  reason: 'the level of a granted SCC is unknown',
};

const digestOfPermissions = memoize((permissions: Permission[]) =>
  digestOf(permissions.map(permissionKey).sort().join('\n')),
);

/** An SCC that is no looser than one which the subject could use before, and which is gone, has only a new name. */
function withoutRenamedSccs(before: Cluster, after: Cluster, subject: Ref, granted: Granted): Granted {
  if (!after.hasSccs || !granted.permissions.some(isUseOfScc)) return granted;
  const gone = sccGrantsOf(before, identityOf(before, subject), granted.namespace)
    .map(({ scc }) => scc)
    .filter(({ metadata }) => !after.get('SecurityContextConstraints', metadata.name));
  const isRenamed = (permission: Permission) => {
    const scc = isUseOfScc(permission) && after.get('SecurityContextConstraints', permission.name ?? '');
    return scc && gone.some((old) => !looserFields(old, scc).length);
  };
  return gone.length ? { ...granted, permissions: granted.permissions.filter((each) => !isRenamed(each)) } : granted;
}

function ofSubject(before: Cluster, after: Cluster, { subject, gained }: SubjectChange): Finding | undefined {
  const sensitive = gained
    .map((each) => withoutRenamedSccs(before, after, subject, each))
    .map((each) => ({ ...each, ...sensitivePartOf(after, each) }))
    .filter(({ exposures }) => exposures.length);
  const exposures = gravest(unique(sensitive.map((each) => each.exposures)).flat());
  const [worst] = exposures;
  if (!worst) return undefined;
  const grants = sensitive.map(({ grant }) => grant);
  if (exposures.some(({ sccLevel }) => sccLevel === 'unknown')) noteGaps([UNREAD_SCC]);
  // A baseline SCC is no fault to hold, but to hand one out lifts the protection that pods have by default.
  const gravity =
    exposures.some(({ sccLevel }) => sccLevel === 'baseline') && !isAtLeast(worst.severity, 'high')
      ? 'high'
      : worst.severity;
  const isForAll = (broadSubjectOf(subject) === 'everyone' || isAnonymous(subject)) && worst.severity !== 'low';
  const placesOf = ({ risk }: Exposure) =>
    sensitive
      .filter((each) => each.exposures.some((other) => other.risk === risk))
      .map(({ namespace }) => describeScope(namespace));
  const byPlace = groupBy(exposures, (each) =>
    each.isClusterWide ? describeScope(undefined) : listed(unique(placesOf(each)), 2),
  );
  const abilities = [...byPlace].map(([places, same]) => `${listed(same.map(describeAbility))} ${places}`);
  return {
    rule: RULE,
    // What an authorizer gives by its own rules, as to the gardenlet of a new Seed, nobody chose to grant.
    severity: sourcesOf(grants).length ? shifted(gravity, isForAll ? 1 : 0) : 'medium',
    objects: [subject, ...sourceRefs(grants)],
    causes: grants.map(grantKey),
    evidence: `It may now ${listed(abilities)}${through(grants)}.`,
    facts: sensitive.flatMap(({ namespace = '', permissions, grant: { assumed, roleRef } }) =>
      assumed ? [roleRef?.name ?? '', namespace] : `${namespace} ${digestOfPermissions(permissions)}`,
    ),
    extent: [
      ...sensitive.flatMap(({ namespace, permissions }) =>
        namespace ? permissions.map((each) => ({ ...each, namespace })) : permissions,
      ),
      ...exposures.flatMap(({ sccLevel }) => (sccLevel === 'privileged' ? fact(sccLevel) : [])),
    ],
  };
}

/** A new binding to a role that was not read leaves the gate undecided, unless it is a default role. */
function* ofUnreadRoles(before: Cluster, after: Cluster): Iterable<Finding> {
  const unknown = unknownChanges(after, before);
  const isRenamed = ({ subject, namespace, roleRef }: Grant) =>
    unknown.some(
      ({ way, grant: old }) =>
        way === 'lost' &&
        isSameRef(old.subject, subject) &&
        old.namespace === namespace &&
        dequal(old.roleRef, roleRef),
    );
  for (const { grant: unread } of unknown.filter(
    ({ way, grant }) => way === 'gained' && grant.unread && !isRenamed(grant),
  )) {
    const grant = withDefaultRules(after, unread);
    if (grant.unread) noteGaps([gapBehind(grant)]);
    const exposures = exposuresOf(after, grant);
    if (!exposures[0]) continue;
    yield {
      rule: RULE,
      severity: exposures[0].severity,
      objects: [grant.subject, ...sourceRefs([grant])],
      evidence: `It may now ${listed(exposures.map(describeAbility))} ${describeScope(grant.namespace)}${through([grant])}.`,
      causes: [grantKey(grant)],
      extent: permissionsGiven(after, grant),
    };
  }
}

/** The default roles that a new cluster binds to everyone who can log in, or to anonymous callers too. */
const HELD_BY_EVERYONE =
  words(`system:basic-user system:discovery system:public-info-viewer system:openshift:public-info-viewer
  system:openshift:discovery system:oauth-token-deleter system:scope-impersonation system:webhook basic-user cluster-status
  self-access-reviewer self-provisioner system:openshift:scc:restricted-v2`);

/** The default role whose holders get a role's rules: the role itself, or one that it is aggregated into. */
function defaultRoleOf(cluster: Cluster, role: Role): string | undefined {
  const isUnbound = () => isBuiltIn(role) && !cluster.coverage.showsStored('ClusterRoleBinding');
  const names = [...unreadAggregators(cluster, role), ...(consultApart(isUnbound).value ? [role.metadata.name] : [])];
  return names.find((name) => HELD_BY_EVERYONE.includes(name)) ?? names[0];
}

/** Whoever holds the default role gains these, and manifests do not show who does. */
function* ofDefaultRoles(before: Cluster, after: Cluster): Iterable<Finding> {
  for (const role of after.all('ClusterRole')) {
    const whole = defaultRoleOf(after, role);
    if (!whole) continue;
    const { name } = role.metadata;
    const old = before.get('ClusterRole', name);
    const had =
      (old
        ? (whole === name || defaultRoleOf(before, old) === whole) && old.rules
        : defaultRulesOf(refOf(role), after.isOpenShift)?.rules) || [];
    const gained = permissionsOf(role.rules ?? []).filter(
      (each) => !covers(had, each) && exposuresOfPermission(after, each).length,
    );
    const exposures = gravest(gained.flatMap((each) => exposuresOfPermission(after, each)));
    if (!exposures[0]) continue;
    const isForAll = HELD_BY_EVERYONE.includes(whole);
    const lead = whole === name ? 'It is a default role' : `It is aggregated into ${whole}`;
    yield {
      rule: RULE,
      severity: shifted(exposures[0].severity, isForAll ? 1 : 0),
      objects: [refOf(role)],
      evidence: `${lead}, so ${isForAll ? 'everyone, who holds that by default,' : 'whoever holds that'} may now ${listed(exposures.map(describeAbility))}.`,
      facts: [whole, ...gained.map(permissionKey)],
      extent: [fact(whole), ...gained],
    };
  }
}

function ofSeedReach(before: Cluster, after: Cluster): Finding[] {
  const gained = reachChanges(after, before).filter(
    ({ way, exposed, isUnsure }) => way === 'gained' && exposed.topic === 'credential' && !isUnsure,
  );
  return Array.from(
    groupBy(gained, ({ seed }) => seed),
    ([seed, same]) => {
      const credentials = same.map(({ exposed }) => describeRef(exposed.object));
      return {
        rule: RULE,
        severity: 'medium',
        objects: [gardenletOf(seed)],
        evidence: `It and its extensions now reach ${listed(credentials)}: ${describeChain(same[0]?.exposed.path ?? [])}`,
        facts: credentials,
      };
    },
  );
}

export const sensitivePermission: ChangeCheck = {
  id: 'sensitive-permission',
  worst: 'critical',
  compare: (before, after, steps) => [
    ...steps.map(subjectChanges(after, before), (change) => ofSubject(before, after, change)).filter(present),
    ...ofUnreadRoles(before, after),
    ...ofDefaultRoles(before, after),
    ...ofSeedReach(before, after),
  ],
};
