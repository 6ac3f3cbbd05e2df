import type { Command } from 'commander';
import type { QueryContext } from '../answers/context';
import { whatIfOf } from '../answers/context';
import { addAccessCommands } from '../features/access/commands';
import { addChangesCommands } from '../features/changes/commands';
import { undecidedText } from '../features/changes/pullRequest';
import { addFindingsCommands } from '../features/findings/commands';
import { addFixCommands } from '../features/fixes/commands';
import { addRoleForCommand } from '../features/fixes/roleForCommand';
import { addWhyCommand } from '../features/fixes/whyCommand';
import { RUN_ACROSS, runFleet } from '../features/fleet/commands';
import { addGardenerCommands } from '../features/gardener/commands';
import { addOffboardingCommands } from '../features/offboarding/commands';
import { addOpenshiftCommands } from '../features/openshift/commands';
import { addPathsCommands } from '../features/paths/commands';
import { addPodSecurityCommands } from '../features/podSecurity/commands';
import { addReviewCommands } from '../features/review/commands';
import { addUsageCommands } from '../features/usage/commands';
import { addVerifyCommands } from '../features/verify/commands';
import { InputError } from '../model/errors';
import { listed } from '../model/text';
import { describeLeftOut, withSettings, writeSnapshot } from '../sources/snapshotFormat';
import { clustersOf, type NamedCluster, spread } from '../terminal/clusterOptions';
import type { Call, CallAcross, Commands } from '../terminal/command';
import { formats } from '../terminal/command';
import { type Printable, print, printAnswer, warn } from '../terminal/print';
import { footOf } from './help';
import { loadContext } from './load';
import { printReport, printReportOfClusters } from './report';
import { withEach } from './several';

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

const SEVERAL = listed([...Object.keys(RUN_ACROSS), 'report'], 8);

const callAcross = (command: Command, clusters: NamedCluster[]): CallAcross<never> => ({
  options: command.optsWithGlobals() as never,
  words: command.args,
  askEach: (partOf) =>
    withEach(clusters, async (options) => partOf(await loadContext(options, command.name() === 'fleet'), options)),
});

const action: Commands['action'] =
  (run) =>
  (...given) => {
    const command = given.at(-1) as Command;
    const clusters = clustersOf(command.optsWithGlobals());
    if (clusters.length > 1) {
      const runAcross = RUN_ACROSS[command.name()];
      if (runAcross) return runAcross(callAcross(command, clusters));
      throw new InputError(
        `${command.name()} is about one cluster, and ${clusters.length} were given. ${SEVERAL} take several.`,
      );
    }
    const options = clusters[0].options as Parameters<typeof run>[0]['options'];
    const load = (withBaseline?: boolean) =>
      loadContext(options, withBaseline).catch((error) => {
        // A pull request shows only standard output, where nothing would pass for no risk.
        if (error instanceof InputError && options.output === 'markdown' && 'failOn' in options)
          print(undecidedText(error.message));
        throw error;
      });
    return run({ options, words: command.args, load });
  };

function runReport({ view }: { view?: string }, command: Command): Promise<void> {
  const clusters = clustersOf(command.optsWithGlobals());
  return clusters.length > 1 ? printReportOfClusters(clusters, view) : printReport(clusters[0].options, view);
}

function runFleetCommand({ output }: { output: string }, command: Command): Promise<void> {
  const clusters = spread(command.optsWithGlobals());
  return output === 'html' ? printReportOfClusters(clusters) : runFleet(callAcross(command, clusters));
}

/** In the order of the help. */
const TOPICS = [
  addFindingsCommands,
  addFixCommands,
  addWhyCommand,
  addChangesCommands,
  addRoleForCommand,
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
  command(
    'fleet',
    'compare several clusters: their figures, people and differences',
    'fleet --context prod --context test --cluster edge=edge.json',
  )
    .addOption(formats('table', 'json', 'markdown', 'html'))
    .action(runFleetCommand);
  command('snapshot', 'save the cluster to a file, to open or compare with later', 'snapshot > snapshot.json')
    .addOption(formats('json'))
    .action(action(runSnapshot));
  command(
    'report',
    'save every screen as one HTML file that opens offline',
    'report --hide-names --view /paths > report.html',
  )
    .option('--view <link>', 'the screen that it opens on, such as /findings')
    .action(runReport);
}
