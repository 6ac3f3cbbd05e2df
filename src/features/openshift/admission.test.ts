import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { linkTo } from '../../model/view';
import { readFiles, textInput } from '../../sources/files/readFiles';
import { writeSnapshot } from '../../sources/snapshotFormat';
import { contextOf, contextWith, NOW, readWhole, rowsOf } from '../../testing/contexts';
import { account, ENFORCE, namespace, object, ownedBy, pod, podSpec, scc, workload } from '../../testing/objects';
import { MIRROR } from '../../testing/randomNodes';
import { allocated, randomProject, sccBinding, stockSccs } from '../../testing/randomOpenShift';
import { changes } from '../changes/changes';
import { findings } from '../findings/findings';
import { fix } from '../fixes/fix';
import { levelPreview } from '../podSecurity/levelPreview';
import { namespaces } from '../podSecurity/namespaces';
import { plan } from '../podSecurity/plan';
import { workloads } from '../podSecurity/workloads';
import { restrict } from './restrict';
import { workloadAdmission } from './workloadAdmission';

const read = (text) => readFiles([textInput('file', text)], { now: NOW });
const tried = (snapshot, answer) => contextOf(snapshot, {}, { changes: answer.changes() });
const everyFix = (context, aim) => fix(context, aim).options.map(({ id }) => fix(context, { ...aim, option: id }));
const waysOutOf = async (objects) => everyFix(await contextWith(objects), { workload: 'Deployment/shop/app' });
const titlesOf = (fixes) => fixes.map(({ caption }) => caption.title);
const admissions = (context) => workloads(context).json().workloads;
const keyOf = ({ kind, namespace: space, name }) => `${kind}/${space}/${name}`;
const shop = (...more) => [stockSccs(), allocated('shop'), account('shop/default'), ...more];
const app = (fields, context = {}) => workload('Deployment', 'shop/app', podSpec(fields, context));
const admissionIn = async (objects, options, unread) =>
  admissions(await contextWith(objects, options, unread))[0].admission;
const explained = async (objects) => workloadAdmission(await contextWith(objects), { workload: 'Deployment/shop/app' });
const ANYUID = sccBinding('shop/anyuid', 'anyuid', 'shop/default');

test('a static pod gets no SCC of the default account', async () => {
  const alone = (metadata) => admissionIn(shop(ANYUID, pod('shop/app', podSpec({}, { runAsUser: 0 }), metadata)));
  expect(await alone({})).toMatchObject({ scc: 'anyuid' });
  expect(JSON.stringify(await alone(MIRROR))).not.toContain('anyuid');
});

