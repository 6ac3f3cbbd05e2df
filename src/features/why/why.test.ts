import { describe, expect, test } from 'vitest';
import { demo } from '../../sources/demo/demo';
import { auditOf, event, userInfo } from '../../testing/auditEvents';
import { contextOf, contextWith, NOW, readWhole } from '../../testing/contexts';
import {
  account,
  binding,
  ENFORCE,
  EVERYTHING,
  grant,
  namespace,
  podSpec,
  RBAC,
  role,
  rule,
  workload,
} from '../../testing/objects';
import { hook, matching, policy, policyBinding, webhooks } from '../../testing/policies';
import { canI } from '../access/canI';
import { fix } from '../fixes/fix';
import { why } from './why';

const WEB = 'system:serviceaccount:shop:web';
const SHOP = [
  namespace('shop'),
  namespace('blog'),
  ...['shop/web', 'shop/default', 'blog/default'].map((each) => account(each)),
];
const cannot = (verb, resource, { user = WEB, group = '', place = 'shop', name } = {}) =>
  `${resource}${name ? ` "${name}"` : ''} is forbidden: User "${user}" cannot ${verb} resource "${resource}" in API group "${group}" ${place ? `in the namespace "${place}"` : 'at the cluster scope'}`;

async function explained(objects, message, params = {}, unread = []) {
  const context = await contextWith([SHOP, objects], {}, unread);
  const answer = why(context, { message, ...params });
  const json = answer.json();
  return {
    ...json,
    ...json.refusals[0],
    fixes: json.fixes.map(({ title }) => title),
    fix: answer.errors && fix(context, answer),
  };
}
const rulesOf = ({ fix: made }) => made.changes().edits.flatMap(({ after }) => after.rules ?? []);
const DEMO = contextOf(demo(NOW).current);

test.each([
  [grant('shop/r', [rule('get', 'pods')], 'shop/web'), 'Role shop/r has get, but not list, on pods.'],
  [
    grant('shop/r', [rule('list', 'pods', '', ['a'])], 'shop/web'),
    'Role shop/r has list on pods, but only for a. With resourceNames',
  ],
  [
    grant('shop/r', [rule('list', 'pods', 'apps')], 'shop/web'),
    'in API group apps, but the request is for the core API group',
  ],
  [grant('shop/r', [rule('list', 'Pod')], 'shop/web'), 'Role shop/r has list on Pod, but not on pods.'],
  [
    grant('blog/r', [rule('list', 'pods')], 'shop/web'),
    'RoleBinding blog/r gives Role blog/r, which allows it, but only in blog, not in shop.',
  ],
  [
    grant('shop/r', [rule('list', 'pods')], 'web'),
    'RoleBinding shop/r allows it, but for User web, not for ServiceAccount shop/web.',
  ],
  [
    grant('shop/r', [rule('list', 'pods')], 'blog/web'),
    'but for ServiceAccount blog/web, not for ServiceAccount shop/web.',
  ],
  [
    [role('r', []), binding('shop/r', 'shop/r', ['shop/web'])],
    'refers to Role shop/r, which does not exist. ClusterRole r does',
  ],
])('near miss %#, in why and in can-i', async (objects, near) => {
  const { explanation } = await explained(objects, cannot('list', 'pods'));
  const asked = canI(await contextWith([SHOP, objects]), {
    verb: 'list',
    resource: 'pods',
    namespace: 'shop',
    as: WEB,
  });
  expect(explanation.find(({ title }) => title === 'What nearly matched').lines).toEqual([
    expect.stringContaining(near),
  ]);
  expect(asked.reasons.join('\n')).toContain(near);
});

