import { rulesWithout } from '../../../advice/narrowRules';
import type { Cluster } from '../../../apiserver/cluster';
import type { Request } from '../../../apiserver/match';
import { EVERYTHING } from '../../../apiserver/match';
import type { Permission } from '../../../apiserver/permissions';
import { covers, permissionsOf } from '../../../apiserver/permissions';
import type { Fix } from '../../../model/changeSet';
import { type Binding, isBinding, type Rule } from '../../../model/objects';
import { describeRef, type Ref, refKey } from '../../../model/ref';
import { rulesOf } from '../../../plugins/rbac/aggregation';
import { roleOf, roleRefOf } from '../../../plugins/rbac/bindings';
import { bindingTo, freshName, withoutSubjects } from '../../../plugins/rbac/edits';
import { SENSITIVE } from '../../../sensitive/direct';
import { exposuresOfPermission, sensitiveMatches } from '../../../sensitive/exposures';
import { pathWith } from '../../paths/search/firstSteps';
import { gainedGrant } from '../../paths/search/step';
import type { Finding } from '../check';
import { holderAt, removal, takingOut, usedOnly } from './grants';

/** No fix where it could become cluster-admin from there. */
function ownNamespaceOnly(cluster: Cluster, binding: Binding, subject: Ref): Fix[] {
  const [{ namespace }, role] = [subject, roleOf(cluster, binding)];
  if (!namespace || !role || pathWith(cluster, gainedGrant(subject, namespace, rulesOf(cluster, role)))) return [];
  function make() {
    const name = freshName(cluster, binding.metadata.name, 'limited', refKey(subject));
    const limited = bindingTo(roleRefOf(binding), namespace, [subject], name);
    return { edits: [{ after: limited }, withoutSubjects(binding, [subject])] };
  }
  return [{ id: 'namespace', title: `Limit ${describeRef(subject)} to its own namespace`, make }];
}

/** Each round uncovers what the last one's wildcards hid. */
function sensitiveRequests(cluster: Cluster, rules: Rule[], namespace: string | undefined): Request[] {
  const taken: Request[] = [];
  for (let left = rules, round = 0; round < 5; round++) {
    const found = sensitiveMatches(cluster, left, namespace).flatMap(({ permission }) => permission.requests);
    if (!found.length) break;
    taken.push(...found);
    left = rulesWithout(cluster, left, found, Boolean(namespace));
  }
  return taken;
}

export function dangerousGrantFixes(cluster: Cluster, { rule, objects: [source, subject] }: Finding): Fix[] {
  const holder = holderAt(cluster, source);
  if (!holder || !subject) return [];
  const last = [...usedOnly(cluster, [subject]), ...removal([holder], [subject])];
  const role = isBinding(holder) && roleOf(cluster, holder);
  if (!role) return last;
  const [rules, { namespace }] = [rulesOf(cluster, role), holder.metadata];
  const isSensitive = (each: Permission) => exposuresOfPermission(cluster, { ...each, namespace }).length > 0;
  const keepsSome = !covers(rules, EVERYTHING) && !permissionsOf(rules).every(isSensitive);
  if (rule.id === 'admin-account') return [...ownNamespaceOnly(cluster, holder, subject), ...last];
  if (!keepsSome) return last;
  const narrower =
    rule.id === 'impersonates-masters'
      ? takingOut(
          cluster,
          holder,
          [subject],
          'the right to impersonate groups',
          () => SENSITIVE.impersonateGroups.requests,
        )
      : takingOut(cluster, holder, [subject], 'the sensitive rights', (all) =>
          sensitiveRequests(cluster, all, namespace),
        );
  return [...narrower, ...last];
}
