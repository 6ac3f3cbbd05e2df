import { Copy, Download } from 'lucide-react';
import { LEVELS, PSS_VERSIONS } from '../model/level';
import { useAnswer } from '../state/answers';
import { copyText, download } from '../state/sharing';
import { useView } from '../state/view';
import { Code, Page, Panel, Sections } from '../ui/content';
import { Button, choicesOf, Segments, Select } from '../ui/controls';
import { Answered } from './shared/Answered';
import { DataTable } from './shared/DataTable';

export function PlanPage() {
  const { params, set } = useView();
  const { names, level, version } = params;
  const choices = (
    <div className="row">
      <Select
        label="Level"
        choices={[{ id: '', name: 'as suggested' }, ...choicesOf(LEVELS)]}
        value={level}
        onChange={(id) => set({ level: id })}
      />
      <Select
        label="Version"
        choices={[{ id: '', name: 'as it is evaluated now' }, ...choicesOf(PSS_VERSIONS)]}
        value={version}
        onChange={(id) => set({ version: id })}
      />
    </div>
  );
  return (
    <Page
      title="Roll-out plan"
      intro="Warn and audit first, then enforce, with versions pinned. Grantmap only writes the commands; you run them."
    >
      <Answered query={useAnswer('plan', { names, level, version, format: params.format })}>
        {({ caption, table, formats, format, file, text, stages }) => (
          <>
            <DataTable
              caption={caption}
              table={table}
              above={choices}
              empty="No namespace has a label change to make"
            />
            {table.size > 0 && (
              <Panel
                title="Take it with you"
                actions={
                  <>
                    <Button icon={Download} onClick={() => download(file, text)}>
                      Download
                    </Button>
                    <Button icon={Copy} onClick={() => copyText(text, 'Plan')}>
                      Copy plan
                    </Button>
                  </>
                }
              >
                <Segments label="Format" choices={formats} value={format} onChange={(id) => set({ format: id })} />
                {stages ? <Sections sections={stages} /> : <Code text={text} />}
              </Panel>
            )}
          </>
        )}
      </Answered>
    </Page>
  );
}
