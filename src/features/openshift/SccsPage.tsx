import { Crosshair, X } from 'lucide-react';
import { useState } from 'react';
import { Answered } from '../../components/Answered';
import { DataTable } from '../../components/DataTable';
import { GraphPanel } from '../../components/GraphPanel';
import { SearchDialog } from '../../components/SearchDialog';
import { Term } from '../../components/Term';
import { refKey } from '../../model/ref';
import { useAnswer } from '../../state/answers';
import { useView } from '../../state/view';
import { Empty } from '../../ui/content';
import { Button, Segments } from '../../ui/controls';
import { Page } from '../../ui/page';

const TABS = [
  { id: 'grants', name: 'Who may use them' },
  { id: 'accounts', name: 'By service account' },
  { id: 'levels', name: 'Level of each SCC' },
];

function Grants() {
  const { params, go, path } = useView();
  const [isSearching, setSearching] = useState(false);
  const actions = (
    <>
      {params.focus && (
        <Button icon={X} onClick={() => go({ path })}>
          Show all
        </Button>
      )}
      <Button icon={Crosshair} onClick={() => setSearching(true)}>
        Focus…
      </Button>
    </>
  );
  return (
    <>
      <Answered query={useAnswer('sccGraph', { focus: params.focus, open: params.open })}>
        {(answer) => <GraphPanel answer={answer} isHeadline actions={actions} empty="No SCC is granted" />}
      </Answered>
      {isSearching && (
        <SearchDialog
          title="Focus on a namespace, account or SCC"
          kinds="Namespace,ServiceAccount,SecurityContextConstraints"
          onClose={() => setSearching(false)}
          onPick={(target) => go({ path, params: { focus: refKey(target) } })}
        />
      )}
    </>
  );
}

function Lists({ tab }: { tab: string }) {
  return (
    <Answered query={useAnswer(tab === 'levels' ? 'sccLevels' : 'sccs')}>
      {({ caption, table }) => (
        <DataTable
          caption={caption}
          isHeadline
          table={table}
          empty={tab === 'levels' ? 'No SCCs were read' : 'No service accounts were read'}
        />
      )}
    </Answered>
  );
}

export function SccsPage() {
  const { params, go, path, href } = useView();
  const { tab = 'grants' } = params;
  const clusterInfo = useAnswer('clusterInfo');
  const intro = (
    <>
      Which accounts may use which <Term of="SCC" />, through which <Term of="binding" />, and the{' '}
      <Term of="Pod Security" /> level that each SCC matches.
    </>
  );
  const tabs = clusterInfo.data?.hasSccs && (
    <Segments label="View" choices={TABS} value={tab} onChange={(id) => go({ path, params: { tab: id } })} />
  );
  return (
    <Page title="SCCs" intro={intro} tabs={tabs}>
      <Answered query={clusterInfo}>
        {({ hasSccs, source }) =>
          !hasSccs ? (
            <div className="panel">
              <Empty title={source.type === 'live' ? 'This cluster has no SCCs' : 'These files show no SCCs'}>
                <p>
                  Security context constraints exist only on OpenShift. Here, Pod Security labels alone decide what pods
                  may do.
                </p>
                <a className="button" href={href({ path: '/namespaces' })}>
                  See namespace levels
                </a>
              </Empty>
            </div>
          ) : tab === 'grants' ? (
            <Grants />
          ) : (
            <Lists key={tab} tab={tab} />
          )
        }
      </Answered>
    </Page>
  );
}
