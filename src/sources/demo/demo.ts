import { DEMO_CLUSTERS, type DemoId } from '../../model/demo';
import { ALL_KINDS } from '../../model/kinds';
import type { KubeObject } from '../../model/objects';
import type { Snapshot, Workspace } from '../../model/snapshot';
import { auditLog } from './auditLog';
import { garden } from './garden';
import { people } from './people';
import { platform } from './platform';
import { policy } from './policy';
import { secondRegion, staging } from './siblings';
import { tenants } from './tenants';

const snapshot = (name: string, objects: KubeObject[], readAt: string): Snapshot => ({
  source: { type: 'demo', name, readAt, serverVersion: 'v1.34.3' },
  objects,
  coverage: Object.fromEntries(ALL_KINDS.map((kind) => [kind, { state: 'read' }])) as Snapshot['coverage'],
  notices: [],
});

const shop = (isToday: boolean) => [...platform(), ...tenants(isToday), ...garden(isToday)];

/** An invented OpenShift cluster that is also a small garden, and the same cluster a week before. Or one of its siblings. */
export function demo(now: string, id: DemoId = 'shop'): Workspace {
  const { name } = DEMO_CLUSTERS.find((each) => each.id === id) ?? DEMO_CLUSTERS[0];
  if (id !== 'shop')
    return { current: snapshot(name, id === 'staging' ? staging() : secondRegion(), now), members: people };
  return {
    current: snapshot(name, shop(true), now),
    baseline: snapshot(`${name}, a week ago`, shop(false), now),
    policy: policy(now),
    members: people,
    audit: auditLog(now),
  };
}
