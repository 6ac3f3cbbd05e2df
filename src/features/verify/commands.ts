import { InvalidArgumentError } from 'commander';
import type { Cluster } from '../../apiserver/cluster';
import { InputError } from '../../model/errors';
import { count, escapeControls, formatNumber } from '../../model/text';
import { PROBING_USER } from '../../plugins/podSecurity/probe';
import type { Call, Commands } from '../../terminal/command';
import { formats } from '../../terminal/command';
import { readContext } from '../../terminal/kubeContext';
import type { Kubectl } from '../../terminal/kubectl';
import { kubectlIn } from '../../terminal/kubectl';
import { givesFiles } from '../../terminal/options';
import { print, printJson, warn } from '../../terminal/print';
import { mostDryRuns, Verifier, verifyPlanOf } from './verify';

const MOST_REVIEWS = 2000;

function amount(value: string): number {
  if (!/^\d+$/.test(value) || Number(value) > MOST_REVIEWS)
    throw new InvalidArgumentError(`Give a number from 0 to ${MOST_REVIEWS}.`);
  return Number(value);
}

/** Files may be of another cluster, whose names must not be sent here. */
async function requireSameCluster(cluster: Cluster, kubectl: Kubectl, context: string): Promise<void> {
  const own = cluster.get('ClusterRole', 'cluster-admin')?.metadata.uid;
  const { stdout } = await kubectl(['get', 'clusterrole', 'cluster-admin', '--output=jsonpath={.metadata.uid}']);
  if (!own || own !== stdout)
    throw new InputError(
      `Nothing shows that these files are of the cluster in context ${context}: that takes the same ClusterRole cluster-admin in both. Leave out -f to check the cluster as it is.`,
    );
}

async function runVerify({ options, load }: Call<{ sample: number }>): Promise<void> {
  if (options.demo || options.hideNames || options.without || givesFiles(options, 'manifests'))
    throw new InputError(
      'verify asks a real server, so it cannot be used with --demo, --hide-names, --apply or --without.',
    );
  const kubeContext = await readContext(options);
  const [{ cluster }, kubectl] = [await load(), kubectlIn(kubeContext, options)];
  if (givesFiles(options)) await requireSameCluster(cluster, kubectl, kubeContext.context);
  const plan = verifyPlanOf(cluster, options.sample);
  warn(
    `This sends ${count(plan.reviews.length, 'SubjectAccessReview')} and up to ${count(mostDryRuns(plan), 'server dry run')} of pods and namespace labels to context ${kubeContext.context}, and asks which of them you may send. Pods are sent as ${PROBING_USER}. Nothing is stored, though the audit log and admission webhooks see them.`,
  );
  const result = await new Verifier(cluster, kubectl).run(plan);
  const { checked, disagreements, podSecurityDefault: level, skipped } = result;
  for (const text of skipped) warn(text);
  const lines = [
    checked
      ? `The server agrees with ${formatNumber(checked - disagreements.length)} of ${count(checked, 'answer')}.`
      : 'No answer could be checked.',
    ...disagreements.flatMap(({ question, grantmap, server }) => [
      '',
      question,
      `  Grantmap: ${grantmap}`,
      `  Server: ${server}`,
    ]),
    ...(level
      ? [
          '',
          `In a namespace without a label, the server enforces ${level}. Add --pod-security-default ${level} to other commands.`,
        ]
      : []),
  ];
  if (options.output === 'json') printJson(result);
  else print(`${lines.map(escapeControls).join('\n')}\n`);
  if (disagreements.length) process.exitCode = 1;
}

export function addVerifyCommands({ command, action }: Commands): void {
  command('verify', 'check a sample of Grantmap’s answers against the real server', 'verify --context prod')
    .option('--sample <number>', 'how many access reviews to send', amount, 200)
    .addOption(formats('table', 'json'))
    .action(action(runVerify));
}
