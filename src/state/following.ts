import type { Query, QueryFunctionContext } from '@tanstack/react-query';
import { useSyncExternalStore } from 'react';
import type { Fields } from '../worker/protocol';
import { queryClient } from './queryClient';
import { clusterMeant, nextRevision, update } from './store';

/** How an answer on the screen stands to a live cluster. */
export interface Following {
  /** The reply that it shows, and the ticket that this came by. */
  held?: { ticket: number; reply: Fields; startedAt: number };
  /** The time of the first change that it does not show. */
  behindSince?: number;
  /** The time of the first change since it was last asked. */
  missedSince?: number;
}

const followings = new WeakMap<Query, Following>();
const cache = queryClient.getQueryCache();

const askAgain = ({ queryKey }: Query) =>
  queryClient.invalidateQueries({ queryKey, exact: true }, { cancelRefetch: false });

/** Runs an answer's query, and runs it again if the cluster has changed in the meantime. */
export async function following<T>(
  { queryKey, signal }: QueryFunctionContext,
  ask: (state: Following) => Promise<T>,
): Promise<T> {
  const query = cache.find({ queryKey, exact: true }) as Query;
  const state = followings.get(query) ?? {};
  followings.set(query, state);
  state.missedSince = undefined;
  try {
    return await ask(state);
  } finally {
    const { missedSince, held } = state;
    if (!signal.aborted) state.behindSince = missedSince && Math.max(missedSince, held?.startedAt ?? 0);
    if (missedSince) setTimeout(() => askAgain(query));
  }
}

/** A live cluster has changed. The answers on the screen stay there, and each is asked for again by itself. */
export function followChange(id: string): void {
  update(id, { liveRevision: nextRevision() });
  const revision = clusterMeant(id)?.revision;
  for (const query of cache.findAll({ queryKey: [revision] })) {
    const state = followings.get(query);
    if (!query.getObserversCount()) cache.remove(query);
    else if (state) {
      state.missedSince ??= Date.now();
      state.behindSince ??= state.missedSince;
      void askAgain(query);
    }
  }
}

/** An answer that takes no longer than this to follow a change passes for current. */
const GRACE_MS = 1000;

function behindSince(): number | undefined {
  const times = cache.findAll({ type: 'active' }).flatMap((query) => followings.get(query)?.behindSince ?? []);
  const earliest = Math.min(...times);
  return earliest < Date.now() - GRACE_MS ? earliest : undefined;
}

function poll(onChange: () => void) {
  const timer = setInterval(onChange, GRACE_MS / 4);
  return () => clearInterval(timer);
}

/** Since when some answer on the screen has not followed the cluster. */
export const useBehindSince = (): number | undefined => useSyncExternalStore(poll, behindSince);
