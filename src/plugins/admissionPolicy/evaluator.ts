import { ofKind } from '../../model/kindList';
import { memoize } from '../../model/memoize';
import type { Snapshot, Workspace } from '../../model/snapshot';
import { snapshotsOf } from '../../model/snapshot';

/** Evaluating CEL takes two libraries, which most clusters have no use for. */
let loaded: typeof import('./evaluation/validate') | undefined;

export async function loadEvaluator(): Promise<void> {
  loaded ??= await import('./evaluation/validate');
}

const holdsPolicy = memoize(({ objects }: Snapshot) => ofKind(objects, 'ValidatingAdmissionPolicy').length > 0);

/** Answers are synchronous, so this must have ended before a context is made. */
export async function loadEvaluatorFor(workspace: Partial<Workspace>): Promise<void> {
  if (!loaded && snapshotsOf(workspace).some(holdsPolicy)) await loadEvaluator();
}

export const evaluator = () => loaded;
