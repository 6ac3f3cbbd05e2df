import type { Cluster } from '../apiserver/cluster';
import type { Grant } from '../apiserver/grant';
import { describeGrantor, describeRole, sourceRefs, sourcesOf } from '../apiserver/grant';
import { credentialsOf, listedMembers } from '../apiserver/identity';
import { describeRules, describeScope } from '../apiserver/match';
import { describeWorkload, workloadsRunningAs } from '../apiserver/workloads';
import { sortBy, unique, uniqueBy } from '../model/collections';
import { consultApart } from '../model/gaps';
import { isIamKind } from '../model/iam';
import type { Base } from '../model/objects';
import { isBinding } from '../model/objects';
import { describeRef, type Ref, refKey, refOf } from '../model/ref';
import { canonical, user } from '../model/subjects';
import { listed } from '../model/text';
import { type Cell, linkTo, nameCell, refCell } from '../model/view';
import { displayNameOf } from '../plugins/cloud/grants';
import { isBindingGrant } from '../plugins/rbac/authorizer';
import { isBuiltInSubject } from '../plugins/rbac/builtIn';
import { sensitivityOfRules } from '../sensitive/exposures';
import type { ItemGroup } from './chainGraph';
import type { GrantJson, HoldingJson } from './json';

export const UNSEEN_GROUPS =
  'Members that an identity provider adds to a group are not visible, unless a members file or an audit log shows them.';

/** The binding, SCC or authorizer behind a grant, with what it was made from. */
export const describeGiver = (grant: Grant): string =>
  describeGrantor(grant) + (grant.source?.origin ? ` (from ${describeRef(grant.source.origin)})` : '');

export const describeHolding = (grant: Grant): string =>
  `${describeGiver(grant)} gives ${describeRole(grant)} to ${describeRef(grant.subject)} ${describeScope(grant.namespace)}`;

export const describeUnread = (grant: Grant): string =>
  !grant.why
    ? `${describeHolding(grant)}, and that role’s rules were not read.`
    : `${grant.roleRef ? `${describeHolding(grant)}.` : `${describeGiver(grant)}:`} ${grant.why}`;

const withWhy = (text: string, { why }: Grant): string => (why ? `${text} ${why}` : text);

const describeWithoutRole = ({ namespace, rules, why = '' }: Grant): string =>
  `${describeRules(rules)}, ${describeScope(namespace)}. ${why}`.trim();

export function describeGrant(grant: Grant): string {
  if (grant.unread && !grant.rules.length) return describeUnread(grant);
  if (!grant.roleRef) return `${describeGiver(grant)}: ${describeWithoutRole(grant)}`;
  return grant.rules.length
    ? withWhy(`${describeHolding(grant)}: ${describeRules(grant.rules)}.`, grant)
    : describeUnread(grant);
}

/** A role that is not in the snapshot has no page. */
const storedRoleOf = (grant: Grant): Ref[] => (isBindingGrant(grant) && grant.role ? [grant.roleRef] : []);

export function grantCell(grant: Grant): Cell {
  const { subject, source, namespace, roleRef, rules } = grant;
  const sub = roleRef
    ? `${describeRef(subject)} gets ${describeRole(grant)} ${describeScope(namespace)}: ${describeRules(rules)}`
    : describeWithoutRole(grant);
  return {
    text: describeGiver(grant),
    sub,
    link: source && linkTo(refOf(source)),
    mentions: [subject, ...storedRoleOf(grant)],
  };
}

/** For a column that says what gives a grant. */
export const grantorCell = ({ source, by, why }: Pick<Grant, 'source' | 'by' | 'why'>): Cell =>
  source
    ? refCell(refOf(source), isIamKind(source.kind) ? why : isBinding(source) ? undefined : 'listed in the SCC itself')
    : { text: by.title, sub: why };

export const unreadCell = (grant: Grant): Cell => ({
  text: describeUnread(grant),
  mentions: [...sourceRefs([grant]), grant.subject],
});

const riskiest = (grants: Grant[]) => sortBy(grants, (each) => -sensitivityOfRules(each));

