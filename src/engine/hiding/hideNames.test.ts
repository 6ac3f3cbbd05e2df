import fc from 'fast-check';
import { expect, test } from 'vitest';
import { lacksShared } from '../../../e2e/support/available';
import { whoCan } from '../../answers/access/whoCan';
import { findings } from '../../answers/findings/findings';
import { paths } from '../../answers/paths/paths';
import { namespaces } from '../../answers/podSecurity/namespaces';
import { workloads } from '../../answers/podSecurity/workloads';
import { sccs } from '../../answers/sccs/sccs';
import { seeds } from '../../answers/seeds/seeds';
import { demo } from '../../ingest/demo/demo';
import { writeSnapshot } from '../../ingest/snapshotFormat';
import { contextOf, NOW, readShared, readWhole } from '../../testing/contexts';
import {
  account,
  binding,
  EVERYTHING,
  grant,
  managedSeed,
  object,
  ownedBy,
  pod,
  podSpec,
  project,
  role,
  rule,
  scc,
  seed,
  shoot,
  useScc,
  workload,
} from '../../testing/objects';
import { Aliases } from './aliases';
import { hideNames } from './hideNames';

/** The main answers, with each name put through `rename`. */
function answersOf(snapshot, rename) {
  const context = contextOf(snapshot);
  const named = ({ name, namespace }) => `${namespace ? rename(namespace) : ''}/${rename(name)}`;
  const lines = [
    ...namespaces(context, {})
      .json()
      .namespaces.map((each) => [
        rename(each.name),
        each.sccLevel,
        each.workloadLevel,
        each.suggestedLevel,
        each.status,
        each.syncer?.level,
      ]),
    ...workloads(context, {})
      .json()
      .workloads.map((each) => [named(each), each.level, each.pods]),
    ...sccs(context)
      .json()
      .serviceAccounts.flatMap((each) =>
        each.sccs.map(({ name, seenBySyncer }) => [named(each), rename(name), seenBySyncer]),
      ),
    ...seeds(context)
      .json()
      .seeds.flatMap(({ name, mayDelete, blockedBy }) =>
        mayDelete.map(({ subject }) => [rename(name), named(subject), blockedBy.length]),
      ),
    ...['admin', 'node'].flatMap((goal) =>
      paths(context, { goal })
        .json()
        .subjects.map(({ subject, steps }) => [goal, named(subject), steps.length]),
    ),
    ...['secrets', 'exec', 'rbac'].flatMap((preset) =>
      whoCan(context, { preset })
        .json()
        .subjects.map(({ subject }) => [preset, named(subject)]),
    ),
    // Which of two equal bindings is called redundant goes by name.
    ...findings(context, { all: '1' })
      .json()
      .findings.map(({ check, severity, objects }) => [
        check,
        severity,
        check === 'redundant-binding' ? '' : named(objects[0]),
      ]),
  ];
  return lines.map(String).sort();
}

function expectSameAnswers(snapshot) {
  const aliases = new Aliases();
  const hidden = hideNames(snapshot, aliases);
  const expected = answersOf(snapshot, (name) => aliases.of(name, 'name'));
  expect(expected.length).toBeGreaterThan(5);
  expect(answersOf(hidden, String)).toEqual(expected);
  return hidden;
}

/** Every custom name holds this, so that one search finds any that remains. */
const MARK = 'qzx';
const name = fc
  .tuple(
    fc.constantFrom('', '', 'openshift-', 'kube-', 'system:', 'extension-', 'seed-'),
    fc.nat(3),
    fc.constantFrom('', '-controller'),
  )
  .map(([prefix, number, suffix]) => `${prefix}${MARK}${number}${suffix}`);
const label = name.filter((each) => !each.includes(':'));

