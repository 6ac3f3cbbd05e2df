import type { QueryContext } from '../answers/context';
import { clusterInfo } from '../features/sources/clusterInfo';
import type { ViewOptions } from '../model/assumptions';
import { InputError } from '../model/errors';
import { describeRef } from '../model/ref';
import { describeRefused, refusedNamespaces } from '../model/refusedNamespaces';
import type { OwnFiles, Progress, Snapshot, Workspace, WorkspacePart } from '../model/snapshot';
import { describeNotice, OWN_FILES } from '../model/snapshot';
import { formatNumber } from '../model/text';
import { loadEvaluatorFor } from '../plugins/admissionPolicy/evaluator';
import { joinIam } from '../plugins/cloud/resolve';
import type { Input } from '../sources/files/readFiles';
import { readFiles } from '../sources/files/readFiles';
import { readIam } from '../sources/iamFiles';
import { readOwnFile } from '../sources/ownFiles';
import { readSteps } from '../sources/whatIfFiles';
import { inputsAt } from '../terminal/diskInputs';
import { isKustomizeFolder, rendered } from '../terminal/kustomize';
import type { SourceOptions } from '../terminal/options';
import { givesFiles, PATH_OPTIONS } from '../terminal/options';
import { printNotices, warn } from '../terminal/print';
import { createContext } from '../workspace/createContext';
import { storedHidingKey } from './hidingKey';
import { type KubectlProxy, startProxy } from './kubectlProxy';
import { startHelper } from './runHelper';

export const now = () => new Date().toISOString();

async function inputsOf(part: WorkspacePart, options: SourceOptions): Promise<Input[]> {
  const [paths = [], folders = []] = PATH_OPTIONS[part].map((option) => options[option]);
  // Rendering may fetch remote bases, so it takes a -k. Like is then compared with like.
  const read = (path: string) =>
    part !== 'current' && options.kustomize && isKustomizeFolder(path) ? rendered(path) : inputsAt(path);
  return (await Promise.all([...paths.map(read), ...folders.map(rendered)])).flat();
}

async function fromDisk(part: 'current' | 'baseline', options: SourceOptions): Promise<Snapshot> {
  const inputs = await inputsOf(part, options);
  const { defaultNamespace } = options;
  const snapshot = await readFiles(inputs, {
    now: now(),
    defaultNamespace,
    mayBeEmpty: part === 'baseline',
    startHelper,
  });
  // An answer from the rest would pass for an answer about all of the files.
  const unreadable = snapshot.notices.filter(({ type }) => type === 'unreadable');
  if (unreadable.length)
    throw new InputError(unreadable.map((notice) => describeNotice({ ...notice, part })).join('\n'));
  return snapshot;
}

export const fallbackNamespaces = (proxy: KubectlProxy, { namespaces = [] }: SourceOptions) => [
  ...namespaces,
  proxy.namespace,
];

async function fromCluster(options: SourceOptions): Promise<Snapshot> {
  const [{ connect }, { connectionTo }] = await Promise.all([import('../sources/live/liveCluster'), import('./login')]);
  const proxy = await startProxy(options);
  const onProgress = ({ item, done, state }: Progress) =>
    process.stderr.isTTY &&
    state === 'reading' &&
    process.stderr.write(`Reading ${item}: ${formatNumber(done)}\x1b[K\r`);
  try {
    const cluster = await connect(await connectionTo(proxy), {
      name: proxy.context,
      namespaces: fallbackNamespaces(proxy, options),
      onProgress,
    });
    const snapshot = cluster.snapshot(now());
    const refused = refusedNamespaces(snapshot, options.namespaces ?? []);
    if (refused.length) warn(describeRefused(refused, options.hideNames));
    return snapshot;
  } finally {
    if (process.stderr.isTTY) process.stderr.write('\x1b[K');
    proxy.stop();
  }
}

async function ownFilesOf(options: SourceOptions): Promise<OwnFiles> {
  const ownFiles: OwnFiles = {};
  for (const part of ['policy', 'members', 'admissionConfig'] as const) {
    const path = options[part];
    if (path === undefined) continue;
    const [input] = await inputsAt(path);
    if (!input || input.found) throw new InputError(`${path} is a folder, and must be one file.`);
    Object.assign(ownFiles, await readOwnFile(part, input));
  }
  if (options.iam) ownFiles.iam = await readIam((await Promise.all(options.iam.map(inputsAt))).flat());
  return options.audit ? { ...ownFiles, audit: await (await import('./auditLogs')).auditAt(options.audit) } : ownFiles;
}

/** What the options name besides the cluster itself. */
export async function loadExtras(options: SourceOptions): Promise<Partial<Workspace>> {
  return {
    ...(await ownFilesOf(options)),
    ...(givesFiles(options, 'baseline') && { baseline: await fromDisk('baseline', options) }),
    ...(givesFiles(options, 'manifests') && {
      whatIf: await readSteps(await inputsOf('manifests', options), {
        now: now(),
        defaultNamespace: options.defaultNamespace,
      }),
    }),
  };
}

export async function loadWorkspace(options: SourceOptions, withDemoBaseline = false): Promise<Workspace> {
  const { file = [], baseline = [], apply = [] } = options;
  if (
    [...file, ...baseline, ...apply, ...OWN_FILES.flatMap((part) => options[part])].filter((path) => path === '-')
      .length > 1
  )
    throw new InputError('Standard input can be read only once.');
  const extras = await loadExtras(options);
  if (!options.demo) {
    const current = await (givesFiles(options) ? fromDisk('current', options) : fromCluster(options));
    return { current, ...extras, ...(extras.iam && { iam: joinIam(current.iam, extras.iam) }) };
  }
  const invented = (await import('../sources/demo/demo')).demo(now(), options.demoId);
  return { ...invented, ...(!withDemoBaseline && { baseline: undefined }), ...extras };
}

export async function contextOf(workspace: Workspace, options: SourceOptions): Promise<QueryContext> {
  if (options.scope && workspace.current.source.type !== 'export')
    throw new InputError('--scope is for exported files. A live cluster and manifests have no scope to correct.');
  await loadEvaluatorFor(workspace);
  const context = createContext(workspace, options, await keyFor(options), now());
  printNotices(context.notices);
  if (context.notices.some(({ type }) => type === 'unrendered'))
    warn('For a kustomization, -k FOLDER does the rendering.');
  if (workspace.current.source.mixedWith === 'another-cluster')
    warn('To keep them apart, give each as --cluster NAME=PATH, or compare them with grantmap fleet.');
  for (const [kind, { isOutage, reason = 'the server failed' }] of Object.entries(context.cluster.snapshot.coverage))
    if (isOutage) warn(`${kind} objects were not read in full: ${reason}`);
  const { inferred, isSample } = clusterInfo(context).scope ?? {};
  // A sample cannot be corrected, so the answers that it bears on say so themselves.
  if (inferred && !isSample) warn(`${inferred} If they are the whole cluster, give --scope cluster.`);
  const [missing] = context.whatIf?.missing ?? [];
  if (missing) throw new InputError(`--without: ${describeRef(missing)} is not in the cluster, as far as it was read.`);
  return context;
}

export const keyFor = async ({ hideNames }: ViewOptions): Promise<string | undefined> =>
  hideNames ? storedHidingKey() : undefined;

export const loadContext = async (options: SourceOptions, withDemoBaseline = false): Promise<QueryContext> =>
  contextOf(await loadWorkspace(options, withDemoBaseline), options);
