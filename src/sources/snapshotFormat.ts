import { writeChanges } from '../formats/changesFile';
import type { Assumptions } from '../model/assumptions';
import { SYNC_MODES, withSaved } from '../model/assumptions';
import type { ChangeSet } from '../model/changeSet';
import { present } from '../model/collections';
import { InputError } from '../model/errors';
import { INSTALLERS } from '../model/installers';
import { ALL_KINDS, isKind } from '../model/kinds';
import type { ListedManifest } from '../model/manifestList';
import type { Kind, Rule } from '../model/objects';
import type { Exemptions, PodSecurityConfig } from '../model/podSecurityConfig';
import { withChosenDefault } from '../model/podSecurityConfig';
import { isRecord } from '../model/records';
import type {
  ApiResource,
  FieldSet,
  KindCoverage,
  Notice,
  OwnFiles,
  Snapshot,
  Source,
  WhatIfStep,
  Workspace,
} from '../model/snapshot';
import {
  COVERAGE_STATES,
  FIELD_SETS,
  HIDDEN_SOURCE_NAME,
  NOTICE_TYPES,
  OWN_FILES,
  sharedFields,
  snapshotsOf,
} from '../model/snapshot';
import { listed } from '../model/text';
import { auditSummary } from './audit/savedAudit';
import { type PolicyInputs, policyInputsOf, savedJudgements, savedParameters } from './policyInputs';
import { flag, list, object, oneOf, record, ShapeError, text, texts } from './slim/shape';

/** Raise this, and migrate in readHeader, whenever an older release would misread a new file. */
const SNAPSHOT_FORMAT = 3;

export interface SnapshotHeader extends Omit<Snapshot, 'objects' | 'coverage' | 'notices'> {
  coverage: Partial<Record<Kind, KindCoverage>>;
  notices?: Notice[];
  /** Saved from an export by a release that took every export for the whole cluster. */
  isScopeUnchecked?: boolean;
}

const resources = list(
  object<ApiResource>(
    { group: text, plural: text, namespaced: flag, singular: text, kind: text, shortNames: texts, subresources: texts },
    ['plural'],
  ),
);

const manifestList = list(
  object<ListedManifest>(
    {
      apiVersion: text,
      kind: text,
      name: text,
      namespace: text,
      plurals: (value) => texts(value) ?? [],
      seemsClusterScoped: flag,
      isGenerated: flag,
      isHelmHook: flag,
      isFirstInFile: flag,
      isInTypedList: flag,
      alsoNeeds: list(
        object<Pick<Rule, 'verbs' | 'apiGroups' | 'resources'>>({ verbs: texts, apiGroups: texts, resources: texts }),
      ),
      annotations: record(text),
    },
    ['apiVersion', 'kind', 'name', 'namespace'],
  ),
);

const EXEMPTIONS = ['usernames', 'namespaces', 'runtimeClasses'] as const;

export const savedAdmissionConfig = object<PodSecurityConfig>(
  {
    name: text,
    defaults: record(text),
    exemptions: object<Exemptions>({ usernames: texts, namespaces: texts, runtimeClasses: texts }, [...EXEMPTIONS]),
    isChosen: flag,
  },
  ['name', 'defaults', 'exemptions'],
);

const savedAssumptions = object<Assumptions>({
  syncMode: oneOf(...SYNC_MODES),
  pssVersion: text,
  gardenerVersion: text,
  seedAuthorizer: oneOf('on', 'off'),
  seedRestriction: oneOf('on', 'off'),
});

