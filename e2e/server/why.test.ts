import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import {
  account,
  binding,
  ENFORCE,
  grant,
  namespace,
  pod,
  podSpec,
  RBAC,
  role,
  rule,
  workload,
} from '../../src/testing/objects';
import { hook, matching, policy, policyBinding, webhooks } from '../../src/testing/policies';
import { lacksKubernetes } from '../support/available';
import { freePort, grantmap, run, scratchFile, until } from '../support/processes';
import { borrowApiServer } from '../support/usedServers';

const [WEB, PEER, DEPLOYER] = ['web', 'peer', 'deployer'].map((name) => `system:serviceaccount:shop:${name}`);
const LAX = podSpec({}, {});

describe.skipIf(lacksKubernetes())('the refusals of a real kube-apiserver', () => {
  let server;
  let env;
  beforeAll(async () => {
    server = await borrowApiServer();
    env = { KUBECONFIG: server.kubeconfig() };
    await server.apply(
      [namespace('shop', { [ENFORCE]: 'restricted' }), namespace('blog')],
      ['shop/web', 'shop/peer', 'shop/deployer', 'shop/default', 'blog/default'].map((path) => account(path)),
      grant('shop/reader', [rule('get', 'pods')], 'shop/web', 'shop/peer'),
      grant('shop/deployer', [rule('get create patch', 'roles rolebindings', RBAC)], 'shop/deployer'),
      binding('shop/stale', 'shop/gone', ['shop/web']),
    );
  });
  afterAll(() => server.stop());

  function refusalOf(words, input) {
    const { status, stderr } = server.kubectl(words, { input: input && JSON.stringify(input) });
    expect(status, stderr).toBe(1);
    return stderr;
  }
  const why = (input, ...words) => grantmap(['why', '-', ...words], { env, input });
  const answerTo = (message) => JSON.parse(why(message, '-o', 'json').stdout);
  async function applyFix(message) {
    const { stdout, stderr, status } = why(message, '--format', 'script');
    expect(status, stderr).toBe(0);
    const applied = run('sh', [scratchFile('fix.sh', stdout), 'apply'], { env });
    expect(applied.status, applied.stderr).toBe(0);
    await server.settle();
  }
  const may = (user, verb, resource, place, name) =>
    server.allows({ user, resourceAttributes: { verb, resource, namespace: place, name } });
  const messageOf = async (...request) => (await server.request(...request)).body.message;

  test('RBAC: a log gets one fix, after which each request succeeds and nothing else does', async () => {
    const paths = ['/api/v1/namespaces/shop/configmaps', '/api/v1/namespaces/shop/serviceaccounts/peer', '/metrics'];
    const [listing, ...others] = await Promise.all(paths.map((path) => messageOf('GET', path, undefined, { as: WEB })));
    const informer = JSON.stringify({ msg: 'Failed to watch', err: `failed to list *v1.ConfigMap: ${listing}` });
    const log = [refusalOf(['get', 'pods', '-n', 'shop', '--as', WEB]), informer, ...others, informer].join('\n');

    const { cause, fixes, refusals } = answerTo(log);
    expect([cause, fixes.length, refusals.map(({ times }) => times)]).toEqual(['rbac', 1, [1, 2, 1, 1]]);
    expect(refusals[0].explanation.find(({ title }) => title === 'What nearly matched').lines).toEqual([
      'RoleBinding shop/stale refers to Role shop/gone, which does not exist.',
      'Role shop/reader has get, but not list, on pods.',
    ]);

    await applyFix(log);
    for (const path of [...paths, '/api/v1/namespaces/shop/pods'])
      expect((await server.request('GET', path, undefined, { as: WEB })).status, path).toBe(200);
    expect(await may(WEB, 'watch', 'configmaps', 'shop')).toBe(true);
    const beyond = [
      [WEB, 'watch', 'pods', 'shop'],
      [WEB, 'list', 'pods', 'blog'],
      [WEB, 'get', 'serviceaccounts', 'shop', 'deployer'],
      [PEER, 'list', 'pods', 'shop'],
    ];
    for (const each of beyond) expect(await may(...each), each.join(' ')).toBe(false);
    expect(answerTo(log)).toMatchObject({ cause: 'allowed-now', fixes: [] });
  });

  test('escalation prevention: the writer gets what the role grants, and neither escalate nor bind', async () => {
    const wanted = role('shop/keys', [rule('get list', 'secrets', '', ['db']), rule('*', 'deployments/scale', 'apps')]);
    const apply = ['apply', '-f', '-', '--validate=false', '--as', DEPLOYER];
    const message = refusalOf(apply, wanted);
    expect(answerTo(message).cause).toBe('escalation');

    await applyFix(message);
    expect(server.kubectl(apply, { input: JSON.stringify(wanted) }).status).toBe(0);
    expect([
      await may(DEPLOYER, 'get', 'secrets', 'shop', 'other'),
      await may(DEPLOYER, 'get', 'secrets', 'blog', 'db'),
    ]).toEqual([false, false]);
    expect(answerTo(message).cause).toBe('allowed-now');

    const boss = binding('shop/boss', 'cluster-admin', ['ann']);
    await applyFix(refusalOf(apply, boss));
    expect(server.kubectl(apply, { input: JSON.stringify(boss) }).status).toBe(0);
    expect(await may(DEPLOYER, 'get', 'pods', 'blog')).toBe(false);
  });

  /** As a ReplicaSet would create it. */
  async function createPodOf(place, name) {
    const { body } = await server.request('GET', `/apis/apps/v1/namespaces/${place}/deployments/${name}`);
    const created = { ...pod(`${place}/x`, body.spec.template.spec), metadata: { generateName: `${name}-7d57cf64b-` } };
    return server.request('POST', `/api/v1/namespaces/${place}/pods?dryRun=All`, created);
  }

  test('Pod Security: the pod’s name leads to its workload, whose patch gets the pod admitted', async () => {
    const warning = server.kubectl(['apply', '-f', '-'], {
      input: JSON.stringify(workload('Deployment', 'shop/api', LAX)),
    });
    const { message } = (await createPodOf('shop', 'api')).body;
    expect(answerTo(`${warning.stderr}${warning.stdout}${message}`)).toMatchObject({
      cause: 'pod-security',
      fixes: [{ title: 'Patch Deployment api to pass restricted' }],
      refusals: [{ outcome: 'no', times: 2 }],
    });
    await applyFix(message);
    expect((await createPodOf('shop', 'api')).status).toBe(201);
    expect(answerTo(message).cause).toBe('allowed-now');
  });

  test('a policy and a webhook are named, and no role is offered', async () => {
    const clientConfig = { url: `https://127.0.0.1:${await freePort()}/` };
    await server.apply(
      workload('Deployment', 'blog/cms'),
      policy({ validations: [{ expression: 'object.spec.containers.all(c, c.image != "app")', message: 'Pin it.' }] }),
      policyBinding(),
      webhooks([hook({ rules: [matching('configmaps')], clientConfig, failurePolicy: 'Fail' })]),
    );
    const create = () =>
      server.request('POST', '/api/v1/namespaces/blog/configmaps?dryRun=All', { metadata: { name: 'a' } });
    await until(
      async () => (await createPodOf('blog', 'cms')).status > 400 && (await create()).status > 400,
      'admission',
    );
    const log = [await createPodOf('blog', 'cms'), await create()].map(({ body }) => JSON.stringify(body)).join('\n');
    expect(answerTo(log)).toMatchObject({
      fixes: [],
      refusals: [
        { cause: 'admission-policy', outcome: 'no' },
        { cause: 'webhook', outcome: 'unknown' },
      ],
    });
    expect(why(log, '--format', 'script')).toMatchObject({ status: 2, stdout: '' });
  });
});
