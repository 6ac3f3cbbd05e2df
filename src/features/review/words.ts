import type { Cluster } from '../../apiserver/cluster';
import { grantsNaming } from '../../apiserver/grantLookups';
import { listedGroups } from '../../apiserver/identity';
import { derive, deriveEach } from '../../model/derive';
import { memoizeEach } from '../../model/memoize';
import type { Ref } from '../../model/ref';
import { group } from '../../model/subjects';
import { listed } from '../../model/text';
import type { Tone } from '../../model/view';
import { cloudAccesses } from '../../plugins/cloud/access';
import { cloudOf } from '../../plugins/cloud/distribution';
import { displayNameOf } from '../../plugins/cloud/grants';
import { clientOfSubject } from '../../plugins/gardener/clients';
import { RISKS } from '../../sensitive/direct';
import { OPEN_GROUPS } from './holdings/people';
import { canBeLocal, PERMISSION_IDS, type PermissionId } from './holdings/permissions';
import { isStronger, WAYS, type Way, type Ways } from './holdings/ways';

export const PERMISSION_WORDS: Record<PermissionId, { title: string; ability: string }> = {
  'cluster-admin': { title: 'Cluster-admin', ability: 'act as cluster-admin' },
  admin: { title: 'Everything in the namespace', ability: 'do everything' },
  'privileged-scc': { title: 'Use a privileged SCC', ability: 'use a privileged SCC' },
  'baseline-scc': { title: 'Use a baseline SCC', ability: 'use a baseline SCC, such as anyuid' },
  ...RISKS,
};

/** `label` stands in a cell, and `heading` before a list of permissions. */
export const WAY_WORDS: Record<Way, { label: string; heading: string; meaning: string; tone: Tone }> = {
  direct: {
    label: 'direct',
    heading: 'Has directly',
    meaning: 'granted to them or to one of their groups',
    tone: 'bad',
  },
  path: {
    label: 'by escalation',
    heading: 'By escalation',
    meaning: 'after taking over another account, or granting themselves a role',
    tone: 'warn',
  },
  limited: {
    label: 'named objects only',
    heading: 'On named objects only',
    meaning: 'the rule is limited by resourceNames',
    tone: 'info',
  },
  unknown: {
    label: 'may have',
    heading: 'May have',
    meaning: 'through a role that was not read, or through cloud IAM',
    tone: 'unknown',
  },
};

export const idsHeld = memoizeEach((ways: Ways, way: Way): PermissionId[] =>
  PERMISSION_IDS.filter((id) => ways[id] === way),
);

/** Without those that a wider permission includes. */
export const essential = deriveEach((cluster: Cluster, ways: Ways): Ways => {
  const isIncluded = (id: PermissionId) =>
    (id !== 'cluster-admin' && !isStronger(ways[id], ways['cluster-admin'])) ||
    (id !== 'admin' && canBeLocal(cluster, id) && !isStronger(ways[id], ways.admin));
  return Object.fromEntries(PERMISSION_IDS.filter((id) => ways[id] && !isIncluded(id)).map((id) => [id, ways[id]]));
});

export function describeHeld(cluster: Cluster, ways: Ways, way: Way): string {
  const ids = idsHeld(essential(cluster, ways), way);
  return way === 'unknown' && ids.length && !cloudOf(cluster)
    ? 'rights from a role that was not read'
    : ids.map((id) => PERMISSION_WORDS[id].title).join(', ');
}

const labelled = (held: string, way: Way) => `${held} (${WAY_WORDS[way].label})`;

/** "Read Secrets; Cluster-admin (by escalation)" */
export const describeWays = (cluster: Cluster, ways: Ways, qualify = labelled): string =>
  WAYS.flatMap((way) => {
    const held = describeHeld(cluster, ways, way);
    return !held ? [] : way === 'direct' ? held : qualify(held, way);
  }).join('; ');

/** Its listed groups that some binding names. */
export const boundGroups = (cluster: Cluster, subject: Ref): string[] =>
  listedGroups(cluster, subject).filter((name) => OPEN_GROUPS.has(name) || grantsNaming(cluster, group(name)).length);

const iamRoles = derive(
  (cluster: Cluster) =>
    new Map(
      [
        ...(cluster.assumptions.members?.users ?? []),
        ...cloudAccesses(cluster).flatMap(({ logins }) => logins),
      ].flatMap(
        ({ user, credential = user, roles }) =>
          [
            [user, roles],
            [credential, roles],
          ] as const,
      ),
    ),
);

export const iamRolesOf = (cluster: Cluster, { kind, name }: Ref): string[] | undefined =>
  kind === 'User' ? iamRoles(cluster).get(name) : undefined;

/** Set where a row is not one person: whom it stands for. */
export function standsFor(cluster: Cluster, subject: Ref): string | undefined {
  if (subject.kind === 'Group') {
    const name = displayNameOf(cluster, subject);
    return `Group${name ? ` ${name}` : ''}: ${OPEN_GROUPS.get(subject.name) ?? 'members unknown'}`;
  }
  if (isComponent(subject)) return 'Whoever controls this part of the control plane';
  const client = clientOfSubject(cluster, subject);
  if (client) return `Whoever controls ${client.isExtension ? 'this extension of ' : ''}Seed ${client.seed}`;
  const roles = iamRolesOf(cluster, subject);
  return roles && `Whoever can assume ${listed(roles, 2, 'or')}; people unknown`;
}

/** The users that the control plane logs in as. */
export const isComponent = ({ kind, name }: Ref): boolean =>
  kind === 'User' && /^system:(apiserver|kube-(apiserver|controller-manager|scheduler|proxy))$/.test(name);
