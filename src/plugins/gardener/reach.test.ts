import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { decide } from '../../apiserver/chain';
import { identityOf } from '../../apiserver/identity';
import { canI } from '../../features/access/canI';
import { whoCan } from '../../features/access/whoCan';
import { changes } from '../../features/changes/changes';
import { seedChecklist } from '../../features/gardener/checklist';
import { seedReach } from '../../features/gardener/seedReach';
import { seeds } from '../../features/gardener/seeds';
import { paths } from '../../features/paths/paths';
import { review } from '../../features/review/review';
import { fullName } from '../../model/ref';
import { userNameOf } from '../../model/subjects';
import { demo } from '../../sources/demo/demo';
import { readFiles, textInput } from '../../sources/files/readFiles';
import { contextOf, NOW, readObjects } from '../../testing/contexts';
import { account, binding, grant, namespace, object, rule } from '../../testing/objects';
import { authorizedClients } from './clients';
import { bootstrapToken } from './names';
import { policiesOf } from './policy';
import { verticesOf } from './referenceGraph';

const { current } = demo(NOW);
const GARDENLET = 'gardener.cloud:system:seed:';
const EXTENSION = 'system:serviceaccount:seed-soil-eu:extension-provider-aws';
const NEW_KINDS = 'Project SecretBinding CredentialsBinding BackupEntry Bastion ControllerDeployment Gardenlet'.split(
  ' ',
);

const lacking = (kinds) => ({
  ...current,
  objects: current.objects.filter(({ kind }) => !kinds.includes(kind)),
  coverage: {
    ...current.coverage,
    ...Object.fromEntries(kinds.map((kind) => [kind, { state: 'failed', reason: 'forbidden' }])),
  },
});
const changed = (kind, name, change) => ({
  ...current,
  objects: current.objects.map((each) =>
    each.kind === kind && each.metadata.name === name ? { ...each, ...change(each) } : each,
  ),
});

/** VERB RESOURCE[/NAME] [NAMESPACE] [SUBRESOURCE] */
function ask(context, who, question) {
  const [verb, target, namespace, subresource] = question.split(' ');
  const [resource, name] = target.split('/');
  return canI(context, { as: who.includes(':') ? who : GARDENLET + who, verb, resource, name, namespace, subresource });
}

test('who-can and can-i agree for every seed client', () => {
  const seen = { whole: 0, limited: 0, no: 0 };
  for (const gardenerVersion of ['v1.115', 'v1.139', 'v1.150']) {
    const context = contextOf(current, { gardenerVersion });
    const { cluster } = context;
    const clients = authorizedClients(cluster);
    const targets = policiesOf(clients[0].client).flatMap((policy) =>
      [...verticesOf(cluster, policy.kind), { name: 'other', namespace: 'seed-soil-eu' }].map((vertex) => ({
        policy,
        vertex,
      })),
    );
    const verbs = fc.constantFrom('get', 'list', 'watch', 'create', 'patch', 'delete');
    const property = fc.property(
      fc.constantFrom(...targets),
      verbs,
      fc.boolean(),
      fc.boolean(),
      ({ policy, vertex }, verb, isNamed, isPlaced) => {
        const typed = { verb, resource: `${policy.resource}.${policy.group}` };
        const { name, namespace } = vertex;
        const broad = { ...typed, name: isNamed ? name : undefined, namespace: isPlaced ? namespace : undefined };
        const json = whoCan(context, broad).json();
        for (const { subject } of clients) {
          const as = userNameOf(subject);
          const own = (entries) =>
            entries
              .filter((each) => userNameOf(each.subject) === as)
              .flatMap(({ grants }) => grants.filter(({ by }) => by));
          const isAllowed = (params) => {
            const { request } = canI(context, { ...params, as }).json();
            return decide(cluster, identityOf(cluster, subject), request).decisions.seed.outcome === 'yes';
          };
          expect(own(json.subjects).length > 0, JSON.stringify([as, broad])).toBe(isAllowed(broad));
          if (isAllowed(broad) || verb === 'create' || policy.kind === 'Namespace') {
            seen.whole++;
            continue;
          }
          const { request } = canI(context, { ...typed, name, namespace, as }).json();
          const isCovered = own(json.limited).some(
            ({ names, limit }) =>
              names?.includes(broad.namespace ? name : fullName(request)) || limit === `only in ${request.namespace}`,
          );
          const isByCondition = name === 'other' || (policy.kind === 'Gardenlet' && verb !== 'get');
          if (!isByCondition)
            expect(isCovered, JSON.stringify([as, broad, vertex])).toBe(isAllowed({ ...typed, name, namespace }));
          seen[isCovered ? 'limited' : 'no']++;
        }
      },
    );
    fc.assert(property, { seed: 15, numRuns: 150 });
  }
  expect(Math.min(...Object.values(seen))).toBeGreaterThan(50);
});

