import { type FormEvent, useId } from 'react';
import { Answered } from '../../components/Answered';
import { DataTable, TableExport } from '../../components/DataTable';
import { FixPanel } from '../../components/FixPanel';
import { count, escapeControls } from '../../model/text';
import { useAnswer } from '../../state/answers';
import { keepPasted, pastedText } from '../../state/pasted';
import { useView } from '../../state/view';
import { Sections } from '../../ui/content';
import { Button, Field } from '../../ui/controls';
import { Page, Panel } from '../../ui/page';
import type { Reply } from '../../worker/protocol';

const TITLE = 'Explain an error';

function submitted(event: FormEvent<HTMLFormElement>): string {
  event.preventDefault();
  return String(new FormData(event.currentTarget).get('text') ?? '').trim();
}

function PasteForm() {
  const [{ go }, id] = [useView(), useId()];
  return (
    <form className="stack paste" onSubmit={(event) => go(keepPasted(submitted(event)))}>
      <div className="field">
        <label htmlFor={id}>An error message, an event or a whole log</label>
        <textarea id={id} name="text" rows={6} required spellCheck={false} />
      </div>
      <div className="row">
        <Button type="submit" primary>
          Explain
        </Button>
        <small>The text stays in this tab. It is not sent anywhere, and no link holds it.</small>
      </div>
    </form>
  );
}

const OPEN_LABELS = { namespace: 'Namespace of the request', groups: 'Further groups of this user' };

/** Takes what the message leaves out. */
function Addition({ name }: { name: keyof typeof OPEN_LABELS }) {
  const { params, set } = useView();
  return (
    <form className="row addition" onSubmit={(event) => set({ [name]: submitted(event), option: undefined })}>
      <Field key={params[name]} label={OPEN_LABELS[name]} name="text" defaultValue={params[name]} />
      <Button type="submit">Check again</Button>
    </form>
  );
}

function Remedy({ errors, one, unfixed }: Reply<'why'>) {
  if (errors)
    return (
      <Panel title="The least fix">
        {unfixed > 0 && <p>It leaves {count(unfixed, 'refusal')} that only a person can resolve.</p>}
        <FixPanel aim={{ errors }} />
      </Panel>
    );
  return (
    one?.advice && (
      <Panel title="What to do">
        <p>{escapeControls(one.advice)}</p>
      </Panel>
    )
  );
}

function Explained(answer: Reply<'why'>) {
  const { params, set } = useView();
  const { caption, table, one, sections } = answer;
  const isLog = table.size > 1;
  return (
    <>
      {isLog ? (
        <DataTable
          isHeadline
          caption={caption}
          table={table}
          selected={params.only}
          onSelect={(id) => set({ only: id === params.only ? undefined : id, option: undefined, namespace: undefined })}
          above={<small>Repeats are merged. Select a refusal to see why it happens, and its own fixes.</small>}
        />
      ) : (
        <TableExport table={table} caption={caption} isMain />
      )}
      <div className="diagnosis">
        {one && (
          <Panel title={one.summary} caption={caption} isHeadline={!isLog} verdict={one.verdict}>
            <Sections sections={sections} />
            {one.open && <Addition name={one.open} />}
          </Panel>
        )}
        <Remedy {...answer} />
      </div>
    </>
  );
}

export function WhyPage() {
  const { params, path, href } = useView();
  const { paste, only, namespace, groups } = params;
  const message = pastedText(paste);
  return (
    <Answered query={useAnswer('why', message ? { message, only, namespace, groups } : {})} screen={TITLE}>
      {(answer) =>
        answer.table.size ? (
          <Page
            title={TITLE}
            intro="The pasted error, tried again on this cluster."
            actions={
              <a className="button" href={href({ path })}>
                Paste another
              </a>
            }
          >
            <Explained {...answer} />
          </Page>
        ) : (
          <Page
            title={TITLE}
            headline={message ? answer.caption.title : undefined}
            intro={
              paste && !message
                ? 'Pasted text stays in the tab where it was pasted. Paste it here again.'
                : 'See whether it would still fail, what nearly matched, and the least fix.'
            }
          >
            <div className="panel">
              <PasteForm key={paste} />
            </div>
            <div className="panel">
              <h2 className="hidden">Help</h2>
              <Sections sections={answer.sections} />
            </div>
          </Page>
        )
      }
    </Answered>
  );
}
