import { Answered } from '../../components/Answered';
import { DataTable } from '../../components/DataTable';
import { FixPanel } from '../../components/FixPanel';
import { useAnswer } from '../../state/answers';
import { useView } from '../../state/view';
import { Sections } from '../../ui/content';
import { Page, Panel } from '../../ui/page';

export function RestrictPage() {
  const { params } = useView();
  const isTrying = useAnswer('clusterInfo').data?.whatIf;
  return (
    <Answered query={useAnswer('restrict', { name: params.name })} screen="Take a namespace to restricted">
      {({ caption, sections, table, hasFixes }) => (
        <Page
          title="Take a namespace to restricted"
          headline={caption.title}
          intro="How to get this namespace to the restricted Pod Security level. Grantmap writes the commands, and you run them."
        >
          <div className="beside">
            <Panel title="Steps" caption={caption}>
              <Sections sections={sections} />
            </Panel>
            {(hasFixes || isTrying) && (
              <Panel title="The change">
                <FixPanel aim={{ restrict: params.name }} />
              </Panel>
            )}
          </div>
          <DataTable title="Workloads" caption={caption} table={table} empty="No workloads" />
        </Page>
      )}
    </Answered>
  );
}
