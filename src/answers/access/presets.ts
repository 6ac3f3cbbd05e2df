import type { Request } from '../../engine/rbac/match';
import { KINDS } from '../../model/kinds';
import { CONTROLLER_KINDS } from '../../model/objects';
import { RBAC_GROUP } from '../../model/wellKnown';

const each = (verbs: string[], ...targets: Omit<Request, 'verb'>[]): Request[] =>
  targets.flatMap((target) => verbs.map((verb) => ({ verb, group: '', ...target })));
const WRITE = ['create', 'update', 'patch'];

/** Questions that several permissions answer. `anonymous` has no requests: it asks what anonymous callers hold. */
export const PRESETS: Record<string, { name: string; asks: string; requests: Request[] }> = {
  secrets: {
    name: 'Read Secrets',
    asks: 'read Secrets (get, list or watch)',
    requests: each(['get', 'list', 'watch'], { resource: 'secrets' }),
  },
  exec: {
    name: 'Exec into pods',
    asks: 'run commands in pods (exec, attach or the kubelet)',
    requests: each(
      ['create', 'get'],
      { resource: 'pods', subresource: 'exec' },
      { resource: 'pods', subresource: 'attach' },
      { resource: 'nodes', subresource: 'proxy' },
    ),
  },
  pods: {
    name: 'Run pods',
    asks: 'run pods (directly or through a workload)',
    requests: [
      ...each(['create'], { resource: 'pods' }),
      ...each(WRITE, ...CONTROLLER_KINDS.map((kind) => ({ group: KINDS[kind].group, resource: KINDS[kind].plural }))),
    ],
  },
  rbac: {
    name: 'Change RBAC',
    asks: 'change roles or bindings',
    requests: each(
      [...WRITE, 'delete'],
      ...['clusterrolebindings', 'clusterroles', 'rolebindings', 'roles'].map((resource) => ({
        group: RBAC_GROUP,
        resource,
      })),
    ),
  },
  anonymous: { name: 'Open to anonymous', asks: '', requests: [] },
};
