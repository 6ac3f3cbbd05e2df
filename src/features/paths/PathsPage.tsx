import { type SubmitEvent, useLayoutEffect, useRef } from 'react';
import { Answered } from '../../components/Answered';
import { DataTable } from '../../components/DataTable';
import { GraphPanel } from '../../components/GraphPanel';
import { RequestFields, typedIn } from '../../components/RequestFields';
import { Term } from '../../components/Term';
import type { Params } from '../../model/view';
import { isWhole, useAnswer } from '../../state/answers';
import { useView } from '../../state/view';
import { Button, Field, Segments } from '../../ui/controls';
import { Page } from '../../ui/page';
import type { Reply } from '../../worker/protocol';
import { FixFirst } from './FixFirst';

const TO_PERMISSION = { id: 'permission', name: 'Get a specific permission' };
const FROM_SUBJECT = { id: 'from', name: 'If a subject is compromised' };

function Uncounted({ answer }: { answer: Reply<'paths'> | Reply<'pathsFrom'> }) {
  return (
    <>
      {answer.unknown.size > 0 && <DataTable id="unknown" caption={answer.unknownCaption} table={answer.unknown} />}
      {answer.unsure.size > 0 && <DataTable id="unsure" caption={answer.unsureCaption} table={answer.unsure} />}
    </>
  );
}

function WaysTo({ aim }: { aim: Params }) {
  const graph = useAnswer('pathsGraph', aim);
  const list = useAnswer('paths', aim, isWhole(graph)).data;
  return (
    <>
      <Answered query={graph}>
        {(answer) => (
          <GraphPanel
            answer={answer}
            isHeadline
            empty="No paths"
            aside={<FixFirst aim={aim} isDue={isWhole(graph)} />}
          />
        )}
      </Answered>
      {list && list.moved.size > 0 && <DataTable id="moved" caption={list.movedCaption} table={list.moved} />}
      {list && <Uncounted answer={list} />}
    </>
  );
}

function WaysFrom({ from }: { from: string }) {
  return (
    <Answered query={useAnswer('pathsFrom', { from })}>
      {(answer) => (
        <>
          <GraphPanel answer={answer} isHeadline empty="No other identities or sensitive permissions" />
          <Uncounted answer={answer} />
        </>
      )}
    </Answered>
  );
}

function SubjectField({ from }: { from: string | undefined }) {
  return (
    <Field
      label="If this subject is compromised"
      name="from"
      defaultValue={from}
      placeholder="User/NAME or ServiceAccount/NS/NAME"
      suggestions={useAnswer('pathStarts').data?.subjects}
      required
    />
  );
}

export function PathsPage() {
  const { params, go, path } = useView();
  const { goal, preset, verb, resource, subresource, name, namespace, from, form, tab } = params;
  const permission = { preset, verb, resource, subresource, name, namespace };
  const isFrom = Boolean(from) || tab === FROM_SUBJECT.id;
  const isPermission = !isFrom && Object.values(permission).some(Boolean);
  const goals = useAnswer('pathGoals').data?.goals;
  const fields = useRef<HTMLFormElement>(null);
  const shown = JSON.stringify([permission, from]);
  // The fields follow the address. A new form would lose the focus.
  useLayoutEffect(() => fields.current?.reset(), [shown]);
  const submit = (event: SubmitEvent<HTMLFormElement>) => {
    event.preventDefault();
    const typed = typedIn(event.currentTarget);
    const kept = isFrom ? { tab } : { preset: typed.verb || typed.resource ? undefined : (preset ?? 'secrets') };
    go({ path, params: { ...typed, ...kept, form } });
  };
  const choose = (id: string) => {
    const asked =
      id === FROM_SUBJECT.id
        ? { tab: id }
        : id === TO_PERMISSION.id
          ? { verb: 'read', resource: 'secrets' }
          : { goal: id };
    go({ path, params: { ...asked, form } });
  };
  return (
    <Page
      title="Escalation paths"
      intro={
        isFrom ? (
          'What an attacker could take over, starting from one user, group or service account.'
        ) : isPermission || (goal && goal !== 'admin') ? (
          'Indirectly means by taking over another identity, or by granting oneself a role.'
        ) : (
          <>
            Users, groups and service accounts that are <Term of="cluster-admin" />, or can escalate to it.
          </>
        )
      }
      tabs={
        goals && (
          <Segments
            label="Goal"
            choices={[...goals, TO_PERMISSION, FROM_SUBJECT]}
            value={isFrom ? FROM_SUBJECT.id : isPermission ? TO_PERMISSION.id : (goal ?? 'admin')}
            onChange={choose}
          />
        )
      }
    >
      {(isFrom || isPermission) && (
        <div className="panel">
          <form ref={fields} className={isFrom ? 'form single' : 'form'} onSubmit={submit} aria-label="Question">
            {isFrom ? <SubjectField from={from} /> : <RequestFields {...permission} />}
            <Button type="submit" primary>
              Ask
            </Button>
          </form>
        </div>
      )}
      {isFrom ? from && <WaysFrom from={from} /> : <WaysTo aim={isPermission ? permission : { goal }} />}
    </Page>
  );
}
