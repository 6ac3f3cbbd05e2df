import { cpSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { gzipSync } from 'node:zlib';
import { wrap } from 'comlink';
import nodeEndpoint from 'comlink/dist/esm/node-adapter';
import { describe, expect, test } from 'vitest';
import { hostileCluster } from '../src/testing/hostile';
import { longList } from '../src/testing/longList';
import { account, binding, EVERYTHING, grant, list, rule } from '../src/testing/objects';
import { inRepository, lacksKubernetes } from './support/available';
import { admitted, grantmap, run, scratchFile, scratchFolder, serving } from './support/processes';

const json = (...words) => JSON.parse(grantmap([...words, '--demo', '-o', 'json']).stdout);
const REF = { kind: expect.any(String), name: expect.any(String) };

test('a path that depends on a Secret is told in every form of output', () => {
  const objects = [grant('all', [EVERYTHING], 'shop/ci'), grant('shop/keys', [rule('get', 'secrets')], 'bob')];
  const words = ['paths', '-f', scratchFile('rbac.json', list([account('shop/ci'), ...objects]))];
  expect(grantmap(words).stdout).toMatch(/Paths that depend on Secrets\n.*\nbob \(User\) +shop\/ci/);
  expect(grantmap([...words, '--from', 'User/bob', '-o', 'csv']).stderr).toContain('Paths that depend on Secrets: 1');
});

test.each([
  [['--helm', 'payments'], ['payments']],
  [['-n', 'backup'], ['backup']],
  [
    ['--helm', 'payments', '--default-namespace', 'backup'],
    ['backup', 'payments'],
  ],
])('role-for %j places objects that name no namespace', (words, namespaces) => {
  const file = scratchFile('app.json', { apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name: 'app' } });
  const { items } = json('role-for', '--apply', file, '--as', 'ann', ...words);
  expect(items.flatMap(({ kind, metadata }) => (kind === 'Role' ? metadata.namespace : [])).sort()).toEqual(namespaces);
});

test('a script without edits does not say that it made any', () => {
  const { stdout } = grantmap(['offboard', 'shop-developer@example.com', '--demo', '--format', 'script']);
  expect([stdout.includes('This script has no edits'), stdout.includes('The edits are made')]).toEqual([true, false]);
});

test('a long list is read whole, and the thread that helps with it answers', async () => {
  const { stdout } = grantmap(['snapshot', '-f', scratchFile('long.json', longList())]);
  expect(JSON.parse(stdout).items).toHaveLength(3000);
  // The reader would pass over a helper that is broken.
  const worker = new Worker(inRepository('dist/cli/runWorker.js'), { execArgv: [] });
  const run = new TextEncoder().encode('{"items":[{"kind":"Thing"},{"kind"');
  expect(await wrap(nodeEndpoint(worker))(run)).toContain('Thing');
  await worker.terminate();
});

test('the fixed JSON fields', () => {
  expect(json('sccs').serviceAccounts[0]).toMatchObject({
    namespace: 'analytics',
    name: 'default',
    sccs: [{ name: 'restricted-v2', seenBySyncer: true }],
  });
  const [analytics] = json('namespaces', '--sync-mode', 'advising', '--pss-version', 'v1.30').namespaces;
  expect(analytics).toMatchObject({
    name: 'analytics',
    sccLevel: 'baseline',
    workloadLevel: 'restricted',
    suggestedLevel: 'baseline',
    syncer: { level: 'restricted', labels: {} },
  });
  expect(json('seeds').seeds[0]).toMatchObject({
    name: 'aws-eu1',
    mayDelete: expect.arrayContaining([
      expect.objectContaining({ subject: { kind: 'User', name: 'gardener.cloud:system:seed:aws-eu1' } }),
    ]),
    blockedBy: [REF, REF, REF],
  });
  expect(json('workloads', '-n', 'logging').workloads).toMatchObject([
    {
      kind: 'DaemonSet',
      namespace: 'logging',
      name: 'collector',
      level: 'privileged',
      violations: [
        { level: 'baseline', check: 'hostPathVolumes', field: 'spec.volumes[0].hostPath' },
        { level: 'restricted' },
      ],
    },
  ]);
  expect(json('who-can', 'list', 'secrets').subjects[0]).toMatchObject({
    subject: REF,
    grants: [{ binding: REF, role: REF }],
  });
  expect(json('paths').subjects[0]).toMatchObject({ subject: REF, steps: [] });
  expect(json('findings').findings[0]).toMatchObject({
    check: 'policy',
    severity: 'high',
    objects: [REF, REF],
  });
  expect(json('diff')).toMatchObject({
    roles: expect.arrayContaining([
      expect.objectContaining({ role: { kind: 'ClusterRole', name: 'auditor' }, gained: [] }),
    ]),
    subjects: expect.any(Array),
  });
});

