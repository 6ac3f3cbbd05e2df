import type { QueryContext } from '../../answers/context';
import { describeGrantor, type Grant } from '../../apiserver/grant';
import { allGrants } from '../../apiserver/grantLookups';
import { selectNamespaces } from '../../apiserver/namespaces';
import { namespacedAmong, type Permission, permissionsOf } from '../../apiserver/permissions';
import { principalsOf } from '../../apiserver/principals';
import { append, cached } from '../../model/collections';
import { longDigestOf } from '../../model/digest';
import type { Rule } from '../../model/objects';
import { describeRef, type Ref, refKey } from '../../model/ref';
import { canonical } from '../../model/subjects';
import { clientOfSubject } from '../../plugins/gardener/clients';
import { isBuiltInGrant, isBuiltInSubject } from '../../plugins/rbac/builtIn';

/** What a role gives in one sort of scope. Many bindings share one. */
export interface Given {
  rules: Rule[];
  permissions: Permission[];
  /** Equal in two clusters where the rules are. */
  digest: string;
}

export interface Right {
  namespace?: string;
  given: Given;
  /** The binding, or whatever else gives it. */
  grantor: string;
  role: string;
  /** Its role's rules were not read in full, so it can only be compared by name. */
  isUnread: boolean;
  /** The platform ships it, so manifests do not hold it. */
  isBuiltIn: boolean;
}

export interface Holder {
  subject: Ref;
  groups: string[];
  /** What names this very subject. */
  rights: Right[];
  isBuiltIn: boolean;
}

export interface Rights {
  holders: Map<string, Holder>;
  namespaces: Set<string>;
  isOfManifests: boolean;
  /** Where a binding that was not found is really absent: cluster-wide, and in these namespaces or in all. */
  listed: { isClusterWide: boolean; isEverywhere: boolean; namespaces: Set<string> };
}

/** All that a cluster's authorizers grant, in a form that can be compared with another's. */
export function rightsIn({ cluster }: QueryContext): Rights {
  const [digests, shared] = [new Map<Rule[], string>(), new Map<string, Given>()];
  function givenBy({ rules, namespace }: Grant): Given {
    const digest = `${cached(digests, rules, () => longDigestOf(JSON.stringify(rules)))}${namespace ? '' : '*'}`;
    return cached(shared, digest, () => {
      const all = permissionsOf(rules);
      return { rules, digest, permissions: namespace ? namespacedAmong(cluster, all) : all };
    });
  }
  const bySubject = new Map<string, Right[]>();
  for (const grant of allGrants(cluster)) {
    append(bySubject, refKey(canonical(grant.subject)), {
      namespace: grant.namespace,
      given: givenBy(grant),
      grantor: describeGrantor(grant),
      role: grant.roleRef ? describeRef(grant.roleRef) : grant.by.title,
      isUnread: Boolean(grant.unread) || grant.assumed?.isWhole === false,
      isBuiltIn: isBuiltInGrant(grant),
    });
  }
  const holders = principalsOf(cluster).principals.map(({ subject, identity }): [string, Holder] => [
    refKey(subject),
    {
      subject,
      groups: identity.groups.filter((name) => subject.kind !== 'Group' || name !== subject.name),
      rights: bySubject.get(refKey(subject)) ?? [],
      isBuiltIn: isBuiltInSubject(cluster, subject) || Boolean(clientOfSubject(cluster, subject)),
    },
  ]);
  const { coverage } = cluster;
  const namespaces = selectNamespaces(cluster, []).selected;
  return {
    holders: new Map(holders),
    namespaces: new Set(namespaces),
    isOfManifests: cluster.snapshot.source.type === 'manifests',
    listed: {
      isClusterWide: coverage.lists('ClusterRoleBinding'),
      isEverywhere: coverage.lists('RoleBinding'),
      namespaces: new Set(namespaces.filter((name) => coverage.lists('RoleBinding', name))),
    },
  };
}
