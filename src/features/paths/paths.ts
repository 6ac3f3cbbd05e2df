import { iamJson, iamNotes, iamWarnings } from '../../answers/cloud';
import { captionOf, type QueryContext } from '../../answers/context';
import { grantJson, subjectCell, UNSEEN_GROUPS } from '../../answers/grants';
import { defineQuestion } from '../../answers/question';
import { Table } from '../../answers/table';
import type { Cluster } from '../../apiserver/cluster';
import { allGrants } from '../../apiserver/grantLookups';
import { sortBy } from '../../model/collections';
import { consult, consultApart, mayHoldMore } from '../../model/gaps';
import { refKey } from '../../model/ref';
import { count, formatNumber } from '../../model/text';
import { unreadCloud } from '../../plugins/cloud/access';
import { isBuiltInSubject } from '../../plugins/rbac/builtIn';
import { AIM_PARAMS, type Aim, aimOf, GOAL_IDS } from './aim';
import type { PathsJson } from './json';
import { stepJson, stepsCell, wayCell } from './pathText';
import { GOALS } from './search/goals';
import type { Path } from './search/search';
import { secretWays } from './search/secretWays';
import { type StopsOf, stopsFor, withChoices } from './stops';
import { uncounted, uncountedJson } from './uncounted';
import { describeMoves, movedByWhatIf, movesTable } from './whatIfEffect';

export { describePath, stepsCell } from './pathText';

function describeAmounts({ goal, ability }: Aim, direct: number, indirect: number): string {
  const more = `${formatNumber(indirect)} more`;
  if (!direct)
    return indirect
      ? `${count(indirect, 'subject')} can ${ability} indirectly`
      : `No subject was found that can ${ability}`;
  if (goal === 'admin') {
    const admins = count(direct, 'subject is a cluster-admin', 'subjects are cluster-admins');
    return `${admins}, and ${indirect ? `${more} can become one` : 'no escalation path was found'}`;
  }
  const holders = `${count(direct, 'subject')} can ${ability}`;
  return indirect ? `${holders} directly, and ${more} indirectly` : `${holders}, and no indirect path was found`;
}

function headline(cluster: Cluster, aim: Aim): string {
  const { value: all, gaps } = consult(() => aim.pathsIn(cluster));
  const direct = all.filter(({ steps }) => !steps.length).length;
  const isBlind =
    gaps.some(({ kind }) => kind === 'ClusterRoleBinding') && all.every(({ evidence }) => !evidence.grants.length);
  if (isBlind) return `Finding who can ${aim.ability} needs the ClusterRoleBindings`;
  const amounts = describeAmounts(aim, direct, all.length - direct);
  return direct && (mayHoldMore(gaps) || unreadCloud(cluster)) ? `At least ${amounts}` : amounts;
}

export function captionFor(context: QueryContext, aim: Aim) {
  const moved = movedByWhatIf(context, aim);
  return captionOf(
    context,
    `${headline(context.cluster, aim)}${moved ? `; ${describeMoves(moved)}` : ''}`,
    [
      `Each subject is shown with one shortest path, and may have others. In each step, it takes over another identity or grants itself a role. ${UNSEEN_GROUPS}`,
      ...aim.notes,
      ...iamNotes(context.cluster),
    ],
    [...aim.warnings, ...iamWarnings(context.cluster)],
  );
}

export const ordered = (cluster: Cluster, aim: Aim) =>
  sortBy(
    aim.pathsIn(cluster),
    ({ subject, steps, asMemberOf }) =>
      `${asMemberOf ? 1 : 0}${Number(isBuiltInSubject(cluster, subject))}${String(steps.length).padStart(4)}${refKey(subject)}`,
  );

export const pathsTable = (cluster: Cluster, all: Path[], stopsOf: StopsOf) =>
  new Table('Escalation paths', all, [
    { id: 'subject', title: 'Subject', cell: ({ subject }) => subjectCell(cluster, subject) },
    { id: 'distance', title: 'Path', cell: stepsCell, sort: ({ steps }) => steps.length },
    { id: 'a-shortest-way', title: 'How', cell: (path) => wayCell(cluster, withChoices(path, stopsOf(path))) },
  ]);

/** The fixed goals that the cluster has. */
export const pathGoals = defineQuestion({
  params: {},
  answer: ({ cluster }) => ({
    goals: consultApart(() => GOAL_IDS.filter((id) => GOALS[id].exists(cluster))).value.map((id) => ({
      id,
      name: GOALS[id].ability.replace(/^./, (first) => first.toUpperCase()),
    })),
  }),
});

export const paths = defineQuestion({
  params: AIM_PARAMS,
  answer(context, params, steps) {
    const { cluster } = context;
    const aim = aimOf(cluster, params);
    const all = steps.once(() => ordered(cluster, aim));
    const caption = captionFor(context, aim);
    const unsure = steps.once((inner) =>
      secretWays(
        cluster,
        aim.pathsIn(cluster).map(({ subject }) => subject),
        inner,
      ),
    );
    const unread = allGrants(cluster).filter((each) => each.unread);
    const moved = movedByWhatIf(context, aim);
    const stopsOf = stopsFor(cluster, aim);
    const stepsJson = (path: Path) => {
      const stops = stopsOf(path);
      return path.steps.map((step, at) => {
        const others = stops[at]?.targets.slice(1);
        const otherTargets = others?.length ? others : undefined;
        return { ...stepJson(cluster, step), otherTargets, isTargetNeeded: stops[at]?.isNeeded };
      });
    };
    return {
      caption,
      table: pathsTable(cluster, all, stopsOf),
      movedCaption: {
        ...caption,
        title: `How the what-if changes who can ${aim.ability}`,
        notes: [],
        warnings: [],
      },
      moved: movesTable(moved ?? []),
      ...uncounted(cluster, caption, unread, unsure),
      json: (): PathsJson => ({
        goal: aim.goal,
        requests: aim.requests,
        subjects: all.map((path) => ({
          subject: path.subject,
          asMemberOf: path.asMemberOf,
          steps: stepsJson(path),
          arrival: { how: path.evidence.how, grants: path.evidence.grants.map(grantJson) },
        })),
        changedByWhatIf: moved,
        ...uncountedJson(unread, unsure),
        ...iamJson(cluster),
      }),
    };
  },
});
