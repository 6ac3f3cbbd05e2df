import { readdirSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { exportCommands, rawExportCommand } from '../../src/model/exportCommands';
import * as build from '../../src/testing/objects';
import { startApiServer } from '../support/apiServer';
import { lacksKubernetes } from '../support/available';
import { grantmap, run, scratchFile, scratchFolder } from '../support/processes';
import { borrowApiServer } from '../support/usedServers';

const { account, binding, grant, managedSeed, namespace, object, podSpec, rule, scc, seed, shoot, workload } = build;

/** Runs the lines as a paste into a shell does, going on after one that fails. */
function exported(commands, kubeconfig, cwd = scratchFolder()) {
  const { stderr } = run('sh', ['-c', commands.join('\n')], { cwd, env: { KUBECONFIG: kubeconfig } });
  const ask = (...words) => JSON.parse(grantmap([...words, '-o', 'json', '-f', cwd]).stdout);
  const { grantmap: header, items } = ask('snapshot');
  const states = Object.entries(header.coverage).map(([kind, { state, namespaces }]) => [
    kind,
    namespaces ? `in ${namespaces}` : state,
  ]);
  const lost = header.notices.filter(({ type }) => ['unreadable', 'damaged', 'malformed'].includes(type));
  expect(lost).toEqual([]);
  return { stderr, ask, items, cwd, coverage: header.coverage, states: Object.fromEntries(states) };
}

/** No controller aggregates roles here, so these bind what `edit` and `admin` are made of. */
const roleIn = (space, user, parts) =>
  parts.map((part) => binding(`${space}/${user}-${part}`, `system:aggregate-to-${part}`, [user]));

describe.skipIf(lacksKubernetes())('the export commands, for a user with one namespace', () => {
  let server;
  beforeAll(async () => {
    server = await borrowApiServer();
    await server.apply(
      ['shop', 'other'].map((name) => [namespace(name), account(`${name}/default`)]),
      workload('Deployment', 'shop/web', podSpec({ hostPID: true })),
      workload('Deployment', 'other/web'),
      scc('restricted'),
      roleIn('shop', 'partial', ['view', 'edit']),
      roleIn('shop', 'viewer', ['view', 'edit', 'admin']),
    );
  });
  afterAll(() => server.stop());
  const IN_SHOP = Object.fromEntries(
    ['Namespace', 'ServiceAccount', 'Pod', 'Deployment', 'Job', 'CronJob'].map((kind) => [kind, 'in shop']),
  );

  test('with edit, the workloads are known and the bindings are not', () => {
    const { states, ask, cwd } = exported(exportCommands('Kubernetes', 'shop'), server.kubeconfig('partial'));
    expect(readdirSync(cwd)).toEqual(['shop.json']);
    expect(states).toMatchObject({ ...IN_SHOP, RoleBinding: 'missing', ClusterRoleBinding: 'missing' });
    expect(ask('namespaces').namespaces).toMatchObject([{ name: 'shop', suggestedLevel: 'privileged' }]);
    expect(ask('who-can', 'get', 'secrets', '-n', 'shop').gaps.map(({ kind }) => kind)).toContain('RoleBinding');
  });

  test('with admin, the bindings are known too, and the command for a lacking kind works', () => {
    const kubeconfig = server.kubeconfig('viewer');
    const { states, coverage, cwd, ask } = exported(exportCommands('Kubernetes', 'shop'), kubeconfig);
    expect(states).toMatchObject({ ...IN_SHOP, RoleBinding: 'in shop', Role: 'in shop', ClusterRole: 'missing' });
    expect(ask('who-can', 'get', 'secrets', '-n', 'shop').unknown.map(({ subject }) => subject.name)).toContain(
      'partial',
    );
    expect(exported([rawExportCommand('Role', coverage)], kubeconfig, cwd).states.Role).toBe('in shop');
  });

  test('the export and a snapshot both answer as the live cluster does, with nothing left unread', async () => {
    const own = await borrowApiServer();
    try {
      const names = ['default', 'kube-system', 'kube-public', 'kube-node-lease'];
      await own.apply(
        namespace('shop', { [build.ENFORCE]: 'restricted' }),
        [...names, 'shop'].map((name) => account(`${name}/default`)),
        workload('Deployment', 'shop/web', podSpec({ hostUsers: false }, { ...build.HARDENED, runAsUser: 0 })),
        grant('shop/keys', [rule('get', 'secrets')], 'ann'),
      );
      const env = { KUBECONFIG: own.kubeconfig() };
      const { cwd } = exported(exportCommands('Kubernetes'), env.KUBECONFIG);
      const saved = scratchFile('saved.json', grantmap(['snapshot'], { env }).stdout);
      const ask = (...words) => JSON.parse(grantmap([...words, '-o', 'json'], { env }).stdout);
      for (const words of ['workloads', 'namespaces', 'paths', 'findings', 'who-can get secrets -n shop']) {
        // Only discovery shows which of the default roles' rules name a resource that is not served.
        const answerOf = (...source) => ({
          ...ask(...words.split(' '), ...source),
          notices: undefined,
          folded: undefined,
        });
        const live = answerOf();
        expect(live.gaps, words).toEqual([]);
        for (const path of [cwd, saved]) expect(answerOf('-f', path), words).toEqual(live);
      }
      expect(ask('diff', '--baseline', cwd)).toMatchObject({ subjects: [], findings: [], gaps: [] });
    } finally {
      await own.stop();
    }
  });

  test('an OpenShift without its optional APIs loses nothing', () => {
    const { states, stderr } = exported(exportCommands('OpenShift'), server.kubeconfig());
    expect(stderr).toContain('NotFound');
    expect(states).toMatchObject({
      SecurityContextConstraints: 'read',
      Deployment: 'read',
      DeploymentConfig: 'absent',
      Group: 'absent',
    });
  });
});

describe.skipIf(lacksKubernetes())('the export commands, on a garden', () => {
  let server;
  beforeAll(async () => {
    server = await startApiServer({ flags: ['--runtime-config=apps/v1=false,batch/v1=false'] });
    await server.apply(
      ['garden', 'garden-dev'].map((name) => namespace(name)),
      account('garden-dev/default'),
      object('admissionregistration.k8s.io/v1', 'ValidatingWebhookConfiguration', 'another'),
      seed('soil'),
      shoot('garden-dev/first', 'soil'),
      managedSeed('child'),
      build.GARDEN_EXTRAS,
      grant('gardeners', [rule('delete', 'seeds', 'core.gardener.cloud')], 'operator'),
      roleIn('garden-dev', 'partial', ['view', 'edit']),
      grant('garden-dev/member', [rule('list', 'shoots', 'core.gardener.cloud')], 'partial'),
    );
  });
  afterAll(() => server.stop());
  const UNSERVED = { Deployment: 'absent', DaemonSet: 'absent', Job: 'absent' };

  test('an operator gets the live answer, though there is no gardener-info', () => {
    expect(server.kubectl(['get', 'deployments']).stderr).toContain('the server doesn');
    const { states, ask } = exported(exportCommands('Gardener'), server.kubeconfig());
    expect(states).toMatchObject({ ...UNSERVED, Pod: 'read', RoleBinding: 'read', Seed: 'read', Shoot: 'read' });
    const mayDelete = ({ seeds }) => seeds.map((each) => [each.name, each.mayDelete, each.blockedBy]);
    const live = JSON.parse(grantmap(['seeds', '-o', 'json', '--kubeconfig', server.kubeconfig()]).stdout);
    expect(mayDelete(ask('seeds'))).toEqual(mayDelete(live));
    expect(JSON.stringify(mayDelete(live))).toMatch(/operator.*first/);
  });

  test('a kind of which the garden has none is known to be empty', async () => {
    await server.request('DELETE', '/apis/operations.gardener.cloud/v1alpha1/namespaces/garden/bastions/one');
    const { states } = exported(exportCommands('Gardener'), server.kubeconfig());
    expect(states).toMatchObject({ Bastion: 'read', Gardenlet: 'read', SecretBinding: 'read', BackupEntry: 'read' });
  });

  test('a project member gets the project', () => {
    const { states, items } = exported(exportCommands('Gardener', 'garden-dev'), server.kubeconfig('partial'));
    expect(states).toMatchObject({ ...UNSERVED, Shoot: 'in garden-dev', Pod: 'in garden-dev', Seed: 'missing' });
    expect(items.map(({ kind }) => kind).sort()).toEqual(['Namespace', 'ServiceAccount', 'Shoot']);
  });
});