const before = scratchFile(
  'before.json',
  list([...grant('r', [rule('get', 'pods')], 'x'), binding('b', 'gone', ['x'])]),
);
const after = scratchFile('after.json', list(grant('open', [rule('get', 'secrets')], 'system:anonymous')));

test.each([
  ['can-i get po --as x -f BEFORE', 0, /^yes\n {2}ClusterRoleBinding r gives/],
  ['-f BEFORE can-i delete po --as y', 1, /^no\n/],
  ['can-i delete po --as x -f BEFORE', 1, /^unknown\n.*ClusterRole gone.*not read/s],
  ['can-i get po -n a --as y -f BEFORE', 1, /^unknown\n/],
  ['can-i get po --as y --as-group system:masters -f BEFORE', 0, /^yes/],
  ['findings -f BEFORE --fail-on medium', 1, /missing-role/],
  ['findings -f BEFORE --baseline BEFORE --fail-on info', 0, /missing-role/],
  ['findings -f BEFORE -f AFTER --baseline BEFORE --fail-on critical -o sarif', 1, /"baselineState": "new"/],
  ['diff -f BEFORE --apply AFTER -o markdown', 0, /system:anonymous/],
  ['namespaces --demo -o csv', 0, /^"Namespace","Status"/],
  ['--help', 0, /Examples:/],
  ['plan --help', 0, /Example:\n {2}grantmap plan/],
])('grantmap %s', (words, status, output) => {
  expect(grantmap(words.split(' ').map((word) => ({ BEFORE: before, AFTER: after })[word] ?? word))).toMatchObject({
    status,
    stdout: expect.stringMatching(output),
  });
});

test('the help of each command fits a terminal of 24 lines and 80 columns, and its example uses known options', () => {
  const main = grantmap(['--help']).stdout;
  const names = [...main.matchAll(/^ {2}([a-z-]+) {2,}\w/gm)]
    .map(([, name]) => name)
    .filter((name) => name !== 'grantmap');
  expect([names.length > 15, main.split('\n').length <= 40]).toEqual([true, true]);
  const shared = grantmap(['options']).stdout;
  for (const name of names.filter((each) => each !== 'options')) {
    const help = grantmap([name, '--help']).stdout;
    const lines = help.trimEnd().split('\n');
    expect([lines.length <= 24, lines.filter(({ length }) => length > 80)], name).toEqual([true, []]);
    const [, example] = help.match(/Example:\n(.*)/);
    for (const flag of example.match(/(?<= )--?[a-z][a-z-]*/g) ?? [])
      expect(help.replace(example, '') + shared, name).toMatch(new RegExp(`${flag}[ ,]`));
  }
});

test.each([
  ['namespace --demo', /no command “namespace”. Did you mean namespaces/],
  ['namespaces --demo --pss-version v2', /not a Pod Security version/],
  ['namespaces --demo -o xml', /Allowed choices/],
  ['namespaces --demo -f x', /cannot be used with/],
  ['namespaces -f nowhere.json', /nowhere.json: There is no such file/],
  ['namespaces -f -', /standard input: It is empty/],
  ['can-i get pods --demo', /--as USER/],
  ['diff --demo --without ClusterRole/nothing', /not in the cluster/],
  ['plan nowhere --demo', /Namespace nowhere is not in this snapshot/],
])('grantmap %s is refused', (words, message) => {
  expect(grantmap(words.split(' '), { input: '' })).toMatchObject({
    status: 2,
    stdout: '',
    stderr: expect.stringMatching(message),
  });
});

