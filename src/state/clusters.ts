import { assumptionsIn, type ViewOptions } from '../model/assumptions';
import { ALL_CLUSTERS, MOST_CLUSTERS, shortNames } from '../model/clusters';
import { DEMO_CLUSTERS } from '../model/demo';
import { messageOf } from '../model/errors';
import { CLUSTER_PATH, type LaunchedCluster, REACH_PATH, type Reach, type Refusal } from '../model/launch';
import { takingTurns } from '../model/turns';
import type { Live, Origin } from '../worker/protocol';
import { forget, ownItem, recall, remember } from './memory';
import {
  clusterInAddress,
  clusterMeant,
  clusterOf,
  FIRST,
  isDemo,
  type OpenCluster,
  outdate,
  update,
  useStore,
} from './store';
import { loadInWorker } from './workers';

const { getState, setState } = useStore;

/** What a reload needs to know of each cluster, besides what it holds. */
type Noted = Pick<OpenCluster, 'id' | 'name' | 'isNamed' | 'options' | 'context'>;

const roster = () => ownItem<Noted[]>('clusters');

function noteRoster(): void {
  roster().set(
    getState().clusters.map(({ id, name, isNamed, options, context }) => ({ id, name, isNamed, options, context })),
  );
}

/** Reading files keeps a core busy. A live cluster is mostly waited for, and waits for no other. */
const inTurn = takingTurns(Math.min(navigator.hardwareConcurrency, 4));

/** Loads one cluster among several. If that fails, it keeps its place, with the reason. */
export async function read(id: string, isChosen = false): Promise<void> {
  const { find, loaded, reachable } = clusterMeant(id) ?? {};
  const again = loaded && reachable && { ...reachable, saved: await loaded.session.ownFiles() };
  update(id, { problem: undefined, isDormant: false });
  try {
    const origin = again || (await find?.());
    if (!origin) return;
    const load = () => loadInWorker(id, origin);
    const result = await (origin.type === 'live' ? load() : inTurn(load));
    if (!clusterMeant(id)) return result?.giveUp();
    if (!result) return update(id, { problem: 'You cancelled reading it.' });
    result.use();
    if (origin.type === 'live') update(id, { reachable: { ...origin, saved: undefined } });
    if (isChosen) void remember(id, result.loaded);
  } catch (error) {
    if (!clusterMeant(id)?.loaded) update(id, { problem: messageOf(error) });
  }
}

/** Starts on those that an address needs and that were left until then. */
export function wake(meant: string | undefined): void {
  for (const { id, isDormant } of getState().clusters)
    if (isDormant && (meant === ALL_CLUSTERS || clusterMeant(meant)?.id === id)) void read(id);
}

async function fromLauncher(path: string, query: Record<string, string>): Promise<Response> {
  const response = await fetch(`.${path}?${new URLSearchParams(query)}`, { cache: 'no-store' }).catch(() => {
    throw new Error('Grantmap is no longer running. Start it again.');
  });
  if (response.status === 403) throw new Error(((await response.json()) as Refusal).message);
  if (!response.ok) throw new Error(await response.text());
  return response;
}

const liveOf = ({ context, apiPrefix, namespaces }: Reach): Live => ({
  type: 'live',
  base: location.origin + apiPrefix,
  name: context,
  namespaces,
});

async function reach(id: string, query: Record<string, string>, extras?: () => Promise<Blob | undefined>) {
  const memory = await recall(id);
  // Files have taken its place.
  if (memory?.isWhole) return savedOf(id);
  const live = liveOf(await (await fromLauncher(REACH_PATH, query)).json());
  return { ...live, isTunnelled: true, typed: memory?.typed, saved: memory ? memory.saved : await extras?.() };
}

/** What the user changed in a cluster goes before what it started as. Where that was lost, nothing may pass for it. */
async function savedOf(id: string, original?: () => Promise<Blob>): Promise<Origin> {
  const memory = await recall(id);
  const saved = memory ? memory.saved : await original?.();
  if (!saved) throw new Error('What it held before the reload could not be kept. Close it, and open it again.');
  return { type: 'saved', saved };
}

const downloads = takingTurns(2);

export function launchedCluster({ id, name, isLive, options }: LaunchedCluster): OpenCluster {
  const files = async () => (await fromLauncher(CLUSTER_PATH, { id })).blob();
  const extras = () => files().then((blob) => (blob.size > '{}'.length ? blob : undefined));
  const find = () => (isLive ? reach(id, { id }, extras) : savedOf(id, () => downloads(files)));
  return clusterOf(id, { name, isNamed: true, options, find });
}

export const reportedCluster = (id: string, fields: Partial<OpenCluster>, data?: string | null): OpenCluster =>
  clusterOf(id, {
    ...fields,
    isNamed: true,
    find: () => (data ? savedOf(id, async () => new Blob([data])) : Promise.reject(new Error(fields.problem))),
  });

const addedCluster = ({ id, context, ...fields }: Noted): OpenCluster =>
  clusterOf(id, { ...fields, context, find: () => (context ? reach(id, { name: context }) : savedOf(id)) });

