import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { gzipSync } from 'node:zlib';
import { event, linesOf } from '../../src/testing/auditEvents.js';
import { HOSTILE_NAMES, hostileCluster } from '../../src/testing/hostile.js';
import { list } from '../../src/testing/objects.js';
import { inRepository } from '../support/available.js';
import { SCREENS, settled } from '../support/chromium.js';
import { grantmap, scratchFile } from '../support/processes.js';
import { cardsOf, caveats, choose, copied, downloaded, expect, heading, row, test } from './fixtures.js';

/** Parses a picture as a viewer would. */
const inspectSvg = (page, svg) =>
  page.evaluate((text) => {
    // The app's content policy would refuse the picture's own font.
    const root = new DOMParser().parseFromString(
      text.replace(/<style>@font-face[^<]*<\/style>/, ''),
      'image/svg+xml',
    ).documentElement;
    const texts = [...root.querySelectorAll('text')];
    return {
      tags: [...new Set([...root.querySelectorAll('*')].map(({ tagName }) => tagName))],
      text: texts.map(({ textContent }) => textContent).join(''),
      smallest: Math.min(...texts.map((each) => Number(each.getAttribute('font-size')))),
      size: ['width', 'height'].map((name) => Number(root.getAttribute(name))),
    };
  }, String(svg));

const openFile = async (page, html) => {
  await page.goto(pathToFileURL(scratchFile('report.html', html)).href);
  await settled(page);
};

test('graphs and matrices export whole, with caption and legend, at 2× on white', async ({ page, open }) => {
  await page.emulateMedia({ colorScheme: 'dark' });
  const visit = await open(['--demo']);
  for (const [view, ...expected] of [
    ['/sccs', 'may use an SCC at the privileged level', 'collapsed', 'not seen by the label syncer', 'restricted-v2'],
    ['/seeds', 'Who may delete which Seed', 'refused: authorized', 'soil-us'],
  ]) {
    await visit(view);
    const svg = await inspectSvg(page, await downloaded(page, 'Export', 'Export SVG'));
    for (const text of [...expected, 'Demo shop'])
      expect(svg.text.replaceAll(' ', '')).toContain(text.replaceAll(' ', ''));
    expect(svg.smallest).toBeGreaterThanOrEqual(12);
    const png = await downloaded(page, 'Export', 'Export PNG');
    expect([png.readUInt32BE(16), png.readUInt32BE(20)]).toEqual(svg.size.map((each) => each * 2));
    await choose(page, 'Export', 'Copy picture');
    await expect(page.getByText('Picture copied')).toBeVisible();
    const corner = await page.evaluate(async () => {
      const pen = new OffscreenCanvas(1, 1).getContext('2d');
      pen.drawImage(await createImageBitmap(await (await navigator.clipboard.read())[0].getType('image/png')), 0, 0);
      return [...pen.getImageData(0, 0, 1, 1).data];
    });
    expect(corner).toEqual([255, 255, 255, 255]);
  }
});

test('a table copies as Markdown and downloads as CSV, as filtered', async ({ page, open }) => {
  await open(['--demo'], '/namespaces?filter=anyuid');
  expect(await copied(page, () => choose(page, 'Export', 'Copy as Markdown'))).toMatch(
    /^## 5 of 16 namespaces need.*Filtered by “anyuid”: 3 of 16 rows.*\| payments \|/s,
  );
  expect(
    String(await downloaded(page, 'Export', 'Download CSV'))
      .trim()
      .split('\r\n'),
  ).toHaveLength(4);
});

test('a report opens from disk, offline, on its view, and can be saved again', async ({ page, context, open }) => {
  await open(['--demo'], '/sccs?focus=Namespace//payments&syncMode=advising');
  const report = await downloaded(page, 'Share', 'Save report');
  await context.setOffline(true);
  await openFile(page, report);
  await expect(heading(page, 'The SCCs that service accounts in payments may use')).toBeVisible();
  expect((await cardsOf(page)).map(({ name }) => name)).toContain('ledger');
  expect((await downloaded(page, 'Export', 'Export PNG')).length).toBeGreaterThan(20_000);
  await page.getByRole('link', { name: 'Namespaces' }).click();
  await expect(await caveats(page)).toContainText('Label syncer: advising');
  await page.keyboard.press('Escape');
  await openFile(page, await downloaded(page, 'Share', 'Save report'));
  await expect(row(page, 'payments')).toBeVisible();
  await openFile(page, grantmap(['report', '--demo', '--view', '/paths?goal=node']).stdout);
  await expect(heading(page, 'root on a node')).toBeVisible();
});

