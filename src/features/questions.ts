import { canI } from './access/canI';
import { canIList } from './access/canIList';
import { completions } from './access/completions';
import { whoCan } from './access/whoCan';
import { changes, changesMarkdown } from './changes/changes';
import { changesGraph } from './changes/changesGraph';
import { deployerChoices, deployerRefusals, deployerRole } from './deployer/deployer';
import { findingGroup, findings } from './findings/findings';
import { FIRST_QUESTIONS } from './firstQuestions';
import { bestFixes, fixesToTry } from './fixes/bestFixes';
import { fix } from './fixes/fix';
import { findingsPart } from './fleet/findings';
import { fleetPart } from './fleet/fleet';
import { offboardPart } from './fleet/offboarding';
import { peoplePart } from './fleet/people';
import { whoCanPart } from './fleet/whoCan';
import { seedChecklist } from './gardener/checklist';
import { gardenLabels } from './gardener/gardenLabels';
import { gardenReleases } from './gardener/gardenReleases';
import { seed } from './gardener/seed';
import { seedGraph } from './gardener/seedGraph';
import { seedMatrix } from './gardener/seedMatrix';
import { seedReach } from './gardener/seedReach';
import { seedStages } from './gardener/seedStages';
import { seeds } from './gardener/seeds';
import { shoot } from './gardener/shoot';
import { offboardChecklist } from './offboarding/checklist';
import { leavers, offboard } from './offboarding/offboard';
import { restrict } from './openshift/restrict';
import { sccGraph } from './openshift/sccGraph';
import { sccLevels, sccs } from './openshift/sccs';
import { workloadAdmission } from './openshift/workloadAdmission';
import { holders } from './overview/holders';
import { cuts, cutsToTry } from './paths/cuts';
import { pathGoals, paths } from './paths/paths';
import { pathsFrom } from './paths/pathsFrom';
import { pathsGraph } from './paths/pathsGraph';
import { pathStarts } from './paths/start';
import { levelPreview } from './podSecurity/levelPreview';
import { namespace } from './podSecurity/namespace';
import { namespaces } from './podSecurity/namespaces';
import { plan } from './podSecurity/plan';
import { relabellers } from './podSecurity/relabellers';
import { workloads } from './podSecurity/workloads';
import { reviewGrants } from './review/grants';
import { review, reviewChoices, reviewFile } from './review/review';
import { search } from './search/search';
import { platform } from './sources/platform';
import { sources } from './sources/sources';
import { namespaceAccess } from './subjects/namespaceAccess';
import { objectProfile } from './subjects/object';
import { roles } from './subjects/roles';
import { subjects } from './subjects/subjects';
import { objectUsage } from './usage/objectUsage';
import { smallerRole } from './usage/smallerRole';
import { usage } from './usage/usage';
import { loggedViolations } from './usage/violations';
import { why } from './why/why';

/** Everything that a page can ask. Each takes a context and the page's URL parameters. */
export const QUESTIONS = {
  ...FIRST_QUESTIONS,
  holders,
  fleetPart,
  peoplePart,
  whoCanPart,
  findingsPart,
  offboardPart,
  sources,
  platform,
  search,
  why,
  namespaces,
  namespace,
  relabellers,
  workloads,
  levelPreview,
  workloadAdmission,
  restrict,
  plan,
  sccs,
  sccLevels,
  sccGraph,
  seeds,
  seed,
  seedReach,
  seedChecklist,
  seedMatrix,
  seedStages,
  seedGraph,
  shoot,
  gardenLabels,
  gardenReleases,
  whoCan,
  canI,
  canIList,
  completions,
  object: objectProfile,
  subjects,
  roles,
  namespaceAccess,
  review,
  reviewChoices,
  reviewGrants,
  reviewFile,
  offboard,
  offboardChecklist,
  leavers,
  usage,
  objectUsage,
  smallerRole,
  loggedViolations,
  paths,
  pathsGraph,
  pathsFrom,
  pathGoals,
  pathStarts,
  cuts,
  cutsToTry,
  findings,
  findingGroup,
  fix,
  bestFixes,
  fixesToTry,
  changes,
  changesGraph,
  changesMarkdown,
  deployerChoices,
  deployerRefusals,
  deployerRole,
};

export type QuestionName = keyof typeof QUESTIONS;
export type AnswerTo<Q extends QuestionName> = ReturnType<(typeof QUESTIONS)[Q]>;
