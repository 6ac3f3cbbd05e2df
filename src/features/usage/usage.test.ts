import fc from 'fast-check';
import { loadAll } from 'js-yaml';
import { expect, test } from 'vitest';
import { readAudit } from '../../sources/audit/readAudit';
import { demo } from '../../sources/demo/demo';
import { readFiles, textInput } from '../../sources/files/readFiles';
import { writeSnapshot } from '../../sources/snapshotFormat';
import { auditOf, event, linesOf, logInput, userInfo } from '../../testing/auditEvents';
import { contextOf, NOW, readWhole, rowsOf } from '../../testing/contexts';
import {
  account,
  EVERYTHING,
  grant,
  namespace,
  object,
  pod,
  podSpec,
  project,
  RBAC,
  rule,
  scc,
  useScc,
} from '../../testing/objects';
import { changes } from '../changes/changes';
import { findings } from '../findings/findings';
import { fix } from '../fixes/fix';
import { plan } from '../podSecurity/plan';
import { review } from '../review/review';
import { objectUsage } from './objectUsage';
import { smallerRole } from './smallerRole';
import { usage } from './usage';
import { loggedViolations } from './violations';

const WEB = 'system:serviceaccount:shop:web';
const CERTIFICATES = 'certificates.k8s.io';
const BASE = [namespace('shop'), namespace('ci'), account('shop/web')];

async function withLog(objects, events, options = {}) {
  const [current, audit] = [await readWhole([BASE, objects]), await auditOf(events)];
  return { current, audit, context: contextOf(current, options, { audit }) };
}

const statesOf = (context) =>
  Object.fromEntries(
    usage(context)
      .json()
      .grants.map(({ binding, state }) => [binding.name, state]),
  );

/** As "shop: get pods". */
const grantedBy = (context, as = WEB) =>
  loadAll(smallerRole(context, { as }).yaml)
    .flatMap((each) =>
      (each?.rules ?? []).flatMap(({ verbs, resources, nonResourceURLs, resourceNames = [] }) =>
        verbs.flatMap((verb) =>
          (resources ?? nonResourceURLs).map((target) =>
            [`${each.metadata.namespace ?? 'all'}:`, verb, target, ...resourceNames].join(' '),
          ),
        ),
      ),
    )
    .sort();

const tried = ({ current, audit }, aim) =>
  contextOf(current, {}, { audit, changes: fix(contextOf(current, {}, { audit }), aim).changes() });

test('rights that write no event are never unused, and stay in the smaller role', async () => {
  const eventless = {
    scc: useScc('anyuid'),
    bind: rule('bind', 'clusterroles', RBAC, ['view']),
    sign: rule('sign', 'signers', 'certificates.k8s.io'),
    owners: rule('update', 'deployments/finalizers', 'apps'),
    kubelet: rule('get', 'nodes/metrics'),
    metrics: { verbs: ['get'], nonResourceURLs: ['/metrics'] },
    list: rule('list', 'pods'),
    create: rule('create', 'services'),
  };
  const others = {
    watch: rule('watch', 'pods'),
    patch: rule('patch delete', 'services'),
    idle: rule('get', 'secrets'),
  };
  const { context } = await withLog(
    Object.entries({ ...eventless, ...others }).map(([name, each]) => grant(name, [each], 'shop/web')),
    [event('shop/web', 'watch pods shop'), event('shop/web', 'patch services shop new', 201)],
  );
  expect(statesOf(context)).toEqual({
    ...Object.fromEntries(Object.keys(eventless).map((name) => [name, 'eventless'])),
    watch: 'used',
    patch: 'partly',
    idle: 'unused',
  });
  expect(usage(context).json().unusedBindings).toEqual([{ kind: 'ClusterRoleBinding', name: 'idle' }]);
  expect(grantedBy(context)).toEqual([
    'all: bind clusterroles view',
    'all: get /metrics',
    'all: get nodes/metrics',
    'all: sign signers',
    'all: update deployments/finalizers',
    'all: use securitycontextconstraints anyuid',
    'shop: create services',
    'shop: list pods',
    'shop: patch services',
    'shop: watch pods',
  ]);
});

