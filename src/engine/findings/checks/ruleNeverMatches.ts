import { cached, memoize, uniqueBy } from '../../../model/collections';
import type { Role, Rule } from '../../../model/objects';
import { refOf } from '../../../model/ref';
import { RBAC_GROUP } from '../../../model/wellKnown';
import type { Cluster } from '../../cluster';
import { allRoles } from '../../rbac/assignments';
import { isBuiltIn } from '../../rbac/builtIn';
import { KNOWN_RESOURCES, VIRTUAL_RESOURCES } from '../../rbac/knownResources';
import { describeTarget } from '../../rbac/match';
import { canBeNamespaced } from '../../rbac/resources';
import { BUILT_IN, type Check, type Concern, type Hit } from '../check';

const lacks = 'The holder lacks a right that its author meant to give.';
const UPPER_CASE: Concern = {
  title: 'Rule with upper-case names',
  consequence: `Requests carry lower-case names, and matching is exact. ${lacks}`,
  fix: 'Write it in lower case.',
};
const WILDCARD: Concern = {
  title: 'Rule with a false wildcard',
  consequence: `Only a lone * and */subresource are wildcards; in resourceNames none is. ${lacks}`,
  fix: 'List the names in full, or leave resourceNames out.',
};
const SCOPE: Concern = {
  title: 'Cluster-scoped resource in a Role',
  consequence: `A Role applies only to requests inside its namespace. ${lacks}`,
  fix: 'Move the rule to a ClusterRole with a ClusterRoleBinding, or delete it.',
};
const UNSERVED: Concern = {
  title: 'Rule for an API that is not served',
  consequence: 'It grants nothing today, hides what the role really does, and comes alive if the API is installed.',
  fix: 'Delete the rule, or name the API group that serves the resource now.',
};

const MISNAMED: Concern = {
  title: 'Rule with a wrong API group or a singular name',
  consequence: `Rules match a resource's plural name in its own group only. ${lacks}`,
  fix: 'Write it as kubectl api-resources lists it.',
};

/** Groups whose resources are all in the built-in table, so that a near miss can be told without discovery. */
const CLOSED_GROUPS = ['', 'apps', 'batch', RBAC_GROUP];
const MEANT = new Map(
  KNOWN_RESOURCES.filter(({ group }) => !/openshift|gardener/.test(group))
    .reverse()
    .flatMap(({ group, plural }) =>
      [plural, plural.replace(/s$/, '')].map((word) => [word, describeTarget({ group, resource: plural })] as const),
    ),
);

function meant(group: string, resource: string): string | undefined {
  const target = CLOSED_GROUPS.includes(group) ? MEANT.get(resource) : undefined;
  return target && target !== describeTarget({ group, resource }) ? target : undefined;
}

/** Kubernetes has served none of these since 1.25. */
const isRetired = (group: string, plural: string) =>
  group === 'extensions' || (group === 'policy' && plural === 'podsecuritypolicies');

const served = memoize(
  (cluster: Cluster) =>
    new Set(cluster.snapshot.resources?.flatMap(({ group = '', plural }) => [`${plural}.${group}`, `*.${group}`])),
);

type Fault = Pick<Hit, 'concern' | 'severity' | 'evidence' | 'folded'>;

function* faultsOf(
  cluster: Cluster,
  role: Role,
  { verbs = [], apiGroups = [], resources = [], resourceNames = [], nonResourceURLs = [] }: Rule,
): Iterable<Fault> {
  const folded = isBuiltIn(role) ? BUILT_IN : undefined;
  for (const word of [...verbs, ...apiGroups, ...resources]) {
    if (/[A-Z]/.test(word))
      yield {
        concern: UPPER_CASE,
        severity: 'high',
        evidence: `It names ${word}; requests say ${word.toLowerCase()}.`,
      };
    if (word.includes('*') && !/^\*(\/[^*]+)?$/.test(word))
      yield { concern: WILDCARD, severity: 'medium', evidence: `${word} matches only itself.`, folded };
  }
  // A signer's name may end in /*, which the approval check asks about literally.
  for (const name of resources.includes('signers') ? [] : resourceNames.filter((each) => each.includes('*'))) {
    yield {
      concern: WILDCARD,
      severity: 'medium',
      evidence: `The resource name ${name} matches only an object of that very name.`,
      folded,
    };
  }
  for (const url of nonResourceURLs.filter((each) => /\*[^*]/.test(each))) {
    yield { concern: WILDCARD, severity: 'medium', evidence: `In ${url}, only a final * is a wildcard.`, folded };
  }
  for (const group of apiGroups) {
    for (const spelled of resources) {
      const [resource = ''] = spelled.split('/');
      const target = () => describeTarget({ group, resource });
      if (role.kind === 'Role' && !verbs.some((verb) => canBeNamespaced(cluster, { verb, group, resource }))) {
        yield { concern: SCOPE, severity: 'low', evidence: `It names ${target()}, which no namespace holds.`, folded };
      }
      if (
        /[A-Z]/.test(spelled) ||
        group.includes('*') ||
        served(cluster).has(`${resource}.${group}`) ||
        VIRTUAL_RESOURCES.includes(resource)
      )
        continue;
      // Naming the old group beside the new one is how a role serves both old and new clusters.
      if (isRetired(group, resource) && (cluster.minor ?? 25) >= 25) {
        yield {
          concern: UNSERVED,
          severity: 'low',
          evidence: `It names ${target()}, which Kubernetes has retired.`,
          folded: folded ?? (apiGroups.length > 1 ? 'the rule also names another API group' : undefined),
        };
      } else if (apiGroups.length === 1 && meant(group, resource)) {
        yield {
          concern: MISNAMED,
          severity: 'medium',
          evidence: `It names ${target()}; the API has ${meant(group, resource)}.`,
          folded,
        };
      } else if (served(cluster).size) {
        yield {
          concern: UNSERVED,
          severity: 'info',
          evidence: `Discovery lacks ${target()}.`,
          folded: 'roles often name optional APIs',
        };
      }
    }
  }
}

export const ruleNeverMatches: Check = {
  id: 'rule-never-matches',
  needs: [],
  *find(cluster) {
    const known = new Map<string, Map<Rule[], Fault[]>>();
    for (const role of allRoles(cluster)) {
      const { rules, kind, aggregationRule } = role;
      if (aggregationRule || !rules) continue;
      const alike = cached(known, isBuiltIn(role) ? `built-in ${kind}` : kind, () => new Map());
      const faults = cached(alike, rules, () =>
        uniqueBy(
          rules.flatMap((rule) => [...faultsOf(cluster, role, rule)]),
          ({ evidence }) => evidence,
        ),
      );
      for (const fault of faults) yield { ...fault, objects: [refOf(role)], key: fault.evidence };
    }
  },
};
