import { readFileSync } from 'node:fs';
import { dump } from 'js-yaml';
import { describe, expect, test } from 'vitest';
import { canI } from '../../src/features/access/canI';
import { whoCan } from '../../src/features/access/whoCan';
import { findings } from '../../src/features/findings/findings';
import { cuts } from '../../src/features/paths/cuts';
import { paths } from '../../src/features/paths/paths';
import { review } from '../../src/features/review/review';
import { clusterInfo } from '../../src/features/sources/clusterInfo';
import { readFiles, textInput } from '../../src/sources/files/readFiles';
import { writeSnapshot } from '../../src/sources/snapshotFormat';
import { contextOf, NOW, readObjects } from '../../src/testing/contexts';
import { spell } from '../../src/testing/objects';
import { verdictsOf, wholeAnswer, writtenOut } from '../../src/testing/questions';
import { lacksShared, shared } from '../support/available';
import { readShared, sharedContext } from '../support/shared';

const ADDONS = 'cases/addons/addons-cluster.json';
const WHOLE = [ADDONS, 'conformance/openshift/stock/snapshot.json', 'conformance/gardener/small/garden.json'];
const addons = () => JSON.parse(readFileSync(shared(ADDONS), 'utf8'));
const holders = (...question) =>
  whoCan(...question)
    .json()
    .subjects.map(({ subject }) => spell(subject));

describe.skipIf(lacksShared())('real input at the edges of what is known', () => {
  test.each([
    ...WHOLE,
    'conformance/rbac/snapshot.json',
    'conformance/openshift/random/snapshot.json',
    'cases/audit/cluster.json',
    'cases/history/upgraded-cluster/fresh-1.34.json',
  ])('%s is taken for a whole cluster', async (path) =>
    expect(clusterInfo(await sharedContext(path)).scope).toEqual({ inferred: undefined, isSample: false }),
  );

  test('one namespace of the add-on cluster is not', async () => {
    const context = contextOf(
      await readObjects(addons().items.filter(({ metadata }) => (metadata.namespace ?? 'argocd') === 'argocd')),
    );
    const question = {
      as: 'system:serviceaccount:cert-manager:cert-manager-webhook',
      verb: 'create',
      resource: 'secrets',
      namespace: 'cert-manager',
    };
    expect([canI(await sharedContext(ADDONS), question).outcome, canI(context, question).outcome]).toEqual([
      'yes',
      'unknown',
    ]);
    expect(
      findings(context)
        .json()
        .findings.filter(({ check }) => check === 'missing-account'),
    ).toEqual([]);
  });

  test('its YAML export is refused when it is cut', async () => {
    const text = dump(addons(), { sortKeys: true, noArrayIndent: true });
    const read = (length) => readFiles([textInput('cluster.yaml', text.slice(0, length))], { now: NOW });
    expect(holders(contextOf(await read(undefined)), {})).toHaveLength(33);
    for (const length of [text.indexOf('\n- ', text.length / 2), text.length >> 2, text.lastIndexOf('kind: List') + 8])
      await expect(read(length)).rejects.toThrow('is cut off');
  });

  test('argocd-notifications-controller may list every Secret of its namespace, and get one', async () => {
    const { grants } = whoCan(await sharedContext(ADDONS))
      .json()
      .limited.find(({ subject }) => subject.name === 'argocd-notifications-controller');
    expect(grants.map(({ verbs, limit }) => [String(verbs), limit]).sort()).toEqual([
      ['get', 'only in argocd, only argocd-notifications-secret'],
      ['list,watch', 'only in argocd'],
    ]);
  });

  test('upstream 14: a must-gather holds a sample', async () => {
    const context = await sharedContext('cases/upstream/14-must-gather/must-gather.local.1');
    expect(canI(context, { as: 'alice', verb: 'get', resource: 'secrets', namespace: 'shop' }).outcome).toBe('unknown');
    expect([paths(context).caption.title, findings(context).caption.title]).toEqual([
      'Finding who can become cluster-admin needs the ClusterRoleBindings',
      'Not everything could be checked; the rest has no findings',
    ]);
  });

  test('the people of one namespace’s export are the least that there are', async () => {
    const { title } = review(await sharedContext('cases/exports/two-namespaces/shop.json'), {}).caption;
    expect(title).toBe('At least 2 people and 1 group have sensitive access');
  });

  test('upstream 07: OAuth logins, groups and projects on OpenShift', async () => {
    const context = await sharedContext(
      'cases/upstream/openshift-base.yaml',
      'cases/upstream/07-openshift-identities.yaml',
    );
    expect(canI(context, { as: 'alice', verb: 'get', resource: 'secrets', namespace: 'team' }).outcome).toBe('yes');
    expect(holders(context, { verb: 'update', resource: 'groups' })).toContain('gus');
    expect(canI(context, { as: 'pat', verb: 'delete', resource: 'projects/team', namespace: 'team' }).outcome).toBe(
      'yes',
    );
  });

  test('upstream 21: an annotation does not make a binding the platform’s', async () => {
    expect(cuts(await sharedContext('cases/upstream/21-autoupdate-false.yaml')).json().cuts).toMatchObject([
      { binding: { name: 'vendor' } },
    ]);
  });

  test('report 34: system:masters without a binding', async () => {
    expect(
      holders(await sharedContext('cases/reports/34-masters-without-binding.yaml'), {
        verb: 'delete',
        resource: 'nodes',
      }),
    ).toEqual(['@node-crew', '@system:masters']);
  });

  test.each(['tenants.org.example.com', 'tenant.org.example.com', 'tenant', 'Tenant', 'tn'])(
    'report 40: %s',
    async (resource) => {
      expect(
        holders(await sharedContext('cases/reports/40-custom-resource-spelling.yaml'), { verb: 'delete', resource }),
      ).toContain('@platform');
    },
  );

  test.each(WHOLE)('%s keeps its answers with names hidden', async (path) => {
    const snapshot = await readShared(path);
    const [real, hidden] = [contextOf(snapshot), contextOf(snapshot, { hideNames: true })];
    for (const name of ['namespaces', 'workloads', 'sccs', 'seeds', 'paths', 'whoCan', 'findings']) {
      const [expected, found] = [real, hidden].map((context) => writtenOut(wholeAnswer(context, { name, params: {} })));
      expect(verdictsOf(found, hidden.hiding.standIns), name).toEqual(verdictsOf(expected));
    }
    const custom = /.{0,80}(argocd|longhorn|tekton|rook|ceph|metallb|grandchild|cluster-wide-grant).{0,20}/i;
    expect(writeSnapshot(hidden.cluster.snapshot).match(custom)?.[0]).toBeUndefined();
  });
});