test('an admin whose pods run under an SCC keeps that SCC', async () => {
  const running = pod('shop/web', podSpec({ serviceAccountName: 'web', hostPID: true }), {
    annotations: { 'openshift.io/scc': 'host' },
  });
  const objects = [
    project('shop'),
    scc('host', { allowHostPID: true }),
    scc('other'),
    running,
    grant('admin', [EVERYTHING], 'shop/web'),
  ];
  expect(statesOf((await withLog(objects, [event('ann', 'get pods')])).context)).toEqual({ admin: 'eventless' });
  expect(grantedBy((await withLog(objects, [event('shop/web', 'get pods shop one')])).context)).toEqual([
    'shop: get pods',
    'shop: use securitycontextconstraints host',
  ]);
});

test('a binding that is gone makes its writer’s rights unknown, and the role says so', async () => {
  const { context } = await withLog(
    [
      grant('shop/writer', [rule('create', 'rolebindings', RBAC)], 'shop/web'),
      grant('shop/given', [rule('get', 'secrets')], 'shop/web'),
    ],
    [event('shop/web', `create rolebindings.${RBAC} shop gone`, 201)],
  );
  expect(statesOf(context).given).toBe('unknown');
  expect(smallerRole(context, { as: WEB }).caption.warnings[0].text).toMatch(/^Incomplete: .*named gone/);
});

test('a log without groups calls no group’s binding unused', async () => {
  const { context } = await withLog(grant('team', [rule('get', 'pods')], '@team'), [
    event({ username: 'ann' }, 'get pods shop one'),
  ]);
  expect(statesOf(context)).toEqual({ team: 'unknown' });
});

test('a request’s words make no wildcard, and no name breaks out of the YAML', async () => {
  const who = 'evil\n---\nkind: ClusterRoleBinding';
  const { context } = await withLog(grant('admin', [EVERYTHING], who), [
    event(who, 'get * shop'),
    event(who, '* pods shop'),
    event(who, 'list pods shop'),
  ]);
  expect(grantedBy(context, who)).toEqual(['shop: list pods']);
  expect(loadAll(smallerRole(context, { as: who }).yaml).map(({ kind }) => kind)).toEqual(['Role', 'RoleBinding']);
});

test('for any use of any rights, the smaller role refuses nothing that was logged and adds nothing', async () => {
  const [verb, resource] = [
    fc.constantFrom('get', 'list', 'watch', 'patch', 'create'),
    fc.constantFrom('pods', 'secrets', 'pods/log'),
  ];
  const [place, name] = [fc.constantFrom('shop', 'ci', '-'), fc.constantFrom('a', 'b')];
  const use = fc.record({ verb, resource, place, name, isByName: fc.boolean(), isWide: fc.boolean() });
  let removals = 0;
  const property = fc.asyncProperty(fc.array(use, { minLength: 1, maxLength: 8 }), async (uses) => {
    const held = uses.map((each, index) =>
      grant(
        `${each.isWide || each.place === '-' ? '' : `${each.place}/`}r${index}`,
        [
          rule(
            `${each.verb} delete`,
            each.resource,
            '',
            each.isByName && each.verb !== 'create' ? [each.name] : undefined,
          ),
        ],
        'shop/web',
      ),
    );
    const opened = await withLog(
      held,
      uses.map((each) => event('shop/web', `${each.verb} ${each.resource} ${each.place} ${each.name}`)),
    );

    const { wouldRefuse, subjects } = changes(tried(opened, { as: WEB })).json();
    expect([wouldRefuse, subjects[0].gained, subjects[0].lost.some((each) => each.verb === 'delete')]).toEqual([
      [],
      [],
      true,
    ]);
    const without = contextOf(opened.current, { without: ['ServiceAccount/shop/web'] }, { audit: opened.audit });
    removals += changes(without).gate('high').failing;
  });
  await fc.assert(property, { seed: 16, numRuns: 60 });
  expect(removals).toBe(60);
});

