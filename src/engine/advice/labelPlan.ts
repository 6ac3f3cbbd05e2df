import { type Level, levelLabel, PSA_MODES, type PsaMode, versionLabel } from '../../model/level';
import type { Labels } from '../../model/pod';
import { SYNC_LABEL } from '../../model/wellKnown';
import type { Cluster } from '../cluster';
import { isDeclarativeManager, managersOf } from '../scc/labelOwners';
import type { NamespaceAdvice } from './namespaceAdvice';

/** The labels to set on one namespace, in two stages, and how to put them back. */
export interface LabelPlan {
  namespace: string;
  level: Level;
  /** warn and audit: they reject nothing. */
  first: Labels;
  /** enforce. Empty while it is held back. */
  second: Labels;
  /** Each label that is set, with its value now; null where it has none. */
  undo: Record<string, string | null>;
  held?: string;
  notes: string[];
}

export function labelPlan(cluster: Cluster, advice: NamespaceAdvice): LabelPlan | undefined {
  const { name, suggested: level, labels, minor, uncertainty, syncer } = advice;
  if (!level) return undefined;
  // Pinning a version would take a label from a syncer that already has the level right.
  const isLeftToSyncer = (label: string) =>
    label.endsWith('-version') && syncer?.level === level && syncer.writes.includes(label);
  const stage = (modes: readonly PsaMode[]): Labels =>
    Object.fromEntries(
      modes
        .flatMap(
          (mode) =>
            [
              [levelLabel(mode), level],
              [versionLabel(mode), `v1.${minor}`],
            ] as const,
        )
        .filter(([label, value]) => labels[label] !== value && !isLeftToSyncer(label)),
    );
  const first = stage(PSA_MODES.filter((mode) => mode !== 'enforce'));
  const second = uncertainty ? {} : stage(['enforce']);
  const touched = Object.keys({ ...first, ...second });
  const notes: string[] = [];
  const namespace = cluster.get('Namespace', name);
  if (level === 'privileged' && touched.length)
    notes.push(
      'privileged restricts nothing: the label records that this is meant, and outlasts a stricter server default.',
    );
  if (advice.status === 'syncer') notes.push('The syncer will make its change by itself.');
  if (namespace?.metadata.labels?.[SYNC_LABEL] === 'true' && syncer?.level) {
    notes.push(`podSecurityLabelSync=true, so the syncer puts its labels back to ${syncer.level} and latest.`);
  } else if (touched.some((label) => syncer?.writes.includes(label))) {
    notes.push('Setting these labels takes them from the syncer: it no longer follows SCC grants for them.');
  }
  const managers = new Set(namespace ? touched.flatMap((label) => managersOf(namespace, label)) : []);
  const other = [...managers].find(isDeclarativeManager);
  if (other) notes.push(`${other} manages some of these labels: change them at its source.`);
  return {
    namespace: name,
    level,
    first,
    second,
    held: uncertainty,
    notes,
    undo: Object.fromEntries(touched.map((label) => [label, labels[label] ?? null])),
  };
}
