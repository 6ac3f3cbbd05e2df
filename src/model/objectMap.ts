import { cached } from './collections';
import type { KubeObject } from './objects';
import type { Ref } from './ref';

/** Objects by identity. Nested maps spare building a key for each of several hundred thousand objects. */
export class ObjectMap {
  private readonly kinds = new Map<string, Map<string | undefined, Map<string, KubeObject>>>();

  constructor(objects: Iterable<KubeObject> = []) {
    for (const object of objects) this.put(object);
  }

  /** Returns the object that it replaced. */
  put(object: KubeObject): KubeObject | undefined {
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

  delete({ kind, namespace, name }: Ref): boolean {
    return this.kinds.get(kind)?.get(namespace)?.delete(name) ?? false;
  }

  values(): KubeObject[] {
    const all: KubeObject[] = [];
    for (const namespaces of this.kinds.values()) {
      for (const names of namespaces.values()) for (const object of names.values()) all.push(object);
    }
    return all;
  }
}
