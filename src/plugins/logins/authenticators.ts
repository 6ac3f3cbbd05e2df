import type { Cluster } from '../../apiserver/cluster';
import { allGrants } from '../../apiserver/grantLookups';
import { namespaceNames } from '../../apiserver/namespaces';
import type { Authenticator } from '../../apiserver/plugins';
import { workloadsIn } from '../../apiserver/workloads';
import { loggedMembers } from '../../model/audit';
import { unique } from '../../model/collections';
import { accountNameOf } from '../../model/pod';
import { type Ref, refOf } from '../../model/ref';
import { account, namespaceOfGroup } from '../../model/subjects';

/** Accounts that must exist though no object shows them: each namespace's default, and those that workloads run as. */
function impliedAccounts(cluster: Cluster): Ref[] {
  const ofGroups = allGrants(cluster).flatMap(
    ({ subject }) => (subject.kind === 'Group' && namespaceOfGroup(subject.name)) || [],
  );
  return unique(['default', ...namespaceNames(cluster), ...ofGroups]).flatMap((namespace) => {
    const names = workloadsIn(cluster, namespace).map(({ template, pods }) => accountNameOf(template ?? pods[0] ?? {}));
    return ['default', ...names].map((name) => account(namespace, name));
  });
}

export const serviceAccounts: Authenticator = {
  subjects: (cluster) => [
    ...cluster.all('ServiceAccount').map(refOf),
    ...(cluster.coverage.showsStored('ServiceAccount') ? [] : impliedAccounts(cluster)),
  ],
};

export const membersFile: Authenticator = { logins: ({ assumptions }) => assumptions.members?.users ?? [] };

/** A log shows only those who made a request. */
export const loggedUsers: Authenticator = {
  isSample: true,
  logins(cluster) {
    const { audit } = cluster.assumptions;
    return (
      (audit ? loggedMembers(audit) : [])
        // A Group object says who is in it now, and the log only who was.
        .map(({ user: name, groups }) => ({ user: name, groups: groups.filter((each) => !cluster.get('Group', each)) }))
    );
  },
};
