import { Answered } from '../../components/Answered';
import { DataTable } from '../../components/DataTable';
import { useAnswer } from '../../state/answers';
import { useView } from '../../state/view';
import { Page } from '../../ui/page';

export function HoldersPage() {
  const { params, href } = useView();
  return (
    <Answered query={useAnswer('holders', { of: params.of })} screen="Overview">
      {({ caption, table, groups, explanation }) => (
        <Page
          title="Overview"
          actions={
            <a className="button primary" href={href(explanation)}>
              {params.of === 'findings' ? 'Open Findings' : 'See how'}
            </a>
          }
        >
          <DataTable isHeadline caption={caption} table={table} empty="None found" />
          {groups.size > 0 && (
            <DataTable
              id="groups"
              title="Groups that are cluster-admin, whose members are not known"
              caption={caption}
              table={groups}
            />
          )}
        </Page>
      )}
    </Answered>
  );
}
