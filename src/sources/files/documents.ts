import { dequal } from 'dequal/lite';
import { cached } from '../../model/collections';
import { digestOf } from '../../model/digest';
import { InputError } from '../../model/errors';
import { valueAt } from '../../model/fields';
import type { IamRecord } from '../../model/iam';
import { isKind, KINDS, WORKLOAD_KINDS } from '../../model/kinds';
import type { ListedManifest } from '../../model/manifestList';
import type { CustomWorkload, Kind, KubeObject, Scc } from '../../model/objects';
import type { PodSecurityConfig } from '../../model/podSecurityConfig';
import { isRecord } from '../../model/records';
import type { Ref } from '../../model/ref';
import { describeRef, refOf } from '../../model/ref';
import type { ApiResource, Notice } from '../../model/snapshot';
import type { PolicyTerms } from '../../model/terms';
import { listed } from '../../model/text';
import { ADMISSION_CONFIG_KINDS, admissionConfigIn, ONLY_A_PATH } from '../admissionConfig';
import { isToolOutput, recordsIn } from '../iam/outputs';
import { isStored } from '../slim/applyState';
import { ShapeError } from '../slim/shape';
import { itemKindOf, kindOf, leftOut, slim, typeOfItem } from '../slim/slim';
import { readHeader, type SnapshotHeader } from '../snapshotFormat';
import type { DumpPlace } from './dumps';
import { checkFieldNames } from './fieldTypos';
import { LIMITS, tooDeep } from './limits';
import { listManifest } from './listManifest';
import type { ClusterServiceVersion, OperatorGroup } from './olm/clusterServiceVersion';
import { addOtherKind } from './otherObjects';
import { type Candidate, candidateOf } from './parameters';
import { refusalOf } from './rbacValidation';
import { isTemplate, parametersIn } from './templates';
import { checkRendered, misspeltKind } from './typos';
import type { Unrendered } from './unrendered';
import {
  chart,
  isChart,
  isKustomization,
  isPartialWorkload,
  kustomization,
  lacksContainers,
  RENDER_KUSTOMIZE,
} from './unrendered';

type Raw = Record<string, unknown>;

const PROCESS = 'Give the output of oc process instead.';

/** What an entry that was meant as an object has, and the lines that helm prints before its output do not. */
const OBJECT_KEYS = ['apiVersion', 'Kind', 'metadata', 'rules', 'subjects'];

/** What one file holds. It joins the snapshot only once the whole file has been read. */
export class FileContent {
  readonly objects: KubeObject[] = [];
  readonly customWorkloads: CustomWorkload[] = [];
  readonly customPolicies: PolicyTerms[] = [];
  readonly candidates: Candidate[] = [];
  /** Workloads that seem to be patches. */
  readonly partial = new Set<KubeObject>();
  /** Those that no server has checked yet. */
  readonly sccManifests: Scc[] = [];
  readonly operators: ClusterServiceVersion[] = [];
  readonly operatorGroups: OperatorGroup[] = [];
  readonly unrendered: Unrendered[] = [];
  /** How many objects it has of each kind that is not read. */
  readonly skipped = new Map<string, number>();
  readonly heldKinds = new Set<Kind>();
  readonly notices: Notice[] = [];
  /** How many typed lists the file has of each kind. Even an empty one shows that the kind was read. */
  readonly listedKinds = new Map<Kind, number>();
  /** For each kind of which it has objects that a server stored, their namespaces. */
  readonly storedIn = new Map<Kind, Set<string | undefined>>();
  /** Kinds of which it has objects inside a list of any kind. */
  readonly inLists = new Set<Kind>();
  readonly customResources: ApiResource[] = [];
  readonly listed: ListedManifest[] = [];
  /** Items of a list whose own kind comes only after them. */
  private readonly aheadOfList: ListedManifest[] = [];
  header?: SnapshotHeader;
  admissionConfig?: PodSecurityConfig;
  readonly iam: IamRecord[] = [];
  /** Where the file holds the server's answer to /version. */
  serverVersion?: string;
  /** Of a control plane's node, which a must-gather has in its place. */
  kubeletVersion?: string;
  /** The API groups that the server has, where the file holds its answer to /apis. */
  servedGroups?: unknown[];
  /** Where it lies in a dump whose layout is known. */
  place?: DumpPlace;
  /** Which of the `partsOf` the files it belongs to. */
  part = { index: 0, path: '' };
  isKubernetes = false;
  /** The user asks what applying it would do. */
  isWhatIf = false;
  secrets = 0;
  withoutNamespace = 0;

