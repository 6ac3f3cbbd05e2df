import type { Cluster } from '../../apiserver/cluster';
import { EVERYTHING } from '../../apiserver/match';
import { covers } from '../../apiserver/permissions';
import { unique } from '../../model/collections';
import { consult, isConclusive } from '../../model/gaps';
import { refKey } from '../../model/ref';
import { user } from '../../model/subjects';
import { listed } from '../../model/text';
import { describeAbility, exposuresOf, gravest } from '../../sensitive/exposures';
import { applyChanges } from '../../whatIf/applyChanges';
import { describeSteps } from '../findings/changeChecks/newAdmin';
import { adminPathsBySubject } from '../paths/search/search';
import type { LeastRole } from './leastRole';

/** Holds the role and nothing else, so that the deployer's other bindings do not count against the role. */
const HOLDER = user('whoever holds the role');

export interface Reach {
  /** None where no path was found, but something was not read. */
  leadsToAdmin: boolean | undefined;
  text: string;
  /** The sensitive things that it allows, gravest first. */
  abilities: string[];
}

/** What a role amounts to on the cluster `installed`, which has the manifests' own accounts to take over. */
export function reachOf(installed: Cluster, { scopes }: LeastRole): Reach {
  const exposures = gravest(
    scopes.flatMap(({ role, namespace }) => exposuresOf(installed, { rules: role.rules ?? [], namespace })),
  );
  const abilities = unique(
    exposures.map((each) => `${describeAbility(each)} ${each.isClusterWide ? 'cluster-wide' : 'in a namespace'}`),
  );
  if (scopes.some(({ role, namespace }) => !namespace && covers(role.rules ?? [], EVERYTHING))) {
    const text = 'This role is cluster-admin in all but name, because the manifests grant or aggregate that much.';
    return { leadsToAdmin: true, text, abilities: [] };
  }
  const edits = scopes.flatMap(({ role, binding }) => [{ after: role }, { after: { ...binding, subjects: [HOLDER] } }]);
  const { value: path, gaps } = consult(() =>
    adminPathsBySubject(applyChanges(installed, { title: '', edits }).cluster).get(refKey(HOLDER)),
  );
  if (path) {
    const way = path.steps.length ? `can ${describeSteps(path.steps)}` : path.evidence.how;
    return { leadsToAdmin: true, text: `This role amounts to cluster-admin: its holder ${way}.`, abilities };
  }
  const allowing = abilities.length ? ` It can still ${listed(abilities, 4)}.` : '';
  return isConclusive(gaps)
    ? { leadsToAdmin: false, text: `This role has no path to cluster-admin.${allowing}`, abilities }
    : { leadsToAdmin: undefined, text: `No path to cluster-admin was found in what was read.${allowing}`, abilities };
}
