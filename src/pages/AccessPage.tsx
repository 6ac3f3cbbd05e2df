import type { SubmitEvent } from 'react';
import type { Params } from '../model/view';
import { ACCOUNT_USER_PREFIX } from '../model/wellKnown';
import { useAnswer } from '../state/answers';
import { useView } from '../state/view';
import { CaptionView, Page, Sections } from '../ui/content';
import { Button, Field, Segments } from '../ui/controls';
import { Term } from '../ui/Term';
import { Answered } from './shared/Answered';
import { GraphPanel } from './shared/GraphPanel';

function OneUser({ question }: { question: Params }) {
  return (
    <Answered query={useAnswer('canI', question)}>
      {({ caption, sections }) => (
        <div className="panel">
          <h2 className="hidden">One user</h2>
          <Sections sections={sections} />
          <CaptionView caption={caption} />
        </div>
      )}
    </Answered>
  );
}

export function AccessPage() {
  const { params, go, path } = useView();
  const { preset, verb, resource, subresource, name, namespace, as, groups, open, form } = params;
  const question = { verb, resource, subresource, name, namespace };
  const offers = useAnswer('completions').data;
  const submit = (event: SubmitEvent<HTMLFormElement>) => {
    event.preventDefault();
    const asked: Params = Object.fromEntries(
      [...new FormData(event.currentTarget)].map(([key, value]) => [key, String(value).trim()]),
    );
    // Screens write an account as namespace/name.
    const user = asked.as?.replace(/^([a-z0-9-]+)\/([a-z0-9.-]+)$/, `${ACCOUNT_USER_PREFIX}$1:$2`);
    go({ path, params: { ...asked, as: user, form, preset: asked.verb || asked.resource ? undefined : preset } });
  };
  const presets = offers && (
    <Segments
      label="Ready-made questions"
      choices={offers.presets}
      value={preset ?? (verb || resource ? undefined : 'secrets')}
      onChange={(id) => go({ path, params: { preset: id, namespace, as, groups, form } })}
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
      actions={presets}
    >
      <div className="panel">
        <form key={JSON.stringify([question, as, groups])} className="form" onSubmit={submit} aria-label="Question">
          <Field label="Verb" name="verb" defaultValue={verb} placeholder="such as get" suggestions={offers?.verbs} />
          <Field
            label="Resource or /URL"
            name="resource"
            defaultValue={resource}
            placeholder="such as pods"
            suggestions={offers?.resources}
          />
          <Field
            label="Subresource"
            name="subresource"
            defaultValue={subresource}
            placeholder="none"
            suggestions={offers?.subresources}
          />
          <Field label="Name" name="name" defaultValue={name} placeholder="any" />
          <Field
            label="Namespace"
            name="namespace"
            defaultValue={namespace}
            placeholder="cluster-wide"
            suggestions={offers?.namespaces}
          />
          <Field label="Check one user" name="as" defaultValue={as} placeholder="user or ns/account" />
          <Field label="In groups" name="groups" defaultValue={groups} placeholder="optional" />
          <Button type="submit" primary>
            Ask
          </Button>
        </form>
      </div>
      {as && preset !== 'anonymous' && <OneUser question={{ ...question, preset, as, groups }} />}
      <Answered query={useAnswer('whoCan', { ...question, preset, open })}>
        {(answer) => <GraphPanel answer={answer} empty="Nobody can" isTableLinked={false} />}
      </Answered>
    </Page>
  );
}
