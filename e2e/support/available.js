import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { findFirefox, findKubernetes } from '../../.ci/tools.mjs';

/** Tests whose material is absent are skipped with a notice. Under CI they fail, so that a green run has run them all. */
function lacks(isThere, what) {
  if (isThere) return false;
  if (process.env.CI) throw new Error(`${what} is needed under CI.`);
  console.warn(`${what} is absent, so the tests that need it are skipped.`);
  return true;
}

export const inRepository = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

/** Recorded upstream answers and public cases, in a folder beside the checkout. */
export const shared = (path) => inRepository(`../shared/${path}`);

export const lacksShared = () => lacks(existsSync(shared('conformance')), 'The folder ../shared');
export const lacksKubernetes = () => lacks(findKubernetes(), 'A kube-apiserver');
export const lacksFirefox = () => lacks(findFirefox(), 'Firefox');
