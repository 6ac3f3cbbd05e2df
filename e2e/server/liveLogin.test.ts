import { join } from 'shlex';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { lacksKubernetes } from '../support/available';
import { DEVICE_CODE, loginPlugin, SESSION_OVER } from '../support/loginPlugin';
import { freePort, GRANTMAP, isAlive, launch, running, runningGrantmap, until } from '../support/processes';
import { borrowApiServer } from '../support/usedServers';

describe.skipIf(lacksKubernetes())('login plugins', () => {
  let server;
  beforeAll(async () => {
    server = await borrowApiServer();
  });
  afterAll(() => server.stop());

  const as = ({ user }, cluster) => ['--kubeconfig', server.kubeconfig(undefined, undefined, { user, cluster })];
  const QUESTION = ['can-i', 'get', 'secrets', '--as', 'x', '--as-group', 'system:masters', '-o', 'json'];
  const ask = (plugin, cluster) => runningGrantmap([...QUESTION, ...as(plugin, cluster)]);

  test('a device code shows at once, may take longer than any deadline, and leaves the JSON clean', async () => {
    const plugin = loginPlugin(DEVICE_CODE);
    const env = { NODE_OPTIONS: `--import=${new URL('../support/timeLeap.js', import.meta.url)}` };
    const asked = runningGrantmap([...QUESTION, ...as(plugin)], { env });
    await until(() => asked.output.stderr.includes('WXYZ-1234'), 'the code');
    asked.child.kill('SIGUSR2');
    await until(() => asked.output.stderr.includes('An hour has passed'), 'the leap');
    plugin.set('approved');
    const { status, stdout } = await asked.ended;
    expect([status, JSON.parse(stdout).outcome, plugin.runs().length]).toEqual([0, 'yes', 1]);
  });

  // The flags of script are those of util-linux.
  test.skipIf(process.platform !== 'linux').each(['Always', 'IfAvailable'])(
    'with interactiveMode %s, a plugin prompts and reads in the terminal',
    async (interactiveMode) => {
      const plugin = loginPlugin('[ -t 0 ] || exit 1; printf "Password: " >&2; read -r token', { interactiveMode });
      const command = join([process.execPath, GRANTMAP, ...QUESTION, ...as(plugin)]);
      const terminal = running('script', ['-qec', command, '/dev/null']);
      await until(() => terminal.output.stdout.includes('Password: '), 'the prompt');
      terminal.child.stdin.write('admin\n');
      expect(await terminal.ended).toMatchObject({ status: 0, stdout: expect.stringContaining('"outcome": "yes"') });
    },
  );

  const klog = 'echo "F1226 10:00:00.000000   12345 cred.go:123] print credential failed" >&2; exit 1';
  test.each([
    ['an expired login', loginPlugin(SESSION_OVER), /^The SSO session has expired\n.*login has probably expired/],
    ['one that logs as kubectl does', loginPlugin(klog), /print credential failed\n.*login plugin failed/],
    ['no terminal', loginPlugin('', { interactiveMode: 'Always' }), /needs a terminal/],
    ['nonsense', loginPlugin('echo hello; exit'), /no usable credentials/],
    ['a token that is refused', loginPlugin('token=revoked'), /refused your credentials/],
    [
      'a missing plugin',
      loginPlugin('', { command: 'no-such-plugin', installHint: 'Get it from IT' }),
      /cannot be started/,
    ],
  ])('%s is named as such', async (_, plugin, message) => {
    const { status, stdout, stderr } = await ask(plugin).ended;
    expect({ status, stdout, stderr }).toEqual({ status: 2, stdout: '', stderr: expect.stringMatching(message) });
    expect(stderr).not.toMatch(/VPN|proxy_server\.go/);
    if (plugin.user.exec.installHint) expect(stderr).toContain('Get it from IT');
  });

  test('a server that is down is not blamed on the plugin', async () => {
    const { stderr } = await ask(loginPlugin(''), { server: `https://127.0.0.1:${await freePort()}` }).ended;
    expect(stderr).toMatch(/^grantmap: The API server cannot be reached.*VPN.*\n$/);
  });

  test('a cached token that was revoked is renewed', async () => {
    const plugin = loginPlugin('[ $(wc -l < runs) -gt 2 ] || token=revoked');
    expect((await ask(plugin).ended).status).toBe(0);
  });

  test('a plugin that is still waiting ends with the launcher', async () => {
    const plugin = loginPlugin(DEVICE_CODE);
    const app = await launch(as(plugin));
    await until(() => plugin.runs().length, 'the plugin');
    expect(isAlive(plugin.runs()[0])).toBe(true);
    await app.stop('SIGKILL');
    await until(() => !isAlive(plugin.runs()[0]), 'the plugin to end');
  });
});
