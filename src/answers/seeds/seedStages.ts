import type { Cluster } from '../../engine/cluster';
import { delaysOf } from '../../engine/gardener/finalizers';
import { seedVerdict } from '../../engine/gardener/seedAccess';
import type { Ruling } from '../../engine/gardener/seedAuthorizer';
import { managedSeedOf, seedRef, shootsOn } from '../../engine/gardener/seedGraph';
import { gardenSettings } from '../../engine/gardener/settings';
import { present } from '../../model/collections';
import { describeRef, parseRefKey, type Ref, refKey, refOf } from '../../model/ref';
import { count } from '../../model/text';
import { type Cell, type Params, refCell, type Section } from '../../model/view';
import { notInSnapshot, type QueryContext } from '../shared/context';
import { grantCell } from '../shared/grants';
import { indirectGrants, isOrphaned, outcomeCell, seedRequest } from './requests';
import { shortName } from './seeds';

const ALLOWS: Cell = { text: 'allows', tone: 'info' };
const UNKNOWN: Cell = { text: 'unknown', tone: 'unknown' };
const quiet = (text: string): Cell => ({ text, tone: 'muted' });
const BLOCKS: Cell = { text: 'blocks', tone: 'warn' };

function serverChecks(cluster: Cluster, verb: string, name: string): Section {
  const title = '4. API server';
  const shoots = verb === 'delete' ? shootsOn(cluster, name) : [];
  if (shoots.length) {
    return {
      title,
      verdict: BLOCKS,
      text: `It blocks everyone while ${count(shoots.length, 'Shoot uses', 'Shoots use')} the Seed.`,
      items: shoots.slice(0, 8).map((shoot) => ({ ...refCell(refOf(shoot)), link: undefined })),
    };
  }
  if (['update', 'patch'].includes(verb) && isOrphaned(cluster, name))
    return { title, verdict: BLOCKS, text: 'It blocks every update while the ManagedSeed’s Shoot does not exist.' };
  if (verb === 'delete' && !cluster.isRead('Shoot'))
    return { title, verdict: UNKNOWN, text: 'Shoots were not read; any on this Seed would block the delete.' };
  const text = {
    delete: 'No Shoot uses the Seed, and no confirmation is needed.',
    deletecollection: 'Its check for Shoots goes by name, so it does not stop this.',
  }[verb];
  return { title, verdict: quiet('passes'), text };
}

function afterwards(cluster: Cluster, subject: Ref, name: string): (Section | undefined)[] {
  const delays = delaysOf(cluster, name);
  const grants = indirectGrants(cluster, subject, name);
  return [
    {
      title: '5. Finalizers',
      verdict: quiet(delays.length ? 'delay it' : 'none'),
      items: delays.map(({ finalizer, until }) => ({ text: finalizer, sub: `Until ${until}` })),
    },
    managedSeedOf(cluster, name) && {
      title: 'Through the ManagedSeed',
      verdict: grants.length
        ? ALLOWS
        : cluster.gaps(['RoleBinding', 'ClusterRoleBinding'], 'garden').length
          ? UNKNOWN
          : quiet('no'),
      text: `Whoever deletes ManagedSeed garden/${name} has the parent’s gardenlet delete the Seed, once no Shoot uses it.`,
      items: grants.map(grantCell),
    },
  ];
}

/** One cell of the matrix, stage by stage. */
export function seedStages({ cluster }: QueryContext, { verb = 'delete', cell = '' }: Params) {
  const [name = '', ...key] = cell.split('/');
  if (!cluster.get('Seed', name)) throw notInSnapshot(seedRef(name));
  const subject = parseRefKey(key.join('/'));
  const request = seedRequest(verb, name);
  const verdict = seedVerdict(cluster, subject, request);
  const settings = gardenSettings(cluster);
  const ruled = (title: string, ruling: Ruling | undefined, no: Cell, otherwise: string): Section =>
    ruling
      ? {
          title,
          verdict: ruling.allowed ? ALLOWS : no,
          text: ruling.why,
          items:
            ruling.path && ruling.path.length > 1 ? [{ text: ruling.path.map(describeRef).join(' → ') }] : undefined,
        }
      : { title, verdict: quiet('not asked'), text: otherwise };
  const sections: (Section | undefined)[] = [
    { title: `May ${shortName(subject)} ${verb} Seed ${name}?`, verdict: outcomeCell(cluster, verdict, request) },
    {
      title: '1. RBAC',
      verdict: verdict.grants.length ? ALLOWS : cluster.isRead('ClusterRoleBinding') ? quiet('no grant') : UNKNOWN,
      text: cluster.isRead('ClusterRoleBinding') ? undefined : 'ClusterRoleBindings were not read.',
      items: verdict.grants.map(grantCell),
    },
    ruled(
      '2. Seed authorizer',
      verdict.authorizer,
      quiet('abstains'),
      settings.authorizer.value ? 'The caller is no gardenlet or extension.' : 'It is off.',
    ),
    ruled(
      '3. SeedRestriction',
      verdict.restriction,
      quiet('refuses'),
      settings.restriction.value ? 'It is not called for reads or for status.' : 'It is off.',
    ),
    serverChecks(cluster, request.verb, name),
    ...(verb === 'delete' ? afterwards(cluster, subject, name) : []),
  ];
  return { sections: sections.filter(present), path: (verdict.authorizer?.path ?? [seedRef(name)]).map(refKey) };
}
