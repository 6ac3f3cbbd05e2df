import { describe, expect, test } from 'vitest';
import { admitNextPod } from '../../apiserver/nextPod';
import { workloadsIn } from '../../apiserver/workloads';
import { syncMode } from '../../plugins/openshift/syncer';
import { contextOf, contextWith, readObjects, readWhole } from '../../testing/contexts';
import { account, binding, ENFORCE, namespace, object, podSpec, scc, workload } from '../../testing/objects';
import { allocated, sccBinding, stockSccs } from '../../testing/randomOpenShift';
import { fix } from '../fixes/fix';
import { namespaces } from '../podSecurity/namespaces';
import { plan } from '../podSecurity/plan';
import { workloads } from '../podSecurity/workloads';
import { restrict } from './restrict';
import { workloadAdmission } from './workloadAdmission';

// What OpenShift's API server and controllers do around SCC admission.

const OWN = 'system:serviceaccount:shop:default';
const shop = (labels, ...more) => [stockSccs(), allocated('shop', labels), account('shop/default'), ...more];
const whatIf = async (objects, manifests, options = {}) =>
  contextOf(await readWhole(objects), options, { manifests: await readObjects(manifests) });
const nextPod = ({ cluster }, space = 'shop') => admitNextPod(cluster, workloadsIn(cluster, space)[0]);

describe('inline CSI volumes', () => {
  const APP = workload('Deployment', 'shop/app', podSpec({ volumes: [{ name: 'v', csi: { driver: 'store' } }] }));
  const driver = (profile) =>
    object(
      'storage.k8s.io/v1',
      'CSIDriver',
      'store',
      {},
      { labels: { 'security.openshift.io/csi-ephemeral-volume-profile': profile } },
    );

  test.each([
    ['restricted', [driver('restricted')], 'yes'],
    ['restricted', [driver('baseline')], 'no'],
    ['baseline', [driver('baseline')], 'yes'],
    [undefined, [driver('baseline')], 'no'],
    ['baseline', [driver()], 'no'],
    ['baseline', [], 'no'],
    ['privileged', [], 'yes'],
    ['privileged', [driver('high')], 'no'],
  ])('at enforce=%s, case %#', async (level, drivers, outcome) => {
    for (const hideNames of [false, true]) {
      const context = await contextWith(shop({ [ENFORCE]: level }, APP, drivers), { hideNames });
      const [name] = context.cluster.namespacesWith('Deployment');
      expect(nextPod(context, name).csiInlineVolumes.outcome).toBe(outcome);
    }
  });

  test('a driver that was not read is unknown, and no gap of other answers', async () => {
    const unread = (level) => contextWith(shop({ [ENFORCE]: level }, APP), {}, ['CSIDriver']);
    expect(nextPod(await unread('baseline')).csiInlineVolumes.outcome).toBe('unknown');
    expect(nextPod(await unread('privileged')).csiInlineVolumes.outcome).toBe('yes');
    const plain = await contextWith(shop({}, workload('Deployment', 'shop/app')), {}, ['CSIDriver']);
    for (const answer of [namespaces, workloads, plan]) expect(answer(plain, {}).caption.gaps).toEqual([]);
  });

  test('Kubernetes has no such plugin, with or without a CSIDriver', async () => {
    expect(nextPod(await contextWith([namespace('shop'), APP, driver()])).csiInlineVolumes).toBeUndefined();
  });

  test('the server refuses a new Deployment, but not an update', async () => {
    const refused = async (...stored) => (await whatIf(shop({}, stored), [APP])).whatIf.outcome.refused;
    expect(await refused()).toMatchObject([
      { object: { name: 'app' }, cause: expect.stringContaining('CSIDriver store') },
    ]);
    expect(await refused(workload('Deployment', 'shop/app'))).toEqual([]);
  });

  test('no plan tightens a label over one', async () => {
    const csi = scc('csi', { volumes: ['csi', 'projected'], users: [OWN] });
    const context = await contextWith(shop({ [ENFORCE]: 'privileged' }, APP, csi, driver()));
    expect(plan(context, { names: 'shop' }).json().plans[0]).toMatchObject({
      second: {},
      held: expect.stringContaining('CSIDriver'),
    });
    expect(restrict(context, { name: 'shop' }).caption.title).toContain('cannot be restricted yet');
  });
});