test('a what-if is replayed with the logged groups, also against a Group that loses its member', async () => {
  const team = (users) => object('user.openshift.io/v1', 'Group', 'team', { users });
  const objects = [grant('shop/team', [rule('list', 'pods')], '@team'), team(['ann'])];
  const opened = await withLog(objects, [
    event(userInfo('ann', ['team']), 'list pods shop'),
    event('bob', 'list pods shop'),
  ]);
  const refused = [{ user: 'ann', verb: 'list', group: '', resource: 'pods', namespace: 'shop', count: 1 }];
  const manifests = await readFiles([textInput('team', JSON.stringify(team([])))], { now: NOW });
  expect(changes(contextOf(opened.current, {}, { audit: opened.audit, manifests })).json().wouldRefuse).toMatchObject(
    refused,
  );
  const without = contextOf(opened.current, { without: ['RoleBinding/shop/team'] }, { audit: opened.audit });
  expect(changes(without).json().wouldRefuse).toMatchObject(refused);
});

test('a refusal’s rule ends it, and makes list-without-watch certain until then', async () => {
  const opened = await withLog(grant('shop/reader', [rule('list', 'pods')], 'shop/web'), [
    event('shop/web', 'watch pods shop', 403),
  ]);
  const shown = (context) =>
    findings(context)
      .json()
      .findings.filter(({ check }) => check === 'list-without-watch');
  expect([shown(contextOf(opened.current)), shown(opened.context)[0].evidence]).toEqual([
    [],
    expect.stringContaining('refused 1 time'),
  ]);
  const refusal = usage(opened.context).refused.page().rows[0].cells.at(-1).select;
  const mended = tried(opened, { refusal });
  expect([opened.context, mended].map((each) => usage(each).json().subjects[0].refused[0].stillRefused)).toEqual([
    true,
    false,
  ]);
  expect(shown(mended)).toEqual([]);
});

test('logged groups count in the review', async () => {
  const { context } = await withLog(grant('shop/team', [rule('get', 'secrets')], '@team'), [
    event(userInfo('ann', ['team']), 'get pods'),
  ]);
  expect(
    review(context)
      .json()
      .people.find(({ name }) => name === 'ann').namespaces,
  ).toEqual({ shop: ['secrets'] });
});

test('no violation is evidence only where pods were checked against that level', async () => {
  const labelled = (level) => namespace('shop', { 'pod-security.kubernetes.io/audit': level });
  const created = event('ann', 'create pods shop', 201);
  const violating = event('ann', 'create pods shop debug', 201, {
    annotations: {
      'pod-security.kubernetes.io/audit-violations':
        'would violate PodSecurity "restricted:latest": privileged (container "a, (b)" must not), hostPort (container "c" uses 80, 81)',
    },
  });
  async function evidence(objects, events) {
    const { context } = await withLog(objects, events);
    return plan(context, { names: 'shop', level: 'restricted' }).table.page().rows[0].cells[4].text;
  }
  expect([
    await evidence([], [created]),
    await evidence(labelled('baseline'), [created]),
    await evidence(labelled('restricted'), [event('ann', 'get pods shop')]),
    await evidence(labelled('restricted'), [created]),
    await evidence(labelled('restricted'), [created, violating]),
  ]).toEqual([
    'no evidence',
    'no evidence',
    'no evidence',
    'no violation of restricted',
    '1 workload violates restricted:latest',
  ]);
  const { context } = await withLog([pod('shop/web')], [violating]);
  expect(rowsOf(loggedViolations(context, { name: 'shop' }).table)[0].slice(0, 3)).toEqual([
    'Pod debug',
    'restricted:latest',
    'privileged, hostPort',
  ]);
  expect(plan(context, { names: 'shop', level: 'restricted' }).caption.warnings.at(0).text).toContain(
    'would have rejected',
  );
});

