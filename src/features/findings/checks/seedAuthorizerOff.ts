import { ref, refOf } from '../../../model/ref';
import { GARDENLETS } from '../../../model/wellKnown';
import { isSeedRestrictionOn } from '../../../plugins/gardener/settings';
import { clusterBinding } from '../../../plugins/rbac/bindings';
import type { Check, FindingRule } from '../check';

const fix = 'Turn on the seed authorizer and SeedRestriction; gardener-operator switches both together.';
const AUTHORIZER: FindingRule = {
  id: 'seed-authorizer-off',
  title: 'The seed authorizer is off',
  consequence:
    'Every gardenlet has full rights in the garden, so one compromised Seed compromises the whole landscape.',
  fix,
};
const RESTRICTION: FindingRule = {
  id: 'seed-restriction-off',
  title: 'SeedRestriction is off',
  consequence: 'A gardenlet may create any Seed, and change or delete every Seed that descends from its own.',
  fix,
};

export const seedAuthorizerOff: Check = {
  id: 'seed-authorizer-off',
  worst: 'critical',
  *find(cluster) {
    const binding = clusterBinding(cluster, GARDENLETS);
    if (binding) {
      yield {
        rule: AUTHORIZER,
        severity: 'critical',
        objects: [refOf(binding)],
        evidence: 'Gardener creates this binding only when the authorizer is off.',
      };
    }
    if (!cluster.isGarden) return;
    const { value, basis, why } = isSeedRestrictionOn(cluster);
    if (value || basis !== 'observed') return;
    const objects = [ref('ValidatingWebhookConfiguration', 'gardener-admission-controller')];
    yield { rule: RESTRICTION, severity: 'high', objects, evidence: `Among the webhook configurations, ${why}.` };
  },
};
