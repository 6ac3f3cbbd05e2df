import type { Access } from '../../apiserver/access';
import type { Cluster } from '../../apiserver/cluster';
import { unique } from '../../model/collections';
import { consult, mayHoldMore } from '../../model/gaps';
import { isSameRef } from '../../model/ref';
import { canonical, group } from '../../model/subjects';
import { listed } from '../../model/text';
import type { Cell } from '../../model/view';
import { GARDENLETS } from '../../model/wellKnown';
import { clientOfSubject } from '../../plugins/gardener/clients';
import { READS } from '../../plugins/gardener/policy';
import { seedRestriction } from '../../plugins/gardener/seedRestriction';

const CELLS = {
  passes: { text: 'passes', tone: 'bad' },
  partly: { text: 'passes some', tone: 'warn' },
  refuses: { text: 'refuses', tone: 'muted' },
  unknown: { text: 'unknown', tone: 'unknown' },
} satisfies Record<string, Cell>;

/** What an admission plugin then makes of requests that are authorized. */
export interface Restriction {
  outcome: keyof typeof CELLS;
  why: string;
}

/** None where the webhook has no say. */
export function restrictionOf(
  cluster: Cluster,
  { subject, requests, onlyNames, onlyIn }: Access,
): Restriction | undefined {
  const client = clientOfSubject(cluster, canonical(subject));
  const asked = requests
    .filter(({ verb }) => !READS.includes(verb))
    .flatMap((request) =>
      (onlyNames ?? [request.name]).map((name) => ({ ...request, name, namespace: onlyIn ?? request.namespace })),
    );
  const { value: verdicts, gaps } = consult(() => asked.map((request) => seedRestriction(cluster, client, request)));
  const why = unique(verdicts.flatMap((verdict) => verdict?.why ?? [])).join(' ');
  if (!why) return undefined;
  if (isSameRef(subject, group(GARDENLETS)))
    return { outcome: 'partly', why: 'It judges each gardenlet of the group by its own Seed.' };
  if (mayHoldMore(gaps)) return { outcome: 'unknown', why: 'It depends on objects that were not read.' };
  const passing = asked.filter((_, index) => !verdicts[index] || verdicts[index].allowed);
  if (passing.length === asked.length) return { outcome: 'passes', why };
  if (verdicts.every((verdict) => verdict?.allowed === false)) return { outcome: 'refuses', why };
  const names = onlyNames && unique(passing.flatMap(({ name }) => name ?? []));
  return { outcome: 'partly', why: names?.length ? `It passes only ${listed(names, names.length)}.` : why };
}

export const restrictionCell = (restriction: Restriction | undefined): Cell =>
  restriction ? { ...CELLS[restriction.outcome], sub: restriction.why } : { text: 'does not apply', tone: 'muted' };
