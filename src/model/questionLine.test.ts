import fc from 'fast-check';
import { expect, test } from 'vitest';
import { RISKS } from '../sensitive/direct';
import { completeQuestion } from './questionCompletion';
import { formatQuestion, parseQuestion, questionIn } from './questionLine';
import { joinGroups, PRESET_PHRASES } from './questionWords';

const PODS = { verb: 'get', resource: 'pods' };

test.each([
  ['', {}],
  ['list secrets in shop', { verb: 'list', resource: 'secrets', namespace: 'shop' }],
  ['create pods/exec -n shop', { verb: 'create', resource: 'pods/exec', namespace: 'shop' }],
  ['Who can delete deployments.apps?', { verb: 'delete', resource: 'deployments.apps' }],
  ['get secret/db-password in payments', { verb: 'get', resource: 'secret/db-password', namespace: 'payments' }],
  ['get /metrics', { verb: 'get', resource: '/metrics' }],
  ['can kim get pods in the shop namespace', { ...PODS, as: 'kim', namespace: 'shop' }],
  ["o'brien can get pods in all namespaces", { ...PODS, as: "o'brien" }],
  ['can service account shop/deployer get pods', { ...PODS, as: 'shop/deployer' }],
  ['shop/deployer get pods -A', { ...PODS, as: 'shop/deployer' }],
  ['can group "Domain Admins" get pods', { ...PODS, groups: '"Domain Admins"' }],
  [
    'kubectl auth can-i get pods --as kim --as-group devs --as-group="a b" -n shop',
    { ...PODS, as: 'kim', groups: 'devs,"a b"', namespace: 'shop' },
  ],
  ['kubectl -n shop auth can-i get pods/log', { ...PODS, name: 'log', namespace: 'shop' }],
  ['kubectl get pods -n shop', { ...PODS, namespace: 'shop' }],
  ['get, list or watch pods', { ...PODS, verb: 'get,list,watch' }],
  ['read secrets', { preset: 'secrets' }],
  ['kim exec into pods in shop', { preset: 'exec', as: 'kim', namespace: 'shop' }],
  ['impersonate users', { verb: 'impersonate', resource: 'users' }],
  ['delete seeds', { verb: 'delete', resource: 'seeds' }],
])('“%s” is understood', (line, params) => expect(parseQuestion(line)).toEqual(params));

test.each([
  ['list secrets shop', '“shop” was not understood. For a namespace, write “in shop”.'],
  ['get pods and secrets', '“and” and “secrets” were not understood'],
  ['get pods --context prod', '“--context” is not an option'],
  ['get pods in a -n b', 'one namespace, and this one has “a” and “b”'],
  ['get pods -A -n b', 'all namespaces and “b”'],
  ['can kim get pods --as ann', 'one user'],
  ['get pods in', '“in” needs a namespace'],
  ['secrets', '“secrets” is not a whole question'],
  ['get pods named "a', 'A quote is not closed'],
])('“%s” is refused, and the message says why', (line, text) => expect(() => parseQuestion(line)).toThrow(text));

test('every ready-made question has a phrase', () =>
  expect(Object.keys(PRESET_PHRASES).sort()).toEqual([...Object.keys(RISKS), 'anonymous'].sort()));

test('an address with only a namespace shows the question that it answers', () =>
  expect(formatQuestion({ namespace: 'shop' })).toBe('read secrets in shop'));

test('every question comes back from its line', () => {
  const awkward =
    'in as can may i who what is the a an any or group groups user service account namespace named -n -A --as --as=x get read secrets pods run impersonate anyone members of all namespaces can-i cluster-wide';
  const text = fc.oneof(
    fc.constantFrom(...awkward.split(' ')),
    fc.string({ unit: fc.constantFrom(...'ab /"\'\\,=?-“”\n:'), minLength: 1, maxLength: 6 }),
    fc.string({ unit: 'grapheme', minLength: 1, maxLength: 4 }),
  );
  const action = fc.oneof(
    fc.record({ verb: text, resource: text }),
    fc.record({ preset: fc.constantFrom(...Object.keys(PRESET_PHRASES)) }),
  );
  const groups = fc.oneof(text, fc.array(text, { minLength: 1, maxLength: 3 }).map(joinGroups));
  const rest = fc.record({ subresource: text, name: text, namespace: text, as: text, groups }, { requiredKeys: [] });
  const property = fc.property(action, rest, (first, second) => {
    const asked = questionIn({ ...first, ...second });
    expect(parseQuestion(formatQuestion(asked))).toEqual(asked);
  });
  fc.assert(property, { seed: 1, numRuns: 10_000 });
});

test.each([
  ['li', ['list ']],
  ['can kim list sec', ['can kim list secrets ']],
  ['create pods/e', ['create pods/exec ']],
  ['list secrets in ', ['list secrets in shop ', 'list secrets in shop-dev ']],
  ['list secrets -n shop', []],
  ['can li', []],
])('“%s” completes to %j', (line, lines) => {
  const known = {
    verbs: ['get', 'list'],
    resources: ['pods', 'secrets'],
    withSubresources: ['pods/exec', 'pods/log'],
    subresources: [],
    namespaces: ['shop', 'shop-dev'],
  };
  expect(completeQuestion(line, known).map((each) => each.line)).toEqual(lines);
});
