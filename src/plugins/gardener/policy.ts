import { COMMON_VERBS } from '../../apiserver/knownResources';
import type { Request } from '../../apiserver/match';
import { memoizeEach } from '../../model/memoize';
import type { Ref } from '../../model/ref';
import { words } from '../../model/text';
import * as known from '../../model/wellKnown';
import type { SeedClient } from './clients';
import { bootstrapAccount, bootstrapBinding, bootstrapToken, LEADER_LEASE, seedNamespace } from './names';
import { hasChange, NEWEST_RELEASE, type Release } from './settings';

/** Allowed at once, on any subresource. */
export interface SpecialCase {
  verbs: string[];
  /** What it leaves out can be anything. */
  target(seed: string): Partial<Pick<Ref, 'name' | 'namespace'>>;
  /** Finishes "It allows". */
  words: string;
}

/** What the seed authorizer allows on one resource. */
export interface ResourcePolicy {
  /** The kind of its vertices in the graph. */
  kind: string;
  group: string;
  resource: string;
  /** On any name in any namespace. */
  always: string[];
  /** Where references lead from the name to the client's Seed. */
  byGraph: string[];
  subresources: string[];
  /** What lets a list or watch without a name through: the Seed's label, or its name in this field. */
  selector?: 'label' | { field: string };
  onlyIn?: string;
  special: SpecialCase[];
}

export const READS = ['get', 'list', 'watch'];

const { GARDENER_GROUP: CORE, SEED_MANAGEMENT_GROUP: MANAGEMENT, GARDENER_SECURITY_GROUP: SECURITY } = known;
const READ = READS.join(' ');

type Row = [kind: string, group: string, resource: string, always: string, byGraph: string, more?: More];
type More = Pick<Partial<ResourcePolicy>, 'selector' | 'onlyIn'> & {
  subresources?: string;
  special?: (SpecialCase | false)[];
};

const special = (verbs: string, target: SpecialCase['target'], text: string): SpecialCase => ({
  verbs: words(verbs),
  target,
  words: text,
});

const inOwnNamespace = (seed: string) => ({ namespace: seedNamespace(seed) });

