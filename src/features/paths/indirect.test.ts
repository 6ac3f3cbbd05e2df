import { describe, expect, test } from 'vitest';
import { readMembers } from '../../sources/members/members';
import { contextOf, contextWith, readWhole } from '../../testing/contexts';
import {
  account,
  binding,
  ENFORCE,
  EVERYTHING,
  grant,
  namespace,
  role,
  rule,
  spell,
  workload,
} from '../../testing/objects';
import { podOn, WAYS_TO_REFER } from '../../testing/randomNodes';
import { canI } from '../access/canI';
import { whoCan } from '../access/whoCan';
import { findings } from '../findings/findings';
import { holders } from '../overview/holders';
import { review } from '../review/review';
import { paths } from './paths';
import { pathsFrom } from './pathsFrom';

const LOCKED = { [ENFORCE]: 'restricted' };
const BASE = [
  role('cluster-admin', [EVERYTHING]),
  namespace('shop', LOCKED),
  account('shop/web'),
  namespace('ops', LOCKED),
  account('ops/root'),
  binding('root', 'cluster-admin', ['ops/root']),
];

/** The techniques on ann's path, which must be as long forwards as backwards. */
async function wayOf(objects, asked = {}) {
  const context = await contextWith([BASE, objects]);
  const path = paths(context, asked)
    .json()
    .subjects.find(({ subject }) => subject.name === 'ann');
  const admin = pathsFrom(context, { from: 'User/ann' })
    .json()
    .goals.find(({ goal }) => goal === 'admin');
  if (!Object.keys(asked).length) expect(admin?.steps.length).toBe(path?.steps.length);
  return path?.steps.map(({ technique }) => technique).join(' ');
}

const running = (image, args) =>
  workload('Deployment', 'ops/controller', { serviceAccountName: 'root', containers: [{ name: 'c', image, args }] });

describe('through a controller', () => {
  const FLUX = 'ghcr.io/fluxcd/kustomize-controller:v1';
  const kustomizing = (path) => grant(path, [rule('create', 'kustomizations', 'kustomize.toolkit.fluxcd.io')], 'ann');
  const syncing = (path) => grant(path, [rule('patch', 'applications', 'argoproj.io')], 'ann');
  const subscribing = (...more) =>
    grant('shop/r', [rule('create', ['subscriptions', ...more].join(' '), 'operators.coreos.com')], 'ann');
  const argo = running('argocd', ['/usr/local/bin/argocd-application-controller']);
  const [confined, olm] = [running(FLUX, ['--default-service-account=default']), running('olm', ['/bin/olm'])];

  test.each([
    ['Flux, from any namespace', [running(FLUX), kustomizing('shop/r')], 'controller'],
    ['no Flux', [kustomizing('shop/r')], undefined],
    ['Flux locked down', [confined, kustomizing('shop/r')], undefined],
    ['Flux locked down, in its own namespace', [confined, kustomizing('ops/r')], 'write-workload'],
    ['Argo CD, in its namespace', [argo, syncing('ops/r')], 'controller'],
    ['Argo CD, elsewhere', [argo, syncing('shop/r')], undefined],
    ['OLM without an OperatorGroup', [olm, subscribing()], undefined],
    ['OLM with the right to make one', [olm, subscribing('operatorgroups')], 'controller'],
  ])('%s', async (_, objects, expected) => expect(await wayOf(objects)).toBe(expected));
});

describe('through a node', () => {
  const adminPod = podOn('n1', 'ops/agent', { serviceAccountName: 'root', ...WAYS_TO_REFER.secret('key') });
  const podsIn = (place) => grant(`${place}/r`, [rule('create', 'pods')], 'ann');

  test('root on it leads to its pods’ tokens and Secrets', async () => {
    const objects = [adminPod, namespace('open'), podsIn('open')];
    expect(await wayOf(objects)).toBe('node-root node-token');
    expect(
      await wayOf(objects.with(0, podOn('n1', 'ops/app', WAYS_TO_REFER.secret('key'))), {
        verb: 'get',
        resource: 'secrets/key',
        namespace: 'ops',
      }),
    ).toBe('node-root');
  });

  test('Pod Security stands in the way', async () => expect(await wayOf([adminPod, podsIn('shop')])).toBeUndefined());

  test('a pod that is there leads only to its own node', async () => {
    const entering = (node) => [
      adminPod,
      podOn(node, 'shop/agent', { hostPID: true }),
      grant('shop/r', [rule('create', 'pods/exec')], 'ann'),
    ];
    expect([await wayOf(entering('n1')), await wayOf(entering('n2'))]).toEqual(['node-root node-token', undefined]);
  });
});

