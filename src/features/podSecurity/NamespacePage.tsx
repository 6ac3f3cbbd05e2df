import { useParams } from 'react-router';
import { Answered } from '../../components/Answered';
import { DataTable } from '../../components/DataTable';
import { FixPanel } from '../../components/FixPanel';
import { GraphPanel } from '../../components/GraphPanel';
import { LEVELS, PSS_VERSIONS } from '../../model/level';
import { ref, refKey } from '../../model/ref';
import { formatNumber } from '../../model/text';
import { useAnswer } from '../../state/answers';
import { useView } from '../../state/view';
import { CellView, keyed, Sections } from '../../ui/content';
import { choicesOf, Segments, Select } from '../../ui/controls';
import { Page, Panel } from '../../ui/page';
import { WorkloadVerdictView } from './WorkloadVerdictView';

function LevelPreview({ name }: { name: string }) {
  const { params, set, href } = useView();
  return (
    <Answered
      query={useAnswer('levelPreview', {
        name,
        level: params.level,
        version: params.version,
        workload: params.workload,
      })}
    >
      {({ caption, table, level, version, selected, sections, hasFixes }) => (
        <DataTable
          caption={caption}
          table={table}
          empty={caption.gaps.length ? 'No workloads found' : 'No workloads'}
          selected={selected}
          onSelect={(workload) => set({ workload, level })}
          above={
            <div className="row">
              <Segments
                label="Level to try"
                choices={choicesOf(LEVELS)}
                value={level}
                onChange={(id) => set({ level: id })}
              />
              <Select
                label="Version"
                choices={choicesOf(PSS_VERSIONS)}
                value={version}
                onChange={(id) => set({ version: id })}
              />
              <a className="button" href={href({ path: '/plan', params: { names: name, level, version } })}>
                Plan {level} at {version}
              </a>
            </div>
          }
          side={
            sections.length > 0 && (
              <>
                <Sections sections={sections} />
                {hasFixes && <FixPanel aim={{ workload: selected, level, version }} isAside />}
              </>
            )
          }
        />
      )}
    </Answered>
  );
}

function SccChain({ name }: { name: string }) {
  const { params } = useView();
  const query = useAnswer('sccGraph', { focus: refKey(ref('Namespace', name)), open: params.open });
  return (
    <Answered query={query}>
      {(answer) => <GraphPanel answer={answer} empty="No account here may use an SCC" />}
    </Answered>
  );
}

const Admissions = ({ name, title }: { name: string; title: string }) => (
  <Answered query={useAnswer('workloads', { namespace: name })}>
    {({ caption, table }) =>
      table.size > 0 && <DataTable id="admission" title={title} caption={caption} table={table} />
    }
  </Answered>
);

const LoggedViolations = ({ name }: { name: string }) => (
  <Answered query={useAnswer('loggedViolations', { name })}>
    {({ caption, table, evidence }) =>
      table.size ? (
        <DataTable id="logged" caption={caption} table={table} />
      ) : (
        <Panel caption={caption}>
          <p>
            <CellView cell={evidence} />
          </p>
        </Panel>
      )
    }
  </Answered>
);

const Relabellers = ({ name }: { name: string }) => (
  <Answered query={useAnswer('relabellers', { name })}>
    {({ caption, table }) => <DataTable id="who" caption={caption} table={table} />}
  </Answered>
);

const TABS = [
  { id: '', name: 'Pod Security' },
  { id: 'access', name: 'Who has access' },
];

function Tabs() {
  const { params, go, path } = useView();
  const value = params.tab === 'access' ? params.tab : '';
  return <Segments label="View" choices={TABS} value={value} onChange={(tab) => go({ path, params: { tab } })} />;
}

const Access = ({ name }: { name: string }) => (
  <Answered query={useAnswer('namespaceAccess', { name })}>
    {({ caption, table, summary }) => (
      <DataTable isHeadline id="access" caption={caption} table={table} above={<p className="intro">{summary}</p>} />
    )}
  </Answered>
);

function AccessPreview({ name }: { name: string }) {
  const { href, path } = useView();
  return (
    <Answered query={useAnswer('namespaceAccess', { name })}>
      {({ caption, table, summary, first }) => (
        <Panel
          title="Who has access"
          caption={caption}
          actions={
            <a className="button" href={href({ path, params: { tab: 'access' } })}>
              Show all {formatNumber(table.size)}
            </a>
          }
        >
          <p className="intro">{summary} Here are the first, each with its riskiest role:</p>
          <ul className="holders">
            {keyed(
              first.map(({ subject, role, risk }) => (
                <li key={subject.text}>
                  {keyed(
                    [subject, role, risk].map((cell) => (
                      <div key={cell.text}>
                        <CellView cell={cell} />
                      </div>
                    )),
                  )}
                </li>
              )),
            )}
          </ul>
        </Panel>
      )}
    </Answered>
  );
}

function Namespace({ name }: { name: string }) {
  const { href, params } = useView();
  const hasAudit = useAnswer('clusterInfo').data?.audit;
  const isAccess = params.tab === 'access';
  return (
    <Answered query={useAnswer('namespace', { name })} screen={`Namespace ${name}`}>
      {({ caption, status, reason, levels, sections, hasSccs, hasPolicies, hasPlan }) => (
        <Page
          title={`Namespace ${name}`}
          intro={isAccess ? 'Each is rated by what it may do in this namespace.' : <CellView cell={reason} />}
          tabs={<Tabs />}
          actions={
            hasPlan &&
            !isAccess && (
              <a className="button primary" href={href({ path: '/plan', params: { names: name } })}>
                Plan the suggested change
              </a>
            )
          }
        >
          {isAccess ? (
            <Access name={name} />
          ) : (
            <>
              <div className="beside">
                <Panel caption={caption} isHeadline>
                  <div className="row">
                    <h2 className="grow">Pod Security</h2>
                    <CellView cell={status} />
                  </div>
                  <dl className="levels">
                    {levels.map(({ title, cell }) => (
                      <div key={title}>
                        <dt>{title}</dt>
                        <dd>
                          <CellView cell={cell} />
                        </dd>
                      </div>
                    ))}
                  </dl>
                  {sections.length > 0 && (
                    <div className="columns">
                      <Sections sections={sections} />
                    </div>
                  )}
                  {hasSccs && (
                    <div className="row">
                      <a className="button" href={href({ path: '/restrict', params: { name } })}>
                        Take this namespace to restricted
                      </a>
                    </div>
                  )}
                </Panel>
                <AccessPreview name={name} />
              </div>
              {hasAudit && <LoggedViolations name={name} />}
              {(hasSccs || hasPolicies) && (
                <Admissions
                  name={name}
                  title={
                    hasSccs
                      ? 'The SCC that each workload’s next pod gets'
                      : 'Whether each workload’s next pod is admitted'
                  }
                />
              )}
              {hasSccs && <SccChain name={name} />}
              <LevelPreview name={name} />
              <Relabellers name={name} />
            </>
          )}
        </Page>
      )}
    </Answered>
  );
}

export function NamespacePage() {
  const { name = '' } = useParams();
  const { workload, level } = useView().params;
  // With a level, the workload is the selected row of the table that tries that level.
  return workload && !level ? <WorkloadVerdictView name={name} /> : <Namespace name={name} />;
}