const cluster = fc
  .tuple(fc.array(label, { minLength: 6, maxLength: 6 }), fc.array(name, { minLength: 6, maxLength: 6 }))
  .map(([[ns, other, web, parent, child, app], [who, team, first, second, third, fourth]]) => {
    const spec = podSpec({
      serviceAccountName: web,
      nodeName: app,
      volumes: [{ name: app, hostPath: { path: `/${MARK}` } }],
      securityContext: { sysctls: [{ name: 'kernel.msgmax', value: MARK }] },
    });
    return [
      ...[ns, other, `seed-${parent}`].map((each) => [project(each), account(`${each}/${web}`)]),
      scc('restricted', { groups: ['system:authenticated'] }),
      scc(app, {
        allowHostPID: true,
        users: [`system:serviceaccount:${other}:${web}`],
        seccompProfiles: [`localhost/${MARK}`],
      }),
      object('user.openshift.io/v1', 'Group', team, { users: [who] }),
      grant(first, [EVERYTHING], `${ns}/${web}`),
      grant(
        `${ns}/${second}`,
        [rule('create', 'serviceaccounts/token', '', [web]), useScc(app)],
        `@${team}`,
        `@system:serviceaccounts:${other}`,
      ),
      role(
        third,
        [
          rule('list', `${MARK}s/${MARK} ${MARK}Things`, `${MARK}.example`),
          { verbs: [MARK], nonResourceURLs: [`/${MARK}/*`] },
        ],
        { labels: { [`${MARK}.example/part`]: MARK }, annotations: { 'kubernetes.io/deprecation': `ask ${who}` } },
      ),
      role(
        fourth,
        [],
        {},
        { aggregationRule: { clusterRoleSelectors: [{ matchLabels: { [`${MARK}.example/part`]: MARK } }] } },
      ),
      binding(fourth, fourth, [who]),
      workload('Deployment', `${ns}/${app}`, spec),
      pod(`${ns}/${app}-p`, spec, {
        ...ownedBy('ReplicaSet', `${app}-5f`),
        labels: { 'pod-template-hash': '5f' },
        annotations: { 'container.apparmor.security.beta.kubernetes.io/app': `localhost/${MARK}` },
      }),
      seed(parent, { labels: { [`name.seed.gardener.cloud/${parent}`]: 'true' }, finalizers: [`${MARK}/hold`] }),
      seed(child),
      managedSeed(child, { deletionTimestamp: NOW }),
      shoot(`garden/${child}`, parent),
    ];
  });

test('with names hidden the answers stay the same, and no custom name remains', async () => {
  const property = fc.asyncProperty(cluster, async (objects) => {
    const snapshot = await readWhole(objects);
    snapshot.source.name = MARK;
    snapshot.coverage.Job = { state: 'partial', reason: `User ${MARK} cannot list`, namespaces: [MARK] };
    const hidden = expectSameAnswers(snapshot);
    expect(
      (writeSnapshot(hidden) + JSON.stringify(hidden.notices)).match(new RegExp(`.{0,60}${MARK}.{0,20}`, 'i'))?.[0],
    ).toBeUndefined();
  });
  await fc.assert(property, { seed: 1, numRuns: 120 });
});

test('the demo keeps its answers and its built-in names', () => {
  const text = writeSnapshot(expectSameAnswers(demo(NOW).current));
  for (const kept of ['system:masters', 'cluster-admin', 'restricted-v2', 'kube-system', 'gardener.cloud'])
    expect(text).toContain(kept);
  expect(text).not.toMatch(/payments|ledger|soil-eu|break-glass|storefront/);
});

test
  .skipIf(lacksShared())
  .each([
    'cases/addons/addons-cluster.json',
    'conformance/openshift/stock/snapshot.json',
    'conformance/gardener/small/garden.json',
  ])('%s keeps its answers', async (path) => {
  expect(
    writeSnapshot(expectSameAnswers(await readShared(path))).match(
      /.{0,80}(argocd|longhorn|tekton|rook|ceph|metallb|grandchild|cluster-wide-grant).{0,20}/i,
    )?.[0],
  ).toBeUndefined();
});
