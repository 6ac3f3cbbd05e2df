import { allAdvice, type Status } from '../engine/advice/namespaceAdvice';
import { pathsTo } from '../engine/escalation/search';
import { seedDeletion } from '../engine/gardener/seedAccess';
import { seedNames } from '../engine/gardener/seedGraph';
import { isBuiltInSubject } from '../engine/rbac/builtIn';
import { unique } from '../model/collections';
import { ALL_KINDS } from '../model/kinds';
import { LEVELS } from '../model/level';
import { fullName, refKey } from '../model/ref';
import { count } from '../model/text';
import { type Link, levelTone, linkTo, type Tone } from '../model/view';
import { findings } from './findings/findings';
import { pathsHeadline } from './paths/paths';
import { STATUS_WORDS } from './podSecurity/cells';
import { gardenGaps } from './seeds/notes';
import { captionOf, type QueryContext } from './shared/context';

export interface Figure {
  amount: number;
  label: string;
  tone: Tone;
  link: Link;
  /** Something that was not read could raise it. */
  isFloor?: boolean;
}

const STATUS_LABELS: [Status, string][] = [
  ['breaks', 'whose label rejects their own pods'],
  ['change', 'with a label change to make'],
  ['review', 'to review before enforcing'],
  ['syncer', 'that the label syncer will relabel'],
];

export function overview(context: QueryContext) {
  const { cluster } = context;
  const advice = allAdvice(cluster);
  const levels = [...LEVELS, undefined].map(
    (level): Figure => ({
      amount: advice.filter(({ suggested }) => suggested === level).length,
      label: level ?? 'unknown',
      tone: levelTone(level),
      link: { path: '/namespaces', params: { level: level ?? 'unknown' } },
    }),
  );
  const todo = STATUS_LABELS.filter(([status]) => status !== 'syncer' || cluster.hasSccs).map(
    ([status, label]): Figure => ({
      amount: advice.filter((each) => each.status === status).length,
      label,
      tone: STATUS_WORDS[status].tone,
      link: { path: '/namespaces', params: { status } },
      isFloor:
        !cluster.isRead('Namespace') ||
        advice.some((each) => !(status === 'breaks' ? each.workloads.level : each.suggested)),
    }),
  );
  const deletions = seedNames(cluster).map((name) => seedDeletion(cluster, name));
  const isFloor = gardenGaps(cluster).length > 0;
  const link = { path: '/seeds' };
  const seeds: Figure[] = [
    { amount: deletions.length, label: 'Seeds', tone: 'muted', link, isFloor: !cluster.isRead('Seed') },
    {
      amount: unique(deletions.flatMap(({ mayDelete }) => mayDelete.map(({ subject }) => refKey(subject)))).length,
      label: 'identities may delete at least one',
      tone: 'warn',
      link,
      isFloor,
    },
    ...(cluster.isRead('Shoot')
      ? [
          {
            amount: deletions.filter(({ blockedBy }) => !blockedBy.length).length,
            label: 'have no Shoot to block a delete',
            tone: 'bad' as const,
            link: { ...link, params: { tab: 'summary' } },
          },
        ]
      : []),
  ];
  return {
    caption: captionOf(context, cluster.snapshot.source.name, [], cluster.gaps(ALL_KINDS)),
    namespaces: advice.length,
    levels,
    todo,
    seeds: cluster.isGarden ? seeds : undefined,
  };
}

/** Asked apart from the overview, so that it does not hold up the first screen of a large cluster. */
export function risks(context: QueryContext) {
  const { already, canGet, gaps } = pathsHeadline(context.cluster, 'admin');
  const { groups, amount, none } = findings(context, {});
  const admin = { link: { path: '/paths' }, isFloor: gaps.length > 0 };
  const admins: Figure[] = [
    { ...admin, amount: already, label: 'are cluster-admin', tone: 'bad' },
    { ...admin, amount: canGet, label: 'can become cluster-admin', tone: 'warn' },
  ];
  const nearest = pathsTo(context.cluster, 'admin').filter(
    ({ subject, steps }) => steps.length && !isBuiltInSubject(context.cluster, subject),
  );
  const examples = nearest.slice(0, 3).map(({ subject, steps }) => ({
    who: { text: fullName(subject), link: linkTo(subject) },
    distance: count(steps.length, 'step'),
  }));
  return { admins, examples, findings: amount ? count(amount, 'finding') : none, groups: groups.slice(0, 5) };
}
