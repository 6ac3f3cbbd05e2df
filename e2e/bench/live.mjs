import { readFileSync } from 'node:fs';
import { binding } from '../../src/testing/objects.js';
import { collectionOf, startApiServer } from '../support/apiServer.js';
import { settled } from '../support/chromium.js';
import { launch } from '../support/processes.js';
import { inTurns, median, ms } from './measure.mjs';
import { timeUntil, withPage } from './page.mjs';

async function fill(server, objects) {
  const ofKind = (wanted) => objects.filter(({ kind }) => kind === wanted);
  const create = async ({ metadata: { uid: _, resourceVersion: __, ...metadata }, ...each }) => {
    const { status, body } = await server.request('POST', collectionOf({ ...each, metadata }), { ...each, metadata });
    if (status >= 300 && status !== 409) throw new Error(body.message);
  };
  await server.apply(
    ofKind('SecurityContextConstraints').map((each) => ({ ...each, metadata: { name: each.metadata.name } })),
  );
  await Promise.all(ofKind('Namespace').map(create));
  await Promise.all(objects.filter(({ kind }) => kind !== 'Namespace').map(create));
}

/** From the request that creates a binding to the changed row, on a real API server. */
export async function* live(clusterFile) {
  const server = await startApiServer();
  await fill(server, JSON.parse(readFileSync(clusterFile(1000), 'utf8')).items);
  const app = await launch(['--kubeconfig', server.kubeconfig()]);
  const [times] = await withPage(async (page) => {
    await page.goto(`${app.url}#/namespaces?filter=team-70`);
    await page.getByRole('link', { name: 'team-701', exact: true }).waitFor({ timeout: 120_000 });
    await settled(page);
    return inTurns([
      async (round) => {
        const name = `team-70${1 + (round % 9)}/wider-${round}`;
        const added = binding(name, 'scc-privileged', [`${name.split('/')[0]}/backend`]);
        await page.waitForTimeout(1000);
        return timeUntil(page, { selector: 'tbody', text: name }, () =>
          server.request('POST', collectionOf(added), added),
        );
      },
    ]);
  });
  await app.stop();
  await server.stop();
  yield [
    'One new binding to the screen, live, 1,000 namespaces',
    `${ms(median(times))} (slowest ${ms(Math.max(...times))})`,
    ms(1000),
    median(times) <= 1000,
  ];
}
