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
}

/** The sensitive things that it allows, gravest first, each with where. */
function abilitiesOf(cluster: Cluster, { scopes }: LeastRole): string[] {
  const all = scopes.flatMap(({ role, namespace }) =>
    exposuresOf(cluster, { rules: role.rules ?? [], namespace }).map((exposure) => ({ exposure, namespace })),
  );
  return gravest(all.map(({ exposure }) => exposure)).map((each) => {
    const places = all.flatMap(({ exposure, namespace }) => (exposure.risk === each.risk && namespace) || []);
    return `${describeAbility(each)} ${each.isClusterWide ? 'cluster-wide' : `in ${listed(unique(places), 2)}`}`;
  });
}

/** What a role amounts to on the cluster `installed`, which has the manifests' own accounts to take over. */
export function reachOf(installed: Cluster, least: LeastRole): Reach {
  const { scopes } = least;
  if (scopes.some(({ role, namespace }) => !namespace && covers(role.rules ?? [], EVERYTHING))) {
    const text = 'This role is cluster-admin in all but name, because the manifests grant or aggregate that much.';
    return { leadsToAdmin: true, text };
  }
  const edits = scopes.flatMap(({ role, binding }) => [{ after: role }, { after: { ...binding, subjects: [HOLDER] } }]);
  const { value: path, gaps } = consult(() =>
    adminPathsBySubject(applyChanges(installed, { title: '', edits }).cluster).get(refKey(HOLDER)),
  );
  if (path) {
    const way = path.steps.length ? `can ${describeSteps(path.steps)}` : path.evidence.how;
    return { leadsToAdmin: true, text: `This role amounts to cluster-admin: its holder ${way}.` };
  }
  const abilities = abilitiesOf(installed, least);
  const allowing = abilities.length ? ` Its holder can ${listed(abilities, 4)}.` : '';
  return isConclusive(gaps)
    ? { leadsToAdmin: false, text: `This role has no path to cluster-admin.${allowing}` }
    : { leadsToAdmin: undefined, text: `No path to cluster-admin was found in what was read.${allowing}` };
}
