import { ASKED_WITHIN, SERVED_SUBRESOURCES } from '../../../apiserver/askedWithin';
import { COMMON_VERBS } from '../../../apiserver/knownResources';
import type { Permission } from '../../../apiserver/permissions';

/** Why a right can be needed though no event shows it. */
export const EVENTLESS = {
  apply: 'An apply that creates its object is logged as a patch, and needs create too.',
  'perhaps-apply': 'This log does not tell whether a patch created its object, which needs create too.',
  informer: 'An informer lists before it watches, and a log that starts later shows only the watch.',
  granting: 'Writing a role or a binding needs every permission that it grants, or else bind or escalate.',
  owners: 'Setting owner references can need update on the owner’s finalizers, and changing them needs delete.',
  exec: 'A client opens exec, attach and port-forward with get or create, and newer servers ask for both.',
  admission: 'An admission plugin checks it during another request.',
  delegated: 'A kubelet or another server checks it with a SubjectAccessReview.',
  unserved: 'No request is known to go to this subresource, so a server may check it with a SubjectAccessReview.',
  parameters: 'Writing an admission policy or its binding needs permission to read its parameters.',
  impersonation: 'This log does not tell which kind of impersonation allowed a request.',
};

export type Eventless = keyof typeof EVENTLESS;

const API_URL = /^\/(apis?|openapi|version|healthz|livez|readyz)?(\/|\*|$)/;
const HTTP_VERBS = [...COMMON_VERBS, '*'];

/** Set where a rule spells out a right whose use writes no event. A wildcard that merely includes one does not. */
export function whyEventless({ verb, resource, subresource, path }: Permission): Eventless | undefined {
  if (path !== undefined) return path === '*' || API_URL.test(path) ? undefined : 'delegated';
  if (verb === 'bind' || verb === 'escalate') return 'granting';
  if (verb.startsWith('impersonate')) return undefined;
  if (!HTTP_VERBS.includes(verb) || resource === 'signers') return 'admission';
  if (verb === '*' && (resource === 'securitycontextconstraints' || resource === 'podsecuritypolicies'))
    return 'admission';
  if (subresource === 'finalizers') return 'owners';
  if (!subresource || subresource === '*' || resource === 'userextras') return undefined;
  if ((resource === 'nodes' && subresource !== 'status') || subresource === 'metrics') return 'delegated';
  if (ASKED_WITHIN.some((each) => each.resource === resource && each.subresources.includes(subresource)))
    return 'admission';
  return SERVED_SUBRESOURCES.includes(subresource) ? undefined : 'unserved';
}