test('whoever can run a pod can mount its namespace’s Secrets, and a policy rule counts that', async () => {
  const objects = grant('shop/r', [rule('create', 'deployments', 'apps')], 'ann');
  const asked = (place) => wayOf(objects, { verb: 'get', resource: 'secrets', namespace: place });
  expect([await asked('shop'), await asked('ops')]).toEqual(['mount-secret', undefined]);
  const policy = {
    name: 'p',
    accepted: [],
    rules: [
      {
        name: 'secrets',
        verbs: ['get'],
        resources: ['secrets'],
        allowed: ['ServiceAccount/ops/root'],
        severity: 'high',
      },
    ],
  };
  const found = findings(contextOf(await readWhole([BASE, objects]), {}, { policy }), {}).json().findings;
  expect(found.filter(({ check }) => check === 'policy').map(({ objects: [first] }) => first.name)).toEqual(['ann']);
});

test('once the grants of the high findings are gone, nobody else can become cluster-admin', async () => {
  const objects = [
    BASE,
    grant('ops/pods', [rule('create', 'pods')], 'ann', 'bob'),
    grant('ops/tokens', [rule('create', 'serviceaccounts/token')], 'ann', 'shop/web'),
    grant('shop/pods', [rule('create', 'pods')], 'cy'),
  ];
  const context = await contextWith(objects);
  const found = findings(context, {})
    .json()
    .findings.filter(({ check }) => check === 'admin-path');
  expect(found.map(({ objects: all }) => [spell(all[0]), ...all.slice(1).map(spell).sort()].join(' ')).sort()).toEqual([
    'ops/pods ann bob',
    'ops/tokens ann shop/web',
    'shop/pods cy',
  ]);
  const without = found.map(({ objects: [{ kind, namespace: place, name }] }) => `${kind}/${place}/${name}`);
  expect(paths(await contextWith(objects, { without }), {}).caption.title).toMatch(
    /, and no escalation path was found/,
  );
});

describe('identities', () => {
  const [ADMIN, READER] = ['admin', 'reader'].map((name) => `arn:aws:iam::111122223333:role/${name}`);
  const AWS_AUTH = `{kind: ConfigMap, metadata: {name: aws-auth}, data: {mapRoles: [
    {rolearn: "${ADMIN}", username: shared, groups: ["system:masters"]}, {rolearn: "${READER}", username: shared, groups: [readers]}]}}`;
  const members = readMembers('aws-auth.yaml', new TextEncoder().encode(AWS_AUTH));
  const reading = grant('r', [rule('get', 'secrets')], '@readers');

  test('two IAM roles that share a user name keep their own rights', async () => {
    const context = contextOf(await readWhole([BASE, reading]), {}, { members });
    const rows = review(context, {})
      .json()
      .people.filter(({ name }) => name === 'shared');
    expect(rows.map(({ iamRoles, everywhere }) => [iamRoles, everywhere['cluster-admin']])).toEqual([
      [[ADMIN], 'direct'],
      [[READER], undefined],
    ]);
    const may = (as, verb) => canI(context, { as, verb, resource: 'secrets' }).outcome;
    expect([may('shared', 'get'), may('shared', 'delete'), may(READER, 'delete')]).toEqual(['yes', 'unknown', 'no']);
  });

  test('what is bound to the shared name counts for each credential', async () => {
    const context = contextOf(
      await readWhole([BASE, grant('shop/r', [rule('get', 'pods')], 'shared')]),
      {},
      { members },
    );
    const asked = { verb: 'get', resource: 'pods', namespace: 'shop' };
    expect(
      whoCan(context, asked)
        .json()
        .subjects.find(({ subject }) => subject.name === 'shared').members,
    ).toEqual([ADMIN, READER]);
    expect(
      paths(context, asked)
        .json()
        .subjects.find(({ subject }) => subject.name === READER).steps,
    ).toEqual([]);
    expect(pathsFrom(context, { from: 'User/shared' }).caption.title).toMatch(/is cluster-admin/);
  });

  test('who-can, Paths and the Overview count a group’s members alike', async () => {
    const context = contextOf(await readWhole([BASE, reading]), {}, { members });
    const titles = [
      whoCan(context, { preset: 'secrets' }),
      paths(context, { preset: 'secrets' }),
      holders(context, { of: 'secrets' }),
    ];
    // Who-can counts each kind of subject by itself.
    const totalOf = ({ caption }) =>
      caption.title
        .split(' can ')[0]
        .match(/\d+/g)
        .reduce((sum, each) => sum + Number(each), 0);
    expect(titles.map(totalOf)).toEqual([5, 5, 5]);
  });
});
