import { narrowingOf } from '../../advice/narrowGrant';
import type { Cluster } from '../../apiserver/cluster';
import { describeScope, describeTarget, type Request } from '../../apiserver/match';
import type { ChangeSet, Fix } from '../../model/changeSet';
import { groupBy, present, unique } from '../../model/collections';
import { describeRef, isSameRef, type Ref, refKey, refOf } from '../../model/ref';
import { canonical } from '../../model/subjects';
import { count, listed } from '../../model/text';
import { bindingGrants } from '../../plugins/rbac/authorizer';
import { bindingTo, freshName, roleNamed, withRules } from '../../plugins/rbac/edits';
import { describeAbility, exposuresOf } from '../../sensitive/exposures';
import { rulesFor } from '../usage/needs/smallerRole';
import type { Lack } from './diagnosis';

const byNamespace = (permissions: Request[]) => groupBy(permissions, ({ namespace }) => namespace);

/** "list and watch pods in shop", or a count where that would be long. */
export function describePermissions(permissions: Request[]): string {
  const distinct = (of: (each: Request) => string | undefined) => unique(permissions.flatMap((each) => of(each) ?? []));
  const [verbs, targets, names] = [
    distinct(({ verb }) => verb),
    distinct(describeTarget),
    distinct(({ name }) => name),
  ];
  const scopes = unique(permissions.map(({ namespace }) => describeScope(namespace)));
  const where = permissions.every(({ path }) => path) ? '' : ` ${listed(scopes)}`;
  return targets.length > 1
    ? `use ${count(permissions.length, 'permission')} on ${listed(targets)}${where}`
    : `${listed(verbs, 8)} ${targets[0]}${names.length ? ` named ${listed(names)}` : ''}${where}`;
}

/** Often the real mistake is a pod that does not name the account which was made for it. */
const sharingOf = ({ kind, name, namespace }: Ref): string | false =>
  kind === 'ServiceAccount' &&
  name === 'default' &&
  `Every pod in ${namespace} that names no account runs as this one, and gets the permission too. If the pod has an account of its own, set its serviceAccountName instead.`;

function cautionOf(cluster: Cluster, { subject, permissions }: Lack): string {
  const abilities = [...byNamespace(permissions)].flatMap(([namespace, same]) =>
    exposuresOf(cluster, { rules: rulesFor(same), namespace }).map(describeAbility),
  );
  const sensitive =
    abilities.length > 0 &&
    `Take care: this lets ${describeRef(subject)} ${listed(unique(abilities))}, so the refusal may be intended.`;
  return [sensitive, sharingOf(subject)].filter(present).join(' ');
}

/** A role and a binding of its own in each namespace, so that no other subject or namespace gains anything. */
export function granting(cluster: Cluster, lack: Lack, note = ''): Omit<ChangeSet, 'title'> {
  const { subject, permissions } = lack;
  const edits = [...byNamespace(permissions)].flatMap(([namespace, same]) => {
    const rules = rulesFor(same);
    const name = freshName(cluster, subject.name, 'access', [refKey(subject), namespace, rules]);
    // A Role cannot hold URLs, which whoever binds a ClusterRole in a namespace must still hold there.
    const role = roleNamed(name, same.some(({ path }) => path) ? undefined : namespace, rules);
    return [{ after: role }, { after: bindingTo(refOf(role), namespace, [subject]) }];
  });
  return { text: [note, cautionOf(cluster, lack)].filter(Boolean).join(' ') || undefined, edits };
}

export const grantFix = (cluster: Cluster, id: string, lack: Lack, note?: string): Fix => ({
  id,
  title: `Allow ${describeRef(lack.subject)} to ${describePermissions(lack.permissions)}`,
  make: () => granting(cluster, lack, note),
});

/** Where the subject alone holds a role in just that scope, the rule can go into it. */
export function ownRoleFixes(cluster: Cluster, lack: Lack): Fix[] {
  const { subject, permissions } = lack;
  const own = bindingGrants
    .inScope(cluster, permissions[0]?.namespace)
    .filter((grant) => isSameRef(canonical(grant.subject), subject))
    .flatMap(({ source }) => narrowingOf(cluster, source, [subject]) ?? [])
    .filter(({ isInPlace }) => isInPlace);
  const { role } = own[0] ?? {};
  if (!role) return [];
  const make = () => ({
    text: `Whoever is bound to this role later gets the rule too. ${cautionOf(cluster, lack)}`.trim(),
    edits: [withRules(role, [...(role.rules ?? []), ...rulesFor(permissions)])],
  });
  return [{ id: 'own-role', title: `Add the rule to ${describeRef(refOf(role))}, which nobody else holds`, make }];
}