describe('the SCC of the next pod', () => {
  test.each([
    ['nothing set', {}, {}, 'restricted-v2'],
    ['a uid in the range', {}, { runAsUser: 5099 }, 'restricted-v2'],
    ['a uid past the range', {}, { runAsUser: 5100 }, null],
    ['the first fsGroup', { securityContext: { fsGroup: 5000 } }, {}, 'restricted-v2'],
    ['a later fsGroup', { securityContext: { fsGroup: 5001 } }, {}, null],
    ['categories in another order', {}, { seLinuxOptions: { level: 's0:c2,c1' } }, 'restricted-v2'],
    ['another SELinux level', {}, { seLinuxOptions: { level: 's0:c3,c1' } }, null],
    ['an allowed capability', {}, { capabilities: { add: ['NET_BIND_SERVICE'] } }, 'restricted-v2'],
    ['another capability', {}, { capabilities: { add: ['CHOWN'] } }, null],
    ['unconfined seccomp', {}, { seccompProfile: { type: 'Unconfined' } }, null],
    ['escalation', {}, { allowPrivilegeEscalation: true }, null],
    ['a volume without a source', { volumes: [{ name: 'tmp' }] }, {}, 'restricted-v2'],
    ['an unlisted volume', { volumes: [{ name: 'share', nfs: {} }] }, {}, null],
    ['the host network', { hostNetwork: true }, {}, null],
    ['a safe sysctl', { securityContext: { sysctls: [{ name: 'net.ipv4.tcp_rmem' }] } }, {}, 'restricted-v2'],
    ['an unsafe sysctl', { securityContext: { sysctls: [{ name: 'kernel.msgmax' }] } }, {}, null],
  ])('%s', async (_, fields, context, name) => {
    expect(await admissionIn(shop(app(fields, context)))).toMatchObject({ scc: name, level: name && 'restricted' });
  });

  test('priority wins, but a hardened pod does not fit an SCC without seccomp profiles', async () => {
    expect(await admissionIn(shop(ANYUID, app()))).toEqual({
      scc: 'anyuid',
      level: 'baseline',
      fits: ['anyuid', 'restricted-v2', 'nonroot-v2', 'privileged'],
    });
    expect((await admissionIn(shop(ANYUID, app({}, { seccompProfile: { type: 'RuntimeDefault' } })))).scc).toBe(
      'restricted-v2',
    );
  });

  test('the controller’s SCCs count, and a bare pod’s creator is unknown', async () => {
    const asRoot = podSpec({}, { runAsUser: 0 });
    const toController = sccBinding('everywhere', 'anyuid', 'kube-system/replicaset-controller');
    expect((await admissionIn(shop(toController, workload('Deployment', 'shop/app', asRoot)))).scc).toBe('anyuid');
    expect((await admissionIn(shop(toController, workload('StatefulSet', 'shop/app', asRoot)))).scc).toBe(null);
    expect(await admissionIn(shop(pod('shop/bare', asRoot)))).toBe(null);
  });

  test('a tie goes by the real name, also where names are hidden', async () => {
    const tied = ['a', 'b', 'c', 'd'].map((name) =>
      scc(`custom-${name}`, { priority: 1, groups: ['system:authenticated'] }),
    );
    const context = await contextWith(shop(tied, app()), { hideNames: true });
    expect(admissions(context)[0].admission.scc).toBe(context.hiding.standIns.name('custom-a'));
  });

  test('a stored namespace without its annotations admits nothing', async () => {
    const stored = object('v1', 'Namespace', 'shop', {}, { uid: 'u' });
    expect((await explained([stockSccs(), stored, account('shop/default'), app()])).sections[0].text).toContain(
      'lacks the annotation openshift.io/sa.scc.uid-range',
    );
    expect((await admissionIn([stockSccs(), namespace('shop'), app()])).scc).toBe('restricted-v2');
  });

  test('it is null where it is skipped or what decides it was not read', async () => {
    const rooted = app({}, { runAsUser: 0 });
    expect(await admissionIn([stockSccs(), allocated('shop', { 'openshift.io/run-level': '0' }), rooted])).toBe(null);
    expect(await admissionIn(shop(app({ os: { name: 'windows' } })))).toBe(null);
    for (const kind of ['RoleBinding', 'SecurityContextConstraints', 'Namespace'])
      expect(await admissionIn(shop(rooted), {}, [kind]), kind).toBe(null);
  });

  test('it is unknown for a format 1 snapshot, also once that is saved again', async () => {
    const saved = writeSnapshot(await readWhole(shop(app())));
    expect(admissions(contextOf(await read(saved)))[0].admission.scc).toBe('restricted-v2');
    const old = await read(saved.replace('"format":3', '"format":1'));
    for (const snapshot of [old, await read(writeSnapshot(old))])
      expect(admissions(contextOf(snapshot))[0]).toMatchObject({ admission: null, uncertain: true });
  });

  test('a format 2 snapshot keeps opening, with its admission', async () => {
    const snapshot = await read(readFileSync('e2e/fixtures/snapshot-format-2.json', 'utf8'));
    const byName = Object.fromEntries(
      admissions(contextOf(snapshot)).map(({ name, admission }) => [name, admission?.scc]),
    );
    expect(byName).toMatchObject({ cache: null, web: 'restricted-v2', 'ledger-db': 'anyuid' });
  });
});

