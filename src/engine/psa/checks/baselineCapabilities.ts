import { BASELINE_CAPABILITIES } from '../allowed';
import { contextFault, type PodCheck } from '../check';

const isDefault = (name: string) => BASELINE_CAPABILITIES.includes(name);

export const baselineCapabilities: PodCheck = {
  id: 'capabilities_baseline',
  reason: 'non-default capabilities',
  level: 'baseline',
  since: 0,
  run({ containers }, _, report) {
    for (const site of containers) {
      const added = site.context.capabilities?.add;
      if (added && !added.every(isDefault)) {
        report(
          contextFault(
            site,
            'capabilities.add',
            added,
            `only ${BASELINE_CAPABILITIES.join(', ')}`,
            added.filter(isDefault),
          ),
        );
      }
    }
  },
};
