import type { PodCheck } from '../check';

export const hostPorts: PodCheck = {
  id: 'hostPorts',
  reason: 'hostPort',
  level: 'baseline',
  since: 0,
  run({ containers }, _, report) {
    for (const site of containers) {
      site.container.ports?.forEach(({ hostPort }, index) => {
        if (hostPort) report({ site, field: `ports[${index}].hostPort`, found: hostPort, allowed: '0 or unset' });
      });
    }
  },
};
