import { Copy, Download, RotateCcw } from 'lucide-react';
import { useEffect } from 'react';
import { Answered } from '../../components/Answered';
import { DataTable, TableRows } from '../../components/DataTable';
import { PreviewButton } from '../../components/FixPanel';
import { useShownRows } from '../../components/useShownRows';
import { withEarlierChoice } from '../../formats/earlierChoices';
import { queryOf } from '../../formats/links';
import { LEVELS, PSS_VERSIONS } from '../../model/level';
import { count } from '../../model/text';
import type { Params } from '../../model/view';
import { useAnswer } from '../../state/answers';
import { copyText, download } from '../../state/sharing';
import { useView } from '../../state/view';
import { Code, Sections } from '../../ui/content';
import { Button, choicesOf, Segments, Select, Toggle } from '../../ui/controls';
import { Page, Panel } from '../../ui/page';
import type { Reply } from '../../worker/protocol';

function Choices() {
  const { params, set } = useView();
  const anew = { release: undefined, earlier: withEarlierChoice(params) };
  return (
    <div className="row">
      <Select
        label="Level"
        choices={[{ id: '', name: 'as suggested' }, ...choicesOf(LEVELS)]}
        value={params.level}
        onChange={(id) => set({ level: id, ...anew })}
      />
      <Select
        label="Pod Security version"
        choices={[{ id: '', name: 'the one in use now' }, ...choicesOf(PSS_VERSIONS)]}
        value={params.version}
        onChange={(id) => set({ version: id, ...anew })}
      />
    </div>
  );
}

/** What is left out until it is chosen. */
function Decisions({ loosening, held }: Pick<Reply<'plan'>, 'loosening' | 'held'>) {
  const { params, set } = useView();
  const released = params.release?.split('/') ?? [];
  const ticking = {
    isTicked: (name: string) => released.includes(name),
    onTick: (name: string, ticked: boolean) =>
      set({ release: (ticked ? [...released, name] : released.filter((each) => each !== name)).join('/') }, true),
  };
  const allow = (
    <Toggle
      label="Allow loosening"
      checked={Boolean(params.allowLoosening)}
      onChange={(checked) => set({ allowLoosening: checked ? '1' : undefined }, true)}
    />
  );
  return (
    <>
      {loosening.size > 0 && (
        <Panel title={`Loosening in ${count(loosening.size, 'namespace')}`} actions={allow}>
          <p>These changes take protection away, so the plan leaves them out until you allow them.</p>
          <TableRows id="loosening" table={loosening} />
        </Panel>
      )}
      {held.size > 0 && (
        <Panel title="Held back">
          <p>Enforcing here may reject pods. Tick a namespace to enforce there anyway.</p>
          <TableRows id="held" table={held} ticking={ticking} />
        </Panel>
      )}
    </>
  );
}

function Exports({ question }: { question: Params }) {
  const { set } = useView();
  const query = useAnswer('plan', question);
  return (
    <Answered query={query}>
      {({ loosening, held, formats, format, file, text, stages, hasChanges }) => (
        <>
          <Decisions loosening={loosening} held={held} />
          <Panel
            title="Commands and files"
            actions={
              <>
                {hasChanges && (
                  <PreviewButton
                    params={{ plan: queryOf({ ...question, format: undefined }) }}
                    disabled={query.isPlaceholderData}
                  />
                )}
                <Button icon={Download} disabled={query.isPlaceholderData} onClick={() => download(file, text)}>
                  Download
                </Button>
              </>
            }
          >
            <p>Keep this page’s address: it shows the plan’s progress, and its undo, after you have run it.</p>
            <Segments label="Format" choices={formats} value={format} onChange={(id) => set({ format: id })} />
            {stages ? <Sections sections={stages} /> : <Code text={text} />}
          </Panel>
        </>
      )}
    </Answered>
  );
}

function CopyPlan({ question }: { question: Params }) {
  const { data, isPlaceholderData } = useAnswer('plan', question);
  return (
    <Button
      icon={Copy}
      primary
      disabled={!data || isPlaceholderData}
      onClick={() => data && copyText(data.text, 'Plan')}
    >
      Copy plan
    </Button>
  );
}

export function PlanPage() {
  const { params, set } = useView();
  const { names, among, from, madeOn, earlier, level, version, allowLoosening, release, format, filter } = params;
  const question = { names, among, from, madeOn, earlier, level, version, allowLoosening, release, format };
  const query = useAnswer('plan', question);
  // The address keeps the labels that the plan started from, so that its undo outlasts running it.
  const started = from || query.isPlaceholderData ? undefined : query.data?.from;
  const startedOn = query.data?.madeOn;
  useEffect(() => {
    if (started) set({ from: started, madeOn: startedOn }, true);
  }, [started, startedOn, set]);
  const shown = useShownRows(filter ? query.data?.table : undefined, filter);
  const hasRows = filter ? Boolean(shown?.length) : Boolean(query.data?.table.size);
  const narrowed = shown ? { ...question, among: shown.join('/') } : question;
  const restart = from && (
    <Button
      icon={RotateCcw}
      onClick={() =>
        set({ from: undefined, madeOn: undefined, earlier: undefined, release: undefined, allowLoosening: undefined })
      }
    >
      Start a new plan
    </Button>
  );
  return (
    <Page
      title="Label plan"
      headline={query.error ? undefined : query.data?.headline}
      intro="Commands that give each namespace its Pod Security level: warn first, then enforce. Grantmap only writes them; you run them."
      actions={
        <>
          {restart}
          {hasRows && <CopyPlan question={narrowed} />}
        </>
      }
    >
      <Answered query={query}>
        {({ caption, table }) => (
          <>
            <DataTable
              isHeadline
              caption={caption}
              table={table}
              above={table.size > 0 && <Choices />}
              empty="Nothing to run. To plan a level of your own choice, tick namespaces on the Namespaces screen."
            />
            {hasRows && <Exports question={narrowed} />}
          </>
        )}
      </Answered>
    </Page>
  );
}
