import fc from 'fast-check';
import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { contextOf, readWhole } from '../../testing/contexts';
import { HOSTILE_NAMES } from '../../testing/hostile';
import {
  account,
  binding,
  ENFORCE,
  EVERYTHING,
  grant,
  namespace,
  object,
  pod,
  podSpec,
  role,
  rule,
} from '../../testing/objects';
import { NAMESPACES, randomRbac } from '../../testing/randomRbac';
import { canI } from '../access/canI';
import { whoCan } from '../access/whoCan';
import { changes } from '../changes/changes';
import { reviewGrants } from './grants';
import { pathsToReviewed } from './holdings/holdings';
import { requestsFor } from './holdings/permissions';
import { review } from './review';

const READ = rule('get', 'secrets');
const PLACES = [
  namespace('shop', { env: 'prod' }),
  namespace('pay', { env: 'prod' }),
  namespace('test', { env: 'dev' }),
];

const membersOf = (groups) => ({
  name: 'people.csv',
  format: 'csv',
  users: Object.entries(groups).map(([user, own]) => ({ user, groups: own })),
});

async function contextFor(objects, groups, { options, unread, ...others } = {}) {
  const members = groups && membersOf(groups);
  return contextOf(await readWhole([PLACES, objects], unread), options, { members, ...others });
}

function fieldOf(context, field, params = {}) {
  const people = review(context, params)
    .json()
    .people.filter(({ name }) => name !== 'system:masters');
  return Object.fromEntries(people.map((person) => [person.name, person[field]]));
}

test('members are named, cluster-wide rights count everywhere, and a group without members is its own row', async () => {
  const objects = [
    grant('shop/r', [READ], '@devs', '@ghosts', 'shop/web'),
    grant('test/r', [READ], 'tess'),
    grant('r', [READ], 'ada'),
  ];
  const context = await contextFor(objects, { ann: ['devs'], idle: [] });
  expect(fieldOf(context, 'namespaces', { selector: 'env=prod' })).toEqual({
    ada: { pay: ['secrets'], shop: ['secrets'] },
    ann: { shop: ['secrets'] },
    ghosts: { shop: ['secrets'] },
  });
  expect(fieldOf(context, 'membersUnknown', { namespaces: 'shop, test' })).toEqual({
    ada: false,
    ann: false,
    tess: false,
    ghosts: true,
  });
  expect(review(context, { selector: 'env=prod', permission: 'secrets' }).caption.title).toBe(
    '2 people and 2 groups can read Secrets in pay and shop',
  );
});

test('OpenShift’s Groups name people too, and a members file makes no cluster OpenShift', async () => {
  const objects = grant('shop/r', [READ], '@devs');
  const listed = await contextFor([objects, object('user.openshift.io/v1', 'Group', 'devs', { users: ['oli'] })], {
    ann: ['devs'],
  });
  expect(Object.keys(fieldOf(listed, 'groups'))).toEqual(['ann', 'oli']);
  expect((await contextFor(objects, { ann: ['devs'] })).cluster.isOpenShift).toBe(false);
});

test('members count in can-i, who-can and a what-if', async () => {
  const objects = [grant('shop/r', [READ], '@devs'), binding('shop/own', 'shop/r', ['ann'])];
  const question = { verb: 'get', resource: 'secrets', namespace: 'shop' };
  const groups = { ann: ['devs'], bob: ['devs'] };
  const context = await contextFor(objects, groups);
  expect(canI(context, { ...question, as: 'bob' }).outcome).toBe('yes');
  expect(
    whoCan(context, question)
      .json()
      .subjects.find(({ subject }) => subject.name === 'devs').members,
  ).toEqual(['ann', 'bob']);
  const losing = async (key) =>
    changes(await contextFor(objects, groups, { options: { without: [key] } }))
      .json()
      .subjects.filter(({ lost }) => lost.length)
      .map(({ subject }) => subject.name);
  // No command takes bob out of devs.
  expect([await losing('RoleBinding/shop/own'), await losing('User//bob')]).toEqual([[], []]);
  expect(await losing('Group//devs')).toContain('devs');
});

test('a path, a limit to names and a whole namespace are told apart, and a cell gives its reasons', async () => {
  const context = await contextFor(
    [
      account('test/sync'),
      grant('pay/r', [READ], 'test/sync'),
      grant('test/mint', [rule('create', 'serviceaccounts/token')], '@testers'),
      grant('pay/one', [rule('get', 'secrets', '', ['db'])], 'lim'),
      grant('shop/all', [EVERYTHING], 'own'),
    ],
    { sam: ['testers'] },
  );
  const prod = { selector: 'env=prod' };
  expect(fieldOf(context, 'byPath', prod).sam).toEqual({ pay: ['secrets'] });
  expect(fieldOf(context, 'limited', prod).lim).toEqual({ pay: ['secrets'] });
  const direct = fieldOf(context, 'namespaces', prod);
  expect([direct.sam, direct.lim]).toEqual([{}, {}]);
  expect(direct.own.shop.slice(0, 3)).toEqual(['admin', 'secrets', 'exec']);
  const [section] = reviewGrants(context, { ...prod, cell: 'pay/User//sam' }).sections;
  expect([section.title, section.verdict.text]).toEqual(['Read Secrets', 'by escalation']);
  expect(JSON.stringify(section.items)).toMatch(/ServiceAccount test\/sync.*RoleBinding pay\/r/);
});

