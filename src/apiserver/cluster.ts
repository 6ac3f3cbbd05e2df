import { dequal } from 'dequal';
import { isAdmissionKind } from '../model/admissionObjects';
import type { ViewOptions } from '../model/assumptions';
import type { Membership } from '../model/changeSet';
import { cached, groupBy } from '../model/collections';
import { Results } from '../model/derive';
import { isKind, KINDS } from '../model/kinds';
import type { CustomWorkload, Kind, KubeObject, ObjectsByKind } from '../model/objects';
import type { Policy } from '../model/policy';
import { noteRead } from '../model/reads';
import type { Ref } from '../model/ref';
import type { OwnFiles, Snapshot } from '../model/snapshot';
import { isUnlisted, losesInput } from '../model/snapshot';
import type { PolicyTerms } from '../model/terms';
import { Coverage } from './coverage';
import { CUSTOM_OBJECTS, changedParts, NODE_NAMES, nodesOf, PART_OF, PLACES, TIME } from './parts';
import type { Plugins } from './plugins';

const NONE: never[] = [];

export interface ClusterAssumptions
  extends ViewOptions,
    Pick<OwnFiles, 'members' | 'audit'>,
    Pick<Policy, 'sensitive'> {
  /** The memberships that a what-if ends. */
  left?: Membership[];
}

export interface ClusterOptions {
  isBaseline?: true;
  /** The cluster that this one follows, whose results it keeps as far as they still hold. */
  earlier?: Cluster;
}

/**
 * One immutable snapshot, and what is assumed about it. Each look-up notes what was not read where it looked, so an
 * answer's gaps follow from what it consulted.
 */
export class Cluster {
  readonly coverage: Coverage;
  readonly results: Results;
  private readonly isBaseline?: true;
  readonly byKind: Map<Kind, KubeObject[]>;
  private readonly byNamespace = new Map<Kind, Map<string | undefined, KubeObject[]>>();
  private readonly byName = new Map<KubeObject[], Map<string, KubeObject>>();

  /** By namespace. Only a live cluster's notices say whether some are lacking. */
  private readonly custom: Map<string, CustomWorkload[]>;
  private nodes?: string[];

  constructor(
    readonly snapshot: Snapshot,
    readonly plugins: Plugins,
    readonly assumptions: ClusterAssumptions = {},
    { isBaseline, earlier }: ClusterOptions = {},
  ) {
    this.isBaseline = isBaseline;
    this.byKind = groupBy(snapshot.objects, ({ kind }) => kind);
    this.custom = groupBy(snapshot.customWorkloads ?? [], ({ metadata }) => metadata.namespace ?? '');
    this.coverage = new Coverage(snapshot, this.holdsDefaultRoles, isBaseline);
    const isAlike = earlier && dequal(earlier.settings, this.settings);
    this.results = new Results(
      isAlike ? { results: earlier.results, changed: changedParts(earlier, this) } : undefined,
    );
  }

  /** The same API server with other objects or assumptions. The two share whatever does not depend on the difference. */
  with(snapshot: Snapshot, assumptions = this.assumptions): Cluster {
    return new Cluster(snapshot, this.plugins, assumptions, { isBaseline: this.isBaseline, earlier: this });
  }

  all<K extends Kind>(kind: K): ObjectsByKind[K][] {
    noteRead(PART_OF[kind]);
    this.coverage.check(kind);
    return (this.byKind.get(kind) ?? NONE) as ObjectsByKind[K][];
  }

  inNamespace<K extends Kind>(kind: K, namespace: string | undefined): ObjectsByKind[K][] {
    noteRead(PART_OF[kind], namespace);
    this.coverage.check(kind, namespace);
    return (this.namespacesOf(kind).get(namespace) ?? NONE) as ObjectsByKind[K][];
  }

  get<K extends Kind>(kind: K, name: string, namespace?: string): ObjectsByKind[K] | undefined {
    const found = this.stored(kind, name, namespace);
    const place = kind === 'Namespace' ? name : namespace;
    noteRead(PART_OF[kind], place);
    if (found) this.coverage.checkDropped(kind, place);
    else this.coverage.check(kind, place);
    return found as ObjectsByKind[K] | undefined;
  }

  find({ kind, name, namespace }: Ref): KubeObject | undefined {
    return isKind(kind) ? this.get(kind, name, namespace) : undefined;
  }

