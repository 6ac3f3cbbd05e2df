import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MOST_CHARACTERS, readRefusals } from './readRefusals';
import { spellRefusals } from './spell';

const WEB = 'system:serviceaccount:shop:web';
const LIST = `pods is forbidden: User "${WEB}" cannot list resource "pods" in API group "" in the namespace "shop"`;
const request = (fields, more) => ({ form: 'request', user: WEB, request: fields, ...more });
const pods = { verb: 'list', group: '', resource: 'pods', namespace: 'shop' };

const MESSAGES = [
  [LIST, request(pods, { names: [], isInformer: false })],
  [
    `deployments.apps "api" is forbidden: User "${WEB}" cannot patch resource "deployments/scale" in API group "apps" in the namespace "shop"`,
    request({ verb: 'patch', group: 'apps', resource: 'deployments', subresource: 'scale' }, { names: ['api'] }),
  ],
  [
    `reflector.go:158] Failed to watch *v1.Node: failed to list *v1.Node: nodes is forbidden: User "${WEB}" cannot list resource "nodes" in API group "" at the cluster scope: RBAC: [clusterrole.rbac.authorization.k8s.io "a" not found, clusterrole.rbac.authorization.k8s.io "b" not found]`,
    request(
      { resource: 'nodes', namespace: undefined },
      { isInformer: true, missingRoles: ['a', 'b'].map((name) => ({ kind: 'ClusterRole', name })) },
    ),
  ],
  [`forbidden: User "${WEB}" cannot get path "/metrics"`, request({ verb: 'get', path: '/metrics' })],
  [
    `User "${WEB}" cannot deletecollection replicasets.apps in the namespace "shop": Unknown user`,
    request({ verb: 'deletecollection', group: 'apps', resource: 'replicasets', namespace: 'shop' }),
  ],
  [
    `User "${WEB}" cannot list resourcequotas in project "shop"`,
    request({ resource: 'resourcequotas', namespace: 'shop' }),
  ],
  [
    `unable to upgrade connection: Forbidden (user=${WEB}, verb=create, resource=nodes, subresource(s)=[proxy])`,
    request({ verb: 'create', resource: 'nodes', subresource: 'proxy' }),
  ],
  [
    `roles.rbac.authorization.k8s.io "keys" is forbidden: user "${WEB}" (groups=["system:serviceaccounts" "system:authenticated"]) is attempting to grant RBAC permissions not currently held:\n{APIGroups:[""], Resources:["secrets"], ResourceNames:["db"], Verbs:["get" "list"]}\n{NonResourceURLs:["/x"], Verbs:["get"]}; resolution errors: [role.rbac.authorization.k8s.io "gone" not found]`,
    {
      form: 'escalation',
      user: WEB,
      groups: ['system:serviceaccounts', 'system:authenticated'],
      kind: 'Role',
      name: 'keys',
      rules: [
        { apiGroups: [''], resources: ['secrets'], resourceNames: ['db'], verbs: ['get', 'list'] },
        { nonResourceURLs: ['/x'], verbs: ['get'] },
      ],
    },
  ],
  [
    'Error creating: pods "api-7d57cf64b-x2k9q" is forbidden: violates PodSecurity "restricted:v1.30": runAsNonRoot != true (pod or containers "app", "log" must set securityContext.runAsNonRoot=true), unrestricted capabilities (container "app" must set securityContext.capabilities.drop=["ALL"])',
    {
      form: 'podSecurity',
      target: { kind: 'Pod', name: 'api-7d57cf64b-' },
      level: 'restricted',
      version: 'v1.30',
      isWarning: false,
      containers: ['app', 'log'],
    },
  ],
  [
    'pods "db-0" is forbidden: unable to validate against any security context constraint: [provider "anyuid": Forbidden: not usable by user or serviceaccount]',
    { form: 'scc', target: { kind: 'Pod', name: 'db-0' }, isExec: false },
  ],
  [
    `The deployments "api" is invalid: : ValidatingAdmissionPolicy 'replicas' with binding 'replicas-prod' denied request: too many`,
    { form: 'policy', policy: 'replicas', binding: 'replicas-prod', target: { kind: 'Deployment', name: 'api' } },
  ],
  ['admission webhook "check.example.com" denied the request: no', { form: 'webhook', webhook: 'check.example.com' }],
  [
    'Internal error occurred: failed calling webhook "check.example.com": connection refused',
    { form: 'webhook', isUnreachable: true },
  ],
  [
    'seeds "eu" is forbidden: cannot delete seed eu since it is still used by shoot(s)',
    { form: 'seedInUse', seed: 'eu' },
  ],
];

const only = (text) => {
  const found = readRefusals(text);
  expect(found.length, text).toBe(1);
  return found[0].refusal;
};