test('a selector that is wrong, or matches nothing, never passes for a clean review', async () => {
  const context = await contextFor(grant('r', [READ], 'ada'));
  expect(() => review(context, { selector: 'env in prod' })).toThrow('not a label selector');
  expect(() => review(context, { namespaces: 'shpo' })).toThrow('Did you mean shop?');
  for (const selector of ['env=production', 'Env=prod', 'environment=prod']) {
    const { title, warnings } = review(context, { selector }).caption;
    expect([title, warnings[0].instead[0].label]).toEqual(['No namespace to review', 'env=prod']);
  }
  const hidden = await contextFor([], undefined, { options: { hideNames: true } });
  expect(() => review(hidden, { selector: 'env in prod' })).toThrow('not a label selector');
  expect(review(hidden, { selector: 'env=prod' }).json().scope.namespaces).toHaveLength(2);
});

test.each([
  ['env in (prod,stagin)', 'env=stagin'],
  ['env!=prdo', 'env=prdo'],
  ['env=prod,!teir', 'teir'],
])('the part of %s that matches nothing is named', async (selector, part) => {
  const context = await contextFor(grant('r', [READ], 'ada'));
  expect(review(context, { selector }).json().warnings).toEqual([expect.stringContaining(`label ${part}, so`)]);
  expect(review(context, { selector: 'env in (prod,dev)' }).json().warnings).toEqual([]);
  expect(() => review(context, { namespaces: ',' })).toThrow('names no namespace');
});

test('names in the members file that nearly spell bound ones get a warning', async () => {
  const objects = grant('r', [READ], '@oidc:sre', '@developers', '@team-1', 'Ann@example.com', 'admin:eve');
  const warningsFor = async (groups) =>
    review(await contextFor(objects, groups), {})
      .json()
      .warnings.join();
  expect(await warningsFor({ a: ['sre', 'develpers'] })).toMatch(
    /“sre” looks like “oidc:sre” and “develpers” looks like “developers”/,
  );
  expect(await warningsFor({ 'ann@example.com': [] })).toMatch(/counts as two people/);
  expect(await warningsFor({ 'admin:{{SessionName}}': [] })).toMatch(/can become “admin:eve”/);
  expect(await warningsFor({ a: ['oidc:sre', 'team-2', 'marketing'] })).toBe('');
});

test('a baseline marks what is new and gone, but not what one side could not read', async () => {
  const before = [
    grant('shop/r', [READ], 'old', 'same'),
    namespace('closed', { env: 'prod' }),
    grant('closed/r', [READ], 'same'),
  ];
  const [now, baseline] = [grant('shop/r', [READ], 'same', 'new'), await readWhole([PLACES, before])];
  const context = await contextFor(now, undefined, { baseline });
  const secretsIn = (name) => [{ permission: 'secrets', way: 'direct', namespace: name }];
  expect(fieldOf(context, 'gained', { selector: 'env=prod' })).toEqual({ new: secretsIn('shop'), old: [], same: [] });
  expect(fieldOf(context, 'lost', { selector: 'env=prod' })).toEqual({
    new: [],
    old: secretsIn('shop'),
    same: secretsIn('closed'),
  });
  const blind = await contextFor(now, undefined, { baseline, unread: ['RoleBinding'] });
  expect(fieldOf(blind, 'lost')).toEqual({});
  expect(review(blind, {}).caption.title).toBe('At least 1 group has sensitive access');
});

test('get on pods/exec counts only on servers where it opens a shell', async () => {
  const snapshot = await readWhole([PLACES, grant('shop/r', [rule('get', 'pods/exec')], 'ann')]);
  const at = (serverVersion) =>
    fieldOf(contextOf({ ...snapshot, source: { ...snapshot.source, serverVersion } }), 'namespaces');
  expect([at('v1.34.0'), at('v1.35.0')]).toEqual([{ ann: { shop: ['exec'] } }, {}]);
});

test('a role that was not read is unknown', async () => {
  const context = await contextFor([role('shop/r', [READ]), binding('shop/r', 'shop/r', ['ann'])], undefined, {
    unread: ['Role'],
  });
  expect(fieldOf(context, 'unknown', { permission: 'secrets' })).toEqual({ ann: { shop: ['secrets'] } });
  expect(review(context, {}).html()).toMatch(/Not read, so there may be more: Role/);
});

