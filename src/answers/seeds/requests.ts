import type { Opinion, Trace } from '../../engine/authorization/chain';
import { decideFor } from '../../engine/authorization/chain';
import type { Cluster } from '../../engine/cluster';
import { indirectDeletion, onSeed, passes } from '../../engine/gardener/seedAccess';
import { identityOf } from '../../engine/rbac/identity';
import type { Request } from '../../engine/rbac/match';
import { consult, mayHoldMore } from '../../model/gaps';
import type { Ref } from '../../model/ref';
import type { Cell } from '../../model/view';
import { choice } from '../shared/params';

export const SEED_VERBS = [
  'delete',
  'update',
  'patch',
  'update/status',
  'patch/status',
  'create',
  'get',
  'list',
  'watch',
  'deletecollection',
] as const;
export type SeedVerb = (typeof SEED_VERBS)[number];

export const seedVerb = choice(SEED_VERBS, 'verb on Seeds');

export function seedRequest(id: SeedVerb, name?: string): Request {
  const [verb = '', subresource] = id.split('/');
  return onSeed(verb, name, subresource);
}

export function describeSeedVerb(id: SeedVerb): string {
  const { verb, subresource } = seedRequest(id);
  return subresource ? `${verb} ${subresource}` : verb;
}

export interface SeedVerdict {
  trace: Trace;
  /** For a delete of a managed Seed. */
  indirect?: Opinion;
  /** In a word. */
  cell: Cell;
}

export function seedVerdict(cluster: Cluster, subject: Ref, verb: SeedVerb, name: string): SeedVerdict {
  const trace = decideFor(cluster, () => identityOf(cluster, subject), seedRequest(verb, name)).trace;
  const { value: indirect, gaps } = consult(() =>
    verb === 'delete' ? indirectDeletion(cluster, identityOf(cluster, subject), name) : undefined,
  );
  const isBlocked = trace.admission.seedServer?.outcome === 'no';
  function cell(): Cell {
    if (passes(trace) === 'yes')
      return isBlocked
        ? { text: 'yes, but blocked', tone: 'warn' }
        : { text: 'yes', tone: ['get', 'list', 'watch'].includes(verb) ? 'info' : 'bad' };
    if (indirect?.allowed)
      return isBlocked ? { text: 'indirect, blocked', tone: 'warn' } : { text: 'indirectly', tone: 'bad' };
    if (passes(trace) === 'unknown' || mayHoldMore(gaps)) return { text: 'unknown', tone: 'unknown' };
    return trace.authorized === 'yes' ? { text: 'refused', tone: 'muted' } : { text: 'no' };
  }
  return { trace, indirect, cell: cell() };
}
