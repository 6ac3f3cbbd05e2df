import { Answered } from '../../components/Answered';
import { DataTable } from '../../components/DataTable';
import { useAnswer } from '../../state/answers';
import { useView } from '../../state/view';
import { Segments } from '../../ui/controls';
import { Page } from '../../ui/page';

function BrowsePage({ question, title, intro }: { question: 'subjects' | 'roles'; title: string; intro: string }) {
  const { params, set } = useView();
  return (
    <Page title={title} intro={intro}>
      <Answered query={useAnswer(question, { kind: params.kind })}>
        {({ caption, table, kinds }) => (
          <DataTable
            isHeadline
            caption={caption}
            table={table}
            empty="None in what was read"
            above={
              <Segments
                label="Kind"
                choices={[{ id: '', name: 'All' }, ...kinds]}
                value={params.kind ?? ''}
                onChange={(kind) => set({ kind, page: undefined })}
              />
            }
          />
        )}
      </Answered>
    </Page>
  );
}

export const SubjectsPage = () => (
  <BrowsePage
    question="subjects"
    title="Subjects"
    intro="Every user, group and service account, riskiest first. Risk includes what its groups hold."
  />
);

export const RolesPage = () => (
  <BrowsePage
    question="roles"
    title="Roles"
    intro="Every role, riskiest first. A ClusterRole is rated as if it were bound cluster-wide."
  />
);
