// Finds the programs that the tests run. install.mjs installs those that are not found.
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';

export const KUBERNETES_VERSION = '1.34.3';
export const KUBERNETES_HOME = join(
  process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'),
  'grantmap',
  `kubernetes-${KUBERNETES_VERSION}`,
);

export const onPath = (...names) =>
  names
    .flatMap((name) => (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, name)))
    .find(existsSync);

/** The headless shell is the same engine without the browser around it. None leaves Playwright to use its own. */
export const findChromium = () =>
  process.env.CHROMIUM ?? onPath('chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome');

export const findFirefox = () => process.env.FIREFOX ?? onPath('firefox-esr');

/** The folder that holds etcd, kube-apiserver and kubectl. */
export const findKubernetes = () =>
  [process.env.KUBEBUILDER_ASSETS, join(KUBERNETES_HOME, 'bin')].find(
    (folder) => folder && ['etcd', 'kube-apiserver', 'kubectl'].every((name) => existsSync(join(folder, name))),
  );