describe('RBAC', () => {
  test('an informer gets watch with list, and anyone else is offered it', async () => {
    const informer = `Failed to watch *v1.Pod: ${cannot('list', 'pods')}`;
    expect(rulesOf(await explained([], informer))).toEqual([rule('list watch', 'pods')]);
    expect((await explained([], cannot('list', 'pods'))).fixes).toEqual([
      'Allow ServiceAccount shop/web to list pods in shop',
      'Allow ServiceAccount shop/web to list and watch pods in shop',
    ]);
    const halfWay = await explained(grant('shop/r', [rule('list', 'pods')], 'shop/web'), informer);
    expect([halfWay.cause, rulesOf(halfWay)]).toEqual(['allowed-now', [rule('watch', 'pods')]]);
  });

  test('the least rule keeps a name, except for a create, and only an unshared role is offered for editing', async () => {
    expect(rulesOf(await explained([], cannot('get', 'secrets', { name: 'db' })))).toEqual([
      rule('get', 'secrets', '', ['db']),
    ]);
    expect(rulesOf(await explained([], cannot('create', 'secrets', { name: 'db' })))).toEqual([
      rule('create', 'secrets'),
    ]);
    const offered = async (...holders) =>
      (await explained(grant('shop/r', [rule('get', 'pods')], ...holders), cannot('delete', 'pods'))).fixes.length;
    expect([await offered('shop/web'), await offered('shop/web', 'ann')]).toEqual([2, 1]);
  });

  test('a fix that opens a path to cluster-admin says so', async () => {
    const admin = [account('blog/boss'), grant('cluster-admin', [EVERYTHING], 'blog/boss')];
    const { fix: made } = await explained(
      admin,
      cannot('create', 'serviceaccounts/token', { place: 'blog', name: 'boss' }),
    );
    expect(made.checks).toContainEqual(
      expect.objectContaining({ tone: 'bad', text: 'ServiceAccount shop/web would be able to become cluster-admin.' }),
    );
  });

  test('a person’s groups are assumed, named and can be added', async () => {
    const objects = grant('shop/r', [rule('list', 'pods')], '@devs');
    const message = cannot('list', 'pods', { user: 'ann' });
    expect(JSON.stringify((await explained(objects, message)).explanation)).toContain(
      'allowed for a member of Group devs',
    );
    expect((await explained(objects, message, { groups: 'devs' })).cause).toBe('allowed-now');
  });

  test('a group that only the audit log shows does not make it allowed now', async () => {
    const audit = await auditOf([event(userInfo('ann', ['devs', 'system:authenticated']), 'list pods shop')]);
    const outcomeWith = async (holder, groups) => {
      const context = contextOf(
        await readWhole([SHOP, grant('shop/r', [rule('list', 'pods')], holder)]),
        {},
        { audit },
      );
      return why(context, { message: cannot('list', 'pods', { user: 'ann' }), groups }).outcome;
    };
    expect(await outcomeWith('@devs')).toBe('unknown');
    expect([
      await outcomeWith('@devs', 'devs'),
      await outcomeWith('ann'),
      await outcomeWith('@system:authenticated'),
    ]).toEqual(['yes', 'yes', 'yes']);
  });

  test('a fix for the default account says who else gets it', async () => {
    const { fix: made } = await explained([], cannot('list', 'pods', { user: 'system:serviceaccount:shop:default' }));
    expect(made.changes().text).toContain('Every pod in shop that names no account');
  });

  test.each([
    ['pods "x" is forbidden: exceeded quota: compute-of-ann', 'A refusal is of a kind that Grantmap does not know'],
    [cannot('get', 'secrets').slice(0, -3), 'A refusal is cut off'],
  ])('a log is not cleared while it holds %s', async (line, summary) => {
    const snapshot = await readWhole([SHOP, grant('shop/r', [rule('list', 'pods')], 'shop/web')]);
    for (const hideNames of [false, true]) {
      const answer = why(contextOf(snapshot, { hideNames }), { message: `${line}\n${cannot('list', 'pods')}` });
      expect(answer.caption.title).toBe('1 of 2 refusals may happen again');
      expect(answer.json()).toMatchObject({ cause: 'unknown', refusals: [{ summary }, { cause: 'allowed-now' }] });
      if (hideNames) expect(JSON.stringify(answer.json())).not.toContain('of-ann');
    }
  });

  test('what was not read makes it unknown, and no role is offered where it would be wrong', async () => {
    expect(await explained([], cannot('list', 'pods'), {}, ['RoleBinding'])).toMatchObject({
      cause: 'rbac',
      outcome: 'unknown',
    });
    for (const user of ['system:anonymous', 'system:node:a'])
      expect(await explained([], cannot('get', 'secrets', { user }))).toMatchObject({ cause: 'rbac', fixes: [] });
    const overruled = `${cannot('list', 'pods')}: GKE Warden authz [denied by managed-namespaces-limitation]`;
    expect(await explained(grant('shop/r', [rule('list', 'pods')], 'shop/web'), overruled)).toMatchObject({
      outcome: 'unknown',
      fixes: [],
    });
  });
});

