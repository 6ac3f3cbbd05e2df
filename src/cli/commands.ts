import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Command } from 'commander';
import type { QueryContext } from '../answers/context';
import { whatIfOf } from '../answers/context';
import { addAccessCommands } from '../features/access/commands';
import { addChangesCommands } from '../features/changes/commands';
import { undecidedText } from '../features/changes/pullRequest';
import { addFindingsCommands } from '../features/findings/commands';
import { addFixCommands } from '../features/fixes/commands';
import { addGardenerCommands } from '../features/gardener/commands';
import { addOffboardingCommands } from '../features/offboarding/commands';
import { addOpenshiftCommands } from '../features/openshift/commands';
import { addPathsCommands } from '../features/paths/commands';
import { addPodSecurityCommands } from '../features/podSecurity/commands';
import { addReviewCommands } from '../features/review/commands';
import { addUsageCommands } from '../features/usage/commands';
import { addVerifyCommands } from '../features/verify/commands';
import { hrefOf, parseView } from '../formats/links';
import { writeReport } from '../formats/report';
import { InputError } from '../model/errors';
import { describeLeftOut, withSettings, writeSnapshot, writeWorkspace } from '../sources/snapshotFormat';
import type { Call, Commands } from '../terminal/command';
import { formats } from '../terminal/command';
import { type Printable, print, printAnswer, warn } from '../terminal/print';
import { shownWorkspace } from '../workspace/createContext';
import { hideView } from '../workspace/hideLink';
import { APP_FOLDER } from './appFolder';
import { footOf } from './help';
import { contextOf, keyFor, loadContext, loadWorkspace } from './load';

async function runSnapshot({ load }: Call<unknown>): Promise<void> {
  const context = await load();
  const [{ snapshot, assumptions }, whatIf] = [context.cluster, whatIfOf(context)];
  if (context.whatIf) warn(`This is a what-if, and every answer from it will say so: ${whatIf}.`);
  const leftOut = describeLeftOut({ policy: context.policy, members: assumptions.members });
  if (leftOut) warn(leftOut);
  print(
    writeSnapshot(
      { ...withSettings(snapshot, assumptions), source: { ...snapshot.source, whatIf } },
      assumptions.audit,
    ),
  );
}

async function runReport({ options }: Call<{ view?: string }>): Promise<void> {
  const workspace = await loadWorkspace(options, true);
  const { pathname, searchParams } = new URL((options.view ?? '').replace(/^.*?#/, ''), 'view:/');
  const { link, options: linked } = parseView(pathname, searchParams);
  const all = { ...linked, ...options, without: [...(linked.without ?? []), ...(options.without ?? [])] };
  // This also refuses a bad assumption now, rather than in the reader's browser.
  const view = hideView(await contextOf(workspace, all), link, all);
  const app = await readFile(join(APP_FOLDER, 'report.html'), 'utf8');
  const shown = writeWorkspace(shownWorkspace(workspace, all, await keyFor(all)));
  print(writeReport(app, shown, hrefOf(view.link, { ...view.options, hideNames: false })));
}

const action: Commands['action'] =
  (run) =>
  (...given) => {
    const command = given.at(-1) as Command;
    const options = command.optsWithGlobals<Parameters<typeof run>[0]['options']>();
    const load = (withBaseline?: boolean) =>
      loadContext(options, withBaseline).catch((error) => {
        // A pull request shows only standard output, where nothing would pass for no risk.
        if (error instanceof InputError && options.output === 'markdown' && 'failOn' in options)
          print(undecidedText(error.message));
        throw error;
      });
    return run({ options, words: command.args, load });
  };

/** In the order of the help. */
const TOPICS = [
  addFindingsCommands,
  addFixCommands,
  addChangesCommands,
  addAccessCommands,
  addPathsCommands,
  addReviewCommands,
  addOffboardingCommands,
  addUsageCommands,
  addPodSecurityCommands,
  addOpenshiftCommands,
  addGardenerCommands,
  addVerifyCommands,
];

export function addCommands(program: Command): void {
  const command: Commands['command'] = (synopsis, description, example) =>
    program.command(synopsis).description(description).addHelpText('after', footOf(example));
  const printing = <Own>(answer: (context: QueryContext, options: Own, words: string[]) => Printable) =>
    action<Own>(async ({ options, words, load }) => printAnswer(answer(await load(), options, words), options.output));
  for (const add of TOPICS) add({ command, action, printing });
  command('snapshot', 'save the cluster to a file, to open or compare with later', 'snapshot > snapshot.json')
    .addOption(formats('json'))
    .action(action(runSnapshot));
  command(
    'report',
    'save every screen as one HTML file that opens offline',
    'report --hide-names --view /paths > report.html',
  )
    .option('--view <link>', 'the screen that it opens on, such as /findings')
    .action(action(runReport));
}
