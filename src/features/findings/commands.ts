import type { Call, Commands } from '../../terminal/command';
import type { GateOptions } from '../../terminal/gates';
import { applyGate, withGateOptions } from '../../terminal/gates';
import { outputOption } from '../../terminal/options';
import { printAnswer, printCaveats, printJson, warn } from '../../terminal/print';
import { findings } from './findings';
import { locator } from './locate';
import { toSarif } from './sarif';

async function runFindings({ options, load }: Call<GateOptions>): Promise<void> {
  const context = await load();
  const answer = findings(context, { all: options.all ? '1' : undefined });
  if (options.output === 'sarif') {
    printJson(toSarif(answer.forSarif(), await locator(context, options)));
    printCaveats(answer.caption);
  } else printAnswer(answer, options.output);
  if (options.output !== 'table') for (const note of answer.caption.notes) warn(note);
  applyGate(answer.gate, answer.newOnes ? 'new finding' : 'finding', options);
}

export function addFindingsCommands({ command, action }: Commands): void {
  withGateOptions(
    command(
      'findings',
      'find dangerous grants and mistakes in RBAC',
      'findings -f new/ --baseline old/ --fail-on medium -o sarif',
    ),
    'a finding (in a comparison, a new one)',
  )
    .option('--all', 'also list those on the platform’s own objects and the like')
    .addOption(outputOption('sarif'))
    .action(action(runFindings));
}
