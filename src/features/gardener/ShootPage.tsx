import { Answered } from '../../components/Answered';
import { DataTable } from '../../components/DataTable';
import { Term } from '../../components/Term';
import { describeRef, parseRefKey } from '../../model/ref';
import { useAnswer } from '../../state/answers';
import { useView } from '../../state/view';
import { Sections } from '../../ui/content';
import { Page, Panel } from '../../ui/page';

export function ShootPage() {
  const { ref } = useView().params;
  const intro = (
    <>
      A Shoot is a cluster that Gardener manages. Its control plane runs on a <Term of="Seed" />.
    </>
  );
  return (
    <Page title={ref ? describeRef(parseRefKey(ref)) : 'Shoot'} intro={intro}>
      <Answered query={useAnswer('shoot', { ref })}>
        {({ caption, sections, table }) => (
          <>
            <Panel caption={caption} isHeadline>
              <div className="side-by-side">
                <Sections sections={sections} />
              </div>
            </Panel>
            {table.size > 0 && <DataTable title="Who has access to the Shoot" caption={caption} table={table} />}
          </>
        )}
      </Answered>
    </Page>
  );
}
