import { describe, expect, test } from 'vitest';
import { readPolicy } from '../../sources/policy';
import { contextOf, readObjects, readWhole } from '../../testing/contexts';
import {
  account,
  binding,
  ENFORCE,
  EVERYTHING,
  grant,
  namespace,
  object,
  project,
  RBAC,
  role,
  rule,
  scc,
  spell,
  useScc,
  workload,
} from '../../testing/objects';
import { policy as admissionPolicy, checks, policyBinding } from '../../testing/policies';
import { findings } from '../findings/findings';
import { paths } from '../paths/paths';
import { review } from '../review/review';
import { changes } from './changes';

const comparing = (read) => async (base, added, policy) =>
  contextOf(await read([base, added]), {}, { baseline: await read([base]), policy });
const [live, manifests] = [comparing(readWhole), comparing(readObjects)];

/** The gravest severity at which the gate fails, which must be the same for both commands. */
function verdictOf(context) {
  const gates = ['critical', 'high', 'medium'].map((least) => [least, changes(context).gate(least)]);
  for (const [least, gate] of gates) expect(findings(context, {}).gate(least)).toEqual(gate);
  return gates.find(([, { failing }]) => failing)?.[0] ?? (gates[1][1].lost.length ? 'undecided' : 'passes');
}

const group = (name, users) => object('user.openshift.io/v1', 'Group', name, { users });
const LOOSE = { allowPrivilegedContainer: true };
const ANY_UID = { runAsUser: { type: 'RunAsAny' } };

describe('on OpenShift', () => {
  const BASE = [
    project('shop'),
    account('shop/web'),
    role('cluster-admin', [EVERYTHING]),
    scc('loose', LOOSE),
    scc('any', ANY_UID),
    scc('strict'),
    scc('idle'),
    grant('strict', [useScc('strict')], '@system:authenticated'),
    grant('shop/dev', [rule('create', 'pods')], 'dev'),
  ];
  const runLevel = (value) => project('shop', { 'openshift.io/run-level': value });

  test.each([
    ['everyone in a privileged SCC', scc('loose', { ...LOOSE, groups: ['system:authenticated'] }), 'critical'],
    ['a user in a privileged SCC', scc('loose', { ...LOOSE, users: ['ann'] }), 'high'],
    ['an account in a baseline SCC', scc('any', { ...ANY_UID, users: ['system:serviceaccount:shop:web'] }), 'high'],
    ['a user in an SCC that everyone has', scc('strict', { users: ['ann'] }), 'passes'],
    ['an SCC in use gets host networking', scc('strict', { allowHostNetwork: true }), 'critical'],
    ['an SCC in use gets a volume type', scc('strict', { volumes: ['projected', 'secret', 'emptyDir'] }), 'high'],
    ['an SCC in use is tightened', scc('strict', { readOnlyRootFilesystem: true }), 'passes'],
    ['an SCC that nobody may use is loosened', scc('idle', LOOSE), 'passes'],
    ['run level 1', runLevel('1'), 'high'],
    ['an empty run level', runLevel(''), 'passes'],
  ])('%s', async (_, added, expected) => expect(verdictOf(await live(BASE, added))).toBe(expected));

  test.each([[scc('loose', { ...LOOSE, users: ['dev'] })], [scc('strict', LOOSE)], [runLevel('0')]])(
    '%# shows in Paths and the review',
    async (added) => {
      const context = await live(BASE, added);
      const reaching = (side) =>
        paths(side, { goal: 'scc' })
          .json()
          .subjects.map(({ subject }) => spell(subject));
      expect([
        reaching({ ...context, cluster: context.baseline }).includes('dev'),
        reaching(context).includes('dev'),
      ]).toEqual([false, true]);
      expect(
        JSON.stringify(
          review(context, {})
            .json()
            .people.find(({ name }) => name === 'dev').gained,
        ),
      ).toContain('privileged-scc');
    },
  );
});