function rowsOf(release: Release, isExtension: boolean): Row[] {
  const since = (minor: number, text: string) => (hasChange(release, minor) ? text : '');
  const until = (minor: number, text: string) => (hasChange(release, minor) ? '' : text);
  const [openRead, change] = [until(140, READ), `${READ} update patch`];
  const finalizers = `status ${since(130, 'finalizers')}`;
  const status = (selector: ResourcePolicy['selector']): More => ({ subresources: 'status', selector });
  const readOnly = (kind: string, resource: string, group = CORE): Row => [kind, group, resource, '', READ];
  const forGardenlets = (row: Row, verbs: string): Row => (isExtension ? [row[0], row[1], row[2], '', verbs] : row);
  return [
    [
      'Secret',
      '',
      'secrets',
      'create',
      'get update patch delete',
      {
        special: [
          special(READ, inOwnNamespace, 'reading every Secret in the namespace of the caller’s Seed'),
          special('delete', bootstrapToken, 'deleting the bootstrap token of the caller’s Seed'),
        ],
      },
    ],
    ['InternalSecret', CORE, 'internalsecrets', 'create', `${change} delete`],
    [
      'WorkloadIdentity',
      SECURITY,
      'workloadidentities',
      '',
      `${READ} create ${since(123, 'patch')}`,
      { subresources: 'token' },
    ],
    [
      'Seed',
      CORE,
      'seeds',
      `create ${openRead} ${until(112, 'update patch delete')}`,
      `${change} delete`,
      status('label'),
    ],
    [
      'Shoot',
      CORE,
      'shoots',
      openRead,
      change,
      {
        subresources: finalizers,
        selector: 'label',
        special: [
          hasChange(release, 143) &&
            special(
              'get',
              (name) => ({ namespace: known.GARDEN_NAMESPACE, name }),
              'getting the Shoot that is named as the caller’s Seed',
            ),
        ],
      },
    ],
    readOnly('Project', 'projects'),
    ['BackupBucket', CORE, 'backupbuckets', `create ${READ}`, 'update patch delete', { subresources: finalizers }],
    ['BackupEntry', CORE, 'backupentries', `create ${READ}`, 'update patch delete', { subresources: 'status' }],
    ['ShootState', CORE, 'shootstates', 'create', `${change} delete`],
    ['ManagedSeed', MANAGEMENT, 'managedseeds', openRead, change, status('label')],
    [
      'Gardenlet',
      MANAGEMENT,
      'gardenlets',
      `create ${openRead}`,
      change,
      {
        ...status({ field: 'metadata.name' }),
        onlyIn: since(140, known.GARDEN_NAMESPACE),
      },
    ],
    [
      'Bastion',
      known.GARDENER_OPERATIONS_GROUP,
      'bastions',
      `create ${openRead}`,
      change,
      status({ field: 'spec.seedName' }),
    ],
    [
      'ControllerInstallation',
      CORE,
      'controllerinstallations',
      openRead,
      change,
      status({ field: 'spec.seedRef.name' }),
    ],
    [
      'ConfigMap',
      '',
      'configmaps',
      'create',
      `${change} delete`,
      {
        special: [
          hasChange(release, 127) &&
            special('get', () => known.GARDENER_INFO, 'every seed client to get gardener-info'),
        ],
      },
    ],
    forGardenlets(
      [
        'ServiceAccount',
        '',
        'serviceaccounts',
        'create',
        'get update patch',
        {
          special: [
            special('*', inOwnNamespace, 'a gardenlet anything on the accounts in the namespace of its Seed'),
            special('delete', bootstrapAccount, 'a gardenlet to delete its own bootstrap account'),
          ],
        },
      ],
      'get',
    ),
    forGardenlets(
      [
        'ClusterRoleBinding',
        known.RBAC_GROUP,
        'clusterrolebindings',
        'create',
        'get update patch',
        {
          special: [special('delete', bootstrapBinding, 'a gardenlet to delete its own bootstrap binding')],
        },
      ],
      'get',
    ),
    forGardenlets(
      [
        'CertificateSigningRequest',
        'certificates.k8s.io',
        'certificatesigningrequests',
        'create',
        READ,
        { subresources: 'seedclient' },
      ],
      READ,
    ),
    isExtension
      ? [
          'Lease',
          'coordination.k8s.io',
          'leases',
          '',
          '',
          {
            special: [
              special(COMMON_VERBS.join(' '), inOwnNamespace, 'an extension the Leases in the namespace of its Seed'),
            ],
          },
        ]
      : [
          'Lease',
          'coordination.k8s.io',
          'leases',
          'create',
          change,
          {
            special: [
              !hasChange(release, 142) &&
                special(
                  `create ${READ} update`,
                  () => ({ name: LEADER_LEASE }),
                  `a gardenlet any Lease named ${LEADER_LEASE}`,
                ),
            ],
          },
        ],
    readOnly('SecretBinding', 'secretbindings'),
    readOnly('CredentialsBinding', 'credentialsbindings', SECURITY),
    readOnly('Namespace', 'namespaces', ''),
    readOnly('CloudProfile', 'cloudprofiles'),
    readOnly('NamespacedCloudProfile', 'namespacedcloudprofiles'),
    readOnly('ExposureClass', 'exposureclasses'),
    readOnly('ControllerDeployment', 'controllerdeployments'),
    ['ControllerRegistration', CORE, 'controllerregistrations', READ, ''],
    ['Event', '', 'events', 'create patch', ''],
    ['Event', 'events.k8s.io', 'events', 'create patch', ''],
  ];
}

const keyOf = (group = '', resource = '') => `${resource}/${group}`;

const tableOf = memoizeEach(
  (release: Release, isExtension: boolean) =>
    new Map(
      rowsOf(release, isExtension).map(([kind, group, resource, always, byGraph, more]): [string, ResourcePolicy] => [
        keyOf(group, resource),
        {
          ...more,
          kind,
          group,
          resource,
          always: words(always),
          byGraph: words(byGraph),
          subresources: words(more?.subresources ?? ''),
          special: (more?.special ?? []).flatMap((each) => each || []),
        },
      ]),
    ),
);

/** The gravest resources come first. */
export const policiesOf = ({ release, isExtension }: SeedClient): ResourcePolicy[] => [
  ...tableOf(release, isExtension).values(),
];

export const policyFor = ({ release, isExtension }: SeedClient, { group, resource }: Request) =>
  tableOf(release, isExtension).get(keyOf(group, resource));

/** Whether it has a rule for the resource, in any release. */
export const isGoverned = ({ group, resource }: Request): boolean =>
  tableOf(NEWEST_RELEASE, false).has(keyOf(group, resource));
