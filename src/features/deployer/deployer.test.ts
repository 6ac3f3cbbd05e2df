import { loadAll } from 'js-yaml';
import { describe, expect, test } from 'vitest';
import { readFiles, textInput } from '../../sources/files/readFiles';
import { readWorkspace } from '../../sources/savedWorkspace';
import { writeWorkspace } from '../../sources/snapshotFormat';
import { contextOf, KEY, NOW, readWhole } from '../../testing/contexts';
import {
  account,
  binding,
  ENFORCE,
  EVERYTHING,
  grant,
  namespace,
  object,
  RBAC,
  role,
  rule,
  workload,
} from '../../testing/objects';
import { verdictsOf, writtenOut } from '../../testing/questions';
import { shownWorkspace } from '../../workspace/createContext';
import { canI } from '../access/canI';
import { changes } from '../changes/changes';
import { deployerRefusals, deployerRole } from './deployer';

const AS = 'system:serviceaccount:ci:deployer';
const BASE = [namespace('ci'), namespace('shop'), account('ci/deployer')];
const WRITES_RBAC = rule('get create patch', 'roles rolebindings clusterroles clusterrolebindings', RBAC);

const read = (documents) =>
  readFiles(
    [
      textInput(
        'app.json',
        documents
          .flat()
          .map((each) => JSON.stringify(each))
          .join('\n'),
      ),
    ],
    { now: NOW, isWhatIf: true },
  );
const trying = async (documents, objects = [], { unread, options } = {}) =>
  contextOf(await readWhole([BASE, objects], unread), options, { manifests: await read(documents) });

const roleFor = (context, params) => deployerRole(context, { as: AS, ...params });
const linesOf = (answer) =>
  answer
    .json()
    .items.flatMap(({ kind, metadata, rules = [] }) =>
      rules.map(({ verbs, resources, resourceNames, nonResourceURLs }) =>
        [metadata.namespace ?? kind, verbs, resources ?? nonResourceURLs, resourceNames].filter(Boolean).join(' '),
      ),
    );
const warningsOf = (answer) => answer.json().warnings.join('\n');
function predicted(context, params) {
  const { refused, mayBeRefused } = changes(context, { as: AS, ...params }).json();
  return [refused, mayBeRefused].map((all) => all.map(({ object: { name }, stage }) => `${name} ${stage}`));
}

const configMap = (path) => object('v1', 'ConfigMap', path);

