import { readFileSync } from 'node:fs';
import { test as base, expect } from '@playwright/test';
import { list } from '../../src/testing/objects.js';
import { settled } from '../support/chromium.js';
import { RESTS, shortenTimers } from '../support/clock.js';
import { launch, letIn } from '../support/processes.js';

export { expect };

export const test = base.extend({
  /** Every test also fails on an uncaught error, a broken content policy, or a request to another origin. */
  page: async ({ page, context }, use) => {
    const faults = [];
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('console', (message) => /Content Security Policy/.test(message.text()) && faults.push(message.text()));
    context.on('request', (request) => {
      const { origin, protocol } = new URL(request.url());
      if (protocol.startsWith('http') && !request.isNavigationRequest() && origin !== new URL(page.url()).origin)
        faults.push(request.url());
    });
    await use(page);
    expect(faults).toEqual([]);
  },
  /** One launcher serves the demo to all of a worker's tests. */
  demo: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads from it which fixtures this one needs.
    async ({}, use) => {
      const app = await launch(['--demo']);
      await use(app);
      await app.stop();
    },
    { scope: 'worker' },
  ],
  /** Starts the launcher, opens a view, and gives a way to go to others. */
  open: async ({ page, demo }, use) => {
    const launched = [];
    await use(async (words, view = '/', options = undefined) => {
      const app = String(words) === '--demo' && !options ? demo : await launch(words, options);
      if (app !== demo) launched.push(app);
      await letIn(page, app);
      const visit = async (to) => {
        await page.goto(`${app.url}#${to}`);
        await settled(page);
      };
      await visit(view);
      return Object.assign(visit, app);
    });
    for (const app of launched) await app.stop();
  },
});

/** From its next load on, the page's live sessions rest only briefly. */
export function hurry(page, lengths = RESTS) {
  // A worker may end before it is reached.
  page.on('worker', (worker) => worker.evaluate(shortenTimers, lengths).catch(() => {}));
}

/** `submenu` names the answer, where a page exports several and this one is not its first. */
export async function choose(page, menu, item, submenu = undefined) {
  await page.getByRole('button', { name: menu, exact: true }).first().click();
  if (submenu) await page.getByRole('menuitem', { name: submenu }).click();
  await page.getByRole('menu').last().getByRole('menuitem', { name: item }).click();
}

export async function downloaded(page, ...choice) {
  const [download] = await Promise.all([page.waitForEvent('download'), choose(page, ...choice)]);
  return readFileSync(await download.path());
}

export async function copied(page, action) {
  await page.evaluate(() => navigator.clipboard.writeText(''));
  await action();
  const read = () => page.evaluate(() => navigator.clipboard.readText());
  await expect.poll(read).not.toBe('');
  return read();
}

export async function drop(page, files) {
  const dataTransfer = await page.evaluateHandle(
    (entries) => {
      const transfer = new DataTransfer();
      for (const [name, text] of entries) transfer.items.add(new File([text], name));
      return transfer;
    },
    Object.entries(files).map(([name, content]) => [
      name,
      typeof content === 'string' ? content : JSON.stringify(content),
    ]),
  );
  await page.dispatchEvent('main', 'drop', { dataTransfer });
}

export async function pick(page, button, path) {
  const [chooser] = await Promise.all([
    page.waitForEvent('filechooser'),
    page.getByRole('button', { name: button }).click(),
  ]);
  await chooser.setFiles(path);
  await settled(page);
}

/** Follows a link in the rail, which keeps the view's options. */
export async function screen(page, name) {
  await page.getByRole('navigation', { name: 'Screens' }).getByRole('link', { name }).click();
  await settled(page);
}

/** Opens the screen's source and caveats. */
export async function caveats(page) {
  await settled(page);
  await page.getByTitle('Source and caveats').click();
  return page.getByRole('dialog', { name: 'Source and caveats' });
}

/** As an export has them. */
export const stored = (...objects) =>
  list(objects.map((each) => ({ ...each, metadata: { ...each.metadata, resourceVersion: '1' } })));

export const cards = (page) => page.getByRole('group', { name: /^Cards/ }).getByRole('button');
export const card = (page, name) =>
  cards(page)
    .filter({ has: page.getByText(name, { exact: true }) })
    .first();
export const clickCard = (page, name) => card(page, name).click();

/** Each card's name, its place on the screen, and whether a selection has dimmed it. */
export const cardsOf = (page) =>
  cards(page).evaluateAll((all) =>
    all.map((each) => ({
      name: each.querySelector('text').textContent,
      place: each.querySelector('.frame').getBoundingClientRect().toJSON(),
      isFaded: getComputedStyle(each.parentElement).opacity < 1,
    })),
  );

export const row = (page, text) => page.getByRole('row').filter({ hasText: text });
export const heading = (page, name) => page.getByRole('heading', { name });

export const headline = (page) => page.getByRole('heading', { level: 1 });
