import { dequal } from 'dequal/lite';
import type { Pod } from '../../model/objects';

let previous: Pod | undefined;

function share<T extends object>(parts: T | undefined, earlier: T | undefined): void {
  if (!parts || !earlier) return;
  for (const key in parts)
    if (typeof parts[key] === 'object' && dequal(parts[key], earlier[key])) parts[key] = earlier[key];
}

/** Replicas come one after another. Holding their equal parts once saves memory, and lets the engine judge them once. */
export function shareWithReplica(pod: Pod): void {
  if (previous && pod.metadata.ownerReferences?.[0]?.name === previous.metadata.ownerReferences?.[0]?.name) {
    share(pod.metadata, previous.metadata);
    share(pod.spec, previous.spec);
  }
  previous = pod;
}
