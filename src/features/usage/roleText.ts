import { quote } from 'shlex';
import type { Cluster } from '../../apiserver/cluster';
import { describeRequest, describeRules, describeScope } from '../../apiserver/match';
import { manifestOf } from '../../formats/asStored';
import { comment } from '../../formats/shell';
import { toYaml } from '../../formats/yaml';
import type { AuditSummary } from '../../model/audit';
import type { ChangeSet } from '../../model/changeSet';
import { joinEdits } from '../../model/changeSet';
import { groupBy, present, unique, uniqueBy } from '../../model/collections';
import { consultApart } from '../../model/gaps';
import type { Role } from '../../model/objects';
import { describeRef, type Ref, refKey, refOf } from '../../model/ref';
import { userNameOf } from '../../model/subjects';
import { listed } from '../../model/text';
import { roleRefOf } from '../../plugins/rbac/bindings';
import { bindingTo, freshName, roleNamed, withoutSubjects } from '../../plugins/rbac/edits';
import { describeLosses, describePeriod } from './log';
import type { Eventless } from './needs/eventless';
import { EVENTLESS } from './needs/eventless';
import { canLeave, type Ground, type SmallerRole } from './needs/smallerRole';

type Parts = SmallerRole['scopes'][number]['parts'];

const SEEN = {
  logged: 'Seen in the log.',
  revoked: 'Seen in the log, though no binding gives it today. Drop it if it was taken away on purpose.',
  refused: 'Asked for, and refused. A refusal may be just what was intended, so drop what it should not have.',
  vanished:
    'Seen in a namespace that is gone, so it stays cluster-wide. Drop it unless it works in short-lived namespaces.',
};

const describeGround = (ground: Ground): string =>
  ground in SEEN ? SEEN[ground as keyof typeof SEEN] : `Never logged. ${EVENTLESS[ground as Eventless]}`;

function withComments(role: Role, parts: Parts): string {
  const { rules: _, ...head } = manifestOf(role) as Role;
  return `${toYaml(head)}rules:\n${parts.map(({ ground, rules }) => `${comment(describeGround(ground))}\n${toYaml(rules, 2)}`).join('')}`;
}

/** Namespaces with the same rules share one ClusterRole, which is bound in each of them alone. */
function objectsOf(cluster: Cluster, { subject, scopes }: SmallerRole) {
  const alike = groupBy(scopes, ({ namespace, parts }) => JSON.stringify([Boolean(namespace), parts]));
  return Array.from(alike, ([content, same]) => {
    const { namespace, parts } = same[0] as SmallerRole['scopes'][number];
    const role = roleNamed(
      freshName(cluster, subject.name, 'used', [refKey(subject), content]),
      same.length > 1 ? undefined : namespace,
      parts.flatMap(({ rules }) => rules),
    );
    return { role, parts, bindings: same.map((each) => bindingTo(refOf(role), each.namespace, [subject])) };
  });
}

/** What the new roles may lack. */
export function omissionsOf({ replaced, unexplained, vanished, mistyped }: SmallerRole): string[] {
  const unread = replaced.filter((each) => each.unread).map(({ source: binding }) => describeRef(roleRefOf(binding)));
  return [
    unexplained.length &&
      `Incomplete: it did ${listed(unique(unexplained.map((each) => `${describeRequest(each)} ${describeScope(each.namespace)}`)))}. That object or its role is not in the snapshot, and writing it needs every permission that it grants.`,
    unread.length &&
      `Incomplete: ${listed(unique(unread))} was not read, and may hold permissions whose use is never logged.`,
    vanished.length &&
      `It also worked in ${listed(vanished)}, which no longer ${vanished.length > 1 ? 'exist' : 'exists'}. If it works in new namespaces, it needs a binding in each.`,
    mistyped.length &&
      `Its requests in ${listed(mistyped)} are left out, since nothing shows that such a namespace ever existed.`,
  ].filter(present);
}

/** The bindings of groups that it cannot leave. */
const groupBindingsOf = ({ inherited }: SmallerRole): string =>
  listed(unique(inherited.flatMap(({ subject, source }) => (canLeave(subject) ? [] : describeRef(refOf(source))))));

function caveatsOf({ replaced, scopes }: SmallerRole): string[] {
  const grantsFreely = scopes
    .flatMap(({ parts }) => parts)
    .flatMap(({ rules }) => rules)
    .some(({ verbs = [], resourceNames }) => !resourceNames && (verbs.includes('bind') || verbs.includes('escalate')));
  const isWide = replaced.some(({ rules }) =>
    rules.some(({ verbs, resources }) => verbs?.includes('*') || resources?.includes('*')),
  );
  return [
    grantsFreely &&
      'It keeps bind or escalate on every role, which is as good as admin there. Name the roles if you know them.',
    isWide &&
      'It loses unlogged uses of its wildcard, such as scraping nodes/metrics, pushing to OpenShift’s registry or setting owner references.',
  ].filter(present);
}

