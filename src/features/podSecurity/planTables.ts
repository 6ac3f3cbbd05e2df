import type { LabelPlan } from '../../advice/labelPlan';
import type { Loosening } from '../../advice/loosening';
import { type Column, Table } from '../../answers/table';
import type { Cluster } from '../../apiserver/cluster';
import type { Destination } from '../../formats/shell';
import { present } from '../../model/collections';
import { isLevel, levelLabel, PSA_PREFIX, type PsaMode, versionLabel } from '../../model/level';
import type { Labels } from '../../model/pod';
import { type Cell, levelCell, namespaceLink } from '../../model/view';
import { policyOf } from '../../plugins/podSecurity/policy';
import { serverDefaults } from '../../plugins/podSecurity/serverDefaults';
import { evidenceCell } from '../usage/violations';
import { enforcedCell, explanationCell } from './cells';
import { stageLines } from './planCommands';
import type { PlanProgress, PlanRow } from './planRows';

const PROGRESS_WORDS: Record<PlanProgress, Cell> = {
  waiting: { text: 'Not started', tone: 'muted' },
  partly: { text: 'Partly set', tone: 'info' },
  warning: { text: 'Stage 1 done', tone: 'info' },
  done: { text: 'Done', tone: 'good' },
  nothing: { text: 'Nothing to run', tone: 'muted' },
  drifted: { text: 'Changed by others', tone: 'warn', sub: 'A label is neither as it was nor as planned' },
  terminating: { text: 'Terminating', tone: 'muted' },
  deleted: { text: 'Deleted', tone: 'muted' },
  unknown: { text: 'Unknown', tone: 'unknown' },
};

export const describeLoosening = ({ label, from, to, isDefault }: Loosening): string =>
  `${label.slice(PSA_PREFIX.length)} from ${isDefault ? `the server’s default (${from === 'default' ? 'not known' : from})` : from} to ${to}`;

function stageCell(
  { loosening, ifDefaultAllows: { first, second } }: LabelPlan,
  labels: Labels,
  modes: PsaMode[],
): Cell {
  const unsure = modes.map((mode) => ({ ...first, ...second })[levelLabel(mode)]).find(isLevel);
  if (unsure && !modes.some((mode) => labels[levelLabel(mode)]))
    return levelCell(unsure, 'only by the shell script, and if the server’s default is no stricter');
  const levelSet = modes.filter((mode) => labels[levelLabel(mode)]);
  const [level, version] = [levelLabel, versionLabel].map((key) =>
    modes.map((mode) => labels[key(mode)]).find(present),
  );
  const leftOut = loosening.find(
    ({ label }) => !labels[label] && modes.some((mode) => label.startsWith(levelLabel(mode))),
  );
  const details = [
    levelSet.length && levelSet.length < modes.length && `${levelSet[0]} only`,
    version && `pinned to ${version}`,
    leftOut && (['default', 'unknown'].includes(leftOut.from) ? 'may loosen' : 'would loosen'),
  ];
  const sub = details.filter(present).join(', ') || undefined;
  return isLevel(level)
    ? levelCell(level, sub)
    : { text: version ? 'same level' : leftOut ? 'left out' : 'no change', sub };
}

const namespaceColumn: Column<PlanRow> = {
  id: 'namespace',
  title: 'Namespace',
  cell: ({ start: { name }, progress }) => ({
    text: name,
    link: progress === 'deleted' ? undefined : namespaceLink(name),
  }),
};

const key = ({ start }: PlanRow) => start.name;
const looseningText = ({ plan }: PlanRow) => plan?.loosening.map(describeLoosening).join(', ') ?? '';
const ofPlan = (cell: (plan: LabelPlan) => Cell) => (row: PlanRow) =>
  row.plan ? cell(row.plan) : row.advice ? levelCell(undefined) : 'not planned';

function evidenceColumns(cluster: Cluster): Column<PlanRow>[] {
  const { audit } = cluster.assumptions;
  return audit
    ? [
        {
          id: 'audit-log',
          title: 'Audit log',
          cell: ofPlan((plan) => {
            const cell = evidenceCell(cluster, audit, plan.namespace, plan.level);
            // Most rows have no evidence, and would all say why in the same words.
            return cell.tone === 'unknown' ? { ...cell, sub: undefined } : cell;
          }),
        },
      ]
    : [];
}

const whyCell = ({ advice, plan }: PlanRow): Cell => ({
  text: advice?.reason ?? '',
  sub: plan?.notes.join(' ') || undefined,
  mentions: advice && explanationCell(advice).mentions,
});

const progressCell = ({ progress, plan }: PlanRow): Cell =>
  progress === 'nothing' && plan?.loosening.length
    ? { text: 'To decide', tone: 'warn', sub: `allow loosening to set ${plan.level}` }
    : PROGRESS_WORDS[progress];

const rollOutColumns = (cluster: Cluster): Column<PlanRow>[] => [
  namespaceColumn,
  {
    id: 'enforced-now',
    title: 'Enforced now',
    cell: ({ advice }) => (advice ? enforcedCell(advice) : ''),
  },
  {
    id: 'warn-and-audit',
    title: '1. Warn and audit',
    cell: ofPlan((plan) => stageCell(plan, plan.first, ['warn', 'audit'])),
  },
  {
    id: 'enforce',
    title: '2. Enforce',
    cell: ofPlan((plan) =>
      plan.held ? { text: 'held back', tone: 'warn', sub: plan.held } : stageCell(plan, plan.second, ['enforce']),
    ),
  },
  ...evidenceColumns(cluster),
  { id: 'why', title: 'Why', cell: whyCell },
  { id: 'progress', title: 'Progress', cell: progressCell },
];

/** A filter chooses which namespaces the commands and their undo cover, so running them must not change what it matches. */
function wordsAtStart(cluster: Cluster, { start: { name, labels, level } }: PlanRow): string {
  const { enforce } = policyOf(labels, serverDefaults(cluster).defaults);
  const isLabelled = labels?.[levelLabel('enforce')];
  return [name, level, enforce.level, !labels ? 'unknown' : !isLabelled && 'no label none'].filter(present).join(' ');
}

export const rollOutTable = (cluster: Cluster, rows: PlanRow[]) =>
  new Table('Label plan', rows, rollOutColumns(cluster), { key, filteredBy: (row) => wordsAtStart(cluster, row) });

/** For the forms that are nothing but a table. */
export const exportTable = (cluster: Cluster, rows: PlanRow[], destination: Destination) =>
  new Table('Label plan', rows, [
    ...rollOutColumns(cluster),
    { id: 'loosening', title: 'Loosening', cell: looseningText },
    {
      id: 'undo',
      title: 'Undo',
      cell: ({ plan }) => (plan ? stageLines({ plans: [plan], destination }, 'undo').join('; ') : ''),
    },
  ]);

export const looseningTable = (rows: PlanRow[]) =>
  new Table(
    'Loosening',
    rows.filter(({ plan }) => plan?.loosening.length),
    [namespaceColumn, { id: 'loosening', title: 'Would loosen', cell: looseningText }],
    { key },
  );

export const heldTable = (cluster: Cluster, rows: PlanRow[]) =>
  new Table(
    'Held back',
    rows.filter(({ plan }) => plan?.held ?? plan?.released),
    [
      namespaceColumn,
      {
        id: 'enforce',
        title: 'Enforce',
        cell: ({ plan }) => levelCell(plan?.level, plan?.held ? 'held back' : 'released'),
      },
      { id: 'why', title: 'Why', cell: ({ plan }) => plan?.held ?? plan?.released ?? '' },
      ...evidenceColumns(cluster),
    ],
    { key },
  );
