import { subjectCard, textCard } from '../../answers/cards';
import { type Chain, chainGraph } from '../../answers/chainGraph';
import { captionOf } from '../../answers/context';
import { grantJson, subjectCell, UNSEEN_GROUPS } from '../../answers/grants';
import { expanded } from '../../answers/params';
import { defineQuestion } from '../../answers/question';
import { exposureCell, exposureTitle, SEVERITY_TONES, scopeCell } from '../../answers/risk';
import { Table } from '../../answers/table';
import type { Cluster } from '../../apiserver/cluster';
import { describeScope } from '../../apiserver/match';
import { present, sortBy, unique } from '../../model/collections';
import type { Card } from '../../model/graph';
import { describeRef, fullName, isSubject, type Ref } from '../../model/ref';
import { count, listed } from '../../model/text';
import type { Cell } from '../../model/view';
import { describeAbility, sensitivityOfExposures } from '../../sensitive/exposures';
import { nodeNotes } from './aim';
import type { PathsFromJson } from './json';
import { describePathWithRules, stepJson, stepsCell, techniqueCard, wayCell } from './pathText';
import { type Fallout, falloutOf } from './search/fallout';
import type { Foothold } from './search/forwards';
import { GOALS, type GoalEvidence } from './search/goals';
import type { Path } from './search/search';
import type { Step } from './search/step';
import { startOf, startParam } from './start';
import { uncounted, uncountedJson } from './uncounted';

const FARTHEST = 3;
const DISTANCES = ['Compromised', 'After one step', 'After two steps', 'After three or more'];

/** One thing that an attacker gets: a goal, permissions in one scope, or an identity. */
interface Loss extends Path {
  what: Cell;
  where: Cell;
  /** An identity ends in its own card. */
  card?(column: number): Card;
}

function lossesOf(cluster: Cluster, start: Ref, { goals, holdings, identities }: Fallout): Loss[] {
  const pathTo = ({ steps, state, isMembership }: Foothold, { how, grants }: GoalEvidence): Path => {
    const membership = isMembership ? `is in Group ${state.principal.subject.name}, which ` : '';
    return { subject: start, steps, evidence: { how: membership + how, grants } };
  };
  // Cluster-admin is among the holdings, as everything cluster-wide, and brings the other goals along.
  const admin = goals.find(({ goal }) => goal === 'admin')?.foothold.steps.length ?? Infinity;
  const reached = goals
    .filter(({ foothold }) => foothold.steps.length < admin)
    .map(
      ({ goal, foothold, evidence }): Loss => ({
        ...pathTo(foothold, evidence),
        what: { text: GOALS[goal].name, tone: 'bad' },
        where: { text: '' },
        card: (column) => textCard(column, `goal/${goal}`, 'goal', 'Goal', GOALS[goal].name, { tone: 'bad' }),
      }),
    );
  const held = sortBy(holdings, ({ exposures }) => -sensitivityOfExposures(exposures)).map(
    ({ foothold, namespace, exposures, grants }): Loss => {
      const scope = describeScope(namespace);
      const titles = exposures.map(exposureTitle);
      const id = `holding/${namespace ?? ''}/${exposures.map(({ risk }) => risk).join()}`;
      const severity = exposures[0]?.severity ?? 'low';
      const look = {
        note: scope,
        facts: titles,
        [severity === 'critical' ? 'tone' : 'accent']: SEVERITY_TONES[severity],
      };
      return {
        ...pathTo(foothold, { how: `may ${listed(exposures.map(describeAbility), 20)} ${scope}`, grants }),
        what: { text: '', items: exposures.map(exposureCell) },
        where: scopeCell(namespace),
        card: (column) => textCard(column, id, 'permission', 'Permissions', listed(titles, 1), look),
      };
    },
  );
  const taken = identities.map(
    (foothold): Loss => ({
      ...pathTo(foothold, { how: 'identity is then under the attacker’s control', grants: [] }),
      what: subjectCell(cluster, foothold.state.principal.subject),
      where: { text: '' },
    }),
  );
  return [...held.toSpliced(admin === Infinity ? 0 : 1, 0, ...reached), ...taken];
}

