import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { account, binding, grant, list, namespace, RBAC, rule } from '../src/testing/objects';
import { inRepository } from './support/available';
import { fieldsOf } from './support/jsonFields';
import { GRANTMAP, grantmap, run, scratchFile, scratchFolder } from './support/processes';

const sound = JSON.stringify(list(grant('r', [rule('get', 'pods')], 'x')));
const offending = binding('open', 'cluster-admin', ['system:anonymous']);
const mistyped = { ...offending, subjects: [...offending.subjects, { kind: 'Usr', name: 'y' }] };

function folderOf(files) {
  const folder = join(scratchFolder(), 'rbac');
  mkdirSync(folder);
  for (const [name, content] of Object.entries({ 'sound.json': sound, ...files }))
    writeFileSync(join(folder, name), typeof content === 'string' ? content : JSON.stringify(content));
  return folder;
}

const cut = JSON.stringify(offending).slice(0, -20);
const gate = (...words) => grantmap(['findings', '--fail-on', 'high', ...words]);

test('a hidden folder is read, as kubectl reads it', () => {
  const folder = folderOf({});
  mkdirSync(join(folder, '.deploy'));
  writeFileSync(join(folder, '.deploy', 'open.json'), JSON.stringify(offending));
  expect(gate('-f', folder).status).toBe(1);
});

test.each([
  ['a cut file in a folder', { 'open.json': cut }, /open.json could not be read in full/],
  [
    'a binding with one mistyped subject',
    { 'open.json': mistyped },
    /ClusterRoleBinding.*1 malformed object was left out of rbac\/open.json/,
  ],
])('%s keeps a gate from being decided, wherever it is given', (_, files, cause) => {
  const [broken, whole] = [folderOf(files), folderOf({})];
  for (const source of [
    ['-f', broken],
    ['-f', whole, '--apply', broken],
    ['-f', whole, '--baseline', broken],
  ]) {
    expect(gate(...source), source.at(-2)).toMatchObject({ status: 2, stderr: expect.stringMatching(cause) });
    expect(gate(...source, '--allow-incomplete').status).toBe(0);
  }
  const { stdout } = grantmap(['diff', '-f', whole, '--apply', broken, '-o', 'markdown']);
  expect([stdout.includes('No permission changes'), stdout]).toEqual([false, expect.stringMatching(cause)]);
  expect(JSON.parse(gate('-f', broken, '-o', 'sarif').stdout).runs[0].invocations).toMatchObject([
    { executionSuccessful: false },
  ]);
});

test('kinds without objects, and files about something else, do not', () => {
  expect(gate('-f', folderOf({ 'README.md': '# RBAC', 'values.yaml': 'replicas: 1' })).status).toBe(0);
  expect(gate('-f', folderOf({ 'open.json': offending })).status).toBe(1);
});

test('a grave notice comes first among any number of mild ones, in the terminal and in JSON', () => {
  const mild = Object.fromEntries(Array.from({ length: 30 }, (_, index) => [`a${index}.txt`, 'hello']));
  const { stdout, stderr } = grantmap([
    'who-can',
    'get',
    'pods',
    '-o',
    'json',
    '-f',
    folderOf({ ...mild, 'z.json': cut }),
  ]);
  const { notices } = JSON.parse(stdout);
  expect([notices.length, notices[0], stderr]).toMatchObject([
    31,
    { file: 'rbac/z.json', message: expect.stringContaining('cut off') },
    expect.stringMatching(/^rbac\/z.json/),
  ]);
});

test('a closed pipe leaves the exit status as it is', () => {
  const many = scratchFile(
    'many.json',
    list(Array.from({ length: 3000 }, (_, index) => binding(`b${index}`, 'cluster-admin', ['system:anonymous']))),
  );
  const script = '"$0" "$1" findings -f "$2" --fail-on high | head -1; exit "$PIPESTATUS"';
  expect(run('bash', ['-c', script, process.execPath, GRANTMAP, many]).status).toBe(1);
});

test('RESOURCE/NAME stays a name, with a warning where it spells a subresource; a group is taken as typed', () => {
  const file = scratchFile(
    'shell.json',
    list(grant('shell', [rule('create', 'pods/exec')], '@cn=ops,dc=corp', '@a b')),
  );
  const canI = (...words) => grantmap(['can-i', 'create', '-f', file, '--as', 'x', ...words]);
  expect(canI('pods/exec', '--as-group', 'a b')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('give exec as the subresource'),
  });
  for (const group of ['cn=ops,dc=corp', 'a b'])
    expect(canI('pods', '--subresource', 'exec', '--as-group', group).status).toBe(0);
});

