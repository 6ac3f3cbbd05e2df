import type { Kind, KubeObject } from './objects';

export interface Source {
  type: 'live' | 'export' | 'manifests' | 'demo';
  name: string;
  /** When it was read. An export does not record when it was made. */
  readAt: string;
  serverVersion?: string;
}

export interface Coverage {
  /**
   * `absent`: the cluster does not serve the kind. `missing`: the files hold none, which a forbidden list
   * and an empty one both cause. `failed`: the server refused. `partial`: read in `namespaces` only.
   */
  state: 'read' | 'absent' | 'missing' | 'failed' | 'partial';
  reason?: string;
  namespaces?: string[];
}

export interface ApiResource {
  group: string;
  plural: string;
  namespaced: boolean;
  shortNames?: string[];
  subresources?: string[];
}

export interface Notice {
  /** `unreadable` is a file that the user named; one found in a folder or archive is only `skipped`. */
  type: 'unreadable' | 'skipped' | 'malformed' | 'duplicate' | 'note';
  file?: string;
  message: string;
}

export interface Snapshot {
  source: Source;
  objects: KubeObject[];
  coverage: Record<Kind, Coverage>;
  /** From discovery. Files do not have it. */
  resources?: ApiResource[];
  notices: Notice[];
}

/** A kind that an answer needs and that was not read in full. */
export interface Gap {
  kind: Kind;
  state: Coverage['state'];
  reason: string;
}

export interface Progress {
  item: string;
  done: number;
  total?: number;
  state: 'waiting' | 'reading' | 'done' | 'failed';
}

export interface LiveStatus {
  state: 'live' | 'paused' | 'stale';
  /** When the data was last known to be current. */
  since: string;
  reason?: string;
}

/** All that is loaded. */
export interface Workspace {
  current: Snapshot;
  baseline?: Snapshot;
  /** Applied on top of `current`, as a what-if. */
  manifests?: Snapshot;
}

export const describeNotice = ({ file, message }: Notice): string => (file ? `${file}: ${message}` : message);
