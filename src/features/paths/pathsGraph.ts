import { subjectCard, textCard } from '../../answers/cards';
import { type Chain, chainGraph } from '../../answers/chainGraph';
import { builtInGroup } from '../../answers/grants';
import { expanded } from '../../answers/params';
import { defineQuestion } from '../../answers/question';
import { cached } from '../../model/collections';
import { digestOf } from '../../model/digest';
import type { Card } from '../../model/graph';
import { describeRef, isSameRef, isSubject, refKey } from '../../model/ref';
import { group } from '../../model/subjects';
import { MASTERS } from '../../model/wellKnown';
import { AIM_PARAMS, aimOf } from './aim';
import { captionFor, ordered, pathsTable } from './paths';
import { describePathWithRules, techniqueCard } from './pathText';
import type { Path } from './search/search';
import { describeChoice, type Stop, stopsFor, withChoices } from './stops';

const FARTHEST = 3;
const DISTANCES = ['One step away', 'Two steps away', 'Three or more steps away'];
/** In one column. They are never collapsed, so any further ones share a card. */
const MOST_CHOICES = 3;

/** Stands where a path passes an identity that it does not depend on. */
function choiceCard(column: number, stop: Stop, adjective: string | undefined): Card {
  const { targets, isNeeded } = stop;
  const id = `choice/${digestOf(targets.map(refKey).sort().join('\n'))}/${isNeeded}`;
  const look = { isChoice: true, choices: targets };
  if (targets.length > 1)
    return textCard(column, id, 'choice', 'Removing one leaves the others', describeChoice(stop, adjective), look);
  const note = isNeeded === null ? 'other paths were not checked' : 'not the only path';
  return textCard(column, id, 'choice', targets.map(describeRef).join(), `via ${targets[0]?.name}`, { ...look, note });
}

/** No binding gives this group its rights, so nobody takes its card for something to remove. */
const isOnlyMasters = ({ targets }: Stop) => targets.every((target) => isSameRef(target, group(MASTERS)));

const otherChoices = (column: number): Card =>
  textCard(column, 'choice/others', 'choice', 'Each path names its own', 'via other subjects', { isChoice: true });

export const pathsGraph = defineQuestion({
  params: { ...AIM_PARAMS, open: expanded },
  answer(context, { open: _, ...params }) {
    const { cluster } = context;
    const aim = aimOf(cluster, params);
    const all = ordered(cluster, aim);
    const stopsOf = stopsFor(cluster, aim);
    const depth = Math.min(
      FARTHEST,
      all.reduce((most, { steps }) => Math.max(most, steps.length), 0),
    );
    const isToAdmin = aim.goal === 'admin';
    const end = textCard(depth + 1, 'goal', 'goal', 'Goal', aim.name, { tone: 'bad' });
    const columnAt = (distance: number) => depth - Math.min(distance, depth);
    const choices = new Map<number, Set<string>>();
    const choiceAt = (distance: number, stop: Stop): Card => {
      const card = choiceCard(columnAt(distance), stop, isToAdmin && !distance ? aim.name : undefined);
      const shown = cached(choices, card.column, () => new Set<string>());
      if (shown.size < MOST_CHOICES) shown.add(card.id);
      return { ...(shown.has(card.id) ? card : otherChoices(card.column)), accent: distance ? undefined : 'bad' };
    };
    const chain = (path: Path): Chain => {
      const { subject, steps, asMemberOf } = path;
      const stops = stopsOf(path);
      const cards = [subject, ...steps.map(({ target }) => target)].flatMap((identity, index): Card[] => {
        const [distance, step, stop] = [steps.length - index, steps[index], stops[index - 1]];
        if (!isSubject(identity) || (index && distance >= depth)) return [];
        const note = !index && asMemberOf ? `as a member of ${asMemberOf}` : undefined;
        const card =
          stop && !stop.isNeeded && !isOnlyMasters(stop)
            ? choiceAt(distance, stop)
            : subjectCard(cluster, columnAt(distance), identity, { note, accent: step ? undefined : 'bad' });
        return step ? [card, techniqueCard(card.column, step)] : [card];
      });
      return { cards: [...cards, end], steps: describePathWithRules(cluster, withChoices(path, stops)) };
    };
    const titles = [...DISTANCES.slice(0, depth).reverse(), isToAdmin ? 'Cluster-admin now' : 'Direct access', 'Goal'];
    const drawn = chainGraph({
      caption: captionFor(context, aim),
      columns: titles.map((title) => ({ title, noun: 'subject' })),
      edgeMeaning: 'shortest path',
      accentMeaning: isToAdmin ? 'cluster-admin now' : 'with direct access',
      items: all,
      chain,
      outline({ subject, steps }) {
        const column = columnAt(steps.length);
        return { id: `${column}:${refKey(subject)}`, column, tail: [end] };
      },
      groups: [builtInGroup<Path>(cluster, ({ subject }) => subject)],
    });
    return { ...drawn, table: pathsTable(cluster, all, stopsOf) };
  },
});
