import { useAnswer } from '../state/answers';
import { useView } from '../state/view';
import { Page, Panel, Sections } from '../ui/content';
import { Answered } from './shared/Answered';
import { DataTable } from './shared/DataTable';
import { Warnings } from './shared/Warnings';

export function RestrictPage() {
  const { params } = useView();
  return (
    <Answered query={useAnswer('restrict', { name: params.name })} screen="Take a namespace to restricted">
      {({ caption, sections, table }) => (
        <Page
          title={caption.title}
          intro="Take the steps in this order. Grantmap only writes the commands; you run them."
        >
          <Warnings warnings={caption.warnings} />
          <Panel title="Steps" caption={caption}>
            <Sections sections={sections} />
          </Panel>
          <DataTable title="Workloads" caption={caption} isCaptionShown={false} table={table} empty="No workloads" />
        </Page>
      )}
    </Answered>
  );
}