test('the document is dated, judges accepted risks by that date, and keeps names as text, as the CSV does', async () => {
  const accepted = ['2026-03-31', '2026-04-01'].map((expires) => ({
    id: 'x',
    reason: '<b>why</b>',
    owner: 'ops',
    expires,
  }));
  const groups = Object.fromEntries(HOSTILE_NAMES.map((name) => [name, ['devs']]));
  const context = await contextFor(grant('r', [READ], '@devs'), groups, { policy: { name: 'p', rules: [], accepted } });
  const answer = review({ ...context, today: '2026-04-01' }, { selector: 'env=prod' });
  expect(answer.html()).toMatch(
    /<h1>[^<]*2026-04-01.*Selected by env=prod: pay, shop.*EXPIRED after 2026-03-31.*matches no finding/s,
  );
  expect(answer.html()).not.toMatch(/<(img|script|b)\b|\u202e/);
  const rows = Papa.parse(answer.csv(), { header: true, skipEmptyLines: true }).data;
  expect(
    rows
      .filter(({ Person }) => Person === "'=cmd|calc!A1")
      .map((row) => [row.Namespace, row['Read Secrets'], row.Bindings]),
  ).toEqual([
    ['pay', 'direct', 'ClusterRoleBinding r'],
    ['shop', 'direct', 'ClusterRoleBinding r'],
  ]);
});

test('many namespaces become rows of those that are alike, never columns', async () => {
  const names = Array.from({ length: 60 }, (_, index) => `n${index}`);
  const context = await contextFor(
    names.map((name) => [namespace(name), grant(`${name}/r`, [READ], '@devs')]),
    { ann: ['devs'] },
  );
  const { columns, rows } = review(context, {}).shown.page({ filter: 'n59' });
  expect(columns).toHaveLength(3);
  expect(rows.map(({ cells }) => [cells[0].text, cells[1].text])).toEqual([
    ['system:masters', 'cluster-admin'],
    ['ann', 'in 60 namespaces'],
  ]);
});

test('direct access agrees with can-i, and sharing work among equals loses no path', async () => {
  const seen = { direct: 0, none: 0, path: 0 };
  const groups = { ann: [], bob: ['team'], cy: ['team'], di: ['team'], ed: ['ann', 'team'] };
  const property = fc.asyncProperty(randomRbac, async (objects) => {
    const places = NAMESPACES.map((name) => [namespace(name), account(`${name}/web`)]);
    const context = contextOf(await readWhole([places, objects]), {}, { members: membersOf(groups) });
    const { people, scope } = review(context, {}).json();
    for (const as of Object.keys(groups)) {
      const person = people.find(({ name, kind }) => name === as && kind === 'User');
      const everywhere = {};
      for (const [place, id] of NAMESPACES.flatMap((name) => scope.permissions.map((each) => [name, each]))) {
        const isAllowedIn = (namespace) =>
          requestsFor(context.cluster, id, namespace).some(({ verb, group, resource, subresource }) => {
            const asked = { as, verb, resource: group ? `${resource}.${group}` : resource, subresource };
            return canI(context, { ...asked, namespace }).outcome === 'yes';
          });
        everywhere[id] ??= isAllowedIn(undefined);
        const isAllowed = everywhere[id] || (id !== 'cluster-admin' && isAllowedIn(place));
        const hasPath =
          !isAllowed &&
          pathsToReviewed(context.cluster, id, place).some(
            ({ subject, steps }) => subject.kind === 'User' && subject.name === as && steps.length,
          );
        const holds = (field) => person?.[field][place]?.includes(id) ?? false;
        expect([holds('namespaces'), holds('byPath')], `${as} ${id} in ${place}`).toEqual([isAllowed, hasPath]);
        seen[isAllowed ? 'direct' : hasPath ? 'path' : 'none']++;
      }
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
  expect(Math.min(...Object.values(seen))).toBeGreaterThan(20);
});

test('the path of someone whom the server exempts is not taken for the whole group’s', async () => {
  const snapshot = await readWhole([
    namespace('shop', { [ENFORCE]: 'restricted' }),
    namespace('ops', { [ENFORCE]: 'restricted' }),
    grant('shop/run', [rule('create', 'pods')], '@team'),
    account('ops/agent'),
    grant('agent', [EVERYTHING], 'ops/agent'),
    pod('ops/agent', podSpec({ serviceAccountName: 'agent', nodeName: 'node-1' })),
  ]);
  const exemptions = { usernames: ['di'], namespaces: [], runtimeClasses: [] };
  const others = {
    members: membersOf({ ann: ['team'], di: ['team'] }),
    admissionConfig: { name: 'admission.yaml', defaults: {}, exemptions },
  };
  const { ann, di } = fieldOf(contextOf(snapshot, {}, others), 'everywhere');
  expect([ann['cluster-admin'], di['cluster-admin']]).toEqual([undefined, 'path']);
});
