import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { dump } from 'js-yaml';
import { role, rule } from '../../src/testing/objects.js';
import { lacksShared } from '../support/available.js';
import { GRANTMAP, scratchFolder } from '../support/processes.js';
import { formatNumber, inTurns, mb, medians, node, RUNS, ratioRow } from './measure.mjs';
import { READ, TO_VIEW } from './shapes.mjs';

const SIZES = {
  tenants: 1000,
  accounts: 5000,
  ...(!lacksShared() && { garden: 100, groups: 300, operators: 1000, rancher: 300, 'stored-pods': 5000 }),
};

const COMMANDS = [
  ['namespaces'],
  ['workloads'],
  ['seeds'],
  ['who-can', 'get', 'secrets'],
  ['paths'],
  ['paths', '--goal', 'node'],
  ['paths', '--goal', 'seed'],
  ['paths', '--cuts'],
  ['findings'],
  ['review'],
];

const measure = async (all) =>
  (
    await inTurns(
      all.map((words) => () => node([GRANTMAP, ...words])),
      Math.min(RUNS, 3),
    )
  ).map(medians);

function write(name, text) {
  const path = join(scratchFolder(), name);
  writeFileSync(path, text);
  return path;
}

/** One row for many ratios: the worst, and every other that is over the ceiling. */
function worstRow(work, ratios, most) {
  const sorted = ratios.toSorted((a, b) => b.ratio - a.ratio);
  const named = sorted.filter(({ ratio }, at) => at === 0 || ratio > most);
  const measured = named.map(({ name, ratio }) => `${name} ${ratio.toFixed(1)} ×`).join(', ');
  return [work, measured, `at most ${most} ×`, sorted[0].ratio <= most];
}

/** Every kind of command on every shape, against `snapshot` and against a tenth of the size. */
export async function* cliffs(clusterFile) {
  const addition = write('view.json', JSON.stringify(role('added', [rule(READ, 'things')], { labels: TO_VIEW })));
  const growths = { time: [], peak: [] };
  for (const [shape, size] of Object.entries(SIZES)) {
    const commands = [...COMMANDS, ['diff', '--baseline'], ['diff', '--apply']];
    const at = (amount) => {
      const [file, next] = [clusterFile(amount, shape), clusterFile(amount, shape, 'next')];
      const inputs = { '--baseline': [file, '-f', next], '--apply': [addition, '-f', file] };
      const asked = commands.map((words) => [...words, ...(inputs[words.at(-1)] ?? ['-f', file])]);
      return measure([
        ['snapshot', '-f', file],
        ...asked.map((words) => [...words, '-o', words[0] === 'review' ? 'csv' : 'json']),
      ]);
    };
    const [[, ...small], [snapshot, ...large]] = [await at(size / 10), await at(size)];
    const names = commands.map((words) => `\`${words.join(' ')}\``);
    const ratios = large.map(({ time }, index) => ({ name: names[index], ratio: time / snapshot.time }));
    const where = `against \`snapshot\`, ${shape} ${formatNumber(size)}`;
    yield worstRow(`The slowest commands ${where}`, ratios.slice(0, COMMANDS.length), 2.5);
    yield worstRow(`\`diff\` ${where}`, ratios.slice(COMMANDS.length), 4);
    for (const [field, all] of Object.entries(growths))
      all.push(
        ...large.map((each, index) => ({
          name: `${names[index]} on ${shape}`,
          ratio: each[field] / small[index][field],
        })),
      );
  }
  yield worstRow('Time at those sizes against a tenth, what grows most', growths.time, 12);
  yield worstRow('Peak memory, likewise', growths.peak, 12);
}

export async function* yaml(clusterFile) {
  const file = clusterFile(1000);
  const text = dump(JSON.parse(readFileSync(file, 'utf8')), { noArrayIndent: true });
  const [asJson, asYaml] = await measure([file, write('cluster.yaml', text)].map((each) => ['snapshot', '-f', each]));
  yield ratioRow('Peak memory for YAML against JSON, 15,000 pods', asYaml.peak, asJson.peak, 2, mb);
}
