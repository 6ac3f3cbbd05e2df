// Installs what is lacking: the packages, and with --tests also Chromium and a Kubernetes control plane.
import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { findChromium, findKubernetes, KUBERNETES_HOME, KUBERNETES_VERSION, onPath } from './tools.mjs';

// Output goes to standard error, which leaves standard output to the program that starts next.
const run = (program, ...words) =>
  spawnSync(program, words, { stdio: ['ignore', 2, 2], shell: process.platform === 'win32' }).status === 0;
const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

function fail(message) {
  console.error(message);
  process.exit(1);
}

function installChromium() {
  const hasApt = process.getuid?.() === 0 && onPath('apt-get');
  if (hasApt && run('apt-get', 'update', '-qq') && run('apt-get', 'install', '-qqy', 'chromium', 'fonts-liberation'))
    return true;
  return run('npx', 'playwright', 'install', 'chromium');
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
  if (!findChromium() && !installChromium())
    fail('Chromium could not be installed. Install it, or set CHROMIUM to its path.');
  if (!findKubernetes() && !installKubernetes()) {
    const problem = 'No kube-apiserver: set KUBEBUILDER_ASSETS, or install micromamba.';
    if (process.env.CI) fail(problem);
    console.error(`${problem} The tests that need one are skipped.`);
  }
}
