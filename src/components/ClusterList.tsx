import { useQuery } from '@tanstack/react-query';
import { Files, FolderOpen, X } from 'lucide-react';
import { useState } from 'react';
import { ALL_CLUSTERS } from '../model/clusters';
import { CONTEXTS_PATH } from '../model/launch';
import { escapeControls } from '../model/text';
import { openFiles } from '../state/adding';
import { addClusters, closeClusters, rename } from '../state/clusters';
import { openBeside, uploadsOf } from '../state/loading';
import { share } from '../state/sharing';
import { clusterMeant, isDemo, useStore } from '../state/store';
import { showCluster, showLastCluster, useView } from '../state/view';
import { Banner, Button, choicesOf, Field, FileButton, Select } from '../ui/controls';
import { Panel } from '../ui/page';
import { useClusterChoices } from './clusterChoices';

/** What a cluster was read from, which tells it apart whatever it is called. */
function SourceOf({ id }: { id: string }) {
  const { hideNames } = useView().options;
  const loaded = useStore(({ clusters }) => clusterMeant(id, clusters)?.loaded);
  return loaded && !hideNames ? `From ${escapeControls(loaded.sourceName)}` : 'Its sources';
}

function Names() {
  const { options, href } = useView();
  const [problem, setProblem] = useState<string>();
  const isOfDemo = useStore(({ clusters }) => isDemo(clusters));
  function close(id: string): void {
    const isShown = options.cluster !== ALL_CLUSTERS && clusterMeant(options.cluster)?.id === id;
    closeClusters([id]);
    if (useStore.getState().clusters.length === 1) showLastCluster();
    else if (isShown) showCluster(ALL_CLUSTERS);
  }
  function name(id: string, field: HTMLInputElement, present: string): void {
    const refusal = field.value === present ? undefined : rename(id, field.value);
    if (refusal) field.value = present;
    setProblem(refusal);
  }
  return (
    <>
      <ul className="cluster-names">
        {useClusterChoices().map(({ id, name: present, state }, index) => (
          <li key={`${id} ${options.hideNames}`} className="row">
            <Field
              label={`Name of cluster ${index + 1}`}
              defaultValue={present}
              disabled={options.hideNames}
              maxLength={60}
              onBlur={({ target }) => name(id, target, present)}
              onKeyDown={({ key, currentTarget }) => key === 'Enter' && currentTarget.blur()}
            />
            {!isOfDemo && (
              <Button icon={X} label={`Close ${escapeControls(present)}`} quiet onClick={() => close(id)} />
            )}
            <a href={href({ path: '/sources', cluster: id })}>{state ?? <SourceOf id={id} />}</a>
          </li>
        ))}
      </ul>
      {problem && <Banner tone="bad" text={problem} />}
    </>
  );
}

/** Listing the contexts contacts none of them. */
function Contexts() {
  const clusters = useStore((state) => state.clusters);
  const [chosen, setChosen] = useState('');
  const { data: contexts = [] } = useQuery({
    queryKey: ['contexts'],
    queryFn: async (): Promise<string[]> => (await fetch(`.${CONTEXTS_PATH}`, { cache: 'no-store' })).json(),
  });
  const others = contexts.filter(
    (name) => !clusters.some(({ context, reachable }) => name === (context ?? reachable?.name)),
  );
  if (!others.length) return null;
  const context = others.includes(chosen) ? chosen : '';
  const add = () =>
    share(async () => {
      addClusters([{ context }]);
      showCluster(ALL_CLUSTERS, '/clusters');
    });
  return (
    <>
      <Select
        label="Context in your kubeconfig"
        choices={[{ id: '', name: 'Choose a context' }, ...choicesOf(others)]}
        value={context}
        onChange={setChosen}
      />
      <Button disabled={!context} onClick={add}>
        Read this context
      </Button>
    </>
  );
}

/** Adds, names and closes clusters. */
export function ClusterList() {
  const { options } = useView();
  const areSeveral = useStore(({ clusters }) => clusters.length > 1);
  const offersContexts = useStore((state) => state.offersContexts);
  async function onFiles(files: File[]): Promise<void> {
    const isOpen = await (isDemo() ? openFiles : openBeside)(uploadsOf(files));
    if (isOpen && useStore.getState().clusters.length > 1) showCluster(ALL_CLUSTERS, '/clusters');
  }
  return (
    <Panel title={areSeveral ? 'Open clusters' : 'Compare with another cluster'}>
      {areSeveral && <Names />}
      <div className="form">
        <FileButton icon={Files} onFiles={onFiles}>
          Add a cluster from files
        </FileButton>
        <FileButton icon={FolderOpen} folder onFiles={onFiles}>
          Add a cluster from a folder
        </FileButton>
        {offersContexts && !options.hideNames && <Contexts />}
      </div>
    </Panel>
  );
}
