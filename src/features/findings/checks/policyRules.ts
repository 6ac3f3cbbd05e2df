import { dequal } from 'dequal/lite';
import { type Access, accessAmong, accessTo } from '../../../apiserver/access';
import type { Cluster } from '../../../apiserver/cluster';
import { sourceRefs } from '../../../apiserver/grant';
import { grantsNaming } from '../../../apiserver/grantLookups';
import { identityOf } from '../../../apiserver/identity';
import { describeRequest } from '../../../apiserver/match';
import { namespaceNames, selectNamespaces } from '../../../apiserver/namespaces';
import { exists, meantSubject } from '../../../apiserver/principals';
import { groupBy, present, unique } from '../../../model/collections';
import { consultApart, noteGaps } from '../../../model/gaps';
import { isIamKind } from '../../../model/iam';
import { parseSelector } from '../../../model/labelSelector';
import type { Policy, PolicyRight, PolicyRule } from '../../../model/policy';
import { describeRef, isSameRef, parseTypedRef, type Ref, ref, refKey, SUBJECT_KINDS } from '../../../model/ref';
import { SEVERITIES, type Severity } from '../../../model/severity';
import { likelyWord } from '../../../model/similar';
import { canonical, isAnonymous } from '../../../model/subjects';
import { listed } from '../../../model/text';
import { withDefaultRules } from '../../../plugins/rbac/assumedRoles';
import { isBuiltInGrant, isCloudAgent, isDefaultSubject } from '../../../plugins/rbac/builtIn';
import { resolveResource } from '../../../plugins/rbac/resolveResource';
import { requestsOfPolicy } from '../../../sensitive/policyRequests';
import { pathsAnywhere } from '../../paths/search/permissionPaths';
import { describeSteps } from '../changeChecks/newAdmin';
import type { ChangeCheck, Check, Finding, FindingRule } from '../check';
import { broadSubjectOf, gapBehind, isPlatformsOwn } from '../dangerous';
import { fact } from '../extent';

const isPlatforms = (cluster: Cluster, { subject, grant }: Access): boolean =>
  !grant?.source ||
  (isIamKind(grant.source.kind) && isCloudAgent(cluster, subject)) ||
  (isDefaultSubject(subject) && isBuiltInGrant(grant) && !broadSubjectOf(subject) && !isAnonymous(subject));

function isAllowed(cluster: Cluster, allowed: Ref[], named: Ref): boolean {
  const subject = canonical(named);
  const { groups } = identityOf(cluster, subject);
  return allowed.some((each) => isSameRef(each, subject) || (each.kind === 'Group' && groups.includes(each.name)));
}

/** Whether an access is news: in a comparison, only that can keep a gate from being decided. */
type IsNews = (access: Access) => boolean;

const newsAgainst =
  (baseline: Cluster | undefined): IsNews =>
  ({ subject, grant }) =>
    !baseline ||
    !consultApart(() => grantsNaming(baseline, subject)).value.some(
      ({ namespace, roleRef, rules }) =>
        namespace === grant?.namespace &&
        dequal(roleRef, grant?.roleRef) &&
        (grant?.rules ?? []).every((rule) => rules.some((each) => dequal(each, rule))),
    );

const selectedBy = (cluster: Cluster, selector: string) =>
  consultApart(() => selectNamespaces(cluster, parseSelector(selector))).value;

/** The accesses that the rule is about. */
function inScope(cluster: Cluster, { namespaceSelector }: PolicyRule, accesses: Access[], isNews: IsNews): Access[] {
  if (!namespaceSelector) return accesses;
  const selection = selectedBy(cluster, namespaceSelector);
  const [selected, unknown] = [new Set(selection.selected), new Set(selection.unknown)];
  const unsure = unique(
    accesses.flatMap((each) => (each.onlyIn && unknown.has(each.onlyIn) && isNews(each) ? each.onlyIn : [])),
  );
  if (unsure.length)
    noteGaps([
      {
        kind: 'Namespace',
        state: 'incomplete',
        cause: 'lost',
        reason: `the labels of ${listed(unsure)} were not read`,
      },
    ]);
  // A cluster-wide grant holds in every such namespace, also in one that is made later or is not in the files.
  return accesses.filter(({ onlyIn }) => !onlyIn || selected.has(onlyIn));
}

