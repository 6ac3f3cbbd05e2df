import type { Cluster } from '../../engine/cluster';
import { namespaceNames } from '../../engine/namespaces';
import type { Setting } from '../../model/assumptions';
import { present, uniqueBy } from '../../model/collections';
import { InputError } from '../../model/errors';
import { describeRef, type Ref, ref } from '../../model/ref';
import type { Gap, Source } from '../../model/snapshot';
import { formatTime, listed } from '../../model/text';
import type { Caption } from '../../model/view';

/** What a question is asked of. */
export interface QueryContext {
  cluster: Cluster;
  baseline?: Cluster;
  whatIf?: WhatIf;
}

export interface WhatIf {
  /** The cluster as it really is. */
  original: Cluster;
  removed: Ref[];
  /** Those of them that were not there to remove. */
  missing: Ref[];
  /** The name of the manifests on top of it. */
  manifests?: string;
}

const SOURCE_WORDS = { live: 'live cluster', export: 'export', manifests: 'manifests', demo: 'invented data' };

export function describeSource({ type, name, readAt, serverVersion }: Source): string {
  const time = type === 'demo' ? undefined : `${type === 'live' ? 'as of' : 'opened'} ${formatTime(readAt)}`;
  return [`${name} (${SOURCE_WORDS[type]})`, serverVersion && `Kubernetes ${serverVersion}`, time]
    .filter(present)
    .join(' · ');
}

export function describeWhatIf({ removed, manifests }: WhatIf): string {
  return [manifests && `with ${manifests} applied`, removed.length && `without ${listed(removed.map(describeRef))}`]
    .filter(present)
    .join(', ');
}

export function captionOf(
  { cluster, whatIf }: QueryContext,
  title: string,
  notes: (string | false | undefined)[] = [],
  gaps: Gap[] = [],
): Caption {
  return {
    title,
    source: describeSource(cluster.snapshot.source),
    notes: [whatIf && `What if: ${describeWhatIf(whatIf)}.`, ...notes].filter(present),
    gaps: uniqueBy(gaps, ({ kind }) => kind),
  };
}

export const describeSetting = (name: string, value: string, { basis, why }: Setting<unknown>): string =>
  `${name}: ${value} (${basis === 'assumed' ? `assumed; ${why}` : why}).`;

export const notInSnapshot = (target: Ref): InputError =>
  new InputError(
    `${describeRef(target)} is not in this snapshot. The link may have been made for another cluster, or before it was removed.`,
  );

export function requireNamespace(cluster: Cluster, name: string): void {
  if (!cluster.get('Namespace', name) && !namespaceNames(cluster).includes(name))
    throw notInSnapshot(ref('Namespace', name));
}

export function oneOf<T extends string>(choices: readonly T[], value: string | undefined, what: string): T | undefined {
  if (!value || choices.includes(value as T)) return (value || undefined) as T | undefined;
  throw new InputError(`“${value}” is not a ${what}. Choose from ${choices.join(', ')}.`);
}
