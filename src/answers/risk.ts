import type { Cluster } from '../apiserver/cluster';
import type { Grant } from '../apiserver/grant';
import { unique } from '../model/collections';
import { SEVERITIES, type Severity } from '../model/severity';
import { AT_ONCE, sortInSteps } from '../model/steps';
import { type Cell, namespaceCell, type Tone } from '../model/view';
import { RISKS } from '../sensitive/direct';
import { describeAbility, type Exposure, exposuresOf, gravest, sensitivityOfExposures } from '../sensitive/exposures';
import type { Column } from './table';

export const SEVERITY_TONES: Record<Severity, Tone> = {
  critical: 'bad',
  high: 'bad',
  medium: 'warn',
  low: 'info',
  info: 'muted',
};

export const severityCell = (severity: Severity): Cell => ({ text: severity, tone: SEVERITY_TONES[severity] });

export function exposureTitle(exposure: Exposure): string {
  const { risk, ability, isByName, sccLevel } = exposure;
  if (ability || sccLevel)
    return describeAbility({ ...exposure, isAssumed: false }).replace(/^./, (first) => first.toUpperCase());
  return (risk === 'everything' ? 'Everything' : RISKS[risk].title) + (isByName ? ' (by name)' : '');
}

export const exposureCell = (exposure: Exposure): Cell => ({
  text: exposureTitle(exposure),
  tone: SEVERITY_TONES[exposure.severity],
});

/** Grey, because the row's risk has the colour. Where scopes differ, each says its own. */
export function exposuresCell(exposures: Exposure[]): Cell {
  const isMixed = new Set(exposures.map(({ isClusterWide }) => isClusterWide)).size > 1;
  const items = exposures.map(
    (each): Cell => ({
      text: `${exposureTitle(each)}${isMixed && each.isClusterWide ? ' cluster-wide' : ''}`,
      tone: 'muted',
    }),
  );
  return { text: '', items };
}

export const scopeCell = (namespace: string | undefined): Cell =>
  namespace ? namespaceCell(namespace) : { text: 'cluster-wide' };

export const scopesCell = (namespaces: (string | undefined)[]): Cell => ({
  text: '',
  items: unique(namespaces.map((name) => name ?? ''))
    .sort()
    .map(scopeCell),
});

export const rate = (cluster: Cluster, grants: Grant[]): Rated => ({
  exposures: gravest(grants.flatMap((each) => exposuresOf(cluster, each))),
  isUnknown: grants.some(({ unread }) => unread),
});

export interface Rated {
  /** Gravest first. */
  exposures: Exposure[];
  /** It has a role whose rules were not read. */
  isUnknown: boolean;
  /** Bindings that were not read could give it more. */
  isPartial?: boolean;
}

/** What is unknown could be anything, so it comes right after what is known to be high. */
export function riskRank({ exposures: [worst], isUnknown }: Rated): number {
  const known = worst ? SEVERITIES.indexOf(worst.severity) : 0;
  return isUnknown ? Math.max(known, SEVERITIES.indexOf('high') - 0.5) : known;
}

/** Orders those of one rank: by their gravest permission, then by how many they have. */
export const riskDetail = ({ exposures }: Rated): number => sensitivityOfExposures(exposures) * 100 + exposures.length;

export function riskCell({ exposures: [worst], isUnknown, isPartial }: Rated): Cell {
  if (!worst && isUnknown) return { text: 'unknown', tone: 'unknown', sub: 'role not read' };
  if (!worst)
    return isPartial ? { text: 'unknown', tone: 'unknown', sub: 'nothing sensitive found' } : { text: 'none' };
  return { ...severityCell(worst.severity), sub: isUnknown && worst.severity !== 'critical' ? 'or higher' : undefined };
}

export const RISK_COLUMNS: Column<Rated>[] = [
  { id: 'risk', title: 'Risk', cell: riskCell, sort: riskRank },
  {
    id: 'sensitive',
    title: 'Sensitive permissions',
    cell: ({ exposures }) => exposuresCell(exposures),
    sort: riskDetail,
  },
];

/** Riskiest first. Within a severity, `demotion` goes before the details: it puts the platform's own objects last. */
export const riskiestFirst = <T extends Rated>(rows: T[], demotion: (row: T) => number, steps = AT_ONCE): T[] =>
  sortInSteps(steps, rows, (row) => -riskRank(row) * 1e9 + demotion(row) * 1e6 - riskDetail(row));

export const RISK_NOTE =
  'Risk is set by the most dangerous permission, such as reading Secrets or running pods. “None” means that no permission is sensitive.';
