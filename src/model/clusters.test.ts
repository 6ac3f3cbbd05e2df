import { expect, test } from 'vitest';
import { partsOf, shortNames } from './clusters';

const ofContexts = (...contexts) => shortNames(contexts.map((context) => ({ context })));

test('a cloud’s context goes by its cluster’s name', () =>
  expect(
    ofContexts(
      'arn:aws:eks:eu-west-1:111122223333:cluster/shop',
      'dana@batch.us-east-2.eksctl.io',
      'gke_my-project_europe-west1-b_ledger',
      'default/api-edge-example-com:6443/kube:admin',
      'garden-core--canary-external',
      'kubernetes-admin@kubernetes',
    ),
  ).toEqual(['shop', 'batch', 'ledger', 'edge-example-com', 'canary', 'kubernetes-admin@kubernetes']));

test('no two clusters get one name', () => {
  const eks = (region, account) => `arn:aws:eks:${region}:${account}:cluster/prod`;
  expect(ofContexts(eks('eu-west-1', 1), eks('us-east-1', 1))).toEqual(['prod (eu-west-1)', 'prod (us-east-1)']);
  expect(ofContexts(eks('eu-west-1', 1), eks('eu-west-1', 2))).toEqual(['prod (1)', 'prod (2)']);
  expect(shortNames([{ path: 'eu/cluster.json' }, { path: 'us/cluster.json' }])).toEqual(['eu', 'us']);
  expect(shortNames([{ name: 'prod' }, { path: 'prod' }, { context: 'prod' }])).toEqual(['prod', 'prod 2', 'prod 3']);
});

test('named files, folders, or the entries of one folder could each be a cluster', () => {
  const paths = (...names) =>
    partsOf(names.map((name) => ({ name, found: name.includes('/') }))).map(({ path }) => path);
  expect(paths('a.yaml', 'a.yaml', 'b/x.yaml', 'b/y.yaml')).toEqual(['a.yaml', 'a.yaml', 'b']);
  expect(paths('repo/envs/eu/x.yaml', 'repo/envs/eu/y.yaml', 'repo/envs/us.yaml')).toEqual([
    'repo/envs/eu',
    'repo/envs/us.yaml',
  ]);
  expect([paths('only/one.yaml'), paths()]).toEqual([['only/one.yaml'], []]);
});
