import { choice } from '../../answers/params';
import type { Trace } from '../../apiserver/chain';
import { decideFor, type Weighed } from '../../apiserver/chain';
import type { Cluster } from '../../apiserver/cluster';
import { identityOf } from '../../apiserver/identity';
import type { Request } from '../../apiserver/match';
import type { Decision } from '../../apiserver/plugins';
import { consult, mayHoldMore } from '../../model/gaps';
import type { Ref } from '../../model/ref';
import type { Cell } from '../../model/view';
import { indirectDeletion, onSeed, passes } from '../../plugins/gardener/seedAccess';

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

const VERDICTS = {
  yes: { text: 'yes', tone: 'info', sub: 'has the permission' },
  indirect: { text: 'indirectly', tone: 'warn', sub: 'by deleting the ManagedSeed' },
  refused: { text: 'refused', tone: 'muted', sub: 'authorized, but SeedRestriction rejects it' },
  no: { text: 'no', sub: 'the request is denied' },
  unknown: { text: 'unknown', tone: 'unknown', sub: 'depends on objects that were not read' },
} satisfies Record<string, Cell>;

type VerdictId = keyof typeof VERDICTS;

export const MILDEST_FIRST: VerdictId[] = ['no', 'unknown', 'refused', 'indirect', 'yes'];

/** Every word that a cell can hold for a verb on some Seeds, with its meaning. */
export function legendFor(cluster: Cluster, verb: SeedVerb, names: string[]): Cell[] {
  const { yes, indirect, refused, no, unknown } = VERDICTS;
  if (verb !== 'delete') return [yes, refused, no, unknown];
  const { gaps } = consult(() => names.map((name) => indirectDeletion(cluster, { groups: [] }, name)));
  const rest = mayHoldMore(gaps) ? '; objects that were not read may allow more' : '';
  return [yes, { ...indirect, sub: indirect.sub + rest }, refused, no, unknown];
}

export interface SeedVerdict {
  id: VerdictId;
  trace: Trace;
  /** For a delete of a managed Seed. */
  indirect?: Weighed<Decision>;
  /** In a word. */
  cell: Cell;
}

export function seedVerdict(cluster: Cluster, subject: Ref, verb: SeedVerb, name: string): SeedVerdict {
  const trace = decideFor(cluster, () => identityOf(cluster, subject), seedRequest(verb, name)).trace;
  const { value: indirect, gaps } = consult(() =>
    verb === 'delete' ? indirectDeletion(cluster, identityOf(cluster, subject), name) : undefined,
  );
  const isRejected = trace.admission.seedRestriction?.outcome === 'no';
  function verdict(): VerdictId {
    if (passes(trace) === 'yes') return 'yes';
    if (indirect?.outcome === 'yes') return 'indirect';
    // No binding gets a request past SeedRestriction, so those that were not read cannot matter.
    if (isRejected) return trace.authorized === 'yes' ? 'refused' : 'no';
    return passes(trace) === 'unknown' || mayHoldMore(gaps) ? 'unknown' : 'no';
  }
  const id = verdict();
  const mayGoRound = (id === 'refused' || id === 'no') && indirect?.unread?.length;
  return { id, trace, indirect, cell: { ...VERDICTS[id], sub: mayGoRound ? 'perhaps indirectly' : undefined } };
}
