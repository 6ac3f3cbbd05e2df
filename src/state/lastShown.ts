import type { Summary } from '../worker/protocol';
import { type Announcement, clusterMeant, FIRST, type Loaded, update } from './store';
import { tabItem } from './tabStorage';

const lastShown = tabItem<Summary>(`grantmap.shown.${location.pathname}`);
const beforeReload = lastShown.get();

export async function noteShown({ session }: Loaded): Promise<void> {
  lastShown.set(await session.summary());
}

function difference(before: Summary, now: Summary | undefined): Announcement | undefined {
  if (!now) return { about: 'lost', name: before.name };
  const isOtherServer = before.clusterId && now.clusterId && before.clusterId !== now.clusterId;
  if (before.name !== now.name || isOtherServer) return { about: 'switched', name: before.name };
  return before.attached.some((part) => !now.attached.includes(part)) ? { about: 'comparison-lost' } : undefined;
}

/** Says so if the page came back with anything but what the tab showed before, whatever the cause. */
export async function announceDifference(): Promise<void> {
  const { loaded, keeping, readings, announcement } = clusterMeant(FIRST) ?? {};
  // The user has opened something already.
  if (keeping || readings?.length) return;
  const now = await loaded?.session.summary();
  update(FIRST, { announcement: (beforeReload && difference(beforeReload, now)) ?? announcement });
}
