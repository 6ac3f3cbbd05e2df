import { accessAmong } from '../../apiserver/access';
import type { Cluster } from '../../apiserver/cluster';
import { type Grant, grantsAmong, mayAllow } from '../../apiserver/grant';
import { listerOf } from '../../apiserver/grantLookups';
import { credentialsOf, identityOf, isPerson } from '../../apiserver/identity';
import type { Request } from '../../apiserver/match';
import type { Authenticator, Authorizer, Identity } from '../../apiserver/plugins';
import { canBeNamespaced } from '../../apiserver/resources';
import { applyingIn } from '../../apiserver/subjectIndex';
import { groupBy, uniqueBy } from '../../model/collections';
import { derive, deriveEach } from '../../model/derive';
import { type Assignment, CLOUDS, type Cloud, type CloudAccess } from '../../model/iam';
import { refKey } from '../../model/ref';
import { group, user } from '../../model/subjects';
import { isProviderSubject } from '../rbac/providerPolicy';
import { aliasesOf, cloudAccesses, cloudAccessIn, unreadCloud } from './access';
import {
  AUTHORIZER_NAMES,
  assignedRole,
  assignmentsOf,
  grantsOfAssignment,
  listedAssignments,
  namespacesOf,
  type Spread,
  spreadOfCluster,
  spreadOfRequests,
} from './grants';
import { loggedGrants } from './logged';

/** The providers leave service accounts and the platform's own users to RBAC. */
const logsInWithIam = (name: string): boolean => isPerson(user(name)) && !isProviderSubject(user(name));

export const cloudLogins: Authenticator = {
  // aws-auth can put others into the same groups.
  isSample: true,
  logins: (cluster) => cloudAccesses(cluster).flatMap(({ logins }) => logins),
  impliedGroups: (cluster, subject) =>
    (logsInWithIam(subject.name) ? cloudAccesses(cluster) : []).flatMap((access) =>
      aliasesOf(access, subject.name).flatMap(({ kind, name }) => {
        const [login, another] = access.logins.filter((each) => each.user === name);
        return kind === 'Group' ? name : another ? [] : (login?.groups ?? []);
      }),
    ),
};

const isAmongLogins = (access: CloudAccess, name: string): boolean =>
  access.logins.some(({ user: own, credential }) => name === own || name === credential) ||
  aliasesOf(access, name).length > 0;

function heldBy(access: CloudAccess, { user: name, groups }: Identity): Assignment[] {
  const own = name === undefined ? [] : [user(name)];
  const isAsked = name === undefined || logsInWithIam(name);
  const others = isAsked ? [...(name ? aliasesOf(access, name) : []), ...groups.map(group)] : [];
  return uniqueBy([...own, ...others], refKey).flatMap((subject) => assignmentsOf(access, subject));
}

/** With what a role may allow besides its rules. That is not listed, as it would put every holder in doubt. */
function spelledOut(access: CloudAccess, assignments: Assignment[], spread: Spread): Grant[] {
  const why = 'It is not known which permission the provider asks for here.';
  return assignments.flatMap((assignment) => {
    const [grants, { unsure }] = [grantsOfAssignment(access, assignment, spread), assignedRole(access, assignment)];
    const open = unsure?.length ? grants.map((each) => ({ ...each, rules: [], unread: [], atMost: unsure, why })) : [];
    return [...grants, ...open];
  });
}

