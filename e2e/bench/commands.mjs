import { GRANTMAP } from '../support/processes.js';
import { formatNumber, inTurns, mb, medians, node, RUNS, ratioRow } from './measure.mjs';

const COMMANDS = ['namespaces', 'paths', 'findings'];
const PARSE = ['-e', "JSON.parse(require('node:fs').readFileSync(process.argv[1], 'utf8'))"];

/** The bare parse, then each command. */
async function measure(file, runs) {
  const all = [[...PARSE, file], ...COMMANDS.map((name) => [GRANTMAP, name, '-f', file, '-o', 'json'])];
  const results = await inTurns(
    all.map((words) => () => node(words)),
    runs,
  );
  return results.map(medians);
}

/** Whole processes, from start to the last byte of JSON. */
export async function* commands(clusterFile) {
  const sizes = new Map();
  for (const size of [100, 1000, 10_000])
    sizes.set(size, await measure(clusterFile(size), size > 1000 ? Math.min(RUNS, 3) : RUNS));
  const hostile = await measure(clusterFile(1000, 'hostile'), RUNS);
  for (const [where, [parse, ...results], most] of [
    ['1,000 namespaces', sizes.get(1000), 2],
    ['1,000 namespaces, hostile', hostile, 2],
    ['10,000 namespaces', sizes.get(10_000), 1.2],
  ])
    for (const [index, { time }] of results.entries())
      yield ratioRow(`\`${COMMANDS[index]}\` against the parse, ${where}`, time, parse.time, most);
  for (const size of [100, 1000]) {
    const [small, large] = [size, size * 10].map((each) => sizes.get(each).slice(1));
    for (const [what, field, unit] of [
      ['Time', 'time'],
      ['Peak memory', 'peak', mb],
    ]) {
      const growths = large.map((each, index) => each[field] / small[index][field]);
      const worst = growths.indexOf(Math.max(...growths));
      const work = `${what} at ${formatNumber(size * 10)} against ${formatNumber(size)} (\`${COMMANDS[worst]}\`, which grows most)`;
      yield ratioRow(work, large[worst][field], small[worst][field], 12, unit);
    }
  }
}