  constructor(
    readonly file: string,
    readonly defaultNamespace: string,
    /** How often each generateName has come, in any file. */
    private readonly generated: Map<unknown, number>,
  ) {}

  get isExport(): boolean {
    return this.storedIn.size > 0;
  }

  /** Takes a document of any form: an object, a list of any kind, or an array. */
  add(value: unknown, list?: Record<string, unknown>, depth = 0): void {
    if (depth > LIMITS.nesting) throw tooDeep();
    // A long list's items come before the list itself.
    if (list?.grantmap) this.header ??= readHeader(list.grantmap);
    if (Array.isArray(value)) for (const item of value) this.add(item, list, depth + 1);
    else if (isRecord(value) && isList(value)) this.addList(value, depth);
    else if (isRecord(value) && !list && this.addOutput(value)) this.isKubernetes = true;
    else if (isRecord(value)) {
      this.addToList(value, list);
      this.addObject(value, list);
    } else if (value !== null && value !== undefined)
      this.notice({
        type: list ? 'malformed' : 'skipped',
        message: 'An entry is plain text or a number, not an object.',
      });
  }

  /** A Template is processed, so what is applied is its objects. */
  private addToList(raw: Raw, list?: Raw): void {
    if (!this.isWhatIf || this.header || isTemplate(raw)) return;
    const [listKind, listVersion] = [(list && itemKindOf(list)) || undefined, list?.apiVersion];
    const listed = listManifest(raw, this.defaultNamespace, { listKind, listVersion });
    if (!listed) return;
    if (!this.listed.length) listed.isFirstInFile = true;
    this.listed.push(listed);
    if (list && !list.kind) this.aheadOfList.push(listed);
  }

  /** Takes what tells about a cluster and is no object of it: its version, or its cloud's IAM. */
  private addOutput(raw: Raw): boolean {
    const { gitVersion, major } = [raw.serverVersion, raw.info].find(isRecord) ?? raw;
    const isVersion = major !== undefined && typeof gitVersion === 'string' && /^v\d+\.\d+[\w.+-]*$/.test(gitVersion);
    if (isVersion) this.serverVersion = gitVersion;
    const records = isToolOutput(raw) ? recordsIn(this.file, raw) : [];
    this.iam.push(...records);
    return isVersion || records.length > 0;
  }

  private addList(list: Record<string, unknown>, depth: number): void {
    this.isKubernetes ||= typeof list.kind === 'string';
    if (list.grantmap) this.header = readHeader(list.grantmap);
    for (const item of this.aheadOfList.splice(0)) if (itemKindOf(list)) item.isInTypedList = true;
    const kind = kindOf(itemKindOf(list), list.apiVersion);
    if (kind && !KINDS[kind].only) this.listedKinds.set(kind, (this.listedKinds.get(kind) ?? 0) + 1);
    if (isRecord(list.metadata) && list.metadata.continue) {
      this.notices.push({
        type: 'malformed',
        file: this.file,
        kind,
        message: 'This is one page of a longer list; objects may be missing.',
      });
    }
    this.add(list.items, list, depth + 1);
  }

