import { parseArgs } from 'node:util';
import { Command } from 'commander';
import { MOST_CLUSTERS, type Nameable, shortNames } from '../model/clusters';
import { groupBy, sortBy, unique } from '../model/collections';
import { DEMO_CLUSTERS } from '../model/demo';
import { digestOf } from '../model/digest';
import { InputError } from '../model/errors';
import { likelyWord } from '../model/similar';
import { listed } from '../model/text';
import { isKustomizeFolder } from './kustomize';
import { addSharedOptions, type GivenOptions, type SourceOptions } from './options';

/** One of the clusters that a command names, with the options that hold for it. */
export interface NamedCluster {
  id: string;
  name: string;
  options: SourceOptions;
}

/** These are of one cluster, so among several they must say which. */
const OF_ONE = ['baseline', 'baseline-kustomize', 'iam', 'audit', 'scope'];

/** Without a name, these hold for all. */
const OF_ANY = [
  'kubeconfig',
  'namespaces',
  'default-namespace',
  'apply',
  'apply-kustomize',
  'without',
  'policy',
  'members',
  'admission-config',
  'sync-mode',
  'pod-security-default',
  'pss-version',
  'gardener-version',
  'seed-authorizer',
  'seed-restriction',
];

/** A path or a context can hold an equals sign too, but then mostly a slash or a colon before it. */
function splitName(given: string): [name: string | undefined, value: string] {
  const [, name, value] = given.match(/^([^=/\\:]+)=(.*)$/s) ?? [];
  return value === undefined ? [undefined, given] : [name, value];
}

type Source = Nameable & { paths?: string[]; kubeContext?: string; at: number };

/** The clusters as they were typed. The parser keeps the order only within each option. */
let typedOrder: string[] = [];

function sourcesOf({ context = [], cluster = [] }: Pick<GivenOptions, 'context' | 'cluster'>): Source[] {
  const isAlone = unique(context).length + cluster.length === 1;
  const live = unique(context).map((given): Source => {
    const [name, kubeContext] = isAlone ? [undefined, given] : splitName(given);
    if (!kubeContext && !isAlone) throw new InputError(`--context ${given}: Give the name of a context.`);
    const at = typedOrder.indexOf(`context ${given}`);
    return name ? { name, kubeContext, at } : { context: kubeContext, kubeContext, at };
  });
  const files = Array.from(
    groupBy(cluster.map(splitName), ([name, path]) => name ?? `=${path}`).values(),
    (same): Source => {
      const [name, paths] = [same[0]?.[0], same.map(([, path]) => path)];
      if (!paths.every(Boolean)) throw new InputError(`--cluster ${name ?? ''}=: Give a path, as in prod=prod.json.`);
      const at = typedOrder.indexOf(`cluster ${name ? `${name}=` : ''}${paths[0]}`);
      return name ? { name, paths, at } : { path: paths[0] ?? '', paths, at };
    },
  );
  const all = sortBy([...live, ...files], ({ at }) => at);
  const [twice] = [...groupBy(all, ({ name }) => name)].find(([name, same]) => name && same.length > 1) ?? [];
  if (twice) throw new InputError(`Two clusters are called ${twice}. Give each a name of its own.`);
  if (all.length > MOST_CLUSTERS) throw new InputError(`At most ${MOST_CLUSTERS} clusters can be open at once.`);
  return all;
}

const ownOptions = new Map<string, Partial<SourceOptions>>();

/** Takes out each `--option NAME=VALUE` that is for one cluster, and gives the rest of the arguments. */
export function withoutOwnOptions(args: string[]): string[] {
  const flags = [...OF_ONE, ...OF_ANY, 'context', 'cluster'];
  const options = Object.fromEntries(flags.map((flag) => [flag, { type: 'string' as const }]));
  const given = parseArgs({ args, options, strict: false, tokens: true }).tokens.flatMap((token) =>
    token.kind === 'option' && flags.includes(token.name) && token.value !== undefined ? token : [],
  );
  typedOrder = given.map(({ name, value }) => `${name} ${value}`);
  const valuesOf = (flag: string) => given.flatMap(({ name, value = '' }) => (name === flag ? value : []));
  const [context, cluster] = [valuesOf('context'), valuesOf('cluster')];
  const names = shortNames(sourcesOf({ context, cluster }));
  const own = given.flatMap((token) => {
    const [name, value] = splitName(token.value ?? '');
    if (['context', 'cluster'].includes(token.name) || (names.length < 2 && !cluster.length)) return [];
    if (name && names.includes(name)) return { ...token, owner: name, value };
    if (names.length < 2 || !(name || OF_ONE.includes(token.name))) return [];
    const likely = name && likelyWord(name, names);
    throw new InputError(
      name
        ? `--${token.name}: No cluster is called ${name}. ${likely ? `Did you mean ${likely}?` : `They are ${listed(names, 8)}.`}`
        : `--${token.name} is about one cluster. Say which, as in --${token.name} ${names[0]}=${value}.`,
    );
  });
  for (const [owner, same] of groupBy(own, (each) => each.owner)) {
    const words = same.map(({ name, value }) => `--${name}=${value}`);
    const parsed = addSharedOptions(new Command().exitOverride()).parse(words, { from: 'user' });
    const entries = Object.entries(parsed.opts()).filter(([key]) => parsed.getOptionValueSource(key) === 'cli');
    ownOptions.set(owner, Object.fromEntries(entries));
  }
  const taken = own.flatMap(({ index, inlineValue }) => (inlineValue ? [index] : [index, index + 1]));
  return args.filter((_, index) => !taken.includes(index));
}

/** The clusters that the options name. With none, it is the one of the files, the demo or the current context. */
export function clustersOf({ context, cluster, ...shared }: GivenOptions): [NamedCluster, ...NamedCluster[]] {
  const sources = sourcesOf({ context, cluster });
  const [first, ...others] = shortNames(sources).map((name, index): NamedCluster => {
    const { paths, kubeContext } = sources[index] as Source;
    const [file, kustomize] = [false, true].map((is) => paths?.filter((path) => isKustomizeFolder(path) === is));
    const source = { context: kubeContext, ...(file?.length && { file }), ...(kustomize?.length && { kustomize }) };
    return {
      id: digestOf(JSON.stringify([kubeContext ?? paths, sources[index]?.name])),
      name,
      options: {
        ...shared,
        ...source,
        ...ownOptions.get(name),
        ...(paths && !shared.hideNames && { clusterName: name }),
      },
    };
  });
  return [first ?? { id: 'first', name: '', options: shared }, ...others];
}

/** The page holds what is left out in the address of one cluster, so among several it would be dropped in silence. */
export function refuseWithout(clusters: NamedCluster[]): void {
  if (clusters.some(({ options }) => options.without?.length))
    throw new InputError(
      '--without cannot be shown for several clusters. Open one, or ask fleet, findings or who-can.',
    );
}

/** For a command about several clusters, the demo is three, and each file or kustomization is one. */
export function spread(given: GivenOptions): NamedCluster[] {
  const { file = [], kustomize = [], ...others } = given;
  if (given.demo)
    return DEMO_CLUSTERS.map(({ id, name }) => ({
      id,
      name,
      options: { ...clustersOf(given)[0].options, demoId: id },
    }));
  const paths = [...file, ...kustomize].map((path) => (splitName(path)[0] ? `./${path}` : path));
  const clusters = clustersOf(paths.length ? { ...others, cluster: paths } : given);
  return clusters.map((each) => ({ ...each, name: each.name || 'the current context' }));
}
