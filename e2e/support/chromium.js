import { findChromium } from '../../.ci/tools.mjs';

export const LAUNCH_OPTIONS = {
  executablePath: findChromium(),
  args: ['--disable-background-networking', '--disable-component-update', '--disable-quic', '--disable-gpu'],
};

export async function settled(page) {
  // An answer can bring further questions, so the page must stay quiet for a few frames.
  await page.evaluate(async () => {
    const isBusy = () =>
      !document.querySelector('h1, [role=alert]') ||
      document.querySelector('.spin, [aria-busy=true], .canvas:not(:has(canvas))');
    for (let quiet = 0; quiet < 8; quiet = isBusy() ? 0 : quiet + 1) await new Promise(requestAnimationFrame);
  });
}

/** Every screen and tab that a cluster with SCCs and Seeds has, but for those that need a name. */
export const SCREENS = [
  '/',
  '/?by=enforced',
  '/holders',
  '/namespaces',
  '/plan',
  '/sccs',
  '/sccs?form=table',
  '/sccs?tab=accounts',
  '/sccs?tab=levels',
  '/seeds',
  '/seeds?tab=summary',
  '/seeds?tab=labels',
  '/seeds?tab=releases',
  '/access',
  '/access?form=table',
  '/usage',
  '/usage?tab=callers',
  '/paths',
  '/paths?form=table',
  '/findings',
  '/changes',
  '/sources',
];