/** What an unread default role allows is known, so it need not leave a gate undecided. */
const byDefaultRules = (cluster: Cluster, access: Access): Access[] =>
  access.grant?.unread ? accessAmong(cluster, [withDefaultRules(cluster, access.grant)], access.requests) : [access];

function* breaches(cluster: Cluster, rule: PolicyRule, isNews: IsNews): Iterable<Finding> {
  const allowed = rule.allowed
    .flatMap((typed) => parseTypedRef(typed, SUBJECT_KINDS) ?? [])
    .map((each) => canonical(meantSubject(cluster, each)));
  const where = rule.namespaceSelector ? `in namespaces labelled ${rule.namespaceSelector}` : 'anywhere';
  const described = {
    id: `policy/${rule.name}`,
    title: `Policy: ${rule.name}`,
    consequence: `${allowed.length ? `Only ${listed(allowed.map(describeRef))}` : 'Nobody'} may ${listed(rule.verbs, 4, 'or')} ${listed(rule.resources, 4, 'or')} ${where}, apart from the platform’s own components.`,
    fix: 'Remove the right, or allow the subject in your policy file.',
  };
  const wanted = requestsOfPolicy(cluster, rule);
  const others = accessTo(cluster, wanted, 'brief')
    .flatMap((each) => byDefaultRules(cluster, each))
    .filter((each) => !isPlatforms(cluster, each) && !isAllowed(cluster, allowed, each.subject));
  const accesses = inScope(cluster, rule, others, isNews);
  noteGaps(accesses.flatMap((each) => (each.isUnknown && each.grant && isNews(each) ? gapBehind(each.grant) : [])));
  for (const same of groupBy(
    accesses.filter(({ isUnknown }) => !isUnknown),
    ({ subject }) => refKey(canonical(subject)),
  ).values()) {
    const subject = canonical((same[0] as Access).subject);
    const bindings = sourceRefs(same.flatMap(({ grant }) => grant ?? []));
    const places = same.some(({ onlyIn }) => !onlyIn)
      ? 'cluster-wide'
      : `in ${listed(unique(same.flatMap(({ onlyIn }) => onlyIn ?? [])))}`;
    const requests = unique(same.flatMap((each) => each.requests.map(describeRequest)));
    const limit = same.every(({ onlyNames }) => onlyNames) ? ' (named objects only)' : '';
    yield {
      rule: described,
      severity: rule.severity,
      objects: [subject, ...bindings],
      key: rule.name,
      facts: same.flatMap(({ requests: own, onlyIn, onlyNames = [''] }) =>
        own.flatMap((each) => onlyNames.map((name) => [describeRequest(each), onlyIn, name].join(' '))),
      ),
      extent: same.flatMap(({ requests: own, onlyIn, onlyNames = [undefined] }) =>
        own.flatMap((each) => onlyNames.map((name) => ({ ...each, namespace: onlyIn, name }))),
      ),
      evidence: `It may ${listed(requests)}${limit} ${places}, through ${listed(bindings.map(describeRef))}.`,
    };
  }
  const namespaces = rule.namespaceSelector
    ? selectedBy(cluster, rule.namespaceSelector).selected
    : namespaceNames(cluster);
  for (const { path, places } of pathsAnywhere(cluster, wanted, namespaces)) {
    const { subject, steps } = path;
    const [first] = steps[0]?.needs ?? [];
    // What a member has through a group counts for the group.
    if (
      !first?.source ||
      !isSameRef(canonical(first.subject), subject) ||
      isPlatformsOwn(cluster, first) ||
      isAllowed(cluster, allowed, subject)
    )
      continue;
    yield {
      rule: described,
      severity: rule.severity,
      objects: [subject, ...sourceRefs(steps[0]?.needs ?? [])],
      key: `${rule.name} by a path`,
      extent: places.map((place) => fact('path', place)),
      evidence: `It can get this right by escalation, ${places.includes(undefined) ? 'cluster-wide' : `in ${listed(places.filter(present))}`}: ${describeSteps(steps)}.`,
    };
  }
}

