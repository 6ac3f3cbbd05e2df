import { useEffect, useState } from 'react';

const PATIENCE_MS = 400;

/** Whether a wait has gone on for so long that something else in its place would not merely flicker. */
export function useIsLate(isWaiting: boolean): boolean {
  const [isLate, setLate] = useState(false);
  useEffect(() => {
    const timer = isWaiting ? setTimeout(() => setLate(true), PATIENCE_MS) : undefined;
    return () => {
      clearTimeout(timer);
      setLate(false);
    };
  }, [isWaiting]);
  return isWaiting && isLate;
}
