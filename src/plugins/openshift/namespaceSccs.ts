import type { Cluster } from '../../apiserver/cluster';
import { grantsOf } from '../../apiserver/grantLookups';
import { accountGroups } from '../../apiserver/identity';
import { unique } from '../../model/collections';
import { deriveEach } from '../../model/derive';
import { consult, consultApart, type Gap, isConclusive, noteGaps } from '../../model/gaps';
import { isLooser, type Level } from '../../model/level';
import { account, userNameOf } from '../../model/subjects';
import { UID_RANGE_ANNOTATION } from '../../model/wellKnown';
import { isSeenBySyncer, type SccGrant, sccGrantsOf, sccLevelsWith } from './grants';
import { type SccLevel, sccLevel } from './level';

export interface SccVerdict {
  level?: Level;
  /** The first of the grants that reach the level. */
  decidedBy?: SccGrant;
  error?: string;
}

export interface NamespaceSccs {
  /** Grants to accounts that exist in the namespace. */
  grants: SccGrant[];
  admission: SccVerdict;
  syncer: SccVerdict;
  /** Whether all that decides the levels was read. */
  isSure: boolean;
  /** An operator or a chart in the namespace installs objects that were not read. */
  awaitsInstaller: boolean;
}

export const accountSccGrants = (cluster: Cluster, namespace: string, name: string): SccGrant[] =>
  sccGrantsOf(cluster, { user: userNameOf(account(namespace, name)), groups: accountGroups(namespace) }, namespace);

const uidRangeOf = (cluster: Cluster, namespace: string | undefined): string | undefined =>
  namespace ? cluster.get('Namespace', namespace)?.metadata.annotations?.[UID_RANGE_ANNOTATION] : undefined;

export const levelIn = (cluster: Cluster, { scc }: Pick<SccGrant, 'scc'>, namespace: string | undefined): SccLevel =>
  sccLevel(scc, uidRangeOf(cluster, namespace));

/** A wildcard gives many SCCs at once; the one named after the level explains it best. */
const isPlainer = ({ scc }: SccGrant, { level, decidedBy }: SccVerdict): boolean =>
  level === 'privileged' && scc.metadata.name === level && decidedBy?.scc !== scc && sccLevel(scc).level === level;

function verdictOf(grants: SccGrant[], uidRange: string | undefined): SccVerdict {
  const verdict: SccVerdict = {};
  let error: string | undefined;
  for (const grant of grants) {
    const converted = sccLevel(grant.scc, uidRange);
    if (!converted.level) error ??= `SCC ${grant.scc.metadata.name} ${converted.error}`;
    else if (!verdict.level || isLooser(converted.level, verdict.level) || isPlainer(grant, verdict))
      Object.assign(verdict, { level: converted.level, decidedBy: grant });
  }
  // The syncer retries until it meets a privileged SCC before the one that it cannot convert.
  return error && verdict.level !== 'privileged' ? { error } : verdict;
}

/** Whether only manifests show the namespace, so that what the server adds to it is lacking. */
const isOnlyDeclared = (cluster: Cluster, namespace: string) =>
  cluster.snapshot.source.type === 'manifests' && !uidRangeOf(cluster, namespace);

const GRANTED_SCC: Gap = {
  kind: 'SecurityContextConstraints',
  state: 'missing',
  reason: 'an account may use one that is not in the manifests',
  cause: 'not-in-files',
};

/** Manifests grant the cluster's own SCCs by name, and those may be looser than any that they hold. */
function mayUseUnreadScc(cluster: Cluster, user: string, namespace: string): boolean {
  const held = consultApart(() => grantsOf(cluster, { user, groups: accountGroups(namespace) }, namespace)).value;
  return consultApart(() => held.flatMap(({ rules }) => sccLevelsWith(cluster, rules))).value.some(
    ({ isAssumed, level }) => isAssumed && level !== 'restricted',
  );
}

function grantsToAccounts(cluster: Cluster, namespace: string): SccGrant[] {
  const names = cluster.inNamespace('ServiceAccount', namespace).map(({ metadata }) => metadata.name);
  const isDeclared = isOnlyDeclared(cluster, namespace);
  const users = unique(isDeclared ? [...names, 'default'] : names).map((name) => userNameOf(account(namespace, name)));
  if (isDeclared && users.some((user) => mayUseUnreadScc(cluster, user, namespace))) noteGaps([GRANTED_SCC]);
  const own = users.sort().flatMap((user) => sccGrantsOf(cluster, { user, groups: [] }, namespace));
  const shared = sccGrantsOf(cluster, { groups: accountGroups(namespace) }, namespace);
  return users.length ? own.concat(shared) : [];
}

export const namespaceSccs = deriveEach((cluster: Cluster, namespace: string): NamespaceSccs => {
  const { value: grants, gaps } = consult(() => grantsToAccounts(cluster, namespace));
  const uidRange = uidRangeOf(cluster, namespace);
  // More grants can only loosen a level, so privileged stands whatever is unread.
  const isSure = isConclusive(gaps);
  const settle = (verdict: SccVerdict) => (isSure || verdict.level === 'privileged' ? verdict : {});
  const admission = settle(verdictOf(grants, uidRange));
  const seen = grants.filter(isSeenBySyncer);
  return {
    grants,
    isSure,
    awaitsInstaller: gaps.some(({ installedIn }) => installedIn?.includes(namespace)),
    admission,
    syncer: seen.length === grants.length ? admission : settle(verdictOf(seen, uidRange)),
  };
});
