import type { Cluster } from '../../apiserver/cluster';
import { EVERYTHING } from '../../apiserver/match';
import { covers } from '../../apiserver/permissions';
import { unique } from '../../model/collections';
import { consult, isConclusive } from '../../model/gaps';
import { isSameRef, refKey } from '../../model/ref';
import { user } from '../../model/subjects';
import { listed } from '../../model/text';
import { describeAbility, exposuresOf, gravest } from '../../sensitive/exposures';
import { applyChanges } from '../../whatIf/applyChanges';
import { describeSteps } from '../findings/changeChecks/newAdmin';
import { adminPathsBySubject, type Path, pathsTo } from '../paths/search/search';
import type { LeastRole } from './leastRole';

/** Holds the role and nothing else, so that the deployer's other bindings do not count against the role. */
const HOLDER = user('whoever holds the role');

export interface Reach {
  /** None where no path was found, but something was not read. */
  leadsToAdmin: boolean | undefined;
  /** It leads to cluster-admin or to root on a node. */
  isGrave?: true;
  text: string;
}

const wayOf = ({ steps, evidence }: Path) => (steps.length ? `can ${describeSteps(steps)}` : evidence.how);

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
    return { leadsToAdmin: true, isGrave: true, text };
  }
  const edits = scopes.flatMap(({ role, binding }) => [{ after: role }, { after: { ...binding, subjects: [HOLDER] } }]);
  const {
    value: [path, toNode],
    gaps,
  } = consult(() => {
    const { cluster } = applyChanges(installed, { title: '', edits });
    const toAdmin = adminPathsBySubject(cluster).get(refKey(HOLDER));
    return toAdmin
      ? [toAdmin]
      : [undefined, pathsTo(cluster, 'node').find(({ subject }) => isSameRef(subject, HOLDER))];
  });
  if (path)
    return {
      leadsToAdmin: true,
      isGrave: true,
      text: `This role amounts to cluster-admin: its holder ${wayOf(path)}.`,
    };
  const abilities = abilitiesOf(installed, least);
  const allowing = abilities.length ? ` Its holder can ${listed(abilities, 4)}.` : '';
  if (toNode)
    return {
      leadsToAdmin: isConclusive(gaps) ? false : undefined,
      isGrave: true,
      text: `This role leads to root on a node: its holder ${wayOf(toNode)}. No path from there to cluster-admin was found, but a control-plane node, or a node that runs an admin’s pod, would be one.${allowing}`,
    };
  return isConclusive(gaps)
    ? { leadsToAdmin: false, text: `This role has no path to cluster-admin.${allowing}` }
    : { leadsToAdmin: undefined, text: `No path to cluster-admin was found in what was read.${allowing}` };
}
