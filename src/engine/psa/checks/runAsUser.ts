import { contextFault, isInUserNamespace, type PodCheck } from '../check';

export const runAsUser: PodCheck = {
  id: 'runAsUser',
  reason: 'runAsUser=0',
  level: 'restricted',
  since: 23,
  run(pod, minor, report) {
    if (isInUserNamespace(pod, minor)) return;
    for (const site of pod.sites)
      if (site.context.runAsUser === 0) report(contextFault(site, 'runAsUser', 0, 'above 0, or unset', null));
  },
};
