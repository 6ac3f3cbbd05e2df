import { anyOf, decide, type Outcome } from '../../apiserver/chain';
import type { Cluster } from '../../apiserver/cluster';
import { describeRules, describeScope, type Request } from '../../apiserver/match';
import { covers, permissionsOf } from '../../apiserver/permissions';
import type { Identity } from '../../apiserver/plugins';
import { present, unique } from '../../model/collections';
import { consult, consultApart, mayHoldMore } from '../../model/gaps';
import { isBinding } from '../../model/objects';
import { describeRef, ref } from '../../model/ref';
import { canonical, user } from '../../model/subjects';
import { count } from '../../model/text';
import type { Section } from '../../model/view';
import { MASTERS, RBAC_GROUP } from '../../model/wellKnown';
import { rulesOf } from '../../plugins/rbac/aggregation';
import { bindingGrants } from '../../plugins/rbac/authorizer';
import { allRoles, roleOf } from '../../plugins/rbac/bindings';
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

/** Whether escalate or bind lets it past the check. A message does not say which role a binding refers to. */
function isExempt(cluster: Cluster, refusal: EscalationRefusal, namespace: string | undefined): Outcome {
  const { kind, name, groups, rules } = refusal;
  if (groups.includes(MASTERS)) return 'yes';
  if (!kind) return 'no';
  const may = (verb: string, on: string, named?: string) =>
    decide(cluster, identityIn(refusal), onRbac(verb, on, namespace, named)).authorized;
  const stored = name === undefined ? undefined : cluster.get(kind, name, namespace);
  if (!kind.endsWith('Binding')) return may('escalate', kind, stored && name);
  if (stored && isBinding(stored) && roleOf(cluster, stored))
    return may('bind', stored.roleRef.kind, stored.roleRef.name);
  if (may('bind', 'ClusterRole') === 'yes' && (!namespace || may('bind', 'Role') === 'yes')) return 'yes';
  const possible = allRoles(cluster).filter(
    (role) =>
      (role.kind === 'ClusterRole' || role.metadata.namespace === namespace) &&
      permissionsOf(rules).every((each) => covers(rulesOf(cluster, role), each)),
  );
  return possible.some((role) => may('bind', role.kind, role.metadata.name) === 'yes') ? 'unknown' : 'no';
}

/** The check counts only what RBAC gives, whatever other authorizers allow. */
function judgeIn(cluster: Cluster, refusal: EscalationRefusal, namespace: string | undefined) {
  const { value: held, gaps } = consult(() =>
    bindingGrants.heldIn(cluster, identityIn(refusal), namespace).flatMap(({ rules }) => rules),
  );
  const lacking = permissionsOf(refusal.rules)
    .filter((each) => !covers(held, each))
    .map((each) => ({ ...each, namespace }));
  const holds = !refusal.rules.length ? 'unknown' : !lacking.length ? 'yes' : mayHoldMore(gaps) ? 'unknown' : 'no';
  const exempt = holds === 'yes' ? 'no' : isExempt(cluster, refusal, namespace);
  return { lacking, exempt, outcome: anyOf([holds, exempt]) };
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

function explain(
  cluster: Cluster,
  refusal: EscalationRefusal,
  { lacking, exempt, outcome }: ReturnType<typeof judgeIn>,
) {
  const { kind = 'Role', rules } = refusal;
  const text = !rules.length
    ? 'The permissions are listed on the lines after the message. Paste those too.'
    : exempt === 'yes'
      ? `It now has ${kind.endsWith('Binding') ? 'bind' : 'escalate'}, which lets it grant what it does not hold.`
      : !lacking.length
        ? 'It now holds every permission that the message lists.'
        : `Whoever writes a role or a binding must hold all that it grants. It lacks:${exempt === 'unknown' ? ' It may bind some roles by name, and the message does not say which role this is.' : ''}`;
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
  const named = isWide ? undefined : (given.namespace ?? read.namespace);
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
            title: `Give ${describeRef(subject)} the ${count(lack.permissions.length, 'permission')} that it lacks ${describeScope(namespace)}`,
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
