import type { ComponentProps } from 'react';
import { Answered } from '../../components/Answered';
import { AuditButton } from '../../components/AuditButton';
import { DataTable } from '../../components/DataTable';
import { FixPanel } from '../../components/FixPanel';
import { Refusals } from '../../components/Refusals';
import { parseRefKey } from '../../model/ref';
import { escapeControls } from '../../model/text';
import { linkTo } from '../../model/view';
import { useAnswer } from '../../state/answers';
import { useView } from '../../state/view';
import { Empty } from '../../ui/content';
import { Segments } from '../../ui/controls';
import { Page, Panel } from '../../ui/page';

const Frame = (props: Omit<ComponentProps<typeof Page>, 'title'>) => (
  <Page title="Audit log" actions={<AuditButton />} {...props} />
);

const describeLog = (name: string, period: string | undefined) =>
  escapeControls(`Audit log: ${name}${period ? `, with requests ${period}` : ''}.`);

function Everyone({ log }: { log: string }) {
  const { params, go, path } = useView();
  const { as } = params;
  const query = useAnswer('usage', { as });
  const tab = params.tab === 'refused' || params.tab === 'callers' ? params.tab : 'rights';
  const tabs = query.data && (
    <Segments
      label="View"
      choices={query.data.tabs}
      value={tab}
      onChange={(id) => go({ path, params: { as, tab: id } })}
    />
  );
  return (
    <Frame intro={describeLog(log, query.data?.period)} tabs={tabs}>
      <Answered query={query}>
        {({ caption, titles, refused, callers, table, legend }) =>
          tab === 'refused' ? (
            <Refusals answer={{ refused, caption: { ...caption, title: titles.refused } }} isHeadline />
          ) : tab === 'callers' ? (
            <DataTable isHeadline id="callers" caption={{ ...caption, title: titles.callers }} table={callers} />
          ) : (
            <div className="unused-rights">
              <DataTable
                isHeadline
                caption={caption}
                table={table}
                legend={legend}
                above={
                  <small>Select a subject to see which of its rules it used, and to get a smaller role for it.</small>
                }
                empty="No bindings found to compare with the log"
              />
            </div>
          )
        }
      </Answered>
    </Frame>
  );
}

const SmallerRole = ({ as }: { as: string }) => (
  <Answered query={useAnswer('smallerRole', { as })}>
    {({ caption, kept }) => (
      <div className={kept.size ? 'split wide' : undefined}>
        <Panel caption={caption} isHeadline>
          <FixPanel aim={{ as }} />
        </Panel>
        {kept.size > 0 && <DataTable id="kept" title="What it also keeps, and why" caption={caption} table={kept} />}
      </div>
    )}
  </Answered>
);

const VIEWS = [
  { id: '', name: 'Used and refused' },
  { id: 'role', name: 'A smaller role' },
];

function OneObject({ log, target }: { log: string; target: string }) {
  const { params, go, path, href } = useView();
  const query = useAnswer('objectUsage', { ref: target });
  const tab = params.tab === 'role' ? 'role' : '';
  const tabs = query.data?.as && (
    <Segments
      label="View"
      choices={VIEWS}
      value={tab}
      onChange={(id) => go({ path, params: { ref: target, tab: id } })}
    />
  );
  const intro = (
    <>
      {describeLog(log, query.data?.period)}{' '}
      <a className="mention" href={href({ path })}>
        Show all subjects
      </a>
    </>
  );
  const actions = (
    <a className="button" href={href(linkTo(parseRefKey(target)))}>
      See all its permissions
    </a>
  );
  return (
    <Frame intro={intro} tabs={tabs} actions={actions}>
      <Answered query={query}>
        {(answer) =>
          answer.as && tab === 'role' ? (
            <SmallerRole as={answer.as} />
          ) : (
            <>
              <DataTable
                isHeadline
                caption={answer.caption}
                table={answer.table}
                legend={answer.table.size ? answer.legend : []}
                empty="No rules found that it holds directly"
              />
              {answer.refused.size > 0 && <Refusals answer={answer} />}
              {answer.used.size > 0 && (
                <DataTable id="used" title="Allowed requests" caption={answer.caption} table={answer.used} />
              )}
            </>
          )
        }
      </Answered>
    </Frame>
  );
}

const NoLog = () => (
  <Page
    title="Audit log"
    intro="See which permissions go unused and which requests are refused, and get smaller roles."
  >
    <div className="panel">
      <Empty title="No audit log is open">
        <p>Open or drop an audit log from kube-apiserver, OpenShift, EKS, AKS or GKE, plain or gzipped.</p>
        <AuditButton primary />
        <small>
          The log never leaves this browser. Grantmap keeps who asked for what and when, and no request bodies.
        </small>
      </Empty>
    </div>
  </Page>
);

export function UsagePage() {
  const { ref } = useView().params;
  return (
    <Answered query={useAnswer('clusterInfo')} screen="Audit log">
      {({ audit }) => (!audit ? <NoLog /> : ref ? <OneObject log={audit} target={ref} /> : <Everyone log={audit} />)}
    </Answered>
  );
}
