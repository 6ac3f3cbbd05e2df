import { CircleDashed, Info } from 'lucide-react';
import { use } from 'react';
import { present, unique, uniqueBy } from '../model/collections';
import { distinctGaps, type Gap, gapLines, isLost, isPartial, kindsIn, splitGaps } from '../model/gaps';
import { count, escapeControls, listed } from '../model/text';
import type { Caption, Warning } from '../model/view';
import { Code, Host } from './content';
import { Banner, Button } from './controls';
import { Popup } from './overlays';

/** Those that could change an answer, which therefore stand beside it. */
export const unreadOf = (gaps: Gap[]): Gap[] => gaps.filter(({ cause }) => cause !== 'assumed');

/** The gravest cause, and the kinds that lack for other reasons. `Provenance` has the rest. */
function summaryOf(gaps: Gap[]): string {
  const { sentences, ofKinds } = splitGaps(gaps);
  const ofEarlier = kindsIn(ofKinds.filter(({ isOfBaseline }) => isOfBaseline));
  const own = kindsIn(ofKinds.filter(({ isOfBaseline }) => !isOfBaseline));
  const kinds = listed([...own, ...ofEarlier.map((kind) => `${kind} in the earlier snapshot`)]);
  const unread = `Not read${ofKinds.some(isPartial) ? ' in full' : ''}: ${kinds}. This answer may be incomplete.`;
  const hasCause = gaps.some((gap) => !ofKinds.includes(gap) && (gap.installers || isLost(gap)));
  // Kinds that are merely not in the files give way to a graver cause.
  const namesKinds = ofKinds.some(isLost) || (ofKinds.length > 0 && !hasCause);
  return [(hasCause || !namesKinds) && sentences[0], namesKinds && unread].filter(present).join(' ');
}

export function Unread({ gaps }: { gaps: Gap[] }) {
  const { href } = use(Host);
  if (!gaps.length) return null;
  return (
    <a className="unread" href={href({ path: '/sources' })}>
      <CircleDashed size={13} aria-hidden />
      {escapeControls(summaryOf(gaps))}
    </a>
  );
}

/** Stands above an answer that needs care, as where its question may not be the one that was meant. */
export function Warnings({ warnings }: { warnings: Warning[] }) {
  const { hrefWith } = use(Host);
  const distinct = uniqueBy(warnings, ({ text }) => text);
  const offers = uniqueBy(
    distinct.flatMap(({ instead = [] }) => instead),
    ({ params }) => hrefWith(params),
  );
  return distinct.map(({ text, instead = [], remedy }) => (
    <Banner key={text} tone={remedy ? 'info' : 'warn'} text={text}>
      {remedy && (
        <details className="remedy">
          <summary>Show the commands</summary>
          <Code text={remedy.command} what="Commands" />
          <small>Drop iam.json on this page.</small>
        </details>
      )}
      {instead
        .filter((each) => offers.includes(each))
        .map(({ label, params }) => (
          <a key={label} className="button" href={hrefWith(params)}>
            {escapeControls(label)}
          </a>
        ))}
    </Banner>
  ));
}

/** The source, notes and gaps of all answers on a screen, behind one button. */
export function Provenance({ captions }: { captions: Caption[] }) {
  const { href } = use(Host);
  const notes = unique(captions.flatMap((caption) => caption.notes));
  const lines = [...gapLines(distinctGaps(captions.flatMap((caption) => caption.gaps))), ...notes];
  return (
    <Popup
      label="Source and caveats"
      trigger={
        <Button icon={Info} quiet title="Source and caveats">
          {lines.length ? count(lines.length, 'note') : 'Source'}
        </Button>
      }
    >
      <div className="section provenance">
        <h2>Source and caveats</h2>
        <p>{escapeControls(captions[0]?.source ?? '')}</p>
        {lines.length > 0 && (
          <ul>
            {lines.map((line) => (
              <li key={line}>{escapeControls(line)}</li>
            ))}
          </ul>
        )}
        <a href={href({ path: '/sources' })}>See Data sources</a>
      </div>
    </Popup>
  );
}
