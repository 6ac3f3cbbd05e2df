import { Answered } from '../../components/Answered';
import { DataTable } from '../../components/DataTable';
import { GraphPanel } from '../../components/GraphPanel';
import { Term } from '../../components/Term';
import { useAnswer } from '../../state/answers';
import { useView } from '../../state/view';
import { Sections } from '../../ui/content';
import { Segments, Select } from '../../ui/controls';
import { Page, Panel } from '../../ui/page';

function Place() {
  const { name, open } = useView().params;
  const topology = useAnswer('seedGraph', { name, open });
  return (
    <Answered query={useAnswer('seed', { name })}>
      {({ caption, table, writers, legend }) => (
        <>
          <div className="garden">
            <DataTable isHeadline id="shoots" caption={caption} table={table} empty="No Shoots found on this Seed" />
            <Answered query={topology}>
              {(answer) => <GraphPanel answer={answer} empty="No Seeds" isCompact />}
            </Answered>
          </div>
          <DataTable
            id="writers"
            title="Who may change or delete it"
            caption={caption}
            table={writers}
            legend={legend}
            isMatrix
            empty="No one found"
          />
        </>
      )}
    </Answered>
  );
}

function Compromised() {
  const { params, set } = useView();
  const { name, topic, open } = params;
  return (
    <Answered query={useAnswer('seedReach', { name, topic, open })}>
      {(answer) => (
        <>
          <GraphPanel
            answer={answer}
            isHeadline
            empty="No objects found that belong to this Seed"
            actions={
              <Select
                label="Show"
                choices={[{ id: '', name: 'Main objects' }, ...answer.topics]}
                value={topic}
                onChange={(id) => set({ topic: id, selected: undefined, 'rows.page': undefined })}
              />
            }
          />
          <Panel title="What else its gardenlet may do">
            <Sections sections={answer.sections} />
          </Panel>
        </>
      )}
    </Answered>
  );
}

const Retirement = () => (
  <Answered query={useAnswer('seedChecklist', { name: useView().params.name })}>
    {({ caption, table, legend }) => (
      <div className="checklist">
        <DataTable
          isHeadline
          caption={caption}
          table={table}
          legend={legend}
          empty="No objects found that name this Seed"
        />
      </div>
    )}
  </Answered>
);

const TABS = [
  { id: 'place', name: 'Shoots and access', Tab: Place },
  { id: 'compromised', name: 'If it is compromised', Tab: Compromised },
  { id: 'retire', name: 'Take it out of service', Tab: Retirement },
];

export function SeedPage() {
  const { params, go, path } = useView();
  const { name = '' } = params;
  const { id, Tab } = TABS.find((tab) => tab.id === params.tab) ?? { id: 'place', Tab: Place };
  const intro = (
    <>
      A <Term of="Seed" /> hosts the control planes of Shoots. Its agent is the <Term of="gardenlet" />.
    </>
  );
  return (
    <Page
      title={`Seed ${name}`}
      intro={intro}
      tabs={<Segments label="View" choices={TABS} value={id} onChange={(tab) => go({ path, params: { name, tab } })} />}
    >
      <Tab />
    </Page>
  );
}
