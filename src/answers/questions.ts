import { canI } from './access/canI';
import { completions } from './access/completions';
import { object } from './access/object';
import { cuts, paths, pathsGraph } from './access/paths';
import { whoCan } from './access/whoCan';
import { overview, risks } from './overview';
import { namespace } from './podSecurity/namespace';
import { namespaces } from './podSecurity/namespaces';
import { plan } from './podSecurity/plan';
import { trial } from './podSecurity/trial';
import { changes, changesGraph, changesMarkdown } from './review/changes';
import { findingGroup, findings } from './review/findings';
import { sccGraph } from './sccs/sccGraph';
import { sccs } from './sccs/sccs';
import { search } from './search';
import { gardenLabels, gardenReleases } from './seeds/gardenHealth';
import { seedGraph } from './seeds/seedGraph';
import { seedMatrix } from './seeds/seedMatrix';
import { seedStages } from './seeds/seedStages';
import { seeds } from './seeds/seeds';
import { frame, sources } from './sources';

/** Everything that a page can ask. Each takes the scene and the page's URL parameters. */
export const QUESTIONS = {
  frame,
  overview,
  risks,
  sources,
  search,
  namespaces,
  namespace,
  trial,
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
