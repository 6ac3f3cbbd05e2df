import { type QueryMeta, type UseQueryResult, useQuery } from '@tanstack/react-query';
import type { Remote } from 'comlink';
import type { ViewOptions } from '../model/assumptions';
import { ALL_CLUSTERS, hiddenClusterName } from '../model/clusters';
import { hasFirstResult } from '../model/firstResults';
import type { Subgraph } from '../model/graph';
import type { Link, Params, TablePage, TableState } from '../model/view';
import type { Fields, Question, QuestionName, Reply, TableHandle } from '../worker/protocol';
import type { Session } from '../worker/session';
import { useSayIfFirst } from './firstResults';
import { type Following, following } from './following';
import { hidingKey } from './hidingKey';
import { hub } from './hub';
import { queryClient } from './queryClient';
import { clusterInAddress, clusterMeant, useStore } from './store';
import { useCluster, useView } from './view';
import { EARLIER_STAYS_MS, isAwaited } from './waiting';

export function session(id = clusterInAddress()) {
  const loaded = clusterMeant(id)?.loaded;
  if (!loaded) throw new Error('No cluster is loaded.');
  return loaded.session;
}

/** The session of the options' cluster, ready for them. The key for hidden names is made only once it is needed. */
export async function withSession<T>(options: ViewOptions, use: (ready: Remote<Session>) => Promise<T>): Promise<T> {
  const key = options.hideNames && (await hidingKey());
  const ready = session(options.cluster ?? '');
  if (key) await ready.setHidingKey(key);
  return use(ready);
}

/** What the page calls a cluster. With one cluster open, that is up to its source. */
export function shownName({ cluster: id, hideNames }: ViewOptions, clusters = useStore.getState().clusters) {
  const cluster = clusterMeant(id, clusters);
  if (!cluster || clusters.length < 2) return undefined;
  return hideNames ? hiddenClusterName(clusters.indexOf(cluster)) : cluster.name;
}

let lastTicket = 0;

function ticketFor(ready: Remote<Session>, signal?: AbortSignal): number {
  const ticket = ++lastTicket;
  signal?.addEventListener('abort', () => ready.withdraw(ticket));
  return ticket;
}

const questionOf = (name: QuestionName, params: Params, options: ViewOptions): Question => ({
  name,
  params,
  options: { ...options, clusterName: shownName(options) },
});

/** With `state`, an answer that is on the screen already gets only the fields that have changed. */
export const ask = <Q extends QuestionName>(
  name: Q,
  params: Params,
  options: ViewOptions,
  signal?: AbortSignal,
  state: Following = {},
) =>
  withSession(options, async (ready) => {
    const [ticket, { held }, question] = [ticketFor(ready, signal), state, questionOf(name, params, options)];
    const { fields, same, startedAt } = held
      ? await ready.askAgain(question, ticket, held.ticket)
      : { fields: (await ready.ask(question, ticket)) as Fields, same: [], startedAt: 0 };
    const reply = { ...fields, ...Object.fromEntries(same.map((field) => [field, held?.reply[field]])) };
    state.held = { ticket, reply, startedAt };
    if (held) void queryClient.invalidateQueries({ predicate: ({ meta }) => meta?.traces === name });
    return reply as unknown;
  }) as Promise<Reply<Q>>;

/** Stand-ins are the same in every cluster, so another serves where the one of the address is not loaded. */
const ofLoaded = (options: ViewOptions): ViewOptions =>
  clusterMeant(options.cluster)?.loaded ? options : { ...options, cluster: ALL_CLUSTERS };

export async function hiddenView(link: Link, options: ViewOptions) {
  const view = await withSession(ofLoaded(options), (ready) => ready.hiddenView(link, options));
  // A name that was typed in place of the id.
  const cluster = options.cluster && options.cluster !== ALL_CLUSTERS && clusterMeant(options.cluster)?.id;
  return cluster ? { ...view, options: { ...view.options, cluster } } : view;
}

export const useHiddenView = (link: Link, options: ViewOptions) =>
  useQuery({
    // A worker that is replaced meanwhile never answers.
    queryKey: ['hiddenView', useCluster(({ loaded }) => loaded?.key), link, options],
    queryFn: () => hiddenView(link, options),
    enabled: useStore(({ clusters }) => clusters.some(({ loaded }) => loaded)) && Boolean(options.hideNames),
  });

