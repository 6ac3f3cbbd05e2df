import type { Cluster } from '../apiserver/cluster';
import { namespaceNames } from '../apiserver/namespaces';
import { workloadsIn } from '../apiserver/workloads';
import type { Setting, Side } from '../model/assumptions';
import type { ChangeSet, ManualStep } from '../model/changeSet';
import { present, unique } from '../model/collections';
import { InputError } from '../model/errors';
import { consultApart } from '../model/gaps';
import type { Policy } from '../model/policy';
import { describeRef, fullName, type Ref, ref } from '../model/ref';
import { likelyWord } from '../model/similar';
import type { Snapshot, Source, WorkspaceNotice } from '../model/snapshot';
import { count, formatTime, listed } from '../model/text';
import type { Caption, Warning } from '../model/view';
import { describeDistribution } from '../plugins/cloud/distribution';
import type { ApplyOutcome } from '../whatIf/applyManifests';
import type { Hiding } from './params';
import { refusalWarnings } from './refusals';

/** What a question is asked of. */
export interface QueryContext {
  cluster: Cluster;
  /** What the user calls it. */
  name?: string;
  baseline?: Cluster;
  whatIf?: WhatIf;
  policy?: Policy;
  /** The name of an admission configuration that was opened by itself. */
  admissionConfig?: string;
  /** As YYYY-MM-DD in UTC. */
  today: string;
  /** The user's wish. `pairOf` tells what is compared. */
  against?: Side;
  /** Of all that is loaded, gravest first. */
  notices: WorkspaceNotice[];
  /** Set while names are hidden. */
  hiding?: Hiding;
}

export interface WhatIf {
  /** The cluster as it really is. */
  original: Cluster;
  removed: Ref[];
  /** Those of them that were not there to remove. */
  missing: Ref[];
  /** The names of the manifests and change sets on top of it. */
  steps: string[];
  /** Whether the last thing that was tried is a removal. */
  isRemovalLast: boolean;
  hasManifests: boolean;
  manifests: Snapshot[];
  outcome: ApplyOutcome;
  /** Objects that have changed since a change set was made for them. */
  moved: Ref[];
  /** All of it, as what takes the real cluster there. */
  changes: ChangeSet;
}

const SOURCE_WORDS = { live: 'live cluster', export: 'export', manifests: 'manifests', demo: 'invented data' };

const MIX_WORDS = { manifests: 'with manifests mixed in', 'another-cluster': 'mixed with another cluster' };

export function describeSource(
  { type, name, readAt, serverVersion, mixedWith, whatIf }: Source,
  platform?: string,
): string {
  const time = type === 'demo' ? undefined : `${type === 'live' ? 'as of' : 'opened'} ${formatTime(readAt)}`;
  return [
    `${whatIf ? 'A what-if on ' : ''}${name} (${SOURCE_WORDS[type]}${mixedWith ? `, ${MIX_WORDS[mixedWith]}` : ''})`,
    platform,
    serverVersion && `Kubernetes ${serverVersion}`,
    time,
  ]
    .filter(present)
    .join(' · ');
}

export function describeWhatIf({ removed, steps }: WhatIf): string {
  return [
    steps.length && `with ${listed(steps)} applied`,
    removed.length && `without ${listed(removed.map(describeRef))}`,
  ]
    .filter(present)
    .join(', ');
}

function savedWhatIfWarnings({ snapshot: { source } }: Cluster): Warning[] {
  return source.whatIf
    ? [{ text: `This snapshot is not the cluster as it is. It was saved as a what-if: ${source.whatIf}.` }]
    : [];
}

const movedWarnings = (whatIf: WhatIf | undefined): Warning[] =>
  whatIf?.moved.length
    ? [
        {
          text: `Since the change set was made, these have changed or gone: ${listed(whatIf.moved.map(describeRef))}. The what-if edits them as they are now.`,
        },
      ]
    : [];

/** A what-if must not pass for the whole job, nor for what its commands alone would do. */
function manualWarnings(whatIf: WhatIf | undefined): Warning[] {
  const { manual = [] } = whatIf?.changes ?? {};
  const telling = (steps: ManualStep[], lead: string): Warning[] => {
    const objects = unique(steps.flatMap((step) => step.objects.map(describeRef)));
    return objects.length
      ? [{ text: `${lead} ${count(steps.length, 'step')} that must be done by hand, for ${listed(objects, 4)}.` }]
      : [];
  };
  const [pending, assumed] = [true, false].map((is) =>
    manual.filter(({ isPending = false, objects }) => isPending === is && objects.length),
  );
  return [
    ...telling(pending ?? [], 'Access may remain, because the what-if leaves out'),
    ...telling(assumed ?? [], 'The what-if includes'),
  ];
}

/** Set where an answer is not about the cluster as it is. */
export const whatIfOf = ({ cluster, whatIf }: Pick<QueryContext, 'cluster' | 'whatIf'>): string | undefined =>
  [cluster.snapshot.source.whatIf, whatIf && describeWhatIf(whatIf)].filter(present).join(', then ') || undefined;

/** `defineQuestion` fills in its gaps. */
export function captionOf(
  { cluster, name, whatIf, notices }: QueryContext,
  title: string,
  notes: (string | false | undefined)[] = [],
  warnings: Warning[] = [],
): Caption {
  const { source } = cluster.snapshot;
  return {
    title,
    source: describeSource({ ...source, name: name ?? source.name }, describeDistribution(cluster)),
    notes: [whatIf && `What if: ${describeWhatIf(whatIf)}.`, ...notes].filter(present),
    warnings: [
      ...savedWhatIfWarnings(cluster),
      ...movedWarnings(whatIf),
      ...manualWarnings(whatIf),
      ...warnings,
      ...refusalWarnings(notices, whatIf?.outcome),
    ],
    gaps: [],
    whatIf: whatIfOf({ cluster, whatIf }),
    ...(cluster.whole && { isFirst: true }),
  };
}

export const describeSetting = (name: string, value: string, { basis, why }: Setting<unknown>): string =>
  `${name}: ${value} (${basis === 'assumed' ? `assumed; ${why}` : why}).`;

export const notInSnapshot = (target: Ref, likely?: string): InputError =>
  new InputError(
    `${describeRef(target)} is not in this snapshot. ${likely ? `Did you mean ${likely}?` : 'It may not have been read, or the link was made for another cluster or time.'}`,
  );

/** Suggests the workload that was likely meant: of another kind, with a slip in its name, or in another namespace. */
export function workloadNotFound(cluster: Cluster, target: Ref): InputError {
  const all = consultApart(() => namespaceNames(cluster).flatMap((name) => workloadsIn(cluster, name))).value;
  const known = all.map((workload) => workload.ref);
  const named = (name: string | undefined) => known.filter((each) => fullName(each) === name);
  const near = [
    named(fullName(target)),
    named(likelyWord(fullName(target), known.map(fullName))),
    known.filter(({ name }) => name === target.name),
  ].find(({ length }) => length);
  const likely = near?.find(({ kind }) => kind === target.kind) ?? near?.[0];
  return notInSnapshot(target, likely && describeRef(likely));
}

export function requireNamespace(cluster: Cluster, name: string): void {
  const known = consultApart(() => namespaceNames(cluster)).value;
  if (cluster.get('Namespace', name) || known.includes(name)) return;
  const likely = likelyWord(name, known);
  throw notInSnapshot(ref('Namespace', name), likely);
}
