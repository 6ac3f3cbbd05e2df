import fc from 'fast-check';
import { expect, test } from 'vitest';
import { workloadsIn } from '../apiserver/workloads';
import { TEMPLATE_HASH_LABEL } from '../model/wellKnown';
import { bootstrapToken } from '../plugins/gardener/names';
import { demo } from '../sources/demo/demo';
import { contextOf, contextWith, KEY, NOW, readWhole } from '../testing/contexts';
import { namespace, ownedBy, pod, podSpec, role, rule, workload } from '../testing/objects';
import { hideObjects } from './objectHider';
import { StandIns } from './standIns';

const replicaSet = workload('ReplicaSet', 'shop/web-5d8f');
const replica = pod('shop/web-5d8f-x', podSpec(), {
  labels: { [TEMPLATE_HASH_LABEL]: '5d8f' },
  ...ownedBy('ReplicaSet', 'web-5d8f'),
});

test('a pod stays with a ReplicaSet that has lost its Deployment', async () => {
  const shown = async (options) => {
    const { cluster } = await contextWith([namespace('shop'), replicaSet, replica], options);
    const [{ metadata }] = cluster.all('Namespace');
    return workloadsIn(cluster, metadata.name).map(({ ref, pods }) => [ref.kind, pods.length]);
  };
  expect([await shown({}), await shown({ hideNames: true })]).toEqual([[['ReplicaSet', 1]], [['ReplicaSet', 1]]]);
});

test('a what-if edits a ReplicaSet under hidden names too, and makes no second one', async () => {
  const snapshot = await readWhole([namespace('shop'), replicaSet, replica]);
  const before = snapshot.objects.find(({ kind }) => kind === 'ReplicaSet');
  const edits = [{ before, after: { ...before, spec: { ...before.spec, replicas: 0 } } }];
  const { cluster } = contextOf(snapshot, { hideNames: true }, { changes: { title: 'Scale down', edits } });
  expect(cluster.all('ReplicaSet').map(({ spec }) => spec.replicas)).toEqual([0]);
});

test('a pod finds its Deployment where its ReplicaSet was not read, though another namespace has one of that name', async () => {
  const elsewhere = { ...replica, metadata: { ...replica.metadata, namespace: 'bank' } };
  const objects = [
    namespace('shop'),
    namespace('bank'),
    replicaSet,
    replica,
    workload('Deployment', 'bank/web'),
    elsewhere,
  ];
  const { cluster } = await contextWith(objects, { hideNames: true });
  const all = cluster.all('Namespace').flatMap(({ metadata }) => workloadsIn(cluster, metadata.name));
  expect(all.map(({ ref, pods }) => `${ref.kind} ${pods.length}`).sort()).toEqual(['Deployment 1', 'ReplicaSet 1']);
});

test('as objects come and go, those that stay are hidden once, and all as if for the first time', () => {
  const { objects } = demo(NOW).current;
  const seed = objects.find(({ kind }) => kind === 'Seed');
  const tokenReader = role('token', [rule('get', 'secrets', '', [bootstrapToken(seed.metadata.name).name])]);
  const plain = namespace('shop');
  const staying = [plain, tokenReader];
  const passing = [
    replica,
    replicaSet,
    ...objects.filter(({ kind }) => kind === 'SecurityContextConstraints').slice(0, 3),
  ];
  const property = fc.property(fc.array(fc.subarray(passing), { minLength: 3 }), (states) => {
    const standIns = new StandIns(KEY);
    const [first] = hideObjects(staying, standIns);
    for (const state of states) {
      const hidden = hideObjects([...staying, ...state], standIns);
      expect(hidden).toEqual(hideObjects([...staying, ...state], new StandIns(KEY)));
      expect(hidden[0]).toBe(first);
    }
    expect(hideObjects([...staying, seed], standIns)).toEqual(hideObjects([...staying, seed], new StandIns(KEY)));
  });
  fc.assert(property, { seed: 1, numRuns: 10 });
});
