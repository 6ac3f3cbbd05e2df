import { contextFault, type PodCheck } from '../check';

export const hostProcess: PodCheck = {
  id: 'windowsHostProcess',
  reason: 'hostProcess',
  level: 'baseline',
  since: 0,
  run({ sites }, _, report) {
    for (const site of sites) {
      if (site.context.windowsOptions?.hostProcess)
        report(contextFault(site, 'windowsOptions.hostProcess', true, 'false or unset', false));
    }
  },
};
