import { refCard } from '../../answers/cards';
import { type Chain, chainGraph, outlineOf } from '../../answers/chainGraph';
import { captionOf } from '../../answers/context';
import { gardenNotes } from '../../answers/gardenNotes';
import { grantCell, grantJson } from '../../answers/grants';
import { choice, expanded, nameParam } from '../../answers/params';
import { defineQuestion } from '../../answers/question';
import { Table } from '../../answers/table';
import { describeGrantor, sourceRefs } from '../../apiserver/grant';
import { present, unique } from '../../model/collections';
import { consult, mayHoldMore } from '../../model/gaps';
import type { Card } from '../../model/graph';
import { describeRef, fullName, isSameRef, type Ref } from '../../model/ref';
import { count, formatNumber, listed } from '../../model/text';
import { type Cell, cellText } from '../../model/view';
import { gardenletOf } from '../../plugins/gardener/clients';
import {
  describeActions,
  type Exposed,
  exposureOf,
  isSharedByShoots,
  TOPICS,
  type Topic,
} from '../../plugins/gardener/exposure';
import { describeReference } from '../../plugins/gardener/references';
import { describeChain } from '../../plugins/gardener/seedAuthorizer';
import { seedRef } from '../../plugins/gardener/topology';
import { wayCell } from '../paths/pathText';
import type { Path } from '../paths/search/backwards';
import { pathsTo } from '../paths/search/search';
import { broadRights } from './broadRights';
import { gardenCell, hasPage } from './gardenCells';
import type { SeedReachJson } from './json';
import { requireSeed } from './seedParam';

const TOPIC_WORDS: Record<Topic, { noun: string; plural?: string; title: string }> = {
  credential: { noun: 'credential', title: 'Credentials' },
  seed: { noun: 'other Seed', title: 'Seeds' },
  shoot: { noun: 'Shoot', title: 'Shoots' },
  backup: { noun: 'backup', title: 'Backups' },
  project: { noun: 'project', title: 'Projects' },
  generated: { noun: 'Shoot key', title: 'Shoot keys and state' },
  other: { noun: 'other object', title: 'Other' },
};

const otherSeeds = ({ sharedWith }: Exposed) => unique(sharedWith.flatMap(({ seeds }) => seeds)).sort();

function describeSharing(exposed: Exposed): string | undefined {
  const shoots = exposed.sharedWith.filter(({ object }) => object.kind === 'Shoot').length;
  const seeds = otherSeeds(exposed);
  if (!seeds.length) return undefined;
  const places = seeds.length > 1 ? count(seeds.length, 'other Seed') : seeds[0];
  return shoots ? `shared with ${count(shoots, 'Shoot')} on ${places}` : `shared with ${places}`;
}

function headline(name: string, all: Exposed[], isPartial: boolean, toAdmin: Path | undefined): string {
  if (toAdmin)
    return `If Seed ${name} is compromised, an attacker ${toAdmin.steps.length ? `becomes cluster-admin in ${count(toAdmin.steps.length, 'step')}` : 'is cluster-admin'}`;
  const shared = all.filter(({ sharedWith }) => sharedWith.length).length;
  const amounts = TOPICS.slice(0, 5).flatMap((topic) => {
    const amount = all.filter((each) => each.topic === topic).length;
    return amount
      ? `${count(amount, TOPIC_WORDS[topic].noun)}${topic === 'credential' && shared ? ` (${shared} shared)` : ''}`
      : [];
  });
  if (!amounts.length) return `No credentials or Shoots found that Seed ${name} would expose`;
  const what = amounts.length > 2 ? `${amounts.slice(0, 2).join(', ')} and more` : listed(amounts);
  return `A compromised Seed ${name} exposes ${isPartial ? 'at least ' : ''}${what}`;
}

/** Only an object that has a page is linked. */
const plainCard = (column: number, object: Ref, extra?: Partial<Card>): Card =>
  refCard(column, object, { ...(!hasPage(object) && { ref: undefined }), ...extra });

