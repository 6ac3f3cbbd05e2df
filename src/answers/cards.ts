import type { Cluster } from '../apiserver/cluster';
import type { Grant } from '../apiserver/grant';
import { describeGrantor, describeRole } from '../apiserver/grant';
import { describeRules, describeScope } from '../apiserver/match';
import type { Card, Concept } from '../model/graph';
import { describeRef, kindLabel, type Ref, refKey, refOf } from '../model/ref';
import { listed } from '../model/text';
import { type Cell, linkTo } from '../model/view';
import { accountState, describeGiver, isAbsent, namedMembers } from './grants';

export const refCard = (column: number, target: Ref, extra: Partial<Card> = {}): Card => ({
  id: `${column}:${refKey(target)}`,
  column,
  kind: target.namespace
    ? `${target.kind === 'ServiceAccount' ? 'Account' : kindLabel(target.kind)} · ${target.namespace}`
    : kindLabel(target.kind),
  icon: target.kind,
  name: target.name,
  ref: target,
  ...extra,
});

export const textCard = (
  column: number,
  id: string,
  icon: Concept,
  kind: string,
  name: string,
  extra: Partial<Card> = {},
): Card => ({
  id: `${column}:${id}`,

  column,
  kind,
  icon,
  name,
  ...extra,
});

export function subjectCard(cluster: Cluster, column: number, subject: Ref, extra: Partial<Card> = {}): Card {
  const state = accountState(cluster, subject);
  const members = namedMembers(cluster, subject);
  const card = refCard(column, subject, {
    box: subject.namespace,
    facts: state ? [`State: ${state}`] : members.length ? [`Includes ${listed(members, 12)}`] : undefined,
    ...extra,
  });
  return isAbsent(cluster, subject)
    ? { ...card, kind: `${card.kind} (not found)`, note: card.note ?? 'not found' }
    : card;
}

/** A binding, drawn as an edge, and its role. What gives a grant without a role is one card in the role's place. */
export function grantCards(
  column: number,
  grant: Pick<Grant, 'source' | 'by' | 'roleRef'>,
  look: Partial<Card> = {},
): Card[] {
  const { source, roleRef } = grant;
  if (source && roleRef)
    return [refCard(column, refOf(source), { asEdge: 'plain' }), refCard(column + 1, roleRef, look)];
  const id = `${grant.by.id}/${source?.metadata.name ?? ''}`;
  return [textCard(column + 1, id, 'authorizer', 'Not RBAC', describeGrantor(grant), look)];
}

export function grantSteps(grant: Grant): Cell[] {
  const { subject, source, roleRef, namespace, unread, rules, why } = grant;
  const link = source && linkTo(refOf(source));
  if (!roleRef) return [{ text: describeGiver(grant), sub: why, link }];
  return [
    { text: describeGiver(grant), sub: `binds ${describeRef(subject)} ${describeScope(namespace)}`, link },
    {
      text: describeRole(grant),
      sub: rules.length || !unread ? describeRules(rules) : (why ?? 'Its rules were not read.'),
      link: unread || grant.assumed ? undefined : linkTo(roleRef),
    },
  ];
}
