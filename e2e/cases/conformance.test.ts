import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { decide } from '../../src/apiserver/chain';
import { reviewStatus } from '../../src/features/access/reviews';
import { seedMatrix } from '../../src/features/gardener/seedMatrix';
import { seeds } from '../../src/features/gardener/seeds';
import { sccs } from '../../src/features/openshift/sccs';
import { namespaces } from '../../src/features/podSecurity/namespaces';
import { refKey } from '../../src/model/ref';
import { userNameOf } from '../../src/model/subjects';
import { clientOfSubject, seedClients } from '../../src/plugins/gardener/clients';
import { onSeed, seedDeletion } from '../../src/plugins/gardener/seedAccess';
import { seedLabels } from '../../src/plugins/gardener/seedLabels';
import { levelOfPod, violationsOf } from '../../src/plugins/podSecurity/evaluatePod';
import { slim } from '../../src/sources/slim/slim';
import { contextOf } from '../../src/testing/contexts';
import { lacksShared, shared } from '../support/available';
import { readShared, sharedContext } from '../support/shared';

const text = (path) => readFileSync(shared(`conformance/${path}`), 'utf8');
const json = (path) => JSON.parse(text(path));
const lines = (path) =>
  text(path)
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

describe.skipIf(lacksShared())('answers recorded from upstream programs', () => {
  test('kube-apiserver: access reviews', async () => {
    const context = await sharedContext('conformance/rbac/snapshot.json');
    const reviews = lines('rbac/reviews.jsonl');
    expect(reviews).toHaveLength(4000);
    expect(reviews.filter(({ spec, status }) => reviewStatus(context, spec).allowed !== status.allowed)).toEqual([]);
  });

  describe.each(['stock', 'random'])('cluster-policy-controller: %s', (name) => {
    const snapshot = () => readShared(`conformance/openshift/${name}/snapshot.json`);

    test('each account’s SCCs, for admission and for the syncer', async () => {
      const names = (all) => all.map((scc) => scc.name);
      const found = sccs(contextOf(await snapshot()))
        .json()
        .serviceAccounts.map((each) => [
          `${each.namespace}/${each.name}`,
          { admission: names(each.sccs), syncer: names(each.sccs.filter((scc) => scc.seenBySyncer)) },
        ]);
      expect(Object.fromEntries(found)).toEqual(json(`openshift/${name}/sccs.json`));
    });

    test.each(['enforcing', 'advising'])('labels and level when %s', async (syncMode) => {
      const found = namespaces(contextOf(await snapshot(), { syncMode }), {})
        .json()
        .namespaces.map(({ name: key, syncer }) => [key, { labels: syncer.labels, level: syncer.level }]);
      expect(Object.fromEntries(found)).toEqual(json(`openshift/${name}/after-${syncMode}.json`));
    });
  });

  test.each(['upstream-fixtures', 'random'])('pod-security-admission: %s, at 38 versions', (name) => {
    const cases = lines(`pod-security/${name}.jsonl`);
    expect(cases.length).toBeGreaterThan(300);
    const wrong = [];
    for (const recorded of cases) {
      const pod = slim('Pod', 'v1', recorded.pod, 'default');
      const expected = {};
      for (let minor = 0; minor <= 37; minor++) {
        for (const level of ['baseline', 'restricted']) {
          // Upstream puts some reasons in the plural when several containers fail.
          expected[level] =
            recorded[level][`v1.${minor}`]?.map((reason) => reason.replace('profiles', 'profile')).sort() ??
            expected[level];
          const found = [...new Set(violationsOf(pod, level, minor).map(({ check }) => check))]
            .map(({ reason }) => reason)
            .sort();
          if (String(found) !== String(expected[level]))
            wrong.push({ pod: pod.metadata.name, minor, level, found, expected: expected[level] });
        }
        const level = ['restricted', 'baseline'].find((each) => !expected[each].length) ?? 'privileged';
        if (levelOfPod(pod, minor) !== level) wrong.push({ pod: pod.metadata.name, minor, level });
      }
    }
    expect(wrong.slice(0, 5)).toEqual([]);
  });

  test('Gardener: every request of a gardenlet or an extension', async () => {
    const context = contextOf(await readShared('conformance/gardener/reach/garden.json'));
    const rows = lines('gardener/reach/reviews.jsonl');
    expect(rows.length).toBeGreaterThan(2900);
    const wrong = rows.filter(({ spec, allowed }) => {
      const status = reviewStatus(context, spec);
      const mayBeUnknown = spec.resourceAttributes?.resource === 'certificatesigningrequests';
      return status.evaluationError ? !mayBeUnknown : status.allowed !== allowed;
    });
    expect(wrong.slice(0, 5)).toEqual([]);
  });

  describe.each(['small', 'random-1'])('Gardener: %s', (name) => {
    const garden = () => readShared(`conformance/gardener/${name}/garden.json`);

    test.each([
      ['decisions', undefined],
      ['decisions-at-11062', 'v1.112'],
      ['decisions-before-11062', 'v1.111'],
    ])('%s', async (file, gardenerVersion) => {
      const context = contextOf(await garden(), { gardenerVersion });
      const rows = json(`gardener/${name}/${file}.json`);
      expect(rows.length).toBeGreaterThan(500);
      const wrong = rows.filter(({ user, groups, verb, subresource, seed, authorizer, admission }) => {
        const request = { verb, subresource, name: seed, group: 'core.gardener.cloud', resource: 'seeds' };
        const { allowed } = reviewStatus(context, { user, groups, resourceAttributes: request });
        const verdict = decide(context.cluster, { user, groups }, request).admission.seedRestriction;
        return (
          allowed !== (authorizer === 'allow') ||
          admission !== (verdict ? (verdict.allowed ? 'allow' : 'deny') : 'not-intercepted')
        );
      });
      expect(wrong.slice(0, 5)).toEqual([]);
    });

    test.each([
      ['decisions', undefined],
      ['decisions-before-11062', 'v1.111'],
    ])('the folded matrix shows each of the %s, though no binding was read', async (file, gardenerVersion) => {
      const context = contextOf(await garden(), { gardenerVersion });
      const recorded = json(`gardener/${name}/${file}.json`);
      for (const verb of ['delete', 'update', 'update/status']) {
        const { columns, rows } = seedMatrix(context, { verb }).table.page({ all: true });
        const shown = (subject, seed) => {
          const own = clientOfSubject(context.cluster, subject);
          const usual =
            own.seed !== seed ? 'Other gardenlets' : `The Seed’s own ${own.isExtension ? 'extensions' : 'gardenlet'}`;
          const names = ({ cells: [who] }) => [who, ...(who.items ?? [])].map(({ link }) => link?.params.ref);
          const row =
            rows.find((each) => names(each).includes(refKey(subject))) ??
            rows.find(({ cells }) => cells[0].text.startsWith(usual));
          return row.cells[columns.findIndex(({ id }) => id === `seed/${seed}`)].text;
        };
        const clients = new Map(seedClients(context.cluster).map((each) => [userNameOf(each), each]));
        const asked = recorded.filter(
          (row) =>
            [row.verb, row.subresource].filter(Boolean).join('/') === verb &&
            clients.has(row.user) &&
            row.groups.some((each) => /^(gardener.cloud:system:seeds|system:serviceaccounts:.*)$/.test(each)) &&
            context.cluster.get('Seed', row.seed),
        );
        expect(asked.length).toBeGreaterThan(100);
        const expected = ({ authorizer, admission }) =>
          admission === 'deny'
            ? authorizer === 'allow'
              ? 'refused'
              : 'no'
            : authorizer === 'allow'
              ? 'yes'
              : 'unknown';
        expect(asked.filter((row) => shown(clients.get(row.user), row.seed) !== expected(row)).slice(0, 5)).toEqual([]);
      }
    });

    test('who may delete, blocking Shoots and expected labels', async () => {
      const context = contextOf(await garden());
      const answer = seeds(context).json().seeds;
      const deletes = json(`gardener/${name}/decisions.json`).filter(
        (row) => row.verb === 'delete' && row.authorizer === 'allow' && row.admission === 'allow',
      );
      for (const row of json(`gardener/${name}/apiserver.json`)) {
        const { blockedBy, mayDelete } =
          answer.find((seed) => seed.name === row.seed) ?? seedDeletion(context.cluster, row.seed);
        if (row.verb === 'delete') {
          expect(blockedBy.length > 0, row.seed).toBe(row.seedValidator === 'deny');
          if (!context.cluster.get('Seed', row.seed)) continue;
          const gardenlets = (users) => users.filter((user) => user.startsWith('gardener.cloud')).sort();
          expect(gardenlets(mayDelete.map(({ subject }) => subject.name))).toEqual(
            gardenlets(deletes.filter(({ seed }) => seed === row.seed).map(({ user }) => user)),
          );
          continue;
        }
        const { seedServer } = decide(context.cluster, { groups: [] }, onSeed('update', row.seed)).admission;
        expect(seedServer?.outcome === 'no', row.seed).toBe(row.seedMutator === 'deny');
        if (row.seedMutator === 'deny' || !context.cluster.get('Seed', row.seed)) continue;
        const { expected } = seedLabels(context.cluster).find(
          ({ object }) => object.kind === 'Seed' && object.name === row.seed,
        );
        expect(Object.fromEntries(expected.map((seed) => [`name.seed.gardener.cloud/${seed}`, 'true']))).toEqual(
          row.labels,
        );
      }
    });
  });
});
