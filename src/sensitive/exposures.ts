import type { Cluster } from '../apiserver/cluster';
import type { ScopedRules } from '../apiserver/grant';
import { platformOf } from '../apiserver/knownResources';
import { EVERYTHING, type Request } from '../apiserver/match';
import { covers, type Permission, permissionKey, ruleOf } from '../apiserver/permissions';
import { canBeNamespaced } from '../apiserver/resources';
import { cached, sortBy, uniqueBy } from '../model/collections';
import type { Level } from '../model/level';
import { memoizeEach } from '../model/memoize';
import type { Rule } from '../model/objects';
import { SEVERITIES, type Severity } from '../model/severity';
import { MASTERS, SCC_GROUP } from '../model/wellKnown';
import { sccLevelsWith } from '../plugins/openshift/grants';
import type { RuleMatch, SensitivePermission } from './direct';
import { isInEffect, RISKS, type RiskId, SENSITIVE, sensitiveIn } from './direct';
import type { IndirectRight } from './indirect';
import { AWS_AUTH, builtInIndirectIn, countsIn, deriveByScope, indirectIn } from './indirect';

/** One sensitive thing that some rules allow, and how widely. */
export interface Exposure {
  risk: RiskId | 'everything';
  severity: Severity;
  isClusterWide: boolean;
  /** It holds only for objects of certain names. */
  isByName: boolean;
  /** For the use of SCCs: the loosest of them. It is `unknown` where one was neither read nor is a default one. */
  sccLevel?: Level | 'unknown';
  /** Set where that SCC was not read, and is taken to be as OpenShift ships it. */
  isAssumed?: boolean;
  /** Replaces the risk's own words. */
  ability?: string;
}

const MILDEST_FIRST = ['everything', ...Object.keys(RISKS)].reverse();

/** Higher is graver: by severity, then cluster-wide before one namespace, then in the order of `RISKS`. */
export const gravityOf = ({ risk, severity, isClusterWide, isByName }: Exposure): number =>
  SEVERITIES.indexOf(severity) * 1000 + (isByName ? 0 : isClusterWide ? 200 : 100) + MILDEST_FIRST.indexOf(risk);

/** Gravest first, each risk at its widest, and without those that `everything` includes. */
export function gravest(exposures: Exposure[]): Exposure[] {
  const distinct = uniqueBy(
    sortBy(new Set(exposures), (each) => -gravityOf(each)),
    ({ risk, ability }) => risk + ability,
  );
  const whole = distinct.find(({ risk }) => risk === 'everything');
  return distinct.filter((each) => !whole || each === whole || (each.isClusterWide && !whole.isClusterWide));
}

/** A wildcard also matches Seeds, SCCs and Groups, which means nothing on a cluster without them. */
function isPlatformServed(cluster: Cluster, { group = '' }: Request, { apiGroups }: Rule): boolean {
  const platform = apiGroups?.includes('*') && platformOf(group);
  if (!platform) return true;
  return platform === 'Gardener' ? cluster.isGarden : group === SCC_GROUP ? cluster.hasSccs : cluster.isOpenShift;
}

/** One rule that gives a sensitive permission. */
export interface SensitiveMatch extends RuleMatch {
  permission: SensitivePermission & Pick<IndirectRight, 'own'>;
}

const directIn = (rules: Rule[]): SensitiveMatch[] =>
  [...(sensitiveIn(rules) ?? [])].flatMap(([permission, matches]) => matches.map((each) => ({ ...each, permission })));

/** All that some rules give of both tables, in one scope. */
export function sensitiveMatches(cluster: Cluster, rules: Rule[], namespace: string | undefined): SensitiveMatch[] {
  const direct = directIn(rules).filter(
    ({ request, rule }) => isInEffect(cluster, request) && isPlatformServed(cluster, request, rule),
  );
  const indirect = indirectIn(cluster, rules).flatMap((each) =>
    countsIn(cluster, each.right, namespace) ? { ...each, permission: each.right } : [],
  );
  return [...direct, ...indirect].filter(({ request }) => !namespace || canBeNamespaced(cluster, request));
}

function exposureOf({ permission, names }: SensitiveMatch, isClusterWide: boolean): Exposure {
  const { risk, own } = permission;
  if (permission === SENSITIVE.impersonateGroups && (names?.includes(MASTERS) ?? true))
    return {
      risk,
      severity: 'critical',
      isClusterWide,
      isByName: false,
      ability: `impersonate ${names ? MASTERS : 'any group'}`,
    };
  const { severity } = own ?? RISKS[risk];
  // One webhook or one Kustomization is as good as all of them.
  const isMilder = names && severity === 'high' && !('how' in permission);
  return {
    risk,
    severity: isMilder ? 'medium' : severity,
    isClusterWide,
    isByName: Boolean(names),
    ...(own && { ability: own.ability }),
  };
}

