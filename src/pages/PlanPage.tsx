import { Copy, Download } from 'lucide-react';
import { useAnswer } from '../state/answers';
import { copyText, download } from '../state/sharing';
import { useView } from '../state/view';
import { Code, Page, Panel } from '../ui/content';
import { Button, Segments } from '../ui/controls';
import { Answered } from './shared/Answered';
import { DataTable } from './shared/DataTable';

export function PlanPage() {
  const { params, set } = useView();
  return (
    <Page
      title="Roll-out plan"
      intro="Warn and audit first, then enforce, with versions pinned. Grantmap only writes the commands; you run them."
    >
      <Answered query={useAnswer('plan', { names: params.names, format: params.format })}>
        {({ caption, table, formats, format, file, text }) => (
          <>
            <DataTable caption={caption} table={table} empty="No namespace has a label change to make" />
            {table.size > 0 && (
              <Panel
                title="Take it with you"
                actions={
                  <>
                    <Button icon={Download} onClick={() => download(file, text)}>
                      Download
                    </Button>
                    <Button icon={Copy} primary onClick={() => copyText(text, 'Plan')}>
                      Copy plan
                    </Button>
                  </>
                }
              >
                <Segments label="Format" choices={formats} value={format} onChange={(id) => set({ format: id })} />
                <Code text={text} />
              </Panel>
            )}
          </>
        )}
      </Answered>
    </Page>
  );
}
