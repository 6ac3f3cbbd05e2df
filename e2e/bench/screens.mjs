import { settled } from '../support/chromium.js';
import { launch, letIn } from '../support/processes.js';
import { inTurns, median, ms, RUNS, timeRow } from './measure.mjs';
import { timeUntil, withPage } from './page.mjs';

const ROWS = { selector: 'tbody tr', text: '' };
const GRAPH = { selector: '.canvas:has(canvas)', text: '' };

/** As long as it takes to read a screen. */
const READING_MS = 3000;

const SCREENS = {
  'The Overview’s risks': ['/', { selector: '.first-steps li', text: '' }],
  Findings: ['/findings', ROWS],
  'Escalation paths': ['/paths', GRAPH],
  People: ['/review', ROWS],
  'Accounts and groups': ['/subjects', ROWS],
  Roles: ['/roles', ROWS],
  SCCs: ['/sccs', GRAPH],
  'Label plan': ['/plan', { selector: 'tbody', text: 'team-' }],
  'Who can, in any namespace': ['/access?verb=get&resource=secrets', GRAPH],
};

/** Opens one screen as the second of a visit, so that it finds nothing that another long question has worked out. */
async function openSecond(page, app, [view, content]) {
  const go = (to) => page.evaluate((hash) => location.assign(`#${hash}`), to);
  await letIn(page, app);
  await page.goto(`${app.url}#/namespaces`);
  await settled(page);
  await page.waitForTimeout(READING_MS);
  await go('/offboard');
  await settled(page);
  const startedAt = performance.now();
  const first = await timeUntil(page, { event: 'popstate', ...content }, () => go(view));
  await page.locator('.still-working').waitFor({ state: 'detached' });
  const whole = performance.now() - startedAt;
  if (content !== ROWS) return { first, whole };
  await settled(page);
  await page.waitForTimeout(READING_MS);
  const filtered = { event: 'input', selector: '.pager', text: 'filtered out' };
  return {
    first,
    whole,
    filter: await timeUntil(page, filtered, () => page.getByLabel('Filter rows').fill('team-70')),
  };
}

export async function* screens(clusterFile) {
  const app = await launch(['-f', clusterFile(10_000)]);
  for (const [name, screen] of Object.entries(SCREENS)) {
    const [times] = await inTurns([() => withPage((page) => openSecond(page, app, screen))], Math.min(RUNS, 3));
    const [first, whole, filter] = ['first', 'whole', 'filter'].map((of) => median(times.map((each) => each[of])));
    yield [`${name}, first result, 10,000 namespaces`, `${ms(first)} (all of it ${ms(whole)})`, ms(100), first <= 100];
    if (filter) yield timeRow('Its first filter', filter, 100);
  }
  await app.stop();
}
