import type { Assumptions } from './assumptions';
import type { AuditSummary } from './audit';
import type { ChangeSet } from './changeSet';
import { present, sortBy } from './collections';
import type { Parameters } from './detail';
import type { Iam } from './iam';
import type { Installer } from './installers';
import type { KeptJudgements } from './judgements';
import type { ListedManifest } from './manifestList';
import type { Members } from './members';
import type { CustomWorkload, Kind, KubeObject } from './objects';
import type { PodSecurityConfig } from './podSecurityConfig';
import type { Policy } from './policy';
import type { PolicyTerms } from './terms';

export interface Source {
  type: 'live' | 'export' | 'manifests' | 'demo';
  name: string;
  /** When it was read. An export does not record when it was made. */
  readAt: string;
  serverVersion?: string;
  /** Where names are hidden: tells the key apart from others, without revealing it. */
  hiddenWith?: string;
  /** Set where files were joined into something that no cluster holds. */
  mixedWith?: 'manifests' | 'another-cluster';
  /** Set where a what-if was saved: how it differs from the cluster. */
  whatIf?: string;
}

/**
 * `absent`: the cluster does not serve the kind. `missing`: the files hold none, which a forbidden list and an empty
 * one both cause. `failed`: the server refused. `partial`: read in some namespaces only. `incomplete`: any may be lacking.
 */
export const COVERAGE_STATES = ['read', 'absent', 'missing', 'failed', 'partial', 'incomplete'] as const;

export const ONLY_A_SAMPLE = 'the files seem to hold only a sample, as a must-gather does';

export interface KindCoverage {
  state: (typeof COVERAGE_STATES)[number];
  reason?: string;
  /** Those in which a `partial` kind was read. */
  namespaces?: string[];
  /** The state was inferred from the content of files, so the user may overrule it. */
  inferred?: boolean;
  /** It comes from a must-gather, which never is the whole cluster. */
  isSample?: boolean;
  /** The server failed to answer, so more rights would not help. */
  isOutage?: boolean;
}

export interface ApiResource {
  group: string;
  plural: string;
  namespaced: boolean;
  singular?: string;
  kind?: string;
  shortNames?: string[];
  subresources?: string[];
}

/**
 * Notices that lose input. `unreadable`: a file that the user named. `damaged`: one in a folder or archive that seems
 * to hold objects. `conflict`: two clusters' objects replace each other. `unrendered`: the source of a kustomization
 * or chart. `malformed`: one object. `uninterpreted`: an object that may lead to rights or pods in an unknown way.
 */
const LOSSES = ['unreadable', 'damaged', 'conflict', 'unrendered', 'malformed', 'uninterpreted'] as const;

/**
 * Gravest first. `refused`: the server would not store it. `unlisted`: workloads of a custom kind were not read.
 * `skipped`: it bears on no answer, as a log or a Service.
 */
export const NOTICE_TYPES = [...LOSSES, 'refused', 'unlisted', 'duplicate', 'note', 'skipped'] as const;

export interface Notice {
  type: (typeof NOTICE_TYPES)[number];
  file?: string;
  message: string;
  /** What was lost, as far as that is known. Without a kind it could be anything. */
  kind?: Kind;
  /** Set where a controller makes the lost objects. `namespace` is then where it installs them, if that is known. */
  installer?: Installer;
  /** Where it was lost. In a `note`, where objects went that name no namespace. */
  namespace?: string;
  /** Of an object that is `uninterpreted`, or that a `duplicate` in a folder replaced, to tell whether it has changed. */
  digest?: string;
  /** Of a `conflict`, where each of these `partsOf` the files is plainly a cluster of its own. */
  clusters?: number[];
  /** Set in a comparison whose two sides have that same object. */
  isOnBothSides?: true;
}

/** Fields that earlier releases dropped on reading, in the sets in which they came. docs/snapshots.md describes each. */
export const FIELD_SETS = [
  'admission',
  'stdin',
  'gardenReferences',
  'podReferences',
  'controllers',
  'admissionPolicies',
  'policyInputs',
  'managers',
  'projectMembers',
] as const;
export type FieldSet = (typeof FIELD_SETS)[number];

export const holdsFields = ({ fields }: Pick<Snapshot, 'fields'>, set: FieldSet): boolean =>
  fields?.includes(set) ?? true;

export const sharedFields = (...parts: Pick<Snapshot, 'fields'>[]): FieldSet[] =>
  FIELD_SETS.filter((set) => parts.every((part) => holdsFields(part, set)));