test('the demo has an idle admin and a refused watch, and a snapshot carries them', async () => {
  const { current, audit } = demo(NOW);
  const saved = await readFiles([textInput('saved.json', writeSnapshot(current, audit))], { now: NOW });
  for (const context of [contextOf(current, {}, { audit }), contextOf(saved)]) {
    const { table, refused } = usage(context);
    expect([rowsOf(table)[0].slice(0, 4), rowsOf(refused)[0].slice(0, 2)]).toEqual([
      ['platform-admins', 'platform-admins', 'unused', 'critical'],
      ['logging/collector', 'watch pods'],
    ]);
    expect(rowsOf(objectUsage(context, { ref: 'ClusterRole//state-metrics' }).table)[0][1]).toBe('partly used');
  }
});

test.each([
  [
    'a group that the log does not record',
    [grant('team', [rule('get', 'pods')], '@team')],
    event({ username: 'ann' }, 'get pods'),
  ],
  [
    'a signer',
    [
      grant('own', [rule('update', 'certificatesigningrequests/approval', CERTIFICATES)], 'ann'),
      grant('team', [rule('approve', 'signers', CERTIFICATES, ['a/b'])], 'ann'),
    ],
    event('ann', `update certificatesigningrequests.${CERTIFICATES}/approval - one`),
  ],
  [
    'what a binding that is gone granted',
    [grant('own', [rule('create', 'rolebindings', RBAC)], 'ann'), grant('team', [rule('get', 'pods')], 'ann')],
    event('ann', `create rolebindings.${RBAC} shop gone`),
  ],
])('a change that may take %s does not pass for harmless', async (_, objects, logged) => {
  const answer = changes((await withLog(objects, [logged], { without: ['ClusterRoleBinding//team'] })).context);
  expect([answer.json().wouldRefuse, answer.json().mayRefuse.length, answer.gate('high').failing]).toEqual([[], 1, 1]);
});

test('work in a namespace that is gone stays possible', async () => {
  const { context } = await withLog(grant('admin', [EVERYTHING], 'shop/web'), [
    event('shop/web', 'delete namespaces gone gone'),
  ]);
  expect(grantedBy(context)).toEqual(['all: delete namespaces']);
});

test('a log that lost events calls nothing unused, and decides no gate', async () => {
  const objects = [
    grant('idle', [rule('get', 'secrets')], 'shop/web'),
    grant('busy', [rule('get', 'pods')], 'shop/web'),
  ];
  const lines = linesOf([event('shop/web', 'get pods shop one')]);
  const audit = await readAudit([logInput(lines), logInput(`[${lines},`, { name: 'b.json' })]);
  const current = await readWhole([BASE, objects]);
  const context = contextOf(current, {}, { audit });
  const { caption, json } = usage(context);
  expect([statesOf(context), json().unusedBindings]).toEqual([{ idle: 'unknown', busy: 'used' }, []]);
  expect([caption.title, json().grants.flatMap(({ idleRisks }) => idleRisks)]).toEqual([
    expect.stringMatching(/cannot show what is unused/),
    [],
  ]);
  const lost = [{ reason: 'the audit log b.json is cut off' }];
  expect([findings(context).gate('critical').lost, findings(context).forSarif().lost]).toMatchObject([lost, lost]);
  const text = changes(contextOf(current, { without: ['ClusterRoleBinding//idle'] }, { audit })).pullRequest('high');
  expect(text).toMatch(/some input could not be checked.*b\.json is cut off.*the rest is unknown/s);
});

/** How many kinds of request would be refused, and how many may be, without the binding `lost`. */
async function replayWithout(objects, events, serverVersion) {
  const { current, audit } = await withLog(objects, events);
  const versioned = { ...current, source: { ...current.source, serverVersion } };
  const { wouldRefuse, mayRefuse } = changes(
    contextOf(versioned, { without: ['ClusterRoleBinding//lost'] }, { audit }),
  ).json();
  return [wouldRefuse.length, mayRefuse.length];
}

