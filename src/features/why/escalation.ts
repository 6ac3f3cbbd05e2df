import { anyOf, decide, type Outcome } from '../../apiserver/chain';
import type { Cluster } from '../../apiserver/cluster';
import { describeRules, describeScope, type Request } from '../../apiserver/match';
import { covers, permissionsOf } from '../../apiserver/permissions';
import type { Identity } from '../../apiserver/plugins';
import { present, unique } from '../../model/collections';
import { consultApart } from '../../model/gaps';
import { isBinding } from '../../model/objects';
import { describeRef, ref } from '../../model/ref';
import { canonical, user } from '../../model/subjects';
import { count } from '../../model/text';
import type { Section } from '../../model/view';
import { RBAC_GROUP } from '../../model/wellKnown';
import { rulesOf } from '../../plugins/rbac/aggregation';
import { bindingGrants } from '../../plugins/rbac/authorizer';
import { allRoles } from '../../plugins/rbac/bindings';
import { demandOfBinding, judgeEscalation } from '../../plugins/rbac/escalation';
import { nearMissesOf } from '../access/nearGrants';
import { identityCell } from '../access/reasonLinks';
import { rulesFor } from '../usage/needs/smallerRole';
import { choosingNamespace, type Diagnosis, type Given, STAGE_VERDICTS } from './diagnosis';
import { granting } from './grantFixes';
import type { EscalationRefusal } from './refusal';
import { absenceWarnings } from './requests';

const STAGE = 'Escalation prevention';

const identityIn = ({ user: name, groups }: EscalationRefusal): Identity => ({ user: name, groups });

const onRbac = (verb: string, kind: string, namespace?: string, name?: string): Request => ({
  verb,
  group: RBAC_GROUP,
  resource: `${kind.toLowerCase()}s`,
  namespace,
  name,
});

const mayWrite = (cluster: Cluster, refusal: EscalationRefusal, namespace: string | undefined): Outcome =>
  anyOf(
    ['create', 'patch', 'update'].map(
      (verb) =>
        decide(cluster, identityIn(refusal), onRbac(verb, refusal.kind ?? 'Role', namespace, refusal.name)).authorized,
    ),
  );

/** The verb that would excuse it. A message does not say which role a new binding refers to, so that one has no name. */
function excuseFor(cluster: Cluster, { kind = 'Role', name }: EscalationRefusal, namespace?: string): Request {
  const stored = name === undefined ? undefined : cluster.get(kind, name, namespace);
  if (!kind.endsWith('Binding')) return onRbac('escalate', kind, namespace, stored && name);
  return stored && isBinding(stored) ? demandOfBinding(stored, []).excuse : onRbac('bind', 'ClusterRole', namespace);
}

/** Whether it may bind some role that the message could be about. */
const mayBindOne = (cluster: Cluster, refusal: EscalationRefusal, namespace: string | undefined): boolean =>
  allRoles(cluster).some(
    (role) =>
      (role.kind === 'ClusterRole' || role.metadata.namespace === namespace) &&
      permissionsOf(refusal.rules).every((each) => covers(rulesOf(cluster, role), each)) &&
      decide(cluster, identityIn(refusal), onRbac('bind', role.kind, namespace, role.metadata.name)).authorized ===
        'yes',
  );

function judgeIn(cluster: Cluster, refusal: EscalationRefusal, namespace: string | undefined) {
  const { rules, kind, isCut } = refusal;
  const excuse = excuseFor(cluster, refusal, namespace);
  const { outcome, missing } = judgeEscalation(cluster, identityIn(refusal), { namespace, rules, excuse });
  const isExcused = decide(cluster, identityIn(refusal), excuse).authorized === 'yes';
  // Being allowed to bind every ClusterRole does not excuse a binding to a Role.
  const isOfUnknownRole = excuse.verb === 'bind' && !excuse.name;
  const mayBeExcused =
    isOfUnknownRole &&
    (isExcused
      ? kind === 'RoleBinding' &&
        decide(cluster, identityIn(refusal), onRbac('bind', 'Role', namespace)).authorized !== 'yes'
      : outcome === 'no' && mayBindOne(cluster, refusal, namespace));
  const excused: Outcome = mayBeExcused ? 'unknown' : isExcused ? 'yes' : 'no';
  const isOpen = excused === 'unknown' || (excused === 'no' && (!rules.length || (isCut && outcome === 'yes')));
  return { lacking: missing, excused, outcome: isOpen ? 'unknown' : outcome };
}

/** Where it can have written the object. The authorizers had let the request through, which narrows that down. */
function namespacesFor(cluster: Cluster, refusal: EscalationRefusal): { likely: string[]; isComplete: boolean } {
  const { kind = 'Role', name } = refusal;
  const holding = cluster.all(kind).flatMap(({ metadata }) => (metadata.name === name && metadata.namespace) || []);
  const bound = bindingGrants.heldAnywhere(cluster, identityIn(refusal)).flatMap(({ namespace }) => namespace ?? []);
  const own = canonical(user(refusal.user)).namespace;
  const likely = unique([...holding, ...bound, own].filter(present)).filter(
    (namespace) => mayWrite(cluster, refusal, namespace) === 'yes',
  );
  return { likely: likely.sort(), isComplete: mayWrite(cluster, refusal, undefined) !== 'yes' };
}

