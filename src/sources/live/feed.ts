import { dequal } from 'dequal/lite';
import { groupBy } from '../../model/collections';
import { type ByNamespace, KindList } from '../../model/kindList';
import { KINDS } from '../../model/kinds';
import type { CustomWorkload, KubeObject } from '../../model/objects';
import { isRecord } from '../../model/records';
import { ref, refKey } from '../../model/ref';
import type { Notice } from '../../model/snapshot';
import { describeNotice } from '../../model/snapshot';
import { storedWorkloads } from '../slim/customWorkloads';
import { ShapeError } from '../slim/shape';
import { leftOut, slim } from '../slim/slim';
import { type Connection, get } from './api';
import { type ApiError, failedWith } from './failures';
import { isCustom, type Listed, nameOf, pathOf } from './listed';

type Raw = Record<string, unknown>;

/** What is kept of one object. That of a custom kind gives a workload for each of its pod templates. */
type Kept = KubeObject | CustomWorkload[];

interface Page {
  items?: Raw[] | null;
  metadata?: { continue?: string; resourceVersion?: string; remainingItemCount?: number };
}

const PAGE_SIZE = 500;
const RESTARTS = 3;

export async function* pagesOf(connection: Connection, path: string): AsyncIterable<Page> {
  let token: string | undefined;
  do {
    const page: Page = await get<Page>(connection, path, {
      query: { limit: String(PAGE_SIZE), ...(token && { continue: token }) },
      holds: ['items'],
    });
    yield page;
    token = page.metadata?.continue;
  } while (token);
}

/** The objects behind one API path: a list, which can be watched from `version` on, or a single object. */
export class Feed {
  objects = new Map<string, Kept>();
  /** No array in it ever changes, since snapshots share them. */
  private byNamespace: ByNamespace = new Map();
  private list?: KindList;
  /** The objects that are left out, each once. */
  readonly malformed = new Map<string, Notice>();
  version?: string;
  /** Set while what was once read is forbidden or gone. */
  refusal?: ApiError;
  readonly name: string;
  readonly path: string;
  readonly isList: boolean;

  constructor(
    readonly kind: Listed,
    readonly namespace?: string,
  ) {
    this.name = nameOf(kind);
    this.path = pathOf(kind, namespace);
    this.isList = isCustom(kind) || !((kind === 'Namespace' && namespace) || KINDS[kind].only);
  }

  /** The same list until something changes, and then the same for each namespace in which nothing has. */
  known(): KindList {
    this.list ??= KindList.of(new Map(this.byNamespace));
    return this.list;
  }

  workloads(): CustomWorkload[] {
    return isCustom(this.kind) ? [...this.objects.values()].filter((each) => Array.isArray(each)).flat() : [];
  }

  /** Takes in an event, and tells whether it changed anything. Most change only fields that no answer reads. */
  apply(raw: Raw, isDeleted: boolean): boolean {
    const key = this.keyOf(raw);
    const object = isDeleted ? undefined : this.slim(raw);
    const earlier = this.objects.get(key);
    if (dequal(earlier, object)) return false;
    if (object) this.objects.set(key, object);
    else this.objects.delete(key);
    if (!isCustom(this.kind)) this.replace(earlier as KubeObject | undefined, object as KubeObject | undefined);
    return true;
  }

  private replace(earlier: KubeObject | undefined, later: KubeObject | undefined): void {
    const namespace = (earlier ?? later)?.metadata.namespace;
    const old = this.byNamespace.get(namespace) ?? [];
    const now = old.toSpliced(earlier ? old.indexOf(earlier) : old.length, 1, ...(later ? [later] : []));
    if (now.length) this.byNamespace.set(namespace, now);
    else this.byNamespace.delete(namespace);
    this.list = undefined;
  }

  private replaceAll(objects: Map<string, Kept>): void {
    this.objects = objects;
    const known = isCustom(this.kind) ? [] : (objects.values() as Iterable<KubeObject>);
    this.byNamespace = groupBy(known, ({ metadata }) => metadata.namespace);
    this.list = undefined;
  }

  /** Drops the objects, since they can no longer be kept current. */
  refuse(error: ApiError): void {
    this.refusal = error;
    this.replaceAll(new Map());
    this.malformed.clear();
  }

  /** Replaces the objects only when all pages have come. */
  async load(connection: Connection, onCount?: (done: number, total: number) => void): Promise<void> {
    for (let restart = 0; ; restart++) {
      try {
        return await this.loadOnce(connection, onCount);
      } catch (error) {
        // Going on with the fresh token that the server offers would mix two states of the cluster.
        if (!failedWith(error, 'expired') || restart === RESTARTS) throw error;
      }
    }
  }

  private async loadOnce(connection: Connection, onCount?: (done: number, total: number) => void): Promise<void> {
    const objects = new Map<string, Kept>();
    const pages = this.isList ? pagesOf(connection, this.path) : [await this.single(connection)];
    let version: string | undefined;
    for await (const { items, metadata } of pages) {
      for (const raw of items ?? []) {
        const object = this.slim(raw);
        if (!object) continue;
        const key = this.keyOf(raw);
        // What has not changed stays the same object, so that all that was derived from it stands.
        const earlier = this.objects.get(key);
        objects.set(key, earlier && dequal(earlier, object) ? earlier : object);
      }
      version = metadata?.resourceVersion;
      onCount?.(objects.size, objects.size + (metadata?.remainingItemCount ?? 0));
    }
    this.replaceAll(objects);
    this.version = version;
    this.refusal = undefined;
  }

  private async single(connection: Connection): Promise<Page> {
    try {
      return { items: [await get<Raw>(connection, this.path, { holds: ['metadata'] })] };
    } catch (error) {
      if (failedWith(error, 'not-found')) return {};
      throw error;
    }
  }

  private keyOf({ metadata }: Raw): string {
    const { name, namespace } = isRecord(metadata) ? metadata : ({} as Raw);
    return refKey(ref(this.name, String(name), namespace ? String(namespace) : undefined));
  }

  private slim(raw: Raw): Kept | undefined {
    try {
      if (!isCustom(this.kind)) return slim(this.kind, undefined, raw, '');
      const { group, version, kind } = this.kind;
      return storedWorkloads({ ...raw, apiVersion: `${group}/${version}`, kind });
    } catch (error) {
      if (!(error instanceof ShapeError)) throw error;
      const notice: Notice = isCustom(this.kind)
        ? { ...leftOut(this.name, raw, error), type: 'unlisted' }
        : leftOut(this.kind, raw, error);
      this.malformed.set(describeNotice(notice), notice);
      return undefined;
    }
  }
}
