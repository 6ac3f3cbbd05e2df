import fc from 'fast-check';
import { afterAll, expect, test, vi } from 'vitest';
import { whoCan } from '../../features/access/whoCan';
import { pathsGraph } from '../../features/paths/pathsGraph';
import { contextWith } from '../../testing/contexts';
import { account, binding, EVERYTHING, grant, role, rule } from '../../testing/objects';
import { routesOf, withTraced } from './selection';

// Without a canvas, text is measured by its length.
vi.stubGlobal('document', { fonts: { load: async () => [] }, createElement: () => ({ getContext: () => null }) });
afterAll(() => vi.unstubAllGlobals());
const { layOut } = await import('./layout');

const NOTHING = { open: [], pinned: [] };
const READ = [rule('get', 'secrets')];

const holders = fc.uniqueArray(
  fc.record({
    team: fc.nat(40),
    name: fc.nat(25),
    through: fc.constantFrom('own', 'shared', 'admin', 'local', 'pods'),
  }),
  { minLength: 1, maxLength: 450, size: 'max', selector: ({ team, name }) => `${team}/${name}` },
);
const rooms = fc.record({ width: fc.integer({ min: 900, max: 1500 }), height: fc.integer({ min: 340, max: 800 }) });

function clusterOf(all) {
  const objects = all.map(({ team, name, through }) => {
    const [subject, own] = [`team-${team}/worker-${name}`, `for-${team}-${name}`];
    const granted = {
      own: grant(own, READ, subject),
      shared: binding(own, 'reader', [subject]),
      admin: binding(own, 'cluster-admin', [subject]),
      local: binding(`team-${team}/${own}`, 'reader', [subject]),
      pods: grant(`team-${team}/${own}`, [rule('create', 'pods'), ...READ], subject),
    };
    return [account(subject), granted[through]];
  });
  return contextWith([role('reader', READ), role('cluster-admin', [EVERYTHING]), objects]);
}

const overlap = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
const amountIn = (cards) => cards.reduce((sum, { rest }) => sum + (rest ?? 1), 0);

test('every graph fits its room, with no card on another and no subject or route dropped', () =>
  fc.assert(
    fc.asyncProperty(holders, rooms, async (all, room) => {
      const context = await clusterOf(all);
      const paths = pathsGraph(context);
      // system:masters is the one more.
      for (const [{ graph }, subjects] of [
        [whoCan(context), all.length + 1],
        [paths, paths.table.size],
      ]) {
        const { tiles, links, width, height } = layOut(graph, room, NOTHING);
        expect(height).toBeLessThanOrEqual(room.height);
        expect(width).toBeLessThanOrEqual(room.width);
        expect(tiles.filter((one) => tiles.some((other) => one !== other && overlap(one, other)))).toEqual([]);
        const starts = new Set(graph.routes.map(({ cards }) => cards[0]));
        expect(amountIn(tiles.flatMap(({ tile }) => tile.cards).filter(({ id }) => starts.has(id)))).toBe(subjects);
        expect(new Set(links.flatMap(({ routes }) => routes)).size).toBe(graph.routes.length);
      }
    }),
    { seed: 13, numRuns: 25 },
  ));

test('the riskiest stay in sight, and any other comes out when it is selected', async () => {
  const plain = Array.from({ length: 600 }, (_, name) => ({ team: name % 60, name, through: 'shared' }));
  const { graph, trace } = whoCan(await clusterOf([...plain, { team: 99, name: 999, through: 'admin' }]));
  const room = { width: 1100, height: 400 };
  const names = (layout) => layout.tiles.map(({ tile }) => tile.name);
  expect(names(layOut(graph, room, NOTHING))[0]).toBe('worker-999');
  const id = '0:ServiceAccount/team-9/worker-9';
  expect(routesOf(graph, undefined, id)).toEqual([]);
  const traced = withTraced(graph, trace(id));
  expect(routesOf(traced, undefined, id)[0].steps[0].text).toBe('ClusterRoleBinding for-9-9');
  const layout = layOut(traced, room, { open: [], pinned: [id] });
  expect(names(layout)).toContain('worker-9');
  expect(amountIn(layout.tiles.flatMap(({ tile }) => tile.cards).filter(({ column }) => column === 0))).toBe(602);
});

test('a subject on other subjects’ paths shows only its own steps', async () => {
  const { graph } = pathsGraph(
    await clusterOf([
      { team: 1, name: 1, through: 'admin' },
      { team: 1, name: 2, through: 'pods' },
    ]),
  );
  const stepsOf = (name) =>
    routesOf(graph, undefined, graph.cards.find((card) => card.name === name).id).flatMap(({ steps }) => steps);
  expect(stepsOf('worker-1')).toHaveLength(1);
  expect(stepsOf('worker-2').map(({ lines }) => lines[0])).toEqual([
    expect.stringMatching(/RoleBinding team-1\/for-1-2.*create on pods/),
    expect.stringContaining('for-1-1'),
  ]);
});

test('a selected edge is found again in a narrower room, and beside the table', async () => {
  const all = ['own', 'shared', 'admin', 'local'].flatMap((through, team) =>
    Array.from({ length: 6 }, (_, name) => ({ team: team * 3 + (name % 3), name, through })),
  );
  const { graph } = whoCan(await clusterOf(all));
  const [wide, narrow] = [1500, 600].map((width) => layOut(graph, { width, height: width / 2 }, NOTHING));
  expect(narrow.tiles.length).toBeLessThan(wide.tiles.length);
  for (const [one, other] of [
    [wide, narrow],
    [narrow, wide],
  ])
    for (const { id, routes } of one.links) {
      expect(routesOf(graph, one, id)).toEqual(routes);
      for (const layout of [other, undefined]) expect(routesOf(graph, layout, id), id).toContain(routes[0]);
    }
});
