import type { KubeObject, Metadata } from '../../model/objects';
import { account, group } from '../../model/subjects';
import {
  AUTHENTICATED,
  GARDENER_GROUP,
  GARDENER_INFO,
  SEED_LABEL_PREFIX,
  SEED_MANAGEMENT_GROUP,
  SEED_RESTRICTION_WEBHOOK,
} from '../../model/wellKnown';
import { bind, make, project, role, rule } from './build';
import { READ, WRITE } from './platform';

const labelled = (...seeds: string[]) => ({
  labels: Object.fromEntries(seeds.map((name) => [SEED_LABEL_PREFIX + name, 'true'])),
});

const seed = (name: string, ...parents: string[]) => [
  make(
    'Seed',
    name,
    { status: { gardener: { version: 'v1.145.1' }, conditions: [{ type: 'GardenletReady', status: 'True' }] } },
    { ...labelled(name, ...parents), finalizers: ['gardener', `${GARDENER_GROUP}/controllerregistration`] },
  ),
  make('BackupBucket', `${name}-etcd`, { spec: { seedName: name } }),
  make('ControllerInstallation', `networking-${name}`, { spec: { seedRef: { name } } }),
];

const shoot = (path: string, seedName: string, from = seedName, reason?: string) =>
  make('Shoot', path, {
    spec: { seedName },
    status: {
      seedName: from,
      ...(reason && {
        constraints: [
          { type: 'ReadyForMigration', status: reason === 'DestinationSeedReady' ? 'True' : 'False', reason },
        ],
      }),
    },
  });

/** `labelledFor` is the parent that the labels were last computed for. */
const managedSeed = (name: string, labelledFor: string, metadata: Partial<Metadata> = {}) => [
  ...seed(name, labelledFor),
  make('ManagedSeed', `garden/${name}`, { spec: { shoot: { name } } }, { ...labelled(labelledFor), ...metadata }),
];

export const garden = (isToday: boolean): KubeObject[] => [
  make('ConfigMap', `${GARDENER_INFO.namespace}/${GARDENER_INFO.name}`, {
    data: { gardenerAPIServer: 'version: v1.145.1' },
  }),
  make('ValidatingWebhookConfiguration', 'gardener-admission-controller', {
    webhooks: [{ name: SEED_RESTRICTION_WEBHOOK }],
  }),
  ...project('garden', { synced: 'restricted' }),
  ...project('seed-soil-eu', { synced: 'restricted', accounts: ['extension-provider-aws'] }),
  ...seed('soil-eu'),
  ...seed('soil-us'),
  ...managedSeed('aws-eu1', 'soil-eu'),
  ...managedSeed('edge-eu1', 'aws-eu1'),
  ...managedSeed('gcp-us1', 'soil-eu'),
  ...managedSeed('azure-old', 'soil-eu', isToday ? { deletionTimestamp: '2026-01-12T09:30:00Z' } : {}),
  shoot('garden/aws-eu1', 'soil-eu'),
  shoot('garden/edge-eu1', 'aws-eu1'),
  shoot('garden/gcp-us1', 'soil-us', 'soil-eu', 'DestinationSeedReady'),
  shoot('garden/azure-old', 'soil-eu'),
  shoot('garden-shop/production', 'aws-eu1'),
  shoot('garden-shop/staging', 'gcp-us1', 'aws-eu1', 'DestinationSeedUnready'),
  role('gardener.cloud:system:read-global-resources', [rule(READ, GARDENER_GROUP, 'seeds')]),
  bind('gardener.cloud:system:read-global-resources', 'gardener.cloud:system:read-global-resources', [
    group(AUTHENTICATED),
  ]),
  role('gardener.cloud:system:controller-manager', [rule('*', GARDENER_GROUP, '*')]),
  bind('gardener.cloud:system:controller-manager', 'gardener.cloud:system:controller-manager', [
    account('kube-system', 'gardener-controller-manager'),
  ]),
  role('garden/seed-operator', [rule(`${READ} ${WRITE}`, SEED_MANAGEMENT_GROUP, 'managedseeds')]),
  bind('garden/seed-operators', 'garden/seed-operator', [group('landscape-team')]),
];
