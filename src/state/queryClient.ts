import { QueryClient } from '@tanstack/react-query';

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