const worstOf = ({ rules }: Policy): Severity =>
  SEVERITIES.findLast((severity) => rules.some((rule) => rule.severity === severity)) ?? 'info';

/** What is unknown of a baseline can only make more findings new, so `judged` is the one cluster whose gaps count. */
export const policyRules = (policy: Policy, judged: Cluster): Check => ({
  id: 'policy',
  worst: worstOf(policy),
  find: (cluster, baseline) =>
    policy.rules.flatMap((rule) => [
      ...breaches(cluster, rule, cluster === judged ? newsAgainst(baseline) : () => false),
    ]),
});

const ESCAPED: FindingRule = {
  id: 'change/policy',
  title: 'Namespace no longer covered by a policy rule',
  consequence: 'The rule no longer limits who has access there.',
  fix: 'Keep the label, or accept the risk.',
};

function escapes(before: Cluster, after: Cluster, { name, namespaceSelector, severity }: PolicyRule): Finding[] {
  if (!namespaceSelector) return [];
  const still = new Set(selectedBy(after, namespaceSelector).selected);
  const evidence = `Rule ${name} no longer covers it, since it is no longer labelled ${namespaceSelector}.`;
  return selectedBy(before, namespaceSelector)
    .selected.filter((each) => !still.has(each) && after.get('Namespace', each))
    .map((each) => ({ rule: ESCAPED, severity, objects: [ref('Namespace', each)], key: name, evidence }));
}

export const policyEscapes = (policy: Policy): ChangeCheck => ({
  id: 'policy',
  worst: worstOf(policy),
  compare: (before, after) => policy.rules.flatMap((rule) => escapes(before, after, rule)),
});

function doubtsOfRight(cluster: Cluster, { name, namespace, leadsTo = '' }: PolicyRight): string[] {
  const target = parseTypedRef(leadsTo, SUBJECT_KINDS);
  const places = namespaceNames(cluster);
  const likely = namespace && likelyWord(namespace, places);
  return [
    namespace &&
      !places.includes(namespace) &&
      `The policy’s sensitive entry ${name} counts only in ${namespace}, and no such namespace was read.${likely ? ` Did you mean ${likely}?` : ''}`,
    target &&
      !exists(cluster, target) &&
      `The policy’s sensitive entry ${name} leads to ${describeRef(target)}, which was not found.`,
  ].filter(present);
}

/** What makes a rule check less than its author thinks. */
export function policyDoubts(cluster: Cluster, { rules, sensitive = [] }: Policy): string[] {
  return consultApart(() => [
    ...sensitive.flatMap((right) => doubtsOfRight(cluster, right)),
    ...rules.flatMap(({ name, namespaceSelector, resources, verbs }) => {
      const { selected, unknown } = selectNamespaces(cluster, parseSelector(namespaceSelector ?? ''));
      const strange = resources.filter(
        (each) => !each.startsWith('/') && !resolveResource(cluster, each.split('/')[0] ?? '', verbs[0]).isKnown,
      );
      return [
        ...(namespaceSelector && !selected.length && !unknown.length
          ? [`The policy’s rule ${name} selects no namespace: none is labelled ${namespaceSelector}.`]
          : []),
        ...(strange.length
          ? [`The policy’s rule ${name} names ${listed(strange)}, which no API or role here has.`]
          : []),
      ];
    }),
  ]).value;
}