const header = object<SnapshotHeader>(
  {
    source: object<Source>(
      {
        type: oneOf('live', 'export', 'manifests', 'demo'),
        name: text,
        readAt: text,
        serverVersion: text,
        hiddenWith: text,
        mixedWith: oneOf('manifests', 'another-cluster'),
        whatIf: text,
      },
      ['type', 'name', 'readAt'],
    ),
    coverage: record(
      object<KindCoverage>(
        {
          state: oneOf(...COVERAGE_STATES),
          reason: text,
          namespaces: texts,
          inferred: flag,
          isSample: flag,
          isOutage: flag,
        },
        ['state'],
      ),
      isKind,
    ),
    resources,
    customResources: resources,
    listed: manifestList,
    audit: auditSummary,
    assumptions: savedAssumptions,
    admissionConfig: savedAdmissionConfig,
    // Checked with the files' own IAM outputs, by code that is fetched only for files.
    iam: (value) => value as Snapshot['iam'],
    parameters: savedParameters,
    judgements: savedJudgements,
    // A later release may know more sets.
    fields: (value) => texts(value)?.flatMap((name) => FIELD_SETS.filter((set) => set === name)),
    notices: list(
      object<Notice>(
        {
          type: oneOf(...NOTICE_TYPES),
          file: text,
          message: text,
          kind: oneOf(...ALL_KINDS),
          namespace: text,
          digest: text,
          // A later release may know more sorts.
          installer: (value) => INSTALLERS.find((each) => each === value),
        },
        ['type', 'message'],
      ),
    ),
  },
  ['source', 'coverage'],
);

/** Format 1 numbered its stand-ins in the order of the objects, so those of two files do not match. */
export const NUMBERED = 'numbered:';

function fromFormat1(saved: SnapshotHeader): SnapshotHeader {
  const { source } = saved;
  const hiddenWith = source.name === HIDDEN_SOURCE_NAME ? NUMBERED + source.readAt : undefined;
  const isScopeUnchecked = source.type === 'export';
  return { ...saved, source: hiddenWith ? { ...source, hiddenWith } : source, isScopeUnchecked, fields: [] };
}

/** Format 2 had a flag for each set. Only releases that kept the later two wrote theirs. */
function fromFormat2(saved: SnapshotHeader, flags: Record<string, unknown>): SnapshotHeader {
  const fields: FieldSet[] = flags.lacksAdmissionFields ? [] : ['admission'];
  if (flags.lacksStdin === false) fields.push('stdin');
  if (flags.lacksReferences === false) fields.push('gardenReferences');
  return { ...saved, fields };
}

export function readHeader(value: unknown): SnapshotHeader | undefined {
  const format = isRecord(value) ? value.format : undefined;
  if (typeof format === 'number' && format > SNAPSHOT_FORMAT) {
    throw new InputError(
      `is a snapshot of format ${format}, saved by a newer Grantmap. This one reads formats up to ${SNAPSHOT_FORMAT}: update Grantmap to open it.`,
    );
  }
  try {
    const saved = header(value) as SnapshotHeader;
    // Releases that read webhooks only in a garden called them absent elsewhere.
    if (
      !saved.fields?.includes('admissionPolicies') &&
      saved.coverage.ValidatingWebhookConfiguration?.state === 'absent'
    )
      delete saved.coverage.ValidatingWebhookConfiguration;
    if (format === 1) return fromFormat1(saved);
    if (format === 2) return fromFormat2(saved, value as Record<string, unknown>);
    if (format !== SNAPSHOT_FORMAT) throw new ShapeError('format is not a known version');
    if (!saved.fields) throw new ShapeError('fields is missing');
    return saved;
  } catch (error) {
    throw error instanceof ShapeError ? new InputError(`is a damaged snapshot: grantmap.${error.describe()}.`) : error;
  }
}

const OBJECTS_A_PIECE = 1000;

