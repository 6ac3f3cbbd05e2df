import { load, loadAll } from 'js-yaml';
import { describe, expect, test } from 'vitest';
import { contextOf, contextWith, readWhole, rowsOf } from '../../testing/contexts';
import { account, grant, namespace, podSpec, project, scc, useScc, workload } from '../../testing/objects';
import { sccGraph } from '../openshift/sccGraph';
import { levelPreview } from './levelPreview';
import { plan } from './plan';
import { savedPlan } from './planStart';
import { PLAN_FORMATS } from './planTexts';

const PSA = 'pod-security.kubernetes.io/';
const long = (labels) => Object.fromEntries(Object.entries(labels).map(([key, value]) => [PSA + key, value]));
const all = (level, version, modes = ['enforce', 'warn', 'audit']) =>
  Object.fromEntries(modes.flatMap((mode) => [[mode, level], ...(version ? [[`${mode}-version`, version]] : [])]));
const NEEDS = { restricted: podSpec(), baseline: podSpec({}, {}), privileged: podSpec({ hostNetwork: true }) };
const space = (name, labels, needs = 'restricted') => [
  namespace(name, long(labels)),
  workload('Deployment', `${name}/app`, NEEDS[needs]),
];

async function onServer(objects, options = {}, unread = []) {
  const snapshot = await readWhole(objects, unread);
  return contextOf({ ...snapshot, source: { ...snapshot.source, serverVersion: 'v1.34.1' } }, options);
}
const planOf = (context, params = {}) => plan(context, { names: 'a', ...params }).json().plans[0];
const setBy = ({ first, second }) => ({ ...first, ...second });
const loosened = ({ loosening }) => loosening.map(({ label, from }) => `${label.slice(PSA.length)} ${from}`);
const progress = (answer) => rowsOf(answer.table).map((cells) => cells.at(-1));

describe('loosening', () => {
  const advisory = ['warn', 'audit'];
  test.each([
    [all('restricted'), 'privileged', {}, {}, ['enforce restricted', 'warn restricted', 'audit restricted']],
    [{ warn: 'restricted' }, 'baseline', {}, {}, ['enforce default', 'warn restricted', 'audit default']],
    [
      { enforce: 'restricted' },
      'baseline',
      {},
      all('baseline', 'v1.34', ['audit']),
      ['enforce restricted', 'warn restricted'],
    ],
    [{}, 'privileged', {}, {}, ['enforce default', 'warn default', 'audit default']],
    [{ enforce: 'privileged' }, 'privileged', {}, all('baseline', 'v1.34', advisory), []],
    [
      { enforce: 'baseline' },
      'restricted',
      { version: 'v1.30' },
      { ...all('restricted'), 'audit-version': 'v1.30' },
      ['enforce-version latest', 'warn-version latest'],
    ],
    [all('restricted', 'v1.36'), 'restricted', {}, {}, []],
  ])('%j, needing %s, with %j', async (labels, needs, params, set, loosening) => {
    const context = await onServer(space('a', labels, needs));
    const [careful, allowed] = [planOf(context, params), planOf(context, { ...params, allowLoosening: '1' })];
    expect([setBy(careful), loosened(careful)]).toEqual([long(set), loosening]);
    expect(setBy(allowed)).toMatchObject(Object.fromEntries(allowed.loosening.map(({ label, to }) => [label, to])));
  });

  test('labels that were not read may be the strictest, and have no undo', async () => {
    const made = planOf(await onServer(space('a', {}, 'baseline'), {}, ['Namespace']));
    expect([setBy(made), loosened(made)[0], made.undo]).toEqual([{}, 'enforce unknown', {}]);
  });

  test('enforce is judged at the version that stays', async () => {
    const probing = { containers: [{ ...podSpec().containers[0], livenessProbe: { httpGet: { host: 'db' } } }] };
    const context = await onServer([
      namespace('a', long({ enforce: 'privileged' })),
      workload('Deployment', 'a/app', { ...podSpec(), ...probing }),
    ]);
    const params = { level: 'restricted', version: 'v1.33' };
    expect(planOf(context, params).held).toMatch(/would reject/);
    expect(planOf(context, { ...params, allowLoosening: '1' }).second).toEqual(
      long(all('restricted', 'v1.33', ['enforce'])),
    );
  });
});

describe('forms', () => {
  test.each(Object.keys(PLAN_FORMATS))('%s carries its undo', async (format) => {
    const { text } = plan(await onServer(space('a', { warn: 'baseline' })), { format });
    expect(text).toContain(`kubectl label --overwrite namespace/a ${PSA}warn=baseline ${PSA}warn-version- `);
  });

  test('pasting the default text enforces nothing', async () => {
    const lines = plan(await onServer(space('a', {}))).text.match(/^kubectl.*/gm);
    expect(lines.map((line) => [line.includes('--dry-run'), line.includes('/enforce')])).toEqual([
      [true, true],
      [false, false],
    ]);
  });

  test('manifests state the labels that stay, and a whole component those of other namespaces', async () => {
    const context = await onServer([
      space('a', { enforce: 'baseline', warn: 'restricted' }),
      space('b', all('restricted')),
    ]);
    const [staged, whole] = [
      long({ enforce: 'baseline', warn: 'restricted', ...all('restricted', 'v1.34', ['audit']) }),
      long({ warn: 'restricted', ...all('restricted', 'v1.34', ['enforce', 'audit']) }),
    ];
    const patched = (params) =>
      load(plan(context, params).text).patches.map(({ patch }) => load(patch).metadata.labels);
    expect(loadAll(plan(context, { format: 'yaml' }).text).map(({ metadata }) => metadata.labels)).toEqual([whole]);
    expect(patched({ format: 'kustomize-warn' })).toEqual([staged, long(all('restricted'))]);
    expect(patched({ format: 'kustomize', among: 'a/b' })).toEqual([whole]);
  });
});

