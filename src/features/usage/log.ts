import { captionOf, type QueryContext } from '../../answers/context';
import { decide } from '../../apiserver/chain';
import type { Cluster } from '../../apiserver/cluster';
import type { AuditSummary, LogFault, Seen } from '../../model/audit';
import { describeLoss, logGaps } from '../../model/auditLosses';
import { present } from '../../model/collections';
import { deriveEach } from '../../model/derive';
import { InputError } from '../../model/errors';
import { consultApart, noteGaps } from '../../model/gaps';
import { count, formatNumber, formatTime, listed } from '../../model/text';
import type { Caption, Cell, Warning } from '../../model/view';
import { identityOfCaller, requestOf } from './needs/callers';

export function requireAudit({ cluster }: QueryContext): AuditSummary {
  const { audit } = cluster.assumptions;
  if (!audit) throw new InputError('No audit log is open, and this answer needs one.');
  noteGaps(logGaps(audit));
  return audit;
}

/** "between 2026-01-05 and 2026-01-12" */
export function describePeriod({ from, to }: Pick<AuditSummary, 'from' | 'to'>): string {
  const [first, last] = [from.slice(0, 10), to.slice(0, 10)];
  return first === last ? `on ${describeSpan(from, to)}` : `between ${first} and ${last}`;
}

function describeSpan(first: string, last: string): string {
  if (first.slice(0, 10) !== last.slice(0, 10)) return `${first.slice(0, 10)} to ${last.slice(0, 10)}`;
  return first.slice(0, 16) === last.slice(0, 16)
    ? formatTime(last)
    : `${first.slice(0, 10)} ${first.slice(11, 16)} to ${last.slice(11, 16)} UTC`;
}

export const seenCell = ({ count: times, first, last }: Seen): Cell =>
  times
    ? {
        text: formatNumber(times),
        sub: describeSpan(first, last),
      }
    : { text: '' };

const ENDS = {
  'last-line': 'its end is cut off',
  'no-events': 'it has no audit events in a format that Grantmap reads',
};

function describeFault(fault: LogFault): string {
  const { file, badLines, lines, end, cause } = fault;
  const named = lines.length
    ? ` (${badLines > lines.length ? 'first ' : ''}${lines.length > 1 ? 'lines' : 'line'} ${lines.join(', ')})`
    : '';
  const bad =
    badLines > 0 &&
    end !== 'no-events' &&
    `${count(badLines, lines.length ? 'line is' : 'entry is', lines.length ? 'lines are' : 'entries are')} not understood${named}`;
  const ending = end === 'early' ? cause !== 'bad-lines' && `it ${describeLoss(fault)}` : end && ENDS[end];
  return `${file}: ${listed([bad, ending].filter(present))}.`;
}

const isLoss = ({ badLines, end }: LogFault) => (badLines > 0 && end !== 'no-events') || end === 'early';

export function describeLosses({ faults }: AuditSummary): string[] {
  const losses = faults.filter(isLoss);
  const more =
    losses.length > 3 ? ` ${count(losses.length - 3, 'more file has', 'more files have')} such problems.` : '';
  return losses.length ? [`Some use may be missing. ${losses.slice(0, 3).map(describeFault).join(' ')}${more}`] : [];
}

const SAMPLED = 200;

/** Against another cluster, every right seems idle. */
const seemsForeign = deriveEach((cluster: Cluster, audit: AuditSummary): boolean => {
  const outcomes = audit.callers.slice(0, SAMPLED).flatMap((caller) => {
    const used = caller.requests.find(({ isRefused, resource }) => !isRefused && resource);
    return used
      ? consultApart(() => decide(cluster, identityOfCaller(cluster, caller), requestOf(used)).asRead).value
      : [];
  });
  return outcomes.filter((each) => each === 'no').length > Math.max(1, outcomes.length / 4);
});

export function logWarnings({ cluster, whatIf }: QueryContext, audit: AuditSummary): Warning[] {
  const { callers } = audit;
  const hasReads = callers.some(({ requests }) =>
    requests.some(({ verb, resource }) => resource && (verb === 'get' || verb === 'list')),
  );
  return [
    ...describeLosses(audit),
    !hasReads &&
      'The log has no get or list requests, so the audit policy probably leaves reads out. Read permissions may only look unused.',
    seemsForeign(whatIf?.original ?? cluster, audit) &&
      'No binding here explains many of the requests that the log shows as allowed. The log may be from another cluster, or another authorizer allowed them.',
  ]
    .filter(present)
    .map((text) => ({ text }));
}

function logNotes(audit: AuditSummary): string[] {
  const { name, from, to, days, undecided, callers, faults } = audit;
  const losses = faults.filter(isLoss).slice(0, 3);
  return [
    `Audit log (${name}): ${formatTime(from)} to ${formatTime(to)}, with events on ${count(days, 'day')}.`,
    '“Unused” means not seen in that time. An audit policy can leave out users, verbs and resources, and a quarterly job or a break-glass account looks unused.',
    undecided &&
      `${count(undecided, 'request has', 'requests have')} no authorization decision (a failed login, for example), and ${undecided === 1 ? 'is' : 'are'} not counted.`,
    callers.some(({ groups }) => !groups) &&
      'This log does not record groups, so it cannot show whether a group’s permissions are used.',
    ...faults.filter((each) => !losses.includes(each)).map(describeFault),
  ].filter(present);
}

/** For every answer that rests on the log. */
export const logCaption = (
  context: QueryContext,
  title: string,
  notes: (string | false | undefined)[] = [],
  warnings: Warning[] = [],
): Caption =>
  captionOf(
    context,
    title,
    [...logNotes(requireAudit(context)), ...notes],
    [...warnings, ...logWarnings(context, requireAudit(context))],
  );
