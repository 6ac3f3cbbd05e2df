import { groupBy, present, sortBy, unique } from '../../model/collections';
import type { Card, Graph } from '../../model/graph';
import { count, formatNumber } from '../../model/text';
import { heightOf, type Tile, type Unit } from './tiles';

export interface Room {
  width: number;
  height: number;
}

/** What the user has asked to see. */
export interface Opened {
  /** Groups, `box/NAMESPACE`, and `more`. */
  open: string[];
  /** The ids of cards that are never collapsed. */
  pinned: string[];
}

export const UNIT_GAP = 6;
const MORE = 'more';
/** More than any window holds. */
const MOST_IN_BOX = 60;
/** Where not all fit anyway, the riskiest boxes get this share of the column. */
const OPEN_SHARE = 0.4;

const tileOf = (card: Card): Tile => ({ ...card, cards: [card], collapsed: card.expand && { open: card.expand.id } });
const isRed = (card: Card | undefined) => card?.accent === 'bad' || card?.tone === 'bad';
const amountOf = (cards: Card[]) => cards.reduce((sum, { rest }) => sum + (rest ?? 1), 0);
const namesOf = (cards: Card[]) => unique(cards.flatMap(({ rest, name }) => (rest ? [] : name)));

function stackOf(
  id: string,
  cards: Card[],
  words: Pick<Tile, 'icon' | 'name' | 'note'>,
  open: string | undefined,
  redMeaning = 'high-risk',
): Tile {
  const red = cards.filter(isRed).length;
  const shared = <V>(valueOfCard: (card: Card) => V) =>
    unique(cards.map(valueOfCard)).length === 1 ? valueOfCard(cards[0] as Card) : undefined;
  return {
    id: `collapsed:${id}:${cards[0]?.column}`,
    ...words,
    // A red icon alone would say it of all.
    ...(red > 0 &&
      red < cards.length && { note: [words.note, `${formatNumber(red)} ${redMeaning}`].filter(present).join(', ') }),
    cards,
    tone: cards.some(({ tone }) => tone === 'bad') ? 'bad' : shared(({ tone }) => tone),
    accent: cards.some(({ accent }) => accent === 'bad') ? 'bad' : shared(({ accent }) => accent),
    collapsed: { open },
    members: namesOf(cards),
  };
}

/** One card, or the cards of a namespace. */
interface Family {
  box?: string;
  cards: Card[];
  isOpened: boolean;
}

const whole = ({ box, cards }: Family): Unit => ({ box, tiles: cards.map(tileOf) });

const boxedNoun = (cards: Card[]) => (cards[0]?.icon === 'ServiceAccount' ? 'account' : 'object');

function shut(family: Family, redMeaning?: string): Unit {
  const { box, cards, isOpened } = family;
  const [only] = cards;
  if (box === undefined || isOpened || !only) return whole(family);
  if (cards.length === 1)
    return { tiles: [{ ...tileOf(only), note: [only.note, `in ${box}`].filter(present).join(', ') }] };
  const note = count(cards.length, boxedNoun(cards));
  return { tiles: [stackOf(`box/${box}`, cards, { icon: 'Namespace', name: box, note }, `box/${box}`, redMeaning)] };
}

function partly({ box, cards }: Family, shown: number, redMeaning?: string): Unit {
  const rest = cards.slice(shown);
  const name = count(rest.length, `more ${boxedNoun(rest)}`);
  return {
    box,
    tiles: [
      ...cards.slice(0, shown).map(tileOf),
      stackOf(`box/${box}`, rest, { icon: MORE, name }, `box/${box}`, redMeaning),
    ],
  };
}

function counted(id: string, cards: Card[], noun: string, open: string | undefined, redMeaning?: string): Unit {
  const boxes = unique(cards.flatMap(({ box }) => box ?? []));
  const isListed = cards.every(({ rest, box }) => !rest && box !== undefined);
  const note =
    boxes.length > 1 && isListed ? `in ${count(boxes.length, 'namespace')}` : open ? undefined : 'in the table';
  return { tiles: [stackOf(id, cards, { icon: MORE, name: count(amountOf(cards), noun), note }, open, redMeaning)] };
}

