import { expect, test } from 'vitest';
import { readFiles, textInput } from '../../sources/files/readFiles';
import { contextOf, contextWith, NOW } from '../../testing/contexts';
import { account, grant, list, rule } from '../../testing/objects';
import { canI } from './canI';

const OBJECTS = [
  account('argocd/dex'),
  ...grant('argocd/dex', [rule('get', 'secrets')], 'argocd/dex'),
  ...grant('r', [], 'x'),
];
const UNPLACED = JSON.stringify(list(OBJECTS), (key, value) => (key === 'namespace' ? undefined : value));
const QUESTION = { verb: 'get', resource: 'secrets', namespace: 'argocd', as: 'system:serviceaccount:argocd:dex' };

const manifestsIn = async (defaultNamespace, options) =>
  contextOf(await readFiles([textInput('install.json', UNPLACED)], { now: NOW, defaultNamespace }), options);

test('where manifests went into the default namespace, a no points to that and not to the account there', async () => {
  expect(canI(await manifestsIn('default'), QUESTION).json()).toMatchObject({
    outcome: 'no',
    warnings: [
      expect.stringContaining('No namespace “argocd” was found'),
      'No service account “system:serviceaccount:argocd:dex” was found.',
      expect.stringMatching(/placed in “default”.*default namespace to argocd/),
    ],
  });
  expect(
    canI(await manifestsIn('default', { hideNames: true }), QUESTION)
      .json()
      .warnings.at(-1),
  ).toMatch(/default namespace to anon-/);
});

test('with the right default namespace there is nothing to point to', async () => {
  const context = await manifestsIn('argocd');
  expect([QUESTION, { ...QUESTION, namespace: 'default' }].map((each) => canI(context, each).json())).toMatchObject([
    { outcome: 'yes', warnings: [] },
    { outcome: 'no', warnings: expect.not.arrayContaining([expect.stringContaining('--default-namespace')]) },
  ]);
});

test('a no from manifests says that it holds only for them', async () => {
  const reasons = (context) => canI(context, { ...QUESTION, verb: 'delete' }).reasons.join(' ');
  expect(reasons(await manifestsIn('argocd'))).toMatch(/Only these manifests were checked/);
  expect(reasons(await contextWith(OBJECTS))).toBe(
    'No binding grants it. Role argocd/dex has get, but not delete, on secrets.',
  );
});
