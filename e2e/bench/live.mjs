import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { binding, pod } from '../../src/testing/objects.js';
import { settled } from '../support/chromium.js';
import { launch, until } from '../support/processes.js';
import { inTurns, median, ms } from './measure.mjs';
import { startMockServer } from './mockServer.mjs';
import { timeUntil, withPage } from './page.mjs';

const SIZE = Number(process.env.LIVE_SIZE ?? 10_000);
const SECONDS = Number(process.env.LIVE_SECONDS ?? 120);
const EVENTS_PER_SECOND = 30;
const LONG = { timeout: 600_000 };

/** Replicas come and go all over the cluster, until the returned function is called. */
function startChurn(server, pods) {
  const replica = (index) => {
    const like = pods[(index * 7919) % pods.length];
    return { ...like, metadata: { ...like.metadata, name: `${like.metadata.name}-${index}`, uid: `passing-${index}` } };
  };
  const startedAt = performance.now();
  let sent = 0;
  const timer = setInterval(() => {
    for (; sent < ((performance.now() - startedAt) * EVENTS_PER_SECOND) / 1000; sent++) {
      // Each stays for ten seconds.
      const leaving = (sent >> 1) - 5 * EVENTS_PER_SECOND;
      if (sent % 2 && leaving >= 0) server.send('DELETED', replica(leaving));
      else server.send(sent % 2 ? 'MODIFIED' : 'ADDED', replica(sent >> 1));
    }
  }, 1000 / EVENTS_PER_SECOND);
  return () => clearInterval(timer);
}

/** The share of a core that all of Chromium takes. */
async function shareOfCore(page) {
  const session = await page.context().browser().newBrowserCDPSession();
  const cpuSeconds = async () =>
    (await session.send('SystemInfo.getProcessInfo')).processInfo.reduce((sum, { cpuTime }) => sum + cpuTime, 0);
  const [cpu, startedAt] = [await cpuSeconds(), performance.now()];
  await sleep(1000 * SECONDS);
  return ((await cpuSeconds()) - cpu) / ((performance.now() - startedAt) / 1000);
}

const where = `live, ${SIZE.toLocaleString('en-US')} namespaces`;

const shareRow = (screen, share) => [
  `${EVENTS_PER_SECOND} pod events a second with ${screen} open, ${where}`,
  `${share.toFixed(3)} of a core`,
  '0.1',
  share <= 0.1,
];

const delayRow = (what, times) => [
  `${what} to the screen amid those events, ${where}`,
  `${ms(median(times))} (slowest ${ms(Math.max(...times))})`,
  ms(1000),
  median(times) <= 1000,
];

/** All are on the first page of one filter. */
const team = (round) => `team-${SIZE / 10 + 1 + (round % 8)}`;

async function measure(page, app, server, pods, report) {
  await page.goto(app.address);
  await page.getByText('can become cluster-admin').first().waitFor(LONG);
  await settled(page);
  await until(() => ['Pod', 'RoleBinding'].every(server.isWatched), 'the watches');
  const stopChurn = startChurn(server, pods);
  try {
    // The first update of each answer comes at once, and shows what it costs.
    await sleep(250 * SECONDS);
    report(shareRow('the Overview', await shareOfCore(page)));
    await page.goto(`${app.url}#/namespaces?filter=team-${SIZE / 100}`);
    await page.getByRole('link', { name: team(0), exact: true }).waitFor(LONG);
    await settled(page);
    report(shareRow('Namespaces', await shareOfCore(page)));
    const shown = async (text, object) => {
      await sleep(1000 + 1000 * Math.random());
      return timeUntil(page, { selector: 'tbody', text }, () => server.send('ADDED', object));
    };
    const [ofPods, ofBindings] = await inTurns([
      (round) => shown(`host-${round}`, pod(`${team(round)}/host-${round}`, { hostPID: true, nodeName: 'node-1' })),
      (round) => {
        const name = `${team(round)}/wider-${round}`;
        return shown(name, binding(name, 'scc-privileged', [`${team(round)}/backend`]));
      },
    ]);
    report(delayRow('One new pod', ofPods), delayRow('One new binding', ofBindings));
  } finally {
    stopChurn();
  }
}

/** Through kubectl proxy and the launcher, from a mock server. A delay runs from its event to the painted row. */
export async function* live(clusterFile) {
  const { items } = JSON.parse(readFileSync(clusterFile(SIZE), 'utf8'));
  const server = await startMockServer(items);
  const app = await launch(['--kubeconfig', server.kubeconfig]);
  const [pods, rows] = [items.filter(({ kind }) => kind === 'Pod'), []];
  await withPage((page) => measure(page, app, server, pods, (...more) => rows.push(...more)));
  await app.stop();
  server.stop();
  yield* rows;
}