function chainOf(name: string, exposed: Exposed): Chain {
  const { object, actions, path = [], grants, sharedWith } = exposed;
  const sharing = describeSharing(exposed);
  const can = describeActions(actions);
  const own = plainCard(3, seedRef(name), { tone: 'bad', note: 'compromised' });
  const firstSeed = path.findIndex(({ to }) => to.kind === 'Seed');
  const [host, user] = [path[firstSeed]?.to, path.slice(0, firstSeed).at(-1)?.to];
  const look: Partial<Card> = {
    note: sharing ?? can,
    tone: isSharedByShoots(exposed) ? 'bad' : sharing ? 'warn' : undefined,
    facts: [
      `The gardenlet can ${can}.`,
      ...sharedWith.slice(0, 12).map((each) => `Also used by ${describeRef(each.object)} on ${listed(each.seeds)}.`),
    ],
  };
  const isApart = Boolean(sharing);
  const first =
    object.kind === 'Seed'
      ? plainCard(2, object, { facts: look.facts })
      : plainCard(0, object, { ...look, ...(isApart ? { name: fullName(object) } : { box: object.namespace }) });
  const between = [
    isApart && user && plainCard(1, user, { name: fullName(user) }),
    object.kind !== 'Seed' && host && host.name !== name && plainCard(2, host),
  ];
  return {
    cards: object.kind === 'Seed' && object.name === name ? [own] : [first, ...between.filter(present), own],
    steps: [
      ...path.map((each) => ({ text: `${describeReference(each)}.`, mentions: [each.from, each.to].filter(hasPage) })),
      ...grants.map(grantCell),
    ],
  };
}

const whyCell = ({ path, grants }: Exposed): Cell => ({
  text: (path && (path.length ? describeChain(path) : 'It is the gardenlet’s own Seed.')) || '',
  sub: grants.length ? `RBAC: ${listed(grants.map(describeGrantor))}` : undefined,
  mentions: [...sourceRefs(grants), ...(path ?? []).flatMap(({ from, to }) => [from, to]).filter(hasPage)],
});

/** What a Seed's gardenlet can read or change. */
export const seedReach = defineQuestion({
  params: { name: nameParam, topic: choice(TOPICS, 'kind of object'), open: expanded },
  answer(context, params) {
    const { cluster } = context;
    const name = requireSeed(cluster, params.name);
    const { value: all, gaps } = consult(() => exposureOf(cluster, name));
    const toAdmin = pathsTo(cluster, 'admin').find(({ subject }) => isSameRef(subject, gardenletOf(name)));
    const sections = broadRights(cluster, name);
    const items = params.topic ? all.filter(({ topic }) => topic === params.topic) : all;
    const stated = sections.flatMap(
      ({ title, text, items: cells = [] }) => `${title}: ${[text, ...cells.map(cellText)].filter(present).join(' ')}`,
    );
    const caption = captionOf(
      context,
      headline(name, all, mayHoldMore(gaps), toAdmin),
      [
        ...gardenNotes(cluster),
        'Secrets are never read: their names come from the objects that refer to them. Extensions get the same access, except to service accounts, bindings, certificate requests and Leases.',
        ...stated,
      ],
      toAdmin ? [{ text: `How its gardenlet becomes cluster-admin: ${wayCell(cluster, toAdmin).text}` }] : [],
    );
    const chain = (exposed: Exposed) => chainOf(name, exposed);
    return {
      ...chainGraph({
        caption,
        columns: [
          { title: 'Exposed object', noun: 'object' },
          { title: 'Used by', noun: 'object' },
          { title: 'On child Seed', noun: 'Seed' },
          { title: 'Seed', noun: 'Seed' },
        ],
        edgeMeaning: 'a reference that the seed authorizer follows',
        items: items.filter(({ topic }) => params.topic || (topic !== 'other' && topic !== 'generated')),
        chain,
        outline: (exposed) => outlineOf(chain(exposed)),
      }),
      sections,
      topics: TOPICS.flatMap((id) => {
        const amount = all.filter(({ topic }) => topic === id).length;
        return amount ? { id, name: `${TOPIC_WORDS[id].title} (${formatNumber(amount)})` } : [];
      }),
      table: new Table<Exposed>('What its gardenlet can access', items, [
        { id: 'object', title: 'Object', cell: ({ object }) => ({ ...gardenCell(object), sub: object.kind }) },
        { id: 'can', title: 'Can', cell: ({ actions }) => describeActions(actions) },
        {
          id: 'also-used-by',
          title: 'Also used on other Seeds by',
          cell: ({ sharedWith }) => ({
            text: '',
            items: sharedWith.map(({ object, seeds }) => ({
              text: `${describeRef(object)}${object.name === seeds[0] && object.kind !== 'Shoot' ? '' : ` on ${listed(seeds)}`}`,
              mentions: [object, ...seeds.map(seedRef)].filter(hasPage),
            })),
          }),
          sort: ({ sharedWith }) => -sharedWith.length,
        },
        { id: 'why', title: 'Why', cell: whyCell },
      ]),
      json: (): SeedReachJson => ({
        name,
        objects: items.map(({ grants, path, ...exposed }) => ({
          ...exposed,
          references: path ?? null,
          grants: grants.map(grantJson),
        })),
        stepsToAdmin: toAdmin?.steps.length ?? null,
        broadRights: (sections[0]?.items ?? []).map(cellText),
      }),
    };
  },
});
