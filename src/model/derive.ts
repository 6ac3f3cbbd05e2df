import { consultApart } from './gaps';
import { reuse, toKeep, withKept } from './pauses';
import { type ChangedParts, isAffected } from './reads';
import { type Result, ResultTables } from './resultTables';

/** Some results, and where to look for those that are not among them. */
interface Shelf {
  tables: ResultTables;
  next?: { shelf: Shelf; changed: ChangedParts };
}

const NO_CHANGE: ChangedParts = { anywhere: 0, byNamespace: new Map() };

/**
 * What has been derived from one cluster. It shares with the clusters that it is linked to every result that read
 * nothing in which they differ, whichever of them computes it first.
 */
export class Results {
  private readonly own: Shelf;
  /** What the clusters before this one are linked to. */
  private readonly offered: Shelf;

  constructor(
    tables = new ResultTables(),
    private readonly arrivedBy = NO_CHANGE,
  ) {
    this.own = { tables };
    this.offered = { tables };
  }

  /** For a cluster that stands beside this one, as a what-if does. */
  beside(changed: ChangedParts): Results {
    const other = new Results();
    other.own.next = { shelf: this.own, changed };
    return other;
  }

  /**
   * For the cluster that takes this one's place. It takes the tables over, less what has changed, so nothing is
   * copied. Links run from old to new: a state of a live cluster is let go once no answer is about it.
   */
  after(changed: ChangedParts): Results {
    const { own, offered, arrivedBy } = this;
    if (own.next) return this.beside(changed);
    const { tables } = own;
    const later = new Results(tables, changed);
    Object.assign(own, { tables: new ResultTables(), next: { shelf: offered, changed: NO_CHANGE } });
    Object.assign(offered, { tables: new ResultTables(), next: { shelf: later.offered, changed } });
    tables.outdate(changed, (result) => (isAffected(result, arrivedBy) ? own : offered).tables);
    return later;
  }

  recall<O, K, V>(compute: (cluster: O, key: K) => V, cluster: O, key: K): V {
    const known = this.own.tables.get(compute, key) ?? this.borrow(compute, key);
    return known ? (reuse(known) as V) : this.workOut(compute, cluster, key);
  }

  /** Apart from `recall`, so that finding a result allocates nothing. */
  private workOut<O, K, V>(compute: (cluster: O, key: K) => V, cluster: O, key: K): V {
    const result = toKeep(() => compute(cluster, key));
    this.own.tables.set(compute, key, result);
    if (this.own.next) this.farthestFor(result).tables.set(compute, key, result);
    return withKept(result);
  }

  private borrow(id: object, key: unknown): Result | undefined {
    for (let link = this.own.next; link; link = link.shelf.next) {
      const { shelf } = link;
      const result = shelf.tables.get(id, key);
      if (!result) continue;
      if (this.farthestFor(result, shelf) !== shelf) return undefined;
      this.own.tables.set(id, key, result);
      return result;
    }
    return undefined;
  }

  /** The last shelf up to which nothing has changed that a result read. */
  private farthestFor(result: Result, limit?: Shelf): Shelf {
    let shelf = this.own;
    while (shelf !== limit && shelf.next && !isAffected(result, shelf.next.changed)) shelf = shelf.next.shelf;
    return shelf;
  }
}

interface Owner {
  results: Results;
}

/**
 * Computes something from a cluster once for each key, and keeps it until a part that it read changes. The result
 * outlives that cluster, so it must neither hold the cluster nor read another one.
 */
export const deriveEach =
  <O extends Owner, K, V>(compute: (cluster: O, key: K) => V) =>
  (cluster: O, key: K): V =>
    cluster.results.recall(compute, cluster, key);

export const derive =
  <O extends Owner, V>(compute: (cluster: O) => V) =>
  (cluster: O): V =>
    cluster.results.recall(compute, cluster, undefined);

/** An index reads everything, and a look-up needs little of it. So it notes no gaps, and its look-ups must. */
export const deriveIndex = <O extends Owner, V>(build: (cluster: O) => V): ((cluster: O) => V) =>
  derive((cluster) => consultApart(() => build(cluster)).value);