  /** Takes an object that a Template or an operator would make. */
  addMade(raw: unknown, origin: Ref, unset: string[] = []): void {
    const counts = [this.objects.length, this.customWorkloads.length];
    if (origin.kind === 'Template' && isRecord(raw)) this.addToList(raw);
    if (isRecord(raw) && !isList(raw)) this.addObject(raw, undefined, unset);
    else this.add(raw);
    for (const made of [...this.objects.slice(counts[0]), ...this.customWorkloads.slice(counts[1])]) {
      made.origin = origin;
      const unknown = parametersIn(made, unset);
      if (unknown.length)
        this.notice({
          type: 'uninterpreted',
          kind: isKind(made.kind) ? made.kind : 'Pod',
          message: `${describeRef(refOf(made))} depends on ${listed(unknown)}, which ${describeRef(origin)} gives no default. ${PROCESS}`,
        });
    }
  }

  private addObject(raw: Raw, list?: Raw, unset: string[] = []): void {
    const { kindName, apiVersion } = typeOfItem(raw, list);
    if (isKustomization(raw, this.file) || isChart(raw, this.file)) {
      this.isKubernetes = true;
      this.unrendered.push(isChart(raw, this.file) ? chart(this.file) : kustomization(raw, this.file));
      return;
    }
    if (!kindName) {
      // Other tools have lists of items too, such as the events in an Insights archive.
      const type = list?.kind || list?.apiVersion || OBJECT_KEYS.some((key) => key in raw) ? 'malformed' : 'skipped';
      if (Object.keys(raw).length) this.notice({ type, message: 'An entry has no kind.' });
      return;
    }
    if (kindName === 'Status' && !list)
      throw new InputError(`holds the server's refusal instead of objects: ${String(raw.message)}`);
    this.isKubernetes = true;
    if (kindName === 'APIGroupList' && Array.isArray(raw.groups)) {
      this.servedGroups = ['', ...raw.groups.filter(isRecord).map(({ name }) => name)];
      return;
    }
    if (ADMISSION_CONFIG_KINDS.includes(kindName)) {
      const config = admissionConfigIn(this.file, raw);
      if (config) this.admissionConfig = config;
      else this.notice({ type: 'note', message: `It ${ONLY_A_PATH}` });
      return;
    }
    // Creating one of OpenShift's Projects creates the Namespace, with its labels.
    if (kindName === 'Project' && String(apiVersion).startsWith('project.openshift.io/') && !isStored(raw)) {
      this.addObject({ ...raw, kind: 'Namespace', apiVersion: 'v1' }, list, unset);
      return;
    }
    if (kindName === 'Node' && isStored(raw)) this.noteKubelet(raw);
    const kind = kindOf(kindName, apiVersion);
    const typo = kind ? undefined : misspeltKind(kindName, apiVersion);
    try {
      if (kind) this.addKnown(kind, apiVersion, raw, list, unset);
      else if (typo) throw typo.error;
      else addOtherKind(this, { ...raw, kind: kindName, apiVersion }, list);
    } catch (error) {
      if (!(error instanceof ShapeError)) throw error;
      const notice = leftOut(kind ?? typo?.kind ?? kindName, raw, error, this.defaultNamespace);
      // With fields of RBAC, it may be two objects that ran together.
      const isJoined = Boolean(raw.roleRef || raw.subjects) && !String(notice.kind).endsWith('Binding');
      const unknown = parametersIn(raw, unset);
      const message = unknown.length
        ? `${notice.message} It has no value for ${listed(unknown)}. ${PROCESS}`
        : notice.message;
      this.notice(isJoined ? { type: 'malformed', message } : { ...notice, message });
    }
  }

