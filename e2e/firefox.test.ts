import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { SCREENS } from '../src/model/screens';
import { grant, list, namespace, rule } from '../src/testing/objects';
import { lacksFirefox, lacksKubernetes } from './support/available';
import { settled } from './support/chromium';
import { startFirefox } from './support/firefox';
import { grantmap, launch, scratchFile } from './support/processes';
import { borrowApiServer } from './support/usedServers';

describe.skipIf(lacksFirefox())('in Firefox', () => {
  let page;
  let demo;
  beforeAll(async () => {
    [page, demo] = await Promise.all([startFirefox(), launch(['--demo'])]);
    await page.goto(demo.address);
  });
  afterEach(() => expect(page.errors.splice(0)).toEqual([]));
  afterAll(() => Promise.all([page.stop(), demo.stop()]));

  const textsOf = (selector) =>
    page.evaluate((all) => [...document.querySelectorAll(all)].map(({ textContent }) => textContent), selector);
  const soon = (read) => expect.poll(read, { timeout: 60_000 });
  const shows = (selector, text) => soon(() => textsOf(selector)).toContainEqual(expect.stringContaining(text));
  async function visit(view) {
    await page.goto(`${demo.url}#${view}`);
    await settled(page);
  }

  const HEADLINES = {
    '/clusters': /differ/,
    '/': /5 of 16 namespaces need/,
    '/findings': /\d+ findings, \d+ of them high/,
    '/changes': /Permissions change for \d+ subjects/,
    '/namespaces': /5 of 16 namespaces need/,
    '/sccs': /may use an SCC at the privileged level/,
    '/plan': /Label plan for 5 namespaces/,
    '/access': /can read Secrets cluster-wide/,
    '/paths': /\d+ subjects are cluster-admins/,
    '/review': /have sensitive access/,
    '/subjects': /accounts have sensitive permissions/,
    '/roles': /roles give sensitive permissions/,
    '/deployer': /Deployer role/,
    '/usage': /have unused sensitive permissions/,
    '/seeds': /Who may delete which Seed/,
  };

  test.each(Object.keys(SCREENS).filter((view) => SCREENS[view].menu))('%s has its answer, and fits', async (view) => {
    expect(HEADLINES).toHaveProperty([view]);
    await visit(view);
    expect(await textsOf('h1, [role=alert]')).toEqual([expect.stringMatching(HEADLINES[view])]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth)).toBe(true);
  });

  test('a graph is drawn, and exports as a picture', async () => {
    await visit('/sccs?focus=Namespace//payments');
    await shows('main svg text', 'ledger');
    await page.click('Export');
    await page.click('Export PNG');
    const pictures = () => readdirSync(page.downloads).filter((name) => name.endsWith('.png'));
    await soon(() => pictures().map((name) => readFileSync(join(page.downloads, name)).length > 20_000)).toEqual([
      true,
    ]);
  });

  test('a dropped file is read, and survives a reload', async () => {
    await visit('/');
    await page.evaluate(
      (objects) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([JSON.stringify(objects)], 'mine.json'));
        document.querySelector('main').dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true }));
      },
      list([namespace('shop'), ...grant('keys', [rule('get', 'secrets')], 'annika')]),
    );
    await shows('a.cluster', 'mine.json');
    await visit('/access?verb=get&resource=secrets&form=table');
    await page.reload();
    await shows('tr', 'annika');
  });

  test('a report opens from disk', async () => {
    const report = scratchFile('report.html', grantmap(['report', '--demo', '--view', '/namespaces']).stdout);
    await page.goto(pathToFileURL(report).href);
    await shows('tr', 'payments');
  });

  test.skipIf(lacksKubernetes())('a live cluster is read and kept up to date', async () => {
    const server = await borrowApiServer();
    onTestFinished(server.stop);
    const app = await launch(['--kubeconfig', server.kubeconfig()]);
    onTestFinished(() => app.stop());
    await page.goto(`${app.address}#/namespaces`);
    await shows('.badge.live', 'live');
    await shows('tr', 'default');
    await server.apply(namespace('later'));
    await shows('tr', 'later');
  });
});