test.each([
  ['aws-eu1', 'get secrets/production.kubeconfig garden-shop', 'v1.121', 'v1.122'],
  ['aws-eu1', 'get configmaps/production.ca-kubelet garden-shop', 'v1.118', 'v1.117'],
  ['aws-eu1', 'get secrets/internal-domain garden', 'v1.127', 'v1.126'],
  ['aws-eu1', 'get secrets/chart-registry garden', 'v1.140', 'v1.139'],
  ['aws-eu1', 'update shoots/production garden-shop finalizers', 'v1.130', 'v1.129'],
  ['aws-eu1', 'get configmaps/gardener-info gardener-system-public', 'v1.127', 'v1.126'],
  ['edge-eu1', 'get shoots/sandbox garden-labs', 'v1.139', 'v1.140'],
  ['edge-eu1', 'get shoots/edge-eu1 garden', 'v1.143', 'v1.142'],
  ['edge-eu1', 'patch managedseeds/edge-eu1 garden', 'v1.142', 'v1.141'],
  ['edge-eu1', 'update leases/gardenlet-leader-election ci', 'v1.141', 'v1.142'],
  ['soil-eu', 'get secrets/aws-production garden-shop', 'v1.112', 'v1.111'],
])('the gardenlet of %s may %s in %s, and not in %s', (who, question, allowing, refusing) => {
  const outcomeAt = (gardenerVersion) => ask(contextOf(current, { gardenerVersion }), who, question).outcome;
  expect([outcomeAt(allowing), outcomeAt(refusing)]).toEqual(['yes', 'no']);
});

test.each([
  ['aws-eu1', 'create secrets/production.monitoring garden-shop', undefined],
  ['soil-eu', 'create secrets/production.monitoring garden-shop', 'refuses'],
  ['aws-eu1', 'create secrets/generated-bucket-aws-eu1-etcd garden', undefined],
  ['aws-eu1', 'create secrets/anything garden', 'refuses'],
  ['aws-eu1', 'create secrets/bootstrap-token-abcdef kube-system', 'refuses'],
  ['aws-eu1', 'create shootstates/staging garden-shop', undefined],
  ['aws-eu1', 'create internalsecrets/staging.ca-client garden-shop', 'refuses'],
  ['aws-eu1', 'create bastions garden-shop', 'may then refuse'],
  ['aws-eu1', 'create clusterrolebindings/mine', 'refuses'],
  ['aws-eu1', 'create gardenlets/soil-eu garden', undefined],
  ['aws-eu1', 'delete backupbuckets/aws-eu1-etcd', undefined],
  ['aws-eu1', 'delete backupbuckets/edge-eu1-etcd', 'refuses'],
  ['aws-eu1', 'delete secrets/unreferenced ci', undefined],
  [EXTENSION, 'create leases seed-soil-eu', undefined],
])('%s is authorized to %s, and SeedRestriction %s', (who, question, verdict) => {
  const { outcome, reasons } = ask(contextOf(current), who, question);
  expect([outcome, reasons.join().match(/SeedRestriction (?:then )?(refuses|may then refuse)/)?.[1]]).toEqual([
    'yes',
    verdict,
  ]);
});