/** Collapses a column's cards until they fit, the least risky first. Each is in exactly one tile. */
export function foldColumn(
  { columns, groups, accentMeaning }: Graph,
  cards: Card[],
  room: Room,
  { open, pinned }: Opened,
): Unit[] {
  const noun = columns[cards[0]?.column ?? 0]?.noun ?? '';
  const isAside = ({ id, group }: Card) => Boolean(group && !open.includes(group) && !pinned.includes(id));
  const byGroup = [...groupBy(cards.filter(isAside), ({ group = '' }) => group)].filter(
    ([, same]) => amountOf(same) > 1,
  );
  const aside = byGroup.map(([id, same]) => counted(id, same, `${groups[id]} ${noun}`, id, accentMeaning));
  const others = cards.filter((card) => !byGroup.some(([, same]) => same.includes(card)));
  const unlisted = others.filter(({ rest }) => rest);

  const listed = others.filter(({ rest }) => !rest);
  const families = sortBy(
    [...groupBy(listed, ({ id, box }) => (box === undefined || pinned.includes(id) ? id : `box/${box}`))].map(
      ([key, same]): Family => ({
        box: same[0]?.box,
        cards: same,
        isOpened: open.includes(key) || pinned.includes(key) || same.some(({ isChoice }) => isChoice),
      }),
    ),
    ({ isOpened, cards: [first] }) =>
      isOpened ? 0 : isRed(first) ? 1 : first?.group && open.includes(first.group) ? 2 : 3,
  );
  const lookOf = (card: Card | undefined) => card?.tone ?? card?.accent;
  const cost = (unit: Unit) => heightOf(unit, room.width) + UNIT_GAP;
  const total = (units: Unit[]) => units.reduce((sum, unit) => sum + cost(unit), -UNIT_GAP);
  // Cards of different levels stay apart, so that a count never hides a risk.
  const more = (from: number): Unit[] => {
    const folded = [...families.slice(from).flatMap((family) => family.cards), ...unlisted];
    return [...groupBy(folded, (card) => lookOf(card.rest ? listed.at(-1) : card))].map(([tone, same]) =>
      same.length === 1 && !same[0]?.rest
        ? shut({ box: same[0]?.box, cards: same, isOpened: false })
        : counted(`${MORE}/${tone}`, same, `more ${noun}`, same.some(({ rest }) => !rest) ? MORE : undefined),
    );
  };

  const closed = families.map((family) => shut(family, accentMeaning));
  const fits = (shown: number, height: number) =>
    total([...closed.slice(0, shown), ...more(shown), ...aside]) <= height;
  let shown = families.length;
  if (!open.includes(MORE) && !fits(shown, room.height)) {
    const forced = families.filter(({ isOpened }) => isOpened).length;
    const wish = families
      .slice(0, 2)
      .reduce((sum, family, index) => sum + cost(whole(family)) - cost(closed[index] as Unit), 0);
    const height = room.height - Math.min(wish, room.height * OPEN_SHARE);
    shown = forced;
    while (shown < families.length && fits(shown + 1, height)) shown++;
  }
  const tail = [...more(shown), ...aside];
  const isRoomy = total([...families.map(whole), ...tail]) <= room.height;
  let free = room.height - total([...closed.slice(0, shown), ...tail]);
  const opened = closed.slice(0, shown);
  const openUpTo = (most: (family: Family) => number) => {
    for (const [index, family] of families.slice(0, shown).entries()) {
      const [before, { length }] = [opened[index] as Unit, family.cards];
      // A lone account shows its name and namespace without a box.
      if (family.box === undefined || family.isOpened || (length === 1 && !isRoomy)) continue;
      const sizes = Array.from({ length: Math.min(most(family), MOST_IN_BOX) }, (_, fewer) => fewer + 1).reverse();
      const units = sizes.map((size) => (size >= length - 1 ? whole(family) : partly(family, size, accentMeaning)));
      const best =
        units.find(
          (unit) =>
            (before.box === undefined || unit.tiles.length >= before.tiles.length) && cost(unit) - cost(before) <= free,
        ) ?? before;
      free -= cost(best) - cost(before);
      opened[index] = best;
    }
  };
  // The red accounts of every namespace come before the others of any.
  openUpTo((family) => family.cards.filter(isRed).length);
  openUpTo((family) => family.cards.length);
  return [...opened, ...tail];
}
