import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { exportCommands } from '../../src/model/exportCommands';
import { grant, list, namespace, rule } from '../../src/testing/objects';
import { checks, hook, policy, policyBinding, webhooks } from '../../src/testing/policies';
import { lacksKubernetes } from '../support/available';
import { grantmap, run, scratchFile, scratchFolder } from '../support/processes';
import { borrowApiServer } from '../support/usedServers';

/** They match a resource that no server has, so no webhook is ever called. */
const IDLE = { rules: [{ ...hook().rules[0], resources: ['nothings'] }] };
const both = [hook(IDLE), hook({ ...IDLE, name: 'b.example.com' })];
const STORED = [policy(), policyBinding(), webhooks(both), webhooks(both, 'Mutating')];

const fileOf = (objects) => scratchFile('objects.json', JSON.stringify(list(objects)));

describe.skipIf(lacksKubernetes())('admission policies on a real server', () => {
  let server;
  beforeAll(async () => {
    server = await borrowApiServer();
    expect(server.kubectl(['apply', '-f', fileOf(STORED)]).status).toBe(0);
    const before = rule('list watch', '*', '');
    await server.apply(
      grant('older', [{ ...before, apiGroups: ['', 'apps', 'batch', 'rbac.authorization.k8s.io'] }], 'viewer'),
    );
  });
  afterAll(() => server.stop());
  const live = (words, user) => grantmap([...words, '--kubeconfig', server.kubeconfig(user)]);
  const diff = (words, user) => {
    const { status, stdout } = live(['diff', ...words, '--fail-on', 'medium', '-o', 'json'], user);
    const { risks, gaps } = JSON.parse(stdout);
    return [status, ...risks.map(({ evidence }) => evidence), ...gaps.map(({ kind }) => kind)];
  };

  test('the server’s defaults are no change, and an export is the live read', () => {
    expect(diff(['--apply', fileOf(STORED)])).toEqual([0]);
    const cwd = scratchFolder();
    run('sh', ['-ec', exportCommands('Kubernetes').join('\n')], { cwd, env: { KUBECONFIG: server.kubeconfig() } });
    const guards = ({ stdout }) => JSON.parse(stdout).items.filter(({ metadata }) => metadata.name === 'guard');
    expect(guards(live(['snapshot']))).toHaveLength(4);
    expect(guards(grantmap(['snapshot', '-f', cwd]))).toEqual(guards(live(['snapshot'])));
  });

  test('a role that may not list them leaves undecided only a change to one', () => {
    expect(diff(['--apply', fileOf([namespace('new')])], 'viewer')).toEqual([0]);
    expect(live(['diff', '--apply', fileOf([policy()]), '--fail-on', 'medium'], 'viewer').status).toBe(2);
  });

  test('a removal fails the gate, and a tightening passes', () => {
    expect(diff(['--without', 'ValidatingAdmissionPolicyBinding/guard'])).toEqual([1, 'It is removed.']);
    expect(diff(['--apply', fileOf([policy({ validations: checks('1 < 2', 'true') })])])).toEqual([0]);
  });

  test('a what-if foretells what kubectl apply does', () => {
    const baseline = scratchFile('before.json', live(['snapshot']).stdout);
    const change = fileOf([
      policyBinding({ validationActions: ['Audit'] }),
      webhooks([hook(IDLE)]),
      webhooks([hook({ ...IDLE, failurePolicy: 'Ignore' }), both[1]], 'Mutating'),
    ]);
    const foretold = diff(['--apply', change]);
    expect(server.kubectl(['apply', '-f', change]).status).toBe(0);
    expect([foretold.length, diff(['--baseline', baseline])]).toEqual([4, foretold]);
  });
});
