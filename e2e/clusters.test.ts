import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { account, EVERYTHING, grant, list, namespace, rule } from '../src/testing/objects.js';
import { lacksKubernetes } from './support/available.js';
import { grantmap, scratchFile, scratchFolder } from './support/processes.js';

const base = [namespace('shop'), account('shop/web'), ...grant('shop/read', [rule('get', 'pods')], 'ann')];
const fileOf = (name, ...objects) => scratchFile(`${name}.json`, list([...base, ...objects.flat()]));
const [prod, staging] = [
  fileOf('prod', grant('all', [EVERYTHING], 'shop/web', 'dana')),
  fileOf('staging', namespace('ci')),
];
const BOTH = ['--cluster', `prod=${prod}`, '--cluster', `staging=${staging}`];
const json = (...words) => JSON.parse(grantmap([...words, '-o', 'json']).stdout);

test('fleet compares what --cluster names, or each file', () => {
  const { clusters, people, drift } = json('fleet', ...BOTH);
  expect(clusters.map(({ name, error }) => [name, error])).toEqual([
    ['prod', undefined],
    ['staging', undefined],
  ]);
  expect(people.find(({ name }) => name === 'dana').clusters).toEqual({
    prod: expect.arrayContaining(['admin', 'secrets']),
  });
  expect(drift.map(({ subject }) => subject.name)).toEqual(['web', 'dana']);
  expect(json('fleet', '-f', prod, '-f', staging).drift).toEqual(drift);
});

test('a gate holds over all clusters, each with its own earlier snapshot', () => {
  const gate = (...more) => grantmap(['findings', ...BOTH, '--fail-on', 'high', ...more]);
  expect(gate()).toMatchObject({ status: 1, stderr: expect.stringMatching(/^prod: \d+ findings? of severity high/m) });
  expect(gate('--baseline', `prod=${prod}`).status).toBe(0);
  expect(gate(`--baseline=staging=${prod}`).status).toBe(1);
  expect(gate('--baseline', prod)).toMatchObject({ status: 2, stderr: expect.stringContaining('--baseline prod=') });
  expect(gate('--baseline', `prdo=${prod}`).stderr).toContain('Did you mean prod?');
});

test('a cluster that cannot be read keeps its row, and a gate exits 2 whatever is allowed', () => {
  const words = ['--cluster', `staging=${staging}`, '--cluster', 'edge=no-such.json'];
  expect(json('fleet', ...words).clusters[1]).toEqual({ name: 'edge', error: expect.stringContaining('no such file') });
  const { status, stdout } = grantmap([
    'findings',
    ...words,
    '--fail-on',
    'critical',
    '--allow-incomplete',
    '-o',
    'sarif',
  ]);
  expect([status, ...JSON.parse(stdout).runs.map((run) => run.invocations[0].executionSuccessful)]).toEqual([
    2,
    true,
    false,
  ]);
});

test('offboard gives each cluster’s steps under its name, and a script only for one', () => {
  const edits = (user, ...words) => json('offboard', user, ...words).steps.filter(({ manual }) => !manual);
  expect(edits('ann', ...BOTH).map(({ cluster, objects }) => [cluster, objects[0].name])).toEqual([
    ['prod', 'read'],
    ['staging', 'read'],
  ]);
  expect(edits('dana', '--cluster', `live=${prod}`).map(({ cluster }) => cluster)).toEqual(['live']);
  expect(json('offboard', 'dnaa', ...BOTH)).toMatchObject({
    found: false,
    warnings: [expect.stringContaining('Did you mean dana')],
  });
  expect(grantmap(['offboard', 'ann', ...BOTH, '--format', 'script'])).toMatchObject({ status: 2, stdout: '' });
});

test('one --cluster is one cluster, and a command about one refuses several', () => {
  const { subjects } = json('who-can', 'get', 'secrets', '-f', prod);
  expect(json('who-can', 'get', 'secrets', '--cluster', `prod=${prod}`).subjects).toEqual(subjects);
  expect(grantmap(['paths', ...BOTH])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('is about one cluster'),
  });
});

test('clusters keep the order in which they were typed', () =>
  expect(
    json('fleet', ...BOTH.slice(0, 2), '--context', 'edge', ...BOTH.slice(2)).clusters.map(({ name }) => name),
  ).toEqual(['prod', 'edge', 'staging']));

test('a report of several refuses a what-if that it would not show', () =>
  expect(grantmap(['report', ...BOTH, '--without', 'prod=User/dana'])).toMatchObject({
    status: 2,
    stdout: '',
    stderr: expect.stringContaining('--without cannot be shown'),
  }));

test('hidden names leave out the clusters’ names too, and their reasons', () => {
  const words = [...BOTH, '--cluster', 'edge=dana.json', '--hide-names'];
  for (const command of [['fleet'], ['review', '-o', 'csv'], ['who-can', 'get', 'secrets', '-o', 'json']]) {
    const { stdout, stderr } = grantmap([...command, ...words]);
    expect(stdout).toMatch(/cluster 3/i);
    expect(stdout + stderr).not.toMatch(/prod|staging|edge\b|dana|shop/);
  }
});

describe.skipIf(lacksKubernetes())('overlays', () => {
  const folder = scratchFolder();
  const overlays = Object.entries({ eu: 'eve', us: 'uma' }).map(([name, user]) => {
    mkdirSync(join(folder, name));
    writeFileSync(join(folder, name, 'all.json'), JSON.stringify(list([...base, ...grant('all', [EVERYTHING], user)])));
    writeFileSync(join(folder, name, 'kustomization.yaml'), 'resources: [all.json]\n');
    return join(folder, name);
  });

  test('are rendered and named after their folders', () => {
    const { people } = json('fleet', ...overlays.flatMap((path) => ['--cluster', path]));
    expect(people.slice(1).map(({ name, clusters }) => [name, Object.keys(clusters)])).toEqual([
      ['eve', ['eu']],
      ['uma', ['us']],
    ]);
  });

  test('pass no gate as one imaginary cluster', () => {
    const { status, stderr } = grantmap([
      'findings',
      ...overlays.flatMap((path) => ['-k', path]),
      '--fail-on',
      'critical',
    ]);
    expect([status, stderr]).toEqual([2, expect.stringContaining('--cluster NAME=PATH')]);
  });
});
