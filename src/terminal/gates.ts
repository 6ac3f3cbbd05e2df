import { type Command, Option } from 'commander';
import { describeGaps, type Gap, gapLines } from '../model/gaps';
import { SEVERITIES, type Severity } from '../model/severity';
import { count } from '../model/text';
import { warn } from './print';

export interface GateOptions {
  all?: boolean;
  failOn?: Severity;
  allowIncomplete?: boolean;
}

export const withGateOptions = (command: Command, what: string): Command =>
  command
    .addOption(new Option('--fail-on <severity>', `exit 1 for ${what} of this severity or above`).choices(SEVERITIES))
    .option('--allow-incomplete', 'let --fail-on decide even where input was dropped, cut or refused');

export function applyGate(
  gate: (least: Severity) => { failing: number; lost: Gap[] },
  noun: string,
  { failOn, allowIncomplete }: GateOptions,
): void {
  if (!failOn) return;
  const { failing, lost } = gate(failOn);
  if (failing) {
    warn(`${count(failing, noun)} of severity ${failOn} or above.`);
    // Among several clusters, an earlier one may have left the gate undecided.
    process.exitCode ||= 1;
  }
  if (lost.length && !allowIncomplete) {
    const why = lost.every(({ installers }) => installers)
      ? `: ${gapLines(lost).join(' ')}`
      : ` without ${describeGaps(lost)}.`;
    warn(
      `The gate cannot be decided${why} Once you have reviewed that, give --allow-incomplete to decide by the rest.`,
    );
    process.exitCode = 2;
  }
}
