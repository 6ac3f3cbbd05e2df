import { describeRelease, gardenSettings } from '../engine/gardener/settings';
import { latestMinor } from '../engine/podSecurity/policy';
import { syncMode } from '../engine/scc/syncer';
import { type Assumptions, chosen, type Setting, SYNC_MODES } from '../model/assumptions';
import { ALL_KINDS, KINDS, rawExportCommand } from '../model/kinds';
import { PSS_VERSIONS } from '../model/level';
import type { Kind } from '../model/objects';
import { kindLabel } from '../model/ref';
import { formatNumber, listed } from '../model/text';
import type { Cell } from '../model/view';
import { captionOf, describeWhatIf, type QueryContext } from './shared/context';
import { Table } from './shared/table';

const STATES: Record<string, Cell> = {
  read: { text: 'read', tone: 'good' },
  missing: { text: 'unknown', tone: 'unknown' },
  failed: { text: 'refused', tone: 'bad' },
  partial: { text: 'partly read', tone: 'warn' },
};

export function sources(context: QueryContext) {
  const { cluster } = context;
  const { coverage, notices } = cluster.snapshot;
  const remedy = (kind: Kind): Cell => {
    const { state, reason, namespaces = [] } = coverage[kind];
    if (state === 'read') return { text: '' };
    if (state === 'missing')
      return {
        text: rawExportCommand(kind),
        mono: true,
        sub: 'In a plain export, a forbidden kind and an empty one look the same. This form tells them apart.',
      };
    return {
      text:
        state === 'partial'
          ? `Read only in ${listed(namespaces, 8)}.`
          : `Ask for list and watch on ${KINDS[kind].plural}.`,
      sub: reason,
    };
  };
  return {
    caption: captionOf(context, 'What was read'),
    table: new Table(
      'Kinds',
      ALL_KINDS.filter((kind) => cluster.serves(kind)),
      [
        { title: 'Kind', cell: (kind) => kindLabel(kind) },
        { title: 'State', cell: (kind) => STATES[coverage[kind].state] ?? '' },
        {
          title: 'Objects',
          cell: (kind) => formatNumber(cluster.all(kind).length),
          sort: (kind) => cluster.all(kind).length,
        },
        { title: 'To read it', cell: remedy },
      ],
    ),
    notices: new Table('Notices', notices, [
      {
        title: 'Sort',
        cell: ({ type }) => ({ text: type, tone: type === 'note' || type === 'duplicate' ? 'muted' : 'warn' }),
      },
      { title: 'File', cell: ({ file = '' }) => file },
      { title: 'Cause', cell: ({ message }) => message },
    ]),
  };
}

export interface Switch extends Setting<string> {
  id: keyof Assumptions;
  name: string;
  choices: readonly string[];
}

/** What the app's clusterInfo shows on every screen. */
export function clusterInfo({ cluster, baseline, whatIf }: QueryContext) {
  const { source, notices } = cluster.snapshot;
  const { pssVersion } = cluster.assumptions;
  const latest: Setting<string> = {
    value: `v1.${latestMinor(cluster)}`,
    basis: cluster.minor ? 'observed' : 'assumed',
    why: cluster.minor ? 'the server’s version' : 'files do not tell the server’s version',
  };
  const switches: Switch[] = [
    {
      id: 'pssVersion',
      name: 'Pod Security version',
      choices: PSS_VERSIONS,
      ...(pssVersion ? chosen(pssVersion) : latest),
    },
  ];
  if (cluster.hasSccs)
    switches.push({ id: 'syncMode', name: 'Label syncer', choices: SYNC_MODES, ...syncMode(cluster) });
  if (cluster.isGarden) {
    const { release, authorizer, restriction } = gardenSettings(cluster);
    const onOff = (setting: Setting<boolean>) => ({
      ...setting,
      value: setting.value ? 'on' : 'off',
      choices: ['on', 'off'],
    });
    switches.push(
      {
        id: 'gardenerVersion',
        name: 'Gardener release',
        ...release,
        value: describeRelease(release.value),
        choices: ['v1.140', 'v1.137', 'v1.117', 'v1.113', 'v1.112', 'v1.111', 'v1.76'],
      },
      { id: 'seedAuthorizer', name: 'Seed authorizer', ...onOff(authorizer) },
      { id: 'seedRestriction', name: 'SeedRestriction', ...onOff(restriction) },
    );
  }
  return {
    source,
    switches,
    hasSccs: cluster.hasSccs,
    isGarden: cluster.isGarden,
    baseline: baseline?.snapshot.source.name,
    whatIf: whatIf && describeWhatIf(whatIf),
    missing: whatIf?.missing ?? [],
    problems: notices.filter(({ type }) => type === 'unreadable' || type === 'malformed').slice(0, 3),
  };
}
