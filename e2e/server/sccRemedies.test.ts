import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { fix } from '../../src/features/fixes/fix';
import { workloads } from '../../src/features/podSecurity/workloads';
import { readFiles, textInput } from '../../src/sources/files/readFiles';
import { contextOf, NOW } from '../../src/testing/contexts';
import { account, podSpec, spell, workload } from '../../src/testing/objects';
import { allocated, sccBinding, stockSccs } from '../../src/testing/randomOpenShift';
import { pathOf } from '../support/apiServer';
import { lacksKubernetes } from '../support/available';
import { grantmap, run, scratchFile } from '../support/processes';
import { borrowApiServer } from '../support/usedServers';

const SHARED = sccBinding('shared', 'privileged', 'loose/default', 'elsewhere/default');
const inItsOwn = (space, spec) => [
  allocated(space),
  account(`${space}/default`),
  workload('Deployment', `${space}/app`, spec),
];

// SCCs are custom resources here: the server checks and applies the commands, and Grantmap judges what it then holds.
describe.skipIf(lacksKubernetes())('SCC remedies on a real kube-apiserver', () => {
  let server;
  let env;
  beforeAll(async () => {
    server = await borrowApiServer();
    await server.apply(
      stockSccs(),
      inItsOwn(
        'patched',
        podSpec({ securityContext: { runAsUser: 0, fsGroup: 1 } }, { runAsUser: 1001, privileged: true }),
      ),
      inItsOwn('granted', podSpec({}, { runAsUser: 1001 })),
      inItsOwn('custom', podSpec({ hostPID: true }, {})),
      inItsOwn('loose', podSpec({}, { runAsUser: 0, capabilities: { add: ['NET_ADMIN'] } })),
      SHARED,
    );
    env = { KUBECONFIG: server.kubeconfig() };
  });
  afterAll(() => server.stop());

  const read = async () =>
    contextOf(await readFiles([textInput('live', grantmap(['snapshot'], { env }).stdout)], { now: NOW }));
  const admission = async (namespace) => workloads(await read(), { namespace }).json().workloads[0].admission;
  function applyTwice({ script }) {
    for (const _ of ['once', 'twice']) {
      const { status, stderr } = run('sh', [scratchFile('fix.sh', script), 'apply'], { env });
      expect(status, stderr).toBe(0);
    }
  }

  test.each([
    ['patched', 'Patch the workload', 'restricted-v2'],
    ['granted', 'Grant SCC', 'nonroot-v2'],
    ['custom', 'Create a minimal SCC', 'custom-app'],
  ])('the way out for %s can be run twice, and admits the workload', async (space, way, scc) => {
    const [context, workload] = [await read(), `Deployment/${space}/app`];
    const { id } = fix(context, { workload }).options.find(({ title }) => title.includes(way));
    applyTwice(fix(context, { workload, option: id }));
    expect((await admission(space)).scc).toBe(scc);
  });

  test('the way to restricted, run twice, leaves the namesake in a shared binding', async () => {
    applyTwice(fix(await read(), { restrict: 'loose' }));
    expect(await admission('loose')).toMatchObject({ scc: 'restricted-v2', level: 'restricted' });
    expect((await server.request('GET', pathOf(SHARED))).body.subjects.map(spell)).toEqual(['elsewhere/default']);
  });
});
