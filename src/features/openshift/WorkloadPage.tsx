import { Answered } from '../../components/Answered';
import { DataTable } from '../../components/DataTable';
import { FixPanel } from '../../components/FixPanel';
import { namespaceLink } from '../../model/view';
import { useAnswer } from '../../state/answers';
import { useView } from '../../state/view';
import { Sections } from '../../ui/content';
import { Page, Panel } from '../../ui/page';

export function WorkloadPage() {
  const { params, href } = useView();
  const isTrying = useAnswer('clusterInfo').data?.whatIf;
  return (
    <Answered query={useAnswer('workloadAdmission', { workload: params.workload })} screen="SCC admission">
      {({ caption, namespace, sections, hasFixes, table }) => (
        <Page
          title="SCC admission"
          headline={caption.title}
          intro="OpenShift tries each SCC that the pod may use. The first that fits sets the pod’s defaults, and Pod Security then checks the pod."
          actions={
            <a className="button" href={href(namespaceLink(namespace))}>
              Open namespace {namespace}
            </a>
          }
        >
          <Panel title="What happens to its next pod" caption={caption}>
            <div className="columns">
              <Sections sections={sections} />
            </div>
          </Panel>
          {(hasFixes || isTrying) && (
            <Panel title="Fixes, least privilege first">
              <FixPanel aim={{ workload: params.workload }} />
            </Panel>
          )}
          {table.size > 0 && <DataTable title="Which SCCs would admit this pod" caption={caption} table={table} />}
        </Page>
      )}
    </Answered>
  );
}
