import fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import { allGrants, grantsInScope } from '../apiserver/grantLookups';
import { principalsOf } from '../apiserver/principals';
import { Task } from '../model/pauses';
import { podsByNode } from '../plugins/node/nodes';
import { namespaceSccs } from '../plugins/openshift/namespaceSccs';
import { demo } from '../sources/demo/demo';
import { KEY, NOW } from '../testing/contexts';
import { ENFORCE } from '../testing/objects';
import { DEMO_THINGS, waysToAsk, wholeAnswer, writtenOut } from '../testing/questions';
import { createContext } from '../workspace/createContext';
import { QUESTIONS } from './questions';

const { current, baseline } = demo(NOW);
const WAYS = waysToAsk(DEMO_THINGS);
const open = (objects, earlier, options = {}) =>
  createContext({ current: { ...current, objects }, baseline }, options, KEY, NOW, earlier);

const copy = (object, metadata) => ({ ...structuredClone(object), metadata: { ...object.metadata, ...metadata } });

/** What a watch event can make of one object, with another of its kind to take parts from. */
const EVENTS = {
  deleted: () => [],
  copied: (object) => [object, copy(object, { name: `${object.metadata.name}-2` })],
  moved: (object, other) => [copy(object, { name: `${object.metadata.name}-3`, namespace: other.metadata.namespace })],
  replaced: (object, other) => [{ ...structuredClone(other), metadata: object.metadata }],
  relabelled: (object) => [copy(object, { labels: { [ENFORCE]: 'privileged' } })],
};
const KINDS = [...new Set(current.objects.map(({ kind }) => kind))];
const event = fc.tuple(
  fc.constantFrom(...Object.keys(EVENTS)),
  fc.oneof(
    fc.constantFrom(...KINDS),
    fc.constantFrom('Pod', 'RoleBinding', 'ClusterRoleBinding', 'ClusterRole', 'Namespace'),
  ),
  fc.nat(),
  fc.nat(),
);

function after(objects, [type, kind, first, second]) {
  const same = objects.filter((each) => each.kind === kind);
  const [object, other] = [first, second].map((index) => same[index % same.length]);
  return objects.flatMap((each) => (each === object ? EVENTS[type](object, other) : [each]));
}

const textOf = (context, way) => JSON.stringify(writtenOut(wholeAnswer(context, way)));

test(
  'answers after random events equal those of a cold start',
  () =>
    fc.assert(
      fc.property(fc.array(fc.tuple(event, fc.nat(5)), { minLength: 3, maxLength: 4 }), (events) => {
        let [objects, warm] = [current.objects, open(current.objects)];
        for (const way of WAYS) textOf(warm, way);
        for (const [one, share] of events) {
          objects = after(objects, one);
          warm = open(objects, warm);
          // Only some screens are open between two events.
          for (const way of WAYS.filter((_, index) => index % 6 === share)) textOf(warm, way);
        }
        const cold = open(objects);
        for (const way of WAYS) expect(textOf(warm, way), JSON.stringify(way)).toBe(textOf(cold, way));
      }),
      { seed: 3, numRuns: 12, endOnFailure: true },
    ),
  120_000,
);

afterEach(() => vi.unstubAllGlobals());

/** A clock that moves on each time that it is read, so that pauses fall at the same places in every run. */
function startClock() {
  let time = 0;
  vi.stubGlobal('performance', { now: () => time++ });
}

test(
  'answers that pause, while the cluster moves on and others are asked, equal those of a cold start',
  () =>
    fc.assert(
      fc.property(fc.array(event, { minLength: 4, maxLength: 4 }), fc.integer({ min: 20, max: 200 }), (events, ms) => {
        startClock();
        let [objects, warm, asked, pauses] = [current.objects, undefined, [], 0];
        const takeTurns = () => {
          for (const each of asked.filter(({ done }) => !done)) {
            each.done = each.task.run();
            if (!each.done) pauses++;
          }
        };
        for (const [share, one] of events.entries()) {
          objects = after(objects, one);
          const [context, cold] = [open(objects, warm), open(objects)];
          const ways = WAYS.filter((_, index) => index % events.length === share);
          asked = [...asked, ...ways.map((way) => ({ way, cold, task: new Task(() => textOf(context, way), ms) }))];
          warm = context;
          takeTurns();
        }
        while (asked.some(({ done }) => !done)) takeTurns();
        expect(pauses).toBeGreaterThan(20);
        for (const { way, cold, done } of asked) expect(done.value, JSON.stringify(way)).toBe(textOf(cold, way));
      }),
      { seed: 5, numRuns: 2, endOnFailure: true },
    ),
  120_000,
);

test('every question comes to an end, however short its slices', () => {
  startClock();
  const context = open(current.objects);
  for (const way of WAYS) {
    const task = new Task(() => textOf(context, way), 20);
    let slices = 0;
    while (!task.run()) expect(++slices, JSON.stringify(way)).toBeLessThan(20_000);
  }
});

test('what is worked out about an earlier state serves the later ones, and the other way round', () => {
  const pod = current.objects.find(({ kind }) => kind === 'Pod');
  const first = open(current.objects);
  const second = open([...current.objects, copy(pod, { name: 'another' })], first);
  const third = open(current.objects, second);
  expect(principalsOf(first.cluster)).toBe(principalsOf(third.cluster));
  expect(namespaceSccs(third.cluster, 'payments')).toBe(namespaceSccs(first.cluster, 'payments'));
  expect(podsByNode(first.cluster, undefined)).not.toBe(podsByNode(second.cluster, undefined));
});

test('a replica leaves the map and the table of namespaces standing, and a pod that differs does not', () => {
  const pod = current.objects.findLast(
    ({ kind, metadata }) => kind === 'Pod' && metadata.namespace === 'payments' && metadata.ownerReferences,
  );
  const shown = (context) => [QUESTIONS.overview(context).regions, QUESTIONS.namespaces(context).table];
  const first = open(current.objects);
  const old = shown(first);
  const replica = copy(pod, { name: 'another' });
  const second = open([...current.objects, replica], first);
  expect(shown(second).map((each, index) => each === old[index])).toEqual([true, true]);
  const third = open([...current.objects, { ...replica, spec: { ...pod.spec, hostPID: true } }], second);
  expect(shown(third).map((each, index) => each === old[index])).toEqual([false, false]);
});

test('a pod event leaves the indexes of grants standing, and those of other namespaces’ pods', () => {
  const before = open(current.objects);
  const pod = current.objects.find(({ kind, metadata }) => kind === 'Pod' && metadata.namespace === 'payments');
  const indexes = ({ cluster }) => [
    allGrants(cluster),
    principalsOf(cluster),
    namespaceSccs(cluster, 'payments'),
    podsByNode(cluster, 'gitops'),
    podsByNode(cluster, 'payments'),
  ];
  const old = indexes(before);
  const now = indexes(open([...current.objects, copy(pod, { name: 'another' })], before));
  expect(now.map((each, index) => each === old[index])).toEqual([true, true, true, true, false]);
});

test('a what-if on one binding leaves the other namespaces’ grants and all pods standing', () => {
  const { cluster, whatIf } = open(current.objects, undefined, { without: [DEMO_THINGS.binding] });
  const indexes = (side) => [
    grantsInScope(side, undefined),
    namespaceSccs(side, 'gitops'),
    podsByNode(side, undefined),
    grantsInScope(side, 'payments'),
  ];
  const old = indexes(whatIf.original);
  expect(indexes(cluster).map((each, index) => each === old[index])).toEqual([true, true, true, false]);
});
