import { ASKED_WITHIN } from '../../../apiserver/askedWithin';
import type { Outcome } from '../../../apiserver/chain';
import { decide } from '../../../apiserver/chain';
import type { Cluster } from '../../../apiserver/cluster';
import type { Request } from '../../../apiserver/match';
import { permissionsGiven, permissionsOf } from '../../../apiserver/permissions';
import { workloadsRunningAs } from '../../../apiserver/workloads';
import type { LoggedCaller, LoggedRequest } from '../../../model/audit';
import { present, unique } from '../../../model/collections';
import { deriveEach } from '../../../model/derive';
import { consultApart } from '../../../model/gaps';
import type { Role } from '../../../model/objects';
import { type Ref, refOf } from '../../../model/ref';
import { RBAC_GROUP } from '../../../model/wellKnown';
import { admissionOf, runningSccs } from '../../../plugins/openshift/admission/workloadAdmission';
import { useOfScc } from '../../../plugins/openshift/grants';
import { rulesOf } from '../../../plugins/rbac/aggregation';
import { bindingGrants } from '../../../plugins/rbac/authorizer';
import { roleOf, roleRefOf } from '../../../plugins/rbac/bindings';
import { identityOfCaller, requestOf } from './callers';
import type { Eventless } from './eventless';
import { parameterReads } from './parameters';

/** A right that a caller needed, or may have. */
export interface Need {
  request: Request;
  /** What shows it. A pod's SCC has no request. */
  logged?: LoggedRequest;
  /** Set where it wrote no event of its own. */
  because?: Eventless;
  /** Nothing shows that it was needed, only that it can have been. */
  isPossible?: true;
  /** These, together, would do as well. */
  instead?: Request[];
}

/** It was for some name, and nothing tells which. */
export const lacksName = ({ request, logged }: Need): boolean =>
  Boolean(logged?.hasOtherNames) ||
  (!request.name && (request.verb === 'use' || request.resource === 'uids' || request.resource === 'userextras'));

export interface Needs {
  needs: Need[];
  /** Writes of roles and bindings that are not in the snapshot, so that any right can have been needed. */
  unexplained: LoggedRequest[];
}

type Holds = (request: Request) => Outcome;

const WRITES = ['create', 'update', 'patch'];
const GRANTING = {
  roles: 'Role',
  clusterroles: 'ClusterRole',
  rolebindings: 'RoleBinding',
  clusterrolebindings: 'ClusterRoleBinding',
} as const;

const isRbacWrite = ({ verb, group, resource = '', subresource }: LoggedRequest) =>
  group === RBAC_GROUP && WRITES.includes(verb) && !subresource && Object.hasOwn(GRANTING, resource);

/** The server lets nobody grant what they do not hold, unless they may bind or escalate. None where the object is gone. */
function forGranting(cluster: Cluster, logged: LoggedRequest, holds: Holds): Need[] | undefined {
  const { name = '', namespace, resource = '' } = logged;
  const written = cluster.get(GRANTING[resource as keyof typeof GRANTING], name, namespace);
  if (!written) return undefined;
  const isBinding = 'roleRef' in written;
  const role: Role | undefined = isBinding ? roleOf(cluster, written) : written;
  const target = isBinding ? roleRefOf(written) : refOf(written);
  const special: Request = {
    verb: isBinding ? 'bind' : 'escalate',
    group: RBAC_GROUP,
    resource: target.kind === 'Role' ? 'roles' : 'clusterroles',
    namespace,
    name: isBinding ? target.name : requestOf(logged).name,
  };
  const granted =
    role && (isBinding || !role.aggregationRule)
      ? permissionsOf(rulesOf(cluster, role)).map((each) => ({ ...each, namespace }))
      : undefined;
  const need = { logged, because: 'granting' as const };
  if (granted && (granted.every((each) => holds(each) !== 'no') || holds(special) !== 'yes'))
    return granted.map((request) => ({ ...need, request, instead: [special] }));
  return holds(special) === 'yes' ? [{ ...need, request: special, instead: granted }] : undefined;
}

function forUnknownGranting(logged: LoggedRequest): Need[] {
  const { namespace, resource = '' } = logged;
  const isBinding = resource.endsWith('bindings');
  return (isBinding ? ['clusterroles', ...(namespace ? ['roles'] : [])] : [resource]).map((each) => ({
    request: { verb: isBinding ? 'bind' : 'escalate', group: RBAC_GROUP, resource: each, namespace },
    logged,
    because: 'granting',
    isPossible: true,
  }));
}

const SIGNING: Record<string, string | undefined> = {
  'certificatesigningrequests/approval': 'approve',
  'certificatesigningrequests/status': 'sign',
  'clustertrustbundles/': 'attest',
};

/** From this release on, a WebSocket's get on exec, attach and portforward also takes create. */
const CREATES_STREAMS = 35;

/** Asked only of writes with some content, which the log does not keep. */
function askedWithin(cluster: Cluster, { verb, group, resource = '', subresource, namespace }: Request): Request[] {
  const row =
    WRITES.includes(verb) && ASKED_WITHIN.find((each) => each.group === group && each.within.includes(resource));
  if (!row || (resource.startsWith('endpoint') && !cluster.isOpenShift)) return [];
  const isAsked =
    resource === 'resourceclaims'
      ? subresource === 'status'
      : !['status', 'details', 'approval'].includes(subresource ?? '');
  return (isAsked ? row.verbs : []).flatMap((each) =>
    row.subresources.map((asked) => ({ verb: each, group, resource: row.resource, subresource: asked, namespace })),
  );
}

