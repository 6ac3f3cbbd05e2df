import { uniqueBy } from './collections';
import { groupOf } from './kinds';
import type { Keys, Metadata } from './objects';

// What only admission policies read: more of an object than other answers need, and the objects that are parameters.

export type Tree = Record<string, unknown>;

/** Stands for a value that is there and is not kept, such as an env value. It is never empty text. */
export const WITHHELD = '(withheld)';

/** An object with every key, flag and number, and the texts that can hold no secret. */
export interface Detail extends Tree {
  metadata?: Tree;
  spec?: Tree;
  /** The keys that the last apply set. */
  last?: Keys;
}

/** A ConfigMap, a LimitRange or a custom resource. */
export interface Parameter {
  apiVersion: string;
  kind: string;
  metadata: Pick<Metadata, 'name' | 'namespace' | 'labels'>;
  /** Its other fields, as JSON. None where they were not kept. */
  content?: string;
}

/** Where files hold every object of a kind, so that one which they lack does not exist. */
export interface Listing {
  group: string;
  kind: string;
  /** None for everywhere. */
  namespace?: string;
}

/** Only files hold them. Until a snapshot is written, it has all that a what-if's policy could name. */
export interface Parameters {
  objects: Parameter[];
  listed: Listing[];
}

export const isOfKind = (
  object: Parameter,
  { apiVersion = '', kind }: { apiVersion?: string; kind?: string },
): boolean => object.kind === kind && groupOf(object.apiVersion) === groupOf(apiVersion);

/** A later object replaces an earlier one. */
export function joinParameters(parts: (Parameters | undefined)[]): Parameters | undefined {
  const objects = uniqueBy(
    parts.flatMap((part) => part?.objects ?? []).reverse(),
    ({ apiVersion, kind, metadata }) => `${groupOf(apiVersion)}/${kind}/${metadata.namespace}/${metadata.name}`,
  ).reverse();
  const listed = parts.flatMap((part) => part?.listed ?? []);
  return objects.length || listed.length ? { objects, listed } : undefined;
}