describe('escalation prevention', () => {
  const message = `roles.rbac.authorization.k8s.io "keys" is forbidden: user "${WEB}" (groups=["system:authenticated"]) is attempting to grant RBAC permissions not currently held:\n{APIGroups:[""], Resources:["secrets"], Verbs:["get"]}`;
  const writer = (path, verbs = 'create') => grant(path, [rule(verbs, 'roles', RBAC)], 'shop/web');

  test('is fixed where the writer can have written, and nowhere on a guess', async () => {
    expect((await explained(writer('blog/w'), message)).fixes).toEqual([
      'Give ServiceAccount shop/web the permission that it lacks in blog',
    ]);
    for (const objects of [writer('w'), [writer('blog/w'), writer('shop/w')]]) {
      expect(await explained(objects, message)).toMatchObject({ cause: 'escalation', fixes: [] });
      expect((await explained(objects, message, { namespace: 'blog' })).fixes).toHaveLength(1);
    }
  });

  test('is not allowed now where the list of rules breaks off', async () => {
    const objects = [writer('blog/w'), grant('blog/s', [rule('get', 'secrets')], 'shop/web')];
    expect((await explained(objects, `${message}\n{"level":"info"}`)).cause).toBe('allowed-now');
    for (const rest of ['\n{APIGroups:[""], Resources:["nod', '\n{', '...']) {
      expect(await explained(objects, message + rest)).toMatchObject({ cause: 'escalation', outcome: 'unknown' });
      expect((await explained(writer('blog/w'), message + rest)).fix.checks[0].text).toBe(
        'The request may still be refused.',
      );
    }
  });

  test('is passed with escalate, and unknown without the rules', async () => {
    expect((await explained(writer('blog/w', 'create escalate'), message)).cause).toBe('allowed-now');
    expect(await explained(writer('blog/w'), message.split('\n')[0])).toMatchObject({
      cause: 'escalation',
      outcome: 'unknown',
      fixes: [],
    });
  });
});

