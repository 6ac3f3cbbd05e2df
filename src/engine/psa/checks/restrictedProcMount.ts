import { contextFault, type PodCheck } from '../check';

export const restrictedProcMount: PodCheck = {
  id: 'procMount_restricted',
  reason: 'procMount',
  level: 'restricted',
  since: 35,
  replaces: 'procMount',
  run({ containers }, _, report) {
    for (const site of containers) {
      const { procMount } = site.context;
      if (procMount !== undefined && procMount !== 'Default')
        report(contextFault(site, 'procMount', procMount, 'Default or unset', 'Default'));
    }
  },
};
