export const RUNS = Number(process.env.RUNS ?? 7);

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Runs the measurements in turn, round after round, so that a slow spell of the machine hits all alike. */
export async function inTurns(measurements, runs = RUNS) {
  const results = measurements.map(() => []);
  for (let run = 0; run < runs; run++)
    for (const [index, measure] of measurements.entries()) results[index].push(await measure(run));
  return results;
}

export const formatNumber = (value) => Math.round(value).toLocaleString('en-US');
export const ms = (value) => `${value < 10 ? value.toFixed(1) : formatNumber(value)} ms`;
export const mb = (bytes) => `${formatNumber(bytes / 1e6)} MB`;

/** One line of the report, for a ratio that has a ceiling. */
export const ratioRow = (work, value, base, most, unit = ms) => [
  work,
  `${unit(value)} against ${unit(base)}: ${(value / base).toFixed(2)} ×`,
  `at most ${most} ×`,
  value / base <= most,
];

export const timeRow = (work, value, most) => [work, ms(value), ms(most), value <= most];
