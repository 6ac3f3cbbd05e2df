// node run.mjs [commands] [cliffs] [yaml] [policies] [engine] [browser] [screens] [live] [audit] [clusters]. Prints a table of each figure against its target.
// GENERATOR names another script that prints a cluster of N namespaces; RUNS sets the repeats.
import { closeSync, existsSync, openSync } from 'node:fs';
import { availableParallelism, totalmem } from 'node:os';
import { join } from 'node:path';
import { inRepository, shared } from '../support/available.js';
import { run, scratchFolder } from '../support/processes.js';
import { audit } from './audit.mjs';
import { browser } from './browser.mjs';
import { cliffs, yaml } from './cliffs.mjs';
import { clusters } from './clusters.mjs';
import { commands } from './commands.mjs';
import { engine } from './engine.mjs';
import { live } from './live.mjs';
import { policies } from './policies.mjs';
import { screens } from './screens.mjs';

const PARTS = { commands, cliffs, yaml, policies, engine, browser, screens, live, audit, clusters };
const folder = scratchFolder();

function clusterFile(size, ...shape) {
  const path = join(folder, `${['cluster', size, ...shape].join('-')}.json`);
  if (existsSync(path)) return path;
  const [name, ...variant] = shape;
  const ofShared = shared(`tools/shapes/${name}.mjs`);
  const [generator, words] = existsSync(ofShared)
    ? [ofShared, variant]
    : [(!name && process.env.GENERATOR) || inRepository('e2e/bench/cluster.mjs'), shape];
  const file = openSync(path, 'w');
  const { status } = run(process.execPath, [generator, String(size), ...words], {
    stdio: ['ignore', file, 'inherit'],
  });
  closeSync(file);
  if (status !== 0) throw new Error(`${generator} failed.`);
  return path;
}

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS);
console.log(
  `${availableParallelism()} cores, ${Math.round(totalmem() / 2 ** 30)} GiB, Node ${process.versions.node}\n`,
);
console.log('| Work | Measured | Target | Met |\n|---|---|---|---|');
for (const name of chosen)
  for await (const [work, measured, target, isMet] of PARTS[name](clusterFile))
    console.log(`| ${work} | ${measured} | ${target} | ${isMet ? 'yes' : '**no**'} |`);
