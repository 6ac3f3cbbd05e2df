import { type Consulted, consultApart, noteGaps } from './gaps';

/** The parts of a cluster that a computation has read. A part is one bit, so that noting a read allocates nothing. */
export interface Reads {
  /** Parts that it read outside any namespace, or in many. */
  everywhere: number;
  /** Parts that it read in `namespaces` alone. */
  local: number;
  namespaces: string | readonly string[] | undefined;
}

/** The parts in which two clusters differ. */
export interface ChangedParts {
  anywhere: number;
  byNamespace: Map<string | undefined, number>;
}

/** Whether some parts that were read in a namespace, or without one in all, are among those that `differs` picks. */
export function readsAny(
  { everywhere, local, namespaces = [] }: Reads,
  differs: (parts: number, namespace?: string) => boolean,
): boolean {
  if (differs(everywhere)) return true;
  if (!differs(local)) return false;
  return typeof namespaces === 'string' ? differs(local, namespaces) : namespaces.some((each) => differs(local, each));
}

export const isAffected = (reads: Reads, { anywhere, byNamespace }: ChangedParts): boolean =>
  ((reads.everywhere | reads.local) & anywhere) !== 0 &&
  readsAny(reads, (parts, namespace) =>
    Boolean(parts & (namespace === undefined ? anywhere : (byNamespace.get(namespace) ?? 0))),
  );

const nothing = (): Reads => ({ everywhere: 0, local: 0, namespaces: undefined });

/** The reads of the innermost computation under way. */
let current = nothing();

/** Enough for a result that looks at a cluster's few controllers, each in its own namespace. */
const MOST_NAMESPACES = 8;

export function noteRead(parts: number, namespace?: string): void {
  if (namespace === undefined) current.everywhere |= parts;
  else if (parts & ~current.everywhere) {
    const { namespaces = namespace } = current;
    if (namespaces === namespace) current.namespaces = namespace;
    else if (typeof namespaces === 'string') current.namespaces = [namespaces, namespace];
    else if (!namespaces.includes(namespace)) {
      if (namespaces.length < MOST_NAMESPACES) current.namespaces = [...namespaces, namespace];
      else current.everywhere |= parts;
    }
    current.local |= parts;
  }
}

let clock = 0;

/** Marks the moment of a change. Whatever is recorded from now on is not older than that. */
export const tick = (): number => ++clock;

/** What a computation read, with its value, its gaps and the last tick before it. */
export type Recorded<V> = Consulted<V> & Reads & { at: number };

export function recording<V>(compute: () => V): Recorded<V> {
  const outer = current;
  current = nothing();
  try {
    const { value, gaps } = consultApart(compute);
    const { everywhere, local, namespaces } = current;
    return { value, gaps, everywhere, local, namespaces, at: clock };
  } finally {
    current = outer;
  }
}

/** Gives the computation under way the reads and gaps of a result that it uses, as if it had computed that itself. */
export function replay<V>({ value, gaps, everywhere, local, namespaces }: Recorded<V>): V {
  current.everywhere |= everywhere;
  if (typeof namespaces === 'string') noteRead(local, namespaces);
  else if (namespaces) for (const each of namespaces) noteRead(local, each);
  noteGaps(gaps);
  return value;
}