function headline(start: Ref, { goals, holdings, identities, unread, dependingOnSecrets }: Fallout): string {
  // A bare name reads as a user's, and one with a slash as an account's.
  const isPlain = start.kind === 'ServiceAccount' || (start.kind === 'User' && !start.name.includes('/'));
  const who = isPlain ? fullName(start) : describeRef(start);
  const attacker = `If ${who} is compromised, an attacker`;
  const admin = goals.find(({ goal }) => goal === 'admin')?.foothold.steps;
  if (admin)
    return `${attacker} ${admin.length ? `becomes cluster-admin in ${count(admin.length, 'step')}` : 'is cluster-admin'}`;
  const places = unique(holdings.map(({ namespace }) => namespace));
  const where = places.includes(undefined)
    ? 'cluster-wide'
    : `in ${places.length === 1 ? places[0] : count(places.length, 'namespace')}`;
  // The two gravest. The picture has the rest.
  const abilities = [
    ...goals.map(({ goal }) => GOALS[goal].ability),
    holdings.length && `use sensitive permissions ${where}`,
    identities.length && `take over ${count(identities.length, 'identity', 'identities')}`,
  ].filter(present);
  if (abilities.length) return `${attacker} can ${listed(abilities.slice(0, 2))}`;
  if (dependingOnSecrets.length) return `${attacker} may find other accounts’ tokens in Secrets`;
  return unread.length ? `${who} has a role that could not be checked` : `No sensitive access was found for ${who}`;
}

export const pathsFrom = defineQuestion({
  params: { from: startParam, open: expanded },
  answer(context, { from }) {
    const { cluster } = context;
    const { start, warnings } = startOf(cluster, from);
    const fallout = falloutOf(cluster, start);
    const { identities, holdings, goals, unread, dependingOnSecrets } = fallout;
    const caption = captionOf(
      context,
      headline(start, fallout),
      [
        `Each permission is shown once, at the nearest identity that has it. A path ends at the first cluster-admin, who can do everything. Each is one shortest path, and there may be others. ${UNSEEN_GROUPS}`,
        ...nodeNotes(cluster),
      ],
      warnings,
    );
    const losses = lossesOf(cluster, start, fallout);
    const takeovers = ({ steps }: Path) => steps.filter(({ target }) => isSubject(target)).length;
    const depth = Math.min(
      FARTHEST,
      losses.reduce((most, loss) => Math.max(most, takeovers(loss)), 0),
    );
    const first = subjectCard(cluster, 0, start, { accent: 'bad' });
    const chain = (loss: Loss): Chain => {
      const taken = loss.steps.filter(({ target }) => isSubject(target));
      // The last column of identities has the one that a long way ends in.
      const shown = taken.length > depth ? [...taken.slice(0, depth - 1), ...taken.slice(-1)] : taken;
      // A label on the edges would stand for all that leave a card, so each card names the step that leads to it.
      const edge = (column: number, step: Step): Card => ({ ...techniqueCard(column, step), asEdge: 'plain' });
      const stops = shown.flatMap((step, column) => [
        edge(column, step),
        subjectCard(cluster, column + 1, step.target, { note: step.label }),
      ]);
      const last = loss.steps.at(-1);
      const selfGrant = last && !isSubject(last.target) ? [edge(shown.length, last)] : [];
      const end = loss.card ? [...selfGrant, loss.card(depth + 1)] : [];
      return { cards: [first, ...stops, ...end], steps: describePathWithRules(cluster, loss) };
    };
    const more = textCard(depth + 1, 'more', 'permission', 'In the table', 'and more');
    const drawn = chainGraph({
      caption,
      columns: [
        ...DISTANCES.slice(0, depth + 1).map((title) => ({ title, noun: 'subject' })),
        { title: 'What the attacker gets', noun: 'permission' },
      ],
      edgeMeaning: 'one shortest path; there may be others',
      items: losses,
      chain,
      outline: () => ({ id: first.id, column: 0, tail: [more] }),
    });
    const wayJson = ({ steps }: Foothold) => steps.map((step) => stepJson(cluster, step));
    return {
      ...drawn,
      table: new Table<Loss>('What the attacker gets', losses, [
        { id: 'what', title: 'What the attacker gets', cell: ({ what }) => what },
        { id: 'where', title: 'Where', cell: ({ where }) => where },
        { id: 'distance', title: 'Path', cell: stepsCell, sort: ({ steps }) => steps.length },
        { id: 'a-shortest-way', title: 'How', cell: (loss) => wayCell(cluster, loss) },
      ]),
      ...uncounted(cluster, caption, unread, dependingOnSecrets),
      json: (): PathsFromJson => ({
        from: start,
        subjects: identities.map((foothold) => ({
          subject: foothold.state.principal.subject,
          steps: wayJson(foothold),
        })),
        permissions: holdings.map(({ foothold, namespace, exposures, grants }) => ({
          namespace: namespace ?? null,
          risks: exposures.map(({ risk, severity, isByName }) => ({ risk, severity, isByName })),
          heldBy: foothold.state.principal.subject,
          steps: wayJson(foothold),
          grants: grants.map(grantJson),
        })),
        goals: goals.map(({ goal, foothold, evidence }) => ({ goal, steps: wayJson(foothold), how: evidence.how })),
        ...uncountedJson(unread, dependingOnSecrets),
      }),
    };
  },
});
