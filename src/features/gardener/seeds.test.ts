import { expect, test } from 'vitest';
import { toCsv } from '../../formats/tables';
import { demo } from '../../sources/demo/demo';
import { contextOf, contextWith, NOW, rowsOf } from '../../testing/contexts';
import { account, EVERYTHING, grant, managedSeed, object, rule, seed, shoot } from '../../testing/objects';
import { reviewStatus } from '../access/reviews';
import { seedChecklist } from './checklist';
import { gardenLabels } from './gardenLabels';
import { gardenReleases } from './gardenReleases';
import { seedMatrix } from './seedMatrix';
import { seeds } from './seeds';
import { shoot as shootPage } from './shoot';

const garden = [
  seed('parent'),
  seed('child'),
  managedSeed('child'),
  shoot('garden/child', 'parent'),
  account('seed-parent/extension-dns'),
  account('seed-parent/default'),
];
const deletersOfChild = async (objects, options) =>
  seeds(await contextWith(objects, options))
    .json()
    .seeds[0].mayDelete.map(({ subject }) => subject.name.split(':').at(-1))
    .filter((name) => name !== 'masters');
const authorizerOff = grant('gardener.cloud:system:seeds', [EVERYTHING], '@gardener.cloud:system:seeds');

test.each([
  ['both on, as assumed', garden, {}, ['child']],
  ['restriction off', garden, { seedRestriction: 'off' }, ['child', 'parent', 'extension-dns']],
  [
    'restriction off, before extensions counted',
    garden,
    { seedRestriction: 'off', gardenerVersion: 'v1.76' },
    ['child', 'parent'],
  ],
  ['authorizer switched off', garden, { seedAuthorizer: 'off' }, []],
  ['authorizer seen to be off: RBAC allows, SeedRestriction still refuses', [garden, authorizerOff], {}, ['child']],
])('who may delete a child Seed: %s', async (_, objects, options, expected) =>
  expect(await deletersOfChild(objects, options)).toEqual(expected),
);

test.each([
  ['name.seed.gardener.cloud/parent=true', true],
  ['x in (a,b), name.seed.gardener.cloud/parent', true],
  ['!other', true],
  ['name.seed.gardener.cloud/child=true', false],
  ['', false],
])('a gardenlet’s list with the selector “%s”', async (rawSelector, allowed) => {
  const resourceAttributes = {
    verb: 'list',
    group: 'core.gardener.cloud',
    resource: 'seeds',
    labelSelector: { rawSelector },
  };
  expect(
    reviewStatus(await contextWith(garden), {
      user: 'gardener.cloud:system:seed:parent',
      groups: ['gardener.cloud:system:seeds'],
      resourceAttributes,
    }).allowed,
  ).toBe(allowed);
});

const withSibling = [...garden, seed('other')];
const matrix = async (params, unread, objects = withSibling) =>
  seedMatrix(await contextWith(objects, {}, unread), params).table;

test('the matrix folds what is usual, and names the exceptions', async () => {
  expect(rowsOf(await matrix({}))).toEqual([
    ['system:masters', 'yes', 'yes', 'yes'],
    ['The Seed’s own gardenlet', 'yes', 'yes', 'yes'],
    ['The Seed’s own extensions', '–', '–', 'yes'],
    ['gardenlet of parent', 'refused', 'no', 'yes'],
    ['seed-parent/extension-dns', 'refused', 'no', 'yes'],
    ['Other gardenlets and extensions', 'no', 'no', 'no'],
  ]);
});

test('what was not read hides no refusal, and turns no unknown into a no', async () => {
  const unread = ['ClusterRoleBinding', 'RoleBinding'];
  expect(rowsOf(await matrix({}, unread))).toEqual(rowsOf(await matrix({})));
  expect(rowsOf(await matrix({ verb: 'update/status' }, unread))).toContainEqual([
    'Other gardenlets and extensions',
    ...Array(3).fill('unknown'),
  ]);
  const { legend } = seedMatrix(await contextWith(withSibling, {}, unread));
  expect(legend.find(({ text }) => text === 'indirectly').sub).toContain('not read may allow more');
});