const asJson = (text) => JSON.stringify({ level: 'error', error: text, logger: 'main' });
const PRINTERS = {
  kubectl: (text) => `Error from server (Forbidden): error when creating "app.yaml": ${text}\n`,
  json: asJson,
  'json in json': (text) => JSON.stringify({ log: asJson(text) }),
  klog: (text) => `E0101 00:00:00.000000       1 run.go:74] "command failed" err=${JSON.stringify(text)} logger="x"`,
  html: (text) => text.replaceAll('"', '&quot;'),
  chat: (text) => text.replace(/"([^"]*)"/g, '“$1”'),
  colours: (text) => `\x1b[31mError:\x1b[0m ${text}\x1b[0m`,
};
const WRAPPERS = {
  none: (text) => text,
  terminal: (text, width) => text.replace(new RegExp(`.{${width}}`, 'g'), '$&\r\n'),
  padded: (text, width) => text.replace(new RegExp(`.{1,${width}}`, 'g'), '│ $&    │\n'),
  folded: (text, width) => text.replace(new RegExp(`(.{${width},}?) `, 'g'), '$1\n      '),
};

test.each(MESSAGES)('reads %s', (message, expected) => {
  expect(only(message)).toMatchObject(expected);
  expect(only(spellRefusals(readRefusals(message)))).toMatchObject(expected);
});

test('however a message is printed and wrapped, it says the same', () => {
  const property = fc.property(
    fc.constantFrom(...MESSAGES),
    fc.constantFrom(...Object.keys(PRINTERS)),
    fc.constantFrom(...Object.keys(WRAPPERS)),
    fc.integer({ min: 40, max: 160 }),
    ([message, expected], printer, wrapper, width) => {
      // A terminal shows neither colours nor entities as text.
      const wrap = WRAPPERS[['colours', 'html'].includes(printer) ? 'none' : wrapper];
      const text = wrap(PRINTERS[printer](message), width);
      expect(only(text), text).toMatchObject(expected);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 3000, endOnFailure: true });
});

test('quotes that a shell took off, or that CSV doubled, change nothing', () => {
  for (const [message, expected] of MESSAGES.slice(0, 2).concat(MESSAGES.slice(3, 8))) {
    expect(only(`${message.replaceAll('"', '')}\nnext line`)).toMatchObject(expected);
    if (expected.form === 'request') expect(only(message.replaceAll('"', '""'))).toMatchObject(expected);
  }
});

test('every check of Pod Security is read, so that no container is missed', () => {
  const message =
    'violates PodSecurity "baseline:latest": non-default capabilities (container "mesh" must not include "NET_ADMIN" in securityContext.capabilities.add), privileged (container "app" must not set securityContext.privileged=true)';
  expect(only(message).containers).toEqual(['app', 'mesh']);
});

test('a user’s name keeps its spaces, backslashes and markup', () => {
  for (const [spelled, user] of [
    ['Jane Doe', 'Jane Doe'],
    ['CORP\\\\nina', 'CORP\\nina'],
    ['&lt;b&gt;', '<b>'],
    ["o'neil@example.com", "o'neil@example.com"],
    ['https://issuer.example#jane', 'https://issuer.example#jane'],
  ])
    for (const print of [(text) => text, asJson]) expect(only(print(LIST.replace(WEB, spelled))).user).toBe(user);
});

test('a log’s repeats are merged, with the names of all objects', () => {
  const get = (name) => LIST.replace('pods is', `pods "${name}" is`).replace('list', 'get');
  const log = [LIST, 'started', get('a'), `Warning  Failed  2m (x12 over 1h)  ${LIST}`, get('b'), get('a')].join('\n');
  const found = readRefusals(log);
  expect(found.map(({ refusal, times }) => [refusal.names, times])).toEqual([
    [[], 13],
    [['a', 'b'], 3],
  ]);
  expect(readRefusals(spellRefusals(found))).toEqual(found);
});

test.each([
  ['shop   2m   Warning   FailedCreate   replicaset/api-7d57cf64b   Error creating: ', 'shop'],
  ['E0101 replica_set.go:562] sync "shop/api-7d57cf64b" failed with ', 'shop'],
  ['{"namespace":"shop","error":"', 'shop'],
  ['$ kubectl -n shop describe rs\nEvents:\n', 'shop'],
  ['namespace=other something else\n2m   Warning   FailedCreate   replicaset/api-7d57cf64b   ', undefined],
])('after %s the namespace is %s', (before, namespace) => {
  expect(only(before + MESSAGES[8][0]).namespace).toBe(namespace);
});

test('a message that is cut off is not guessed at, and long text is refused', () => {
  for (let end = 0; end < LIST.length; end++)
    expect(
      readRefusals(LIST.slice(0, end)).map(({ refusal }) => refusal.form),
      LIST.slice(0, end),
    ).toEqual(end < 'pods is forbidden:'.length ? [] : ['unread']);
  expect(() => readRefusals('x'.repeat(MOST_CHARACTERS + 1))).toThrow('too long');
});
