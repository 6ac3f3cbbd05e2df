import { Undo2 } from 'lucide-react';
import { describeRef } from '../model/ref';
import { listed } from '../model/text';
import { undoSteps } from '../state/loading';
import { useView } from '../state/view';
import { Banner, Button } from '../ui/controls';
import type { Reply } from '../worker/protocol';
import { COMPARING_SCREENS } from './ShownCluster';

const PAIRS = {
  baseline: {
    text: ' It is compared with the earlier snapshot.',
    other: 'cluster',
    offer: 'Compare the what-if alone',
  },
  cluster: {
    text: ' The earlier snapshot is left aside.',
    other: 'baseline',
    offer: 'Compare with the earlier snapshot',
  },
} as const;

export function WhatIfBanner({
  info: { whatIf, whatIfSize, isRemovalLast, missing, choiceOfPair },
}: {
  info: Reply<'clusterInfo'>;
}) {
  const { path, options, setOptions, href } = useView();
  if (!whatIf) return null;
  const undo = () => (isRemovalLast ? setOptions({ without: options.without?.slice(0, -1) }) : undoSteps(1));
  const undoAll = () => undoSteps().then(() => options.without?.length && setOptions({ without: [] }));
  const lacking = missing.length ? ` Not in this snapshot: ${listed(missing.map(describeRef))}.` : '';
  const pair = choiceOfPair && PAIRS[choiceOfPair];
  // A screen that compares names its pair under the headline.
  const compared = pair && !COMPARING_SCREENS.includes(path) ? pair.text : '';
  return (
    <Banner tone="warn" text={`What if: every screen shows the cluster ${whatIf}.${compared}${lacking}`}>
      {pair && <Button onClick={() => setOptions({ against: pair.other })}>{pair.offer}</Button>}
      {path !== '/changes' && (
        <a className="button" href={href({ path: '/changes' })}>
          See the effects
        </a>
      )}
      <Button icon={Undo2} onClick={undo}>
        Undo
      </Button>
      {whatIfSize > 1 && <Button onClick={undoAll}>End the what-if</Button>}
    </Banner>
  );
}
