import { cached } from './collections';
import { type ChangedParts, isAffected, type Recorded, readsAny, tick } from './reads';

export type Result = Recorded<unknown>;

const isObject = (key: unknown): key is object => typeof key === 'object' && key !== null;

/** The results of one computation whose keys are names. */
class NamedResults {
  readonly all = new Map<unknown, Result>();
  /** The parts that any of them has read everywhere. */
  private everywhere = 0;
  /** The keys of those that have read in a namespace other than their key. */
  private readonly strays = new Set<unknown>();

  set(key: unknown, result: Result): void {
    this.all.set(key, result);
    this.everywhere |= result.everywhere;
    if (result.local && result.namespaces !== key) this.strays.add(key);
  }

  delete(key: unknown): void {
    this.all.delete(key);
    this.strays.delete(key);
  }

  /** Those that a change may affect. Most keys are namespaces, so a change in a few needs no look at the others. */
  keysAtRisk({ anywhere, byNamespace }: ChangedParts): Iterable<unknown> {
    return this.everywhere & anywhere ? this.all.keys() : [...byNamespace.keys(), ...this.strays];
  }
}

/** Results, by the computation and its key. */
export class ResultTables {
  private readonly byName = new Map<object, NamedResults>();
  /** Weak, so that a result goes with the pod or role that it is about. */
  private readonly byObject = new Map<object, WeakMap<object, Result>>();
  /** When each part last changed, in a namespace or anywhere. A weak table cannot be searched for what is outdated. */
  private readonly changedAt = new Map<string | undefined, Map<number, number>>();
  private lastChange = 0;

  get(id: object, key: unknown): Result | undefined {
    if (!isObject(key)) return this.byName.get(id)?.all.get(key);
    const result = this.byObject.get(id)?.get(key);
    return result && (result.at >= this.lastChange || !this.isOutdated(result)) ? result : undefined;
  }

  set(id: object, key: unknown, result: Result): void {
    if (isObject(key)) cached(this.byObject, id, () => new WeakMap()).set(key, result);
    else cached(this.byName, id, () => new NamedResults()).set(key, result);
  }

  /** Drops the results that a change affects. Those with a name move to the tables that `homeOf` gives. */
  outdate(changed: ChangedParts, homeOf: (result: Result) => ResultTables): void {
    this.lastChange = tick();
    for (const [namespace, parts] of changed.byNamespace) this.stamp(parts, namespace);
    this.stamp(changed.anywhere, undefined);
    for (const [id, table] of this.byName)
      for (const key of table.keysAtRisk(changed)) {
        const result = table.all.get(key);
        if (!result || !isAffected(result, changed)) continue;
        table.delete(key);
        homeOf(result).set(id, key, result);
      }
  }

  private stamp(parts: number, namespace: string | undefined): void {
    const times = cached(this.changedAt, namespace, () => new Map());
    for (let rest = parts; rest; rest &= rest - 1) times.set(rest & -rest, this.lastChange);
  }

  private isOutdated(result: Result): boolean {
    const isOutdated = readsAny(result, (parts, namespace) => {
      for (const [part, at] of this.changedAt.get(namespace) ?? []) if (part & parts && at > result.at) return true;
      return false;
    });
    if (!isOutdated) result.at = this.lastChange;
    return isOutdated;
  }
}
