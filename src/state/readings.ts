import { proxy } from 'comlink';
import type { Progress } from '../model/snapshot';
import { clusterMeant, type Reading, update } from './store';

const readingsOf = (id: string): Reading[] => clusterMeant(id)?.readings ?? [];

function withNews(reading: Reading, news: Progress): Reading {
  const at = reading.progress.findIndex(({ item }) => item === news.item);
  return { ...reading, progress: at < 0 ? [...reading.progress, news] : reading.progress.with(at, news) };
}

/** Shows that a part of a cluster is being read. It cancels what it replaces, which for the cluster itself is everything. */
export function beginReading(id: string, part: Reading['part'], cancel: () => void) {
  const isReplaced = (each: Reading) => part === 'current' || each.part === part;
  for (const each of readingsOf(id).filter(isReplaced)) each.cancel();
  update(id, { readings: [...readingsOf(id).filter((each) => !isReplaced(each)), { part, progress: [], cancel }] });
  const isOwn = (each: Reading) => each.cancel === cancel;
  return {
    onProgress: proxy((news: Progress) =>
      update(id, { readings: readingsOf(id).map((each) => (isOwn(each) ? withNews(each, news) : each)) }),
    ),
    end: () => update(id, { readings: readingsOf(id).filter((each) => !isOwn(each)) }),
  };
}