function describeJudged(
  { kind = 'Role', rules, isCut }: EscalationRefusal,
  { lacking, excused }: ReturnType<typeof judgeIn>,
) {
  if (excused === 'yes')
    return `It now has ${kind.endsWith('Binding') ? 'bind' : 'escalate'}, which lets it grant what it does not hold.`;
  if (!rules.length) return 'The permissions are listed on the lines after the message. Paste those too.';
  const doubt =
    excused === 'unknown' ? ' It may bind some roles, but the message does not say which role this is.' : '';
  if (!lacking.length && isCut)
    return 'It now holds the permissions that were pasted, but their list is cut off. Paste the rest too.';
  if (!lacking.length) return doubt.trim() || 'It now holds every permission that the message lists.';
  return `Whoever writes a role or a binding must hold all that it grants.${doubt} It lacks:`;
}

function explain(cluster: Cluster, refusal: EscalationRefusal, judged: ReturnType<typeof judgeIn>) {
  const [{ lacking, outcome }, text] = [judged, describeJudged(refusal, judged)];
  const near =
    outcome === 'yes' ? [] : lacking.slice(0, 1).flatMap((each) => nearMissesOf(cluster, identityIn(refusal), each));
  const items = outcome === 'yes' ? [] : rulesFor(lacking).map((rule) => ({ text: describeRules([rule]) }));
  return [
    { title: STAGE, verdict: STAGE_VERDICTS[outcome], text, items },
    ...(near.length ? [{ title: 'What nearly matched', items: near }] : []),
  ];
}

const NOT_THE_VERBS =
  'It can then use these permissions itself. It gets neither escalate nor bind, which would let it grant more.';

export function diagnoseEscalation(cluster: Cluster, read: EscalationRefusal, given: Given): Diagnosis {
  const subject = canonical(user(read.user));
  const isWide = read.kind?.startsWith('Cluster');
  // The namespace in a controller's log line is that of what it reconciles, and the role can lie in another.
  const hinted =
    read.namespace && !given.namespace && mayWrite(cluster, read, read.namespace) !== 'no' && read.namespace;
  const named = isWide ? undefined : hinted || given.namespace;
  const { likely, isComplete } =
    isWide || named ? { likely: [], isComplete: true } : consultApart(() => namespacesFor(cluster, read)).value;
  const refusing = likely.filter((each) => judgeIn(cluster, read, each).outcome !== 'yes');
  // Without its kind, it could as well be a ClusterRole.
  const [guessed] = !isComplete || !read.kind ? [] : refusing.length === 1 ? refusing : refusing.length ? [] : likely;
  const namespace = named ?? guessed;
  const refusal = { ...read, namespace };
  const isPlaced = Boolean(isWide || namespace);

  const judged = judgeIn(cluster, refusal, namespace);
  const isRefusedWherever = isComplete && likely.length > 0 && refusing.length === likely.length;
  const passes = isPlaced || judged.outcome !== 'no' || isRefusedWherever ? judged.outcome : 'unknown';
  const writes = isPlaced && passes === 'yes' && read.kind ? mayWrite(cluster, refusal, namespace) : 'yes';
  const outcome = passes === 'yes' ? writes : passes;
  const lack =
    isPlaced && passes !== 'yes' && judged.lacking.length ? { subject, permissions: judged.lacking } : undefined;

  const object = read.kind && read.name ? describeRef(ref(read.kind, read.name, namespace)) : 'a role or a binding';
  const sections: (Section | false)[] = [
    writes !== 'yes' && {
      title: 'RBAC',
      verdict: STAGE_VERDICTS[writes],
      text: `No binding was found that lets it write ${object} at all.`,
    },
    ...explain(cluster, refusal, { ...judged, outcome: passes }),
    { title: 'From the message', items: [identityCell(cluster, identityIn(refusal), false)] },
  ];
  const warnings = [
    read.isCut &&
      lack && { text: 'The list of permissions is cut off, so the fix may not be enough. Paste the rest too.' },
    hinted && {
      text: `The message names no namespace. The text around it names ${hinted}, so this is about that one.`,
    },
    !isPlaced && passes !== 'yes' && choosingNamespace('The message does not say in which namespace this was.', likely),
    guessed &&
      likely.length > 1 &&
      choosingNamespace(
        `The message names no namespace, so this is about ${guessed}.`,
        likely.filter((each) => each !== guessed),
      ),
  ];
  return {
    refusal,
    cause: writes === 'no' ? 'rbac' : passes === 'yes' ? 'allowed-now' : 'escalation',
    outcome,
    summary:
      outcome === 'yes'
        ? `${describeRef(subject)} can write ${object}`
        : `${describeRef(subject)} ${outcome === 'no' ? 'cannot' : 'could not'} write ${object}${passes === 'yes' ? '' : ', which grants more than it holds'}`,
    stage: writes === 'no' ? 'RBAC' : STAGE,
    sections: sections.filter(present),
    warnings: [...warnings.filter(present), ...absenceWarnings(cluster, subject, namespace)],
    fixes: lack
      ? [
          {
            id: 'hold',
            title: `Give ${describeRef(subject)} the ${lack.permissions.length > 1 ? count(lack.permissions.length, 'permission') : 'permission'} that it lacks ${describeScope(namespace)}`,
            make: () => granting(cluster, lack, NOT_THE_VERBS),
          },
        ]
      : [],
    lack,
    advice:
      isPlaced || passes === 'yes' ? undefined : 'Give the namespace, so that the fix grants nothing in any other.',
    open: isWide ? undefined : 'namespace',
  };
}
