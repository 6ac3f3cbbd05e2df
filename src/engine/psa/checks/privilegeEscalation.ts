import { contextFault, isExemptAsWindows, type PodCheck } from '../check';

export const privilegeEscalation: PodCheck = {
  id: 'allowPrivilegeEscalation',
  reason: 'allowPrivilegeEscalation != false',
  level: 'restricted',
  since: 8,
  run(pod, minor, report) {
    if (isExemptAsWindows(pod, minor)) return;
    for (const site of pod.containers) {
      const found = site.context.allowPrivilegeEscalation;
      if (found !== false) report(contextFault(site, 'allowPrivilegeEscalation', found, 'false', false));
    }
  },
};
