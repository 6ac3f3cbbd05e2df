import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { basename } from 'node:path';
import { promisify } from 'node:util';
import { InputError } from '../model/errors';
import type { ContextOptions } from '../terminal/options';

export interface KubeContext {
  program: string;
  context: string;
  /** The context's own namespace. */
  namespace: string;
  /** The command of its login plugin. */
  plugin?: string;
  /** Differs when the context's name, server or user does. Many kubeconfigs share a name such as "default". */
  identity: string;
}

/** Only these are asked for, so no credential passes through Grantmap. */
const FIELDS = [
  '.contexts[0].name',
  '.contexts[0].context.namespace',
  '.contexts[0].context.user',
  '.clusters[0].cluster.server',
  '..exec.command',
];

export const flagsOf = ({ kubeconfig, context }: ContextOptions): string[] => [
  ...(kubeconfig ? [`--kubeconfig=${kubeconfig}`] : []),
  ...(context ? [`--context=${context}`] : []),
];

/** Only their names are read, and none is contacted. */
export async function contextNames(program: string, { kubeconfig }: ContextOptions): Promise<string[]> {
  const query = ['config', 'get-contexts', '-o', 'name', ...flagsOf({ kubeconfig })];
  const { stdout } = await promisify(execFile)(program, query, { timeout: 20_000 });
  return stdout.split(/\r?\n/).filter(Boolean);
}

/** Asked first: without a context, kubectl would talk to whatever listens on localhost:8080. */
export async function readContext(options: ContextOptions): Promise<KubeContext> {
  const template = FIELDS.map((field) => `{${field}}`).join('{"\\n"}');
  const query = ['config', 'view', '--minify', '-o', `jsonpath=${template}`, ...flagsOf(options)];
  for (const program of ['kubectl', 'oc']) {
    try {
      const { stdout } = await promisify(execFile)(program, query, { timeout: 20_000 });
      const [context = '', namespace, user, server, plugin] = stdout.split(/\r?\n/);
      const identity = createHash('sha256').update([context, user, server].join('\n')).digest('hex').slice(0, 16);
      return {
        program,
        context,
        namespace: namespace || 'default',
        plugin: plugin ? basename(plugin) : undefined,
        identity,
      };
    } catch (error) {
      const { code, stderr = '' } = error as { code?: string; stderr?: string };
      if (code === 'ENOENT') continue;
      const cause = stderr
        .trim()
        .split('\n')
        .at(-1)
        ?.replace(/^error: /, '')
        .replace('current-context must exist in order to minify', 'no current context is set');
      throw new InputError(
        `${program} has no cluster to talk to (${cause}). Log in, give --kubeconfig or --context, or open exported files.`,
      );
    }
  }
  throw new InputError(
    'Neither kubectl nor oc is on your PATH. Install one to read a live cluster, or open exported files.',
  );
}