describe('the role', () => {
  test('covers kinds that are not read, by name wherever a request carries one', async () => {
    const context = await trying([
      configMap('shop/a'),
      object('v1', 'Secret', 'shop/a', { data: { key: 'c2VjcmV0' } }),
    ]);
    expect(linesOf(roleFor(context))).toEqual([
      'shop get,patch configmaps,secrets a',
      'shop create configmaps,secrets',
    ]);
    expect(linesOf(roleFor(context, { tool: 'server-side' }))).toEqual(['shop create,patch configmaps,secrets a']);
    expect(JSON.stringify(context.whatIf.manifests)).not.toContain('c2VjcmV0');
  });

  test('stands alone, unless only what is missing is asked for', async () => {
    const context = await trying(
      [configMap('shop/a')],
      grant('shop/old', [rule('get create', 'configmaps')], 'ci/deployer'),
    );
    expect(linesOf(roleFor(context))).toHaveLength(2);
    expect(roleFor(context).yaml).toContain('keeps 1 other binding (RoleBinding shop/old)');
    expect(linesOf(roleFor(context, { missing: '1' }))).toEqual(['shop patch configmaps a']);
  });

  test('makes a new namespace as the manifests have it', async () => {
    const fresh = namespace('fresh', { [ENFORCE]: 'restricted' }, { 'openshift.io/node-selector': 'apps=' });
    const answer = roleFor(await trying([fresh, configMap('fresh/a')]));
    expect(loadAll(answer.yaml)[0]).toEqual(fresh);
    expect(linesOf(answer).filter((line) => line.includes('namespaces'))).toEqual([
      'ClusterRole get,patch namespaces fresh',
    ]);
  });

  test('is everything for an aggregationRule, and says so', async () => {
    const whole = role('whole', [], {}, { aggregationRule: { clusterRoleSelectors: [{ matchLabels: { a: 'b' } }] } });
    const context = await trying([whole]);
    expect(linesOf(roleFor(context))).toEqual(['ClusterRole * *']);
    expect([roleFor(context).json().leadsToAdmin, warningsOf(roleFor(context))]).toEqual([
      true,
      expect.stringContaining('cluster-admin'),
    ]);
  });

  test('leads to cluster-admin through an account of the cluster, but not through the deployer’s other bindings', async () => {
    const web = [workload('Deployment', 'shop/web')];
    const leads = async (objects, unread) => roleFor(await trying(web, objects, { unread })).json().leadsToAdmin;
    expect(await leads([account('shop/root'), grant('root', [EVERYTHING], 'shop/root')])).toBe(true);
    expect(await leads(grant('root', [EVERYTHING], 'ci/deployer'))).toBe(false);
    expect(await leads([], ['ClusterRoleBinding'])).toBeNull();
  });

  test('warns where it leads to root on a node', async () => {
    const textIn = async (level) =>
      roleFor(await trying([workload('Deployment', 'apps/web')], [namespace('apps', { [ENFORCE]: level })]));
    expect(warningsOf(await textIn('privileged'))).toContain('This role leads to root on a node');
    expect((await textIn('restricted')).yaml).toContain('This role has no path to cluster-admin');
  });

  test('warns where Helm would put objects into another namespace than they were opened into', async () => {
    const context = await trying([object('v1', 'ServiceAccount', 'web')]);
    const warnings = (release) => warningsOf(roleFor(context, { tool: 'helm', release }));
    expect(warnings('shop')).toContain('but Helm puts them into shop');
    expect(warnings('default')).not.toContain('but Helm');
  });

  test('says where a bound role is missing or was not read', async () => {
    const bound = [binding('shop/b', 'elsewhere', ['ann'])];
    expect(warningsOf(roleFor(await trying(bound)))).toContain(
      'neither the cluster nor the manifests have ClusterRole elsewhere',
    );
    const context = await trying(bound, [], { unread: ['ClusterRole'] });
    expect(warningsOf(roleFor(context))).toMatch(/^Incomplete: .*ClusterRole elsewhere/);
    expect(linesOf(roleFor(context, { bind: '1' }))).toContain('shop bind clusterroles elsewhere');
    expect(warningsOf(roleFor(context, { bind: '1' }))).not.toContain('Incomplete');
  });

  test('takes a custom kind from its definition, and otherwise says that it guesses', async () => {
    const mouse = object('zoo.example/v1', 'Mouse', 'shop/a');
    const spec = { group: 'zoo.example', scope: 'Cluster', names: { kind: 'Mouse', plural: 'mice' } };
    const defined = roleFor(
      await trying([
        object('apiextensions.k8s.io/v1', 'CustomResourceDefinition', 'mice.zoo.example', { spec }),
        mouse,
      ]),
    );
    expect(linesOf(defined)).toContain('ClusterRole create mice');
    expect(warningsOf(defined)).toContain('apply the CustomResourceDefinitions before Mouse a');
    expect(warningsOf(roleFor(await trying([mouse])))).toContain('guesses Mouse as the namespaced mouses.zoo.example');
  });

  test('lets a generateName be created, which kubectl apply does not do', async () => {
    const job = { ...workload('Job', 'shop/x'), metadata: { namespace: 'shop', generateName: 'migrate-' } };
    const context = await trying([job], grant('root', [EVERYTHING], 'ci/deployer'));
    expect(linesOf(roleFor(context))).toEqual(['shop create jobs']);
    expect(predicted(context)).toEqual([['migrate- manifest'], []]);
  });

  test('has Helm’s Secrets in the namespace of the release, and never prunes a namespace', async () => {
    const context = await trying([namespace('shop'), configMap('shop/a')]);
    expect(linesOf(roleFor(context, { tool: 'helm', release: 'ci' }))).toContain(
      'ci create,delete,get,list,update secrets',
    );
    expect(linesOf(roleFor(context, { prune: '1' })).filter((line) => line.includes('delete'))).toEqual([
      'shop delete,list configmaps',
    ]);
  });

  test('gets no wildcard and no further line from a stranger’s words', async () => {
    const name = 'a\n---\nkind: ClusterRoleBinding # *';
    const odd = [object('*/v1', 'Secret', 'shop/a'), object('v1', 'Pods/exec', 'shop/a'), object('v1', '*', 'shop/a')];
    const answer = roleFor(await trying([...odd, { ...configMap('shop/a'), metadata: { name, namespace: 'shop' } }]));
    expect(loadAll(answer.yaml)).toEqual(JSON.parse(JSON.stringify(answer.json().items)));
    expect(linesOf(answer)).toEqual([`shop get,patch configmaps ${name}`, 'shop create configmaps']);
    expect(warningsOf(answer)).toContain('No API server takes');
  });
});

