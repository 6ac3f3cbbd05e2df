import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { findings } from '../../src/features/findings/findings';
import { fix } from '../../src/features/fixes/fix';
import { manifestOf } from '../../src/formats/asStored';
import { targetOf } from '../../src/model/changeSet';
import { refKey, refOf } from '../../src/model/ref';
import { readFiles, textInput } from '../../src/sources/files/readFiles';
import { contextOf, NOW } from '../../src/testing/contexts';
import { HOSTILE_NAMES } from '../../src/testing/hostile';
import { account, binding, ENFORCE, grant, namespace, podSpec, role, rule, workload } from '../../src/testing/objects';
import { NAMESPACES, randomRbac } from '../../src/testing/randomRbac';
import { pathOf } from '../support/apiServer';
import { lacksKubernetes } from '../support/available';
import { grantmap, run, scratchFile } from '../support/processes';
import { borrowApiServer } from '../support/usedServers';

const UNREAD = { annotations: { 'example.com/ticket': 'A-1' }, labels: { 'example.com/team': 'one' } };
/** Its fix takes a copy, so that objects are created too. */
const SHARED_ROLE = [
  ...grant('keys', [rule('get', 'secrets configmaps')], 'red/default'),
  binding('more-keys', 'keys', ['zoe']),
];
const withUnread = (each) => ({ ...each, metadata: { ...UNREAD, ...each.metadata } });