describe('a plan that has been started', () => {
  const from = async () => plan(await onServer(space('a', { warn: 'baseline' }, 'baseline'))).from;
  const first = { warn: 'baseline', ...all('baseline', 'v1.34', ['audit']) };
  const done = { ...first, ...all('baseline', 'v1.34', ['enforce']) };

  test.each([
    [{ warn: 'baseline' }, 'Not started'],
    [{ warn: 'baseline', audit: 'baseline' }, 'Partly set'],
    [first, 'Stage 1 done'],
    [done, 'Done'],
  ])('is the same document at %j: %s', async (labels, word) => {
    const answer = plan(await onServer(space('a', labels)), { from: await from() });
    expect(progress(answer)).toEqual([word]);
    expect(answer.json().plans).toMatchObject([
      { level: 'baseline', undo: long({ audit: null, 'audit-version': null, enforce: null, 'enforce-version': null }) },
    ]);
  });

  test('does not lower what was tightened since, nor undo it', async () => {
    const answer = plan(await onServer(space('a', { ...first, enforce: 'restricted' })), { from: await from() });
    const [{ second, undo }] = answer.json().plans;
    expect([progress(answer), second, `${PSA}enforce` in undo]).toEqual([['Changed by others'], {}, false]);
  });

  test('keeps the undo of enforce when a workload appears that it rejects', async () => {
    const [made] = plan(await onServer(space('a', done, 'privileged')), { from: await from() }).json().plans;
    expect(made).toMatchObject({ held: undefined, undo: long({ enforce: null }) });
  });

  test('survives a deleted namespace, which no file brings back', async () => {
    const started = plan(await onServer([space('a', {}), space('b', {})])).from;
    const answer = plan(await onServer(space('b', {})), { from: started, format: 'yaml' });
    expect(progress(answer)).toEqual(['Deleted', 'Not started']);
    expect(loadAll(answer.text).map(({ metadata }) => metadata.name)).toEqual(['b']);
  });

  test('is read back from its file, whatever the names and values', async () => {
    const odd = {
      ...namespace('a', long({ enforce: 'x_y/z' })),
      metadata: { name: 'a_1/%2F\n', labels: long({ warn: 'x_y/z' }) },
    };
    const context = await onServer([odd]);
    const made = plan(context, { level: 'baseline' });
    expect(made.json().plans[0].undo[`${PSA}warn`]).toBe('privileged');
    expect(plan(context, savedPlan(made.text)).text).toBe(made.text);
    expect(() => plan(context, { from: made.from.slice(0, -2) })).toThrow('damaged');
    expect(() => savedPlan('kubectl get pods')).toThrow('holds no plan');
  });
});

test('a version newer than the server’s is judged as the server’s', async () => {
  const asRoot = { ...podSpec(), hostUsers: false };
  asRoot.securityContext = { ...asRoot.securityContext, runAsUser: 0 };
  const objects = [namespace('a'), workload('Deployment', 'a/app', asRoot)];
  const [context, assumed] = [
    await onServer(objects),
    await onServer(objects, { pssVersion: 'v1.37', podSecurityDefault: 'privileged' }),
  ];
  const chosen = { level: 'restricted', version: 'v1.37' };
  expect(levelPreview(context, { name: 'a', ...chosen }).caption).toMatchObject({
    title: expect.stringContaining('restricted at v1.34 rejects 1'),
    notes: [expect.stringContaining('does not know v1.37')],
  });
  expect(planOf(context, chosen)).toMatchObject({ held: expect.any(String), first: long({ 'warn-version': 'v1.34' }) });
  expect(planOf(assumed).second).toEqual(long(all('baseline', 'v1.34', ['enforce'])));
});

test('a guessed version is called one', async () => {
  const context = await contextWith(space('a', {}));
  expect(plan(context).text).toMatch(/v1\.37 is a guess/);
  expect(plan(context, { version: 'v1.34' }).caption.warnings).toEqual([]);
});

test('a terminating namespace is not planned, even by name', async () => {
  const context = await onServer([{ ...namespace('a'), status: { phase: 'Terminating' } }]);
  expect([plan(context).table.size, planOf(context), progress(plan(context, { names: 'a' }))]).toEqual([
    0,
    undefined,
    ['Terminating'],
  ]);
});

test('an empty namespace is locked once it is released', async () => {
  const { plans } = plan(await onServer([namespace('a'), namespace('b')]), { release: 'a' }).json();
  expect(plans.map(({ second, held }) => [second[`${PSA}enforce`], held])).toEqual([
    ['restricted', undefined],
    [undefined, 'it has no workloads yet'],
  ]);
});

test.each(['a/web', '@system:serviceaccounts:a'])(
  'a binding of %s in another namespace leads to no level',
  async (who) => {
    const context = await contextWith([
      scc('host', { allowHostPID: true }),
      ['a', 'b'].map((name) => [project(name), account(`${name}/web`)]),
      grant('b/foreign', [useScc('host')], who),
      grant('b/own', [useScc('host')], 'b/web'),
    ]);
    const { cards, routes } = sccGraph(context).graph;
    const endOf = (binding) => {
      const route = routes.find((each) => each.cards.some((id) => id.endsWith(binding)));
      return cards.find(({ id }) => id === route.cards.at(-1)).name;
    };
    expect([endOf('foreign'), endOf('own')]).toEqual(['no effect on labels', 'privileged']);
  },
);