/** A Kubernetes List with one object a line, so that two snapshots diff well. */
function* snapshotPieces(snapshot: Snapshot, inputs: PolicyInputs | undefined): Generator<string> {
  const { objects: known, customWorkloads = [], customPolicies = [], judgements, ...described } = snapshot;
  const objects = [...known, ...customWorkloads, ...customPolicies];
  const grantmap = JSON.stringify({
    format: SNAPSHOT_FORMAT,
    ...described,
    fields: sharedFields(described).filter((set) => inputs || set !== 'policyInputs'),
    parameters: inputs?.parametersOf(snapshot),
    judgements: judgements?.saved(),
  });
  yield `{"apiVersion":"v1","kind":"List","metadata":{},\n"grantmap":${grantmap},\n"items":[\n`;
  for (let at = 0; at < objects.length; at += OBJECTS_A_PIECE) {
    const items = objects
      .slice(at, at + OBJECTS_A_PIECE)
      .map(({ apiVersion, kind, ...fields }) =>
        JSON.stringify({ apiVersion, kind, ...fields, detail: inputs?.detailOf(fields) }),
      );
    yield `${at ? ',\n' : ''}${items.join(',\n')}`;
  }
  yield '\n]}\n';
}

function* stepPieces(steps: WhatIfStep[], inputs: PolicyInputs | undefined): Generator<string> {
  yield '[';
  for (const [index, { manifests, changes, judgements, aim, removals }] of steps.entries()) {
    const about = JSON.stringify({ aim, removals: removals ?? 0, judgements: judgements?.saved() });
    yield `${index ? ',' : ''}${about.slice(0, -1)},"${manifests ? 'manifests' : 'changes'}":`;
    yield* manifests ? snapshotPieces(manifests, inputs) : [writeChanges(changes as ChangeSet)];
    yield '}';
  }
  yield ']';
}

/** Some of the text of a written workspace. Nothing is written until its pieces are asked for. */
export interface Stretch {
  pieces: Iterable<string>;
  /** Set for a snapshot: itself, and any others that its text depends on. */
  madeOf?: Snapshot[];
}

/** Each part as a saved snapshot, so that a report is read by the same code as a file. */
export function workspaceStretches(workspace: Partial<Workspace>): Stretch[] {
  const snapshots = snapshotsOf(workspace);
  const inputs = policyInputsOf(snapshots);
  const parts = (['current', 'baseline', 'whatIf', ...OWN_FILES] as const).filter((each) => workspace[each]);
  function stretchOf(content: Snapshot | WhatIfStep[] | object): Stretch {
    if (Array.isArray(content)) return { pieces: stepPieces(content, inputs) };
    if (!('objects' in content)) return { pieces: [JSON.stringify(content)] };
    return { pieces: snapshotPieces(content, inputs), madeOf: [content, ...(inputs ? snapshots : [])] };
  }
  return [
    { pieces: ['{'] },
    ...parts.flatMap((part, index) => [
      { pieces: [`${index ? ',' : ''}"${part}":`] },
      stretchOf(workspace[part] as object),
    ]),
    { pieces: ['}'] },
  ];
}

export const writeSnapshot = (snapshot: Snapshot, audit = snapshot.audit): string =>
  [...snapshotPieces({ ...snapshot, audit }, policyInputsOf([snapshot]))].join('');

export const writeWorkspace = (workspace: Partial<Workspace>): string =>
  workspaceStretches(workspace)
    .flatMap(({ pieces }) => [...pieces])
    .join('');

/** What was chosen in the settings is saved with the cluster. */
export function withSettings(snapshot: Snapshot, chosen: Assumptions): Snapshot {
  const assumptions = savedAssumptions(withSaved(chosen, snapshot.assumptions));
  return {
    ...snapshot,
    admissionConfig: withChosenDefault(snapshot.admissionConfig, chosen.podSecurityDefault),
    assumptions: Object.values(assumptions ?? {}).some(present) ? assumptions : undefined,
  };
}

/** These are the user's own files, which change apart from the cluster. */
export function describeLeftOut({ policy, members }: OwnFiles): string | undefined {
  const files = [members && 'members file', policy && 'policy'].filter(present);
  return files.length
    ? `A snapshot does not hold the ${listed(files, 2, 'or')}. Open ${files.length > 1 ? 'them' : 'it'} with it again, or save a report.`
    : undefined;
}
