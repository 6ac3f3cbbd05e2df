import type { Cluster } from '../../engine/cluster';
import { hasOtherTargets } from '../../engine/escalation/alternatives';
import { bestCuts, bindingsOn } from '../../engine/escalation/cuts';
import { GOALS, type GoalId } from '../../engine/escalation/goals';
import { type Path, pathsTo } from '../../engine/escalation/search';
import { secretWays } from '../../engine/escalation/secretWays';
import { isGained } from '../../engine/escalation/selfGrants';
import type { Step } from '../../engine/escalation/step';
import type { Grant } from '../../engine/rbac/assignments';
import { isBuiltInSubject } from '../../engine/rbac/builtIn';
import { describeRequest, describeScope } from '../../engine/rbac/match';
import { present, sortBy, unique } from '../../model/collections';
import { RBAC_KINDS } from '../../model/kinds';
import { describeRef, fullName, isSubject, refKey, refOf } from '../../model/ref';
import { count, formatNumber, listed } from '../../model/text';
import { type Card, type Cell, cellText, linkTo, type Params, refCell } from '../../model/view';
import { type Chain, chainGraph, textCard } from '../shared/chainGraph';
import { captionOf, oneOf, type QueryContext } from '../shared/context';
import { accountState, builtInFold, grantJson, subjectCard, subjectCell, UNSEEN_GROUPS } from '../shared/grants';
import { Table } from '../shared/table';

const GOAL_IDS = Object.keys(GOALS) as GoalId[];
const goalOf = ({ goal }: Params): GoalId => oneOf(GOAL_IDS, goal, 'goal') ?? 'admin';

const through = (grants: Grant[]) =>
  listed(
    unique(
      grants.map(({ assignment }) =>
        isGained(assignment) ? 'the role just gained' : describeRef(refOf(assignment.binding)),
      ),
    ),
    2,
  );

function stepCell(cluster: Cluster, { how, target, via, namespace, needs }: Step): Cell {
  const state = isSubject(target) ? accountState(cluster, target) : describeScope(namespace);
  return {
    text: `${isSubject(target) ? 'Take over' : 'Gain'} ${describeRef(target)}${state ? ` (${state})` : ''}: ${how}${via?.kind === 'Pod' ? ` ${via.name}` : ''}.`,
    sub: `Needs ${listed(
      needs.map(({ request }) => describeRequest(request)),
      4,
    )}, from ${through(needs)}.`,
    link: linkTo(target),
  };
}

export function describePath(cluster: Cluster, { steps, arrival, asMemberOf }: Path): Cell[] {
  const end = {
    text: `${steps.length ? 'That' : 'It'} ${arrival.how}.`,
    sub: arrival.grants.length ? `From ${through(arrival.grants)}.` : undefined,
  };
  return [
    asMemberOf && { text: `As a member of ${asMemberOf}:` },
    ...steps.map((step) => stepCell(cluster, step)),
    end,
  ].filter(present);
}

export function pathsHeadline(cluster: Cluster, goal: GoalId) {
  const all = pathsTo(cluster, goal);
  const already = all.filter(({ steps }) => !steps.length).length;
  const gaps = cluster.gaps([...RBAC_KINDS, 'ServiceAccount', 'Pod', ...GOALS[goal].needs]);
  const { have, canGet, name } = GOALS[goal];
  const amounts = `${formatNumber(already)} ${have}, ${formatNumber(all.length - already)} ${canGet}`;
  const text = !gaps.length ? amounts : all.length ? `In what was read, ${amounts}` : `The ways to ${name} are unknown`;
  return { already, canGet: all.length - already, gaps, text };
}

const captionFor = (context: QueryContext, goal: GoalId) => {
  const { text, gaps } = pathsHeadline(context.cluster, goal);
  return captionOf(
    context,
    text,
    [
      `One shortest way each, so removing it may leave others. A step takes over the next identity, or grants oneself a role. ${UNSEEN_GROUPS}`,
    ],
    gaps,
  );
};

const ordered = (cluster: Cluster, goal: GoalId) =>
  sortBy(
    pathsTo(cluster, goal),
    ({ subject, steps, asMemberOf }) =>
      `${asMemberOf ? 1 : 0}${Number(isBuiltInSubject(cluster, subject))}${String(steps.length).padStart(4)}${refKey(subject)}`,
  );

export const stepsCell = ({ steps }: Path): Cell =>
  steps.length ? { text: count(steps.length, 'step'), tone: 'warn' } : { text: 'already', tone: 'bad' };