export const bindingsCell = (grants: Grant[]): Cell => ({
  text: '',
  items: sourcesOf(riskiest(grants)).map((each) =>
    nameCell(refOf(each), isBinding(each) ? undefined : describeRef(refOf(each))),
  ),
  sub: unique(grants.flatMap(({ source, by }) => (source ? [] : by.title))).join(', ') || undefined,
});

export const rolesCell = (grants: Grant[]): Cell => ({
  text: '',
  items: uniqueBy(riskiest(grants), ({ roleRef }) => roleRef && refKey(roleRef)).flatMap((grant) =>
    grant.roleRef ? (storedRoleOf(grant).length ? nameCell(grant.roleRef) : { text: grant.roleRef.name }) : [],
  ),
});

export const holdingJson = (grant: Grant): HoldingJson => ({
  subject: grant.subject,
  binding: sourceRefs([grant])[0] ?? null,
  role: grant.roleRef ?? null,
  namespace: grant.namespace ?? null,
  ...(grant.source?.origin && { origin: grant.source.origin }),
  ...(grant.assumed && { assumed: true }),
  ...(!isBindingGrant(grant) && { by: describeGrantor(grant), why: grant.why }),
});

export const grantJson = (grant: Grant): GrantJson => ({
  ...holdingJson(grant),
  rule: grant.rules[0],
  rules: grant.rules,
});

export const isAbsent = (cluster: Cluster, named: Ref): boolean =>
  canonical(named).kind === 'ServiceAccount' && consultApart(() => cluster.lacks(canonical(named))).value;

/** Manifests are seldom all that a cluster holds, so an account that they lack may well exist and be in use. */
export const isOnlyUndeclared = (cluster: Cluster, named: Ref): boolean =>
  cluster.snapshot.source.type === 'manifests' && isAbsent(cluster, named);

/** Whether something runs as an account. It says itself what it lacks, and other subjects have no such state. */
export function accountState(cluster: Cluster, named: Ref): string | undefined {
  const subject = canonical(named);
  if (subject.kind !== 'ServiceAccount') return undefined;
  const { value: workloads, gaps } = consultApart(() => workloadsRunningAs(cluster, subject));
  if (workloads.some(({ pods }) => pods.length)) return 'a pod runs as it';
  if (workloads.length) return `used by ${listed(workloads.map(describeWorkload), 1)}`;
  if (isOnlyUndeclared(cluster, subject)) return 'not in these manifests';
  if (isAbsent(cluster, subject)) return 'account does not exist';
  return gaps.some(({ kind }) => kind === 'Pod') ? 'pods not read' : 'no pod runs as it';
}

/** Answers name a group's known members beside it. */
export const namedMembers = (cluster: Cluster, subject: Ref): string[] =>
  consultApart(() =>
    subject.kind === 'User'
      ? credentialsOf(cluster, subject.name).map(({ name }) => name)
      : listedMembers(cluster, subject),
  ).value;

export function subjectCell(cluster: Cluster, subject: Ref): Cell {
  const members = namedMembers(cluster, subject);
  if (members.length)
    return { ...refCell(subject, `includes ${listed(members)}`), mentions: members.slice(0, 3).map(user) };
  if (isBuiltInSubject(cluster, subject)) return refCell(subject, 'built in');
  if (displayNameOf(cluster, subject)) return refCell(subject, displayNameOf(cluster, subject));
  const [workload] = consultApart(() => workloadsRunningAs(cluster, canonical(subject))).value;
  return { ...refCell(subject, accountState(cluster, subject)), mentions: workload && [workload.ref] };
}

export const builtInGroup = <T>(cluster: Cluster, subjectOf: (item: T) => Ref): ItemGroup<T> => ({
  id: 'built-in',
  adjective: 'built-in',
  holds: (item) => isBuiltInSubject(cluster, subjectOf(item)),
});

export const describeOrigin = (object: Base | undefined): string | undefined =>
  object?.origin && `Generated from ${describeRef(object.origin)}.`;