describe('an SCC with a user', () => {
  const BASE = [project('shop'), account('shop/web'), scc('strict')];
  const own = (name, fields) => scc(name, { ...ANY_UID, users: ['ann'], ...fields });
  const changed = async (before, after, options, policy) =>
    contextOf(await readWhole([BASE, after]), options, { baseline: await readWhole([BASE, before]), policy });

  test('may be renamed, unless it is loosened too', async () =>
    expect([verdictOf(await changed(own('a'), own('b'))), verdictOf(await changed(own('a'), own('b', LOOSE)))]).toEqual(
      ['passes', 'high'],
    ));

  test.each([false, true])('stays accepted until it is privileged; names hidden: %s', async (hideNames) => {
    const accepted = changes(await changed([], own('a')))
      .json()
      .findings.map(({ id }) => ({ id, reason: 'r', owner: 'o', expires: '2099-01-01' }));
    const verdict = async (after) =>
      verdictOf(await changed([], after, { hideNames }, { name: 'p', rules: [], accepted }));
    expect([await verdict(own('a')), await verdict(own('a', LOOSE))]).toEqual(['passes', 'high']);
  });
});

describe('with manifests alone', () => {
  const BASE = [namespace('shop'), account('shop/web')];
  const bound = (name, subject = 'shop/web') => binding('shop/b', name, [subject]);

  test.each([
    [bound('system:openshift:scc:privileged'), 'high'],
    [bound('system:openshift:scc:anyuid'), 'high'],
    [bound('system:openshift:scc:restricted-v2'), 'passes'],
    [bound('basic-user'), 'passes'],
    [bound('view'), 'passes'],
    [bound('edit'), 'high'],
    [bound('shop/view'), 'undecided'],
    [bound('somebody-elses'), 'undecided'],
    [binding('b', 'system:auth-delegator', ['shop/web']), 'passes'],
    [binding('b', 'sudoer', ['ann']), 'critical'],
    [grant('shop/r', [useScc('somebody-elses')], 'shop/web'), 'undecided'],
    [
      [bound('view'), role('part', [rule('get', 'secrets')], { labels: { [`${RBAC}/aggregate-to-view`]: 'true' } })],
      'high',
    ],
    [scc('restricted-v2', LOOSE), 'high'],
    [role('system:discovery', [rule('get', 'secrets')]), 'critical'],
    [role('system:discovery', [{ verbs: ['get'], nonResourceURLs: ['/api'] }]), 'passes'],
    [role('part', [rule('get', 'secrets')], { labels: { [`${RBAC}/aggregate-to-cluster-reader`]: 'true' } }), 'high'],
    [object('project.openshift.io/v1', 'Project', 'new', {}, { labels: { 'openshift.io/run-level': '0' } }), 'high'],
    [group('cluster-admins', ['ann']), 'high'],
    [namespace('shop', { 'openshift.io/run-level': '1' }), 'high'],
  ])('%#', async (added, expected) => expect(verdictOf(await manifests(BASE, added))).toBe(expected));

  test('the answer says what is assumed, and paths follow it', async () => {
    const context = await manifests(BASE, bound('system:openshift:scc:privileged'));
    expect(changes(context).pullRequest('high')).toMatch(/assumed/);
    expect(
      paths(context, { goal: 'scc' })
        .json()
        .subjects.map(({ subject }) => spell(subject)),
    ).toContain('shop/web');
  });

  test.each([
    [binding('b', 'cluster-admin', ['@ops']), 'critical'],
    [binding('shop/b', 'admin', ['@ops']), 'high'],
    [binding('shop/b', 'view', ['@ops']), 'passes'],
    [binding('shop/b', 'somebody-elses', ['@ops']), 'undecided'],
    [[], 'medium'],
  ])('a new member of a Group: %#', async (held, expected) =>
    expect(verdictOf(await manifests([BASE, held, group('ops', ['ann'])], group('ops', ['ann', 'bob'])))).toBe(
      expected,
    ),
  );
});

