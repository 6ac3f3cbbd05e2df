import type { Cluster } from '../../../apiserver/cluster';
import { grantsNaming } from '../../../apiserver/grantLookups';
import { isPerson, listedGroups } from '../../../apiserver/identity';
import type { Principal } from '../../../apiserver/principals';
import { exemptionOf } from '../../../plugins/podSecurity/serverDefaults';

/**
 * The same for people whom no rule tells apart: they have the same groups, and nothing names them. So whatever one of
 * them can do, all can. None for anyone else.
 */
export function likenessOf(cluster: Cluster, { subject, identity }: Principal): string | undefined {
  // A cloud's IAM goes by a login's own name.
  if (!isPerson(subject) || identity.user !== subject.name || cluster.snapshot.iam) return undefined;
  if (grantsNaming(cluster, subject).length || exemptionOf(cluster, { caller: identity })) return undefined;
  return JSON.stringify([identity.groups, listedGroups(cluster, subject).length]);
}