test('hidden names: a question and a report’s view are translated with the data, by a key that stays', () => {
  const objects = [
    namespace('qzx-shop'),
    account('qzx-shop/qzx-web'),
    grant('qzx-readers', [rule('get', 'pods')], 'qzx-ann'),
  ];
  const hidden = (words, options) =>
    grantmap([...words, '-f', scratchFile('qzx.json', list(objects.flat())), '--hide-names'], options);
  const answer = hidden(['can-i', 'get', 'pods', '-n', 'qzx-shop', '--as', 'qzx-ann']);
  const report = hidden([
    'report',
    '--without',
    'ClusterRoleBinding/qzx-readers',
    '--view',
    '/access?as=qzx-ann&filter=qzx&without=User//qzx-ann',
  ]);
  const embedded = report.stdout.slice(report.stdout.lastIndexOf('id="grantmap-view"'));
  expect([answer.status, report.status, /qzx/.test(answer.stdout + answer.stderr + report.stderr + embedded)]).toEqual([
    0,
    0,
    false,
  ]);
  expect(embedded).toMatch(/#\/access\?without=.*as=anon-/);
  const items = (options) => JSON.parse(hidden(['snapshot'], options).stdout).items;
  expect(items()).toEqual(items());
  expect(items({ env: { GRANTMAP_HIDE_KEY: 'another' } })).not.toEqual(items());
});

test.each(Object.entries(JSON.parse(readFileSync(inRepository('e2e/fixtures/json-fields-0.1.json'), 'utf8'))))(
  '%s keeps the JSON fields of release 0.1',
  (command, released) => {
    const words = [...command.split(' '), ...(command.includes('-o ') ? [] : ['-o', 'json'])];
    const fields = new Set(
      fieldsOf(JSON.parse(grantmap([...words, '-f', inRepository('e2e/fixtures/snapshot-format-1.json')]).stdout)),
    );
    expect(released.split(' ').filter((field) => !fields.has(field))).toEqual([]);
  },
);

test.each([
  'namespaces --sync-mode enforcing --pss-version v1.30 --output csv',
  'workloads --namespace payments -o markdown --hide-names',
  ...'commands undo script yaml kustomize-warn kustomize markdown csv'
    .split(' ')
    .map((format) => `plan payments --level baseline --format ${format}`),
  'sccs -o table --default-namespace shop',
  'seeds --gardener-version v1.111 --seed-authorizer on --seed-restriction off',
  'can-i create pods --subresource exec -n payments --as ann --as-group system:masters',
  'who-can list secrets --all-namespaces',
  'paths --goal node --cuts',
  'findings --all -o sarif',
  'diff --baseline SNAPSHOT --apply SNAPSHOT -o markdown',
  'diff --without ClusterRoleBinding/gitops-applier',
  'snapshot -o json',
  'report --view /findings',
])('grantmap %s still runs as in release 0.1, on its snapshot', (line) => {
  const words = `${line} --file SNAPSHOT`.split(' ');
  const snapshot = inRepository('e2e/fixtures/snapshot-format-1.json');
  const { status, stdout, stderr } = grantmap(words.map((word) => (word === 'SNAPSHOT' ? snapshot : word)));
  expect([status, stdout.length > 0], stderr).toEqual([0, true]);
});

test('diff fails on a new admin, leads its Markdown with that, and passes once the risk is accepted', () => {
  const words = [
    'diff',
    '--baseline',
    folderOf({}),
    '-f',
    folderOf({ 'admin.json': binding('b', 'cluster-admin', ['ann']) }),
    '--fail-on',
    'high',
  ];
  expect(grantmap([...words, '-o', 'markdown'])).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/^## Blocked: 1 critical risk\n/),
  });
  const [{ id }] = JSON.parse(grantmap([...words, '-o', 'json']).stdout).risks;
  const policy = scratchFile(
    'policy.yaml',
    `version: 1\naccepted:\n  - id: ${id}\n    reason: on call\n    owner: ops\n    expires: 2999-01-01\n`,
  );
  expect(grantmap([...words, '--policy', policy]).status).toBe(0);
  expect(
    grantmap(['diff', '--baseline', folderOf({}), '-f', folderOf({ 'open.json': cut }), '--fail-on', 'high']).status,
  ).toBe(2);
});

test('SARIF has each result at its own file and line, under a rule of its own', () => {
  const roles = `# Roles\napiVersion: v1\nkind: Namespace\nmetadata: {name: x}\n---\n\n# The reader\napiVersion: ${RBAC}/v1\nkind: Role\nmetadata: {name: r}\nrules:\n- {apiGroups: [""], resources: [Pods, "pods/*"], verbs: [get]}\n`;
  const folder = folderOf({
    'a roles.yaml': roles,
    'z.json': JSON.stringify(list([namespace('y'), offending]), null, 2),
  });
  const sarifOf = (words, input) =>
    JSON.parse(grantmap(['findings', '-o', 'sarif', ...words], { cwd: join(folder, '..'), input }).stdout).runs[0];
  const placesOf = ({ results }) =>
    Object.fromEntries(
      results.map(({ ruleId, locations: [{ physicalLocation: at }] }) => [
        ruleId,
        `${at.artifactLocation.uri}:${at.region.startLine}`,
      ]),
    );
  const whole = sarifOf(['-f', 'rbac']);
  expect(placesOf(whole)).toMatchObject({
    'upper-case': 'rbac/a%20roles.yaml:8',
    'false-wildcard': 'rbac/a%20roles.yaml:8',
    'anonymous-access': 'rbac/z.json:12',
  });
  expect(whole.tool.driver.rules.find(({ id }) => id === 'anonymous-access').properties['security-severity']).toBe(
    '9.5',
  );
  expect(
    new Set(whole.results.map(({ partialFingerprints }) => partialFingerprints.primaryLocationLineHash)).size,
  ).toBe(whole.results.length);
  expect(placesOf(sarifOf(['-f', '-'], roles))['upper-case']).toBe('standard-input:8');
});

test('a change that a namesake in a later file replaces cannot pass', () => {
  const environments = (subjects) =>
    folderOf({
      'prod.json': binding('admins', 'cluster-admin', subjects),
      'staging.json': binding('admins', 'cluster-admin', ['bob']),
    });
  const statusOf = (command, subjects) =>
    grantmap([command, '--baseline', environments(['ann']), '-f', environments(subjects), '--fail-on', 'high']).status;
  expect([
    statusOf('diff', ['ann']),
    statusOf('diff', ['@system:authenticated']),
    statusOf('findings', ['@system:authenticated']),
  ]).toEqual([0, 2, 2]);
});
