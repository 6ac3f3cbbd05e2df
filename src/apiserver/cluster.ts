import { dequal } from 'dequal';
import { isAdmissionKind } from '../model/admissionObjects';
import type { ViewOptions } from '../model/assumptions';
import type { Membership } from '../model/changeSet';
import { groupBy } from '../model/collections';
import { Results } from '../model/derive';
import { type KindLists, listsOf } from '../model/kindList';
import { isKind, KINDS } from '../model/kinds';
import type { CustomWorkload, Kind, KubeObject, ObjectsByKind } from '../model/objects';
import { holdOn } from '../model/pauses';
import type { Policy } from '../model/policy';
import { noteRead } from '../model/reads';
import type { Ref } from '../model/ref';
import type { OwnFiles, Snapshot } from '../model/snapshot';
import { isUnlisted, losesInput } from '../model/snapshot';
import type { PolicyTerms } from '../model/terms';
import { Coverage } from './coverage';
import {
  CUSTOM_OBJECTS,
  changesBetween,
  countPods,
  NODE_NAMES,
  PART_OF,
  type PodCounts,
  placesOf,
  TIME,
} from './parts';
import type { Plugins } from './plugins';

const NONE: never[] = [];

const byName = new WeakMap<KubeObject[], Map<string, KubeObject>>();

export interface ClusterAssumptions
  extends ViewOptions,
    Pick<OwnFiles, 'members' | 'audit'>,
    Pick<Policy, 'sensitive'> {
  /** The memberships that a what-if ends. */
  left?: Membership[];
}

export interface ClusterOptions {
  isBaseline?: true;
  /** The cluster whose results this one shares, as far as they hold for both. */
  earlier?: Cluster;
  /** It stands beside the earlier one, as a what-if does, and does not take its place. */
  isBeside?: true;
  /** The cluster that this one is an excerpt of. */
  whole?: Cluster;
}

/**
 * One immutable snapshot, and what is assumed about it. Each look-up notes what was not read where it looked, so an
 * answer's gaps follow from what it consulted.
 */
export class Cluster {
  readonly coverage: Coverage;
  readonly results: Results;
  private readonly isBaseline?: true;
  readonly byKind: KindLists;
  readonly hasSccs: boolean;
  readonly isOpenShift: boolean;
  readonly isGarden: boolean;
  /** Set in an excerpt. Only its lists of all namespaces are short: a look into any one goes to the whole. */
  readonly whole?: Cluster;

  /** By namespace. Only a live cluster's notices say whether some are lacking. */
  private readonly custom: Map<string, CustomWorkload[]>;
  private nodes?: string[];
  private counts?: PodCounts;

  constructor(
    readonly snapshot: Snapshot,
    readonly plugins: Plugins,
    readonly assumptions: ClusterAssumptions = {},
    { isBaseline, earlier, isBeside, whole }: ClusterOptions = {},
  ) {
    this.isBaseline = isBaseline;
    this.whole = whole;
    this.hasSccs = this.serves('SecurityContextConstraints');
    this.isOpenShift = this.hasSccs || this.serves('Group');
    this.isGarden = this.serves('Seed');
    // An answer that paused would make this cluster anew, and find none of its results.
    holdOn();
    this.byKind = listsOf(snapshot.objects, earlier?.byKind);
    this.custom = groupBy(snapshot.customWorkloads ?? [], ({ metadata }) => metadata.namespace ?? '');
    this.coverage = new Coverage(snapshot, this.holdsDefaultRoles, isBaseline, whole?.coverage);
    if (earlier && dequal(earlier.settings, this.settings)) {
      const { changed, podCounts = earlier.counts } = changesBetween(earlier, this);
      this.counts = podCounts;
      this.results = isBeside ? earlier.results.beside(changed) : earlier.results.after(changed);
    } else this.results = new Results();
  }

  /** The same API server with other objects or assumptions. The two share whatever does not depend on the difference. */
  with(snapshot: Snapshot, assumptions = this.assumptions): Cluster {
    return new Cluster(snapshot, this.plugins, assumptions, {
      isBaseline: this.isBaseline,
      earlier: this,
      isBeside: true,
    });
  }

  all<K extends Kind>(kind: K): ObjectsByKind[K][] {
    noteRead(PART_OF[kind]);
    this.coverage.check(kind);
    return (this.byKind.get(kind)?.all ?? NONE) as ObjectsByKind[K][];
  }

  inNamespace<K extends Kind>(kind: K, namespace: string | undefined): ObjectsByKind[K][] {
    noteRead(PART_OF[kind], namespace);
    this.coverage.check(kind, namespace);
    return this.storedIn(kind, namespace) as ObjectsByKind[K][];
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
    noteRead(placesOf(PART_OF[kind]));
    this.coverage.check(kind);
    return (KINDS[kind].namespaced && this.byKind.get(kind)?.namespaces.slice()) || [];
  }

  customWorkloadsIn(namespace: string): CustomWorkload[] {
    noteRead(CUSTOM_OBJECTS, namespace);
    this.coverage.checkCustom(namespace);
    return (this.whole ?? this).custom.get(namespace) ?? NONE;
  }

  namespacesWithCustomWorkloads(): string[] {
    noteRead(placesOf(CUSTOM_OBJECTS));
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
    this.nodes ??= [...this.podCounts.keys()].sort();
    return this.nodes;
  }

  hasNode(name: string): boolean {
    noteRead(NODE_NAMES);
    return this.podCounts.has(name);
  }

  /** For the cluster that follows, which counts only the pods that have changed. It notes no read. */
  get podCounts(): PodCounts {
    this.counts ??= countPods(new Map(), this.byKind.get('Pod')?.all);
    return this.counts;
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

  private storedIn(kind: Kind, namespace: string | undefined): KubeObject[] {
    return (this.whole ?? this).byKind.get(kind)?.byNamespace.get(namespace) ?? NONE;
  }

  private stored(kind: Kind, name: string, namespace?: string): KubeObject | undefined {
    const objects = this.storedIn(kind, namespace);
    // Most namespaces hold a handful of each kind, where a map would cost more than it saves.
    if (objects.length < 16) return objects.find(({ metadata }) => metadata.name === name);
    if (!byName.has(objects)) byName.set(objects, new Map(objects.map((each) => [each.metadata.name, each])));
    return byName.get(objects)?.get(name);
  }
}

/**
 * For what any one namespace can show of the platform. Without it, an excerpt would assume the worst, and report paths that
 * the cluster does not have.
 */
export const ofWhole =
  <V>(lookUp: (cluster: Cluster) => V) =>
  (cluster: Cluster): V =>
    lookUp(cluster.whole ?? cluster);