describe('a refused workload', () => {
  const fixedUid = shop(app({}, { runAsUser: 1001 }));

  test('leads its namespace, with the field and the missing grant', async () => {
    expect(namespaces(await contextWith(fixedUid)).json().namespaces[0]).toMatchObject({
      status: 'refused',
      refused: [{ name: 'app' }],
    });
    const [{ sections, table }, waysOut] = [await explained(fixedUid), await waysOutOf(fixedUid)];
    expect(sections[0].text).toContain('SCC restricted-v2 does not allow runAsUser 1001');
    expect(
      rowsOf(table)
        .slice(0, 3)
        .map((row) => `${row[0]} ${row[3]}`),
    ).toEqual(['restricted-v2 refuses it', 'anyuid would fit', 'nonroot-v2 would fit']);
    expect(titlesOf(waysOut)).toEqual(['Patch the workload', 'Grant SCC nonroot-v2']);
    expect(waysOut[0].script).toContain('"runAsUser":null');
    expect(waysOut[1].script).toContain('"openshift.io/required-scc":"nonroot-v2"');
  });

  test('gets a minimal SCC before the privileged one', async () => {
    const waysOut = await waysOutOf(shop(app({ hostPID: true })));
    expect(titlesOf(waysOut)).toEqual(['Create a minimal SCC', 'Grant SCC privileged']);
    expect(waysOut[0].script).toMatch(/allowHostPID: true[\s\S]*allowPrivilegedContainer: false/);
  });

  test('is offered no patch that a Bidirectional mount rules out', async () => {
    const containers = [
      {
        name: 'app',
        securityContext: { privileged: true },
        volumeMounts: [{ name: 'v', mountPropagation: 'Bidirectional' }],
      },
    ];
    const objects = shop(app({ containers }));
    expect(titlesOf(await waysOutOf(objects)).join()).not.toContain('Patch');
    expect(levelPreview(await contextWith(objects), { name: 'shop', level: 'baseline' }).sections).toHaveLength(1);
  });

  test('shows in a what-if that takes its grant away', async () => {
    const context = await contextWith(shop(ANYUID, app({}, { runAsUser: 0 })), {
      without: ['RoleBinding/shop/anyuid'],
    });
    expect(changes(context).json().warnings).toEqual(['No usable SCC would admit Deployment shop/app.']);
    expect(rowsOf(changes(context).effects)[0]).toEqual(expect.arrayContaining(['shop/app', 'anyuid', 'refused']));
  });
});

test.each([
  ['refused-workload', [app({}, { runAsUser: 1001 })], [app()]],
  ['unneeded-scc-grant', [sccBinding('shop/p', 'privileged', 'shop/default'), app()], [ANYUID, app()]],
  [
    'capturing-scc',
    [scc('vendor', { priority: 5, groups: ['system:authenticated'] }), app()],
    [scc('vendor', { priority: 5, users: ['system:serviceaccount:shop:default'] }), app()],
  ],
])('the finding %s, and its near miss', async (check, firing, quiet) => {
  const fires = async (objects) =>
    findings(await contextWith(shop(objects)), {})
      .json()
      .findings.some((each) => each.check === check);
  expect([await fires(firing), await fires(quiet)]).toEqual([true, false]);
});

test('labels are held back without pods, left to a person in advising mode, and known for default', async () => {
  const objects = shop(app(), allocated('default'));
  const byName = async (...rest) =>
    Object.fromEntries(
      namespaces(await contextWith(objects, ...rest))
        .json()
        .namespaces.map((each) => [each.name, each]),
    );
  expect((await byName({}, ['Pod'])).shop.uncertain).toContain('no pods');
  expect([
    (await byName({ syncMode: 'enforcing' })).shop.status,
    (await byName({ syncMode: 'advising' })).shop.status,
  ]).toEqual(['syncer', 'change']);
  expect((await byName()).default).toMatchObject({ status: 'system', suggestedLevel: 'privileged' });
});

