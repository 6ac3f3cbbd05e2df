import type { AnswerTo, QuestionName } from '../answers/questions';
import type { AnyTable } from '../answers/shared/table';
import type { ViewOptions } from '../model/assumptions';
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
}

export interface Live {
  type: 'live';
  base: string;
  name: string;
  namespaces?: string[];
}

/** Where a cluster comes from. `saved` is a written workspace, whose parts go over what the source gives. */
export type Origin = (Files | Live | { type: 'demo' } | { type: 'saved' }) & { saved?: Blob };

export type Attachment = 'baseline' | 'manifests';

export interface Listener {
  onProgress(progress: Progress): void;
  /** The cluster has changed, so every answer is out of date. */
  onChange(): void;
  onStatus(status: LiveStatus): void;
}

export interface Question<Q extends QuestionName = QuestionName> {
  name: Q;
  params: Params;
  options: ViewOptions;
}

/** Stands for a table that stays in the worker. */
export interface TableHandle {
  question: Question;
  field: string;
  size: number;
}

/** An answer as it crosses to the page: tables become handles, and what only the command line uses is left behind. */
export type Reply<Q extends QuestionName> = {
  [K in keyof AnswerTo<Q> as AnswerTo<Q>[K] extends (...args: never[]) => unknown
    ? never
    : K]: AnswerTo<Q>[K] extends AnyTable ? TableHandle : AnswerTo<Q>[K];
};
