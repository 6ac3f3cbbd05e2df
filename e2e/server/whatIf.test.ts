import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { changes } from '../../src/features/changes/changes';
import { readFiles, textInput } from '../../src/sources/files/readFiles';
import { writeSnapshot } from '../../src/sources/snapshotFormat';
import { contextOf, NOW } from '../../src/testing/contexts';
import { account, binding, ENFORCE, list, namespace, pod, RBAC, role, rule, workload } from '../../src/testing/objects';
import { lacksKubernetes } from '../support/available';
import { grantmap, running, scratchFile } from '../support/processes';
import { borrowApiServer } from '../support/usedServers';

const ROUNDS = Number(process.env.WHAT_IF_ROUNDS ?? 2);
const CASES = 14;
const WARN = 'pod-security.kubernetes.io/warn';

const some = (fields) => fc.record(fields, { requiredKeys: [] });
const of = fc.constantFrom;
const mostly = (usual, rare) => fc.oneof({ arbitrary: usual, weight: 6 }, { arbitrary: rare, weight: 1 });

const rules = fc.array(
  mostly(
    of(rule('get', 'secrets'), rule('list watch', 'pods'), rule('*', 'deployments', 'apps'), {
      ...rule('get', 'nodes'),
      apiGroups: [null],
    }),
    of(
      { verbs: ['get'], resources: ['pods'] },
      { verbs: ['get'], nonResourceURLs: ['/metrics'] },
      { ...rule('get', 'pods'), verbs: [] },
    ),
  ),
  { maxLength: 2 },
);
const subjects = fc.array(
  mostly(
    of(
      { kind: 'User', name: 'ann' },
      { kind: 'Group', name: 'dev', apiGroup: RBAC },
      { kind: 'ServiceAccount', name: 'a', namespace: 'default' },
    ),
    of(
      { kind: 'ServiceAccount', name: 'a', namespace: 'default', apiGroup: RBAC },
      { kind: 'ServiceAccount', name: 'A_b', namespace: 'default' },
    ),
  ),
  { minLength: 1, maxLength: 2 },
);
const orNull = (arbitrary) => mostly(arbitrary, of(null));
const container = (name) =>
  some({
    securityContext: orNull(
      some({
        privileged: fc.boolean(),
        runAsUser: of(0, 1000),
        capabilities: some({ add: of(['CHOWN'], ['NET_ADMIN']) }),
      }),
    ),
  }).map((fields) => ({ name, image: 'app', ...fields }));
const spec = fc
  .tuple(
    fc.subarray(['app', 'side'], { minLength: 1 }).chain((names) => fc.tuple(...names.map(container))),
    some({
      hostPID: of(true),
      serviceAccountName: of('one', 'two'),
      securityContext: some({ runAsNonRoot: fc.boolean(), fsGroup: of(1, 2) }),
      volumes: fc.subarray(
        [
          { name: 'data', hostPath: { path: '/' } },
          { name: 'tmp', emptyDir: {} },
        ],
        { minLength: 1 },
      ),
    }),
  )
  .map(([containers, fields]) => ({ containers, ...fields }));
const level = of('restricted', 'baseline', 'privileged');

/** One manifest of each kind, under names that every round uses again. */
const manifestsFor = (name) =>
  fc.tuple(
    some({ labels: some({ [ENFORCE]: orNull(mostly(level, of('strict'))), [WARN]: level, team: of('a') }) }).map(
      ({ labels }) => namespace(name, labels),
    ),
    some({ automountServiceAccountToken: fc.boolean() }).map((fields) => account(`default/${name}`, fields)),
    some({ rules: orNull(rules) }).map((fields) => role(`default/${name}`, fields.rules)),
    some({ rules, labels: some({ part: of('a', 'b'), other: of('x') }) }).map((fields) =>
      role(name, fields.rules, { labels: fields.labels }),
    ),
    ...[name, `default/${name}`].map((path) =>
      fc
        .tuple(mostly(of('view'), of('edit')), some({ subjects: orNull(subjects) }))
        .map(([held, fields]) => ({ ...binding(path, held, []), subjects: fields.subjects })),
    ),
    spec.map((each) => workload('Deployment', `default/${name}`, each)),
    spec.map((each) => workload('CronJob', `default/${name}`, each)),
  );

const withoutEmpty = (value) => {
  if (typeof value !== 'object' || !value) return value;
  const entries = Object.entries(value)
    .map(([key, each]) => [key, withoutEmpty(each)])
    .filter(
      ([key, each]) =>
        each !== undefined && !['apply', 'uid', 'managedFields', 'status', 'replicas', 'serviceAccount'].includes(key),
    );
  if (!entries.length) return undefined;
  if (!Array.isArray(value)) return Object.fromEntries(entries);
  return entries.map(([, each]) => each).sort((a, b) => (a.name ?? '').localeCompare(b.name ?? ''));
};

/** The server copies the account's name into a deprecated field, which then stands in for it. */
const withAccountName = (key, value) =>
  value?.serviceAccount
    ? { ...value, serviceAccountName: value.serviceAccountName ?? value.serviceAccount }
    : key === 'apply'
      ? undefined
      : value;

const stateOf = ({ objects }) =>
  Object.fromEntries(
    JSON.parse(JSON.stringify(objects, withAccountName))
      .filter(({ metadata }) => metadata.name.startsWith('case-'))
      .map((each) => [`${each.kind} ${each.metadata.name}`, withoutEmpty(each)]),
  );