/** Only the worker that gave a stand-in out knows its name. */
export async function revealedView(link: Link, options: ViewOptions) {
  let view = { link, options };
  for (const { id, loaded } of useStore.getState().clusters)
    if (loaded)
      view = await withSession({ ...options, cluster: id }, (ready) => ready.revealedView(view.link, view.options));
  return view;
}

/** The last answer stays on screen while the next is computed, unless it is another cluster's or shows hidden names. */
export function keepingEarlier({ hideNames = false, cluster }: ViewOptions) {
  const about = cluster === ALL_CLUSTERS ? cluster : clusterMeant(cluster)?.loaded?.key;
  return {
    meta: { hideNames, about },
    placeholderData: <T>(earlier: T | undefined, query?: { meta?: QueryMeta }) =>
      (hideNames && !query?.meta?.hideNames) || about !== query?.meta?.about ? undefined : earlier,
  };
}

export const useRevision = (): number | undefined => useCluster(({ revision }) => revision);

/** Asks for a first result while the whole answer is awaited. Where that fails, the whole says why, or knows better. */
function useFirstResult<Q extends QuestionName>(name: Q, params: Params, options: ViewOptions, whole: UseQueryResult) {
  const isWanted = hasFirstResult(name, params) && isAwaited(whole);
  const { data } = useQuery({
    queryKey: [useRevision(), 'first', isWanted && [name, params, options]],
    async queryFn({ signal }) {
      if (whole.isPlaceholderData) await new Promise((wake) => setTimeout(wake, EARLIER_STAYS_MS));
      signal.throwIfAborted();
      const question: Question = { ...questionOf(name, params, options), isFirst: true };
      return (await withSession(options, (ready) => ready.askFirst(question, ticketFor(ready, signal)))) ?? null;
    },
    enabled: isWanted,
  });
  return (data ?? undefined) as Reply<Q> | undefined;
}

export function useAnswer<Q extends QuestionName>(name: Q, params: Params = {}, enabled = true) {
  const { options } = useView();
  const isLoaded = useCluster(({ loaded }) => Boolean(loaded)) ?? false;
  const whole = useQuery({
    queryKey: [useRevision(), name, params, options],
    queryFn: (query) => following(query, (state) => ask(name, params, options, query.signal, state)),
    ...keepingEarlier(options),
    enabled: enabled && isLoaded,
  });
  const first = useFirstResult(name, params, options, whole);
  useSayIfFirst(first);
  return first ? ({ ...whole, data: first, isPlaceholderData: true } as typeof whole) : whole;
}

/** The answer to a quick question, for as long as a slow one is awaited. */
export function useMeanwhile<Q extends QuestionName>(slow: UseQueryResult, name: Q, params: Params = {}) {
  const { data, isPlaceholderData } = useAnswer(name, params, isAwaited(slow));
  return isAwaited(slow) && !isPlaceholderData ? data : undefined;
}

/** For a question that builds on another, and would only hold that up. */
export const isWhole = ({ data }: { data?: object }): boolean => Boolean(data && !('excerpt' in data));

export async function pageOf(handle: TableHandle, view: TableState): Promise<TablePage> {
  const { question, field, edition } = handle;
  if (edition) return (await hub()).page(handle, view);
  return withSession(question.options, (ready) => ready.page(question as Question, field, view));
}

export function useTablePage(handle: TableHandle, view: TableState) {
  const revision = useRevision();
  const query = useQuery({
    queryKey: [handle.edition ? undefined : revision, handle, view],
    queryFn: () => pageOf(handle, view),
    ...keepingEarlier(handle.question.options),
  });
  // The first rows stay until those of the whole answer have come.
  useSayIfFirst(query.data);
  return query;
}

/** The routes of a selection that a graph only counts. */
export function useTrace(question: TableHandle['question'], id: string | undefined): Subgraph | undefined {
  const revision = useRevision();
  return useQuery({
    queryKey: [revision, question, 'trace', id],
    queryFn: () => withSession(question.options, (ready) => ready.trace(question as Question, id ?? '')),
    enabled: Boolean(id),
    meta: { traces: question.name },
  }).data;
}
