import { Undo2 } from 'lucide-react';
import { asCommand } from '../formats/script';
import { escapeControls } from '../model/text';
import { useHandedOut } from '../state/handedOut';
import { copyText } from '../state/sharing';
import { useView } from '../state/view';
import { keyed } from '../ui/content';
import { Button } from '../ui/controls';
import { Panel } from '../ui/page';

const TITLE = 'Commands that you copied earlier';

/** The undo of each script that left this tab. */
export function HandedOut({ isPanel }: { isPanel?: boolean }) {
  const scripts = useHandedOut((state) => state.scripts);
  if (useView().options.hideNames || !scripts.length) return null;
  const list = keyed(
    scripts.map(({ title, script }) => (
      <div key={title} className="row">
        <span className="grow">{escapeControls(title)}</span>
        <Button icon={Undo2} onClick={() => copyText(asCommand(script, 'undo'), 'Undo')}>
          Copy undo
        </Button>
      </div>
    )),
  );
  return isPanel ? (
    <Panel title={TITLE}>{list}</Panel>
  ) : (
    <div className="section">
      <h3>{TITLE}</h3>
      {list}
    </div>
  );
}
