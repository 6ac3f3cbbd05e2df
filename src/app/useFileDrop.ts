import { fromEvent } from 'file-selector';
import { useEffect, useEffectEvent, useState } from 'react';
import { ALL_CLUSTERS } from '../model/clusters';
import { areIamFiles, openDropped, openDroppedConfig, splitOwnFiles } from '../state/adding';
import { splitLogs } from '../state/auditFiles';
import { addIam, loadError, openAudit, setOwnFile, tryFiles, uploadsOf } from '../state/loading';
import { clusterInAddress } from '../state/store';
import { useView } from '../state/view';
import type { Upload } from '../worker/protocol';

/** Dropped files replace or complete the cluster; on Changes they go on top of it, and logs and IAM files beside it. Tells whether a drag is on. */
export function useFileDrop(): boolean {
  const { path, params, goOn, options } = useView();
  const [isDragging, setDragging] = useState(false);
  const openCluster = async (uploads: Upload[]) => {
    if (await openDroppedConfig(uploads)) return;
    if (await areIamFiles(uploads)) await addIam(uploads);
    else if (path === '/changes' || path === '/deployer') await tryFiles(uploads, options);
    else if (!(await openDropped(uploads)) || clusterInAddress() === ALL_CLUSTERS) return;
    else if (path === '/sources') goOn({ path: '/' }, {});
    // What was said of the earlier files does not hold for these.
    else if (clusterInAddress() === options.cluster && (options.scope || options.without?.length))
      goOn({ path, params }, { ...options, scope: undefined, without: [] });
  };
  const onDrop = useEffectEvent(async (event: DragEvent) => {
    const { logs, others: rest } = await splitLogs(
      uploadsOf((await fromEvent(event)).filter((each) => each instanceof File)),
    );
    const { own, others } = await splitOwnFiles(rest);
    // Beside a log, a folder's other files are its empty rotations and the like, unless they hold a cluster.
    const isOnlyLogs = logs.length > 0 && others.every(({ found, name }) => found && !/\.(json|ya?ml)$/.test(name));
    if (others.length && !isOnlyLogs) await openCluster(others);
    for (const [part, file] of others.length && loadError() ? [] : own) await setOwnFile(part, file);
    if (!logs.length || (!isOnlyLogs && loadError())) return;
    const isOpen = await openAudit(logs);
    if (isOpen && isOnlyLogs && !['/usage', '/changes', '/plan', '/review', '/offboard'].includes(path))
      goOn({ path: '/usage' });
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