const exposuresIn = (rules: Rule[], isClusterWide: boolean, matches: () => SensitiveMatch[]): Exposure[] =>
  covers(rules, EVERYTHING)
    ? [{ risk: 'everything', severity: isClusterWide ? 'critical' : 'high', isClusterWide, isByName: false }]
    : gravest(matches().map((match) => exposureOf(match, isClusterWide)));

/** Using an SCC is as grave as that SCC is loose, and a restricted one is nothing to note. */
function bySccLevel(cluster: Cluster, rules: Rule[], exposure: Exposure): Exposure[] {
  const usable = exposure.risk === 'sccs' ? sccLevelsWith(cluster, rules) : [];
  const [worst] = sortBy(usable, ({ level }) => ['privileged', undefined, 'baseline', 'restricted'].indexOf(level));
  if (!worst) return [exposure];
  const { level: sccLevel = 'unknown', isAssumed } = worst;
  const severity = sccLevel === 'privileged' ? 'high' : 'low';
  return sccLevel === 'restricted' ? [] : [{ ...exposure, severity, isByName: false, sccLevel, isAssumed }];
}

const exposuresByScope = deriveByScope((cluster: Cluster, rules: Rule[], namespace) => {
  const exposures = exposuresIn(rules, !namespace, () => sensitiveMatches(cluster, rules, namespace));
  return gravest(exposures.flatMap((each) => bySccLevel(cluster, rules, each)));
});

/** What a grant or a role allows that is sensitive, gravest first. */
export const exposuresOf = (cluster: Cluster, { rules, namespace }: ScopedRules): Exposure[] =>
  exposuresByScope(cluster, rules, namespace);

/** Follows "may". */
export function describeAbility({ risk, ability, isByName, sccLevel, isAssumed }: Exposure): string {
  if (sccLevel === 'unknown') return 'use an SCC of unknown level';
  if (sccLevel) return `use a ${sccLevel} SCC${isAssumed ? ' (assumed to be as OpenShift ships it)' : ''}`;
  return (ability ?? (risk === 'everything' ? 'do everything' : RISKS[risk].ability)) + (isByName ? ' (by name)' : '');
}

const singleRules = new Map<string, Rule[]>();

/** Permissions that differ only in their namespaces, or in names that no table tells apart, share one rule and so one look-up. */
function rulesFor(permission: Permission): Rule[] {
  const { verb, group, name, path } = permission;
  const isTelling =
    name === undefined || verb === 'use' || group === SCC_GROUP || name === MASTERS || name === AWS_AUTH.name;
  const general = { ...permission, namespace: undefined, name: isTelling ? name : 'any', path: path && '/' };
  return cached(singleRules, permissionKey(general), () => [ruleOf(general)]);
}

export const exposuresOfPermission = (cluster: Cluster, permission: Permission): Exposure[] =>
  exposuresOf(cluster, { rules: rulesFor(permission), namespace: permission.namespace });

const exposuresOnAnyCluster = memoizeEach((rules: Rule[], isClusterWide: boolean) =>
  exposuresIn(rules, isClusterWide, () => [...directIn(rules), ...builtInIndirectIn(rules)]),
);

const gravityOfRules = memoizeEach((rules: Rule[], isClusterWide: boolean) =>
  sensitivityOfExposures(exposuresOnAnyCluster(rules, isClusterWide)),
);

/** For permissions that are compared apart from any one cluster. */
export const gravestOnAnyCluster = (permissions: Permission[], isClusterWide: boolean): Exposure | undefined =>
  gravest(permissions.flatMap((each) => exposuresOnAnyCluster(rulesFor(each), isClusterWide)))[0];

export const sensitivityOfExposures = (exposures: Exposure[]): number =>
  exposures.reduce((most, each) => Math.max(most, gravityOf(each)), 0);

/** A number to sort by: that of the gravest permission, and 0 where none is sensitive. */
export const sensitivityOf = (permissions: Permission | readonly Permission[]): number =>
  [permissions].flat().reduce((most, each) => Math.max(most, gravityOfRules(rulesFor(each), !each.namespace)), 0);

/** The same for a grant, a grant's rules or a role. */
export const sensitivityOfRules = ({ rules, namespace }: ScopedRules): number => gravityOfRules(rules, !namespace);
