import { Answered } from '../../components/Answered';
import { AuditButton } from '../../components/AuditButton';
import { DataTable } from '../../components/DataTable';
import { FixPanel } from '../../components/FixPanel';
import { Refusals } from '../../components/Refusals';
import { describeRef, parseRefKey } from '../../model/ref';
import { linkTo } from '../../model/view';
import { useAnswer } from '../../state/answers';
import { useView } from '../../state/view';
import { Empty } from '../../ui/content';
import { Segments } from '../../ui/controls';
import { Page, Panel } from '../../ui/page';

function Everyone() {
  const { params, go, path } = useView();
  const { as, tab = 'rights' } = params;
  return (
    <Answered query={useAnswer('usage', { as })}>
      {(answer) => (
        <>
          <Segments
            label="View"
            choices={answer.tabs}
            value={tab}
            onChange={(id) => go({ path, params: { as, tab: id } })}
          />
          {tab === 'refused' ? (
            <Refusals answer={answer} isHeadline />
          ) : tab === 'callers' ? (
            <DataTable isHeadline id="callers" caption={answer.caption} table={answer.callers} />
          ) : (
            <DataTable
              isHeadline
              caption={answer.caption}
              table={answer.table}
              legend={answer.legend}
              empty="No binding was read"
            />
          )}
        </>
      )}
    </Answered>
  );
}

const SmallerRole = ({ as }: { as: string }) => (
  <Answered query={useAnswer('smallerRole', { as })}>
    {({ caption }) => (
      <Panel caption={caption} isHeadline>
        <FixPanel aim={{ as }} />
      </Panel>
    )}
  </Answered>
);

const VIEWS = [
  { id: '', name: 'Used and refused' },
  { id: 'role', name: 'A smaller role' },
];

function OneObject({ target }: { target: string }) {
  const { params, go, path, href } = useView();
  return (
    <Answered query={useAnswer('objectUsage', { ref: target })}>
      {(answer) => (
        <>
          <div className="row">
            {answer.as && (
              <Segments
                label="View"
                choices={VIEWS}
                value={params.tab ?? ''}
                onChange={(tab) => go({ path, params: { ref: target, tab } })}
              />
            )}
            <a className="button" href={href(linkTo(parseRefKey(target)))}>
              All its rights
            </a>
            <a className="button" href={href({ path })}>
              Everyone’s use
            </a>
          </div>
          {answer.as && params.tab === 'role' ? (
            <SmallerRole as={answer.as} />
          ) : (
            <>
              <DataTable
                isHeadline
                caption={answer.caption}
                table={answer.table}
                legend={answer.table.size ? answer.legend : []}
                empty="No binding of its own gives a rule"
              />
              {answer.refused.size > 0 && <Refusals answer={answer} />}
              {answer.used.size > 0 && (
                <DataTable id="used" title="Allowed requests" caption={answer.caption} table={answer.used} />
              )}
            </>
          )}
        </>
      )}
    </Answered>
  );
}

export function UsagePage() {
  const { ref } = useView().params;
  return (
    <Page
      title={ref ? `Use of ${describeRef(parseRefKey(ref))}` : 'Rights used and refused'}
      intro="What an audit log shows of the rights that bindings give."
    >
      <div className="row">
        <div className="row grow">
          <AuditButton />
        </div>
      </div>
      <Answered query={useAnswer('clusterInfo')}>
        {({ audit }) =>
          !audit ? (
            <div className="panel">
              <Empty title="No audit log is open">
                <p>Drop a kube-apiserver, OpenShift, EKS, AKS or GKE audit log on this page, plain or gzipped.</p>
                <p>It never leaves this browser. Only counts and times are kept, and no body of a request.</p>
              </Empty>
            </div>
          ) : ref ? (
            <OneObject target={ref} />
          ) : (
            <Everyone />
          )
        }
      </Answered>
    </Page>
  );
}
