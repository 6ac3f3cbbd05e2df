import type { Assumptions } from '../model/assumptions';
import { cached, groupBy, memoize } from '../model/collections';
import { isKind, KINDS } from '../model/kinds';
import type { Kind, KubeObject, ObjectsByKind } from '../model/objects';
import type { Ref } from '../model/ref';
import type { Gap, Snapshot } from '../model/snapshot';
import { listed } from '../model/text';

const NONE: never[] = [];

const byNamespace = memoize((objects: KubeObject[]) => groupBy(objects, ({ metadata }) => metadata.namespace));
const byName = memoize((objects: KubeObject[]) => new Map(objects.map((object) => [object.metadata.name, object])));

/** One immutable snapshot, and what is assumed about it. Each index is built on first use and lives as long as this. */
export class Cluster {
  private readonly byKind: Map<Kind, KubeObject[]>;
  private readonly readIn = new Map<Kind, Set<string>>();

  constructor(
    readonly snapshot: Snapshot,
    readonly assumptions: Assumptions = {},
  ) {
    this.byKind = groupBy(snapshot.objects, ({ kind }) => kind);
  }

  all<K extends Kind>(kind: K): ObjectsByKind[K][] {
    return (this.byKind.get(kind) ?? NONE) as ObjectsByKind[K][];
  }

  inNamespace<K extends Kind>(kind: K, namespace: string | undefined): ObjectsByKind[K][] {
    return (byNamespace(this.all(kind)).get(namespace) ?? NONE) as ObjectsByKind[K][];
  }

  get<K extends Kind>(kind: K, name: string, namespace?: string): ObjectsByKind[K] | undefined {
    const objects = this.inNamespace(kind, namespace);
    // Most namespaces hold a handful of each kind, where a map would cost more than it saves.
    const found =
      objects.length < 16 ? objects.find(({ metadata }) => metadata.name === name) : byName(objects).get(name);
    return found as ObjectsByKind[K] | undefined;
  }

  find({ kind, name, namespace }: Ref): KubeObject | undefined {
    return isKind(kind) ? this.get(kind, name, namespace) : undefined;
  }

  /** Whether the cluster has the kind at all, read or not. */
  serves(kind: Kind): boolean {
    return this.snapshot.coverage[kind].state !== 'absent';
  }

  /** Whether an object that is not in the snapshot is known not to exist. */
  isRead(kind: Kind, namespace?: string): boolean {
    const { state, namespaces } = this.snapshot.coverage[kind];
    if (state !== 'partial') return state === 'read' || state === 'absent';
    return namespace !== undefined && cached(this.readIn, kind, () => new Set(namespaces)).has(namespace);
  }

  gaps(kinds: readonly Kind[], namespace?: string): Gap[] {
    return kinds
      .filter((kind) => !this.isRead(kind, namespace))
      .map((kind) => {
        const { state, reason = 'not read', namespaces = [] } = this.snapshot.coverage[kind];
        return { kind, state, reason: state === 'partial' ? `read only in ${listed(namespaces)}` : reason };
      });
  }

  get isManifests(): boolean {
    return this.snapshot.source.type === 'manifests';
  }

  get hasSccs(): boolean {
    return this.serves('SecurityContextConstraints');
  }

  get isGarden(): boolean {
    return this.serves('Seed');
  }

  /** The N of Kubernetes 1.N. Files do not tell it. */
  get minor(): number | undefined {
    const minor = this.snapshot.source.serverVersion?.match(/^v?1\.(\d+)/)?.[1];
    return minor ? Number(minor) : undefined;
  }

  namespacesWith(kind: Kind): string[] {
    return KINDS[kind].namespaced ? ([...byNamespace(this.all(kind)).keys()] as string[]) : [];
  }
}
