import { describe, expect, test } from 'vitest';
import { linkTo } from '../../model/view';
import { policyOf } from '../../plugins/podSecurity/policy';
import { demo } from '../../sources/demo/demo';
import { contextOf, contextWith, NOW, readObjects, rowsOf } from '../../testing/contexts';
import { misleadingLinks } from '../../testing/counts';
import {
  account,
  ENFORCE,
  grant,
  namespace,
  ownedBy,
  pod,
  podSpec,
  project,
  scc,
  useScc,
  workload,
} from '../../testing/objects';
import { levelPreview } from './levelPreview';
import { namespace as namespacePage } from './namespace';
import { namespaces } from './namespaces';
import { plan } from './plan';
import { workloads } from './workloads';

const PSA = 'pod-security.kubernetes.io/';
const plain = podSpec({}, {});
const onHost = podSpec({ hostNetwork: true });
const probing = { containers: [{ ...podSpec().containers[0], livenessProbe: { httpGet: { host: 'localhost' } } }] };
const adviceOf = async (...given) => namespaces(await contextWith(...given), {}).json().namespaces[0];

test.each([
  [{ enforce: 'strict' }, { enforce: { level: 'restricted' }, warn: {} }],
  [{ warn: 'strict' }, { enforce: {}, warn: { level: 'privileged' } }],
  [
    { enforce: 'baseline', 'enforce-version': 'v1.25' },
    { enforce: { level: 'baseline', pinned: 25 }, warn: { level: 'baseline', pinned: 25 } },
  ],
  [
    { enforce: 'baseline', 'enforce-version': '1.25', warn: 'privileged' },
    { enforce: { level: 'baseline' }, warn: { level: 'privileged' } },
  ],
])('labels %j', (labels, expected) => {
  const { enforce, warn } = policyOf(
    Object.fromEntries(Object.entries(labels).map(([key, value]) => [PSA + key, value])),
  );
  expect({ enforce, warn }).toEqual(expected);
});

describe('without SCCs', () => {
  test.each([
    ['a workload scaled to zero counts', [workload('Deployment', 'a/d', plain, { replicas: 0 })], 'baseline'],
    ['a CronJob counts', [workload('CronJob', 'a/c', onHost)], 'privileged'],
    [
      'an old revision does not',
      [
        workload('Deployment', 'a/d'),
        workload('ReplicaSet', 'a/d-1', onHost, { replicas: 0 }, ownedBy('Deployment', 'd')),
      ],
      'restricted',
    ],
    [
      'nor does an old revision of an operator’s kind',
      [pod('a/p'), workload('ReplicaSet', 'a/r-1', onHost, { replicas: 0 }, ownedBy('Rollout', 'r'))],
      'restricted',
    ],
    ['a finished pod does not', [pod('a/p', onHost, {}, { phase: 'Succeeded' }), pod('a/q')], 'restricted'],
    [
      'a sidecar in a running pod does',
      [
        workload('DaemonSet', 'a/d'),
        pod('a/p', podSpec(), ownedBy('DaemonSet', 'd')),
        pod('a/q', plain, ownedBy('DaemonSet', 'd')),
      ],
      'baseline',
    ],
    [
      'a pinned version is honoured',
      [namespace('a', { [`${ENFORCE}-version`]: 'v1.33' }), pod('a/p', probing)],
      'restricted',
    ],
  ])('%s', async (_, objects, level) => {
    expect(await adviceOf(objects)).toMatchObject({
      workloadLevel: level,
      suggestedLevel: level,
      sccLevel: null,
      syncer: null,
    });
  });

  test('latest is the server’s own version, and the page shows what a newer one changes', async () => {
    const snapshot = await readObjects([pod('a/p', probing)]);
    const context = contextOf({ ...snapshot, source: { ...snapshot.source, serverVersion: 'v1.33.2+vendor' } });
    expect(rowsOf(levelPreview(context, { name: 'a' }).table)).toEqual([
      ['p', 'restricted', 'passes', 'needs privileged from v1.34'],
    ]);
  });

  test('pods are grouped under their Deployment even where ReplicaSets were not exported', async () => {
    const context = await contextWith([
      workload('Deployment', 'a/web'),
      pod('a/web-5f-x', plain, { ...ownedBy('ReplicaSet', 'web-5f'), labels: { 'pod-template-hash': '5f' } }),
    ]);
    expect(workloads(context, {}).json().workloads).toMatchObject([
      { kind: 'Deployment', name: 'web', pods: 1, level: 'baseline' },
    ]);
  });

  test('a label that rejects running pods comes first, and says which', async () => {
    const context = await contextWith([
      pod('a/p'),
      namespace('z', { [ENFORCE]: 'baseline' }),
      workload('DaemonSet', 'z/agent', onHost),
    ]);
    expect(rowsOf(namespaces(context, {}).table)[0].join('|')).toMatch(
      /^z\|Level rejects pods\|.*rejects DaemonSet agent at the next restart/,
    );
    expect(levelPreview(context, { name: 'z' }).sections[0].text).toMatch(
      /No securityContext patch can make it pass, because of: host namespaces/,
    );
  });

  test('an empty namespace is uncertain, and its enforce is held back', async () => {
    const context = await contextWith([namespace('a')]);
    expect(plan(context, {}).json().plans).toMatchObject([{ held: 'it has no workloads yet', second: {} }]);
  });

  test('a system namespace is not tightened', async () => {
    expect(await adviceOf([namespace('kube-system'), pod('kube-system/p')])).toMatchObject({
      workloadLevel: 'restricted',
      suggestedLevel: 'privileged',
      status: 'system',
    });
  });

  test('unread workloads give no level', async () => {
    expect(await adviceOf([namespace('a'), pod('a/p')], {}, ['DaemonSet'])).toMatchObject({
      workloadLevel: null,
      suggestedLevel: null,
    });
    expect(namespaces(contextOf(await readObjects([namespace('a')])), {}).json().namespaces).toMatchObject([
      { workloadLevel: null, status: 'unknown' },
    ]);
  });
});

