import { cached, mapValues } from './collections';
import type { ByNamespace } from './kindList';
import type { Base, KubeObject } from './objects';
import type { Ref } from './ref';

/** Objects by identity. Nested maps spare building a key for each of several hundred thousand objects. */
export class ObjectMap<O extends Base = KubeObject> {
  private readonly kinds = new Map<string, Map<string | undefined, Map<string, O>>>();

  constructor(objects: Iterable<O> = []) {
    for (const object of objects) this.put(object);
  }

  /** Returns the object that it replaced. */
  put(object: O): O | undefined {
    const { namespace, name } = object.metadata;
    const names = cached(
      cached(this.kinds, object.kind, () => new Map()),
      namespace,
      () => new Map(),
    );
    const earlier = names.get(name);
    names.set(name, object);
    return earlier;
  }

  get({ kind, namespace, name }: Ref): O | undefined {
    return this.kinds.get(kind)?.get(namespace)?.get(name);
  }

  delete({ kind, namespace, name }: Ref): boolean {
    return this.kinds.get(kind)?.get(namespace)?.delete(name) ?? false;
  }

  /** For each kind, the objects of each namespace. */
  byKindAndNamespace(): Map<O['kind'], ByNamespace<O>> {
    return mapValues(this.kinds, (namespaces) => mapValues(namespaces, (names) => [...names.values()]));
  }

  values(): O[] {
    const all: O[] = [];
    for (const namespaces of this.kinds.values()) {
      for (const names of namespaces.values()) for (const object of names.values()) all.push(object);
    }
    return all;
  }
}
