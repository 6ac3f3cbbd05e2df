import { keepPreviousData, QueryClient, useQuery } from '@tanstack/react-query';
import type { QuestionName } from '../answers/questions';
import type { ViewOptions } from '../model/assumptions';
import type { Params, TablePage, TableView } from '../model/view';
import type { Reply, TableHandle } from '../worker/protocol';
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
      placeholderData: keepPreviousData,
    },
  },
});

export function session() {
  const { loaded } = useStore.getState();
  if (!loaded) throw new Error('No cluster is loaded.');
  return loaded.session;
}

export const ask = <Q extends QuestionName>(name: Q, params: Params, options: ViewOptions) =>
  session().ask({ name, params, options }) as Promise<Reply<Q>>;

export function useAnswer<Q extends QuestionName>(name: Q, params: Params = {}, enabled = true) {
  const { options } = useView();
  const revision = useStore((state) => state.revision);
  return useQuery({ queryKey: [revision, name, params, options], queryFn: () => ask(name, params, options), enabled });
}

export const pageOf = (handle: TableHandle, view: TableView): Promise<TablePage> => session().page(handle, view);

export function useTablePage(handle: TableHandle, view: TableView) {
  const revision = useStore((state) => state.revision);
  return useQuery({ queryKey: [revision, handle, view], queryFn: () => pageOf(handle, view) });
}
