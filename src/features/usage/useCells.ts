import { permissionLines } from '../../answers/permissionText';
import type { Permission } from '../../apiserver/permissions';
import type { AuditSummary } from '../../model/audit';
import { present, unique } from '../../model/collections';
import { memoize } from '../../model/memoize';
import { listed } from '../../model/text';
import type { Cell } from '../../model/view';
import { EVENTLESS } from './needs/eventless';
import type { Doubt, Use, UseState } from './needs/ruleUse';

export const USE_WORDS: Record<UseState, Cell> = {
  unused: { text: 'unused', tone: 'bad', sub: 'no request in the log needed it' },
  partly: { text: 'partly used', tone: 'warn', sub: 'it allows more than was used' },
  used: { text: 'used', tone: 'good', sub: 'all of it was used' },
  eventless: { text: 'never logged', tone: 'info', sub: 'it may be needed, but audit logs do not record its use' },
  unknown: { text: 'unknown', tone: 'unknown', sub: 'this log cannot show its use' },
};

const DOUBTS: Record<Doubt, string> = {
  'role-unread': 'Its role was not read.',
  'no-groups': 'The log does not record who was in this group.',
  granting: 'It wrote a role or binding that is not in the snapshot, which may have needed any of these permissions.',
  names: 'It used more object names than Grantmap keeps track of.',
  lost: 'The part of the log that was not read may show more use.',
};

const loggedResources = memoize(
  ({ callers }: AuditSummary) => new Set(callers.flatMap(({ requests }) => requests.map(({ resource }) => resource))),
);

/** Resources on which the log has no request of anyone. */
const unloggedAmong = (audit: AuditSummary, permissions: Permission[]): string[] =>
  unique(
    permissions.flatMap(({ resource }) =>
      resource && resource !== '*' && !loggedResources(audit).has(resource) ? resource : [],
    ),
  );

/** `isInLog`: whether the log holds any request of the holder. */
export function useCell(audit: AuditSummary, { state, doubt, eventless, unused }: Use, isInLog = true): Cell {
  const unlogged = unloggedAmong(audit, unused);
  const remarks = [
    doubt && DOUBTS[doubt],
    ...(state === 'eventless' ? eventless.map((each) => EVENTLESS[each]) : []),
    !isInLog
      ? 'This subject does not appear in the log.'
      : unlogged.length > 0 && `The log has no requests for ${listed(unlogged)} from anyone.`,
  ];
  return { ...USE_WORDS[state], sub: remarks.filter(present).join(' ') || undefined };
}

export function unusedCell({ state, unused, isWide }: Use): Cell {
  const lines = state === 'unused' ? [] : permissionLines(unused, false);
  return {
    text: state === 'unused' ? 'all of it' : isWide ? 'the rest of its wildcard' : '',
    lines: lines.length ? lines : undefined,
  };
}