  private addKnown(kind: Kind, apiVersion: unknown, raw: Raw, list: Raw | undefined, unset: string[]): void {
    const isManifest = !isStored(raw) && !this.header;
    if (raw.sops && !KINDS[kind].only && JSON.stringify({ ...raw, sops: null }).includes('"ENC['))
      throw new ShapeError('it is encrypted with SOPS');
    if (isManifest) checkFieldNames(kind, raw);
    const object = slim(kind, apiVersion, this.named(raw), this.defaultNamespace, Boolean(this.header));
    if (!object) {
      const message = 'ConfigMap aws-auth puts IAM identities into groups. Give it as the members file to count them.';
      if (isManifest && (raw.metadata as Raw).name === 'aws-auth')
        this.notice({
          type: 'uninterpreted',
          kind: 'ClusterRoleBinding',
          message,
          digest: digestOf(JSON.stringify(raw)),
        });
      else this.skip(kind);
      this.keepAsParameter({ ...raw, kind, apiVersion }, list);
      return;
    }
    if (isManifest && !this.isValid(object, { ...raw, apiVersion }, unset)) return;
    this.keep(object, Boolean(list), isStored(raw) || Boolean(this.header?.isScopeUnchecked));
    if (isManifest && object.kind === 'SecurityContextConstraints' && !parametersIn(object, unset).length)
      this.sccManifests.push(object);
    if (object.metadata.namespace && !(raw.metadata as Raw).namespace) this.withoutNamespace++;
  }

  /** Takes an item of an export that has been slimmed already. */
  addStored(object: KubeObject): void {
    this.isKubernetes = true;
    this.keep(object, true, true);
  }

  private keep(object: KubeObject, isInList: boolean, isOfServer: boolean): void {
    const { kind, metadata } = object;
    this.objects.push(object);
    this.heldKinds.add(kind);
    if (isInList) this.inLists.add(kind);
    if (isOfServer) cached(this.storedIn, kind, () => new Set()).add(metadata.namespace);
  }

  private noteKubelet(node: Raw): void {
    const version = valueAt(node, ['status', 'nodeInfo', 'kubeletVersion']);
    const isOfControlPlane = Object.keys(valueAt(node, ['metadata', 'labels']) ?? {}).some((key) =>
      /^node-role\.kubernetes\.io\/(master|control-plane)$/.test(key),
    );
    if (isOfControlPlane && typeof version === 'string') this.kubeletVersion = version.match(/^v\d+\.\d+\.\d+/)?.[0];
  }

  /** Checks what no server has checked yet. */
  private isValid(object: KubeObject, raw: Raw, unset: string[]): boolean {
    checkRendered(object);
    if (WORKLOAD_KINDS.includes(object.kind)) {
      if (lacksContainers(object))
        throw new ShapeError(
          `it has no containers. If it is a patch, its tree is not rendered. ${RENDER_KUSTOMIZE.slice(0, -1)}`,
        );
      if (isPartialWorkload(object, raw)) this.partial.add(object);
    }
    const cause = !parametersIn(object, unset).length && refusalOf(object, raw);
    if (cause)
      this.notice({
        type: 'refused',
        kind: object.kind,
        message: `The API server refuses ${describeRef(refOf(object))}, so it grants nothing: ${cause}.`,
      });
    return !cause;
  }

  keepAsParameter(raw: Raw, list: Raw | undefined): void {
    const candidate = candidateOf(raw, Boolean(list), this.defaultNamespace);
    if (candidate) this.candidates.push(candidate);
  }

  skip(kind: string): void {
    this.skipped.set(kind, (this.skipped.get(kind) ?? 0) + 1);
  }

  /** The server would give each such object a name of its own, so none replaces another. */
  named(raw: Raw): Raw {
    const { metadata } = raw;
    if (!isRecord(metadata) || metadata.name || !metadata.generateName) return raw;
    const serial = (this.generated.get(metadata.generateName) ?? 0) + 1;
    this.generated.set(metadata.generateName, serial);
    return { ...raw, metadata: { ...metadata, name: `${metadata.generateName}${serial}` } };
  }

  notice(notice: Notice): void {
    const withFile = { ...notice, file: this.file };
    if (!dequal(this.notices.at(-1), withFile)) this.notices.push(withFile);
  }
}

const isList = (value: Record<string, unknown>): boolean =>
  Array.isArray(value.items) || (typeof value.kind === 'string' && value.kind.endsWith('List') && 'items' in value);