export function paths(context: QueryContext, params: Params) {
  const { cluster } = context;
  const goal = goalOf(params);
  const all = ordered(cluster, goal);
  const caption = captionFor(context, goal);
  const unsure = secretWays(cluster, goal);
  const stepJson = ({ needs, ...step }: Step) => ({
    ...step,
    targetState: accountState(cluster, step.target),
    permissions: needs.map((held) => ({ ...held.request, ...grantJson(held) })),
  });
  return {
    caption,
    goals: GOAL_IDS.filter((id) => (id === 'scc' ? cluster.hasSccs : id !== 'seed' || cluster.isGarden)).map((id) => ({
      id,
      name: GOALS[id].name,
    })),
    table: new Table(
      'Paths',
      all,
      [
        { title: 'Subject', cell: ({ subject }) => subjectCell(cluster, subject) },
        { title: 'Distance', cell: stepsCell, sort: ({ steps }) => steps.length },
        {
          title: 'A shortest way',
          cell: (path) =>
            describePath(cluster, path)
              .map(({ text, sub }) => `${text} ${sub ?? ''}`.trim())
              .join(' '),
        },
      ],
      {
        search: (path) =>
          [
            refKey(path.subject),
            ...path.steps.map(({ how, target }) => `${how} ${fullName(target)}`),
            ...bindingsOn(path).map(({ metadata }) => metadata.name),
          ].join(' '),
      },
    ),
    unsureCaption: captionOf(context, 'Not counted: ways that depend on Secrets, which are never read'),
    unsure: new Table('Ways that depend on Secrets', unsure, [
      { title: 'Subject', cell: ({ subject }) => subjectCell(cluster, subject) },
      { title: 'Could get a token for', cell: ({ target }) => refCell(target) },
      { title: 'Only if', cell: ({ condition, needs }) => ({ text: condition, sub: `From ${through(needs)}.` }) },
    ]),
    json: () => ({
      goal,
      subjects: all.map(({ subject, steps, arrival, asMemberOf }) => ({
        subject,
        asMemberOf,
        steps: steps.map(stepJson),
        arrival: { how: arrival.how, grants: arrival.grants.map(grantJson) },
      })),
      dependingOnSecrets: unsure.map(({ needs, ...way }) => ({ ...way, grants: needs.map(grantJson) })),
      gaps: caption.gaps,
    }),
  };
}

const FARTHEST = 3;
const DISTANCES = ['Already there', 'One step away', 'Two steps away', 'Three or more steps away'];

export function pathsGraph(context: QueryContext, params: Params) {
  const { cluster } = context;
  const goal = goalOf(params);
  const all = ordered(cluster, goal);
  const depth = Math.min(
    FARTHEST,
    all.reduce((most, { steps }) => Math.max(most, steps.length), 0),
  );
  const end = textCard(depth + 1, 'Goal', GOALS[goal].name, { tone: 'bad' });
  const chain = (path: Path): Chain => {
    const { subject, steps, asMemberOf } = path;
    const stops = [subject, ...steps.map(({ target }) => target)].flatMap((identity, index): Card[] => {
      const distance = steps.length - index;
      if (!isSubject(identity) || (index && distance >= depth)) return [];
      const how = steps[index]?.how.replace(/( to run as| for|(?<=impersonate)) it$/, '');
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
    folds: [builtInFold<Path>(cluster, ({ subject }) => subject)],
    rows: 20,
    open: params.open,
  });
}

export function cuts(context: QueryContext, params: Params) {
  const goal = goalOf(params);
  const all = bestCuts(context.cluster, goal);
  return {
    caption: captionOf(
      context,
      `Bindings whose removal cuts the most paths to ${GOALS[goal].name}`,
      ['Each is tried alone, among those that the most shortest paths use. Built-in bindings are left out.'],
      pathsHeadline(context.cluster, goal).gaps,
    ),
    table: new Table('Bindings to cut', all, [
      { title: 'Binding', cell: ({ binding }) => refCell(refOf(binding)) },
      {
        title: 'Left with no path',
        cell: ({ cutOff }) => ({
          text: count(cutOff.length, 'subject'),
          sub: listed(cutOff.map(fullName)) || undefined,
        }),
        sort: ({ cutOff }) => cutOff.length,
      },
      { title: 'Shortest paths through it', cell: ({ uses }) => formatNumber(uses), sort: ({ uses }) => uses },
      {
        title: 'Try it',
        cell: ({ binding }) => ({
          text: 'What if it is removed?',
          link: { path: '/changes', params: { without: refKey(refOf(binding)) } },
        }),
      },
    ]),
    json: () => ({ cuts: all.map(({ binding, ...cut }) => ({ binding: refOf(binding), ...cut })) }),
  };
}
