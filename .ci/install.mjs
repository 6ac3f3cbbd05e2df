// Installs what is lacking: the packages, and with --tests also Chromium, Firefox and a Kubernetes control plane.
import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { findChromium, findFirefox, findKubernetes, KUBERNETES_HOME, KUBERNETES_VERSION, onPath } from './tools.mjs';

// Output goes to standard error, which leaves standard output to the program that starts next.
const run = (program, ...words) =>
  spawnSync(program, words, { stdio: ['ignore', 2, 2], shell: process.platform === 'win32' }).status === 0;
const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

function fail(message) {
  console.error(message);
  process.exit(1);
}

function installFromDebian(...packages) {
  const hasApt = process.getuid?.() === 0 && onPath('apt-get');
  return (
    hasApt &&
    run('apt-get', 'update', '-qq') &&
    run('apt-get', 'install', '-qqy', '--no-install-recommends', ...packages)
  );
}

/** The tests are quicker in the headless shell, so it is installed beside a whole Chromium too. */
function installChromium() {
  if (process.env.CHROMIUM || onPath('chromium-headless-shell')) return true;
  if (installFromDebian('chromium-headless-shell', 'fonts-liberation') || findChromium()) return true;
  return run('npx', 'playwright', 'install', 'chromium');
}

function doWithout(problem) {
  if (process.env.CI) fail(problem);
  console.error(`${problem} The tests that need one are skipped.`);
}

function installKubernetes() {
  const packages = [`kubernetes-server=${KUBERNETES_VERSION}`, `kubernetes-client=${KUBERNETES_VERSION}`, 'etcd'];
  return run('micromamba', 'create', '-qy', '-p', KUBERNETES_HOME, '-c', 'conda-forge', ...packages);
}

if (
  changedAt('node_modules/.package-lock.json') < changedAt('package-lock.json') &&
  !run('npm', 'ci', '--ignore-scripts', '--include=dev', '--no-audit', '--no-fund')
) {
  fail('npm ci failed.');
}

if (process.argv.includes('--tests')) {
  if (!installChromium()) fail('Chromium could not be installed. Install it, or set CHROMIUM to its path.');
  if (!findFirefox() && !installFromDebian('firefox-esr')) doWithout('No Firefox: set FIREFOX to its path.');
  if (!findKubernetes() && !installKubernetes())
    doWithout('No kube-apiserver: set KUBEBUILDER_ASSETS, or install micromamba.');
}
