import { X } from 'lucide-react';
import { describeRefused } from '../model/refusedNamespaces';
import { count, listed } from '../model/text';
import { openAlone } from '../state/adding';
import { type Announcement, shownCluster, update } from '../state/store';
import { useCluster, useView } from '../state/view';
import { Banner, Button } from '../ui/controls';

function describe(announcement: Announcement, hideNames?: boolean): string {
  switch (announcement.about) {
    case 'lost':
      return `What this tab showed before the reload${hideNames ? '' : `, ${announcement.name},`} could not be kept. Open it again.`;
    case 'switched':
      return `This is not the cluster that this tab showed before the reload${hideNames ? '' : `, which was ${announcement.name}`}.`;
    case 'comparison-lost':
      return 'The earlier snapshot or the what-if that was open before the reload could not be kept. Open it again on Changes.';
    case 'change-lost':
      return 'The page was reloaded while your last change was still being read or stored. It shows what was open before that, so make the change again.';
    case 'added': {
      const names = announcement.uploads.map(({ name }) => name);
      return `Added ${hideNames ? count(names.length, 'file') : listed(names)} to what is open, which lacked those kinds of objects.`;
    }
  }
}

/** What became of the things that the user opened or typed. These names do not pass through the worker's hiding. */
export function MemoryBanners() {
  const { hideNames } = useView().options;
  const announcement = useCluster((cluster) => cluster.announcement);
  const keeping = useCluster((cluster) => cluster.keeping);
  const refused = useCluster(({ loaded }) => loaded?.refused);
  return (
    <>
      {announcement && (
        <Banner tone={announcement.about === 'added' ? 'info' : 'warn'} text={describe(announcement, hideNames)}>
          {announcement.about === 'added' && <Button onClick={openAlone}>Open alone instead</Button>}
          <Button
            icon={X}
            label="Dismiss"
            quiet
            onClick={() => update(shownCluster().id, { announcement: undefined })}
          />
        </Banner>
      )}
      {keeping === 'failed' && (
        <Banner tone="warn" text="This browser’s storage is full or off, so a reload will not keep what you opened.">
          <Button icon={X} label="Dismiss" quiet onClick={() => update(shownCluster().id, { keeping: undefined })} />
        </Banner>
      )}
      {refused && refused.length > 0 && <Banner tone="warn" text={describeRefused(refused, hideNames)} />}
    </>
  );
}