test.each(['exec', 'attach', 'portforward'])('a WebSocket to %s takes create from 1.35', async (stream) => {
  const objects = [
    grant('kept', [rule('get', `pods/${stream}`)], 'ann'),
    grant('lost', [rule('create', `pods/${stream}`)], 'ann'),
  ];
  const events = [event('ann', `get pods/${stream} shop one`, 101)];
  const outcomes = ['v1.34.3', 'v1.35.0', undefined].map((version) => replayWithout(objects, events, version));
  expect(await Promise.all(outcomes)).toEqual([
    [0, 0],
    [1, 0],
    [0, 1],
  ]);
  const message = `pods "one" is forbidden: User "ann" cannot create resource "pods/${stream}" in API group "" in the namespace "shop"`;
  const { context } = await withLog(objects[0], [{ ...events[0], responseStatus: { code: 403, message } }]);
  expect(usage(context).json().subjects[0].refused).toMatchObject([{ verb: 'create', subresource: stream }]);
});

test.each([
  ['create pods shop', 'pods is forbidden: User "ann" cannot create pods in the namespace "shop"', [], ['create pods']],
  ['create pods shop', 'User "ann" cannot create pods in project "shop"', [], ['create pods']],
  ['list pods shop', 'access denied', [], ['list pods']],
  [
    'get pods shop',
    'users "bob" is forbidden: User "ann" cannot impersonate users at the cluster scope',
    [],
    ['impersonate users'],
  ],
  ['create pods shop', 'pods "a" is forbidden: cannot set blockOwnerDeletion in this case', ['create pods'], []],
])('a 403 without a verdict, for %s: %s', async (request, message, ...expected) => {
  const { context } = await withLog(
    [],
    [{ ...event('ann', request), annotations: {}, responseStatus: { code: 403, message } }],
  );
  const [{ used, refused }] = usage(context).json().subjects;
  expect([used, refused].map((all) => all.map(({ verb, resource }) => `${verb} ${resource}`))).toEqual(expected);
});

test.each([
  ['route.openshift.io', 'create routes', 'routes/custom-host'],
  ['build.openshift.io', 'create buildconfigs/instantiate', 'builds/docker'],
  ['', 'update endpoints', 'endpoints/restricted'],
  [CERTIFICATES, 'create certificatesigningrequests', 'certificatesigningrequests/selfnodeclient'],
])('in "%s", %s may take %s', async (group, request, asked) => {
  const [verb, target] = request.split(' ');
  const events = [event('shop/web', `${verb} ${target.replace(/(?=\/)|$/, group && `.${group}`)} shop one`)];
  const base = [project('shop'), scc('any')];
  const wide = await withLog([base, grant('admin', [EVERYTHING], 'shop/web')], events);
  expect(grantedBy(wide.context)).toContain(`shop: create ${asked}`);
  const named = [
    grant('kept', [rule(verb, target, group)], 'shop/web'),
    grant('lost', [rule('create', asked, group)], 'shop/web'),
  ];
  expect(await replayWithout([base, named], events)).toEqual([0, 1]);
});

test('a subresource that no API is known to serve stays, also from a group that is left', async () => {
  const { context } = await withLog(
    [
      grant('registry', [rule('update', 'imagestreams/layers', 'image.openshift.io')], '@team'),
      grant('own', [rule('get', 'prometheuses/api', 'monitoring.coreos.com'), rule('get', 'pods pods/log')], 'ann'),
    ],
    [event(userInfo('ann', ['team']), 'get pods shop one')],
  );
  expect(grantedBy(context, 'ann')).toEqual([
    'all: get prometheuses/api',
    'all: update imagestreams/layers',
    'shop: get pods',
  ]);
});

test('binding an admission policy takes the right to read its parameters', async () => {
  const group = 'admissionregistration.k8s.io';
  const objects = [
    object(`${group}/v1`, 'ValidatingAdmissionPolicy', 'p', {
      spec: { paramKind: { apiVersion: 'v1', kind: 'ConfigMap' } },
    }),
    object(`${group}/v1`, 'ValidatingAdmissionPolicyBinding', 'b', {
      spec: { policyName: 'p', paramRef: { name: 'limits', namespace: 'ci' } },
    }),
    grant('admin', [EVERYTHING], 'shop/web'),
  ];
  const { context } = await withLog(objects, [
    event('shop/web', `create validatingadmissionpolicybindings.${group} - b`, 201),
  ]);
  expect(grantedBy(context)).toEqual(['all: create validatingadmissionpolicybindings', 'ci: get configmaps']);
});

