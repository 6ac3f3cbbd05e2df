import { readFileSync, writeFileSync } from 'node:fs';
import { settled } from '../support/chromium.js';
import { childrenOf, launch, letIn } from '../support/processes.js';
import { mb, median, ms, ratioRow } from './measure.mjs';
import { timeUntil, withPage } from './page.mjs';

const [AMOUNT, NAMESPACES] = [20, 300];

/** Half of each cluster's tenants have names that no other cluster has. */
function variant(file, index) {
  const path = file.replace(/\.json$/, `-${index}.json`);
  writeFileSync(path, readFileSync(file, 'utf8').replace(/\b(team|owner)-\d*[13579]\b/g, `$&-c${index}`));
  return path;
}

const descendants = (id) => childrenOf(id).flatMap((child) => [child, ...descendants(child)]);

/** Of the launcher and all of Chromium's processes, with what they share counted once. */
const memory = () =>
  descendants(process.pid).reduce((sum, id) => {
    try {
      return sum + 1024 * Number(readFileSync(`/proc/${id}/smaps_rollup`, 'utf8').match(/^Pss: +(\d+)/m)[1]);
    } catch {
      return sum;
    }
  }, 0);

/** From starting the launcher until the screen is whole. */
const opened = (words, view, whenShown) =>
  withPage(async (page) => {
    const startedAt = performance.now();
    const app = await launch(words);
    await letIn(page, app);
    await page.goto(`${app.url}#${view}`);
    await page.locator('.key-figures a').first().waitFor({ timeout: 120_000 });
    const first = performance.now() - startedAt;
    await settled(page);
    const result = { first, whole: performance.now() - startedAt, ...(await whenShown?.(page)) };
    await app.stop();
    return result;
  });

async function switching(page) {
  const held = memory();
  const times = [];
  for (let index = 0; index < AMOUNT; index++) {
    await page.getByTitle(/^Switch cluster/).click();
    const item = page.getByRole('menuitem', { name: `c${index}`, exact: true });
    const shown = { event: 'pointerup', selector: 'main:has(.key-figures a) .subject', text: `c${index}` };
    times.push(await timeUntil(page, shown, () => item.click()));
    await settled(page);
  }
  const busy = Math.max(held, memory());
  // Chromium collects a worker's garbage only once that worker has been idle for a while.
  await page.waitForTimeout(20_000);
  return { busy, idle: memory(), times };
}

export async function* clusters(clusterFile) {
  const files = Array.from({ length: AMOUNT }, (_, index) => variant(clusterFile(NAMESPACES), index));
  let alone = 0;
  for (const file of files) alone += (await opened(['-f', file], '/')).whole;
  const words = files.flatMap((file, index) => ['--cluster', `c${index}=${file}`]);
  const { first, whole, busy, idle, times } = await opened(words, '/clusters', switching);
  const size = `${AMOUNT} clusters of ${NAMESPACES} namespaces`;
  yield ratioRow(`${size}, against the sum of their single loads`, whole, alone, 1.2);
  yield ['The first of their rows', `${ms(first)} of ${ms(whole)}`, 'before the last', first < whole / 2];
  yield ['Memory of the launcher and the whole browser, for those', mb(busy), mb(1.5e9), busy < 1.5e9];
  yield ['The same after 20 idle seconds', mb(idle), mb(1.5e9), idle < 1.5e9];
  const usual = median(times);
  yield [
    'Switching to the Overview of one of them',
    `${ms(usual)} (slowest ${ms(Math.max(...times))})`,
    ms(100),
    usual < 100,
  ];
}
