import type { UseQueryResult } from '@tanstack/react-query';
import { useEffect, useState } from 'react';

/** The answer to the question before stays this long, so that a quick one does not flicker. */
export const EARLIER_STAYS_MS = 400;

/** Whether nothing is at hand for this very question yet. */
export const isAwaited = ({ isFetching, isPending, isPlaceholderData }: UseQueryResult): boolean =>
  isFetching && (isPending || isPlaceholderData);

/** Whether an answer has been awaited for longer than the one before may stay. */
export function useIsLate(query: UseQueryResult): boolean {
  const isWaiting = isAwaited(query);
  const [isLate, setLate] = useState(false);
  useEffect(() => {
    const timer = isWaiting ? setTimeout(() => setLate(true), EARLIER_STAYS_MS) : undefined;
    return () => {
      clearTimeout(timer);
      setLate(false);
    };
  }, [isWaiting]);
  return isWaiting && isLate;
}