test('the way to restricted is ordered, and takes one subject out of a shared binding', async () => {
  const objects = [
    stockSccs(),
    allocated('shop', { [ENFORCE]: 'privileged', 'security.openshift.io/scc.podSecurityLabelSync': 'false' }),
    account('shop/default'),
    sccBinding('shared', 'privileged', 'other/default', 'shop/default'),
    app({}, { runAsUser: 1001 }),
    workload('Deployment', 'shop/root', podSpec({}, { runAsUser: 0 })),
  ];
  const context = await contextWith(objects);
  expect(restrict(context, { name: 'shop' }).sections.map(({ title }) => title)).toEqual([
    '1. Add missing accounts and grants',
    '2. Patch workloads',
    '3. Remove grants',
    '4. Set the labels',
  ]);
  const { edits } = fix(context, { restrict: 'shop' }).changes();
  expect(edits.find(({ before }) => before?.metadata.name === 'shared').after.subjects).toEqual([
    { kind: 'ServiceAccount', name: 'default', namespace: 'other' },
  ]);
});

test('a patch that drops a uid pins the pod, so that anyuid cannot take it meanwhile', async () => {
  const stuck = workload('DaemonSet', 'shop/stuck', podSpec({ hostPID: true }));
  const snapshot = await readWhole(
    shop(ANYUID, app({}, { runAsUser: 0 }), workload('Deployment', 'shop/idle', podSpec({}, {})), stuck),
  );
  const { table } = restrict(contextOf(snapshot), { name: 'shop' });
  const after = admissions(tried(snapshot, fix(contextOf(snapshot), { restrict: 'shop' }))).map(
    ({ admission }) => admission.scc,
  );
  expect(after).toEqual(['restricted-v2', 'anyuid', null]);
  expect(rowsOf(table).map((row) => row[2])).toEqual(['restricted-v2', 'anyuid', 'blocked']);
});

test('a workload that an operator manages is not patched behind its back', async () => {
  const managed = workload('Deployment', 'shop/app', podSpec({}, { runAsUser: 0 }), {}, ownedBy('Database', 'main'));
  const context = await contextWith(shop(ANYUID, managed));
  const { sections } = restrict(context, { name: 'shop' });
  expect(sections.map(({ title }) => title)).toEqual(['What blocks it', '1. Patch workloads']);
  expect(fix(context, { restrict: 'shop' }).changes()).toMatchObject({
    edits: [],
    manual: [{ text: expect.stringContaining('Database main manages') }],
  });
});

test('a missing account comes before any SCC', async () => {
  const objects = shop(app({ serviceAccountName: 'defualt' }));
  expect((await explained(objects)).sections[0].verdict.text).toBe('no pod can be created');
  expect(titlesOf(await waysOutOf(objects))).toEqual(['Create ServiceAccount shop/defualt']);
  expect(restrict(await contextWith(objects), { name: 'shop' }).sections[0].items[0].text).toContain('shop/defualt');
});

test('the cause is that of the SCC which a patch can satisfy', async () => {
  const inUserNamespace = scc('v3', {
    userNamespaceLevel: 'RequirePodLevel',
    runAsUser: { type: 'MustRunAsNonRoot' },
    groups: ['system:authenticated'],
  });
  const { sections } = await explained(
    shop(inUserNamespace, app({ securityContext: { runAsUser: 1001, fsGroup: 1001 } })),
  );
  expect(sections[0].text).toContain('SCC restricted-v2 does not allow runAsUser 1001');
});

test('a mistyped namespace in a plan’s filter is no empty plan', async () => {
  const context = await contextWith(shop());
  expect(() => plan(context, { among: 'shpo' })).toThrow('shpo is not in this snapshot');
});

test('a chosen version is pinned, also where the syncer would write latest', async () => {
  expect(plan(await contextWith(shop(app())), { names: 'shop', version: 'v1.30', allowLoosening: '1' }).text).toContain(
    'warn-version=v1.30',
  );
});