/** Whether a server is known to let a WebSocket through on get alone. */
export const streamsOnGet = ({ minor }: Cluster): boolean => minor !== undefined && minor < CREATES_STREAMS;

/** What goes with a request, as far as the caller holds it. */
function companionsOf(cluster: Cluster, logged: LoggedRequest, isCreator: boolean, signers: () => string[]): Need[] {
  const request = requestOf(logged);
  const { verb, group, resource, subresource = '', namespace } = request;
  const possible = (because: Eventless, changes: Partial<Request>): Need => ({
    request: { ...request, ...changes },
    logged,
    because,
    isPossible: true,
  });
  const signing = WRITES.includes(verb) && SIGNING[`${resource}/${subresource}`];
  const hasOwners = cluster.isOpenShift && resource !== undefined && !subresource && !verb.startsWith('impersonate');
  const isStream = resource === 'pods' && ['exec', 'attach', 'portforward'].includes(subresource);
  return [
    verb === 'watch' && { request: { ...request, verb: 'list' }, logged, because: 'informer' as const },
    logged.created === 'perhaps' && possible('perhaps-apply', { verb: 'create' }),
    isStream && verb === 'create' && possible('exec', { verb: 'get' }),
    isStream &&
      verb === 'get' &&
      ((cluster.minor ?? 0) >= CREATES_STREAMS
        ? { request: { ...request, verb: 'create' }, logged, because: 'exec' as const }
        : possible('exec', { verb: 'create' })),
    ...askedWithin(cluster, request).map((each) => possible('admission', { ...each, name: undefined })),
    ...(WRITES.includes(verb) ? parameterReads(cluster, logged) : []).map((each) => possible('parameters', each)),
    ...(signing
      ? [undefined, ...signers()].map((name) =>
          possible('admission', { verb: signing, group, resource: 'signers', subresource: undefined, name }),
        )
      : []),
    hasOwners && (verb === 'update' || verb === 'patch') && possible('owners', { verb: 'delete' }),
    hasOwners && isCreator && verb === 'watch' && possible('owners', { verb: 'update', subresource: 'finalizers' }),
    // Admission also counts the SCCs of whoever creates a pod, or enters one.
    cluster.hasSccs &&
      resource === 'pods' &&
      (subresource ? isStream && subresource !== 'portforward' : verb === 'create') &&
      possible('admission', { subresource: undefined, ...useOfScc(), name: undefined, namespace }),
  ].filter(present);
}

export const needsOf = deriveEach((cluster: Cluster, caller: LoggedCaller): Needs => {
  const identity = identityOfCaller(cluster, caller);
  const holds: Holds = (request) => decide(cluster, identity, request).asRead;
  const isHeld = ({ request, isPossible }: Need) => (isPossible ? holds(request) === 'yes' : holds(request) !== 'no');
  const signers = () =>
    unique(
      bindingGrants
        .heldIn(cluster, identity, undefined)
        .flatMap(({ rules }) =>
          rules.flatMap(({ resources, resourceNames = [] }) => (resources?.includes('signers') ? resourceNames : [])),
        ),
    );
  const used = caller.requests.filter(({ isRefused }) => !isRefused);
  const isCreator = used.some(({ verb }) => WRITES.includes(verb));
  const unexplained: LoggedRequest[] = [];
  const needs = used.flatMap((logged): Need[] => {
    const request = requestOf(logged);
    const granting = isRbacWrite(logged) ? forGranting(cluster, logged, holds) : [];
    const guessed = granting ? [] : forUnknownGranting(logged).filter(isHeld);
    if (!granting && !guessed.length) unexplained.push(logged);
    return [
      { request, logged },
      ...(logged.created === 'yes'
        ? [{ request: { ...request, verb: 'create' }, logged, because: 'apply' as const }]
        : []),
      ...(granting ?? guessed),
      ...companionsOf(cluster, logged, isCreator, signers).filter(isHeld),
    ];
  });
  // A provider's form can lack the field that tells of constrained impersonation.
  const untold = used.find((each) => each.verb === 'impersonate' && each.name && holds(requestOf(each)) === 'no');
  const constrained = (untold ? bindingGrants.heldAnywhere(cluster, identity) : [])
    .flatMap((each) => permissionsGiven(cluster, each))
    .filter(({ verb }) => /^impersonate[:-]/.test(verb))
    .map((request): Need => ({ request, logged: untold, because: 'impersonation', isPossible: true }));
  return { needs: [...needs, ...constrained], unexplained };
});

/** The SCCs that an account's pods have or would get. That needs no log, and no request of the account. */
export function sccNeedsOf(cluster: Cluster, account: Ref): Need[] {
  if (!cluster.hasSccs || account.kind !== 'ServiceAccount') return [];
  const { value: workloads, gaps } = consultApart(() => workloadsRunningAs(cluster, account));
  const names = workloads.flatMap((workload) => {
    const admission = admissionOf(cluster, workload);
    return [
      admission?.state === 'admitted' ? admission.scc.metadata.name : admission?.state === 'unknown' ? '' : undefined,
      ...runningSccs(workload),
    ];
  });
  const isUnsure = gaps.some(({ kind }) => kind === 'Pod') || names.includes('');
  return (isUnsure ? [undefined] : unique(names.filter(present))).map((name) => ({
    request: { ...useOfScc(name), namespace: account.namespace },
    because: 'admission',
    isPossible: true,
  }));
}
