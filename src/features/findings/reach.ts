import type { Cluster } from '../../apiserver/cluster';
import type { Grant, ScopedRules } from '../../apiserver/grant';
import { EVERYTHING } from '../../apiserver/match';
import { covers, permissionsOf } from '../../apiserver/permissions';
import { sortBy, unique } from '../../model/collections';
import { SEVERITIES, type Severity } from '../../model/severity';
import { count, listed } from '../../model/text';
import { describeAbility, exposuresOf } from '../../sensitive/exposures';

type Held = ScopedRules & Pick<Grant, 'unread'>;

/** What some grants amount to, in a few words, and how much a reviewer should worry. */
export function reachOf(cluster: Cluster, grants: Held[]): { text: string; severity: Severity } {
  const rules = grants.flatMap((each) => each.rules);
  if (covers(rules, EVERYTHING)) return { text: 'every permission', severity: 'critical' };
  const notable = sortBy(
    grants.flatMap((each) => exposuresOf(cluster, each)).filter(({ severity }) => severity !== 'low'),
    ({ severity }) => -SEVERITIES.indexOf(severity),
  );
  const amount = count(permissionsOf(rules).length, 'permission');
  const text = notable.length ? `${amount}, enough to ${listed(unique(notable.map(describeAbility)), 5)}` : amount;
  const severity = notable[0]?.severity ?? 'low';
  if (!grants.some(({ unread }) => unread)) return { text, severity };
  const unknown = 'the rights of a role that was not read';
  return {
    text: rules.length ? `${text}, and ${unknown}` : unknown,
    severity: severity === 'low' ? 'medium' : severity,
  };
}