describe.skipIf(lacksKubernetes())('the scripts of change sets on a real kube-apiserver', () => {
  let server;
  let env;
  beforeAll(async () => {
    server = await borrowApiServer();
    env = { KUBECONFIG: server.kubeconfig() };
    await server.apply(
      [...NAMESPACES, 'shop'].map((name) => namespace(name)),
      ['red/default', 'red/web', 'blue/web'].map((path) => account(path)),
    );
  });
  afterAll(() => server.stop());

  const read = () => readFiles([textInput('live', grantmap(['snapshot'], { env }).stdout)], { now: NOW });
  const scriptOf = (...words) => {
    const { stdout, status, stderr } = grantmap(['fix', ...words, '--format', 'script'], { env });
    expect(status, stderr).toBe(0);
    return stdout;
  };
  const attempt = (script, stage, more) =>
    run('sh', [scratchFile('fix.sh', script), stage], { env: { ...env, ...more } });
  function succeed(script, ...stages) {
    for (const stage of stages) {
      const { status, stderr } = attempt(script, stage);
      expect(status, stderr).toBe(0);
    }
  }

  /** All that was written to an object, without the server's bookkeeping. */
  async function stored(object) {
    const { status, body } = await server.request('GET', pathOf(object));
    if (status === 404) return undefined;
    const { uid, resourceVersion, creationTimestamp, generation, managedFields, ...metadata } = body.metadata;
    return { ...body, metadata };
  }

  // An aggregated role's rules are a controller's to write, and none runs here.
  const grantsIn = ({ objects }) =>
    Object.fromEntries(
      objects
        .filter(({ kind, aggregationRule }) => /Role/.test(kind) && !aggregationRule)
        .map((each) => {
          const { rules = [], subjects = [], roleRef } = manifestOf(each);
          return [refKey(refOf(each)), { rules, subjects, roleRef }];
        }),
    );

  test('random fixes and removals do what their preview shows, and an undo gives back the start', async () => {
    const actions = new Set();
    const property = fc.asyncProperty(randomRbac, fc.infiniteStream(fc.nat()), async (objects, numbers) => {
      const pick = (some) => some[numbers.next().value % some.length];
      await server.apply([...objects, ...SHARED_ROLE].map(withUnread));
      const start = await read();
      const context = contextOf(start, { without: [refKey(refOf(pick(objects.filter(({ roleRef }) => roleRef))))] });
      const fixable = findings(context, {})
        .json()
        .findings.filter((each) => each.fixes.length && !JSON.stringify(each.objects[0]).includes('system:'));
      const copying = fixable.filter(({ fixes }) => fixes[0].title.includes('a copy of')).slice(0, 1);
      const aim = { findings: [...copying, pick(fixable), pick(fixable)].map(({ id }) => id).join('\n') };
      const option = actions.size ? pick(fix(context, aim).options).id : '1';
      const { changes, script } = fix(context, { ...aim, option }).whole();
      const everything = () => Promise.all(changes.edits.map(({ before, after }) => stored(before ?? after)));
      const before = await everything();

      succeed(script, 'check');
      expect(await everything()).toEqual(before);
      succeed(script, 'apply', 'apply');
      expect(grantsIn(await read())).toEqual(grantsIn(contextOf(start, {}, { changes }).cluster.snapshot));
      succeed(script, 'undo', 'undo');
      expect(await everything(), changes.edits.map((edit) => refKey(targetOf(edit))).join()).toEqual(before);
      for (const edit of changes.edits) actions.add(`${Boolean(edit.before)} ${Boolean(edit.after)}`);
    });
    await fc.assert(property, { seed: 23, numRuns: 5, endOnFailure: true });
    expect(actions.size).toBe(3);
  });

  test('a patched workload is undone whole', async () => {
    const containers = [
      { name: 'app', image: 'app', env: [{ name: 'A', value: 'b' }], securityContext: { runAsUser: 0, runAsGroup: 3 } },
      { name: 'side', image: 'side' },
    ];
    const app = workload('Deployment', 'shop/app', podSpec({ containers }));
    await server.apply(app);
    const [before, script] = [
      await stored(app),
      scriptOf('--workload', 'Deployment/shop/app', '--level', 'restricted'),
    ];
    succeed(script, 'apply', 'apply');
    const { workloads } = JSON.parse(grantmap(['workloads', '-n', 'shop', '-o', 'json'], { env }).stdout);
    expect(workloads.map(({ level }) => level)).toEqual(['restricted']);
    succeed(script, 'undo', 'undo');
    expect(await stored(app)).toEqual(before);
  });

  test('names from strangers stay text', async () => {
    const names = HOSTILE_NAMES.filter((name) => name && !/[/%\0]|^\.+$/.test(name)).slice(0, 12);
    const held = binding(`shop/${names[0]}`, 'view', [...names, 'leaver']);
    await server.apply({ ...held, metadata: { ...held.metadata, name: 'strangers' } });
    const odd = binding(`shop/-a b'"$(id)`, 'view', ['leaver', 'stays']);
    expect(server.kubectl(['create', '-f', scratchFile('odd.json', odd)]).status).toBe(0);
    const all = async () => (await server.request('GET', pathOf(odd).replace(/\/[^/]*$/, ''))).body.items;
    const subjects = async () => (await all()).flatMap((each) => each.subjects.map(({ name }) => name));
    const [before, script] = [await subjects(), scriptOf('--without', 'User/leaver')];
    succeed(script, 'apply');
    expect(await subjects()).toEqual(before.filter((name) => name !== 'leaver'));
    succeed(script, 'undo');
    expect(await subjects()).toEqual(before);
  });

  test('an object that has changed stops the script before it writes to any', async () => {
    const [first, second] = ['a', 'b'].map((name) => binding(`shop/${name}`, 'view', ['carl', 'dora']));
    await server.apply(first, second);
    const script = scriptOf('--without', 'User/carl');
    await server.apply(binding('shop/b', 'view', ['emma', 'carl', 'dora']));
    expect(attempt(script, 'apply')).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/rolebinding\/b in shop has changed.*Nothing was changed/s),
    });
    expect((await stored(first)).subjects).toHaveLength(2);
  });

  test('a role that has gained a rule is not deleted, and one that someone else made is not taken for ours', async () => {
    const idle = role('shop/idle', [rule('get', 'pods')]);
    await server.apply(idle);
    const script = scriptOf('--without', 'Role/shop/idle');
    await server.apply(role('shop/idle', [rule('get list', 'pods')]));
    expect([attempt(script, 'apply').status, attempt(script, 'undo').status]).toEqual([1, 1]);
    expect((await stored(idle)).rules[0].verbs).toEqual(['get', 'list']);
  });

  test('nothing runs on another cluster, whatever its context is called', async () => {
    const other = await borrowApiServer();
    try {
      const objects = [
        namespace('both', { [ENFORCE]: 'baseline' }),
        ...grant('both/keys', [rule('get', 'secrets')], 'fay'),
      ];
      await Promise.all([server, other].map((each) => each.apply(objects)));
      const plan = (format) => grantmap(['plan', 'both', '--format', format], { env }).stdout;
      const scripts = [
        [scriptOf('--without', 'User/fay'), ['apply', 'undo']],
        [plan('script'), ['warn', 'enforce', 'undo']],
      ];
      const state = () => Promise.all(objects.map(async (each) => (await other.request('GET', pathOf(each))).body));
      const before = await state();
      for (const [script, stages] of scripts)
        for (const stage of stages)
          expect(attempt(script, stage, { KUBECONFIG: other.kubeconfig() })).toMatchObject({
            status: 1,
            stderr: expect.stringContaining('Nothing was changed'),
          });
      const prod = { KUBECONFIG: other.kubeconfig('admin', undefined, { context: 'prod' }) };
      expect(attempt(plan('commands'), '', prod).stderr).toContain('test-cluster');
      expect(await state()).toEqual(before);

      // The right cluster is found while another is the current one.
      const renamed = server.kubeconfig('admin', undefined, { context: 'staging' });
      expect(attempt(scripts[0][0], 'apply', { KUBECONFIG: renamed, GRANTMAP_CONTEXT: 'staging' }).status).toBe(0);
    } finally {
      await other.stop();
    }
  });
});
