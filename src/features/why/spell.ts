import type { Rule } from '../../model/objects';
import { RBAC_GROUP } from '../../model/wellKnown';
import type { Refusal, Repeated, RequestRefusal, Target } from './refusal';

// A refusal in the server's words again, which `readRefusals` reads back. Hidden names and fixes are passed on so.

const quoted = (text: string) => `"${text.replaceAll('\\', '\\\\')}"`;
const listOf = (values: string[]) => `[${values.map(quoted).join(' ')}]`;

function spellRule({ apiGroups, resources, resourceNames, nonResourceURLs, verbs }: Rule): string {
  const fields = {
    APIGroups: apiGroups,
    Resources: resources,
    ResourceNames: resourceNames,
    NonResourceURLs: nonResourceURLs,
    Verbs: verbs,
  };
  const spelled = Object.entries(fields).flatMap(([field, values]) => (values ? `${field}:${listOf(values)}` : []));
  return `{${spelled.join(', ')}}`;
}

function spellRequest(refusal: RequestRefusal): string[] {
  const { user, request, names, isInformer, missingRoles, scopes, isOverruled } = refusal;
  const { verb, group, resource, subresource, namespace, path } = request;
  if (path !== undefined) return [`User ${quoted(user)} cannot ${verb} path "${path}"`];
  const asked = [
    `User ${quoted(user)} cannot ${verb} resource "${resource}${subresource ? `/${subresource}` : ''}"`,
    group === undefined ? '' : ` in API group "${group}"`,
    namespace ? ` in the namespace "${namespace}"` : ' at the cluster scope',
  ].join('');
  const missing = missingRoles.map(({ kind, name }) => `${kind.toLowerCase()}.${RBAC_GROUP} "${name}" not found`);
  const reason = scopes
    ? `: scopes [${scopes.join(' ')}] prevent this action`
    : isOverruled
      ? ': [denied by the provider]'
      : missing.length
        ? `: RBAC: [${missing.join(', ')}]`
        : '';
  return (names.length ? names.map((name) => ` ${quoted(name)}`) : ['']).map(
    (name) => `${isInformer ? 'Failed to watch: ' : ''}${resource}${name} is forbidden: ${asked}${reason}`,
  );
}

const lead = (target: Target | undefined) =>
  target ? `${target.kind?.toLowerCase() ?? 'object'}s ${quoted(target.name)} is forbidden: ` : '';

function spellOther(refusal: Exclude<Refusal, RequestRefusal>): string {
  switch (refusal.form) {
    case 'escalation': {
      const { kind, name, user, groups, rules, isCut } = refusal;
      const object = name ? `${kind?.toLowerCase() ?? 'object'}s.${RBAC_GROUP} ${quoted(name)} is forbidden: ` : '';
      return `${object}user ${quoted(user)} (groups=${listOf(groups)}) is attempting to grant RBAC permissions not currently held: ${rules.map(spellRule).join(' ')}${isCut ? ' …' : ''}`;
    }
    case 'podSecurity': {
      const { target, isWarning, level, version, containers } = refusal;
      const named = refusal.reason ? `: ${NO_REASON} (containers ${containers.map(quoted).join(', ')})` : '';
      return `${lead(target)}${isWarning ? 'would violate' : 'violates'} PodSecurity "${level}:${version}"${named}`;
    }
    case 'scc':
      return `${refusal.isExec ? 'the pod exceeds your permissions: ' : ''}${lead(refusal.target)}unable to validate against any security context constraint`;
    case 'policy':
      return `${lead(refusal.target)}ValidatingAdmissionPolicy '${refusal.policy}'${refusal.binding ? ` with binding '${refusal.binding}'` : ''} denied request: ${NO_REASON}`;
    case 'webhook':
      return refusal.isUnreachable
        ? `${lead(refusal.target)}failed calling webhook "${refusal.webhook}": ${NO_REASON}`
        : `${lead(refusal.target)}admission webhook "${refusal.webhook}" denied the request: ${NO_REASON}`;
    case 'seedInUse':
      return `cannot delete seed ${refusal.seed} since it is still used by shoot(s)`;
    case 'unread':
      return `it is forbidden: ${refusal.isCut ? 'User' : NO_REASON}`;
  }
}

/** Stands where a refuser's own words were. */
export const NO_REASON = 'reason not kept';

function linesOf({ refusal, times }: Repeated): string[] {
  const lines =
    refusal.form === 'request'
      ? spellRequest(refusal)
      : [
          `${'namespace' in refusal && refusal.namespace ? `namespace=${refusal.namespace} ` : ''}${spellOther(refusal)}`,
        ];
  const ofFirst = times - lines.length + 1;
  return lines.map((line, index) => (!index && ofFirst > 1 ? `(x${ofFirst} over time) ${line}` : line));
}

export const spellRefusals = (all: Repeated[]): string => all.flatMap(linesOf).join('\n');