test('reviews are answered a line each, from a cluster on standard input', () => {
  const review = (user) => JSON.stringify({ spec: { user, resourceAttributes: { verb: 'get', resource: 'pods' } } });
  const answer = (lines) =>
    grantmap(['can-i', '--reviews', scratchFile('reviews', lines), '-f', '-'], {
      input: gzipSync(readFileSync(before)),
    });
  const { status, stdout } = answer(`${review('x')}\r\n\r\n${review('y')}`);
  expect([
    status,
    stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  ]).toMatchObject([0, [{ spec: { user: 'x' }, status: { allowed: true } }, { status: { allowed: false } }]]);
  expect(answer(`${review('x')}\n{"spec":{}}`)).toMatchObject({
    status: 2,
    stdout: '',
    stderr: expect.stringContaining('line 2'),
  });
});

/** They find every edit due, and print what it is about. */
const STAND_INS = `check_cluster() { :; }; due() { version=1; }; kubectl() { printf '%s\\n' "$3"; }`;

test('hostile names reach the terminal and the shell as text', () => {
  const [file, cwd] = [scratchFile('hostile.json', list(hostileCluster())), scratchFolder()];
  for (const command of ['namespaces', 'workloads', 'sccs', 'seeds', 'paths', 'findings']) {
    const { status, stdout } = grantmap([command, '-f', file]);
    expect([status, stdout.includes('two\\u000alines'), stdout.includes('\u202e')], command).toEqual([0, true, false]);
  }
  const script = grantmap(['plan', '-f', file, '--format', 'script']).stdout.replace(
    /^case /m,
    () => `${STAND_INS}\ncase `,
  );
  expect(
    run('sh', [scratchFile('plan.sh', script), 'warn'], { cwd, env: { GRANTMAP_CONTEXT: 'any' } }).stdout,
  ).toContain('namespace/$(touch hacked) `touch hacked`\n');
  expect(run('ls', [cwd]).stdout).toBe('');
});

describe.skipIf(lacksKubernetes())('installed outside the checkout', () => {
  function npm(cwd, ...words) {
    const env = { NODE_EXTRA_CA_CERTS: process.env.NODE_EXTRA_CA_CERTS };
    const result = run('npm', [...words, '--no-audit', '--no-fund', '--prefer-offline'], { cwd, env });
    expect(result).toMatchObject({ status: 0 });
  }

  /** A repository of the working tree, so that the test sees changes that are not committed yet. */
  function repository() {
    const folder = scratchFolder();
    for (const path of run('git', ['ls-files', '-co', '--exclude-standard'], { cwd: inRepository('') })
      .stdout.trim()
      .split('\n'))
      cpSync(inRepository(path), join(folder, path));
    run(
      'sh',
      ['-c', 'git init -q && git add -A && git -c user.name=test -c user.email=test@example.com commit -qm test'],
      { cwd: folder },
    );
    return folder;
  }

  /** Packs the build that is there. That packing builds by itself is shown by the git URL, which npm packs too. */
  function packed() {
    const folder = repository();
    cpSync(inRepository('dist'), join(folder, 'dist'), { recursive: true });
    npm(folder, 'pkg', 'delete', 'scripts.prepare');
    npm(folder, 'pack');
    return join(folder, `grantmap-${JSON.parse(readFileSync(inRepository('package.json'), 'utf8')).version}.tgz`);
  }

  test.each([
    ['the file of npm pack', packed],
    ['a git URL', () => `git+file://${repository()}`],
  ])('from %s', async (_, source) => {
    const folder = scratchFolder();
    npm(folder, 'install', '--prefix', folder, source());
    const bin = join(folder, 'node_modules', '.bin');
    const plugin = run('sh', ['-c', `PATH="$0${delimiter}$PATH" kubectl grantmap namespaces --demo -o json`, bin], {
      cwd: folder,
    });
    expect(JSON.parse(plugin.stdout)).toEqual(json('namespaces'));
    expect(run(join(bin, 'grantmap'), ['report', '--demo'], { cwd: folder }).stdout).toContain('Demo shop');
    const app = await admitted(await serving(join(bin, 'grantmap'), ['--demo', '--no-open'], { cwd: folder }));
    const script = (await (await fetch(app.address)).text()).match(/src="(.*?\.js)"/)[1];
    expect((await fetch(new URL(script, app.url))).status).toBe(200);
    await app.stop();
  });
});
