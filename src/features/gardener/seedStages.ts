import { grantCell, unreadCell } from '../../answers/grants';
import { hideRefKey, textParam } from '../../answers/params';
import { defineQuestion } from '../../answers/question';
import type { Weighed } from '../../apiserver/chain';
import type { Cluster } from '../../apiserver/cluster';
import { identityOf } from '../../apiserver/identity';
import type { AdmissionVerdict, Decision, Verdict } from '../../apiserver/plugins';
import { present } from '../../model/collections';
import { describeGaps } from '../../model/gaps';
import { describeRef, parseRefKey, refKey } from '../../model/ref';
import { type Cell, refCell, type Section } from '../../model/view';
import { delaysOf } from '../../plugins/gardener/finalizers';
import { isSeedAuthorizerOn, isSeedRestrictionOn } from '../../plugins/gardener/settings';
import { seedRef } from '../../plugins/gardener/topology';
import { nearMissesOf } from '../access/nearGrants';
import { hasPage, shortName } from './gardenCells';
import { describeSeedVerb, seedRequest, seedVerb, seedVerdict } from './requests';
import { noSuchSeed } from './seedParam';

const ALLOWS: Cell = { text: 'allows', tone: 'info' };
const UNKNOWN: Cell = { text: 'unknown', tone: 'unknown' };
const quiet = (word: string): Cell => ({ text: word, tone: 'muted' });

const verdictOf = ({ outcome }: Weighed<Decision> | Weighed<AdmissionVerdict>, no: Cell, yes = ALLOWS): Cell =>
  ({ yes, no, unknown: UNKNOWN })[outcome];

const grantCells = ({ grants = [], unread = [], verdict }: Weighed<Decision>): Cell[] => [
  ...grants.map(grantCell),
  ...unread.map(unreadCell),
  ...(verdict ? [{ text: verdict.why }] : []),
];

function ruled(title: string, verdict: Cell | undefined, said: Verdict | undefined, otherwise: string): Section {
  if (!verdict || !said) return { title, verdict: quiet('not asked'), text: otherwise };
  const items =
    said.path && said.path.length > 1
      ? [
          {
            text: said.path.map(describeRef).join(' → '),
            mentions: said.path.filter(hasPage),
          },
        ]
      : undefined;
  return { title, verdict, text: said.why, items };
}

const serverSection = (server: Weighed<AdmissionVerdict> | undefined): Section => ({
  title: '4. API server',
  verdict: server ? verdictOf(server, { text: 'blocks', tone: 'warn' }, quiet('passes')) : quiet('passes'),
  text: server?.outcome === 'unknown' ? 'Not all Shoots were read, so one may still block it.' : server?.why,
  items: server?.blockedBy?.map((shoot) => refCell(shoot)),
});

function afterwards(cluster: Cluster, name: string, indirect: Weighed<Decision> | undefined): (Section | undefined)[] {
  const delays = delaysOf(cluster, name);
  return [
    {
      title: '5. Finalizers',
      verdict: quiet(delays.length ? 'delay it' : 'none'),
      items: delays.map(({ finalizer, until }) => ({ text: finalizer, sub: `Until ${until}` })),
    },
    indirect && {
      title: 'Through the ManagedSeed',
      verdict: verdictOf(indirect, quiet('no')),
      text: `If ManagedSeed garden/${name} is deleted, the parent Seed’s gardenlet deletes this Seed once no Shoot uses it.`,
      items: grantCells(indirect),
    },
  ];
}

/** A cell of the matrix is SEED/KIND/NAMESPACE/NAME. */
const splitCell = (cell: string) => [cell.split('/', 1)[0] ?? '', cell.slice(cell.indexOf('/') + 1)] as const;

/** One cell of the matrix, stage by stage. */
export const seedStages = defineQuestion({
  params: {
    verb: seedVerb,
    cell: textParam(
      (cell, hiding) => `${hiding.standIns.name(splitCell(cell)[0])}/${hideRefKey(splitCell(cell)[1], hiding, {})}`,
    ),
  },
  answer({ cluster }, { verb = 'delete', cell = '' }) {
    const [name, key] = splitCell(cell);
    if (!cluster.get('Seed', name)) throw noSuchSeed(cluster, name);
    const subject = parseRefKey(key);
    const { id, trace, indirect, cell: verdict } = seedVerdict(cluster, subject, verb, name);
    const { superuser, rbac, seed } = trace.decisions;
    const { seedRestriction, seedServer } = trace.admission;
    const isBlocked = seedServer?.outcome === 'no';
    const granting = rbac?.outcome === 'yes' ? rbac : (superuser ?? rbac);
    const sections: (Section | undefined)[] = [
      {
        title: `May ${shortName(subject)} ${describeSeedVerb(verb)} Seed ${name}?`,
        verdict:
          isBlocked && ['yes', 'indirect'].includes(id)
            ? { text: `${verdict.text}, but blocked for now`, tone: 'warn' }
            : verdict,
      },
      granting && {
        title: '1. RBAC',
        verdict: verdictOf(granting, quiet('no binding')),
        text:
          granting.outcome === 'unknown'
            ? `Not read: ${describeGaps(trace.gaps.filter(({ cause }) => cause !== 'assumed'))}.`
            : undefined,
        items:
          trace.authorized === 'no'
            ? nearMissesOf(cluster, identityOf(cluster, subject), seedRequest(verb, name))
            : grantCells(granting),
      },
      ruled(
        '2. Seed authorizer',
        seed && verdictOf(seed, quiet('no opinion')),
        seed?.verdict,
        isSeedAuthorizerOn(cluster).value ? 'It only decides for gardenlets and extensions.' : 'It is off.',
      ),
      ruled(
        '3. SeedRestriction',
        seedRestriction && verdictOf(seedRestriction, quiet('refuses')),
        seedRestriction,
        isSeedRestrictionOn(cluster).value ? 'It does not check reads or status updates.' : 'It is off.',
      ),
      serverSection(seedServer),
      ...(verb === 'delete' ? afterwards(cluster, name, indirect) : []),
    ];
    return { sections: sections.filter(present), path: (seed?.verdict?.path ?? [seedRef(name)]).map(refKey) };
  },
});
