import { useBehindSince } from '../state/following';

/** In a large live cluster, some answers take longer to work out than the cluster takes to change. */
export function Behind() {
  const since = useBehindSince();
  if (!since) return null;
  return (
    <p className="behind">
      Updating. Part of this page does not yet show the changes since {new Date(since).toISOString().slice(11, 19)} UTC.
    </p>
  );
}
