import type { Cluster } from '../../../apiserver/cluster';
import { groupBy } from '../../../model/collections';
import { type Ref, refKey } from '../../../model/ref';
import { count, listed } from '../../../model/text';
import { seedDeletion } from '../../../plugins/gardener/seedAccess';
import { seedNames } from '../../../plugins/gardener/topology';
import type { ChangeCheck, Finding, FindingRule } from '../check';

const RULE: FindingRule = {
  id: 'change/seed-deletion',
  title: 'New way to delete a Seed',
  consequence: 'Once no Shoot uses the Seed, nothing else stops the request.',
  fix: 'Use resourceNames to limit the rule to the Seeds that it must delete.',
};

function* newDeleters(before: Cluster, after: Cluster): Iterable<Finding> {
  const deleters = (cluster: Cluster, name: string) =>
    seedDeletion(cluster, name).mayDelete.map(({ subject }) => subject);
  const fresh = seedNames(after)
    .filter((name) => before.get('Seed', name))
    .flatMap((name) => {
      const earlier = new Set(deleters(before, name).map(refKey));
      return deleters(after, name).flatMap((subject) => (earlier.has(refKey(subject)) ? [] : { subject, name }));
    });
  for (const same of groupBy(fresh, ({ subject }) => refKey(subject)).values()) {
    const names = same.map(({ name }) => name);
    const subject = same[0]?.subject as Ref;
    yield {
      rule: RULE,
      severity: 'high',
      objects: [subject],
      evidence: `It may now delete ${count(names.length, 'Seed')}: ${listed(names)}.`,
      facts: names,
    };
  }
}

export const newSeedDeletion: ChangeCheck = { id: 'seed-deletion', worst: 'high', compare: newDeleters };
