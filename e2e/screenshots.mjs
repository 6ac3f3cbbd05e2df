// Takes the pictures of the README and the manual from the built app and its demo.
import { readFileSync } from 'node:fs';
import { chromium } from '@playwright/test';
import { inRepository } from './support/available.js';
import { LAUNCH_OPTIONS, settled } from './support/chromium.js';
import { launch, scratchFile } from './support/processes.js';

async function tryExampleOperator(page) {
  const [, bundle] = readFileSync(inRepository('docs/changes.md'), 'utf8').match(/```yaml\n(.*?)```/s);
  const chooser = page.waitForEvent('filechooser');
  await page.getByRole('button', { name: 'Try manifests' }).click();
  await (await chooser).setFiles(scratchFile('operator.yaml', bundle));
  await page.getByRole('button', { name: 'Undo' }).waitFor();
}

async function planBackup(page) {
  await page.getByRole('checkbox', { name: 'Choose backup' }).click();
  await page.getByRole('link', { name: /^Plan / }).click();
  await page.getByRole('button', { name: 'Copy plan' }).waitFor();
}

const press = (name) => (page) => page.getByRole('button', { name }).first().click();

const PICTURES = {
  overview: { view: '/', height: 900, isWhole: true },
  'who-can': { view: '/access?verb=list&resource=secrets&namespace=payments' },
  paths: { view: '/paths', width: 1600 },
  findings: { view: '/findings', height: 672 },
  fix: { view: '/findings', act: press(/^Remove ServiceAccount backup\/restore-operator/) },
  operator: { view: '/changes', height: 650, act: tryExampleOperator },
  changes: { view: '/changes', height: 592 },
  namespaces: { view: '/namespaces', height: 724 },
  plan: { view: '/namespaces', act: planBackup },
  admission: { view: '/namespaces/storefront?workload=Deployment/storefront/cache' },
  sccs: { view: '/sccs' },
  review: { view: '/review?selector=env%3Dprod' },
  usage: { view: '/usage?ref=ServiceAccount/gitops/applier' },
  seeds: { view: '/seeds', height: 1000, act: press(/refused/) },
};

const app = await launch(['--demo']);
const browser = await chromium.launch(LAUNCH_OPTIONS);
for (const [name, { view, width = 1280, height = 760, isWhole, act }] of Object.entries(PICTURES)) {
  const page = await browser.newPage({ viewport: { width, height }, reducedMotion: 'reduce' });
  await page.goto(`${app.address}#${view}`);
  await settled(page);
  await act?.(page);
  await settled(page);
  // The rail and the top bar are the same on every screen, so only one picture shows them.
  const clip = isWhole ? undefined : await page.getByRole('main').boundingBox();
  await page.screenshot({ path: inRepository(`docs/images/${name}.png`), clip });
  await page.close();
}
await browser.close();
await app.stop();
