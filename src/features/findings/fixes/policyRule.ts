import type { Cluster } from '../../../apiserver/cluster';
import { changeSetOf, type Fix, stacked } from '../../../model/changeSet';
import type { Policy } from '../../../model/policy';
import { describeRef } from '../../../model/ref';
import { requestsOfPolicy } from '../../../sensitive/policyRequests';
import type { Finding } from '../check';
import { holderAt, removal, takingOut } from './grants';

export function policyRuleFixes(
  cluster: Cluster,
  { key, objects: [subject, ...sources] }: Finding,
  policy?: Policy,
): Fix[] {
  const holders = sources.flatMap((each) => holderAt(cluster, each) ?? []);
  if (!subject || !holders.length || holders.length < sources.length) return [];
  // A breach by a path has no rule of this name, and ends only with its first step.
  const rule = policy?.rules.find(({ name }) => name === key);
  const each = rule
    ? holders.flatMap((holder) =>
        takingOut(cluster, holder, [subject], `the rights that ${rule.name} forbids`, () =>
          requestsOfPolicy(cluster, rule),
        ),
      )
    : [];
  const title = `Remove the rights that ${key} forbids from ${describeRef(subject)}`;
  const narrower =
    each.length > 1 ? [{ id: 'narrow', title, make: () => stacked(title, each.map(changeSetOf)) }] : each;
  return [...(each.length === holders.length ? narrower : []), ...removal(holders, [subject])];
}