describe('refusals', () => {
  test('follow the order of the manifests, and the rights that they give the deployer on the way', async () => {
    const [reader, bound] = grant('shop/reader', [rule('get', 'pods')], 'ann');
    const holding = grant('deploy', [WRITES_RBAC, rule('get', 'pods')], 'ci/deployer');
    expect(predicted(await trying([reader, bound], holding))).toEqual([[], []]);
    expect(predicted(await trying([bound, reader], holding))).toEqual([['reader order'], []]);
    const losing = [role('deploy', [WRITES_RBAC]), reader];
    expect(predicted(await trying(losing, holding))).toEqual([['reader escalation'], []]);
  });

  test('are unknown where it matters whether an object exists, or what an unread role holds', async () => {
    const creates = grant('shop/r', [rule('get create', 'configmaps')], 'ci/deployer');
    expect(predicted(await trying([configMap('shop/a')], creates))).toEqual([[], ['a authorization']]);
    expect(predicted(await trying([account('shop/a')], creates))).toEqual([['a authorization'], []]);
    expect(predicted(await trying([account('shop/a')], creates, { unread: ['Role'] }))).toEqual([
      [],
      ['a authorization'],
    ]);
  });

  test('hide nothing that the manifests grant from a reviewer', async () => {
    const answer = changes(await trying(grant('root', [EVERYTHING], 'ann')), { as: AS });
    expect(answer.json().subjects.map(({ subject }) => subject.name)).toEqual(['ann']);
    expect(answer.pullRequest()).toContain('cannot apply any of the 2 objects');
  });
});

test('can-i names the limit on writing roles and bindings, where there is one', async () => {
  const reasons = async (resource, ...rules) =>
    canI(contextOf(await readWhole(grant('r', [WRITES_RBAC, ...rules], 'ann'))), {
      verb: 'create',
      resource,
      namespace: 'shop',
      as: 'ann',
    })
      .reasons.slice(1)
      .join();
  expect(await reasons('roles')).toContain('only permissions that it holds itself in shop');
  expect(await reasons('roles', rule('escalate', 'roles', RBAC, ['one']))).toContain('escalate');
  expect(await reasons('roles', rule('escalate', 'roles', RBAC))).toBe('');
  expect(await reasons('rolebindings', rule('bind', 'clusterroles', RBAC, ['view']))).toContain(
    'and ClusterRole view.',
  );
  expect(await reasons('rolebindings', rule('bind', 'clusterroles roles', RBAC))).toBe('');
});

test('hiding names leaves none and changes no answer, and a saved what-if gives the same role', async () => {
  const spec = { group: 'qzx.example', scope: 'Namespaced', names: { kind: 'Qzx', plural: 'qzxen' } };
  const documents = [
    namespace('qzx', { qzx: 'qzx' }, { qzx: 'qzx' }),
    object('apiextensions.k8s.io/v1', 'CustomResourceDefinition', 'qzxen.qzx.example', { spec }),
    object('qzx.example/v1', 'Qzx', 'qzx/qzx-a'),
    object('other.qzx.example/v1qzx', 'QzxThing', 'qzx/qzx-b'),
    object('route.openshift.io/v1', 'Route', 'qzx/qzx-c', { spec: { host: 'qzx.example' } }),
    grant('qzx/qzx-d', [rule('get', 'secrets', '', ['qzx'])], 'qzx-ann').reverse(),
  ];
  const own = grant('qzx-r', [WRITES_RBAC, rule('get create', 'namespaces')], 'qzx-bob');
  const [real, hidden] = [await trying(documents, own), await trying(documents, own, { options: { hideNames: true } })];
  const params = { as: 'qzx-bob', prune: '1' };
  const [shown, expected] = [hidden, real].map((context) => writtenOut(deployerRefusals(context, params)));
  expect(JSON.stringify([shown, writtenOut(deployerRole(hidden, params))])).not.toMatch(/qzx/i);
  expect(verdictsOf(shown, hidden.hiding.standIns)).toEqual(verdictsOf(expected));
  const amount = (context) => linesOf(deployerRole(context, params)).length;
  expect(amount(hidden)).toBe(amount(real));

  const workspace = { current: await readWhole([BASE, own]), whatIf: [{ manifests: await read(documents) }] };
  expect(writeWorkspace(shownWorkspace(workspace, { hideNames: true }, KEY))).not.toMatch(/qzx/i);
  const { current, whatIf } = await readWorkspace(writeWorkspace(workspace), NOW);
  expect(deployerRole(contextOf(current, {}, { whatIf }), params).yaml).toBe(deployerRole(real, params).yaml);
});
