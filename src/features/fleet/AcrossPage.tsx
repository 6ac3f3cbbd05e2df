import type { UseQueryResult } from '@tanstack/react-query';
import { Answered } from '../../components/Answered';
import { ClusterList } from '../../components/ClusterList';
import { DataTable } from '../../components/DataTable';
import { QuestionLine } from '../../components/QuestionLine';
import { questionIn } from '../../model/questionLine';
import type { Caption } from '../../model/view';
import { useAnswerAcross } from '../../state/across';
import { useAnswer } from '../../state/answers';
import { useView } from '../../state/view';
import { Page } from '../../ui/page';
import type { TableHandle } from '../../worker/protocol';
import { PersonForm } from '../offboarding/OffboardPage';
import { ScopeForm } from '../review/ReviewPage';

export const BY_NAME = 'Users and groups are matched by name across clusters; service accounts never are.';

interface Props {
  query: UseQueryResult<{ caption: Caption; table: TableHandle; isPartial: boolean }>;
  empty: string;
}

export const AnswerAcross = ({ query, empty }: Props) => (
  <Answered query={query}>
    {({ caption, table, isPartial }) => (
      <div className="across" aria-busy={isPartial}>
        <DataTable isHeadline caption={caption} table={table} empty={isPartial ? 'Working it out…' : empty} />
      </div>
    )}
  </Answered>
);

export function FindingsAcrossPage() {
  const query = useAnswerAcross('findingsAcross', { all: useView().params.all });
  return (
    <Page title="Findings" intro="Choose a cluster in a row to fix the finding there.">
      <AnswerAcross query={query} empty="None of the checks that ran found anything" />
    </Page>
  );
}

export function AccessAcrossPage() {
  const { params, go, path } = useView();
  const { as: _, groups: __, ...asked } = questionIn(params);
  const query = useAnswerAcross('whoCanAcross', asked);
  return (
    <Page title="Who can" intro={BY_NAME}>
      <div className="question">
        <QuestionLine asked={asked} onAsk={(question) => go({ path, params: question })} isAboutEveryone />
      </div>
      <AnswerAcross query={query} empty="No one found" />
    </Page>
  );
}

export function ReviewAcrossPage() {
  const { params, href } = useView();
  const { selector, namespaces, permission } = params;
  const offboarding = (
    <a className="button" href={href({ path: '/offboard' })}>
      Offboard a person
    </a>
  );
  const scope = { selector, namespaces, permission };
  const query = useAnswerAcross('reviewAcross', scope);
  const permissions = useAnswer('reviewChoices').data?.permissions ?? [];
  return (
    <Page
      title="People"
      intro={`${BY_NAME} Select a coloured label to see the bindings behind it.`}
      actions={offboarding}
    >
      <div className="panel review-scope">
        <ScopeForm scope={scope} permissions={permissions} />
      </div>
      <AnswerAcross query={query} empty="No one found" />
    </Page>
  );
}

const Steps = ({ user }: { user: string }) => (
  <AnswerAcross query={useAnswerAcross('offboardAcross', { user })} empty="No steps found" />
);

export function OffboardAcrossPage() {
  const { user } = useView().params;
  return (
    <Page
      title="Offboard a person"
      intro="Users are matched by name. Choose a cluster in a row for its checked script."
    >
      <PersonForm user={user} />
      {user && <Steps user={user} />}
    </Page>
  );
}

export const SourcesAcrossPage = () => (
  <Page title="Data sources" intro="Choose one cluster to see what was read of it, and to add its own files.">
    <ClusterList />
  </Page>
);
