import { readdirSync } from 'node:fs';
import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { changes } from '../../src/features/changes/changes';
import { deployerRole } from '../../src/features/deployer/deployer';
import {
  account,
  binding,
  ENFORCE,
  EVERYTHING,
  grant,
  namespace,
  object,
  RBAC,
  role,
  rule,
  workload,
} from '../../src/testing/objects';
import { definitionOf, pathOf, startApiServer } from '../support/apiServer';
import { lacksKubernetes, lacksShared, shared } from '../support/available';
import { deployingOn, documentsIn, itemsOf, readManifests, revised, streamOf } from '../support/deploying';
import { grantmap, run, scratchFile, until } from '../support/processes';

/** A pattern of add-ons, such as “.”, to try without each rule in turn. That takes many minutes. */
const IS_EXHAUSTIVE = Boolean(process.env.DEPLOYER_EXHAUSTIVE);
const ADDONS = shared('cases/addons/manifests');
const AS = 'system:serviceaccount:ci:deployer';

/** kubectl spends most of its time on OpenAPI. */
const WITHOUT_SCHEMAS = ['--validate=false', '--openapi-patch=false'];

const configMap = (path) => object('v1', 'ConfigMap', path);
const named = (refusals) => refusals.map(({ object: { kind, name } }) => `${kind}/${name}`).sort();