export interface Snapshot {
  source: Source;
  objects: KubeObject[];
  customWorkloads?: CustomWorkload[];
  /** Admission policies of kinds that only files hold, such as Kyverno's and Gatekeeper's. */
  customPolicies?: PolicyTerms[];
  parameters?: Parameters;
  judgements?: KeptJudgements;
  coverage: Record<Kind, KindCoverage>;
  /** From discovery. Files do not have it. */
  resources?: ApiResource[];
  /** From the CustomResourceDefinitions among files. */
  customResources?: ApiResource[];
  /** Of the manifests of a what-if: every object, of any kind, in the order of the files. */
  listed?: ListedManifest[];
  notices: Notice[];
  /** The sets that all of its objects hold. Without this, every set. */
  fields?: FieldSet[];
  /** From a file among those that it was read from, or what was known of it when it was saved. */
  admissionConfig?: PodSecurityConfig;
  /** What the user had said about the cluster when it was saved. */
  assumptions?: Assumptions;
  /** Of the log that was open when it was saved. */
  audit?: AuditSummary;
  /** From the outputs of aws, gcloud or az among its files. */
  iam?: Iam;
}

export interface Progress {
  item: string;
  done: number;
  total?: number;
  state: 'waiting' | 'reading' | 'done' | 'failed';
}

export interface LiveStatus {
  state: 'live' | 'paused' | 'stale';
  /** When the data was last known to be current. */
  since: string;
  reason?: string;
}

/** The user's own files about a cluster. They stay when it is read again. */
export interface OwnFiles {
  policy?: Policy;
  members?: Members;
  iam?: Iam;
  admissionConfig?: PodSecurityConfig;
  audit?: AuditSummary;
}

export const OWN_FILES = ['policy', 'members', 'iam', 'admissionConfig', 'audit'] as const;

/** Those that are one small file. IAM comes in several, and an audit log is streamed. */
export type OwnFile = Exclude<(typeof OWN_FILES)[number], 'iam' | 'audit'>;

/** One thing that a what-if tries: manifests to apply, or a change set. */
export interface WhatIfStep {
  manifests?: Snapshot;
  changes?: ChangeSet;
  /** What it is a fix for. Another fix for the same takes its place. */
  aim?: string;
  /** How many removals the address held when it was tried, so that Undo takes the latest of either. */
  removals?: number;
  /** Where names are hidden, on the last step: what policies make of the cluster after it. */
  judgements?: KeptJudgements;
}

/** All that is loaded. */
export interface Workspace extends OwnFiles {
  current: Snapshot;
  baseline?: Snapshot;
  /** Made on top of `current`, in this order. */
  whatIf?: WhatIfStep[];
}

export type WorkspacePart = 'current' | 'baseline' | 'manifests';

export const manifestsOf = (steps: WhatIfStep[] = []): Snapshot[] => steps.flatMap(({ manifests }) => manifests ?? []);

export const snapshotsOf = ({ current, baseline, whatIf }: Partial<Workspace>): Snapshot[] =>
  [current, baseline, ...manifestsOf(whatIf)].filter(present);

export const losesInput = ({ type }: Notice): boolean => LOSSES.some((loss) => loss === type);

export const isUnlisted = ({ type }: Notice): boolean => type === 'unlisted';

/** Whether the user must see it without asking. */
export const isWarning = (notice: Notice): boolean => losesInput(notice) || notice.type === 'refused';

export const gravestFirst = <N extends Notice>(notices: N[]): N[] =>
  sortBy(notices, ({ type }) => NOTICE_TYPES.indexOf(type));

/** A notice, with the part of the workspace that it is about. */
export interface WorkspaceNotice extends Notice {
  part: WorkspacePart;
}

const noticesIn = (part: WorkspacePart, snapshot: Snapshot | undefined): WorkspaceNotice[] =>
  snapshot?.notices.map((each) => ({ ...each, part })) ?? [];

export const noticesOf = (workspace: Partial<Workspace>): WorkspaceNotice[] =>
  gravestFirst([
    ...noticesIn('current', workspace.current),
    ...noticesIn('baseline', workspace.baseline),
    ...manifestsOf(workspace.whatIf).flatMap((each) => noticesIn('manifests', each)),
  ]);

/** Where objects that name no namespace were put, if there were any. The baseline's bear on no answer about access. */
export const assumedNamespace = (notices: WorkspaceNotice[]): string | undefined =>
  notices.find(({ type, namespace, part }) => type === 'note' && namespace && part !== 'baseline')?.namespace;

const PART_WORDS = { current: '', baseline: 'In the earlier snapshot, ', manifests: 'In the what-if, ' };

export const describeNotice = ({ file, message, part = 'current' }: Notice & Partial<WorkspaceNotice>): string =>
  `${PART_WORDS[part]}${file ? `${file}: ` : ''}${message}`;

export const DEMO_FILE_NAME = 'the demo’s own';

export const HIDDEN_SOURCE_NAME = 'Cluster (names hidden)';

/** An open log goes before the one that a snapshot carries. */
export const auditOf = ({ audit, current }: Workspace): AuditSummary | undefined => audit ?? current.audit;
