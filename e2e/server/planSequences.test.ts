import { mkdirSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { dump, loadAll } from 'js-yaml';
import Papa from 'papaparse';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { namespace, podSpec, workload } from '../../src/testing/objects';
import { lacksKubernetes } from '../support/available';
import { grantmap, run, scratchFile, scratchFolder } from '../support/processes';
import { borrowApiServer } from '../support/usedServers';

const PSA = 'pod-security.kubernetes.io/';
const MODES = ['enforce', 'warn', 'audit'];
const LEVELS = ['privileged', 'baseline', 'restricted'];
const SERVER_MINOR = 34;
const SPECS = [podSpec(), podSpec({}, {}), podSpec({ hostNetwork: true }), undefined];
const WAYS = ['commands', 'script', 'yaml', 'kustomize', 'markdown'];

const maybe = (...values) => fc.constantFrom(undefined, undefined, ...values);
const someLabels = fc
  .tuple(...MODES.flatMap(() => [maybe(...LEVELS), maybe('latest', 'v1.25', 'v1.33', 'v1.36')]))
  .map((values) =>
    Object.fromEntries(
      MODES.flatMap((mode) => [PSA + mode, `${PSA}${mode}-version`])
        .map((label, index) => [label, values[index]])
        .filter(([, value]) => value),
    ),
  );
const someStep = fc.record({
  level: maybe(...LEVELS),
  version: maybe('v1.25', 'v1.33', 'v1.34', 'v1.37'),
  isReleased: fc.boolean(),
  mayLoosen: fc.constantFrom(false, false, false, true),
  isUndone: fc.boolean(),
});
const someSequence = fc.record({
  labels: fc.array(someLabels, { minLength: SPECS.length, maxLength: SPECS.length }),
  ways: fc.shuffledSubarray([...WAYS, 'yaml', 'kustomize'], { minLength: WAYS.length + 2 }),
  steps: fc.array(someStep, { minLength: WAYS.length + 2, maxLength: WAYS.length + 2 }),
});

/** Apart from the product's own reading. The server's default is privileged. */
function strength(labels, mode) {
  const isImplied = mode === 'warn' && !labels[`${PSA}warn`] && LEVELS.indexOf(labels[`${PSA}enforce`]) > 0;
  const level = labels[PSA + (isImplied ? 'enforce' : mode)];
  const version = labels[`${PSA}${mode}-version`] ?? (isImplied ? labels[`${PSA}enforce-version`] : undefined);
  return {
    rank: level ? LEVELS.indexOf(level) : 0,
    minor: Math.min(Number(version?.split('.')[1] ?? SERVER_MINOR), SERVER_MINOR),
    isSet: Boolean(level ?? version),
  };
}

const weakened = (before, after) =>
  Object.keys(before).flatMap((name) => [
    ...Object.keys(before[name]).flatMap((label) => (after[name][label] ? [] : `${name} lost ${label}`)),
    ...MODES.flatMap((mode) => {
      const [was, is] = [strength(before[name], mode), strength(after[name], mode)];
      return is.rank < was.rank || (was.isSet && is.minor < was.minor) ? `${name} ${mode}` : [];
    }),
  ]);

const enforced = (labels) =>
  Object.values(labels).map((each) => [each[`${PSA}enforce`], each[`${PSA}enforce-version`]]);

describe.skipIf(lacksKubernetes())('random sequences of plans on a real kube-apiserver', () => {
  let server;
  let env;
  beforeAll(async () => {
    server = await borrowApiServer();
    env = { KUBECONFIG: server.kubeconfig() };
  });
  afterAll(() => server.stop());

  function succeed(result) {
    expect(result.status, result.stderr).toBe(0);
    return result.stdout;
  }
  const shell = (text, ...words) => succeed(run('sh', ['-e', scratchFile('run.sh', text), ...words], { env }));
  const undoIn = (text) => text.slice(text.indexOf('# Undo')).replace(/^# (?=kubectl)/gm, '');

  /** By the command in the file. */
  function applyYaml(text) {
    const [, command, file] = text.match(/^# (kubectl apply .* -f (\S+))$/m);
    if (!loadAll(text).some(Boolean)) return;
    succeed(run('sh', ['-c', command], { env, cwd: scratchFile(file, text).slice(0, -file.length) }));
  }

  /** As a GitOps tool does, from a repository whose only labels are those of the latest component. */
  function sync(text, names) {
    const folder = scratchFolder();
    mkdirSync(`${folder}/pod-security`);
    writeFileSync(`${folder}/pod-security/kustomization.yaml`, text);
    writeFileSync(`${folder}/spaces.yaml`, names.map((name) => dump(namespace(name, {}, {}))).join('---\n'));
    writeFileSync(`${folder}/kustomization.yaml`, dump({ resources: ['spaces.yaml'], components: ['pod-security'] }));
    // The manager that set the first labels, so that it would remove any that is not stated.
    succeed(server.kubectl(['apply', '--server-side', '--force-conflicts', '--field-manager=test', '-k', folder]));
  }

  /** Each way's first stage, second stage and undo. All are written before any runs. */
  function stagesOf(way, planned, names) {
    const pair = (first, second, apply) => {
      const texts = [planned(first), planned(second)];
      return [() => apply(texts[0]), () => apply(texts[1]), () => shell(undoIn(texts[1])), texts[0]];
    };
    if (way === 'commands') return pair('commands', 'enforce', shell);
    if (way === 'yaml') return pair('yaml-warn', 'yaml', applyYaml);
    if (way === 'kustomize') return pair('kustomize-warn', 'kustomize', (text) => sync(text, names));
    const text = planned(way);
    if (way === 'script') return [...['warn', 'enforce', 'undo'].map((stage) => () => shell(text, stage)), text];
    const [, warn, enforce] = Array.from(text.matchAll(/^```sh\n(.*?)^```/gms), ([, code]) => code);
    const undo = Papa.parse(planned('csv'), { header: true, skipEmptyLines: true }).data.map((row) => row.Undo);
    return [() => shell(warn), () => shell(enforce), () => shell(undo.join('\n')), text];
  }

  const sequences = fc.sample(someSequence, { seed: 1, numRuns: Number(process.env.PLAN_SEQUENCES ?? 2) });
  test.each(sequences.map((each, index) => [index, each]))(
    'sequence %i weakens no label unasked, and an undo restores the first labels',
    async (index, { labels, ways, steps }) => {
      const names = SPECS.map((_, each) => `s${index}-${each}`);
      await server.apply(
        names.map((name, each) => namespace(name, labels[each])),
        names.flatMap((name, each) => (SPECS[each] ? workload('Deployment', `${name}/app`, SPECS[each]) : [])),
      );
      const read = async () =>
        Object.fromEntries(
          (await server.request('GET', '/api/v1/namespaces')).body.items
            .filter(({ metadata }) => names.includes(metadata.name))
            .map(({ metadata }) => [
              metadata.name,
              Object.fromEntries(Object.entries(metadata.labels).filter(([key]) => key.startsWith(PSA))),
            ]),
        );
      let changes = 0;
      for (const [number, { level, version, isReleased, mayLoosen, isUndone }] of steps.entries()) {
        const flags = [
          level ? ['--level', level] : [],
          version ? ['--pss-version', version] : [],
          isReleased ? names.map((name) => `--release=${name}`) : [],
          mayLoosen ? '--allow-loosening' : [],
          '--pod-security-default=privileged',
        ].flat();
        const label = `step ${number}: ${ways[number]} ${flags.join(' ')}`;
        const planned = (format) => succeed(grantmap(['plan', ...names, ...flags, '--format', format], { env }));
        const before = await read();
        const [first, second, undo, text] = stagesOf(ways[number], planned, names);
        first();
        const between = await read();
        expect(enforced(between), label).toEqual(enforced(before));
        second();
        const after = await read();
        if (!mayLoosen) expect([weakened(before, between), weakened(between, after)], label).toEqual([[], []]);
        if (JSON.stringify(after) !== JSON.stringify(before)) changes++;

        // The first stage of Kustomize is a state of the repository, and going back to it is asked for.
        if (ways[number] !== 'kustomize') first();
        second();
        expect(await read(), `${label}, run twice`).toEqual(after);
        if (isUndone) undo();
        else {
          const words = ['plan', '--from', scratchFile('saved', text), '--format', 'undo'];
          shell(succeed(grantmap(words, { env })));
        }
        expect(await read(), `${label}, undone`).toEqual(before);
        if (isUndone) continue;
        first();
        second();
      }
      expect(changes).toBeGreaterThan(1);
    },
  );
});