describe.skipIf(lacksKubernetes())('a what-if against kubectl apply on a real kube-apiserver', () => {
  let server;
  let env;
  beforeAll(async () => {
    server = await borrowApiServer();
    env = { KUBECONFIG: server.kubeconfig() };
  });
  afterAll(() => server.stop());

  const read = (text) => readFiles([textInput('file.json', text)], { now: NOW });
  const live = () => read(grantmap(['snapshot'], { env }).stdout);
  const kubectl = (verb, objects) =>
    server.kubectl([verb, '-f', scratchFile('objects.json', objects.map((each) => JSON.stringify(each)).join('\n'))]);

  /** Applies the manifests, and gives what was predicted and what happened. */
  async function predictAndApply(objects, options = {}) {
    const before = await live();
    const manifests = await read(JSON.stringify(list(objects)));
    const context = contextOf(before, options, { manifests });
    const { stdout } = kubectl('apply', objects);
    return {
      context,
      before,
      predicted: stateOf(await read(writeSnapshot(context.cluster.snapshot))),
      refusals:
        context.whatIf.outcome.refused.length + manifests.notices.filter(({ type }) => type === 'refused').length,
      real: stateOf(await live()),
      reallyRefused: objects.length - stdout.split('\n').filter(Boolean).length,
    };
  }

  test('random manifests, over objects that were applied, created and edited by hand', async () => {
    const names = Array.from({ length: CASES }, (_, index) => `case-${index}`);
    const rounds = fc.sample(fc.tuple(...names.map(manifestsFor)), { seed: 12, numRuns: ROUNDS + 1 });
    kubectl('create', rounds[0].slice(0, CASES / 2).flat());
    let allRefusals = 0;
    for (const [round, objects] of rounds.slice(1).entries()) {
      const { predicted, real, refusals, reallyRefused } = await predictAndApply(objects.flat());
      expect(predicted, `round ${round}`).toEqual(real);
      expect(refusals, `round ${round}`).toBe(reallyRefused);
      allRefusals += refusals;
      for (const name of names.filter((_, index) => (index + round) % 3 === 0)) {
        const patch = (path, body) => server.request('PATCH', path, body);
        await patch(`/api/v1/namespaces/${name}`, {
          metadata: { labels: { [round % 2 ? ENFORCE : WARN]: 'baseline' } },
        });
        await patch(`/apis/${RBAC}/v1/clusterroles/${name}`, { metadata: { labels: { by: 'hand' } } });
        await patch(`/apis/apps/v1/namespaces/default/deployments/${name}`, {
          spec: { template: { spec: { hostIPC: true, containers: [{ name: 'debug', image: 'debug' }] } } },
        });
      }
    }
    expect(allRefusals).toBeGreaterThan(ROUNDS);
  });

  test('a dropped label goes, one added by hand stays, and the answer says which', async () => {
    kubectl('apply', [namespace('case-shop', { [ENFORCE]: 'restricted', team: 'a' })]);
    server.kubectl(['label', 'namespace', 'case-shop', `${WARN}=baseline`]);
    const manifests = [namespace('case-shop', { team: 'a' })];
    const { context, before, real } = await predictAndApply(manifests);
    expect(real['Namespace case-shop'].metadata.labels).toEqual({ team: 'a', [WARN]: 'baseline' });
    expect(changes(context).json().warnings).toEqual([expect.stringContaining(`keeps the label ${WARN}`)]);
    const hidden = contextOf(before, { hideNames: true }, { manifests: await read(JSON.stringify(list(manifests))) });
    expect(hidden.cluster.get('Namespace', hidden.hiding.standIns.name('case-shop')).metadata.labels).toEqual({
      [hidden.hiding.standIns.name('team')]: hidden.hiding.standIns.name('a'),
      [WARN]: 'baseline',
    });
  });

  test('Pod Security refuses a new pod, and a Job and a Pod cannot be changed', async () => {
    const privileged = { containers: [{ name: 'app', image: 'app', securityContext: { privileged: true } }] };
    kubectl('apply', [
      namespace('case-strict', { [ENFORCE]: 'baseline' }),
      pod('default/case-pod'),
      workload('Job', 'default/case-job'),
    ]);
    const result = await predictAndApply([
      pod('case-strict/case-new', privileged),
      pod('default/case-pod', privileged),
      workload('Job', 'default/case-job', privileged),
    ]);
    expect([result.refusals, result.reallyRefused]).toEqual([3, 3]);
    expect(result.predicted).toEqual(result.real);
  });

  test('the last apply leaves key names in a snapshot, and no value', async () => {
    const secretive = workload('Deployment', 'default/case-env', {
      containers: [{ name: 'app', image: 'app', env: [{ name: 'KEY_NAME', value: 'hunter2' }] }],
    });
    kubectl('apply', [secretive]);
    const line = grantmap(['snapshot'], { env })
      .stdout.split('\n')
      .find((each) => each.includes('case-env'));
    expect(line).toContain('"apply":{"last"');
    expect(line).not.toMatch(/hunter2|KEY_NAME/);
  });

  test('cluster-info dump gives the same workloads as YAML and as JSON', async () => {
    // kubectl throttles itself to five requests a second here, so both run at once.
    const dump = (form) =>
      running('kubectl', ['cluster-info', 'dump', '-A', '-o', form], { env: { KUBECONFIG: server.kubeconfig() } })
        .ended;
    const [asJson, asYaml] = await Promise.all(['json', 'yaml'].map(async (form) => read((await dump(form)).stdout)));
    expect(asYaml.objects.map(({ metadata }) => metadata.name)).toContain('case-pod');
    expect(asYaml.objects).toEqual(asJson.objects);
  });
});
