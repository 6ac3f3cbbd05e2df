import type { Handler } from '../../../model/pod';
import type { PodCheck, Report, Site } from '../check';

function inspect(site: Site, name: string, handler: Handler | undefined, report: Report): void {
  if (!handler) return;
  for (const action of ['httpGet', 'tcpSocket'] as const) {
    const found = handler[action]?.host;
    if (found) report({ site, field: `${name}.${action}.host`, found, allowed: 'unset' });
  }
}

export const hostProbes: PodCheck = {
  id: 'hostProbesAndHostLifecycle',
  reason: 'probe or lifecycle host',
  level: 'baseline',
  since: 34,
  run({ containers }, _, report) {
    for (const site of containers) {
      const { livenessProbe, readinessProbe, startupProbe, lifecycle } = site.container;
      inspect(site, 'livenessProbe', livenessProbe, report);
      inspect(site, 'readinessProbe', readinessProbe, report);
      inspect(site, 'startupProbe', startupProbe, report);
      inspect(site, 'lifecycle.postStart', lifecycle?.postStart, report);
      inspect(site, 'lifecycle.preStop', lifecycle?.preStop, report);
    }
  },
};
