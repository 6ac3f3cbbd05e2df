import type { WorkloadResult } from '../../advice/evaluateWorkload';
import type { NamespaceAdvice } from '../../advice/namespaceAdvice';
import { groupBy, present, sortBy } from '../../model/collections';
import { isLevel, LEVELS } from '../../model/level';
import { memoize } from '../../model/memoize';
import { MARKS, type Mark, MOST_DETAILED_TILES, type NamespaceTile, type Region } from '../../model/namespaceMap';
import { refKey } from '../../model/ref';
import { levelTone, type Params } from '../../model/view';
import { STATUS_WORDS } from '../podSecurity/cells';
import { enforcedIn } from '../podSecurity/namespaceChoice';

/** Riskiest first. */
const ORDER: Region['id'][] = ['none', 'privileged', 'baseline', 'restricted', 'unknown', 'system'];

const LABELS = { none: 'no label', unknown: 'labels not read', system: 'system' };

function markOf(advice: NamespaceAdvice): Mark {
  if (advice.status === 'refused' || advice.status === 'breaks') return 'broken';
  if (advice.status === 'exempt') return 'change';
  if (advice.status === 'review' || advice.status === 'unknown' || enforcedIn(advice) === 'unknown') return 'uncertain';
  return advice.status === 'change' || advice.status === 'syncer' ? advice.status : 'settled';
}

function workloadsOf({ refused, rejectedNow }: NamespaceAdvice, active: WorkloadResult[]): NamespaceTile['workloads'] {
  const rejected = new Set([...refused, ...rejectedNow]);
  return sortBy(active, (each) => -(rejected.has(each) ? LEVELS.length : LEVELS.indexOf(each.level))).map((each) => ({
    key: refKey(each.workload.ref),
    name: each.workload.ref.name,
    level: each.uncertain && each.level !== 'privileged' ? undefined : each.level,
    isRejected: rejected.has(each),
  }));
}

function tileOf(advice: NamespaceAdvice, isDetailed: boolean): NamespaceTile {
  const { name, status, suggested, policy } = advice;
  const enforced =
    policy.source === 'exempt'
      ? 'exempt'
      : policy.enforce.level
        ? `enforces ${policy.enforce.level}`
        : LABELS[policy.isRead ? 'none' : 'unknown'];
  const active = advice.workloads.results.filter(({ workload }) => !workload.finished);
  return {
    name,
    mark: markOf(advice),
    enforced,
    shouldGet: suggested,
    differs: Boolean(suggested) && suggested !== policy.enforce.level && status !== 'system',
    summary: [STATUS_WORDS[status].text, enforced, suggested && `should get ${suggested}`].filter(present).join(' · '),
    workloadCount: active.length,
    workloads: isDetailed ? workloadsOf(advice, active) : undefined,
  };
}

const plainTileOf = memoize((advice: NamespaceAdvice) => tileOf(advice, false));

/** Every namespace once, by the level that it enforces now. */
export const regionsOf = memoize((all: NamespaceAdvice[]): Region[] => {
  const grouped = groupBy(all, (each): Region['id'] => (each.status === 'system' ? 'system' : enforcedIn(each)));
  const rowsOf = (id: Region['id']): Params =>
    id === 'system' ? { status: id } : { enforced: id, withoutSystem: grouped.has('system') ? '1' : undefined };
  return ORDER.filter((id) => grouped.has(id)).map((id) => ({
    id,
    label: isLevel(id) ? id : LABELS[id],
    // Without a label the server's default holds, which is privileged unless it was configured.
    tone: isLevel(id) ? levelTone(id) : ({ none: 'bad', unknown: 'unknown', system: 'muted' } as const)[id],
    link: { path: '/namespaces', params: rowsOf(id) },
    tiles: sortBy(
      (grouped.get(id) ?? []).map((each) =>
        all.length <= MOST_DETAILED_TILES ? tileOf(each, true) : plainTileOf(each),
      ),
      ({ mark }) => MARKS.indexOf(mark),
    ),
  }));
});
