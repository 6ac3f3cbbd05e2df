import { QueryClient, type QueryMeta, useQuery } from '@tanstack/react-query';
import type { Remote } from 'comlink';
import type { ViewOptions } from '../model/assumptions';
import type { Subgraph } from '../model/graph';
import type { Link, Params, TablePage, TableState } from '../model/view';
import type { Question, QuestionName, Reply, TableHandle } from '../worker/protocol';
import type { Session } from '../worker/session';
import { hidingKey } from './hidingKey';
import { useStore } from './store';
import { useView } from './view';

export const queryClient = new QueryClient({
  // Answers come from the worker, so going offline must not pause them.
  defaultOptions: {
    queries: {
      staleTime: Number.POSITIVE_INFINITY,
      gcTime: 30_000,
      retry: false,
      networkMode: 'always',
    },
    mutations: { networkMode: 'always', gcTime: Number.POSITIVE_INFINITY },
  },
});

export function session() {
  const { loaded } = useStore.getState();
  if (!loaded) throw new Error('No cluster is loaded.');
  return loaded.session;
}

/** The session, ready for these options. The key for hidden names is made only once it is needed. */
export async function withSession<T>(options: ViewOptions, use: (ready: Remote<Session>) => Promise<T>): Promise<T> {
  const key = options.hideNames && (await hidingKey());
  const ready = session();
  if (key) await ready.setHidingKey(key);
  return use(ready);
}

let lastTicket = 0;

export const ask = <Q extends QuestionName>(name: Q, params: Params, options: ViewOptions, signal?: AbortSignal) =>
  withSession(options, (ready) => {
    const ticket = ++lastTicket;
    signal?.addEventListener('abort', () => ready.withdraw(ticket));
    return ready.ask({ name, params, options }, ticket);
  }) as Promise<Reply<Q>>;

export const hiddenView = (link: Link, options: ViewOptions) =>
  withSession(options, (ready) => ready.hiddenView(link, options));

export const useHiddenView = (link: Link, options: ViewOptions) =>
  useQuery({
    queryKey: ['hiddenView', link, options],
    queryFn: () => hiddenView(link, options),
    enabled: Boolean(options.hideNames),
  });

export const revealedView = (link: Link, options: ViewOptions) =>
  withSession(options, (ready) => ready.revealedView(link, options));

/** The last answer stays on screen while the next is computed, unless it shows names that are now hidden. */
const keepingEarlier = ({ hideNames = false }: ViewOptions) => ({
  meta: { hideNames },
  placeholderData: <T>(earlier: T | undefined, query?: { meta?: QueryMeta }) =>
    hideNames && !query?.meta?.hideNames ? undefined : earlier,
});

export function useAnswer<Q extends QuestionName>(name: Q, params: Params = {}, enabled = true) {
  const { options } = useView();
  const revision = useStore((state) => state.revision);
  return useQuery({
    queryKey: [revision, name, params, options],
    queryFn: ({ signal }) => ask(name, params, options, signal),
    ...keepingEarlier(options),
    enabled,
  });
}

export const pageOf = (handle: TableHandle, view: TableState): Promise<TablePage> =>
  withSession(handle.question.options, (ready) => ready.page(handle, view));

export function useTablePage(handle: TableHandle, view: TableState) {
  const revision = useStore((state) => state.revision);
  return useQuery({
    queryKey: [revision, handle, view],
    queryFn: () => pageOf(handle, view),
    ...keepingEarlier(handle.question.options),
  });
}

/** The routes of a selection that a graph only counts. */
export function useTrace(question: Question, id: string | undefined): Subgraph | undefined {
  const revision = useStore((state) => state.revision);
  return useQuery({
    queryKey: [revision, question, 'trace', id],
    queryFn: () => withSession(question.options, (ready) => ready.trace(question, id ?? '')),
    enabled: Boolean(id),
  }).data;
}
