import { InputError } from '../model/errors';
import { isKind } from '../model/kinds';
import type { Kind } from '../model/objects';
import type { ApiResource, Coverage, Snapshot, Source } from '../model/snapshot';
import { flag, isRecord, list, object, oneOf, record, ShapeError, text, texts } from './slim/shape';

/** Raise this, and migrate in readHeader, whenever an older release would misread a new file. */
const SNAPSHOT_FORMAT = 1;

export interface SnapshotHeader {
  source: Source;
  coverage: Partial<Record<Kind, Coverage>>;
  resources?: ApiResource[];
}

const header = object<SnapshotHeader>(
  {
    source: object<Source>(
      { type: oneOf('live', 'export', 'manifests', 'demo'), name: text, readAt: text, serverVersion: text },
      ['type', 'name', 'readAt'],
    ),
    coverage: record(
      object<Coverage>(
        { state: oneOf('read', 'absent', 'missing', 'failed', 'partial'), reason: text, namespaces: texts },
        ['state'],
      ),
      isKind,
    ),
    resources: list(
      object<ApiResource>({ group: text, plural: text, namespaced: flag, shortNames: texts, subresources: texts }, [
        'plural',
      ]),
    ),
  },
  ['source', 'coverage'],
);

export function readHeader(value: unknown): SnapshotHeader | undefined {
  const format = isRecord(value) ? value.format : undefined;
  if (typeof format === 'number' && format > SNAPSHOT_FORMAT) {
    throw new InputError(
      `is a snapshot of format ${format}, saved by a newer Grantmap. This one reads format ${SNAPSHOT_FORMAT}: update Grantmap to open it.`,
    );
  }
  try {
    if (format !== SNAPSHOT_FORMAT) throw new ShapeError('format is not a known version');
    return header(value);
  } catch (error) {
    throw error instanceof ShapeError ? new InputError(`is a damaged snapshot: grantmap.${error.describe()}.`) : error;
  }
}

/** A Kubernetes List with one object a line, so that two snapshots diff well. */
export function writeSnapshot({ source, coverage, resources, objects }: Snapshot): string {
  const grantmap = JSON.stringify({ format: SNAPSHOT_FORMAT, source, coverage, resources });
  const items = objects.map(({ apiVersion, kind, ...fields }) => JSON.stringify({ apiVersion, kind, ...fields }));
  return `{"apiVersion":"v1","kind":"List","metadata":{},\n"grantmap":${grantmap},\n"items":[\n${items.join(',\n')}\n]}\n`;
}