describe('an SCC that the server refuses', () => {
  const ROOT = workload('Deployment', 'shop/app', podSpec({}, { runAsUser: 0 }));
  const custom = (fields) => scc('custom', { runAsUser: { type: 'RunAsAny' }, users: [OWN], ...fields });
  const sccOf = (context) => workloads(context).json().workloads[0].admission.scc;

  test.each([
    [{}, 'custom'],
    [{ allowedCapabilities: ['*'] }, null],
    [{ allowedCapabilities: ['CHOWN'], requiredDropCapabilities: ['CHOWN'] }, null],
    [{ defaultAddCapabilities: ['ALL'] }, null],
    [{ priority: -1 }, null],
    [{ defaultAllowPrivilegeEscalation: true }, null],
    [{ fsGroup: { type: 'MustRunAs', ranges: [{ min: 5, max: 4 }] } }, null],
    [{ supplementalGroups: { type: 'MayRunAs' } }, null],
    [{ seLinuxContext: undefined }, null],
    [{ allowedFlexVolumes: [{ driver: 'x' }] }, null],
    [{ allowedFlexVolumes: [{ driver: 'x' }], volumes: undefined }, 'custom'],
    [{ volumes: ['none', 'projected'] }, 'custom'],
    [{ allowedUnsafeSysctls: ['net.*'], forbiddenSysctls: ['kernel.*'] }, 'custom'],
    [{ allowedUnsafeSysctls: ['net.core.somaxconn'], forbiddenSysctls: ['net.*'] }, null],
    [{ allowedUnsafeSysctls: ['*', 'net.*'] }, null],
    [{ forbiddenSysctls: ['Net'] }, null],
  ])('%j gives %s', async (fields, name) => {
    expect(sccOf(await whatIf(shop({}, ROOT), [custom(fields), account('shop/other')]))).toBe(name);
  });

  test('is left out of manifests, with the cause', async () => {
    const { objects, notices } = await readObjects([ROOT, custom({ allowedCapabilities: ['*'] })]);
    expect(objects.map(({ metadata }) => metadata.name)).not.toContain('custom');
    expect(notices).toMatchObject([{ type: 'refused', message: expect.stringContaining('requiredDropCapabilities') }]);
  });

  test('still counts in the dump of a cluster', async () => {
    expect(sccOf(await contextWith(shop({}, ROOT, custom({ allowedCapabilities: ['*'] }))))).toBe('custom');
  });

  test('is judged as apply merges it', async () => {
    const part = (fields) => object('security.openshift.io/v1', 'SecurityContextConstraints', 'custom', fields);
    const refused = async (fields) => (await whatIf(shop({}, custom()), [part(fields)])).whatIf.outcome.refused;
    expect(await refused({ priority: 3 })).toEqual([]);
    expect(await refused({ allowedCapabilities: ['*'] })).toHaveLength(1);
  });
});

describe('a pod that is invalid once filled in', () => {
  const loose = (fields) =>
    scc('loose', {
      priority: 20,
      allowPrivilegedContainer: true,
      allowedCapabilities: ['CAP_SYS_ADMIN', 'SYS_ADMIN'],
      users: [OWN],
      ...fields,
    });
  const app = (context) => workload('Deployment', 'shop/app', podSpec({}, context));

  test.each([
    [{ privileged: true }, {}, 'no'],
    [{ privileged: true }, { allowPrivilegeEscalation: true, defaultAllowPrivilegeEscalation: false }, 'yes'],
    [{ capabilities: { add: ['CAP_SYS_ADMIN'] } }, {}, 'no'],
    [{ capabilities: { add: ['SYS_ADMIN'] } }, {}, 'yes'],
    [{}, { defaultAddCapabilities: ['CAP_SYS_ADMIN'] }, 'no'],
    [{}, { runAsUser: { type: 'MustRunAs', uid: 2 ** 31 } }, 'no'],
    [{}, { seccompProfiles: ['RuntimeDefault'] }, 'no'],
  ])('%j under %j: %s, though a later SCC would do', async (context, fields, outcome) => {
    const objects = shop({}, app(context), loose(fields), sccBinding('shop/p', 'privileged', 'shop/default'));
    expect(nextPod(await contextWith(objects)).scc.outcome).toBe(outcome);
  });

  test('says so, and has a way out', async () => {
    const context = await contextWith(shop({}, app({ privileged: true }), loose()));
    const { sections } = workloadAdmission(context, { workload: 'Deployment/shop/app' });
    expect(sections[0].text).toContain('invalid as SCC loose fills it in');
    expect(
      fix(context, { workload: 'Deployment/shop/app' })
        .options.map(({ title }) => title)
        .join(),
    ).toContain('Grant SCC privileged');
  });
});

