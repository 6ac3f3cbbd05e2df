import type { Cluster } from '../../../apiserver/cluster';
import { KNOWN_RESOURCES, platformOf, VIRTUAL_RESOURCES } from '../../../apiserver/knownResources';
import { describeTarget } from '../../../apiserver/match';
import { covers } from '../../../apiserver/permissions';
import { canBeNamespaced } from '../../../apiserver/resources';
import { cached, uniqueBy } from '../../../model/collections';
import { derive } from '../../../model/derive';
import type { Role, Rule } from '../../../model/objects';
import { refOf } from '../../../model/ref';
import { listed } from '../../../model/text';
import { CALICO_GROUP, RBAC_GROUP } from '../../../model/wellKnown';
import { allRoles } from '../../../plugins/rbac/bindings';
import { isBuiltIn } from '../../../plugins/rbac/builtIn';
import type { Check, Finding, FindingRule } from '../check';

const lacks = 'So the role does not grant what its author intended.';
const UPPER_CASE: FindingRule = {
  id: 'upper-case',
  title: 'Rule with upper-case names',
  consequence: `Requests carry lower-case names, and matching is exact. ${lacks}`,
  fix: 'Write it in lower case.',
};
const WILDCARD: FindingRule = {
  id: 'false-wildcard',
  title: 'Rule with a * that is not a wildcard',
  consequence: `Only * by itself and */subresource are wildcards, and resourceNames has none. ${lacks}`,
  fix: 'List the names in full. Leaving resourceNames out would grant every name.',
};
const SCOPE: FindingRule = {
  id: 'cluster-scoped-in-role',
  title: 'Cluster-scoped resource in a Role',
  consequence: `A Role applies only to requests inside its namespace. ${lacks}`,
  fix: 'Move the rule to a ClusterRole with a ClusterRoleBinding, or delete it.',
};
const UNSERVED: FindingRule = {
  id: 'api-not-served',
  title: 'Rule for an API that is not served',
  consequence:
    'It grants nothing today, hides what the role really does, and starts to grant access if the API is installed.',
  fix: 'Delete the rule, or name the API group that serves the resource now.',
};

const MISNAMED: FindingRule = {
  id: 'misnamed-resource',
  title: 'Rule with a wrong API group or a singular name',
  consequence: `Rules match a resource's plural name in its own group only. ${lacks}`,
  fix: 'Write it as kubectl api-resources lists it.',
};

const VERSIONED: FindingRule = {
  id: 'version-in-api-group',
  title: 'Rule with a version in its API group',
  consequence: `A request's API group has no version, and matching is exact. ${lacks}`,
  fix: 'Leave the version out. The core group is "".',
};

const NAMED_CREATE: FindingRule = {
  id: 'create-limited-by-name',
  title: 'Rule that limits create by name',
  consequence: `An ordinary create carries no name, so only a server-side apply can use the rule. ${lacks}`,
  fix: 'Create the object beforehand, or allow create in a rule without resourceNames, which allows any name.',
};

/** Admission plugins ask about these with a name. */
const NAMED_ON_CREATE = ['securitycontextconstraints', 'podsecuritypolicies', 'signers', 'tiers'];

/** Groups whose resources are all in the built-in table, so that a near miss can be told without discovery. */
const CLOSED_GROUPS = ['', 'apps', 'batch', RBAC_GROUP];
const MEANT = new Map(
  KNOWN_RESOURCES.filter(({ group }) => !platformOf(group))
    .reverse()
    .flatMap(({ group, plural }) =>
      [plural, plural.replace(/s$/, '')].map((word) => [word, { group, resource: plural }] as const),
    ),
);

export const meantTarget = (resource: string) => MEANT.get(resource);

function meant(group: string, resource: string): string | undefined {
  const found = CLOSED_GROUPS.includes(group) ? meantTarget(resource) : undefined;
  const target = found && describeTarget(found);
  return target && target !== describeTarget({ group, resource }) ? target : undefined;
}

/** Kubernetes has served none of these since 1.25. */
const isRetired = (group: string, plural: string) =>
  group === 'extensions' || (group === 'policy' && plural === 'podsecuritypolicies');

const served = derive(
  (cluster: Cluster) =>
    new Set(cluster.snapshot.resources?.flatMap(({ group = '', plural }) => [`${plural}.${group}`, `*.${group}`])),
);

type Mistake = Pick<Finding, 'rule' | 'severity' | 'evidence' | 'suppressed'> & { about: string };

const keyOf = ({ rule, about }: Mistake) => `${rule.id}:${about}`;

