import { groupBy } from './collections';

/** In an address, in place of one cluster's id. */
export const ALL_CLUSTERS = 'all';

/** More would not fit a screen, nor a browser's memory. */
export const MOST_CLUSTERS = 50;

/** One of several clusters that are open. */
export interface Member {
  /** What addresses hold. It stays when the cluster is renamed, and gives no name away. */
  id: string;
  name: string;
  /** Why nothing is known of it now. */
  problem?: string;
  isPending?: boolean;
}

export const hiddenClusterName = (index: number): string => `Cluster ${index + 1}`;

export const HIDDEN_PROBLEM = 'The reason is hidden, as it may hold names.';

/** How each provider's tools name a context. `place` tells apart clusters of one name. */
const CONTEXT_FORMS = [
  /^arn:[\w-]+:eks:(?<place>[^:]+):(?<owner>\d+):cluster\/(?<name>.+)$/,
  /^(?<owner>[^@]+)@(?<name>[^.@]+)\.(?<place>[^.]+)\.eksctl\.io$/,
  /^(?:gke|connectgateway)_(?<owner>[^_]+)_(?<place>[^_]+)_(?<name>.+)$/,
  /^[^/]+\/(?:api-)?(?<name>[^/:]+):\d+\/(?<owner>.+)$/,
  /^garden-(?<owner>.+?)--(?<name>.+?)(?:-external|-internal)?$/,
  /^do-(?<place>[a-z]{3}\d)-(?<name>.+)$/,
];

/** Shortest first. */
function namesOfContext(context: string): string[] {
  const { name, place, owner } = CONTEXT_FORMS.map((form) => context.match(form)?.groups).find(Boolean) ?? {};
  return name ? [name, ...[place, owner].flatMap((each) => (each ? `${name} (${each})` : [])), context] : [context];
}

/** Shortest first: the file or folder, then the folder that it lies in. */
function namesOfPath(path: string): string[] {
  const steps = path.split(/[\\/]/).filter((step) => step && step !== '.');
  const name = steps.at(-1)?.replace(/(\.(json|ya?ml|tar|tgz|gz|zip))+$/i, '') || path;
  return [name, steps.at(-2) ?? name, path];
}

export type Nameable = { name: string } | { name?: undefined; context: string } | { name?: undefined; path: string };

/** The shortest name of each cluster that no other has. One that the user gave is kept. */
export function shortNames(clusters: Nameable[]): string[] {
  const choices = clusters.map((each) =>
    each.name !== undefined ? [each.name] : 'context' in each ? namesOfContext(each.context) : namesOfPath(each.path),
  );
  const clash = () =>
    [...groupBy(choices, ([name]) => name).values()].flatMap((same) =>
      same.length > 1 ? same.filter((own) => own.length > 1) : [],
    );
  for (let longer = clash(); longer.length; longer = clash()) for (const own of longer) own.shift();
  const taken = new Set(clusters.flatMap(({ name }) => name ?? []));
  return choices.map(([name = ''], index) => {
    if (clusters[index]?.name !== undefined) return name;
    let free = name;
    for (let number = 2; taken.has(free); number++) free = `${name} ${number}`;
    taken.add(free);
    return free;
  });
}

/** The files that could each be a cluster: those that were named, and the folders. In a single folder, its entries. */
export function partsOf<F extends { name: string; found?: boolean }>(files: F[]): { path: string; files: F[] }[] {
  const pathOf = ({ name }: F, depth: number) => name.split(/[\\/]/, depth).join('/');
  for (let depth = 1; ; depth++) {
    const parts = [...groupBy(files, (file) => (file.found ? pathOf(file, depth) : file)).values()];
    if (parts.length !== 1 || files.every((file) => !file.found || pathOf(file, depth + 1) === pathOf(file, depth)))
      return parts.map((same) => ({ path: pathOf(same[0] as F, depth), files: same }));
  }
}