describe.skipIf(lacksKubernetes())('a deployer on a real server', () => {
  let server;
  let on;
  let tried;
  const addons = lacksShared()
    ? []
    : readdirSync(ADDONS).filter((name) =>
        IS_EXHAUSTIVE ? name.match(process.env.DEPLOYER_EXHAUSTIVE) : name === 'kube-prometheus.yaml',
      );

  beforeAll(async () => {
    server = await startApiServer({ controllers: 'clusterrole-aggregation' });
    on = deployingOn(server);
    const custom = addons
      .flatMap((name) => readManifests(ADDONS, name))
      .filter(({ apiVersion }) => /coreos|ceph|openshift/.test(apiVersion));
    await server.apply(namespace('ci'), account('ci/deployer'), custom.map(definitionOf));
    await until(
      async () =>
        (await server.request('GET', pathOf(role('admin')))).body.rules?.length > 20 || !server.hasControllers,
      'aggregation',
    );
    tried = await on.read();
  });
  afterAll(() => server?.stop());

  /** Gives the deployer its role, and tells which of the two applies fail when each chosen rule is taken away. */
  async function expectLeast(documents, params, flags, choose) {
    const given = documentsIn(deployerRole(await tried(documents), { as: AS, ...params }).yaml);
    const own = given.filter(({ rules, metadata }) => rules && metadata.name.startsWith('deployer-apply-'));
    const madeBeforehand = ({ kind, metadata: { name, namespace: place } }) =>
      given.some((each) => each.kind === kind && each.metadata.name === name && each.metadata.namespace === place);
    async function failures(...more) {
      await server.settle();
      const install = on.apply(documents, AS, ...flags, ...more);
      const last = install.status ? install : on.apply(revised(documents), AS, ...flags, ...more);
      await on.remove(itemsOf(documents).filter((each) => !madeBeforehand(each)));
      return last.status ? last.stderr : '';
    }
    onTestFinished(() => on.remove(given));
    expect(on.apply(given).stderr).toBe('');
    expect(await failures()).toBe('');
    const chosen = choose(own.flatMap((each) => each.rules.map((one) => [each, one])));
    for (const [holder, taken] of chosen) {
      await server.request('PUT', pathOf(holder), { ...holder, rules: holder.rules.filter((each) => each !== taken) });
      const isForValidation = taken.resources?.includes('customresourcedefinitions');
      expect(await failures(...(isForValidation ? [] : WITHOUT_SCHEMAS)), JSON.stringify(taken)).toMatch(
        /forbidden|not found/i,
      );
      await server.request('PUT', pathOf(holder), holder);
    }
    if (IS_EXHAUSTIVE) console.info(`${itemsOf(documents).length} objects, ${chosen.length} rules`);
    return given;
  }

  const sample = (amount) => (all) =>
    IS_EXHAUSTIVE
      ? all
      : fc.sample(fc.subarray(all, { minLength: amount, maxLength: amount }), { seed: 1, numRuns: 1 })[0];

  test.each(addons)(
    '%s installs and updates with its role, and not without any one rule',
    { timeout: 3_600_000 },
    async (name) => {
      await expectLeast(readManifests(ADDONS, name), {}, [], sample(1));
    },
  );

  const admission = (kind, name, spec) => object('admissionregistration.k8s.io/v1', kind, name, { spec });
  const AWKWARD = [
    namespace('shop', { [ENFORCE]: 'restricted' }),
    namespace('empty'),
    binding('shop/early', 'shop/late', ['ann']),
    role('shop/late', [rule('get', 'secrets', '', ['one']), rule('update', '*/scale', 'apps')]),
    binding('shop/urls', 'system:monitoring', ['ann']),
    binding('shop/viewers', 'view', ['@devs']),
    admission('ValidatingAdmissionPolicy', 'limits', {
      paramKind: { apiVersion: 'v1', kind: 'PodTemplate' },
      matchConstraints: {
        resourceRules: [{ apiGroups: ['none'], apiVersions: ['*'], operations: ['*'], resources: ['*'] }],
      },
      validations: [{ expression: 'true' }],
    }),
    workload('Deployment', 'shop/web'),
  ];

  test.each([
    ['kubectl apply', {}, []],
    ['server-side apply', { tool: 'server-side' }, ['--server-side']],
    ['bind and escalate', { bind: '1', escalate: '1' }, []],
  ])('awkward manifests go in with %s', { timeout: 3_600_000 }, async (_, params, flags) => {
    const given = await expectLeast(AWKWARD, params, flags, sample(0));
    const verbs = given.flatMap(({ rules = [] }) => rules.flatMap((each) => each.verbs));
    expect(['bind', 'escalate'].filter((verb) => verbs.includes(verb))).toEqual(
      params.bind ? ['bind', 'escalate'] : [],
    );
  });

  test('the script makes the role, pruning works with the listed kinds, and the undo spares the namespace', async () => {
    const documents = [namespace('pruned'), configMap('pruned/old'), configMap('pruned/new')];
    const words = ['role-for', `--kubeconfig=${server.kubeconfig()}`, `--as=${AS}`, '--prune'];
    words.push(`--apply=${scratchFile('app.json', streamOf(documents))}`);
    const script = scratchFile('role.sh', grantmap([...words, '--format=script']).stdout);
    const stage = (name) => run('sh', [script, name], { env: { KUBECONFIG: server.kubeconfig() } });
    expect(['check', 'apply', 'apply'].map((name) => stage(name).status)).toEqual([0, 0, 0]);
    await server.settle();
    expect(on.apply(documents, AS).status).toBe(0);
    const { stdout: yaml } = grantmap(words);
    expect(on.apply(documentsIn(yaml)).stdout).not.toContain('created');
    const pruning = on.apply([documents[2]], AS, '--prune', '--all', ...yaml.match(/--prune-allowlist=\S+/g));
    expect([pruning.status, pruning.stdout]).toEqual([0, expect.stringContaining('configmap/old pruned')]);
    // The apply above has annotated the roles, which the undo takes in its stride.
    expect(stage('undo').status).toBe(0);
    expect((await server.request('GET', pathOf(documents[0]))).body.status.phase).toBe('Active');
    await server.settle();
    expect(on.refusedIn([documents[2]], AS)).toEqual(['ConfigMap/new']);
    await on.remove(documents);
  });

  test('a kind that the manifests define goes in with the second apply', async () => {
    const widget = object('toys.example/v1', 'Widget', 'ci/red');
    const documents = [definitionOf(widget), widget, account('ci/after')];
    const given = documentsIn(deployerRole(await tried(documents), { as: AS }).yaml);
    await server.apply(given);
    const { refused } = changes(await (await on.read())(documents), { as: AS }).json();
    expect(named(refused)).toEqual(on.refusedIn(documents, AS).sort());
    expect(named(refused)).toEqual(['Widget/red']);
    await until(() => on.apply(documents, AS).status === 0, 'the second apply');
    await on.remove([...given, documents[2]]);
  });

  const of = fc.constantFrom;
  const rules = (most) =>
    fc.subarray(
      [
        rule('get', 'secrets'),
        rule('get', 'secrets', '', ['one']),
        rule('list', 'pods', '', ['']),
        rule('list', 'pods'),
        rule('*', 'pods'),
        rule('update', 'deployments/scale', 'apps'),
        rule('update', '*/scale', 'apps'),
        rule('get', 'nodes'),
      ],
      { maxLength: most },
    );
  const KINDS = 'roles rolebindings clusterroles clusterrolebindings';
  const powers = fc.tuple(
    of('get create patch', 'get create patch', 'get create', 'create patch'),
    rules(8),
    fc.subarray(
      [
        rule('escalate', 'roles', RBAC),
        rule('escalate', 'clusterroles roles', RBAC, ['a']),
        rule('bind', 'clusterroles roles', RBAC, ['b']),
        rule('get create patch', 'namespaces'),
        EVERYTHING,
      ],
      { maxLength: 2 },
    ),
  );
  const manifests = fc.tuple(rules(2), rules(2), rules(2), rules(1), fc.boolean()).chain(([a, b, c, d, isNew]) => {
    const place = isNew ? 'fresh' : 'ci';
    const all = [
      ...(isNew ? [namespace(place)] : []),
      role(`${place}/a`, a),
      role(`${place}/b`, b),
      role('a', c),
      role('b', [...d, { verbs: ['get'], nonResourceURLs: ['/metrics'] }]),
      role('whole', [], {}, { aggregationRule: { clusterRoleSelectors: [{ matchLabels: { part: 'yes' } }] } }),
      binding(`${place}/to-a`, `${place}/a`, ['ci/deployer']),
      binding(`${place}/to-b`, `${place}/b`, ['ann']),
      binding(`${place}/to-cluster-a`, 'a', ['ann']),
      binding(`${place}/to-none`, 'none', ['ann']),
      binding('to-b', 'b', ['ci/deployer']),
      account(`${place}/web`),
    ];
    return fc.oneof(fc.constant(all), fc.shuffledSubarray(all, { minLength: all.length }));
  });

  test('the predicted refusals are the real ones, on install and on update', { timeout: 3_600_000 }, async () => {
    const cases = fc.sample(
      fc.tuple(powers, of('deployer', 'ci/deployer', 'deployer'), manifests, of([], ['--server-side'])),
      {
        seed: 4,
        numRuns: IS_EXHAUSTIVE ? 12 : 2,
      },
    );
    const seen = { refused: 0, applied: 0, unknown: 0 };
    for (const [[verbs, held, special], path, documents, flags] of cases) {
      const rights = grant(
        path,
        [rule(verbs, KINDS, RBAC), rule(verbs, 'serviceaccounts'), ...held, ...special],
        'ci/deployer',
      );
      await server.apply(rights);
      const next = documents.map((each) => ({ ...each, metadata: { ...each.metadata, labels: { release: 'next' } } }));
      for (const release of [documents, next]) {
        const params = { as: AS, tool: flags.length ? 'server-side' : undefined };
        const { refused, mayBeRefused } = changes(await (await on.read())(release), params).json();
        const open = named(mayBeRefused);
        const real = on.refusedIn(release, AS, ...flags);
        expect(named(refused), JSON.stringify([rights, release, flags])).toEqual(
          real.filter((each) => !open.includes(each)).sort(),
        );
        seen.refused += refused.length;
        seen.unknown += open.length;
        seen.applied += release.length - real.length;
        await server.settle();
      }
      await on.remove([...rights, ...documents]);
    }
    if (IS_EXHAUSTIVE) console.info(seen);
    expect(Math.min(seen.refused, seen.applied)).toBeGreaterThan(seen.unknown);
  });

  test.each(addons)('of %s, a deployer with part of its role is refused what is predicted', async (name) => {
    const documents = readManifests(ADDONS, name);
    const whole = documentsIn(deployerRole(await tried(documents), { as: AS }).yaml);
    const given = whole.map((each) =>
      each.metadata.name.startsWith('deployer-apply-') && each.rules
        ? { ...each, rules: each.rules.filter((_, at) => at % 7 !== 3) }
        : each,
    );
    await server.apply(given);
    const { refused, mayBeRefused } = changes(await (await on.read())(documents), { as: AS }).json();
    const open = named(mayBeRefused);
    const real = on.refusedIn(documents, AS);
    if (IS_EXHAUSTIVE) console.info({ refused: refused.length, unknown: open.length, real: real.length });
    expect(named(refused)).toEqual(real.filter((each) => !open.includes(each)).sort());
    await on.remove([...documents, ...given]);
  });
});
