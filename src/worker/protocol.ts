import type { AnyTable } from '../answers/table';
import type { AcrossName, AnswerAcross } from '../features/fleet/across';
import type { AnswerTo, QuestionName } from '../features/questions';
import type { ViewOptions } from '../model/assumptions';
import type { Member } from '../model/clusters';
import type { DemoId } from '../model/demo';
import type { LiveStatus, Progress } from '../model/snapshot';
import type { Params } from '../model/view';

export interface Upload {
  name: string;
  content: Blob;
  /** It came in a folder. */
  found?: boolean;
}

export interface Files {
  type: 'files';
  uploads: Upload[];
  defaultNamespace?: string;
  /** With more unreadable files than this, all are refused. */
  mostUnreadable?: number;
  /** If they are plainly of several clusters, they are opened as those. */
  mayBeSeveral?: boolean;
}

export interface Live {
  type: 'live';
  base: string;
  name: string;
  namespaces?: string[];
  /** Further namespaces, from the Sources screen. */
  typed?: string[];
  /** It is one of several, which must not use up the browser's connections. */
  isTunnelled?: boolean;
  saved?: Blob;
}

/** Where a cluster comes from. `saved` is a written workspace: the whole of it, or a baseline and a what-if to add. */
export type Origin = (Files | Live | { type: 'demo'; id?: DemoId } | { type: 'saved' }) & { saved?: Blob };

/** Enough to tell what is loaded from something else. */
export interface Summary {
  name: string;
  /** Without what a cloud adds to a context's name, or a file's ending. */
  shortName: string;
  /** Where its files are plainly of several clusters: which of their `partsOf` those are. */
  clusters?: number[];
  /** Differs between clusters that go by one name, where it was read. */
  clusterId?: string;
  attached: string[];
  /** How many of its files could not be read. */
  unreadable: number;
}

export interface Listener {
  onProgress(progress: Progress): void;
  /** The cluster has changed, so every answer may be behind. */
  onChange(): void;
  onStatus(status: LiveStatus): void;
}

export interface Question<Q extends QuestionName | AcrossName = QuestionName> {
  name: Q;
  params: Params;
  options: ViewOptions;
  /** It is asked of an excerpt of the cluster, for a first result. */
  isFirst?: true;
}

/** Stands for a table that stays in the worker. */
export interface TableHandle {
  question: Question<QuestionName | AcrossName>;
  field: string;
  size: number;
  /** Set for an answer about all clusters. It rises as their parts arrive. */
  edition?: number;
  /** Tells tables apart, since in a live cluster the same question gives other rows from time to time. */
  serial: number;
}

/** An open cluster, as the worker that joins all of them knows it. */
export interface Joined extends Member {
  /** The `key` of its session, once it is loaded. */
  session?: number;
  revision: number;
  options: ViewOptions;
}

/** An answer as it crosses to the page: tables become handles, and what only the command line uses is left behind. */
type Crossed<A> = {
  [K in keyof A as A[K] extends (...args: never[]) => unknown ? never : K]: A[K] extends AnyTable ? TableHandle : A[K];
};

export type Fields = Record<string, unknown>;

/** A reply, less the fields that are the same as in the one before it. */
export interface Update {
  fields: Fields;
  same: string[];
  /** It shows every change up to this time. */
  startedAt: number;
}

export type Reply<Q extends QuestionName> = Crossed<AnswerTo<Q>>;

/** `isPartial`: a part that was asked for is still to come. */
export type ReplyAcross<Q extends AcrossName> = Crossed<AnswerAcross<Q>> & { isPartial: boolean };

export type { AcrossName, QuestionName };

/** The parts that are read in the cluster's own worker, while it goes on answering. */
export type ReadBeside = 'baseline' | 'audit';
