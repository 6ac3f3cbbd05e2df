import { levelLabel } from '../../model/level';
import type { KubeObject } from '../../model/objects';
import { describeRef, refOf } from '../../model/ref';
import { account, group, user } from '../../model/subjects';
import { bind, role, rule } from './build';
import { platform, READ } from './platform';
import { tenants } from './tenants';

/** The shop's cluster without its garden. A changed object replaces the one of its name. */
function variant(without: string[], changed: (objects: KubeObject[]) => KubeObject[]): KubeObject[] {
  const nameOf = (object: KubeObject) => describeRef(refOf(object));
  const kept = [...platform(), ...tenants(true)].filter((each) => !without.includes(nameOf(each)));
  return [...new Map([...kept, ...changed(kept)].map((each) => [nameOf(each), each])).values()];
}

const enforcing = (objects: KubeObject[], name: string, level: string): KubeObject[] =>
  objects
    .filter(({ kind, metadata }) => kind === 'Namespace' && metadata.name === name)
    .map((each) => ({
      ...each,
      metadata: { ...each.metadata, labels: { ...each.metadata.labels, [levelLabel('enforce')]: level } },
    }));

/** A second region, set up by hand from the first. */
export const secondRegion = (): KubeObject[] =>
  variant(['ClusterRoleBinding open-metrics', 'RoleBinding ci/runner-privileged'], (objects) => [
    bind('migration', 'cluster-admin', [user('migration-consultant@example.com')]),
    role('payments/support', [rule(READ, '', 'secrets')]),
    bind('payments/support', 'payments/support', [group('contractors')]),
    // Another name for the same rules, which is no difference.
    role(
      'compliance-reader',
      objects.flatMap((each) => (each.kind === 'ClusterRole' && each.metadata.name === 'auditor' && each.rules) || []),
    ),
    bind('auditors', 'compliance-reader', [group('auditors')]),
    ...enforcing(objects, 'payments', 'baseline'),
  ]);

/** Where developers may do more. */
export const staging = (): KubeObject[] =>
  variant(['ClusterRoleBinding open-metrics'], (objects) => [
    bind('developers', 'cluster-admin', [group('shop-developers')]),
    bind('storefront/ci-deploy', 'edit', [account('ci', 'runner')]),
    ...enforcing(objects, 'payments', 'privileged'),
    ...enforcing(objects, 'storefront', 'baseline'),
  ]);