describe('admission', () => {
  const violates = (name, container = 'app') =>
    `pods "${name}" is forbidden: violates PodSecurity "restricted:latest": runAsNonRoot != true (container "${container}" must set it)`;
  const strict = (...objects) => [namespace('prod', { [ENFORCE]: 'restricted' }), account('prod/default'), objects];
  const lax = (path) => workload('Deployment', path, podSpec({}, {}));

  test('of two namesakes, the refused one is meant, and the answer says so', async () => {
    const found = await explained(strict(lax('prod/api'), lax('blog/api')), violates('api-7d57cf64b-x2k9q'));
    expect([found.summary, found.warnings.length]).toEqual(['The next pod of Deployment prod/api will be refused', 1]);
    expect(found.fix.checks[0]).toMatchObject({ tone: 'good', text: 'The request would be allowed.' });
  });

  test('a workload that passes clears neither a bare pod, another workload’s pod, nor an injected container', async () => {
    const objects = strict(workload('Deployment', 'prod/api'));
    expect((await explained(objects, violates('api-7d57cf64b-'))).cause).toBe('allowed-now');
    for (const message of [
      violates('api'),
      violates('api-admin'),
      violates('api-admin-'),
      violates('api-7d57cf64b-', 'mesh'),
    ])
      expect((await explained(objects, message)).cause, message).toBe('pod-security');
  });

  test('a template that passes does not clear a message without containers, where a webhook changes pods', async () => {
    const objects = strict(workload('Deployment', 'prod/api'));
    const injector = webhooks([hook({ rules: [matching('pods')] })], 'Mutating');
    const cut = violates('api-7d57cf64b-', 'mesh').slice(0, -5);
    expect((await explained(objects, cut)).cause).toBe('allowed-now');
    expect(await explained([objects, injector], cut)).toMatchObject({ cause: 'pod-security', outcome: 'unknown' });
  });

  test('a pod that was never stored goes by its namespace’s level', async () => {
    const open = namespace('open', { [ENFORCE]: 'privileged' });
    const outcomeIn = async (place) => (await explained(strict(open), violates('debug'), { namespace: place })).outcome;
    expect([await outcomeIn('prod'), await outcomeIn('open'), await outcomeIn(undefined)]).toEqual([
      'no',
      'yes',
      'unknown',
    ]);
  });

  test('a policy is cleared only once it is seen to be unbound, and a webhook never', async () => {
    const message = `deployments.apps "api" is forbidden: ValidatingAdmissionPolicy 'guard' with binding 'guard' denied request: no`;
    const causeWith = async (...objects) => (await explained([lax('blog/api'), objects], message)).cause;
    expect([await causeWith(policy(), policyBinding()), await causeWith(), await causeWith(policy())]).toEqual([
      'admission-policy',
      'admission-policy',
      'allowed-now',
    ]);
    for (const objects of [[], webhooks([hook()])])
      expect(await explained(objects, 'admission webhook "a.example.com" denied the request: no')).toMatchObject({
        cause: 'webhook',
        outcome: 'unknown',
      });
  });

  test('an SCC’s refusal gets the workload’s fixes', () => {
    const message =
      'pods "cache-7d57cf64b-" is forbidden: unable to validate against any security context constraint: []';
    const answer = why(DEMO, { message });
    expect(answer.json().cause).toBe('scc');
    expect(fix(DEMO, answer).options).toEqual(fix(DEMO, { workload: 'Deployment/storefront/cache' }).options);
  });
});

test.each([
  `${cannot('get', 'secrets', { user: 'gardener.cloud:system:seed:aws-eu1', place: 'garden', name: 'x' })}: no relationship found`,
  'admission webhook "seed-restriction.gardener.cloud" denied the request: object does not belong to seed "aws-eu1"',
  'seeds.core.gardener.cloud "aws-eu1" is forbidden: cannot delete seed aws-eu1 since it is still used by shoot(s)',
])('Gardener’s refusal gets no role: %s', (message) => {
  expect(why(DEMO, { message }).json()).toMatchObject({ cause: 'seed', fixes: [] });
});

test('other text is not understood, and the forms are shown', () => {
  const answer = why(DEMO, { message: 'ImagePullBackOff: <script>' });
  expect(answer.json()).toMatchObject({ cause: 'unknown', fixes: [], refusals: [] });
  expect(answer.sections[0].items.length).toBeGreaterThan(5);
});

test('under hidden names a webhook is still found, and its reason is not shown', async () => {
  const context = contextOf(await readWhole([SHOP, webhooks([hook()])]), { hideNames: true });
  const text = JSON.stringify(
    why(context, { message: 'admission webhook "a.example.com" denied the request: ask ann' }).json(),
  );
  expect(text).toContain('It is still configured');
  expect(text).not.toMatch(/example|ask ann/);
});
