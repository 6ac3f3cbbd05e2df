import type { Cluster } from '../../engine/cluster';
import { type Assignment, type Grant, roleRefOf } from '../../engine/rbac/assignments';
import { isBuiltInSubject } from '../../engine/rbac/builtIn';
import { describeRule, describeScope } from '../../engine/rbac/match';
import { describeWorkload, workloadsRunningAs } from '../../engine/workloads/workloads';
import { unique } from '../../model/collections';
import { describeRef, type Ref, refKey, refOf } from '../../model/ref';
import { canonical } from '../../model/subjects';
import { count, listed } from '../../model/text';
import { type Card, type Cell, linkTo, refCell } from '../../model/view';
import { type Fold, refCard } from './chainGraph';

export const UNSEEN_GROUPS = 'Group membership from an identity provider cannot be seen.';

export const describeAssignment = ({ subject, binding, namespace }: Assignment): string =>
  `${describeRef(refOf(binding))} gives ${describeRef(subject)} ${describeRef(roleRefOf(binding))} ${describeScope(namespace)}`;

export const describeGrant = ({ assignment, rule }: Grant): string =>
  `${describeAssignment(assignment)}: ${describeRule(rule)}.`;

export function grantCell({ assignment: { subject, binding, namespace }, rule }: Grant): Cell {
  const sub = `${describeRef(subject)} gets ${describeRef(roleRefOf(binding))} ${describeScope(namespace)}: ${describeRule(rule)}`;
  return { text: describeRef(refOf(binding)), sub, link: linkTo(refOf(binding)) };
}

export const grantJson = ({ assignment: { subject, binding, namespace }, rule }: Grant) => ({
  subject,
  binding: refOf(binding),
  role: roleRefOf(binding),
  namespace: namespace ?? null,
  rule,
});

const ABSENT = 'account absent';

/** Whether something runs as an account. Other subjects have no such state. */
export function accountState(cluster: Cluster, named: Ref): string | undefined {
  const subject = canonical(named);
  if (subject.kind !== 'ServiceAccount') return undefined;
  const workloads = workloadsRunningAs(cluster, subject);
  if (workloads.some(({ pods }) => pods.length)) return 'a pod runs as it';
  if (workloads.length) return `used by ${listed(workloads.map(describeWorkload), 1)}`;
  if (cluster.isRead('ServiceAccount', subject.namespace) && !cluster.find(subject)) return ABSENT;
  return cluster.isRead('Pod', subject.namespace) ? 'no pod' : 'pods not read';
}

export const subjectCell = (cluster: Cluster, subject: Ref): Cell =>
  refCell(subject, isBuiltInSubject(cluster, subject) ? 'built in' : accountState(cluster, subject));

export function subjectCard(cluster: Cluster, column: number, subject: Ref, extra: Partial<Card> = {}): Card {
  const state = accountState(cluster, subject);
  const card = refCard(column, subject, { facts: state ? [`State: ${state}`] : undefined, ...extra });
  return state === ABSENT ? { ...card, kind: `${card.kind} (absent)` } : card;
}

export const builtInFold = <T>(cluster: Cluster, subjectOf: (item: T) => Ref): Fold<T> => ({
  id: 'built-in',
  holds: (item) => isBuiltInSubject(cluster, subjectOf(item)),
  label: (items) => count(unique(items.map((item) => refKey(subjectOf(item)))).length, 'built-in subject'),
});