function* mistakesOf(
  cluster: Cluster,
  role: Role,
  { verbs = [], apiGroups = [], resources = [], resourceNames = [], nonResourceURLs = [] }: Rule,
): Iterable<Mistake> {
  const suppressed = isBuiltIn(role) ? ('built-in' as const) : undefined;
  for (const word of [...verbs, ...apiGroups, ...resources]) {
    if (/[A-Z]/.test(word))
      yield {
        rule: UPPER_CASE,
        severity: 'high',
        about: word,
        evidence: `“${word}” should be “${word.toLowerCase()}”.`,
      };
    if (word.includes('*') && !/^\*(\/[^*]+)?$/.test(word))
      yield {
        rule: WILDCARD,
        severity: 'medium',
        about: word,
        evidence: `The * in “${word}” is taken literally.`,
        suppressed,
      };
  }
  if (verbs.includes('create') && resourceNames.length) {
    const collections = resources.filter((each) => !each.includes('/') && !NAMED_ON_CREATE.includes(each));
    const isCreatable = (resource: string) =>
      apiGroups.some((group) => covers(role.rules ?? [], { verb: 'create', group, resource }));
    for (const resource of collections.filter((each) => !isCreatable(each)))
      yield {
        rule: NAMED_CREATE,
        severity: 'medium',
        about: resource,
        evidence: `It allows create on ${resource} only for ${listed(resourceNames)}.`,
        suppressed,
      };
  }
  // The approval check asks about a signer's /* literally, and Calico about a tier's .*
  const isLiteral = resources.includes('signers') || apiGroups.includes(CALICO_GROUP);
  for (const name of isLiteral ? [] : resourceNames.filter((each) => each.includes('*'))) {
    yield {
      rule: WILDCARD,
      severity: 'medium',
      about: `name=${name}`,
      evidence: `The resource name ${name} matches only an object with exactly that name.`,
      suppressed,
    };
  }
  for (const url of nonResourceURLs.filter((each) => /\*[^*]/.test(each))) {
    yield {
      rule: WILDCARD,
      severity: 'medium',
      about: url,
      evidence: `In ${url}, only a final * is a wildcard.`,
      suppressed,
    };
  }
  for (const group of apiGroups) {
    const [, bare] = group.match(/^(?:(.*)\/)?v\d+((alpha|beta)\d+)?$/) ?? [group, false as const];
    if (bare !== false) {
      const evidence = `The API group “${group}” should be “${bare && bare !== 'core' ? bare : ''}”.`;
      yield {
        rule: VERSIONED,
        severity: 'medium',
        about: group,
        evidence,
        suppressed: apiGroups.includes(bare ?? '') ? 'other-group' : suppressed,
      };
      continue;
    }
    for (const spelled of resources) {
      const [resource = ''] = spelled.split('/');
      const target = () => describeTarget({ group, resource });
      if (role.kind === 'Role' && !verbs.some((verb) => canBeNamespaced(cluster, { verb, group, resource }))) {
        yield {
          rule: SCOPE,
          severity: 'low',
          about: target(),
          evidence: `It names ${target()}, which is not namespaced.`,
          suppressed,
        };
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
          rule: UNSERVED,
          severity: 'low',
          about: target(),
          evidence: `It names ${target()}, which Kubernetes no longer serves.`,
          suppressed: suppressed ?? (apiGroups.length > 1 ? 'other-group' : undefined),
        };
      } else if (apiGroups.length === 1 && meant(group, resource)) {
        yield {
          rule: MISNAMED,
          severity: 'medium',
          about: target(),
          evidence: `“${target()}” should be “${meant(group, resource)}”.`,
          suppressed,
        };
      } else if (served(cluster).size) {
        yield {
          rule: UNSERVED,
          severity: 'info',
          about: target(),
          evidence: `The API server does not list ${target()}.`,
          suppressed: 'optional-api',
        };
      }
    }
  }
}

export const ruleNeverMatches: Check = {
  id: 'rule-never-matches',
  worst: 'high',
  *find(cluster) {
    const known = new Map<string, Map<Rule[], Mistake[]>>();
    for (const role of allRoles(cluster)) {
      const { rules, kind, aggregationRule } = role;
      if (aggregationRule || !rules) continue;
      const alike = cached(known, isBuiltIn(role) ? `built-in ${kind}` : kind, () => new Map());
      const mistakes = cached(alike, rules, () =>
        uniqueBy(
          rules.flatMap((rule) => [...mistakesOf(cluster, role, rule)]),
          keyOf,
        ),
      );
      for (const mistake of mistakes) yield { ...mistake, objects: [refOf(role)], key: keyOf(mistake) };
    }
  },
};