/** Out of an OpenShift Group by an edit, and out of any other by hand. */
function leavingGroups(cluster: Cluster, { subject, inherited }: SmallerRole): Omit<ChangeSet, 'title'> {
  const groups = uniqueBy(inherited.map((each) => each.subject).filter(canLeave), refKey);
  const objectOf = ({ name }: Ref) => consultApart(() => cluster.get('Group', name)).value;
  const outside = groups.filter((each) => !objectOf(each));
  const names = outside.map(({ name }) => name);
  const text = `Take ${describeRef(subject)} out of ${names.length > 1 ? 'the groups' : 'the group'} ${listed(names, 9)} where it logs in. Until then it keeps their permissions.`;
  return {
    edits: groups.flatMap((each) => objectOf(each) ?? []).map((each) => withoutSubjects(each, [subject])),
    manual: names.length
      ? [{ text, objects: outside, leaves: names.map((group) => ({ user: subject.name, group })) }]
      : [],
  };
}

const remarksOn = (audit: AuditSummary, smaller: SmallerRole): string[] => [
  `This covers only what ${describeRef(smaller.subject)} did ${describePeriod(audit)}.`,
  ...describeLosses(audit),
  ...omissionsOf(smaller),
  ...caveatsOf(smaller),
];

/** The rules that the log does not plainly show, by the reason for them. */
function groundsOf({ scopes }: SmallerRole): { ground: Ground; rights: string }[] {
  const parts = scopes.flatMap((scope) => scope.parts).filter(({ ground }) => ground !== 'logged');
  return Array.from(
    groupBy(parts, ({ ground }) => ground),
    ([ground, same]) => ({ ground, rights: unique(same.map(({ rules }) => describeRules(rules))).join('; ') }),
  );
}

/** What it keeps though the log does not show it in use. */
export function keptRights(smaller: SmallerRole): { rights: string; why: string }[] {
  const bindings = groupBindingsOf(smaller);
  return [
    ...groundsOf(smaller).flatMap(({ ground, rights }) =>
      ground in SEEN ? [] : { rights, why: EVENTLESS[ground as Eventless] },
    ),
    ...(bindings ? [{ rights: 'What its groups hold', why: `It cannot leave the groups in ${bindings}.` }] : []),
  ];
}

/** A diff has no comments, so what the new roles hold beyond the log is said beside it. */
function additionsOf(smaller: SmallerRole): string[] {
  const kept = [
    groupBindingsOf(smaller) && 'what its groups hold',
    groundsOf(smaller).some(({ ground }) => !(ground in SEEN)) && 'some permissions whose use is never logged',
  ].filter(present);
  return [
    ...groundsOf(smaller).map(
      ({ ground, rights }) => ground in SEEN && `It also gets ${rights}. ${describeGround(ground)}`,
    ),
    kept.length && `It keeps ${listed(kept)}.`,
  ].filter(present);
}

/** The new roles and bindings, in place of the subject's own bindings and of its groups. */
export function swapOf(cluster: Cluster, audit: AuditSummary, smaller: SmallerRole): Omit<ChangeSet, 'title'> {
  const made = objectsOf(cluster, smaller).flatMap(({ role, bindings }) => [role, ...bindings]);
  const old = unique(smaller.replaced.map(({ source }) => source));
  const edits = [...made.map((after) => ({ after })), ...old.map((each) => withoutSubjects(each, [smaller.subject]))];
  const leaving = leavingGroups(cluster, smaller);
  return {
    text: [...remarksOn(audit, smaller), ...additionsOf(smaller)].join(' '),
    edits: joinEdits([...edits, ...leaving.edits]),
    manual: leaving.manual,
  };
}

/** Only the new objects, with the reason for each rule. */
export function smallerRoleYaml(cluster: Cluster, audit: AuditSummary, smaller: SmallerRole): string {
  const bindings = groupBindingsOf(smaller);
  const head = [
    ...remarksOn(audit, smaller),
    ...(bindings ? [`It keeps what its groups hold, through ${bindings}.`] : []),
    `Applying this takes nothing away. grantmap fix --as ${quote(userNameOf(smaller.subject))} also removes the old permissions.`,
  ];
  const documents = objectsOf(cluster, smaller).flatMap(({ role, parts, bindings: made }) => [
    withComments(role, parts),
    ...made.map((each) => toYaml(manifestOf(each))),
  ]);
  return `${head.map(comment).join('\n')}\n${documents.join('---\n')}`;
}
