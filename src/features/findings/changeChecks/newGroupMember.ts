import type { Cluster } from '../../../apiserver/cluster';
import { grantsNaming } from '../../../apiserver/grantLookups';
import { group, user } from '../../../model/subjects';
import { listed } from '../../../model/text';
import { ADMIN_GROUPS } from '../../../model/wellKnown';
import type { ChangeCheck, Finding, FindingRule } from '../check';

const RULE: FindingRule = {
  id: 'change/new-group-member',
  title: 'New member of a Group',
  consequence: 'The member gets whatever is bound to the Group, in any namespace.',
  fix: 'Check what the Group is bound to in the cluster, or try these manifests as a what-if on a snapshot of it.',
};

/** What a member gains by the bindings that were read is a sensitive permission. Manifests may not hold them all. */
function* joined(before: Cluster, after: Cluster): Iterable<Finding> {
  if (!after.serves('Group') || after.snapshot.source.type !== 'manifests') return;
  for (const {
    metadata: { name },
    users = [],
  } of after.all('Group')) {
    const earlier = before.get('Group', name);
    const fresh = users.filter((each) => !earlier?.users?.includes(each));
    const isOfAdmins = ADMIN_GROUPS.includes(name);
    if (!fresh.length || (!isOfAdmins && grantsNaming(after, group(name)).length)) continue;
    yield {
      rule: RULE,
      severity: isOfAdmins ? 'high' : 'medium',
      objects: [group(name), ...fresh.map(user)],
      evidence: `${listed(fresh)} ${fresh.length === 1 ? 'joins' : 'join'} it. ${isOfAdmins ? 'OpenShift or its provider usually binds it to an admin role.' : 'No binding in these manifests names it, so its rights are unknown.'}`,
      facts: fresh,
    };
  }
}

export const newGroupMember: ChangeCheck = { id: 'new-group-member', worst: 'high', compare: joined };
