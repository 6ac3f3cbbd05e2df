import type { SubmitEvent } from 'react';
import { Answered } from '../../components/Answered';
import { DataTable } from '../../components/DataTable';
import { FixPanel } from '../../components/FixPanel';
import { HandedOut } from '../../components/HandedOut';
import { ask, useAnswer } from '../../state/answers';
import { download, fileName, share } from '../../state/sharing';
import { useView } from '../../state/view';
import { Sections } from '../../ui/content';
import { Button, Field } from '../../ui/controls';
import { Page, Panel } from '../../ui/page';
import type { Reply } from '../../worker/protocol';

export function PersonForm({ user }: { user: string | undefined }) {
  const { go, path } = useView();
  const submit = (event: SubmitEvent<HTMLFormElement>) => {
    event.preventDefault();
    go({ path, params: { user: String(new FormData(event.currentTarget).get('user')).trim() } });
  };
  return (
    <form className="form single" onSubmit={submit} aria-label="The person who leaves">
      <Field
        key={user}
        label="Who leaves"
        name="user"
        defaultValue={user}
        placeholder="their user name, such as kim@example.com"
        suggestions={useAnswer('leavers').data?.names}
      />
      <Button type="submit" primary={!user}>
        Show
      </Button>
    </form>
  );
}

function Plan({ answer: { caption, user, steps, table, accounts, sections } }: { answer: Reply<'offboard'> }) {
  const { options } = useView();
  const saveChecklist = () =>
    share(async () =>
      download(fileName(`Offboard ${user}`, 'md'), (await ask('offboardChecklist', { user }, options)).text),
    );
  const hasEdits = steps.some(({ manual }) => !manual);
  return (
    <>
      <DataTable
        isHeadline
        caption={caption}
        table={table}
        empty="No access found"
        exports={[{ name: 'Checklist for a ticket (Markdown)', run: saveChecklist }]}
      />
      <div className={hasEdits ? 'columns' : 'stack'}>
        {hasEdits && (
          <Panel title="Commands">
            <FixPanel aim={{ offboard: user }} />
          </Panel>
        )}
        <Panel title="Steps by hand" className="by-hand">
          {!hasEdits && <p>Nothing was found that a command in the cluster could change.</p>}
          <Sections sections={sections} />
        </Panel>
      </div>
      {accounts.size > 0 && (
        <DataTable
          id="accounts"
          title="Service accounts whose tokens they could have taken"
          caption={caption}
          table={accounts}
        />
      )}
      {!hasEdits && <HandedOut isPanel />}
    </>
  );
}

export function OffboardPage() {
  const { user } = useView().params;
  const query = useAnswer('offboard', { user }, Boolean(user));
  return (
    <Page title="Offboard a person" intro="Offboarding: all that gives a person access, and the steps that end it.">
      <PersonForm user={user} />
      {user && <Answered query={query}>{(answer) => <Plan answer={answer} />}</Answered>}
    </Page>
  );
}
