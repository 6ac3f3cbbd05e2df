import { decide } from '../../apiserver/chain';
import type { Cluster } from '../../apiserver/cluster';
import { fullName, type Ref } from '../../model/ref';
import { seedOfGardenlet } from '../../model/subjects';
import { count } from '../../model/text';
import { type Cell, linkTo, nameCell, refCell } from '../../model/view';
import { type SeedVerb, seedRequest } from './requests';

/** Of Gardener's objects, only these have a page. */
export const hasPage = ({ kind }: Ref): boolean => ['Seed', 'Shoot', 'ManagedSeed'].includes(kind);

export const gardenCell = (object: Ref, text = fullName(object)): Cell => ({
  text,
  link: hasPage(object) ? linkTo(object) : undefined,
});

export const shortName = (subject: Ref): string =>
  seedOfGardenlet(subject) ? `gardenlet of ${seedOfGardenlet(subject)}` : fullName(subject);

export const identityCell = (subject: Ref): Cell =>
  seedOfGardenlet(subject) ? nameCell(subject, shortName(subject)) : refCell(subject);

/** What Gardener's API server holds against a request on a Seed, whoever makes it. */
export function blockCell(cluster: Cluster, verb: SeedVerb, name: string): Cell | undefined {
  const server = decide(cluster, { groups: [] }, seedRequest(verb, name)).admission.seedServer;
  if (server?.outcome === 'unknown')
    return { text: 'may be blocked', tone: 'unknown', sub: 'not all Shoots were read' };
  if (server?.outcome !== 'no') return verb === 'delete' ? { text: 'not blocked', tone: 'warn' } : undefined;
  const { blockedBy = [] } = server;
  return blockedBy.length
    ? { text: `blocked by ${count(blockedBy.length, 'Shoot')}`, items: blockedBy.map((each) => nameCell(each)) }
    : { text: 'blocked', sub: 'its ManagedSeed’s Shoot does not exist' };
}
