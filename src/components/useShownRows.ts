import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { pageOf, useRevision } from '../state/answers';
import type { TableHandle } from '../worker/protocol';

/** The ids of the rows that a filter leaves, on all pages. None until they are known: never those of another filter. */
export function useShownRows(table: TableHandle | undefined, filter: string | undefined): string[] | undefined {
  const revision = useRevision();
  const view = JSON.stringify([table?.question, filter]);
  const { data } = useQuery({
    queryKey: [revision, 'shownRows', view, table?.serial],
    placeholderData: keepPreviousData,
    queryFn: async () => ({
      view,
      ids: table && (await pageOf(table, { filter, all: true })).rows.map(({ id }) => id),
    }),
    enabled: Boolean(table),
  });
  return data?.view === view ? data.ids : undefined;
}
