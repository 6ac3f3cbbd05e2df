import { contextFault, isInUserNamespace, type PodCheck } from '../check';

export const runAsNonRoot: PodCheck = {
  id: 'runAsNonRoot',
  reason: 'runAsNonRoot != true',
  level: 'restricted',
  since: 0,
  run(pod, minor, report) {
    if (isInUserNamespace(pod, minor)) return;
    const isInherited = pod.pod.context.runAsNonRoot !== undefined;
    for (const site of pod.sites) {
      const found = site.context.runAsNonRoot;
      if (found === false) report(contextFault(site, 'runAsNonRoot', found, 'true', true));
      else if (!found && site.container && !isInherited)
        report(contextFault(site, 'runAsNonRoot', found, 'true, here or on the pod', true));
    }
  },
};
