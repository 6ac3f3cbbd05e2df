import { exposureCell } from '../../answers/risk';
import type { Cluster } from '../../apiserver/cluster';
import type { ScopedRules } from '../../apiserver/grant';
import { groupBy, unique } from '../../model/collections';
import { describeRef, isSubject, type Ref } from '../../model/ref';
import { count } from '../../model/text';
import type { Cell } from '../../model/view';
import { describeAbility, type Exposure, exposuresOf, gravest, gravityOf } from '../../sensitive/exposures';

/** The risks that hold in one place, which a ClusterRole does not have. */
export interface RiskGroup {
  where: string;
  badges: Cell[];
}

/** What some rules allow that is sensitive: as a headline, and as one badge for each risk. */
export function summarizeRisks(
  cluster: Cluster,
  target: Ref,
  sources: ScopedRules[],
  { hasScopes, isPartial }: { hasScopes: boolean; isPartial: boolean },
): { headline: string; risks: RiskGroup[] } {
  const exposures = gravest(sources.flatMap((source) => exposuresOf(cluster, source)));
  function whereOf(exposure: Exposure): string {
    if (!hasScopes) return '';
    if (exposure.isClusterWide) return 'cluster-wide';
    const gives = (source: ScopedRules) =>
      exposuresOf(cluster, source).some((each) => gravityOf(each) === gravityOf(exposure));
    const namespaces = unique(sources.filter(gives).flatMap(({ namespace }) => namespace ?? []));
    return `in ${namespaces.length === 1 ? namespaces[0] : count(namespaces.length, 'namespace')}`;
  }
  const placed = exposures.map((exposure) => ({ exposure, where: whereOf(exposure) }));
  const risks = Array.from(
    groupBy(placed, ({ where }) => where),
    ([where, same]) => ({ where, badges: same.map(({ exposure }) => exposureCell(exposure)) }),
  );
  const name = describeRef(target);
  const [first] = placed;
  if (!first) {
    const none = `${name} ${isSubject(target) ? 'has' : 'gives'} no sensitive permissions`;
    return { headline: isPartial ? `No sensitive permissions found for ${name}` : none, risks };
  }
  const summary = `${describeAbility(first.exposure)} ${first.where}`.trim() + (placed.length > 1 ? ', and more' : '');
  return {
    headline: `${name} ${isSubject(target) ? 'can' : target.kind.endsWith('Binding') ? 'lets its subjects' : 'lets its holders'} ${summary}`,
    risks,
  };
}
