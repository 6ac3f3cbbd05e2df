import { canI } from './access/canI';
import { completions } from './access/completions';
import { object } from './access/object';
import { whoCan } from './access/whoCan';
import { changes, changesGraph, changesMarkdown } from './changes/changes';
import { findingGroup, findings } from './findings/findings';
import { overview, risks } from './overview';
import { cuts, paths, pathsGraph } from './paths/paths';
import { levelPreview } from './podSecurity/levelPreview';
import { namespace } from './podSecurity/namespace';
import { namespaces } from './podSecurity/namespaces';
import { plan } from './podSecurity/plan';
import { sccGraph } from './sccs/sccGraph';
import { sccs } from './sccs/sccs';
import { search } from './search';
import { gardenLabels, gardenReleases } from './seeds/gardenHealth';
import { seedGraph } from './seeds/seedGraph';
import { seedMatrix } from './seeds/seedMatrix';
import { seedStages } from './seeds/seedStages';
import { seeds } from './seeds/seeds';
import { clusterInfo, sources } from './sources';

/** Everything that a page can ask. Each takes the context and the page's URL parameters. */
export const QUESTIONS = {
  clusterInfo,
  overview,
  risks,
  sources,
  search,
  namespaces,
  namespace,
  levelPreview,
  plan,
  sccs,
  sccGraph,
  seeds,
  seedMatrix,
  seedStages,
  seedGraph,
  gardenLabels,
  gardenReleases,
  whoCan,
  canI,
  completions,
  object,
  paths,
  pathsGraph,
  cuts,
  findings,
  findingGroup,
  changes,
  changesGraph,
  changesMarkdown,
};

export type QuestionName = keyof typeof QUESTIONS;
export type AnswerTo<Q extends QuestionName> = ReturnType<(typeof QUESTIONS)[Q]>;
