import { isRecord } from '../../model/records';
/**
 * Shapes are the allow-list of what is kept from an object: a field that no shape names never enters a snapshot.
 * As on the API server, null is the same as absent and a value of the wrong type is refused.
 */
export type Shape<T> = (value: unknown) => T | undefined;
export type Fields<T> = { [K in keyof T]-?: Shape<T[K]> };

export class ShapeError extends Error {
  readonly path: string[] = [];

  describe(): string {
    return `${this.path.join('.').replaceAll('.[', '[')} ${this.message}`.trim();
  }
}

const NO_ITEMS: readonly unknown[] = [];

/** These two look into what is not kept, and so refuse nothing. */
export const fieldOf = (value: unknown, key: string): unknown => (isRecord(value) ? value[key] : undefined);
export function itemsAt(value: unknown, key: string): readonly unknown[] {
  const items = fieldOf(value, key);
  return Array.isArray(items) ? items : NO_ITEMS;
}

function mismatch(wanted: string, value: unknown): undefined {
  if (value === null || value === undefined) return undefined;
  const found = Array.isArray(value) ? 'a list' : isRecord(value) ? 'a map' : `a ${typeof value}`;
  const hint = wanted === 'text' && typeof value !== 'object' ? '; quote it' : '';
  throw new ShapeError(`must be ${wanted}, but is ${found}${hint}`);
}

function within(step: string, error: unknown): unknown {
  if (error instanceof ShapeError) error.path.unshift(step);
  return error;
}

export const text: Shape<string> = (value) => (typeof value === 'string' ? value : mismatch('text', value));
export const flag: Shape<boolean> = (value) => (typeof value === 'boolean' ? value : mismatch('true or false', value));
export const number: Shape<number> = (value) => (typeof value === 'number' ? value : mismatch('a number', value));

export function list<T>(item: Shape<T>): Shape<T[]> {
  return (value) => {
    if (!Array.isArray(value)) return mismatch('a list', value);
    let index = 0;
    try {
      // map sizes the array exactly; one grown by push would hold spare room for as long as the snapshot lives.
      const items = value.map((entry, at) => {
        index = at;
        return item(entry);
      });
      return (items.includes(undefined) ? items.filter((entry) => entry !== undefined) : items) as T[];
    } catch (error) {
      throw within(`[${index}]`, error);
    }
  };
}

/** The server reads a null item as empty text, which in apiGroups is the core group. */
export const texts = list((value) => text(value) ?? '');

/** Makes empty maps. V8 fits these to the fields that their first few get, where `{}` has room for exactly four. */
function blanks(): new () => Record<string, unknown> {
  function Blank() {}
  Blank.prototype = Object.prototype;
  return Blank as never;
}

export function object<T>(fields: Partial<Fields<T>>, required: (keyof T & string)[] = []): Shape<T> {
  const shapes = new Map(Object.entries(fields) as [string, Shape<unknown>][]);
  const Blank = blanks();
  return (value) => {
    if (!isRecord(value)) return mismatch('a map', value);
    const kept = new Blank();
    let key = '';
    try {
      for (key in value) {
        const field = shapes.get(key)?.(value[key]);
        if (field !== undefined) kept[key] = field;
      }
      for (key of required) if (!kept[key]) throw new ShapeError('is missing');
    } catch (error) {
      throw within(key, error);
    }
    return kept as T;
  };
}

export function record<T>(entry: Shape<T>, keep: (key: string) => boolean = () => true): Shape<Record<string, T>> {
  return (value) => {
    if (!isRecord(value)) return mismatch('a map', value);
    const kept: [string, T][] = [];
    for (const key in value) {
      try {
        const field = keep(key) ? entry(value[key]) : undefined;
        if (field !== undefined) kept.push([key, field]);
      } catch (error) {
        throw within(key, error);
      }
    }
    // fromEntries defines own properties, so a key named __proto__ stays data.
    return kept.length ? Object.fromEntries(kept) : undefined;
  };
}

export function keepIf<T>(shape: Shape<T>, matters: (value: T) => unknown): Shape<T> {
  return (value) => {
    const kept = shape(value);
    return kept !== undefined && matters(kept) ? kept : undefined;
  };
}

export const unlessEmpty = <T extends object>(shape: Shape<T>): Shape<T> =>
  keepIf(shape, (value) => Object.keys(value).length);

/** For a map that matters to `kubectl apply` even when none of its entries is kept. */
export const evenIfEmpty =
  <T>(shape: Shape<Record<string, T>>): Shape<Record<string, T>> =>
  (value) =>
    shape(value) ?? (isRecord(value) ? {} : undefined);

export const oneOf =
  <T extends string>(...choices: T[]): Shape<T> =>
  (value) =>
    choices.includes(value as T) ? (value as T) : mismatch(`one of ${choices.join(', ')}`, value);
