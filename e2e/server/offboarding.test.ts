import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { account, binding, grant, namespace, object, RBAC, rule, scc, seed } from '../../src/testing/objects';
import { NAMESPACES, randomRbac } from '../../src/testing/randomRbac';
import { collectionOf, definitionOf, pathOf } from '../support/apiServer';
import { lacksKubernetes } from '../support/available';
import { grantmap, run, scratchFile, scratchFolder, until } from '../support/processes';
import { borrowApiServer } from '../support/usedServers';

const KIM = "kim o'neil@example.com";
const member = (name, fields) => ({ apiGroup: RBAC, kind: 'User', name, ...fields });

describe.skipIf(lacksKubernetes())('one person’s rights on a real kube-apiserver', () => {
  let server;
  let env;
  beforeAll(async () => {
    server = await borrowApiServer();
    env = { KUBECONFIG: server.kubeconfig() };
    await server.apply(
      [...NAMESPACES, 'shop'].map((name) => namespace(name)),
      account('shop/web'),
    );
  });
  afterAll(() => server.stop());

  function succeeding({ status, stdout, stderr }) {
    expect(status, stderr).toBe(0);
    return stdout;
  }

  /** Each verb of each line of the table. kubectl repeats lines, and has one for each verb of a URL. */
  const rightsIn = (table) =>
    [
      ...new Set(
        table
          .split('\n')
          .slice(1)
          .flatMap((line) => {
            const [, resource, url, name, verbs] = line.match(/^(\S*) +\[(.*?)\] +\[(.*?)\] +\[(.*?)\]/) ?? [];
            return verbs?.split(' ').map((verb) => [resource, url, name, verb].join('|')) ?? [];
          }),
      ),
    ].sort();

  test('can-i --list prints the rights that kubectl does', async () => {
    let compared = 0;
    const property = fc.asyncProperty(randomRbac, async (objects) => {
      await server.apply(objects);
      const snapshot = scratchFile('snapshot.json', succeeding(grantmap(['snapshot'], { env })));
      const bindings = objects.filter(({ subjects }) => subjects?.length);
      const callers = bindings
        .slice(0, 3)
        .map(({ metadata, subjects: [{ kind, name, namespace: own }] }) => [
          `--namespace=${metadata.namespace ?? 'red'}`,
          ...(kind === 'Group'
            ? ['--as=someone', `--as-group=${name}`]
            : [`--as=${kind === 'User' ? name : `system:serviceaccount:${own ?? metadata.namespace}:${name}`}`]),
        ]);
      for (const words of [...callers, ['--namespace=kube-system', '--as=system:kube-scheduler']].slice(
        0,
        compared ? 3 : 4,
      )) {
        const expected = rightsIn(succeeding(server.kubectl(['auth', 'can-i', '--list', ...words])));
        expect(rightsIn(succeeding(grantmap(['can-i', '--list', '-f', snapshot, ...words]))), words.join(' ')).toEqual(
          expected,
        );
        compared += expected.length;
      }
    });
    await fc.assert(property, { seed: 1, numRuns: 2, endOnFailure: true });
    expect(compared).toBeGreaterThan(200);
  });

  test('the script takes out the person and nobody else, says what is left, and can be undone', async () => {
    const holders = [
      binding('shop/deployers', 'shop/deployers', [KIM, 'lee', 'shop/web']),
      binding('readers', 'readers', [KIM, '@oncall']),
      binding('shop/project', 'readers', [KIM, 'lee'], {
        ownerReferences: [{ apiVersion: 'core.gardener.cloud/v1beta1', kind: 'Project', name: 'shop', uid: '1' }],
      }),
      object('user.openshift.io/v1', 'Group', 'team', { users: ['lee', KIM] }),
      scc('wide', { users: [KIM, 'lee'] }),
      object('core.gardener.cloud/v1beta1', 'Project', 'shop', {
        spec: {
          namespace: 'shop',
          description: 'The shop',
          owner: member('lee'),
          members: [member(KIM, { role: 'viewer' }), member('lee', { role: 'admin', roles: ['owner', 'uam'] })],
        },
      }),
    ];
    await server.apply(
      grant('shop/deployers', [rule('create', 'serviceaccounts/token')]),
      grant('readers', [rule('list', 'limitranges')]),
      seed('one'),
      holders,
    );
    const stored = () =>
      Promise.all(
        holders.map(async (each) => ({ ...(await server.request('GET', pathOf(each))).body, metadata: undefined })),
      );
    const allowed = async (user, groups = []) => {
      await server.settle();
      const requests = [
        { verb: 'create', resource: 'serviceaccounts', subresource: 'token' },
        { verb: 'list', resource: 'limitranges' },
      ];
      return Promise.all(
        requests.map((each) => server.allows({ user, groups, resourceAttributes: { ...each, namespace: 'shop' } })),
      );
    };
    const offboard = (...words) =>
      grantmap(['offboard', KIM, '--members', scratchFile('members.csv', `user,group\n${KIM},oncall\n`), ...words], {
        env,
      });
    const script = scratchFile('offboard.sh', succeeding(offboard('--format', 'script')));
    const stage = (name) => run('sh', [script, name], { env });
    const before = await stored();

    succeeding(stage('check'));
    expect([await stored(), await allowed(KIM)]).toEqual([before, [true, true]]);
    succeeding(stage('apply'));
    const again = stage('apply');
    succeeding(again);
    expect(again.stderr).toMatch(/Still to do by hand: Take kim.* out of the group oncall.*token of shop\/web/s);
    const withoutKim = JSON.parse(JSON.stringify(before), (_, value) =>
      Array.isArray(value) ? value.filter((each) => (each.name ?? each) !== KIM) : value,
    );
    expect(await stored()).toEqual(withoutKim);
    expect([await allowed(KIM), await allowed(KIM, ['oncall']), await allowed('lee')]).toEqual([
      [false, false],
      [false, true],
      [true, true],
    ]);

    const { steps } = JSON.parse(succeeding(offboard('-o', 'json')));
    expect(steps.filter(({ manual }) => !manual)).toEqual([]);
    expect(steps).toContainEqual(
      expect.objectContaining({ cluster: 'test-cluster', manual: true, objects: [{ kind: 'Group', name: 'oncall' }] }),
    );
    succeeding(stage('undo'));
    expect(await stored()).toEqual(before);

    const misspelt = grantmap(['offboard', 'leee', '--format', 'script'], { env });
    expect(misspelt).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining('Did you mean lee') });
  });

  test('the commands for OpenShift delete that person’s tokens, Identities and User', async () => {
    const of = (name) => [
      object('user.openshift.io/v1', 'User', name, { identities: [`ldap.${name}`] }),
      object('user.openshift.io/v1', 'Identity', `ldap.${name}`),
      object('oauth.openshift.io/v1', 'OAuthAccessToken', `token-${name}`, { userName: name }),
    ];
    const tokens = definitionOf(of('ann')[2]);
    Object.assign(tokens.spec.versions[0], { selectableFields: [{ jsonPath: '.userName' }] });
    tokens.spec.versions[0].schema.openAPIV3Schema.properties = { userName: { type: 'string' } };
    await server.apply(tokens);
    await until(async () => (await server.request('GET', collectionOf(of('ann')[2]))).status === 200, 'the kind');
    await server.apply(of('ann'), of('bob'), object('user.openshift.io/v1', 'Group', 'two', { users: ['ann'] }));
    const { steps } = JSON.parse(succeeding(grantmap(['offboard', 'ann', '-o', 'json'], { env })));
    const { command } = steps.find(({ about }) => about === 'openshift-user');
    succeeding(run('sh', ['-ec', `${command}\n${command}`], { env: { ...env, KUBECACHEDIR: scratchFolder() } }));
    const replies = await Promise.all([...of('ann'), ...of('bob')].map((each) => server.request('GET', pathOf(each))));
    expect(replies.map(({ status }) => status)).toEqual([404, 404, 404, 200, 200, 200]);
  });
});
