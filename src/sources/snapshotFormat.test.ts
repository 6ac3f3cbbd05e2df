import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { canI } from '../features/access/canI';
import { changes } from '../features/changes/changes';
import { seeds } from '../features/gardener/seeds';
import { paths } from '../features/paths/paths';
import { namespaces } from '../features/podSecurity/namespaces';
import { FIELD_SETS } from '../model/snapshot';
import { contextOf, NOW, readObjects, readWhole } from '../testing/contexts';
import { binding, grant, object, pod, podSpec } from '../testing/objects';
import { policy } from '../testing/policies';
import { readFiles, textInput } from './files/readFiles';
import { readWorkspace } from './savedWorkspace';
import { writeSnapshot } from './snapshotFormat';

const open = (text) => readFiles([textInput('saved.json', text)], { now: NOW });
const FORMAT_1 = readFileSync('e2e/fixtures/snapshot-format-1.json', 'utf8');

test('a snapshot of format 1 opens whole', async () => {
  const [snapshot, saved] = [await open(FORMAT_1), JSON.parse(FORMAT_1)];
  expect([snapshot.notices, snapshot.source, snapshot.coverage]).toEqual([
    [],
    saved.grantmap.source,
    expect.objectContaining(saved.grantmap.coverage),
  ]);
  expect(snapshot.objects).toHaveLength(saved.items.length);
  expect(snapshot.objects).toEqual(expect.arrayContaining(saved.items));
  const context = contextOf(snapshot);
  expect([namespaces(context, {}).table.size, paths(context, {}).caption.title, seeds(context).table.size]).toEqual([
    14,
    '4 subjects are cluster-admins, and 10 more can become one',
    6,
  ]);
});

const FORMAT_2 = readFileSync('e2e/fixtures/snapshot-format-2.json', 'utf8');
const FORMAT_3 = readFileSync('e2e/fixtures/snapshot-format-3.json', 'utf8');
const flagged = (flags) => FORMAT_2.replace('"format":2', `"format":2,${flags}`);

test.each([
  ['1', FORMAT_1, []],
  ['2', FORMAT_2, ['admission']],
  ['2 with stdin', flagged('"lacksStdin":false,"lacksReferences":true'), ['admission', 'stdin']],
  ['2 at its last', flagged('"lacksStdin":false,"lacksReferences":false'), ['admission', 'stdin', 'gardenReferences']],
  ['2 saved from 1', flagged('"lacksAdmissionFields":true,"lacksStdin":true,"lacksReferences":true'), []],
  ['3', FORMAT_3, ['admission', 'stdin', 'gardenReferences']],
  ['3 with a later set', FORMAT_3.replace('"stdin","gardenReferences"', '"later"'), ['admission']],
])(
  'format %s keeps its objects and its sets of fields: opened, in a report and saved again',
  async (_, text, fields) => {
    const opened = await open(text);
    const { baseline } = await readWorkspace(`{"current":${FORMAT_3},"baseline":${text}}`, NOW);
    for (const snapshot of [opened, baseline, await open(writeSnapshot(opened))]) {
      expect([snapshot.fields, snapshot.notices]).toEqual([fields, []]);
      expect(snapshot.objects).toEqual(expect.arrayContaining(JSON.parse(text).items));
    }
  },
);

test('a snapshot always states its sets of fields, and joining or applying leaves those that all hold', async () => {
  const fresh = { ...(await readObjects([pod('a/p'), policy()])), fields: undefined };
  const saved = writeSnapshot(fresh);
  expect(JSON.parse(saved).grantmap).toMatchObject({ format: 3, fields: FIELD_SETS });
  await expect(open(saved.replace('"fields"', '"other"'))).rejects.toThrow('grantmap.fields is missing');
  const joined = await readFiles([textInput('a.json', FORMAT_2), textInput('b.json', saved)], { now: NOW });
  const applied = contextOf(fresh, {}, { manifests: await open(FORMAT_2) }).cluster.snapshot;
  expect([joined.fields, applied.fields]).toEqual([['admission'], ['admission']]);
});

test('a newer format is refused', async () => {
  await expect(open(FORMAT_1.replace('"format":1', '"format":4'))).rejects.toThrow(
    /format 4, saved by a newer Grantmap/,
  );
});

test('what was empty and what was forbidden stay apart', async () => {
  const { coverage } = await open(writeSnapshot(await readWhole([pod('a/p')], ['Role'])));
  expect([coverage.Job, coverage.Role]).toEqual([{ state: 'read' }, { state: 'failed', reason: 'forbidden' }]);
});

test('a snapshot holds no Secret data, env value, argument or last-applied annotation', async () => {
  const annotations = { 'kubectl.kubernetes.io/last-applied-configuration': 'hunter2' };
  const container = {
    name: 'app',
    image: 'hunter2',
    env: [{ name: 'KEY', value: 'hunter2' }],
    args: ['hunter2'],
    command: ['hunter2'],
    livenessProbe: { httpGet: { httpHeaders: [{ value: 'hunter2' }] } },
  };
  const leaky = [
    pod(
      'a/p',
      podSpec({ containers: [container], volumes: [{ name: 'v', csi: { volumeAttributes: { key: 'hunter2' } } }] }),
      { annotations },
    ),
    ...['Secret', 'ConfigMap', 'ServiceAccount', 'Namespace'].map((kind) =>
      object('v1', kind, 'a/x', { data: { key: 'hunter2' } }, { annotations }),
    ),
  ];
  const text = writeSnapshot(await readObjects(leaky));
  expect([JSON.parse(text).kind, JSON.parse(text).items.length, text.includes('hunter2')]).toEqual(['List', 3, false]);
});

test('notices are saved with the snapshot, and still make its answers unknown', async () => {
  const mistyped = { ...binding('b', 'cluster-admin', []), subjects: [{ kind: 'Usr', name: 'x' }] };
  const snapshot = await readObjects([grant('r', [], 'y'), mistyped]);
  const saved = await open(writeSnapshot(snapshot));
  expect(saved.notices).toEqual([expect.objectContaining({ type: 'malformed', kind: 'ClusterRoleBinding' })]);
  expect(canI(contextOf(saved), { as: 'x', verb: 'get', resource: 'pods' }).outcome).toBe('unknown');
});

test('hidden snapshots of format 1 compare within one report, and not across files', async () => {
  const hidden = (day) =>
    FORMAT_1.replace(
      /"name":"[^"]*","readAt":"[^"]*"/,
      `"name":"Cluster (names hidden)","readAt":"2026-01-0${day}T00:00:00.000Z"`,
    );
  const { current, baseline } = await readWorkspace(`{"current":${hidden(1)},"baseline":${hidden(2)}}`, NOW);
  expect(changes(contextOf(current, {}, { baseline })).caption.title).toBe('No permission changes');
  const apart = await open(hidden(2));
  expect(() => contextOf(current, {}, { baseline: apart })).toThrow('cannot be compared');
});
