import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { binding, EVERYTHING, list, role } from '../src/testing/objects';
import { lacksKubernetes } from './support/available';
import { grantmap, scratchFolder } from './support/processes';

const everyone = { op: 'add', path: '/subjects/-', value: { kind: 'Group', name: 'system:authenticated' } };
const TREE = {
  'base/rbac.yaml': list([role('cluster-admin', [EVERYTHING]), binding('admins', 'cluster-admin', ['ann'])]),
  'base/kustomization.yaml': { resources: ['rbac.yaml'] },
  'prod/kustomization.yaml': {
    resources: ['../base'],
    patches: [{ target: { name: 'admins' }, patch: JSON.stringify([everyone]) }],
  },
  'broken/kustomization.yaml': { resources: ['gone.yaml'] },
};

describe.skipIf(lacksKubernetes())('kustomize', () => {
  const cwd = scratchFolder();
  for (const [path, content] of Object.entries(TREE)) {
    mkdirSync(dirname(join(cwd, path)), { recursive: true });
    writeFileSync(join(cwd, path), JSON.stringify(content));
  }

  test.each([
    '-k prod --baseline base',
    '-k prod --baseline-kustomize base',
    '-f base/rbac.yaml --apply-kustomize prod',
  ])('diff %s sees what the overlay adds', (words) => {
    const { subjects } = JSON.parse(grantmap(['diff', '-o', 'json', ...words.split(' ')], { cwd }).stdout);
    expect(subjects.map(({ subject }) => subject.name)).toEqual(['system:authenticated']);
  });

  test('the tree as it lies compares as unknown', () => {
    const { stderr } = grantmap(['diff', '-f', '.', '--baseline', 'base'], { cwd });
    expect(stderr).toMatch(/-k FOLDER.*could not be checked/s);
    expect(stderr).not.toContain('No permission changes');
  });

  test.each([
    ['broken', /kustomize failed.*gone\.yaml/s],
    ['.', /holds a kustomization\.yaml/],
  ])('-k %s is refused with the cause', (folder, cause) =>
    expect(grantmap(['paths', '-k', folder], { cwd })).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(cause),
    }),
  );
});
