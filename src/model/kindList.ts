import { groupBy } from './collections';
import type { Base, Kind, KubeObject, ObjectsByKind } from './objects';

export type ByNamespace<O = KubeObject> = Map<string | undefined, O[]>;

/** The objects of one kind. Two clusters in which they are the same share the list, and so its index. */
export class KindList<O extends Base = KubeObject> {
  private sorted?: string[];

  constructor(
    readonly all: O[],
    private grouped?: ByNamespace<O>,
  ) {}

  /** For a source that keeps each namespace's objects together, so that none has to be looked at. */
  static of(byNamespace: ByNamespace): KindList {
    let size = 0;
    for (const objects of byNamespace.values()) size += objects.length;
    const all = new Array<KubeObject>(size);
    let at = 0;
    for (const objects of byNamespace.values()) for (const object of objects) all[at++] = object;
    return new KindList(all, byNamespace);
  }

  get byNamespace(): ByNamespace<O> {
    this.grouped ??= groupBy(this.all, ({ metadata }) => metadata.namespace);
    return this.grouped;
  }

  get namespaces(): string[] {
    this.sorted ??= ([...this.byNamespace.keys()] as string[]).sort();
    return this.sorted;
  }
}

export type KindLists = Map<Kind, KindList>;

const joined = new WeakMap<KubeObject[], KindLists>();

/** The objects of some lists, for a snapshot. `listsOf` gives the lists back at no cost. */
export function objectsOf(lists: KindLists): KubeObject[] {
  const objects = ([] as KubeObject[]).concat(...Array.from(lists.values(), ({ all }) => all));
  joined.set(objects, lists);
  return objects;
}

export const areSame = (a: readonly unknown[] = [], b: readonly unknown[] = []): boolean =>
  a === b || (a.length === b.length && a.every((each, index) => each === b[index]));

/** Only kinds with objects have a list. It is the `earlier` one where that holds the same. */
export function listsOf(objects: KubeObject[], earlier?: KindLists): KindLists {
  const listOf = (kind: Kind, all: KubeObject[], known = earlier?.get(kind)) =>
    known && areSame(known.all, all) ? known : new KindList(all);
  return (
    joined.get(objects) ??
    new Map(
      Array.from(
        groupBy(objects, ({ kind }) => kind),
        ([kind, all]) => [kind, listOf(kind, all)],
      ),
    )
  );
}

export function ofKind<K extends Kind>(objects: KubeObject[], wanted: K): ObjectsByKind[K][] {
  const lists = joined.get(objects);
  const found = lists ? (lists.get(wanted)?.all ?? []) : objects.filter(({ kind }) => kind === wanted);
  return found as ObjectsByKind[K][];
}
