import { fromEvent } from 'file-selector';
import { useEffect, useEffectEvent, useState } from 'react';
import { attach, filesOf, load, uploadsOf } from '../../state/loading';
import { useView } from '../../state/view';

/** Files dropped anywhere replace the cluster; on the Changes screen they go on top of it. Tells whether a drag is on. */
export function useFileDrop(): boolean {
  const { path, go, options } = useView();
  const [isDragging, setDragging] = useState(false);
  const onDrop = useEffectEvent(async (event: DragEvent) => {
    const uploads = uploadsOf((await fromEvent(event)).filter((each) => each instanceof File));
    if (!uploads.length) return;
    if (path === '/changes') await attach('manifests', uploads);
    else if ((await load(filesOf(uploads))) && path === '/sources') go({ path: '/' }, { hideNames: options.hideNames });
  });
  useEffect(() => {
    const onDrag = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      setDragging(event.type === 'dragover' || (event.type === 'dragleave' && event.relatedTarget !== null));
      if (event.type === 'drop') void onDrop(event);
    };
    const listening = new AbortController();
    for (const type of ['dragover', 'dragleave', 'drop'] as const)
      addEventListener(type, onDrag, { signal: listening.signal });
    return () => listening.abort();
  }, []);
  return isDragging;
}
