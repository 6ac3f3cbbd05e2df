import type { Cluster } from '../../apiserver/cluster';
import { describeGrantor, type Grant, sourceRefs } from '../../apiserver/grant';
import { grantsAnywhere, grantsIn, grantsOf } from '../../apiserver/grantLookups';
import { allows, canCarryName, matchesAnyName, namesOf, type Request } from '../../apiserver/match';
import type { Identity } from '../../apiserver/plugins';
import { canBeNamespaced } from '../../apiserver/resources';
import { present, sortBy, unique, uniqueBy } from '../../model/collections';
import { consultApart } from '../../model/gaps';
import type { Rule } from '../../model/objects';
import { describeRef, type Ref, ref } from '../../model/ref';
import { accountOfUser, canonical, user, userNameOf } from '../../model/subjects';
import { listed } from '../../model/text';
import type { Cell } from '../../model/view';
import { isBindingGrant } from '../../plugins/rbac/authorizer';

// The grants that would allow a refused request if one thing about them were different.

const MOST = { ofASort: 2, inAll: 5 };

const spelledResource = ({ resource, subresource }: Request) => `${resource}${subresource ? `/${subresource}` : ''}`;
const describeGroup = (group = '') => (group ? `API group ${group}` : 'the core API group ("")');
const roleOf = (grant: Grant) => (grant.roleRef ? describeRef(grant.roleRef) : describeGrantor(grant));
const stem = (word: string) => word.toLowerCase().replace(/(ies|es|s|y|e)$/, '');

/** The values of a rule's field with which it would allow the request. */
const valuesAllowing = (rules: Rule[], field: keyof Rule, changed: (value: string) => Request) =>
  unique(rules.flatMap((rule) => (rule[field] ?? []).filter((value) => allows(rule, changed(value)))));

function otherNames({ rules }: Grant, request: Request): string | undefined {
  const names = unique(rules.flatMap((rule) => (matchesAnyName(rule, request) && namesOf(rule)) || []));
  if (!names.length) return undefined;
  const limited = `has ${request.verb} on ${spelledResource(request)}, but only for ${listed(names)}`;
  if (request.name) return `${limited}, not for ${request.name}`;
  if (!canCarryName(request)) return `${limited}. A create carries no name, so resourceNames never allow one`;
  return ['list', 'watch'].includes(request.verb)
    ? `${limited}. With resourceNames, a ${request.verb} must select one of them by metadata.name`
    : limited;
}

function otherVerbs({ rules }: Grant, request: Request): string | undefined {
  const verbs = valuesAllowing(rules, 'verbs', (verb) => ({ ...request, verb }));
  return verbs.length
    ? `has ${listed(verbs, 7)}, but not ${request.verb}, on ${request.path ?? spelledResource(request)}`
    : undefined;
}

function otherGroups({ rules }: Grant, request: Request): string | undefined {
  const naming = rules.filter(({ resources }) => resources?.includes(spelledResource(request)));
  const groups = valuesAllowing(naming, 'apiGroups', (group) => ({ ...request, group }));
  return groups.length
    ? `has ${request.verb} on ${spelledResource(request)} in ${listed(groups.map(describeGroup))}, but the request is for ${describeGroup(request.group)}`
    : undefined;
}

function otherResources({ rules }: Grant, request: Request): string | undefined {
  const { verb, resource = '', subresource } = request;
  const alike = valuesAllowing(rules, 'resources', (spelled) => ({
    ...request,
    resource: spelled,
    subresource: undefined,
  })).filter((spelled) => {
    const [own = '', part] = spelled.split('/');
    return stem(own) === stem(resource) && (!part || stem(part) === stem(subresource ?? '') || part === '*');
  });
  if (!alike.length) return undefined;
  const why = alike.includes(resource)
    ? 'A subresource needs a rule of its own'
    : 'A rule must spell it exactly so, and * works only for a whole resource';
  return `has ${verb} on ${listed(alike)}, but not on ${spelledResource(request)}. ${why}`;
}

interface Near {
  grant: Grant;
  text: string;
}