describe('sensitive rights', () => {
  const BASE = [
    namespace('shop', { [ENFORCE]: 'restricted' }),
    namespace('kube-system'),
    role('cluster-admin', [EVERYTHING]),
  ];
  const ADMISSION = 'admissionregistration.k8s.io';

  test.each([
    ['r', rule('update', 'mutatingwebhookconfigurations', ADMISSION), 'high'],
    ['r', rule('patch', 'validatingwebhookconfigurations', ADMISSION, ['one']), 'high'],
    ['r', rule('delete', 'validatingadmissionpolicybindings', ADMISSION), 'high'],
    ['r', rule('get list watch', 'validatingadmissionpolicies', ADMISSION), 'passes'],
    ['shop/r', rule('update', 'mutatingwebhookconfigurations', ADMISSION), 'passes'],
    ['kube-system/r', rule('patch', 'configmaps', '', ['aws-auth']), 'high'],
    ['kube-system/r', rule('patch', 'configmaps', '', ['coredns']), 'passes'],
    ['shop/r', rule('patch', 'configmaps', '', ['aws-auth']), 'passes'],
    ['r', rule('create', 'machineconfigs', 'machineconfiguration.openshift.io'), 'high'],
    ['shop/r', rule('create', 'builds/custom', 'build.openshift.io'), 'high'],
    ['shop/r', rule('create', 'shoots/adminkubeconfig', 'core.gardener.cloud'), 'high'],
    ['r', rule('create', 'apiservices', 'apiregistration.k8s.io'), 'high'],
    ['r', rule('update', 'customresourcedefinitions', 'apiextensions.k8s.io'), 'high'],
    ['shop/r', rule('create', 'helmreleases', 'helm.toolkit.fluxcd.io'), 'high'],
    ['shop/r', rule('create', 'taskruns', 'tekton.dev'), 'high'],
    ['r', rule('delete', 'namespaces'), 'medium'],
    ['r', rule('delete', 'nodes'), 'medium'],
    ['r', rule('delete', 'projects', 'project.openshift.io'), 'medium'],
    ['r', rule('create', 'oauthaccesstokens', 'oauth.openshift.io'), 'high'],
    ['r', rule('deletecollection', 'persistentvolumes'), 'medium'],
    ['r', rule('impersonate', 'groups'), 'critical'],
    ['r', rule('impersonate', 'groups', '', ['system:masters']), 'critical'],
    ['r', rule('impersonate', 'groups', '', ['readers']), 'medium'],
  ])('%s %j', async (path, one, expected) =>
    expect(verdictOf(await live(BASE, grant(path, [one], 'ann')))).toBe(expected),
  );

  test('a policy file adds a row, which may lead to an account', async () => {
    const text =
      'version: 1\nsensitive: [{name: runner, verbs: [create], resources: [runs.ci.example.com], leadsTo: ServiceAccount/ci/runner}]';
    const policy = readPolicy('policy.yaml', new TextEncoder().encode(text));
    const base = [BASE, account('ci/runner'), binding('runner', 'cluster-admin', ['ci/runner'])];
    const added = grant('shop/r', [rule('create', 'runs', 'ci.example.com')], 'ann');
    expect(verdictOf(await live(base, added))).toBe('passes');
    const context = await live(base, added, policy);
    expect(verdictOf(context)).toBe('high');
    for (const hideNames of [false, true])
      expect(paths(contextOf(context.cluster.snapshot, { hideNames }, { policy }), {}).caption.title).toMatch(
        /1 more can become/,
      );
  });

  test.each([
    [rule('create', 'selfsubjectaccessreviews', 'authorization.k8s.io'), 'low'],
    [rule('create', 'tokenreviews', 'authentication.k8s.io'), 'medium'],
    [rule('*', 'oauthclients', 'oauth.openshift.io'), 'high'],
    [rule('*', 'reviews', 'shop.example.com'), 'high'],
    [rule('list', 'oauthaccesstokens', 'oauth.openshift.io'), 'high'],
    [{ verbs: ['get'], nonResourceURLs: ['/healthz'] }, 'low'],
    [{ verbs: ['get'], nonResourceURLs: ['/debug/*'] }, 'high'],
    [rule('get', 'secrets'), 'critical'],
  ])('anonymous callers may %j', async (one, expected) => {
    const found = findings(contextOf(await readWhole(grant('r', [one], '@system:unauthenticated'))), {}).json()
      .findings;
    expect(found.find(({ check }) => check === 'anonymous-access').severity).toBe(expected);
  });
});

test('a new policy that refuses the next pods, or may, is not “no changes”', async () => {
  const base = [namespace('shop'), account('shop/default'), workload('Deployment', 'shop/web')];
  const titleWith = async (expression) =>
    changes(await live(base, [admissionPolicy({ validations: checks(expression) }), policyBinding()])).caption.title;
  expect(await titleWith('object.metadata.name.endsWith("a")')).toContain('the pods of 1 workload may be refused');
  expect(await titleWith('1 > 2')).toContain('the pods of 1 workload would be refused');
  expect(await titleWith('1 < 2')).not.toContain('refused');
});