describe('with SCCs', () => {
  const base = [
    account('a/default'),
    scc('restricted', { groups: ['system:authenticated'] }),
    scc('anyuid', { runAsUser: { type: 'RunAsAny' } }),
  ];
  const anyuid = (who) => grant('a/r', [useScc('anyuid')], who);

  test('a template is judged as its SCC fills it in', async () => {
    const objects = [
      base,
      project('a'),
      workload('Deployment', 'a/d', plain),
      pod('a/p', podSpec(), ownedBy('Deployment', 'd')),
      workload('Deployment', 'a/idle', plain),
    ];
    expect(workloads(await contextWith(objects), {}).json().workloads).toMatchObject([
      { level: 'restricted', uncertain: false },
      { level: 'restricted', uncertain: false },
    ]);
  });

  test('the grants to remove are named where workloads need less', async () => {
    const { sections } = namespacePage(await contextWith([base, project('a'), anyuid('a/default'), pod('a/p')]), {
      name: 'a',
    });
    expect(sections.at(-1)).toMatchObject({
      title: 'Grants to remove to reach restricted',
      items: [{ text: 'SCC anyuid through RoleBinding a/r' }],
    });
  });

  test('a suggestion that would reject a workload says so, and is held back', async () => {
    expect(await adviceOf([base, project('a'), pod('a/p', onHost)])).toMatchObject({
      suggestedLevel: 'restricted',
      status: 'review',
      uncertain: 'restricted would reject Pod p',
    });
  });

  test('a grant to a User is missed by the syncer, and setting the label takes it over', async () => {
    const context = await contextWith([base, project('a'), anyuid('system:serviceaccount:a:default')]);
    expect(namespaces(context, {}).json().namespaces).toMatchObject([
      { sccLevel: 'baseline', syncer: { level: 'restricted' } },
    ]);
    expect(plan(context, {}).text).toMatch(/takes them from the syncer/);
  });

  test('labels exported without their owners are not taken for unowned', async () => {
    const { syncer } = await adviceOf([base, project('a', { [ENFORCE]: 'privileged' })]);
    expect(syncer).toMatchObject({ state: 'unknown', labels: { [ENFORCE]: 'privileged' } });
  });

  test('unread bindings give no SCC level', async () => {
    expect(await adviceOf([base, project('a')], {}, ['RoleBinding'])).toMatchObject({
      sccLevel: null,
      syncer: { level: null, state: 'unknown' },
    });
  });
});

test('a plan for a chosen level or version holds enforce back while that would reject a workload', async () => {
  const context = await contextWith([
    namespace('shop'),
    workload('Deployment', 'shop/web', { ...podSpec(), ...probing }),
  ]);
  const planned = (params) => plan(context, { names: 'shop', ...params }).json().plans[0];
  expect(planned({ level: 'restricted' })).toMatchObject({
    first: { [`${PSA}warn`]: 'restricted' },
    held: 'restricted would reject Deployment web',
  });
  expect(planned({ level: 'restricted' }).second).toEqual({});
  expect(planned({ level: 'restricted', version: 'v1.33' }).second).toEqual({
    [ENFORCE]: 'restricted',
    [`${ENFORCE}-version`]: 'v1.33',
  });
});

test('a reason that many rows share is said once, and a filter still finds them by it', async () => {
  const { table, sharedReasons } = namespaces(contextOf(await readObjects([...'abcd'].map((name) => namespace(name)))));
  expect(sharedReasons).toMatchObject([{ sub: 'Its workloads were not read.' }]);
  expect(table.page().columns.map(({ id }) => id)).not.toContain('why');
  expect(table.page({ filter: 'workloads' }).matching).toBe(4);
});

describe('on the demo', () => {
  const context = contextOf(demo(NOW).current);
  const diffsOf = (name) => namespacePage(context, { name }).sections.filter(({ diff }) => diff);

  test('a namespace shows at most one diff, and a change has something in it', () => {
    for (const { name } of namespaces(context).json().namespaces) {
      expect(diffsOf(name).length, name).toBeLessThan(2);
      for (const { title, diff } of diffsOf(name)) expect(/^\+/m.test(diff), name).toBe(title !== 'Labels now');
    }
    expect(diffsOf('ci')).toMatchObject([{ title: 'What the label syncer will change' }]);
    expect(diffsOf('analytics')).toMatchObject([
      { diff: expect.stringContaining('+ enforce: baseline'), text: expect.stringContaining('takes protection away') },
    ]);
  });

  test('the plan has something to run without loosening', () => {
    expect(plan(context).text).toMatch(/^kubectl label .*namespace\/backup .*warn=restricted/m);
  });

  test('a link to a workload, or to one of its pods, opens its verdict', () => {
    const opened = (kind, namespace, name) =>
      levelPreview(context, { name: namespace, ...linkTo({ kind, namespace, name }).params }).verdict.headline;
    expect(misleadingLinks(context)).toEqual([]);
    expect(opened('Deployment', 'storefront', 'cache')).toBe(
      'The next pod of Deployment storefront/cache will be refused',
    );
    expect(opened('Pod', 'payments', 'ledger-db-0')).toMatch(/StatefulSet payments.ledger-db will be refused/);
    expect(opened('Deployment', 'storefront', 'web')).toMatch(/will be admitted/);
  });
});