const AUTHENTICATION = 'authentication.k8s.io';

test.each([
  ['user-info', userInfo('jane'), 'all', 'users', ['jane']],
  ['serviceaccount', userInfo('ci/runner'), 'ci', 'serviceaccounts', ['runner']],
  ['arbitrary-node', userInfo('system:node:a', ['system:nodes']), 'all', 'nodes', ['a']],
  ['associated-node', userInfo('system:node:a', ['system:nodes']), 'all', 'nodes', []],
])('constrained impersonation: %s', async (mode, impersonatedUser, place, resource, names) => {
  const [as, on] = [`impersonate:${mode}`, `impersonate-on:${mode}:list`];
  const [identity, action] = [rule(as, resource, AUTHENTICATION), rule(`${on} impersonate-on:${mode}:delete`, 'pods')];
  const untold = event('shop/web', 'list pods shop', 200, { impersonatedUser });
  const events = [{ ...untold, authenticationMetadata: { impersonationConstraint: as } }];
  const { context } = await withLog(grant('own', [identity, action], 'shop/web'), events);
  expect(grantedBy(context)).toEqual([[`${place}:`, as, resource, ...names].join(' '), `shop: ${on} pods`]);
  for (const [kept, lost] of [
    [identity, action],
    [action, identity],
  ]) {
    const objects = [grant('kept', [kept], 'shop/web'), grant('lost', [lost], 'shop/web')];
    expect(await replayWithout(objects, events)).toEqual([1, 0]);
    expect((await replayWithout(objects, [untold]))[1]).toBeGreaterThan(0);
  }
});

test('an impersonated extra stays limited to the values that are held', async () => {
  const objects = [
    grant('kept', [rule('impersonate', 'users')], 'shop/web'),
    grant('lost', [rule('impersonate', 'userextras/scopes', AUTHENTICATION, ['view'])], 'shop/web'),
  ];
  const events = [
    event('shop/web', 'list pods shop', 200, { impersonatedUser: { username: 'jane', extra: { scopes: ['view'] } } }),
  ];
  expect(grantedBy((await withLog(objects, events)).context)).toEqual([
    'all: impersonate userextras/scopes view',
    'all: impersonate users jane',
  ]);
  expect(await replayWithout(objects, events)).toEqual([0, 1]);
});

test('a URL is granted as the authorizer saw it, and an escaped star makes no wildcard', async () => {
  const events = ['/logs/a%20b%3F.log?x=%2F', '/logs/%2A', '/logs/100%'].map((requestURI) =>
    event('shop/web', 'get none', 200, { requestURI, objectRef: undefined }),
  );
  const { context } = await withLog(grant('admin', [{ verbs: ['get'], nonResourceURLs: ['*'] }], 'shop/web'), events);
  expect(grantedBy(context)).toEqual(['all: get /logs/100%', 'all: get /logs/a b?.log']);
});

test('a mistyped namespace gives no rule, and a short-lived one does', async () => {
  const opening = (...events) =>
    withLog(grant('admin', [EVERYTHING], 'shop/web'), [event('shop/web', 'get pods shop one'), ...events]);
  const listIn = (name) => event('shop/web', `list secrets ${name}`);
  const typos = await opening(listIn('shpo'), event('shop/web', 'create secrets sohp', 404));
  expect(grantedBy(typos.context)).toEqual(['shop: get pods']);
  expect(smallerRole(typos.context, { as: WEB }).yaml).toContain('shpo and sohp are left out');
  expect(changes(tried(typos, { as: WEB })).json().wouldRefuse).toEqual([]);
  for (const events of [
    [listIn('pr-1'), event('ann', 'create namespaces - pr-1', 201)],
    ['pr-1', 'pr-2', 'pr-3'].map(listIn),
  ])
    expect(grantedBy((await opening(...events)).context)).toEqual(['all: list secrets', 'shop: get pods']);
});