const demoSiblings = (): OpenCluster[] =>
  DEMO_CLUSTERS.slice(1).map(({ id, name }) =>
    clusterOf(id, {
      name,
      isDormant: true,
      find: async () => ({ type: 'demo', id, saved: (await recall(id))?.saved }),
      ...roster()
        .get()
        ?.find((each) => each.id === id),
    }),
  );

/** The clusters that the page starts with, as the user left them before a reload. All but the first of one are read. */
export function restore(given: OpenCluster[]): void {
  const isOfDemo = ({ id }: Noted) => DEMO_CLUSTERS.some((each) => each.id === id);
  const noted = roster()
    .get()
    ?.filter((each) => !isOfDemo(each));
  const clusters = noted?.length
    ? noted.map((each) => {
        const known = given.find(({ id }) => id === each.id);
        return known ? { ...known, ...each } : addedCluster(each);
      })
    : given;
  setState({ clusters });
  const shown = clusterMeant(clusterInAddress());
  for (const { id, find } of new Set([shown ?? [], clusters].flat())) if (find) void read(id);
}

function discard({ id, loaded, readings }: OpenCluster): void {
  for (const each of readings) each.cancel();
  loaded?.close();
  forget(id);
}

export function closeClusters(ids: string[]): void {
  const { clusters } = getState();
  for (const each of clusters) if (ids.includes(each.id)) discard(each);
  const left = getState().clusters.filter(({ id }) => !ids.includes(id));
  setState({ clusters: left.length ? left : [clusterOf(FIRST)], setApart: undefined });
  noteRoster();
}

/** The demo is three clusters, unless it only stands in for a live one that is to be tried again. */
export function settleDemo(wasDemo: boolean): void {
  const [first, ...others] = getState().clusters;
  if (wasDemo && others.length) closeClusters(others.map(({ id }) => id));
  if (first && isDemo() && !first.reachable && getState().clusters.length === 1)
    setState({ clusters: [first, ...demoSiblings()] });
}

const newId = () => crypto.getRandomValues(new Uint32Array(1)).join();

/** A place for files that are about to be read. */
export function addEmpty(path: string): string {
  const { clusters } = getState();
  checkRoomFor(clusters.length + 1);
  const name = shortNames([...clusters.map((each) => ({ name: each.name })), { path }]).at(-1);
  const added = clusterOf(newId(), { name, isNamed: true });
  setState({ clusters: [...clusters, added], setApart: undefined });
  noteRoster();
  return added.id;
}

function checkRoomFor(amount: number): void {
  if (amount > MOST_CLUSTERS) throw new Error(`At most ${MOST_CLUSTERS} clusters can be open at once.`);
}

type Addition = { context: string } | { path: string; origin: Origin };

/** Opens further clusters beside those that are open, or in place of the demo. Gives their ids. */
export function addClusters(additions: Addition[], replaced: string[] = []): string[] {
  const gone = getState().clusters.filter(
    ({ id, loaded, find, readings }) => isDemo() || replaced.includes(id) || !(loaded || find || readings.length),
  );
  const kept = getState().clusters.filter((each) => !gone.includes(each));
  checkRoomFor(kept.length + additions.length);
  for (const each of gone) discard(each);
  const names = shortNames([...kept.map(({ name }) => ({ name })), ...additions]).slice(kept.length);
  const added = additions.map((addition, index) => {
    const noted = { id: newId(), name: names[index] ?? '', isNamed: true, options: {} };
    return 'context' in addition
      ? addedCluster({ ...noted, context: addition.context })
      : clusterOf(noted.id, { ...noted, find: async () => addition.origin });
  });
  setState({ clusters: [...kept, ...added], setApart: undefined });
  noteRoster();
  for (const { id, context } of added) void read(id, !context);
  return added.map(({ id }) => id);
}

/** Other files have taken a cluster's place, so its name and assumptions no longer hold, also after a reload. */
export function noteReplaced(id: string, name: string): void {
  update(id, { name, isNamed: false, options: {}, context: undefined });
  if (roster().get() || id !== FIRST) noteRoster();
}

/** Tells why not, where the name cannot be had. */
export function rename(id: string, typed: string): string | undefined {
  const name = typed.trim();
  if (!name) return 'A cluster needs a name.';
  if (getState().clusters.some((each) => each.id !== id && each.name === name))
    return `Another cluster is called ${name}.`;
  update(id, { name, isNamed: true });
  outdate(id);
  noteRoster();
  return undefined;
}

/** Notes what the address says about its cluster, for when another is shown. Stand-ins would not outlast hiding. */
export function keepAssumptions(options: ViewOptions): void {
  const cluster = options.cluster === ALL_CLUSTERS ? undefined : clusterMeant(options.cluster);
  if (!cluster) return;
  const own = assumptionsIn(options.hideNames ? { ...options, scope: cluster.options.scope } : options);
  if (JSON.stringify(own) === JSON.stringify(cluster.options)) return;
  update(cluster.id, { options: own });
  noteRoster();
}
