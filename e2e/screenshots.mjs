// Takes the pictures of the README and the manual from the built app and its demo: all, or those named.
import { readFileSync } from 'node:fs';
import { chromium } from '@playwright/test';
import { inRepository } from './support/available.js';
import { LAUNCH_OPTIONS, settled } from './support/chromium.js';
import { launch, scratchFile } from './support/processes.js';

const exampleIn = (doc, language = '') =>
  readFileSync(inRepository(`docs/${doc}.md`), 'utf8').match(new RegExp(`\n\n\`\`\`${language}\n(.*?)\`\`\``, 's'))[1];

async function openManifests(page, button, name, text) {
  const chooser = page.waitForEvent('filechooser');
  await page.getByRole('button', { name: button }).click();
  await (await chooser).setFiles(scratchFile(name, text));
  await page.getByRole('button', { name: 'Undo' }).waitFor();
}

const tryExampleOperator = (page) =>
  openManifests(page, 'Try manifests', 'operator.yaml', exampleIn('changes', 'yaml'));

async function getExampleRole(page) {
  await openManifests(page, 'Open manifests', 'app.yaml', exampleIn('deployers', 'yaml'));
  await page.getByLabel('Who applies the manifests').fill('payments/ledger');
  await page.getByRole('button', { name: 'Check', exact: true }).click();
  await page.getByRole('button', { name: 'Get the role' }).click();
  await page.getByRole('button', { name: 'Copy commands' }).waitFor();
}

async function pasteExampleError(page) {
  await page.getByLabel('An error message').fill(exampleIn('errors'));
  await page.getByRole('button', { name: 'Explain', exact: true }).click();
  await page.getByRole('button', { name: 'Copy commands' }).waitFor();
}

async function planBackup(page) {
  await page.getByRole('checkbox', { name: 'Choose backup' }).click();
  await page.getByRole('link', { name: /^Plan / }).click();
  await page.getByRole('button', { name: 'Copy plan' }).waitFor();
}

const press = (name) => (page) => page.getByRole('button', { name }).first().click();

const PICTURES = {
  overview: { view: '/', height: 900, isWhole: true },
  clusters: { view: '/clusters', height: 1000, isWhole: true },
  'who-can': { view: '/access?verb=list&resource=secrets&namespace=payments' },
  error: { view: '/why', act: pasteExampleError },
  deployer: { view: '/deployer', height: 900, act: getExampleRole },
  offboard: { view: '/offboard?user=break-glass', height: 900 },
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

const named = process.argv.slice(2);
const app = await launch(['--demo']);
const browser = await chromium.launch(LAUNCH_OPTIONS);
for (const [name, { view, width = 1280, height = 760, isWhole, act }] of Object.entries(PICTURES)) {
  if (named.length && !named.includes(name)) continue;
  const page = await browser.newPage({ viewport: { width, height }, reducedMotion: 'reduce' });
  await page.goto(`${app.address}#${view}`);
  await settled(page);
  await act?.(page);
  await settled(page);
  // The rail and the top bar are the same on every screen, so few pictures show them.
  const clip = isWhole ? undefined : await page.getByRole('main').boundingBox();
  await page.screenshot({ path: inRepository(`docs/images/${name}.png`), clip });
  await page.close();
}
await browser.close();
await app.stop();
