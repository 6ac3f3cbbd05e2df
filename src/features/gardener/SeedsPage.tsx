import { X } from 'lucide-react';
import { Answered } from '../../components/Answered';
import { DataTable } from '../../components/DataTable';
import { GraphPanel } from '../../components/GraphPanel';
import { SidePanel } from '../../components/SidePanel';
import { Term } from '../../components/Term';
import { useAnswer } from '../../state/answers';
import { useView } from '../../state/view';
import { Empty, Sections } from '../../ui/content';
import { Button, choicesOf, Segments, Select } from '../../ui/controls';
import { Page } from '../../ui/page';

function Access() {
  const { params, set } = useView();
  const { verb, seed, cell, open } = params;
  const stages = useAnswer('seedStages', { verb, cell }, Boolean(cell));
  return (
    <>
      <div className="seed-matrix stack">
        <Answered query={useAnswer('seedMatrix', { verb, seed })}>
          {({ caption, table, legend, verbs, seeds }) => (
            <DataTable
              caption={caption}
              table={table}
              isHeadline
              isMatrix
              legend={legend}
              empty="No Seeds found"
              selected={cell}
              onSelect={(id) => set({ cell: id === cell ? undefined : id, selected: undefined })}
              above={
                <div className="row">
                  <Select label="Verb" choices={verbs} value={verb ?? 'delete'} onChange={(id) => set({ verb: id })} />
                  <Select
                    label="Seed"
                    choices={[{ id: '', name: 'All Seeds' }, ...choicesOf(seeds)]}
                    value={seed}
                    onChange={(id) => set({ seed: id, cell: undefined })}
                  />
                  <small>Select a cell to see why.</small>
                </div>
              }
            />
          )}
        </Answered>
        <Answered query={useAnswer('seedGraph', { open })}>
          {(answer) => (
            <GraphPanel answer={answer} path={cell ? stages.data?.path : undefined} empty="No Seeds found" isCompact />
          )}
        </Answered>
      </div>
      {cell && (
        <div className="stages">
          <SidePanel label="Details: the verdict stage by stage">
            <Answered query={stages}>{({ sections }) => <Sections sections={sections} />}</Answered>
          </SidePanel>
          <Button icon={X} label="Close the details" quiet onClick={() => set({ cell: undefined })} />
        </div>
      )}
    </>
  );
}

const Summary = () => (
  <Answered query={useAnswer('seeds', { unblocked: useView().params.unblocked })}>
    {({ caption, table }) => <DataTable isHeadline caption={caption} table={table} empty="No Seeds found" />}
  </Answered>
);

const Labels = () => (
  <Answered query={useAnswer('gardenLabels')}>
    {({ caption, table, migrations, migrationCaption }) => (
      <>
        <DataTable isHeadline caption={caption} table={table} empty="No labels to compare" />
        <DataTable id="moving" caption={migrationCaption} table={migrations} empty="No migrating Shoots found" />
      </>
    )}
  </Answered>
);

const Releases = () => (
  <Answered query={useAnswer('gardenReleases')}>
    {({ caption, table }) => (
      <DataTable isHeadline caption={caption} table={table} empty="No differences found in this garden" />
    )}
  </Answered>
);

const TABS = [
  { id: 'access', name: 'Access', Tab: Access },
  { id: 'summary', name: 'List by Seed', Tab: Summary },
  { id: 'labels', name: 'Labels and migrations', Tab: Labels },
  { id: 'releases', name: 'Before and after v1.112', Tab: Releases },
];

export function SeedsPage() {
  const { params, go, path } = useView();
  const { id, Tab } = TABS.find((tab) => tab.id === params.tab) ?? { id: 'access', Tab: Access };
  const clusterInfo = useAnswer('clusterInfo');
  const intro = (
    <>
      RBAC decides who may act on a <Term of="Seed" />. A <Term of="gardenlet" /> also goes through the{' '}
      <Term of="seed authorizer" /> and <Term of="SeedRestriction" />.
    </>
  );
  const tabs = clusterInfo.data?.isGarden && (
    <Segments label="View" choices={TABS} value={id} onChange={(tab) => go({ path, params: { tab } })} />
  );
  return (
    <Page title="Seeds" intro={intro} tabs={tabs}>
      <Answered query={clusterInfo}>
        {({ isGarden, source }) =>
          isGarden ? (
            <Tab />
          ) : (
            <div className="panel">
              <Empty title={source.type === 'live' ? 'This cluster has no Gardener' : 'These files show no Gardener'}>
                <p>Seeds exist only in a garden cluster. Connect to one, or open its export.</p>
              </Empty>
            </div>
          )
        }
      </Answered>
    </Page>
  );
}
