import { notInSnapshot } from '../../answers/context';
import { objectRef } from '../../answers/params';
import { defineQuestion } from '../../answers/question';
import { Table } from '../../answers/table';
import type { Cluster } from '../../apiserver/cluster';
import { describeRule } from '../../apiserver/match';
import { exists } from '../../apiserver/principals';
import type { AuditSummary } from '../../model/audit';
import { callersByUser } from '../../model/audit';
import { hasLostEvents } from '../../model/auditLosses';
import { sortBy } from '../../model/collections';
import { consultApart } from '../../model/gaps';
import { type Binding, isRole, type Rule } from '../../model/objects';
import { describeRef, fullName, isSameRef, isSubject, type Ref, ref, refOf } from '../../model/ref';
import { canonical, userNameOf } from '../../model/subjects';
import { count, formatNumber } from '../../model/text';
import { usageLink } from '../../model/view';
import { aggregatorsOf, rulesOf } from '../../plugins/rbac/aggregation';
import { type BindingGrant, bindingGrants } from '../../plugins/rbac/authorizer';
import { roleRefOf } from '../../plugins/rbac/bindings';
import { describePeriod, logCaption, requireAudit, seenCell } from './log';
import { isInLog, type Use, useOf } from './needs/ruleUse';
import { refusalsOf, refusalsTable } from './refusals';
import { callerCell, REQUEST_COLUMNS, type RequestRow, requestRows } from './requests';
import { USE_WORDS, unusedCell, useCell } from './useCells';

interface RuleRow {
  /** None where the role was not read. */
  rule?: Rule;
  binding?: Binding;
  use: Use;
  isHolderInLog: boolean;
}

function rulesHeld(cluster: Cluster, audit: AuditSummary, target: Ref): RuleRow[] {
  const rowsOf = (grants: BindingGrant[], rules: Rule[], binding?: Binding): RuleRow[] => {
    const isHolderInLog = grants.some(({ subject }) => isInLog(cluster, audit, subject));
    const isUnread = !rules.length && grants.some(({ unread }) => unread);
    return (isUnread ? [undefined] : rules).map((rule) => ({
      rule,
      binding,
      isHolderInLog,
      use: useOf(cluster, audit, grants, rule ?? rules),
    }));
  };
  if (isSubject(target))
    return bindingGrants.naming(cluster, target).flatMap((each) => rowsOf([each], each.rules, each.source));
  const stored = cluster.find(target);
  if (!stored || !isRole(stored)) {
    const own = bindingGrants.all(cluster).filter(({ source }) => isSameRef(refOf(source), target));
    return rowsOf(own, own[0]?.rules ?? []);
  }
  // A part's rules are used through the roles that aggregate it, at any depth.
  const wholes = new Set([stored]);
  for (const role of wholes) for (const whole of aggregatorsOf(cluster, role)) wholes.add(whole);
  return rowsOf(
    bindingGrants.all(cluster).filter(({ role }) => role && wholes.has(role)),
    rulesOf(cluster, stored),
  );
}

/** The use of one subject's, role's or binding's rules. */
export const objectUsage = defineQuestion({
  params: { ref: objectRef },
  answer(context, params) {
    const { cluster } = context;
    const audit = requireAudit(context);
    const target = canonical(params.ref ?? ref('', ''));
    if (!exists(cluster, target)) throw notInSnapshot(target);
    const isGroup = target.kind === 'Group';
    const callers = isGroup
      ? audit.callers.filter(({ groups }) => groups?.includes(target.name))
      : isSubject(target)
        ? (callersByUser(audit).get(userNameOf(target)) ?? [])
        : [];
    const states = Object.keys(USE_WORDS);
    const rows = sortBy(rulesHeld(cluster, audit, target), ({ use }) => states.indexOf(use.state));
    const refusals = refusalsOf(cluster, callers);
    const amount = (state: Use['state']) => rows.filter(({ use }) => use.state === state).length;
    const share = (state: Use['state']) =>
      `${formatNumber(amount(state))} of ${count(rows.length, 'rule')} ${amount(state) === 1 ? 'was' : 'were'}`;
    const finding = amount('unused')
      ? `${share('unused')} not used`
      : amount('partly')
        ? `${share('partly')} only partly used`
        : amount('used')
          ? `${share('used')} used`
          : rows.length
            ? 'the log cannot show whether its rules are used'
            : `${count(callers.flatMap(({ requests }) => requests).length, 'distinct request')} in the log`;
    const title = `${describeRef(target)}: ${finding}`;
    const isSilent = isSubject(target) && !isInLog(cluster, audit, target);
    const who = { id: 'who', title: 'Who', cell: ({ user }: RequestRow) => callerCell(user) };
    return {
      caption: logCaption(
        context,
        title,
        [
          isSubject(target) &&
            !isGroup &&
            'Rules that it gets through a group are on that group’s page, since other members use them too.',
        ],
        isSilent
          ? [
              {
                text: hasLostEvents(audit)
                  ? 'This subject does not appear in the part of the log that was read.'
                  : 'This subject does not appear in the log: it made no request, or the audit policy leaves it out.',
              },
            ]
          : [],
      ),
      period: describePeriod(audit),
      legend: Object.values(USE_WORDS),
      /** Set where a smaller role can be written. */
      as: !isGroup && callers.length ? userNameOf(target) : undefined,
      table: new Table<RuleRow>(
        'Rules',
        rows,
        [
          { id: 'rule', title: 'Rule', cell: ({ rule }) => (rule ? describeRule(rule) : 'not read') },
          ...(isSubject(target)
            ? [
                {
                  id: 'through',
                  title: 'Binding and role',
                  cell: ({ binding }: RuleRow) =>
                    binding
                      ? {
                          text: fullName(refOf(binding)),
                          sub: describeRef(roleRefOf(binding)),
                          mentions: consultApart(() => cluster.find(roleRefOf(binding))).value && [roleRefOf(binding)],
                          link: usageLink(refOf(binding)),
                        }
                      : '',
                },
              ]
            : []),
          { id: 'use', title: 'Use', cell: ({ use, isHolderInLog }) => useCell(audit, use, isHolderInLog || isSilent) },
          { id: 'unused', title: 'Unused part', cell: ({ use }) => unusedCell(use) },
          {
            id: 'requests',
            title: 'Requests',
            cell: ({ use }) => seenCell(use.seen),
            sort: ({ use }) => use.seen.count,
          },
        ],
        { pageSize: 20 },
      ),
      used: new Table<RequestRow>(
        'Allowed requests',
        requestRows(callers, false),
        [...(isGroup ? [who] : []), ...REQUEST_COLUMNS],
        { pageSize: 20 },
      ),
      refused: refusalsTable(cluster, refusals, isGroup),
    };
  },
});