test('a token is in reach only while a certificate is due, also with names hidden', () => {
  const waiting = (expiry) => {
    const snapshot = changed('ManagedSeed', 'aws-eu1', ({ spec }) => ({
      spec: { ...spec, gardenlet: { bootstrap: 'BootstrapToken' } },
    }));
    const expiring = (each) =>
      each.kind === 'Seed' ? { ...each, status: { clientCertificateExpirationTimestamp: expiry } } : each;
    return { ...snapshot, objects: snapshot.objects.map(expiring) };
  };
  const question = `get secrets/${bootstrapToken('aws-eu1').name} kube-system`;
  for (const hideNames of [false, true]) {
    const outcomes = ['2025-12-31T23:00:00Z', '2026-01-01T01:00:00Z'].map(
      (expiry) => ask(contextOf(waiting(expiry), { hideNames }), 'soil-eu', question).outcome,
    );
    expect(outcomes).toEqual(['yes', 'no']);
  }
});

describe('what was not read', () => {
  test.each([
    ['get secrets/aws-production garden-shop', 'yes', 'unknown'],
    ['delete secrets/trial garden-labs', 'no', 'unknown'],
    ['delete secrets/unreferenced ci', 'yes', 'unknown'],
    ['get secrets/production.ssh-keypair garden-shop', 'yes', 'yes'],
    ['list secrets garden-shop', 'no', 'no'],
    ['get certificatesigningrequests/one', 'unknown', 'unknown'],
  ])('%s is %s, and %s under the reader role of release 0.1', (question, ...expected) => {
    expect([current, lacking(NEW_KINDS)].map((each) => ask(contextOf(each), 'aws-eu1', question).outcome)).toEqual(
      expected,
    );
  });

  test('that role keeps every answer about Seeds, without a gap, and a gate on RBAC decides', () => {
    expect(seeds(contextOf(lacking(NEW_KINDS))).json()).toEqual(seeds(contextOf(current)).json());
    const context = contextOf(lacking(NEW_KINDS), { without: ['ClusterRoleBinding//gitops-applier'] });
    expect(changes(context).gate('low').lost).toEqual([]);
  });

  test('a snapshot of format 1 knows no references to Secrets', async () => {
    const saved = await readFiles(
      [textInput('old.json', readFileSync('e2e/fixtures/snapshot-format-1.json', 'utf8'))],
      { now: NOW },
    );
    const context = contextOf(saved);
    expect(seeds(context).gaps).toEqual([]);
    for (const question of ['get secrets/any garden', 'delete configmaps/any ci'])
      expect(ask(context, 'soil-eu', question).outcome).toBe('unknown');
  });

  test('OpenShift’s Project shows no garden', async () => {
    const projects = ['v1', 'project.openshift.io/v1'].map((version) => object(version, 'Project', 'shop'));
    const { coverage, notices } = await readObjects([projects, grant('one', [rule('get', 'pods')], 'ann')]);
    expect([coverage.Seed.state, notices.map(({ type }) => type)]).toEqual(['absent', ['skipped']]);
  });
});

test('a compromised Seed: shared credentials come first, and RBAC adds its share', async () => {
  const added = await readObjects(grant('garden-labs/spare', [rule('get', 'secrets')], `${GARDENLET}aws-eu1`));
  const { objects } = seedReach(contextOf({ ...current, objects: [...current.objects, ...added.objects] }), {
    name: 'aws-eu1',
  }).json();
  expect(objects.slice(0, 2).map(({ object: { name }, sharedWith }) => [name, sharedWith.length])).toEqual([
    ['aws-production', 1],
    ['chart-registry', 4],
  ]);
  const named = (name) => objects.find((each) => each.object.name === name);
  expect(named('trial')).toMatchObject({
    references: null,
    actions: [{ verb: 'get' }],
    grants: [{ binding: { name: 'spare' } }],
  });
  expect([named('backup-edge-eu1').sharedWith, named('landscape')]).toEqual([[], undefined]);
});

