import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Table } from '../answers/table';
import { SCREENS } from '../model/screens';
import { readAudit } from '../sources/audit/readAudit';
import { demo } from '../sources/demo/demo';
import { readFiles, textInput } from '../sources/files/readFiles';
import { writeSnapshot } from '../sources/snapshotFormat';
import { event, linesOf, logInput, userInfo } from '../testing/auditEvents';
import { contextOf, KEY, NOW, readWhole } from '../testing/contexts';
import {
  account,
  binding,
  EVERYTHING,
  grant,
  managedSeed,
  namespace,
  object,
  ownedBy,
  pod,
  podSpec,
  project,
  role,
  rule,
  scc,
  seed,
  useScc,
  workload,
} from '../testing/objects';
import { verdictsOf, waysToAsk, wholeAnswer, writtenOut } from '../testing/questions';
import { createContext, shownWorkspace } from '../workspace/createContext';
import { hideView } from '../workspace/hideLink';
import { canI } from './access/canI';
import { reviewStatus } from './access/reviews';
import { changes } from './changes/changes';

const HIDDEN = { hideNames: true };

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
      securityContext: { seLinuxOptions: { type: `${MARK}_t` }, sysctls: [{ name: 'kernel.msgmax', value: MARK }] },
    });
    const objects = [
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
          rule('list', `${MARK}s ${MARK}s/${MARK} ${MARK}Things`, `${MARK}.example`),
          { verbs: [MARK], nonResourceURLs: [`/${MARK}/*`] },
        ],
        {
          labels: { [`${MARK}.example/part`]: MARK, 'kubernetes.io/bootstrapping': 'rbac-defaults' },
          annotations: {
            'kubernetes.io/deprecation': `ask ${who}`,
            'rbac.authorization.kubernetes.io/autoupdate': 'true',
          },
        },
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
      object('core.gardener.cloud/v1beta1', 'Shoot', `garden/${child}`, {
        spec: {
          seedName: parent,
          credentialsBindingName: app,
          resources: [{ resourceRef: { apiVersion: 'v1', kind: 'Secret', name: web } }],
        },
      }),
      object('security.gardener.cloud/v1alpha1', 'CredentialsBinding', `garden/${app}`, {
        credentialsRef: { apiVersion: 'v1', kind: 'Secret', namespace: ns, name: app },
      }),
    ];
    const things = {
      namespace: ns,
      account: web,
      user: who,
      group: team,
      role: `ClusterRole//${fourth}`,
      binding: `RoleBinding/${ns}/${second}`,
      scc: app,
      seed: child,
      workload: `Deployment/${ns}/${app}`,
      resource: `${MARK}.${MARK}.example`,
    };
    return { objects, things };
  });

function leakIn(value) {
  const text = JSON.stringify(value);
  const at = text.search(new RegExp(MARK, 'i'));
  return at < 0 ? undefined : text.slice(Math.max(0, at - 80), at + 20);
}