  /** Whether an object is known not to exist. */
  lacks({ kind, name, namespace }: Ref): boolean {
    if (!isKind(kind) || this.get(kind, name, namespace)) return false;
    // The server gives every namespace its default account, which manifests leave out.
    if (kind === 'ServiceAccount' && name === 'default') return this.coverage.showsStored(kind, namespace);
    return !this.coverage.check(kind, kind === 'Namespace' ? name : namespace).length;
  }

  namespacesWith(kind: Kind): string[] {
    noteRead(PLACES);
    this.coverage.check(kind);
    return KINDS[kind].namespaced ? ([...this.namespacesOf(kind).keys()] as string[]).sort() : [];
  }

  customWorkloadsIn(namespace: string): CustomWorkload[] {
    noteRead(CUSTOM_OBJECTS, namespace);
    this.coverage.checkCustom(namespace);
    return this.custom.get(namespace) ?? NONE;
  }

  namespacesWithCustomWorkloads(): string[] {
    noteRead(PLACES);
    return [...this.custom.keys()];
  }

  /** Only files hold them, and no coverage says whether they are all. */
  get customPolicies(): PolicyTerms[] {
    noteRead(CUSTOM_OBJECTS);
    return this.snapshot.customPolicies ?? NONE;
  }

  /** Node objects are not read, so these are the nodes that pods name. */
  get nodeNames(): string[] {
    noteRead(NODE_NAMES);
    this.nodes ??= nodesOf(this.byKind.get('Pod') ?? NONE);
    return this.nodes;
  }

  get readAt(): string {
    noteRead(TIME);
    return this.snapshot.source.readAt;
  }

  /** Whether answers about the cluster itself rest on the kind. Only comparisons read admission's, and Seeds its webhooks. */
  needs(kind: Kind): boolean {
    // Only pods with an inline CSI volume, or under a policy on their resources, depend on these.
    if (kind === 'CSIDriver' || kind === 'LimitRange') return false;
    return !isAdmissionKind(kind) || (kind === 'ValidatingWebhookConfiguration' && this.isGarden);
  }

  /** Whether the cluster has the kind at all, read or not. */
  serves(kind: Kind): boolean {
    return this.snapshot.coverage[kind].state !== 'absent';
  }

  get hasSccs(): boolean {
    return this.serves('SecurityContextConstraints');
  }

  get isOpenShift(): boolean {
    return this.hasSccs || this.serves('Group');
  }

  get isGarden(): boolean {
    return this.serves('Seed');
  }

  /** The N of Kubernetes 1.N. Files do not tell it. */
  get minor(): number | undefined {
    const minor = this.snapshot.source.serverVersion?.match(/^v?1\.(\d+)/)?.[1];
    return minor ? Number(minor) : undefined;
  }

  private get holdsDefaultRoles(): boolean {
    return Boolean(this.stored('ClusterRole', 'cluster-admin'));
  }

  /** All that a result may depend on without recording a read. Two clusters that differ in it share nothing. */
  private get settings(): unknown {
    const { objects: _, customWorkloads: __, customPolicies: ___, ...rest } = this.snapshot;
    const { source, notices, customResources = [], ...described } = rest;
    const { without: ____, ...assumptions } = this.assumptions;
    const unread = notices.filter((notice) => losesInput(notice) || isUnlisted(notice));
    const read = [{ ...source, readAt: '' }, unread, customResources, this.holdsDefaultRoles];
    return [Object.entries(described).filter(([, value]) => value), read, assumptions];
  }

  private namespacesOf(kind: Kind): Map<string | undefined, KubeObject[]> {
    return cached(this.byNamespace, kind, () =>
      groupBy(this.byKind.get(kind) ?? NONE, ({ metadata }) => metadata.namespace),
    );
  }

  private stored(kind: Kind, name: string, namespace?: string): KubeObject | undefined {
    const objects = this.namespacesOf(kind).get(namespace) ?? NONE;
    // Most namespaces hold a handful of each kind, where a map would cost more than it saves.
    if (objects.length < 16) return objects.find(({ metadata }) => metadata.name === name);
    return cached(this.byName, objects, () => new Map(objects.map((each) => [each.metadata.name, each]))).get(name);
  }
}
