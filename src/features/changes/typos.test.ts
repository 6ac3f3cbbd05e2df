import { expect, test } from 'vitest';
import { contextOf, readObjects, readWhole } from '../../testing/contexts';
import { account, binding, EVERYTHING, namespace, object, podSpec, role, rule, workload } from '../../testing/objects';
import { changes } from './changes';

const CLUSTER = [
  role('cluster-admin', [EVERYTHING]),
  role('view', [rule('get', 'pods')]),
  binding('stale', 'gone', ['x']),
];
const OOPS = binding('oops', 'cluster-admin', ['@system:authenticated']);
const { subjects, ...withoutSubjects } = OOPS;

async function applying(manifest, unread = []) {
  const manifests = await readObjects([manifest, account('default/x'), namespace('a')]);
  const answer = changes(contextOf(await readWhole(CLUSTER, unread), {}, { manifests }));
  const { warnings, notices } = answer.json();
  return { title: answer.caption.title, warnings, notices: notices.map(({ message }) => message) };
}

test.each([
  [{ ...OOPS, kind: 'ClusterRolebinding' }, '“ClusterRolebinding”, most likely for ClusterRoleBinding'],
  [{ ...OOPS, kind: 'ClusterRoleBindng' }, '“ClusterRoleBindng”, most likely for ClusterRoleBinding'],
  [{ ...OOPS, apiVersion: 'rbac.authorisation.k8s.io/v1' }, 'most likely for rbac.authorization.k8s.io/v1'],
  [{ ...withoutSubjects, subject: subjects }, '“subject”, most likely for subjects'],
  [
    role('view', [{ ...rule('get', 'secrets'), resourceName: ['one'] }]),
    '“resourceName”, most likely for resourceNames',
  ],
  [{ ...OOPS, apiVersion: 'rbac/v1' }, 'most likely for rbac.authorization.k8s.io/v1'],
  [role('view', undefined, {}, { Rules: [EVERYTHING] }), '“Rules”, most likely for rules'],
])('a typo makes a what-if unknown, and the likely word is named: %#', async (manifest, likely) => {
  const { title, notices } = await applying(manifest);
  expect([title, notices]).toEqual([
    expect.stringContaining('could not be checked'),
    [expect.stringContaining(likely)],
  ]);
});

test.each([
  [object('apps/v1', 'Deploymnet', 'a/b'), '“Deploymnet”, most likely for Deployment'],
  [workload('Deployment', 'a/b', podSpec({ hostNetwrk: true })), '“hostNetwrk”, most likely for hostNetwork'],
])('a typo in a workload is named: %#', async (manifest, likely) =>
  expect((await applying(manifest)).notices).toEqual([expect.stringContaining(likely)]),
);

test.each([
  object('v1', 'Node', 'n'),
  object('iam.example/v1', 'Rolebinding', 'a/b'),
  object('batch.volcano.sh/v1alpha1', 'Job', 'a/b'),
  withoutSubjects,
  CLUSTER[2],
])('a $kind of $apiVersion is no typo', async (manifest) => {
  expect(await applying(manifest)).toMatchObject({ title: 'No permission changes', warnings: [] });
  expect((await applying(manifest)).notices.filter((message) => !message.startsWith('Skipped'))).toEqual([]);
});

test.each([
  [binding('oops', 'cluster-admn', ['x']), /cluster-admn, which does not exist.* mean ClusterRole cluster-admin\?$/],
  [binding('a/oops', 'a/view', ['x']), /names Role a\/view, which does not exist.* mean ClusterRole view\?$/],
  [binding('oops', 'auditors', ['x']), /auditors, which does not exist, so it grants nothing yet\.$/],
])('a new binding to a role that does not exist gets a warning: %#', async (manifest, text) => {
  expect((await applying(manifest)).warnings).toEqual([expect.stringMatching(text)]);
});

test('a role that was not read is unknown, not missing', async () => {
  expect(await applying(binding('oops', 'cluster-admn', ['x']), ['ClusterRole'])).toMatchObject({
    title: 'Permissions may change for User x',
    warnings: [],
  });
});
