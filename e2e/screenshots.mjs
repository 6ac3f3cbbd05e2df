// Takes the README's pictures from the built app and its demo.
import { chromium } from '@playwright/test';
import { inRepository } from './support/available.js';
import { LAUNCH_OPTIONS, settled } from './support/chromium.js';
import { launch } from './support/processes.js';

const PICTURES = {
  sccs: { view: '/sccs' },
  overview: { view: '/' },
  admission: { view: '/workload?workload=Deployment/storefront/cache' },
  namespaces: { view: '/namespaces' },
  paths: { view: '/paths', colorScheme: 'dark' },
  seeds: {
    view: '/seeds',
    act: (page) =>
      page
        .getByRole('button', { name: /refused/ })
        .nth(1)
        .click(),
  },
};

const app = await launch(['--demo']);
const browser = await chromium.launch(LAUNCH_OPTIONS);
for (const [name, { view, colorScheme, act }] of Object.entries(PICTURES)) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 800 }, colorScheme });
  await page.goto(`${app.url}#${view}`);
  await settled(page);
  await act?.(page);
  await settled(page);
  await page.screenshot({ path: inRepository(`docs/images/${name}.png`) });
}
await browser.close();
await app.stop();
