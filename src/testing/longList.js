import { list, namespace } from './objects.js';

/** An export that is long enough for a second thread, and yet quick to answer about: 3,000 namespaces in 60 MB. */
export function longList() {
  const padding = 'x'.repeat(20_000);
  const padded = ({ metadata, ...rest }) => ({ ...rest, metadata: { ...metadata, uid: metadata.name }, padding });
  return JSON.stringify(list(Array.from({ length: 3000 }, (_, at) => padded(namespace(`team-${at}`)))));
}
