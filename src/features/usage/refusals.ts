import { Table } from '../../answers/table';
import { allOf, anyOf, decide, isDenied, type Outcome } from '../../apiserver/chain';
import type { Cluster } from '../../apiserver/cluster';
import { describeRules, describeScope, describeTarget } from '../../apiserver/match';
import type { LoggedCaller } from '../../model/audit';
import type { Fix } from '../../model/changeSet';
import { sortBy } from '../../model/collections';
import { digestOf } from '../../model/digest';
import type { Rule } from '../../model/objects';
import { describeRef, refKey } from '../../model/ref';
import { canonical, isAnonymous, user } from '../../model/subjects';
import { listed } from '../../model/text';
import type { Cell } from '../../model/view';
import { freshName, newGrant } from '../../plugins/rbac/edits';
import { describeAbility, exposuresOf } from '../../sensitive/exposures';
import { nearMissesOf } from '../access/nearGrants';
import { identityOfCaller, requestOf } from './needs/callers';
import { isSpellable, rulesFor } from './needs/smallerRole';
import { callerCell, keyOfRequest, REQUEST_COLUMNS, type RequestRow, requestRows } from './requests';

export interface LoggedRefusal extends RequestRow {
  id: string;
  /** Whether the cluster as it is allows it. */
  now: Outcome;
  /** The scopes of a token forbid it, which no rule changes. */
  isOutOfScope: boolean;
  /** The least that would end it. */
  rules: Rule[];
}

/** Those that would still be refused come first. */
export function refusalsOf(cluster: Cluster, callers: LoggedCaller[]): LoggedRefusal[] {
  const refusals = requestRows(callers, true).map((row): LoggedRefusal => {
    const asked = row.sources.map(({ caller, logged }) => {
      const request = requestOf(logged);
      const trace = decide(cluster, identityOfCaller(cluster, caller), request);
      if (isDenied(trace)) return { request, outcome: trace.authorized, isOutOfScope: true };
      // A group that the log does not record may allow it by now.
      const isBlind = !caller.groups && canonical(user(caller.user)).kind === 'User';
      return { request, outcome: anyOf([trace.asRead, isBlind ? 'unknown' : 'no']) };
    });
    const lacking = asked
      .filter(({ outcome, request, isOutOfScope }) => outcome !== 'yes' && !isOutOfScope && isSpellable(request))
      .map(({ request }) => request);
    return {
      ...row,
      id: digestOf(`${row.user}\0${keyOfRequest(row.request)}`),
      now: allOf(asked.map(({ outcome }) => outcome)),
      isOutOfScope: asked.some((each) => each.isOutOfScope),
      rules: rulesFor(lacking.some(({ name }) => !name) ? [row.request] : lacking),
    };
  });
  return sortBy(refusals, ({ now }) => ['no', 'unknown', 'yes'].indexOf(now));
}

const NOW: Record<Outcome, Cell> = {
  no: { text: 'still refused', tone: 'warn' },
  unknown: { text: 'unknown', tone: 'unknown' },
  yes: { text: 'allowed now', tone: 'good' },
};

function cautionOf(cluster: Cluster, { user: name, rules, request: { namespace } }: LoggedRefusal): string | undefined {
  if (isAnonymous(user(name))) return 'That would be open to anyone, without credentials.';
  const exposures = exposuresOf(cluster, { rules, namespace });
  return exposures.length ? `That would let it ${listed(exposures.map(describeAbility))}.` : undefined;
}

function whyStill(cluster: Cluster, { now, isOutOfScope, sources: [first] }: LoggedRefusal): Partial<Cell> {
  if (isOutOfScope) return { sub: 'by the scopes of its token' };
  if (now === 'yes' || !first) return {};
  const [near] = nearMissesOf(cluster, identityOfCaller(cluster, first.caller), requestOf(first.logged));
  return near ? { sub: near.text, mentions: near.mentions } : {};
}

export const refusalsTable = (cluster: Cluster, refusals: LoggedRefusal[], withWho = true) =>
  new Table<LoggedRefusal>('Refused requests', refusals, [
    ...(withWho ? [{ id: 'who', title: 'Who', cell: (row: LoggedRefusal) => callerCell(row.user) }] : []),
    ...REQUEST_COLUMNS,
    {
      id: 'now',
      title: 'Today',
      cell: (row) => ({ ...NOW[row.now], ...whyStill(cluster, row) }),
    },
    {
      id: 'rule',
      title: 'Smallest rule that would allow it',
      cell: (row) =>
        row.rules.length ? { text: describeRules(row.rules), sub: cautionOf(cluster, row), select: row.id } : '',
    },
  ]);

/** The least rule that ends one logged refusal. */
export function refusalFixes(cluster: Cluster, id: string): Fix[] {
  const refusal = refusalsOf(cluster, cluster.assumptions.audit?.callers ?? []).find((each) => each.id === id);
  if (!refusal?.rules.length) return [];
  const [{ request, rules }, subject] = [refusal, canonical(user(refusal.user))];
  const name = freshName(cluster, subject.name, 'refused', [refKey(subject), rules]);
  const make = () => ({
    text: `A refusal may be just what was intended. ${cautionOf(cluster, refusal) ?? ''}`.trim(),
    edits: newGrant(name, request.namespace, rules, [subject]),
  });
  const title = `Allow ${describeRef(subject)} to ${request.verb} ${describeTarget(request)} ${describeScope(request.namespace)}`;
  return [{ id: 'allow', title, make }];
}