test('hiding names changes no answer and leaves no name, for every question and parameter', async () => {
  let answered = 0;
  const property = fc.asyncProperty(cluster, async ({ objects, things }) => {
    const [snapshot, baseline] = [await readWhole(objects), await readWhole(objects.slice(0, -9))];
    snapshot.source.name = MARK;
    snapshot.coverage.Job = { state: 'partial', reason: `User ${MARK} cannot list`, namespaces: [things.namespace] };
    snapshot.notices = [{ type: 'malformed', kind: 'CronJob', namespace: MARK, file: MARK, message: MARK }];
    const members = {
      name: MARK,
      format: 'aws-auth',
      users: [{ user: `${MARK}@example.com`, groups: [things.group], roles: [MARK] }],
    };
    const { namespace: place, account: web } = things;
    const violation = {
      'pod-security.kubernetes.io/audit-violations': `"baseline:latest": privileged (container "${MARK}")`,
    };
    const audit = await readAudit([
      logInput(
        `${linesOf([
          event(`${place}/${web}`, `get ${MARK}s.${MARK}.example/${MARK} ${place} ${MARK}`),
          event(`${place}/${web}`, `create pods ${place} ${MARK}`, 201, { annotations: violation }),
          event(userInfo(things.user, [things.group]), `create serviceaccounts/token ${place} ${web}`),
          event(things.user, 'get pods', 403, { objectRef: undefined, requestURI: `/${MARK}` }),
        ])}${MARK}\n`,
        { name: MARK },
      ),
    ]);
    const options = { without: [`User//${things.user}`] };
    const [real, hidden] = [options, { ...options, ...HIDDEN }].map((each) =>
      contextOf(snapshot, each, { baseline, members, audit }),
    );
    for (const way of waysToAsk(things)) {
      const label = `${way.name} ${JSON.stringify(way.params)}`;
      const answers = [real, hidden].map((context) => wholeAnswer(context, way));
      const [expected, found] = answers.map(writtenOut);
      // Some columns are on the screen alone.
      const onScreen = Object.values(answers[1]).map((value) => value instanceof Table && value.page());
      expect(leakIn([found, onScreen]), label).toBeUndefined();
      // A file's name gets no stand-in: it is left out.
      const withoutFile = verdictsOf(expected).map((line) => line.replace(`left out of ${MARK}`, 'left out'));
      expect(verdictsOf(found, hidden.hiding.standIns), label).toEqual(withoutFile);
      if (!found.refusal) answered++;

      const screen = Object.keys(SCREENS)
        .find((path) => SCREENS[path].questions.includes(way.name))
        ?.replace(':name', '');
      const path = screen === '/namespaces/' ? screen + things.namespace : (screen ?? '/');
      const params = {
        filter: MARK,
        selected: `0:User//${things.user}`,
        sort: things.seed,
        [MARK]: MARK,
        ...way.params,
      };
      const view = hideView(hidden, { path, params }, { ...options, scope: MARK });
      expect(leakIn(view), label).toBeUndefined();
      expect(hideView(hidden, view.link, view.options), label).toEqual(view);
    }
    expect(leakIn(writeSnapshot(hidden.cluster.snapshot, hidden.cluster.assumptions.audit))).toBeUndefined();
  });
  await fc.assert(property, { seed: 1, numRuns: 25, endOnFailure: true });
  expect(answered).toBeGreaterThan(2000);
});

test('a question in real names, and a review, keep their yes', async () => {
  const context = contextOf(
    await readWhole(grant('shop/r', [rule('spin', 'tops', 'toys.example', ['red'])], '@Domain Admins', 'ann')),
    HIDDEN,
  );
  const question = { verb: 'spin', resource: 'top/red', namespace: 'shop' };
  const resourceAttributes = { verb: 'spin', group: 'toys.example', resource: 'tops', name: 'red', namespace: 'shop' };
  expect([
    canI(context, { ...question, as: 'ann' }).outcome,
    canI(context, { ...question, as: 'bob', groups: 'Domain Admins' }).outcome,
    canI(context, { ...question, as: 'bob' }).outcome,
    reviewStatus(context, { user: 'ann', resourceAttributes }).allowed,
  ]).toEqual(['yes', 'yes', 'no', true]);
});

test('the demo keeps its public names alone', () => {
  const text = writeSnapshot(contextOf(demo(NOW).current, HIDDEN).cluster.snapshot);
  for (const kept of ['system:masters', 'cluster-admin', 'restricted-v2', 'kube-system', 'gardener.cloud'])
    expect(text).toContain(kept);
  expect(text).not.toMatch(/payments|ledger|soil-eu|break-glass|storefront/);
});

test('stand-ins follow from the key: two saved snapshots compare, unless their keys differ', async () => {
  const objects = [namespace('shop'), grant('shop/r', [rule('get', 'pods')], 'ann', 'shop/web')];
  const saved = async (all, key) => {
    const { current } = shownWorkspace({ current: await readWhole(all) }, HIDDEN, key);
    return readFiles([textInput('saved.json', writeSnapshot(current))], { now: NOW });
  };
  const [baseline, plain] = [await saved(objects, KEY), await readWhole(objects)];
  const grown = [namespace('aaa'), grant('aaa/r', [rule('get', 'pods')], 'bob'), objects];
  const changed = (current, options = {}) =>
    changes(createContext({ current, baseline }, options, KEY)).json().subjects.length;
  expect([changed(await saved(grown, KEY)), changed(plain, HIDDEN)]).toEqual([1, 0]);
  const otherwise = await saved(objects, 'another key');
  expect(() => changed(otherwise)).toThrow('hidden with different keys');
  expect(() => changed(plain)).toThrow('Only one of these snapshots');
  expect(writeSnapshot(baseline)).not.toContain(KEY);
});
