import { type SubmitEvent, useLayoutEffect, useRef } from 'react';
import { Answered } from '../../components/Answered';
import { GraphPanel } from '../../components/GraphPanel';
import { RequestFields, typedIn } from '../../components/RequestFields';
import { Term } from '../../components/Term';
import type { Params } from '../../model/view';
import { useAnswer } from '../../state/answers';
import { useView } from '../../state/view';
import { Sections } from '../../ui/content';
import { Button, Field, Segments } from '../../ui/controls';
import { Page, Panel } from '../../ui/page';

function OneUser({ question }: { question: Params }) {
  return (
    <Answered query={useAnswer('canI', question)}>
      {({ caption, sections }) => (
        <Panel caption={caption} isHeadline verdict={sections[0]?.verdict}>
          <Sections sections={sections.map(({ text, items }) => ({ title: 'Why', text, items }))} />
        </Panel>
      )}
    </Answered>
  );
}

export function AccessPage() {
  const { params, go, path } = useView();
  const { preset, verb, resource, subresource, name, namespace, as, groups, form } = params;
  const question = { verb, resource, subresource, name, namespace };
  const fields = useRef<HTMLFormElement>(null);
  const shown = JSON.stringify([question, as, groups]);
  // The fields follow the address. A new form would lose the focus.
  useLayoutEffect(() => fields.current?.reset(), [shown]);
  const offers = useAnswer('completions').data;
  const submit = (event: SubmitEvent<HTMLFormElement>) => {
    event.preventDefault();
    const asked = typedIn(event.currentTarget);
    go({ path, params: { ...asked, form, preset: asked.verb || asked.resource ? undefined : preset } });
  };
  const choose = (id: string) => {
    const { name, namespace, as, groups } = typedIn(fields.current);
    go({ path, params: { preset: id, name, namespace, as, groups, form } });
  };
  const isAboutOneUser = as && preset !== 'anonymous';
  const presets = offers && (
    <Segments
      label="Ready-made questions"
      choices={offers.presets}
      value={preset ?? (verb || resource ? undefined : 'secrets')}
      onChange={choose}
    />
  );
  return (
    <Page
      title="Who can"
      intro={
        <>
          Every subject with a permission, and each <Term of="binding" /> that grants it.
        </>
      }
    >
      <div className="question">
        <div className="row">
          <div className="grow">{presets}</div>
        </div>
        <form ref={fields} className="form" onSubmit={submit} aria-label="Question">
          <RequestFields {...question} />
          <Field label="Check one user" name="as" defaultValue={as} placeholder="user or ns/account" />
          <Field label="In groups" name="groups" defaultValue={groups} placeholder="a, b or &quot;c, d&quot;" />
          <Button type="submit" primary>
            Ask
          </Button>
        </form>
      </div>
      {isAboutOneUser && <OneUser question={{ ...question, preset, as, groups, shortAccounts: '1' }} />}
      <Answered query={useAnswer('whoCan', { ...question, preset })}>
        {(answer) => (
          <>
            <GraphPanel answer={answer} isHeadline={!isAboutOneUser} empty="Nobody can" />
          </>
        )}
      </Answered>
    </Page>
  );
}
