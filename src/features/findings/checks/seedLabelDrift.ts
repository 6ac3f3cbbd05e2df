import type { Cluster } from '../../../apiserver/cluster';
import { present } from '../../../model/collections';
import type { Ref } from '../../../model/ref';
import { listed } from '../../../model/text';
import { seedLabels } from '../../../plugins/gardener/seedLabels';
import type { Check, FindingRule } from '../check';

const RULE: FindingRule = {
  id: 'seed-label-drift',
  title: 'Outdated Seed labels',
  consequence:
    'Gardenlets filter their watches by these labels, so a gardenlet may miss its own objects, or see those of another Seed.',
  fix: 'Update the object, for example by adding an annotation: the API server then recomputes the labels.',
};

/** The API server adds the labels when it stores a manifest. */
function isUnstored(cluster: Cluster, target: Ref): boolean {
  const { generation, labels } = cluster.find(target)?.metadata ?? {};
  const { type } = cluster.snapshot.source;
  const isUnlabelled = () => cluster.all('Seed').every(({ metadata }) => !metadata.labels);
  return !generation && !labels && (type === 'live' || (type === 'manifests' && isUnlabelled()));
}

export const seedLabelDrift: Check = {
  id: 'seed-label-drift',
  worst: 'medium',
  find: (cluster) =>
    seedLabels(cluster)
      .filter(({ object, missing, stale }) => (missing.length || stale.length) && !isUnstored(cluster, object))
      .map(({ object, missing, stale }) => ({
        rule: RULE,
        severity: missing.length ? 'medium' : 'low',
        objects: [object],
        evidence: [
          missing.length && `It is missing the label for ${listed(missing)}.`,
          stale.length && `It still has the label for ${listed(stale)}.`,
        ]
          .filter(present)
          .join(' '),
      })),
};
