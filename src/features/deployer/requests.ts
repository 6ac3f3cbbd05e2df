import type { Request } from '../../apiserver/match';
import { permissionsOf } from '../../apiserver/permissions';
import { WORKLOAD_KINDS } from '../../model/kinds';
import type { Tool, Write } from './writes';

/** A request of a deployer for an object, by name or for its whole kind. */
export function requestFor({ group, resource, target }: Write, verb: string, isByName: boolean): Request {
  return { verb, group, resource, namespace: target.namespace, ...(isByName && { name: target.name }) };
}

/** Whether the request that writes the object names it in its URL, as a POST does not. */
export const carriesName = (tool: Tool, isUpdate: boolean): boolean => isUpdate || tool === 'server-side';

/** What a tool sends to create or to update one object. */
export function requestsOf(write: Write, tool: Tool, isUpdate: boolean): Request[] {
  const [get, patch] = [requestFor(write, 'get', true), requestFor(write, 'patch', true)];
  if (write.listed.isGenerated) return [requestFor(write, 'create', false)];
  const create = requestFor(write, 'create', carriesName(tool, false));
  if (tool === 'server-side') return isUpdate ? [patch] : [patch, create];
  // Helm 3 creates with a POST, and Helm 4 with a server-side apply.
  return isUpdate ? [get, patch] : tool === 'helm' ? [get, create, patch] : [get, create];
}

/** What the server asks about because of the object's content. */
export const contentRequests = ({ listed, target }: Write): Request[] =>
  permissionsOf(listed.alsoNeeds ?? []).map((each) => ({ ...each, namespace: target.namespace }));

/** kubectl validates a typed list by looking through the definitions. */
export const validationRequests = ({ listed }: Write, tool: Tool): Request[] =>
  tool !== 'helm' && listed.isInTypedList
    ? [{ verb: 'list', group: 'apiextensions.k8s.io', resource: 'customresourcedefinitions' }]
    : [];

/** Helm finds a release's Secrets by label, so no rule can name them. It deletes those past the history's limit. */
export const releaseRequests = (namespace: string): Request[] =>
  ['get', 'list', 'create', 'update', 'delete'].map((verb) => ({ verb, group: '', resource: 'secrets', namespace }));

/** Helm deletes on uninstall and on rollback, and replaces and watches its hooks. */
export function helmRequests(write: Write): Request[] {
  const { isGenerated, isHelmHook } = write.listed;
  return [
    requestFor(write, 'delete', !isGenerated),
    ...(isHelmHook ? ['list', 'watch'].map((verb) => requestFor(write, verb, false)) : []),
  ];
}

/** kubectl rollout status watches one workload by name. Helm watches every kind, and the pods below a workload. */
export function waitRequests(write: Write, tool: Tool): Request[] {
  const isWorkload = WORKLOAD_KINDS.some((kind) => kind === write.target.kind);
  const watching = (each: Write, isByName: boolean) =>
    ['list', 'watch'].map((verb) => requestFor(each, verb, isByName));
  if (tool !== 'helm') return isWorkload && !write.listed.isGenerated ? watching(write, true) : [];
  const below = [
    ...(write.target.kind === 'Deployment' ? [{ ...write, resource: 'replicasets' }] : []),
    ...(isWorkload ? [{ ...write, group: '', resource: 'pods' }] : []),
  ];
  return [write, ...below].flatMap((each) => watching(each, false));
}