test('a refused workload is no plain pass, and its finding leads to it', async () => {
  const context = await contextWith(shop(app({}, { runAsUser: 1001 })));
  const [{ cells }] = levelPreview(context, { name: 'shop' }).table.page({ all: true }).rows;
  expect(cells[2]).toMatchObject({ tone: 'warn', sub: 'but no usable SCC admits it' });
  expect(linkTo(findings(context, {}).json().findings[0].objects[0])).toEqual({
    path: '/namespaces/shop',
    params: { workload: 'Deployment/shop/app' },
  });
});

test('a plan names the namespaces whose level is unknown', async () => {
  expect(plan(await contextWith(shop(app()), {}, ['RoleBinding'])).text).toContain(
    'No level can be suggested for shop',
  );
});

test('a sidecar that needs the grant keeps it', async () => {
  const containers = [{ name: 'app' }, { name: 'mesh', securityContext: { runAsUser: 0 } }];
  const running = pod('shop/app-1', { containers }, ownedBy('Deployment', 'app'));
  const { sections } = restrict(await contextWith(shop(ANYUID, app(), running)), { name: 'shop' });
  expect(sections).toMatchObject([
    { title: 'What blocks it', items: [{ text: expect.stringContaining('runs with mesh') }] },
  ]);
});

test('an SCC manifest that the server would refuse makes admission unknown', async () => {
  expect(await admissionIn(shop(scc('odd', { runAsUser: {} }), app()))).toBe(null);
});

test('every way out admits its workload under the promised SCC', async () => {
  let applied = 0;
  await fc.assert(
    fc.asyncProperty(randomProject, async (objects) => {
      const snapshot = await readWhole(objects);
      const context = contextOf(snapshot, { podSecurityDefault: 'privileged' });
      for (const refused of admissions(context).filter(({ admission }) => !admission.scc)) {
        const waysOut = everyFix(context, { workload: keyOf(refused) });
        expect(waysOut.length).toBeGreaterThan(0);
        for (const way of waysOut) {
          const { admission } = admissions(tried(snapshot, way)).find((each) => keyOf(each) === keyOf(refused));
          expect(admission.scc).not.toBe(null);
          expect(way.checks[0]).toMatchObject({ tone: 'good', text: expect.stringContaining(`SCC ${admission.scc}.`) });
          applied++;
        }
      }
    }),
    { seed: 11, numRuns: 150 },
  );
  expect(applied).toBeGreaterThan(200);
});

test('every step to restricted keeps the workloads admitted, and the last leaves only restricted', async () => {
  let completed = 0;
  await fc.assert(
    fc.asyncProperty(randomProject, async (objects) => {
      const snapshot = await readWhole(objects);
      let context = contextOf(snapshot);
      const admitted = (each) => admissions(each).flatMap(({ name, admission }) => (admission.scc ? name : []));
      const [before, { sections, table }] = [admitted(context), restrict(context, { name: 'shop' })];
      // The whole way is listed first.
      for (const some of everyFix(context, { restrict: 'shop' }).reverse()) {
        context = tried(snapshot, some);
        expect(some.checks.filter(({ about, tone }) => about === 'workloads' && tone === 'bad')).toEqual([]);
        expect(admitted(context)).toEqual(expect.arrayContaining(before));
      }
      if (sections[0].verdict?.tone === 'bad') return;
      expect(admissions(context).map(({ name, admission }) => [name, admission.scc, admission.level])).toEqual(
        rowsOf(table).map(([name, , after]) => [name, after, 'restricted']),
      );
      expect(
        namespaces(context)
          .json()
          .namespaces.find(({ name }) => name === 'shop').sccLevel,
      ).toBe('restricted');
      completed++;
    }),
    { seed: 11, numRuns: 300 },
  );
  expect(completed).toBeGreaterThan(60);
});
