import { contextFault, type PodCheck } from '../check';

export const privileged: PodCheck = {
  id: 'privileged',
  reason: 'privileged',
  level: 'baseline',
  since: 0,
  run({ containers }, _, report) {
    for (const site of containers)
      if (site.context.privileged) report(contextFault(site, 'privileged', true, 'false or unset', false));
  },
};