function missingRoles(cluster: Cluster, held: Grant[]): Near[] {
  return held
    .filter(isBindingGrant)
    .filter(({ role, roleRef }) => !role && cluster.lacks(roleRef))
    .map((grant) => {
      const { roleRef, namespace } = grant;
      const other =
        roleRef.kind === 'Role' ? ref('ClusterRole', roleRef.name) : namespace && ref('Role', roleRef.name, namespace);
      const meant =
        other && cluster.find(other) ? ` ${describeRef(other)} does, so roleRef may have the wrong kind.` : '';
      return { grant, text: `${describeGrantor(grant)} refers to ${roleOf(grant)}, which does not exist.${meant}` };
    });
}

/** Whether a subject is the caller but for its kind, its namespace, upper case or a prefix such as oidc:. */
function resembles(subject: Ref, name: string): boolean {
  const own = accountOfUser(name);
  const [theirs, mine] = [userNameOf(canonical(subject)).toLowerCase(), name.toLowerCase()];
  if (
    subject.kind === 'Group' &&
    theirs.startsWith('system:serviceaccounts:') &&
    !theirs.includes(`:${own?.namespace}:`)
  )
    return false;
  const last = (whole: string) => whole.split(/[:#/]/).at(-1);
  const isOfOtherAccount = own && canonical(subject).kind === 'ServiceAccount' && own.name === 'default';
  return theirs === mine || (last(theirs) === last(mine) && !isOfOtherAccount);
}

function otherSubjects(cluster: Cluster, identity: Identity, request: Request, held: Grant[]): Near[] {
  const { user: name } = identity;
  if (!name) return [];
  const caller = describeRef(canonical(user(name)));
  return grantsIn(cluster, request.namespace)
    .filter((grant) => resembles(grant.subject, name) && !held.includes(grant))
    .filter(({ rules }) => rules.some((rule) => allows(rule, request)))
    .map((grant) => ({
      grant,
      text: `${describeGrantor(grant)} allows it, but for ${describeRef(grant.subject)}, not for ${caller}.`,
    }));
}

function otherNamespaces(cluster: Cluster, identity: Identity, request: Request): Near[] {
  const elsewhere = grantsAnywhere(cluster, identity).filter(
    ({ namespace, rules }) =>
      namespace && namespace !== request.namespace && rules.some((rule) => allows(rule, request)),
  );
  const [grant] = sortBy(elsewhere, ({ namespace = '' }) => namespace);
  if (!grant) return [];
  const others = unique(elsewhere.map(({ namespace }) => namespace ?? '')).filter((each) => each !== grant.namespace);
  const gives = `${describeGrantor(grant)} gives ${roleOf(grant)}, which allows it`;
  if (!canBeNamespaced(cluster, request))
    return [
      {
        grant,
        text: `${gives}, but ${request.path ? 'a URL is' : `${request.resource} are`} in no namespace. That takes a ClusterRoleBinding.`,
      },
    ];
  const also = others.length ? ` It is allowed in ${listed(others.sort())} too.` : '';
  const asked = request.namespace ? `not in ${request.namespace}` : 'and the request is for all namespaces';
  return [{ grant, text: `${gives}, but only in ${grant.namespace}, ${asked}.${also}` }];
}

function nearGrants(cluster: Cluster, identity: Identity, request: Request): Cell[] {
  const held = grantsOf(cluster, identity, request.namespace);
  const byRule = (differs: (grant: Grant, request: Request) => string | undefined) =>
    held.flatMap((grant) => {
      const text = differs(grant, request);
      return text ? { grant, text: `${roleOf(grant)} ${text}.` } : [];
    });
  const sorts = [
    otherSubjects(cluster, identity, request, held),
    missingRoles(cluster, held),
    ...(request.path === undefined ? [otherNames, otherGroups, otherResources, otherVerbs] : [otherVerbs]).map(byRule),
    otherNamespaces(cluster, identity, request),
  ];
  return sorts
    .flatMap((found) => uniqueBy(found, ({ text }) => text).slice(0, MOST.ofASort))
    .slice(0, MOST.inAll)
    .map(({ grant, text }) => ({
      text,
      mentions: [...sourceRefs([grant]), grant.roleRef && cluster.find(grant.roleRef) && grant.roleRef].filter(present),
    }));
}

/** What nearly allows a request that no grant does, the likeliest mistake first. It is advice, so it adds no gap. */
export const nearMissesOf = (cluster: Cluster, identity: Identity, request: Request): Cell[] =>
  consultApart(() => nearGrants(cluster, identity, request)).value;
