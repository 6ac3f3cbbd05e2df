import { Answered } from '../../components/Answered';
import { DataTable } from '../../components/DataTable';
import { useAnswer } from '../../state/answers';
import { useView } from '../../state/view';
import { Segments } from '../../ui/controls';
import { Page } from '../../ui/page';

function BrowsePage({ question, title, intro }: { question: 'subjects' | 'roles'; title: string; intro: string }) {
  const { params, set } = useView();
  const query = useAnswer(question, { kind: params.kind });
  const tabs = query.data && (
    <Segments
      label="Kind"
      choices={[{ id: '', name: 'All' }, ...query.data.kinds]}
      value={params.kind ?? ''}
      onChange={(kind) => set({ kind, page: undefined })}
    />
  );
  return (
    <Page title={title} intro={intro} tabs={tabs}>
      <Answered query={query}>
        {({ caption, table }) => <DataTable isHeadline caption={caption} table={table} empty="None found" />}
      </Answered>
    </Page>
  );
}

export const SubjectsPage = () => (
  <BrowsePage
    question="subjects"
    title="Accounts and groups"
    intro="Riskiest first, counting what each gets through its groups. Open one to see its permissions."
  />
);

export const RolesPage = () => (
  <BrowsePage
    question="roles"
    title="Roles"
    intro="Every role, riskiest first. A ClusterRole is rated as if it were bound cluster-wide."
  />
);
