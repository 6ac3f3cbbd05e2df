import { hasOtherTargets } from '../../engine/escalation/alternatives';
import { GOALS } from '../../engine/escalation/goals';
import { type Path, pathsTo } from '../../engine/escalation/search';
import { isSubject } from '../../model/ref';
import { type Card, cellText } from '../../model/view';
import { type Chain, chainGraph, textCard } from '../shared/chainGraph';
import { builtInGroup, subjectCard } from '../shared/grants';
import { expanded } from '../shared/params';
import { defineQuestion } from '../shared/question';
import { captionFor, describePath, goalParam, ordered } from './paths';

const FARTHEST = 3;
const DISTANCES = ['Already there', 'One step away', 'Two steps away', 'Three or more steps away'];

export const pathsGraph = defineQuestion({
  params: { goal: goalParam, open: expanded },
  answer(context, { goal = 'admin', open }) {
    const { cluster } = context;
    const all = ordered(cluster, goal);
    const depth = Math.min(
      FARTHEST,
      all.reduce((most, { steps }) => Math.max(most, steps.length), 0),
    );
    const end = textCard(depth + 1, 'goal', 'Goal', GOALS[goal].name, { tone: 'bad' });
    const chain = (path: Path): Chain => {
      const { subject, steps, asMemberOf } = path;
      const stops = [subject, ...steps.map(({ target }) => target)].flatMap((identity, index): Card[] => {
        const distance = steps.length - index;
        if (!isSubject(identity) || (index && distance >= depth)) return [];
        const how = steps[index]?.label;
        const others = !index && hasOtherTargets(cluster, pathsTo(cluster, goal), path) ? '; reaches others too' : '';
        const sub = !index && asMemberOf ? `as a member of ${asMemberOf}` : how && how + others;
        return [subjectCard(cluster, depth - Math.min(distance, depth), identity, { sub })];
      });
      return { cards: [...stops, end], why: describePath(cluster, path).map(cellText) };
    };
    return chainGraph({
      caption: captionFor(context, goal),
      columns: [...DISTANCES.slice(0, depth + 1).reverse(), 'Goal'],
      items: all,
      chain,
      start: ({ steps }) => depth - Math.min(steps.length, depth),
      tail: () => [end],
      noun: 'subject',
      groups: [builtInGroup<Path>(cluster, ({ subject }) => subject)],
      rows: 20,
      open,
    });
  },
});
