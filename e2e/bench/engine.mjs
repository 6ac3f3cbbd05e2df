import { statSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'vite';
import { inRepository } from '../support/available.js';
import { run, scratchFolder } from '../support/processes.js';
import { mb, ms, ratioRow, timeRow } from './measure.mjs';

/** The first screen's question, and then the others in an order in which one might open them. */
const SCREENS =
  'overview risks namespaces workloads plan sccs sccGraph whoCan completions search subjects roles findings paths pathsGraph cutsToTry cuts fixesToTry bestFixes review'.split(
    ' ',
  );

export async function* engine(clusterFile) {
  const outDir = scratchFolder();
  await build({
    configFile: false,
    publicDir: false,
    logLevel: 'error',
    ssr: { noExternal: true },
    build: {
      ssr: inRepository('e2e/bench/probes.mjs'),
      outDir,
      rolldownOptions: { output: { entryFileNames: 'probes.mjs' } },
    },
  });
  function probe(...words) {
    const { status, stdout, stderr } = run(process.execPath, ['--expose-gc', join(outDir, 'probes.mjs'), ...words]);
    if (status !== 0) throw new Error(stderr);
    return JSON.parse(stdout);
  }
  const large = clusterFile(10_000);
  const { loaded, answered } = probe('memory', large);
  yield ratioRow('Memory held against the file’s size, 10,000 namespaces', loaded, statSync(large).size, 1, mb);
  yield ratioRow('The same with the main screens’ answers and indexes', answered, statSync(large).size, 0.7, mb);
  const [, ...asked] = probe('questions', large, ...SCREENS);
  const worst = (of) => asked.filter((each) => each[of] > 100).sort((a, b) => b[of] - a[of]);
  for (const [of, work] of Object.entries({
    waited: 'Questions that take over 100 ms unprepared and have no first result',
    longest: 'Questions that block others as long',
  }))
    yield [
      `${work}, of ${asked.length}, 10,000 namespaces`,
      worst(of)
        .map((each) => `${each.name} ${ms(each[of])}`)
        .join('; ') || 'none',
      'none',
      !worst(of).length,
    ];
  const [gains, checks] = probe('comparison', clusterFile(10_000, 'tenants', 'next'), clusterFile(10_000, 'tenants'));
  const compared = `${ms(gains.waited)} (with its checks ${ms(gains.waited + checks.waited)})`;
  yield ['Gains and losses against an earlier snapshot, 10,000 namespaces', compared, ms(100), gains.waited <= 100];
  yield timeRow('The longest that this blocks others', Math.max(gains.longest, checks.longest), 100);
  const { usual, slowest } = probe('fixes', clusterFile(1000));
  yield ['Checking a fix, 1,000 namespaces', `${ms(usual)} (slowest ${ms(slowest)})`, '100 ms', usual < 100];
  const { indexed, scanned } = probe('sccs', clusterFile(1000));
  const gain = scanned / indexed;
  yield [
    'Every account’s SCCs against a scan, 1,000 namespaces',
    `${ms(indexed)} against ${ms(scanned)}: ${gain.toFixed(0)} × faster`,
    '10 × faster',
    gain >= 10,
  ];
}