test('hidden names stay hidden on every screen and in every export', async ({ page, open }) => {
  const CUSTOM = /ledger|legacy-erp|gitops|soil-eu|shop-developers|Demo shop|storefront/;
  const visit = await open(['--demo'], '/namespaces/storefront');
  await page.getByRole('button', { name: 'Settings' }).click();
  await page.getByLabel('Hide names').click();
  await expect(heading(page, /^Namespace anon-/)).toBeVisible();
  expect(page.url()).not.toMatch(CUSTOM);
  await page.keyboard.press('Escape');
  for (const view of SCREENS) {
    await visit(`${view}${view.includes('?') ? '&' : '?'}hideNames=1`);
    expect(await page.locator('#root').innerHTML(), view).not.toMatch(CUSTOM);
    expect(String(await downloaded(page, 'Export', 'Export SVG')), view).not.toMatch(CUSTOM);
  }
  expect(String(await downloaded(page, 'Share', 'Save snapshot'))).not.toMatch(CUSTOM);
  // The app's own code holds the demo, so only what follows it counts.
  for (const report of [
    String(await downloaded(page, 'Share', 'Save report')),
    grantmap(['report', '--demo', '--hide-names']).stdout,
  ]) {
    const data = report.slice(report.lastIndexOf('<script type="application/json" id="grantmap-view">'));
    expect([data.includes('system:masters'), CUSTOM.test(data)]).toEqual([true, false]);
  }
});

test('hostile names stay text on every screen and in every export', async ({ page, open }) => {
  const file = scratchFile('hostile.json', list(hostileCluster()));
  const events = HOSTILE_NAMES.flatMap((username) =>
    [200, 403].map((code) => event({ username, groups: [username] }, 'get secrets', code, { userAgent: username })),
  );
  const [baseline, log] = [scratchFile('none.json', list([])), scratchFile('audit.log', linesOf(events))];
  const visit = await open(['-f', file, '--baseline', baseline, '--audit', log]);
  async function expectIntact(view) {
    await expect(page.getByRole('alert'), view).toHaveCount(0);
    expect(
      await page.evaluate(() => [
        window.hacked,
        document.querySelectorAll('#root img, #root script').length,
        /\u202e/.test(document.querySelector('#root').textContent),
        document.documentElement.scrollWidth <= innerWidth,
      ]),
      view,
    ).toEqual([undefined, 0, false, true]);
  }
  for (const view of SCREENS) {
    await visit(view);
    await expectIntact(view);
    const { tags } = await inspectSvg(page, await downloaded(page, 'Export', 'Export SVG'));
    expect(
      tags.filter(
        (tag) =>
          ![
            'title',
            'rect',
            'text',
            'g',
            'path',
            'polyline',
            'tspan',
            'svg',
            'circle',
            'line',
            'ellipse',
            'style',
          ].includes(tag),
      ),
      view,
    ).toEqual([]);
    // The Overview's map is a picture alone.
    if (view.split('?')[0] === '/') continue;
    expect(String(await downloaded(page, 'Export', 'Download CSV')), view).not.toMatch(/(^|,)"[=+@-]/m);
    expect(await copied(page, () => choose(page, 'Export', 'Copy as Markdown')), view).not.toMatch(
      /(?<!\\)<|(?<!\\)\]\(/,
    );
  }
  for (const name of HOSTILE_NAMES) {
    for (const view of [
      `/object?ref=${encodeURIComponent(`User//${name}`)}`,
      `/namespaces/${encodeURIComponent(name.replaceAll('/', ''))}`,
    ]) {
      await visit(view);
      await expectIntact(view);
    }
  }
  await visit('/access');
  expect((await downloaded(page, 'Export', 'Export PNG')).length).toBeGreaterThan(20_000);
  await openFile(page, grantmap(['report', '-f', file, '--view', '/access?form=table']).stdout);
  await expect(row(page, HOSTILE_NAMES[1]).first()).toBeVisible();
  await expectIntact('the report');
});

test('the first screen loads under 320 kB of gzipped script, without the graph code', async ({
  page,
  context,
  open,
}) => {
  const scripts = new Set();
  // The other screens are fetched behind the first, which must not need them.
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await context.route('**/{laterScreens,floating,mapExports}-*.js', (route) => released.then(() => route.continue()));
  context.on(
    'requestfinished',
    (request) => request.url().endsWith('.js') && scripts.add(new URL(request.url()).pathname),
  );
  const visit = await open(['--demo']);
  await expect(heading(page, 'Who holds sensitive permissions')).toBeVisible();
  const texts = () => [...scripts].map((path) => readFileSync(inRepository(`dist${path}`)));
  const hasGraphCode = () => texts().some((text) => text.includes('cytoscape'));
  expect([[...scripts].some((path) => path.includes('clusterWorker')), hasGraphCode()]).toEqual([true, false]);
  expect(texts().reduce((sum, text) => sum + gzipSync(text).length, 0)).toBeLessThan(320_000);
  release();
  await visit('/sccs');
  expect(hasGraphCode()).toBe(true);
});