function authorizerOf(cloud: Cloud): Authorizer {
  function assigned(cluster: Cluster, identity: Identity, request: Request): Grant[] {
    const access = cloudAccessIn(cluster, cloud);
    const held = access ? spelledOut(access, heldBy(access, identity), spreadOfRequests([request])) : [];
    return applyingIn(held, request.namespace);
  }

  const logged = derive((cluster: Cluster) => {
    const { audit } = cluster.assumptions;
    const isExplained = (name: string, request: Request) =>
      grantsAmong(assigned(cluster, identityOf(cluster, user(name)), request), request).length > 0;
    return audit ? loggedGrants(audit, cloud, isExplained) : [];
  });
  const loggedByUser = derive((cluster: Cluster) => groupBy(logged(cluster), ({ subject }) => subject.name));

  const assignments = derive((cluster: Cluster) => {
    const access = cloudAccessIn(cluster, cloud);
    return access ? listedAssignments(cluster, access) : [];
  });

  /** A review asks about every namespace, so all that does not depend on the namespace is spelled out once. */
  const fixedFor = deriveEach((cluster: Cluster, key: string): Grant[] => {
    const access = cloudAccessIn(cluster, cloud);
    const spread = { namespaces: () => [], apiGroups: JSON.parse(key) };
    return access ? spelledOut(access, assignments(cluster), spread) : [];
  });
  const withPatterns = derive((cluster: Cluster) => assignments(cluster).filter((each) => each.namespacePattern));

  function bearingOn(cluster: Cluster, requests: Request[]): Grant[] {
    const access = cloudAccessIn(cluster, cloud);
    if (!access) return [];
    const spread = spreadOfRequests(requests, () => namespacesOf(cluster));
    const fixed = fixedFor(cluster, JSON.stringify(spread.apiGroups));
    const isPlaced = requests.every((request) => request.namespace || !canBeNamespaced(cluster, request));
    const asked = requests.find(({ namespace }) => namespace)?.namespace;
    return [...(isPlaced ? applyingIn(fixed, asked) : fixed), ...spelledOut(access, withPatterns(cluster), spread)];
  }

  /** Why a user may hold more than its assignments show. */
  function doubtAbout(cluster: Cluster, name: string): string | undefined {
    const access = cloudAccessIn(cluster, cloud);
    if (unreadCloud(cluster) === cloud) return `This was not read${access ? ' in full' : ''}, and it may allow it.`;
    const isUnlisted = access?.notes.some(({ about }) => about === 'noList') && !isAmongLogins(access, name);
    if (isUnlisted) return 'Only some access entries were given, and not the list of all.';
    const isShared = access && aliasesOf(access, name).some((each) => credentialsOf(cluster, each.name).length);
    return isShared ? 'Several IAM principals can log in under this name. Ask about one by its ARN.' : undefined;
  }

  return {
    ...AUTHORIZER_NAMES[cloud],
    ...listerOf((cluster) => {
      const [access, spread] = [cloudAccessIn(cluster, cloud), spreadOfCluster(cluster)];
      const given = access ? assignments(cluster).flatMap((each) => grantsOfAssignment(access, each, spread)) : [];
      return [...given, ...logged(cluster)];
    }),
    authorize(cluster, caller, request) {
      if (!cloudAccessIn(cluster, cloud) && unreadCloud(cluster) !== cloud) return undefined;
      const { user: name = '', without } = caller;
      const held = [
        ...assigned(cluster, caller, request),
        ...applyingIn(loggedByUser(cluster).get(name) ?? [], request.namespace),
      ].filter(({ source }) => !without || source !== without);
      const grants = grantsAmong(held, request);
      if (grants.length) return { decision: 'allow', grants };
      const unread = held.filter((each) => mayAllow(each, request));
      if (unread.length) return { decision: 'unknown', unread };
      if (!name || !logsInWithIam(name)) return undefined;
      const why = doubtAbout(cluster, name);
      return why
        ? { decision: 'unknown', verdict: { allowed: undefined, why }, isUnread: true }
        : { decision: 'noOpinion', verdict: { allowed: false, why: 'Nothing in the IAM files grants it.' } };
    },
    accessTo(cluster, requests) {
      return accessAmong(cluster, [...bearingOn(cluster, requests), ...logged(cluster)], requests);
    },
  };
}

/** Each only allows, and adds to RBAC. */
export const cloudAuthorizers: Authorizer[] = CLOUDS.map(authorizerOf);
