import { adviceFor } from '../advice/namespaceAdvice';
import type { QueryContext } from '../answers/context';
import { pairOf } from '../answers/pair';
import { namespaceNames } from '../apiserver/namespaces';
import { principalsOf } from '../apiserver/principals';
import { ALL_CHECKS, checking } from '../features/findings/allChecks';
import { ABILITY_IDS, holdersFigure } from '../features/overview/holders';
import { grantIndexOf } from '../features/paths/search/grantIndex';
import { pathsTo } from '../features/paths/search/search';
import { searchSpaceOf } from '../features/paths/search/searchSpace';
import type { QuestionName } from '../features/questions';
import { seedDeletion } from '../plugins/gardener/seedAccess';
import { seedNames } from '../plugins/gardener/topology';

/** Computes, a step at a time, what an answer will find remembered. It changes no answer. */
type Precomputation = (context: QueryContext) => Iterable<unknown>;

function* ofPaths({ cluster }: QueryContext) {
  for (const index of [principalsOf, grantIndexOf, searchSpaceOf]) yield index(cluster);
}

function* ofSeeds({ cluster }: QueryContext) {
  for (const name of seedNames(cluster)) yield seedDeletion(cluster, name);
}

function* ofAdvice({ cluster }: QueryContext) {
  for (const name of namespaceNames(cluster)) yield adviceFor(cluster, name);
}

function* ofFindings(context: QueryContext) {
  const { cluster } = context;
  yield* ofAdvice(context);
  for (const check of ALL_CHECKS) yield checking(cluster, pairOf(context)?.before)(check);
}

function* ofRisks(context: QueryContext) {
  yield* ofPaths(context);
  yield pathsTo(context.cluster, 'admin');
  yield* ofFindings(context);
  yield* ofSeeds(context);
  for (const id of ABILITY_IDS) yield holdersFigure(context.cluster, id);
}

/** For the questions that take seconds on a large cluster. */
export const PRECOMPUTATIONS: Partial<Record<QuestionName, Precomputation>> = {
  overview: ofAdvice,
  risks: ofRisks,
  findings: ofFindings,
  findingsPart: ofFindings,
  fleetPart: ofFindings,
  paths: ofPaths,
  seeds: ofSeeds,
};
