import { kindLabel } from '../model/ref';
import type { Progress } from '../model/snapshot';
import { count, escapeControls } from '../model/text';
import type { Cell } from '../model/view';
import type { Reading } from '../state/store';
import { useCluster, useView } from '../state/view';
import { CellView } from '../ui/content';
import { Button, Loading } from '../ui/controls';
import { Panel } from '../ui/page';

function stateOf({ state, done, total }: Progress): Cell {
  if (state === 'done') return { text: done ? count(done, 'object') : 'read', tone: 'good' };
  if (state === 'failed') return { text: 'not read in full', tone: 'warn' };
  return { text: state === 'reading' && total ? `${Math.floor((100 * done) / total)}%` : state, tone: 'muted' };
}

const TITLES: Record<Reading['part'], string> = {
  current: 'Reading…',
  baseline: 'Reading the earlier snapshot…',
  audit: 'Reading the audit log…',
};

export function LoadProgress() {
  const readings = useCluster((cluster) => cluster.readings);
  if (useView().isAboutAll) return null;
  return readings?.map(({ part, progress, cancel }) => (
    <Panel key={part} className="reading" title={TITLES[part]} actions={<Button onClick={cancel}>Cancel</Button>}>
      {progress.length ? (
        <ul className="progress" aria-label="Progress">
          {progress.slice(-30).map((each) => (
            <li key={each.item} className="row">
              <span className="grow">{escapeControls(kindLabel(each.item))}</span>
              <CellView cell={stateOf(each)} />
            </li>
          ))}
        </ul>
      ) : (
        <Loading />
      )}
    </Panel>
  ));
}
