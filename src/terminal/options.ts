import { type Command, InvalidArgumentError, Option } from 'commander';
import { ADMISSION_KINDS } from '../model/admissionObjects';
import type { ViewOptions } from '../model/assumptions';
import { SIDES, SYNC_MODES } from '../model/assumptions';
import type { DemoId } from '../model/demo';
import { IAM_SOURCE_KINDS } from '../model/iam';
import { RBAC_KINDS } from '../model/kinds';
import { LEVELS } from '../model/level';
import { parseTypedRef, refKey, SUBJECT_KINDS } from '../model/ref';
import type { OwnFile, WorkspacePart } from '../model/snapshot';
import { OUTPUTS } from './print';

export const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];

/** Where a second value would silently replace the first. */
export function once(value: string, earlier: string | undefined): string {
  if (earlier !== undefined) throw new InvalidArgumentError('It can be given only once.');
  return value;
}

const REMOVABLE = [...RBAC_KINDS, ...SUBJECT_KINDS, ...ADMISSION_KINDS, ...IAM_SOURCE_KINDS];

function removal(value: string, earlier: string[] = []): string[] {
  const target = parseTypedRef(value, REMOVABLE);
  if (!target)
    throw new InvalidArgumentError(`Give KIND/NAME or KIND/NAMESPACE/NAME, with one of ${REMOVABLE.join(', ')}.`);
  return [...earlier, refKey(target)];
}

export function port(value: string): number {
  if (!/^\d+$/.test(value) || Number(value) > 65_535) throw new InvalidArgumentError('Give a number from 0 to 65535.');
  return Number(value);
}

export const outputOption = (...more: string[]) =>
  new Option('-o, --output <format>', '').choices([...OUTPUTS, ...more]).default('table');

/** Set on the program, so that they work before and after any command's name. */
export function addSharedOptions(program: Command): Command {
  const live = ['kubeconfig', 'context', 'cluster'];
  return program
    .optionsGroup('What to read (your current kubectl context by default):')
    .addOption(
      new Option('-f, --file <path>', 'a file, a folder, an archive, or - for standard input; repeatable')
        .argParser(repeated)
        .conflicts(live),
    )
    .addOption(
      new Option('-k, --kustomize <folder>', 'a kustomization, rendered by kubectl; repeatable')
        .argParser(repeated)
        .conflicts(live),
    )
    .addOption(new Option('--demo', 'the built-in demo cluster').conflicts(['file', 'kustomize', ...live]))
    .option('--kubeconfig <path>', 'another kubeconfig file, as in kubectl')
    .option('--context <[name=]context>', 'another context, as in kubectl; repeat it for several clusters', repeated)
    .option(
      '--cluster <name=path>',
      'one of several clusters: a file, a folder or a kustomization; repeatable',
      repeated,
    )
    .option('--namespaces <a,b>', 'the namespaces to read, if you may not list across the cluster', (value) =>
      value.split(','),
    )
    .option('--default-namespace <name>', 'the namespace of manifests that name none', 'default')
    .optionsGroup('Comparing:')
    .option('--baseline <path>', 'an earlier snapshot, or other files, to compare with; repeatable', repeated)
    .option('--apply <path>', 'answer as if these manifests or this saved fix were applied; repeatable', repeated)
    .option('--baseline-kustomize <folder>', 'like --baseline, for a kustomization', repeated)
    .option('--apply-kustomize <folder>', 'like --apply, for a kustomization', repeated)
    .option(
      '--without <kind/[namespace/]name>',
      'answer as if this binding, role, subject or admission policy were gone; repeatable',
      removal,
    )
    .addOption(new Option('--against <side>', 'with --baseline and a what-if, what to compare with').choices(SIDES))
    .optionsGroup('Your own files:')
    .option('--policy <file>', 'your rules on who may do what, and the risks that you accept', once)
    .option(
      '--members <file>',
      'who is in which group: CSV with the columns user and group, or an aws-auth ConfigMap',
      once,
    )
    .option('--admission-config <file>', 'the API server’s AdmissionConfiguration, for its Pod Security defaults', once)
    .option('--iam <path>', 'the cluster’s cloud IAM, as aws eks, gcloud or az print it; repeatable', repeated)
    .option('--audit <path>', 'an audit log, a folder of them or -, plain or gzipped; repeatable', repeated)
    .optionsGroup('The cluster’s settings, in place of what was read or assumed:')
    .option('--scope <scope>', 'what exported files cover: cluster, sample, or namespaces as a,b')
    .addOption(new Option('--sync-mode <mode>', 'OpenShift’s label syncer').choices(SYNC_MODES))
    .addOption(new Option('--pod-security-default <level>', 'what the server enforces without a label').choices(LEVELS))
    .option('--pss-version <v1.N>', 'Pod Security Standards version')
    .option('--gardener-version <v1.N>', 'Gardener release')
    .addOption(new Option('--seed-authorizer <state>', 'Gardener’s seed authorizer').choices(['on', 'off']))
    .addOption(new Option('--seed-restriction <state>', 'Gardener’s SeedRestriction webhook').choices(['on', 'off']))
    .optionsGroup('Other options:')
    .option('--hide-names', 'replace your own names with made-up ones');
}

export interface SourceOptions extends ContextOptions, ViewOptions, Partial<Record<OwnFile, string>> {
  file?: string[];
  iam?: string[];
  audit?: string[];
  demo?: boolean;
  defaultNamespace?: string;
  namespaces?: string[];
  baseline?: string[];
  apply?: string[];
  kustomize?: string[];
  baselineKustomize?: string[];
  applyKustomize?: string[];
  /** Which of the demo's clusters, if not the first. */
  demoId?: DemoId;
}

/** As they are parsed, which may be for several clusters. */
export type GivenOptions = Omit<SourceOptions, 'context' | 'cluster'> & { context?: string[]; cluster?: string[] };

export const PATH_OPTIONS = {
  current: ['file', 'kustomize'],
  baseline: ['baseline', 'baselineKustomize'],
  manifests: ['apply', 'applyKustomize'],
} as const;

/** Whether the options name files for a part of the workspace. */
export const givesFiles = (options: SourceOptions, part: WorkspacePart = 'current'): boolean =>
  PATH_OPTIONS[part].some((option) => options[option]);

export interface ContextOptions {
  kubeconfig?: string;
  context?: string;
}
