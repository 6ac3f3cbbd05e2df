import { mkdirSync, writeFileSync } from 'node:fs';
import { dump, loadAll } from 'js-yaml';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { fix } from '../../src/features/fixes/fix';
import { readFiles, textInput } from '../../src/sources/files/readFiles';
import { contextOf, NOW } from '../../src/testing/contexts';
import { ENFORCE, namespace, pod, podSpec, workload } from '../../src/testing/objects';
import { collectionOf, pathOf } from '../support/apiServer';
import { lacksKubernetes } from '../support/available';
import { grantmap, run, scratchFile, scratchFolder, until } from '../support/processes';
import { borrowApiServer } from '../support/usedServers';

const SPACES = [
  namespace('hard'),
  namespace('soft', { 'pod-security.kubernetes.io/warn': 'privileged' }),
  namespace('host', { [ENFORCE]: 'restricted' }),
  namespace('empty'),
  namespace('fix'),
];
const sysctls = [
  { name: 'kernel.msgmax', value: '1' },
  { name: 'kernel.shm_rmid_forced', value: '1' },
];
const careless = {
  securityContext: {
    runAsUser: 0,
    runAsNonRoot: false,
    seccompProfile: { type: 'Unconfined' },
    seLinuxOptions: { type: 'spc_t' },
    sysctls,
  },
  initContainers: [{ name: 'init', image: 'init', securityContext: { appArmorProfile: { type: 'Unconfined' } } }],
};
const WORKLOADS = [
  workload('Deployment', 'hard/web'),
  workload('StatefulSet', 'soft/db', podSpec({}, {})),
  workload('CronJob', 'soft/report'),
  workload('DaemonSet', 'host/agent', podSpec({ hostNetwork: true })),
  workload(
    'Deployment',
    'fix/careless',
    podSpec(careless, { privileged: true, capabilities: { add: ['NET_ADMIN', 'CHOWN'], drop: ['all'] } }),
  ),
  workload('CronJob', 'fix/nightly', podSpec({}, { capabilities: { add: ['SYS_TIME'] } })),
];

describe.skipIf(lacksKubernetes())('Pod Security plans on a real kube-apiserver', () => {
  let server;
  let env;
  beforeAll(async () => {
    server = await borrowApiServer();
    await server.apply(
      SPACES,
      namespace('baseline', { [ENFORCE]: 'baseline' }),
      namespace('restricted', { [ENFORCE]: 'restricted' }),
      WORKLOADS,
    );
    env = { KUBECONFIG: server.kubeconfig() };
  });
  afterAll(() => server.stop());

  const labels = () =>
    Promise.all(SPACES.map(async (each) => (await server.request('GET', pathOf(each))).body.metadata.labels));
  const names = SPACES.map(({ metadata }) => metadata.name);
  const planned = (format) => grantmap(['plan', ...names, '--allow-loosening', '--format', format], { env }).stdout;

  async function admits(each, space = each.metadata.namespace) {
    const { spec } = (await server.request('GET', pathOf(each))).body;
    const trialPod = pod(`${space}/trial`, (spec.jobTemplate?.spec ?? spec).template.spec);
    const { status, body } = await server.request('POST', `${collectionOf(trialPod)}?dryRun=All`, trialPod);
    expect([201, 403], body.message).toContain(status);
    return status === 201;
  }

  test('the script leaves every workload admitted, and its undo restores the labels', async () => {
    const [before, script] = [await labels(), scratchFile('plan.sh', planned('script'))];
    const stage = (...name) => expect(run('sh', [script, ...name], { env }).status).toBe(0);
    expect(await admits(WORKLOADS[3])).toBe(false);
    stage();
    expect(await labels()).toEqual(before);
    stage('warn');
    expect((await labels()).map((each) => each[ENFORCE])).toEqual(before.map((each) => each[ENFORCE]));
    stage('enforce');
    expect((await labels()).map((each) => [each[ENFORCE], each[`${ENFORCE}-version`]])).toEqual([
      ['restricted', 'v1.34'],
      ['baseline', 'v1.34'],
      ['privileged', 'v1.34'],
      [undefined, undefined],
      ['privileged', 'v1.34'],
    ]);
    await until(
      async () => !(await admits(WORKLOADS[1], 'hard')) && (await admits(WORKLOADS[3])),
      'admission to see the labels',
    );
    for (const each of WORKLOADS) expect(await admits(each), each.metadata.name).toBe(true);
    stage('undo');
    expect(await labels()).toEqual(before);
  });

  test('the kustomize component and the YAML patch set the same labels, though the repository lacks a namespace', () => {
    const folder = scratchFolder();
    mkdirSync(`${folder}/pod-security`);
    writeFileSync(`${folder}/pod-security/kustomization.yaml`, planned('kustomize'));
    const inRepository = SPACES.filter(({ metadata }) => metadata.name !== 'fix');
    writeFileSync(`${folder}/spaces.yaml`, inRepository.map((each) => dump(each)).join('---\n'));
    writeFileSync(`${folder}/kustomization.yaml`, dump({ resources: ['spaces.yaml'], components: ['pod-security'] }));
    const enforced = (objects) =>
      Object.fromEntries(objects.map(({ metadata }) => [metadata.name, metadata.labels[ENFORCE]]));
    const patched = server.kubectl(
      ['apply', '--server-side', '--force-conflicts', '--dry-run=server', '-o', 'json', '-f', '-'],
      { input: planned('yaml') },
    ).stdout;
    const expected = { hard: 'restricted', soft: 'baseline', host: 'privileged' };
    expect([
      enforced(loadAll(server.kubectl(['kustomize', folder]).stdout)),
      enforced(JSON.parse(patched).items),
    ]).toEqual([expected, { ...expected, fix: 'privileged' }]);
  });

  test('a script goes on past a deleted namespace, and fails where it may not label', async () => {
    const [brief, kept] = [namespace('brief'), namespace('kept')];
    await server.apply(brief, kept);
    const words = ['plan', 'brief', 'kept', '--release', 'kept', '--format', 'script'];
    const script = scratchFile('plan.sh', grantmap(words, { env }).stdout);
    const { body } = await server.request('DELETE', pathOf(brief));
    await server.request('PUT', `${pathOf(brief)}/finalize`, { ...body, spec: { finalizers: [] } });
    await until(async () => (await server.request('GET', pathOf(brief))).status === 404, 'the namespace to go');
    expect(run('sh', [script, 'warn'], { env: { KUBECONFIG: server.kubeconfig('viewer') } }).status).toBe(1);
    for (const stage of ['warn', 'enforce']) expect(run('sh', [script, stage], { env }).status).toBe(0);
    expect((await server.request('GET', pathOf(kept))).body.metadata.labels[ENFORCE]).toBe('restricted');
    const again = grantmap(['plan', '--from', script, '--format', 'csv'], { env }).stdout;
    expect(again).toMatch(/"brief".*"Deleted".*\s+"kept".*enforce-/);
  });

  test.each(['baseline', 'restricted'])('a workload patched for %s passes it', async (level) => {
    const context = contextOf(
      await readFiles([textInput('live', grantmap(['snapshot'], { env }).stdout)], { now: NOW }),
    );
    for (const each of WORKLOADS.slice(-2)) {
      expect(await admits(each, level)).toBe(false);
      const { script } = fix(context, { level, workload: `${each.kind}/fix/${each.metadata.name}` });
      expect(run('sh', [scratchFile('fix.sh', script), 'apply'], { env })).toMatchObject({ status: 0 });
      expect(await admits(each, level)).toBe(true);
    }
  });
});