describe('a new namespace in a what-if', () => {
  const created = (labels) => [
    namespace('new', labels),
    account('new/web'),
    sccBinding('new/anyuid', 'anyuid', 'new/web'),
    workload('Deployment', 'new/web', podSpec({ serviceAccountName: 'web' }, {})),
  ];
  const labelsOf = ({ cluster }) => cluster.get('Namespace', 'new').metadata.labels ?? {};

  test('gets the syncer’s labels, which admit its pods and prove nothing about the mode', async () => {
    const context = await whatIf(shop(), created());
    expect(labelsOf(context)[ENFORCE]).toBe('baseline');
    expect(namespaces(context).json().namespaces[0].syncer).toMatchObject({ level: 'baseline', state: 'manages' });
    expect(nextPod(context, 'new').podSecurity.outcome).toBe('yes');
    expect(syncMode(context.cluster).basis).toBe('assumed');
  });

  test.each([
    [{ [ENFORCE]: 'restricted' }, {}, ['restricted', 'baseline']],
    [{ 'security.openshift.io/scc.podSecurityLabelSync': 'false' }, {}, [undefined, undefined]],
    [undefined, { syncMode: 'advising' }, [undefined, 'baseline']],
  ])('with the labels %j and the options %j', async (given, options, expected) => {
    const labels = labelsOf(await whatIf(shop(), created(given), options));
    expect([labels[ENFORCE], labels['pod-security.kubernetes.io/warn']]).toEqual(expected);
  });

  test('gets the accounts and bindings that the others have', async () => {
    const builds = [
      account('shop/builder'),
      binding('shop/system:image-builders', 'system:image-builder', ['shop/builder']),
    ];
    const context = await whatIf(shop({}, builds), [namespace('new')]);
    const names = (kind) => context.cluster.inNamespace(kind, 'new').map(({ metadata }) => metadata.name);
    expect([names('ServiceAccount'), names('RoleBinding')]).toEqual([
      ['default', 'builder'],
      ['system:image-builders'],
    ]);
    expect(labelsOf(context)[ENFORCE]).toBe('restricted');
  });
});

describe('an edit to an SCC, which the syncer does not notice', () => {
  const TOUCH =
    /annotate namespace\/shop --overwrite grantmap-resync=true.*\n.*annotate namespace\/shop grantmap-resync- /;
  const listing = (users) => scc('loose', { runAsUser: { type: 'RunAsAny' }, users });
  const synced = (level, users, sync = 'true') =>
    shop({ [ENFORCE]: level, 'security.openshift.io/scc.podSecurityLabelSync': sync }, listing(users));
  const commandsOf = (context) => fix(context, {}).script ?? fix(context, {}).diffs.at(-1).code;
  const stepsOf = async (objects) => {
    const context = await contextWith(objects);
    return fix(context, { restrict: 'shop' }).script ?? restrict(context, { name: 'shop' }).sections.at(-1).code;
  };

  test('the steps to restricted touch the namespace after the edit, also once that is made', async () => {
    expect(await stepsOf(synced('baseline', [OWN]))).toMatch(new RegExp(`kubectl patch [^]*${TOUCH.source}`));
    expect(await stepsOf(synced('baseline', []))).toMatch(TOUCH);
    expect(await stepsOf(synced('baseline', [OWN], 'false'))).not.toContain('annotate');
  });

  test('so do a what-if’s commands, for a removal and for a manifest', async () => {
    const without = ['ServiceAccount/shop/default'];
    expect(commandsOf(await contextWith(synced('baseline', [OWN]), { without }))).toMatch(TOUCH);
    expect(commandsOf(await whatIf(synced('baseline', [OWN]), [listing(['someone'])]))).toMatch(TOUCH);
  });

  test('a touch that would loosen a label is only a comment', async () => {
    const lines = commandsOf(await whatIf(synced('restricted', []), [listing([OWN])])).split('\n');
    expect(lines.filter((line) => line.includes('annotate')).map((line) => line[0])).toEqual(['#', '#']);
  });
});