test('an extension with a binding of its own is not folded with the others', async () => {
  const more = [
    account('seed-parent/extension-os'),
    grant('garden/r', [rule('delete', 'managedseeds', 'seedmanagement.gardener.cloud')], 'seed-parent/extension-os'),
  ];
  const rows = rowsOf(await matrix({}, [], [...withSibling, ...more]));
  expect(rows).toContainEqual(['seed-parent/extension-os', 'indirectly', 'no', 'yes']);
  expect(rows).toContainEqual(['seed-parent/extension-dns', 'refused', 'no', 'yes']);
});

test('a Seed’s blocking Shoots stand in its heading, in exports too', async () => {
  const headings = async (unread) => toCsv((await matrix({}, unread)).page({ all: true }), {}).split('\r')[0];
  expect(await headings()).toBe(
    '"Who","child: not blocked","other: not blocked","parent: blocked by 1 Shoot (garden/child)"',
  );
  expect(await headings(['Shoot'])).not.toContain('not blocked');
});

test.each([
  ['a ManagedSeed', [managedSeed('new'), shoot('garden/new', 'parent')]],
  ['a Gardenlet', [object('seedmanagement.gardener.cloud/v1alpha1', 'Gardenlet', 'garden/new')]],
  ['a Shoot', [shoot('garden-dev/web', 'new')]],
])('the checklist ticks nothing for a Seed that only %s names', async (_, objects) => {
  const { caption, json } = seedChecklist(await contextWith([garden, objects]), { name: 'new' });
  expect([caption.title, json().registered]).toEqual(['Seed new is not registered', false]);
  expect(json().steps.map(({ state }) => state)).toEqual(['to-do']);
});

test('the checklist tells a misspelt Seed from one that was not read', async () => {
  const context = await contextWith(garden);
  expect(() => seedChecklist(context, { name: 'parnet' })).toThrow(/not registered.*Did you mean parent/);
  const { json } = seedChecklist(await contextWith([managedSeed('new')], {}, ['Seed']), { name: 'new' });
  expect(json().registered).toBeNull();
  expect(json().steps.map(({ state }) => state)).not.toContain('clear');
});

test('a Shoot’s page says where it runs, which Seed it is, and who has access', async () => {
  const context = await contextWith([
    withSibling,
    shoot('garden-dev/web', 'other', 'child'),
    managedSeed('lost'),
    grant('garden-dev/r', [rule('create', 'shoots/adminkubeconfig', 'core.gardener.cloud')], 'ann'),
  ]);
  const web = shootPage(context, { ref: 'Shoot/garden-dev/web' });
  expect(web.caption.title).toBe('Shoot garden-dev/web is migrating from Seed child to other');
  expect(web.sections.at(-1).items.map(({ text }) => text)).toEqual(['Seed other', 'Seed child']);
  const rows = rowsOf(web.table);
  expect(rows).toContainEqual(['ann', 'get an admin kubeconfig', expect.stringContaining('RoleBinding garden-dev/r')]);
  expect(rows).toContainEqual([
    'gardenlet of child',
    expect.stringContaining('update'),
    expect.stringContaining('status.seedName'),
  ]);
  const managed = shootPage(context, { ref: 'ManagedSeed/garden/child' });
  expect(managed.sections.find(({ verdict }) => verdict).items[0].text).toBe('Seed child');
  expect(shootPage(context, { ref: 'ManagedSeed/garden/lost' }).caption.title).toContain('does not exist');
});

test('with SeedRestriction on, v1.112 takes away only writing the status of unrelated Seeds', async () => {
  const lost = rowsOf(gardenReleases(await contextWith(garden)).table).filter((row) => row[3] === 'allowed');
  expect(lost.map((row) => row.slice(0, 3))).toEqual([
    ['gardenlet of child', 'update status', 'parent'],
    ['gardenlet of child', 'patch status', 'parent'],
  ]);
});

test('labels that lag behind a migration are shown, with the migration’s constraint', () => {
  const { table, migrations } = gardenLabels(contextOf(demo(NOW).current));
  expect(rowsOf(table).filter((row) => row[3] !== 'as expected')).toEqual([
    ['gcp-us1', 'soil-us', 'soil-eu', 'label missing'],
    ['gcp-us1', 'gcp-us1, soil-us', 'gcp-us1, soil-eu', 'label missing'],
  ]);
  expect(migrations.page().rows[1].cells[3]).toMatchObject({ text: 'False', sub: 'DestinationSeedUnready' });
});
