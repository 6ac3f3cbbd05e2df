import { levelLabel } from '../../model/level';
import type { KubeObject } from '../../model/objects';
import { account, accountGroup, group, user } from '../../model/subjects';
import { ADDON_MODE_LABEL, DEPRECATION_ANNOTATION, RBAC_GROUP, UNAUTHENTICATED } from '../../model/wellKnown';
import { app, bind, make, project, role, rule } from './build';
import { READ, scc, WRITE } from './platform';

const ENFORCE = levelLabel('enforce');
const PRODUCTION = { env: 'prod' };
const sccRole = (name: string) => `system:openshift:scc:${name}`;
const asRoot = (name: string) => ({
  scc: 'anyuid',
  containers: [{ name, securityContext: { runAsUser: 0, capabilities: { drop: ['MKNOD'] } } }],
});
const hostPath = (name: string, path: string) => ({ name, hostPath: { path } });

/** An online shop's namespaces. `isToday` adds what changed since the demo's baseline. */
export const tenants = (isToday: boolean): KubeObject[] => [
  make('Group', 'platform-admins', { users: ['break-glass'] }),
  bind('platform-admins', 'cluster-admin', [group('platform-admins')]),

  ...project('storefront', { labels: PRODUCTION, synced: 'restricted', accounts: ['web', 'search'] }),
  bind('storefront/developers', 'edit', [group('shop-developers')]),
  bind('storefront/developers-view', 'view', [group('shop-developers')]),
  ...app('Deployment', 'storefront/web', 'web', { replicas: 3 }),
  ...app('StatefulSet', 'storefront/search', 'search'),
  ...(isToday
    ? app('Deployment', 'storefront/cache', 'default', {
        replicas: 0,
        securityContext: { runAsUser: 1001, fsGroup: 1001 },
      })
    : []),

  ...project('payments', {
    labels: { ...PRODUCTION, [ENFORCE]: 'restricted' },
    synced: 'baseline',
    accounts: ['gateway', 'ledger'],
  }),
  bind('payments/owners', 'admin', [group('payments-team')]),
  bind('payments/ledger-anyuid', sccRole('anyuid'), [account('payments', 'ledger')]),
  role('payments/namespace-editor', [rule('get patch', '', 'namespaces')]),
  bind('payments/namespace-editors', 'payments/namespace-editor', [group('payments-team')]),
  ...app('Deployment', 'payments/gateway', 'gateway'),
  ...app('StatefulSet', 'payments/ledger-db', 'ledger', asRoot('postgres')),

  ...project('analytics', { synced: isToday ? 'restricted' : undefined, accounts: ['notebooks', 'etl'] }),
  bind('analytics/owners', 'admin', [group('data-science')]),
  ...(isToday
    ? [bind('analytics/notebooks-anyuid', sccRole('anyuid'), [user('system:serviceaccount:analytics:notebooks')])]
    : []),
  ...app('Deployment', 'analytics/notebooks', 'notebooks', { replicas: 1 }),
  ...app('CronJob', 'analytics/nightly-etl', 'etl'),

  ...project('legacy-erp', { optedOut: true, accounts: ['erp'] }),
  bind('legacy-erp/everyone-anyuid', sccRole('anyuid'), [group(accountGroup('legacy-erp'))]),
  ...app('DeploymentConfig', 'legacy-erp/erp', 'erp', asRoot('erp')),
  ...app('Deployment', 'legacy-erp/reports', 'default'),

  ...project('logging', { optedOut: true, labels: { [levelLabel('warn')]: 'baseline' }, accounts: ['collector'] }),
  ...scc('log-collector', {
    allowHostDirVolumePlugin: true,
    volumes: ['configMap', 'hostPath', 'secret'],
    runAsUser: { type: 'RunAsAny' },
    users: ['system:serviceaccount:logging:collector'],
  }),
  role(
    'log-metadata',
    [rule(isToday ? 'get list' : READ, '', 'pods namespaces'), ...(isToday ? [rule(READ, '', 'configMaps')] : [])],
    { labels: { [ADDON_MODE_LABEL]: 'Reconcile' } },
  ),
  bind('log-metadata', 'log-metadata', [account('logging', 'collector')]),
  ...app('DaemonSet', 'logging/collector', 'collector', {
    replicas: 3,
    scc: 'log-collector',
    volumes: [hostPath('logs', '/var/log')],
  }),

  ...project('monitoring', { synced: 'privileged', accounts: ['node-exporter', 'state-metrics'] }),
  bind('monitoring/node-exporter', sccRole('privileged'), [account('monitoring', 'node-exporter')]),
  role('state-metrics', [rule('list watch', '', 'pods secrets nodes')]),
  bind('state-metrics', 'state-metrics', [account('monitoring', 'state-metrics')]),
  role('metrics-reader', [{ verbs: ['get'], nonResourceURLs: ['/metrics'] }], {
    annotations: { [DEPRECATION_ANNOTATION]: 'Use monitoring:metrics-reader.' },
  }),
  bind('open-metrics', 'metrics-reader', [group(UNAUTHENTICATED)]),
  ...app('DaemonSet', 'monitoring/node-exporter', 'node-exporter', {
    replicas: 3,
    scc: 'privileged',
    hostNetwork: true,
    hostPID: true,
    volumes: [hostPath('root', '/')],
  }),
  ...app('Deployment', 'monitoring/state-metrics', 'state-metrics', { replicas: 1 }),

  ...project('ci', { synced: isToday ? 'restricted' : undefined, accounts: ['runner'] }),
  bind('ci/developers', 'edit', [group('shop-developers')]),
  ...(isToday ? [bind('ci/runner-privileged', sccRole('privileged'), [account('ci', 'runner')])] : []),
  role('gitops/sync-trigger', [rule(isToday ? 'get patch' : 'get', 'apps', 'deployments')]),
  bind('gitops/ci-sync', 'gitops/sync-trigger', [account('ci', 'runner')]),
  ...app('Deployment', 'ci/runner', 'runner'),

  ...project('gitops', { synced: 'privileged', accounts: ['applier'] }),
  bind('gitops-applier', 'cluster-admin', [account('gitops', 'applier')]),
  ...app('Deployment', 'gitops/applier', 'applier', { replicas: 1 }),
  ...app('Deployment', 'gitops/drift-detector', 'applier', { replicas: 1 }),

  // It enforces less than it could, so that the label plan has something to tighten.
  ...project('backup', {
    optedOut: true,
    labels: { [ENFORCE]: 'baseline' },
    accounts: ['backup-operator', 'snapshot-controller'],
  }),
  role('backup-operator', [
    rule(READ, '', 'secrets configmaps'),
    rule(WRITE, RBAC_GROUP, 'clusterrolebindings'),
    rule('bind', RBAC_GROUP, 'clusterroles'),
  ]),
  bind('backup-operator', 'backup-operator', [
    account('backup', 'backup-operator'),
    account('backup', 'restore-operator'),
  ]),
  bind('backup/restore', 'backup/restore-jobs', [account('backup', 'backup-operator')]),
  ...app('Deployment', 'backup/backup-operator', 'backup-operator', { replicas: 1 }),
  ...app('Deployment', 'backup/snapshot-controller', 'snapshot-controller', { replicas: 1 }),

  role('auditor', [
    rule(READ, RBAC_GROUP, 'roles rolebindings clusterroles clusterrolebindings'),
    ...(isToday ? [] : [rule(READ, '', 'secrets')]),
  ]),
  bind('auditors', 'auditor', [group('auditors')]),
  role('old-deployer', [rule(WRITE, 'apps', 'deployments')]),
];
