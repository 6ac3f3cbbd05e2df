import { Copy, FilePlus, FolderOpen, Pin, X } from 'lucide-react';
import type { FormEvent } from 'react';
import { Answered } from '../../components/Answered';
import { AuditButton } from '../../components/AuditButton';
import { DataTable } from '../../components/DataTable';
import { FixPanel } from '../../components/FixPanel';
import { GraphPanel } from '../../components/GraphPanel';
import { HandedOut } from '../../components/HandedOut';
import { PolicyButton, useAccepting } from '../../components/policy';
import { typedIn } from '../../components/RequestFields';
import { ask, useAnswer } from '../../state/answers';
import { setBaseline, tryFiles, uploadsOf } from '../../state/loading';
import { copyText } from '../../state/sharing';
import { useCluster, useView } from '../../state/view';
import { isAwaited, useIsLate } from '../../state/waiting';
import { Empty } from '../../ui/content';
import { Button, FileButton, Loading } from '../../ui/controls';
import { Page, Panel } from '../../ui/page';
import { DeployerField } from '../deployer/DeployerField';
import { GapsTable } from '../sources/GapsTable';

const TABLES = {
  unknown: 'Changes that could not be checked',
  effects: 'Side effects',
  subjects: 'Subjects',
  roles: 'Roles',
  leftovers: 'Upgrade leftovers',
} as const;

const GRAPH_WORDS = { title: 'Every gain and loss, by binding', empty: 'No gained or lost permissions found' };

function WhoApplies() {
  const { go } = useView();
  const submit = (event: FormEvent<HTMLFormElement>) => {
    event.preventDefault();
    go({ path: '/deployer', params: typedIn(event.currentTarget) });
  };
  return (
    <form className="form single" onSubmit={submit} aria-label="Deployer">
      <DeployerField />
      <Button type="submit">Check its permissions</Button>
    </form>
  );
}

function Comparison() {
  const { params, options } = useView();
  const copyAll = () =>
    copyText(
      ask('changesMarkdown', {}, options).then(({ text }) => text),
      'Markdown',
    );
  const [accept, dialog] = useAccepting();
  const graph = useAnswer('changesGraph', { open: params.open });
  const actions = (
    <Button icon={Copy} primary onClick={copyAll}>
      Copy for a pull request
    </Button>
  );
  const query = useAnswer('changes');
  // On a large cluster, the checks take seconds longer than the gains and losses.
  if (useIsLate(query))
    return (
      <>
        <Loading text="Checking for new findings and side effects…" />
        {graph.data && !isAwaited(graph) && <GraphPanel answer={graph.data} {...GRAPH_WORDS} />}
      </>
    );
  return (
    <Answered query={query}>
      {(answer) => (
        <>
          {answer.hasManifests && <WhoApplies />}
          {answer.replayNote && <p className="intro">{answer.replayNote}</p>}
          {answer.risks.size > 0 && (
            <DataTable
              id="risks"
              title="New findings"
              isHeadline
              caption={answer.caption}
              table={answer.risks}
              actions={actions}
              onSelect={accept}
              above={<h2>{answer.verdict}</h2>}
            />
          )}
          {dialog}
          {answer.isUndecided && <GapsTable title="What could not be checked" />}
          {answer.replay.size > 0 && (
            <DataTable
              id="replay"
              title="Logged requests that would be refused"
              caption={answer.caption}
              table={answer.replay}
            />
          )}
          {answer.sensitive.size > 0 && (
            <DataTable
              id="sensitive"
              title="Sensitive changes"
              isHeadline={!answer.risks.size}
              caption={answer.caption}
              table={answer.sensitive}
              actions={!answer.risks.size && actions}
              above={!answer.risks.size && <h2>Sensitive changes</h2>}
            />
          )}
          <Answered query={graph}>
            {(drawn) => (
              <GraphPanel
                answer={drawn}
                {...GRAPH_WORDS}
                isHeadline={!answer.sensitive.size && !answer.risks.size}
                actions={!answer.sensitive.size && !answer.risks.size && actions}
              />
            )}
          </Answered>
          {(Object.keys(TABLES) as (keyof typeof TABLES)[]).map(
            (id) =>
              answer[id].size > 0 && (
                <DataTable key={id} id={id} title={TABLES[id]} caption={answer.caption} table={answer[id]} />
              ),
          )}
          {answer.hasEdits && (
            <Panel title="Make this change">
              <FixPanel aim={{}} />
            </Panel>
          )}
        </>
      )}
    </Answered>
  );
}

export function ChangesPage() {
  const clusterInfo = useAnswer('clusterInfo');
  const { options } = useView();
  const isLive = useCluster(({ live }) => Boolean(live));
  const actions = (
    <>
      {isLive && (
        <Button icon={Pin} onClick={() => setBaseline('current')}>
          Compare from now on
        </Button>
      )}
      {clusterInfo.data?.baseline && (
        <Button icon={X} onClick={() => setBaseline()}>
          Stop comparing
        </Button>
      )}
      <FileButton
        icon={FolderOpen}
        primary={clusterInfo.data && !clusterInfo.data.baseline && !clusterInfo.data.whatIf}
        onFiles={(files) => setBaseline(uploadsOf(files))}
      >
        Open an earlier snapshot
      </FileButton>
      <FileButton icon={FilePlus} onFiles={(files) => tryFiles(uploadsOf(files), options)}>
        Try manifests
      </FileButton>
      <PolicyButton />
      <AuditButton />
    </>
  );
  return (
    <Page title="Changes" intro="Who gains and who loses access.">
      <div className="row">{actions}</div>
      <Answered query={clusterInfo}>
        {({ baseline, whatIf }) =>
          baseline || whatIf ? (
            <Comparison />
          ) : (
            <div className="panel">
              <Empty title="Nothing to compare yet">
                <p>Open an earlier snapshot of this cluster to see what has changed since.</p>
                <p>
                  Or try a change: drop manifests on this page, or choose “What if it is removed?” on a binding, role or
                  subject. The cluster is never touched.
                </p>
              </Empty>
            </div>
          )
        }
      </Answered>
      <HandedOut isPanel />
    </Page>
  );
}
