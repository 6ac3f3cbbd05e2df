import type { QueryContext } from '../../answers/context';
import { defineQuestion } from '../../answers/question';
import { Table } from '../../answers/table';
import type { Cluster } from '../../apiserver/cluster';
import { covers, permissionsOf } from '../../apiserver/permissions';
import type { AuditSummary } from '../../model/audit';
import { callersByUser } from '../../model/audit';
import type { Fix } from '../../model/changeSet';
import { present } from '../../model/collections';
import { InputError } from '../../model/errors';
import { describeRef } from '../../model/ref';
import { canonical, user } from '../../model/subjects';
import { AS_PARAM, callerWarnings } from './caller';
import { logCaption, requireAudit } from './log';
import type { SmallerRole } from './needs/smallerRole';
import { smallerRoleOf } from './needs/smallerRole';
import { refusalsOf } from './refusals';
import { keptRights, omissionsOf, smallerRoleYaml, swapOf } from './roleText';

/** What it used; and where it is still refused something, that too. One that was only refused has just the second. */
function smallerRoles(
  cluster: Cluster,
  audit: AuditSummary,
  as: string,
): { id: string; title: string; role: SmallerRole }[] {
  const [subject, callers = []] = [canonical(user(as)), callersByUser(audit).get(as)];
  const refused = refusalsOf(cluster, callers).flatMap(({ request: { namespace }, rules }) =>
    permissionsOf(rules).map((each) => ({ ...each, namespace })),
  );
  const used = smallerRoleOf(cluster, audit, subject);
  return [
    callers.length > 0 &&
      (!refused.length || used.scopes.length > 0) && {
        id: 'used',
        title: `Give ${describeRef(subject)} only what it used`,
        role: used,
      },
    refused.length > 0 && {
      id: 'refused',
      title: `Give ${describeRef(subject)} what it ${used.scopes.length ? 'used and what it ' : ''}was refused`,
      role: smallerRoleOf(cluster, audit, subject, refused),
    },
  ].filter(present);
}

function takesAnything({ scopes, replaced, inherited }: SmallerRole): boolean {
  const keptIn = (namespace: string | undefined) =>
    scopes.flatMap((each) =>
      each.namespace && each.namespace !== namespace ? [] : each.parts.flatMap(({ rules }) => rules),
    );
  return [...replaced, ...inherited].some(
    ({ namespace, rules, unread }) => unread || permissionsOf(rules).some((each) => !covers(keptIn(namespace), each)),
  );
}

/** None for a user that the log does not show, since an empty role would pass for what it needs. */
export function smallerRoleFixes(cluster: Cluster, as: string): Fix[] {
  const { audit } = cluster.assumptions;
  return audit
    ? smallerRoles(cluster, audit, as)
        .filter(({ id, role }) => id !== 'used' || takesAnything(role))
        .map(({ id, title, role }) => ({
          id,
          title,
          make: () => swapOf(cluster, audit, role),
        }))
    : [];
}

export function requireCaller(context: QueryContext, as: string | undefined): string {
  const audit = requireAudit(context);
  if (!as) throw new InputError('Name the user or service account that the smaller role is for.');
  if (callersByUser(audit).has(as)) return as;
  throw new InputError(
    callerWarnings(context.cluster, audit, as)
      .map(({ text }) => text)
      .join(' '),
  );
}

/** New roles and bindings that give one user what the log shows that it needs. */
export const smallerRole = defineQuestion({
  params: { as: AS_PARAM },
  answer(context, { as }) {
    const [{ cluster }, audit] = [context, requireAudit(context)];
    const [{ role }] = smallerRoles(cluster, audit, requireCaller(context, as)) as [
      { id: string; title: string; role: SmallerRole },
    ];
    const warnings = omissionsOf(role).map((text) => ({ text }));
    return {
      caption: logCaption(context, `A smaller role for ${describeRef(role.subject)}`, [], warnings),
      kept: new Table('What it also keeps', keptRights(role), [
        { id: 'permission', title: 'Permission', cell: ({ rights, why }) => ({ text: rights, sub: why }) },
      ]),
      yaml: smallerRoleYaml(cluster, audit, role),
    };
  },
});