test('the checklist tells what blocks from what delays, and what is unknown', () => {
  const states = (snapshot, name) =>
    seedChecklist(contextOf(snapshot), { name })
      .json()
      .steps.map(({ state }) => state)
      .join(' ');
  expect(states(current, 'aws-eu1')).toBe('to-do blocks blocks blocks clear to-do delays delays delays clear');
  expect(states(current, 'azure-old')).toBe('clear clear clear clear clear to-do clear delays delays clear');
  expect(states(lacking(['Shoot', 'BackupEntry']), 'azure-old')).toBe(
    'clear unknown unknown unknown clear to-do unknown delays delays clear',
  );
});

test('Paths, the review and a what-if count the seed authorizer', () => {
  const context = contextOf(current);
  const holders = (params) =>
    paths(context, params)
      .json()
      .subjects.filter(({ steps }) => !steps.length)
      .map(({ subject }) => userNameOf(subject));
  expect(holders({ verb: 'list', resource: 'secrets', namespace: 'seed-soil-eu' })).toEqual(
    expect.arrayContaining([`${GARDENLET}soil-eu`, EXTENSION]),
  );
  expect(holders({ verb: 'get', resource: 'secrets/aws-production', namespace: 'garden-shop' })).toContain(
    `${GARDENLET}gcp-us1`,
  );
  expect(holders({ verb: 'create', resource: 'clusterrolebindings' })).not.toContain(`${GARDENLET}soil-eu`);
  const row = (name) =>
    review(context)
      .json()
      .people.find((each) => each.name === name);
  expect(row(EXTENSION)).toMatchObject({
    namespaces: { 'seed-soil-eu': ['secrets'] },
    limited: { 'garden-shop': expect.arrayContaining(['secrets']) },
  });
  expect(row(`${GARDENLET}edge-eu1`).limited['garden-shop']).not.toContain('secrets');

  const repointed = changed('CredentialsBinding', 'aws-staging', ({ credentialsRef }) => ({
    credentialsRef: { ...credentialsRef, namespace: 'garden', name: 'root' },
  }));
  const { risks, effects } = changes(contextOf(repointed, {}, { baseline: current })).json();
  expect(risks.map(({ objects }) => objects[0].name.slice(GARDENLET.length))).toEqual([
    'aws-eu1',
    'gcp-us1',
    'soil-eu',
    'soil-us',
  ]);
  expect(effects).toContainEqual(
    expect.objectContaining({ aspect: 'seed-reach', before: 'read, change, delete', after: 'out of reach' }),
  );
});

test('a compromised Seed leads with cluster-admin, where an extension’s account has it', async () => {
  const added = await readObjects([binding('extension', 'cluster-admin', ['seed-soil-eu/extension-provider-aws'])]);
  const { caption } = seedReach(contextOf({ ...current, objects: [...current.objects, ...added.objects] }), {
    name: 'soil-eu',
  });
  expect(caption.title).toContain('an attacker becomes cluster-admin in 1 step');
});

test.each(['Shoot', 'CredentialsBinding'])(
  'an export with the %s objects of one namespace is not taken for all',
  async (kind) => {
    const kept = [...current.objects, namespace('kube-public'), account('kube-public/default')].filter(
      (each) => each.kind !== kind || each.metadata.namespace === 'garden',
    );
    const snapshot = await readObjects(
      kept.map((each) => ({ ...each, metadata: { ...each.metadata, resourceVersion: '1' } })),
    );
    expect(snapshot.coverage[kind]).toMatchObject({ state: 'partial', namespaces: ['garden'] });
    expect(ask(contextOf(snapshot), 'aws-eu1', 'get secrets/aws-production garden-shop').reasons.join()).toContain(
      kind,
    );
  },
);
