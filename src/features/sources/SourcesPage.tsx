import { FilePlus, Files, FolderOpen } from 'lucide-react';
import { type SubmitEvent, useState } from 'react';
import { Answered } from '../../components/Answered';
import { ClusterList } from '../../components/ClusterList';
import { DataTable } from '../../components/DataTable';
import { ExportCommands } from '../../components/ExportCommands';
import { ScopePanel } from '../../components/Scope';
import { addFiles, holdsFiles, openFiles } from '../../state/adding';
import { useAnswer } from '../../state/answers';
import { load, readCluster, uploadsOf } from '../../state/loading';
import { isDemo, setDefaultNamespace, useStore } from '../../state/store';
import { useCluster, useView } from '../../state/view';
import { Button, Field, FileButton } from '../../ui/controls';
import { Page, Panel } from '../../ui/page';
import { GapsTable } from './GapsTable';
import { PlatformPanel } from './PlatformPanel';

const KEEPING = { pending: 'Storing what is open for a reload…', kept: 'A reload keeps what is open.', failed: '' };

function useOpen() {
  const { goOn } = useView();
  return async (opening: Promise<boolean>) => {
    if (await opening) goOn({ path: useStore.getState().setApart ? '/clusters' : '/' }, {});
  };
}

function OpenFiles() {
  const open = useOpen();
  const canAdd = useCluster(({ loaded }) => holdsFiles(loaded));
  const keeping = useCluster((cluster) => cluster.keeping);
  const defaultNamespace = useStore((state) => state.defaultNamespace);
  const isAlone = useStore(({ clusters }) => clusters.length === 1 || isDemo(clusters));
  const [pasted, setPasted] = useState('');
  const onFiles = (files: File[]) => open(openFiles(uploadsOf(files)));
  return (
    <Panel title="Open files">
      <div className="dropzone empty">
        <p>Drop JSON, YAML, archives or folders anywhere. They never leave this browser.</p>
        <div className="row">
          <FileButton icon={Files} primary onFiles={onFiles}>
            Choose files
          </FileButton>
          <FileButton icon={FolderOpen} folder onFiles={onFiles}>
            Choose a folder
          </FileButton>
          {canAdd && (
            <FileButton icon={FilePlus} onFiles={(files) => addFiles(uploadsOf(files))}>
              Add to what is open
            </FileButton>
          )}
        </div>
      </div>
      <textarea
        className="mono"
        rows={2}
        aria-label="Paste JSON or YAML"
        placeholder="…or paste JSON or YAML"
        value={pasted}
        onChange={({ target }) => setPasted(target.value)}
      />
      <div className="form">
        <Field
          label="Default namespace"
          value={defaultNamespace}
          onChange={({ target }) => setDefaultNamespace(target.value.trim())}
        />
        <Button
          disabled={!pasted.trim()}
          onClick={() => open(openFiles([{ name: 'Pasted text', content: new Blob([pasted]) }]))}
        >
          Open pasted text
        </Button>
        {isAlone && <Button onClick={() => open(load({ type: 'demo' }))}>Open the demo</Button>}
      </div>
      {keeping && <small>{KEEPING[keeping]}</small>}
    </Panel>
  );
}

function LiveCluster() {
  const { goOn, options } = useView();
  const reachable = useCluster((cluster) => cluster.reachable);
  const wasDemo = useCluster(({ loaded }) => loaded?.origin.type === 'demo');
  if (!reachable) return null;
  const earlier = reachable.typed ?? [];
  // While names are hidden, the field leaves out the earlier ones, and adds to them.
  const [shown, unshown] = options.hideNames ? [[], earlier] : [earlier, []];
  const submit = async (event: SubmitEvent<HTMLFormElement>) => {
    event.preventDefault();
    const typed = String(new FormData(event.currentTarget).get('namespaces')).match(/[^,\s]+/g) ?? [];
    if (await readCluster([...unshown, ...typed])) goOn({ path: '/' }, wasDemo ? {} : undefined);
  };
  return (
    <Panel title="Read the live cluster">
      <form key={shown.join()} className="form" onSubmit={submit} aria-label="Live cluster">
        <Field
          label="Namespaces to try, if you may not list them all"
          name="namespaces"
          placeholder="shop, payments"
          defaultValue={shown.join(', ')}
        />
        <div>
          <Button type="submit">Read the cluster</Button>
        </div>
      </form>
    </Panel>
  );
}

function WhatWasRead() {
  return (
    <Answered query={useAnswer('sources')}>
      {({ caption, table, notices }) => (
        <>
          <DataTable caption={caption} table={table} />
          {notices.size > 0 && <DataTable id="notices" title="Notices" caption={caption} table={notices} />}
        </>
      )}
    </Answered>
  );
}

export function SourcesPage() {
  const isLoaded = useCluster(({ loaded }) => Boolean(loaded)) ?? false;
  const headline = useAnswer('sources', {}, isLoaded).data?.headline;
  return (
    <Page
      title="Data sources"
      headline={headline}
      intro="Grantmap only reads, never fetches Secrets, and sends nothing anywhere."
    >
      {isLoaded && <GapsTable title="Gaps" />}
      <div className="columns halves">
        <OpenFiles />
        <ExportCommands />
      </div>
      {isLoaded && <ClusterList />}
      <LiveCluster />
      {isLoaded && <ScopePanel />}
      {isLoaded && <PlatformPanel />}
      {isLoaded && <WhatWasRead />}
    </Page>
  );
}
