import type { NamespaceAdvice, Status } from '../../advice/namespaceAdvice';
import { nameWorkloads } from '../../advice/namespaceAdvice';
import { describeSetting } from '../../answers/context';
import type { Cluster } from '../../apiserver/cluster';
import { present, unique } from '../../model/collections';
import { isWorkloadKind } from '../../model/kinds';
import { levelLabel, PSA_PREFIX } from '../../model/level';
import type { Labels } from '../../model/pod';
import { refOf } from '../../model/ref';
import { listed } from '../../model/text';
import { type Cell, levelCell, type Tone } from '../../model/view';
import { holderOf } from '../../plugins/openshift/grants';
import { syncMode } from '../../plugins/openshift/syncer';
import { describeUnserved, latestMinor, parseVersion } from '../../plugins/podSecurity/policy';
import { defaultLevel, serverDefaults } from '../../plugins/podSecurity/serverDefaults';

export const STATUS_WORDS: Record<Status, { text: string; tone: Tone }> = {
  refused: { text: 'SCCs refuse pods', tone: 'bad' },
  breaks: { text: 'Level rejects pods', tone: 'bad' },
  change: { text: 'Ready to relabel', tone: 'info' },
  review: { text: 'Check first', tone: 'warn' },
  syncer: { text: 'Syncer will set it', tone: 'muted' },
  unknown: { text: 'Not checked', tone: 'unknown' },
  ok: { text: 'Up to date', tone: 'good' },
  exempt: { text: 'Exempt', tone: 'warn' },
  system: { text: 'System', tone: 'muted' },
};

export function enforcedCell({ policy, labels }: NamespaceAdvice): Cell {
  const { enforce, problems, source, isRead } = policy;
  if (source === 'exempt') return { text: 'exempt', tone: 'bad', sub: 'admits any pod' };
  if (!isRead) return { text: 'unknown', tone: 'unknown', sub: 'its labels were not read' };
  const others = [
    source === 'default' && 'the server’s default',
    enforce.pinned !== undefined && `at v1.${enforce.pinned}`,
    ...(['warn', 'audit'] as const).map(
      (mode) => labels[levelLabel(mode)] && policy[mode].level !== enforce.level && `${mode} ${policy[mode].level}`,
    ),
    problems.length && 'invalid value',
  ];
  const sub = others.filter(present).join(', ') || undefined;
  return enforce.level ? levelCell(enforce.level, sub) : { text: 'no label', sub };
}

export const suggestionCell = ({ suggested }: NamespaceAdvice): Cell => levelCell(suggested);

export const explain = ({ refused, reason, uncertainty, isBlindSpot, syncer }: NamespaceAdvice): string =>
  [
    refused.length && `No usable SCC admits ${nameWorkloads(refused)}.`,
    reason,
    uncertainty && `Check before enforcing: ${uncertainty}.`,
    isBlindSpot && `The label syncer misses a grant and sets ${syncer?.level}.`,
  ]
    .filter(present)
    .join(' ');

/** The same, with the workloads, SCCs and bindings that it names as links. */
export function explanationCell(advice: NamespaceAdvice): Cell {
  const text = explain(advice);
  const grants = (advice.sccs?.grants ?? []).filter(({ scc }) => text.includes(scc.metadata.name));
  const mentions = [
    ...advice.workloads.results.map(({ workload }) => workload.ref).filter(({ kind }) => isWorkloadKind(kind)),
    ...grants.flatMap((grant) => unique([grant.scc, holderOf(grant)])).map(refOf),
  ];
  return { text, mentions: mentions.filter(({ name }) => text.includes(name)) };
}

function describeVersion(cluster: Cluster): string {
  const { pssVersion } = cluster.assumptions;
  if (pssVersion && pssVersion !== 'latest')
    return describeUnserved(cluster, parseVersion(pssVersion)) ?? `Pod Security Standards ${pssVersion} (your choice).`;
  return `Pod Security Standards v1.${latestMinor(cluster)}${cluster.minor ? '' : ' (server version unknown)'} unless pinned.`;
}

export function describeDefaults(cluster: Cluster): string {
  const [level, { exemptions, why }] = [defaultLevel(cluster), serverDefaults(cluster)];
  const exempt = (names: string[], noun: string, nouns?: string) =>
    names.length > 0 && `${names.length > 1 ? (nouns ?? `${noun}s`) : noun} ${listed(names, 5)}`;
  const all = [
    exempt(exemptions.namespaces, 'namespace'),
    exempt(exemptions.usernames, 'user'),
    exempt(exemptions.runtimeClasses, 'runtime class', 'runtime classes'),
  ].filter(present);
  const known = level
    ? `Without a label, the server enforces ${level}: ${why}.`
    : 'The server’s default for namespaces without a label, and its exemptions, are not known. The command grantmap verify finds the default, which you can then choose in Settings.';
  return all.length ? `${known} Exempt: ${all.join('; ')}.` : known;
}

export const podSecurityNotes = (cluster: Cluster): string[] => [
  describeVersion(cluster),
  describeDefaults(cluster),
  ...(cluster.hasSccs ? [describeSetting('Label syncer', syncMode(cluster).value, syncMode(cluster))] : []),
];

/** Labels before and after, as the lines of a diff. */
export function labelDiff(before: Labels, after: Labels): string {
  const keys = Object.keys({ ...before, ...after }).sort();
  const line = (sign: string, key: string, value?: string) =>
    value === undefined ? [] : [`${sign} ${key.slice(PSA_PREFIX.length)}: ${value}`];
  return keys
    .flatMap((key) =>
      before[key] === after[key]
        ? line(' ', key, before[key])
        : [...line('-', key, before[key]), ...line('+', key, after[key])],
    )
    .join('\n');
}
