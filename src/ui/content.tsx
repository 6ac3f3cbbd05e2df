import { clsx } from 'clsx';
import { Copy } from 'lucide-react';
import { createContext, Fragment, type ReactNode, use, useState } from 'react';
import type { Ref } from '../model/ref';
import { count, escapeControls, escapeControlsInLines, formatNumber } from '../model/text';
import { type Cell, type Link, linkTo, type Params, type Section } from '../model/view';
import { Button, Loading } from './controls';
import { FirstResults } from './firstResults';
import { splitAtMentions } from './mentions';

/** What the kit needs from the app around it. */
export const Host = createContext({
  href: (link: Link) => `#${link.path}`,
  /** The address of this view with some parameters changed. */
  hrefWith: (_changes: Params): string => '#',
  copy: (_text: string, _what: string): unknown => undefined,
});

export interface Selecting {
  selected?: string;
  onSelect?(id: string): void;
}

const SHOWN_CHARACTERS = 200;

function Lines({ lines, isFolded }: { lines: string[]; isFolded: boolean }) {
  const shown = isFolded ? 0 : lines.join('\n').slice(0, SHOWN_CHARACTERS).split('\n').length;
  const rest = lines.slice(shown);
  return (
    <>
      {shown > 0 && <small className="list">{lines.slice(0, shown).join('\n')}</small>}
      {rest.length > 0 && (
        <details className="rest">
          <summary>{isFolded ? 'Details' : count(rest.length, 'more line')}</summary>
          <small className="list">{rest.join('\n')}</small>
        </details>
      )}
    </>
  );
}

function Sentence({ text, mentions }: { text: string; mentions: Ref[] | undefined }) {
  const { href } = use(Host);
  if (!mentions) return escapeControls(text);
  return keyed(
    splitAtMentions(text, mentions).map(({ text: part, target }) =>
      target ? (
        <a key={part} className="mention" href={href(linkTo(target))}>
          {escapeControls(part)}
        </a>
      ) : (
        escapeControls(part)
      ),
    ),
  );
}

/** The first of a list, and a button for the rest. */
function Folded({ cells, most, className }: { cells: Cell[]; most: number; className?: string }) {
  const [isOpen, setOpen] = useState(false);
  // The button would take the room of one more.
  const isLong = cells.length > most + 1;
  return (
    <ul className={className}>
      {keyed(
        (isLong && !isOpen ? cells.slice(0, most) : cells).map((cell) => (
          <li key={cell.text}>
            <CellView cell={cell} />
          </li>
        )),
      )}
      {isLong && (
        <li>
          <button type="button" className="unfold" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
            {isOpen ? 'Show fewer' : `Show ${formatNumber(cells.length - most)} more`}
          </button>
        </li>
      )}
    </ul>
  );
}

const MOST_IN_SECTION = 12;

/** As many as take about two lines of a cell. */
function fitting(cells: Cell[]): number {
  let characters = 0;
  const fits = ({ text }: Cell) => {
    characters += text.length + 4;
    return characters <= 76;
  };
  return Math.max(1, cells.slice(0, 6).filter(fits).length);
}

export function CellView({
  cell: { text, sub, tone, mono, lines, items, link, mentions, select, cluster, shares, action },
  selected,
  onSelect,
}: { cell: Cell } & Selecting) {
  const { href } = use(Host);
  const words = (
    <span className={clsx(tone && `badge ${tone}`, { mono })}>
      <Sentence text={text} mentions={link || select ? undefined : mentions} />
    </span>
  );
  const picker = select && onSelect && (
    <button type="button" className="pick" aria-pressed={select === selected} onClick={() => onSelect(select)}>
      {words}
    </button>
  );
  return (
    <>
      {picker || (link ? <a href={href({ ...link, cluster })}>{words}</a> : words)}
      {shares && (
        <span className="shares" aria-hidden>
          {keyed(
            shares.map((share) => <span key={share.tone} className={share.tone} style={{ flexGrow: share.amount }} />),
          )}
        </span>
      )}
      {action && onSelect && (
        <button type="button" className="unfold" onClick={() => onSelect(action.id)}>
          {action.name}
        </button>
      )}
      {items?.length ? <Folded cells={items} most={fitting(items)} className="items" /> : null}
      {sub && (
        <small>
          <Sentence text={sub} mentions={mentions} />
        </small>
      )}
      {lines && <Lines isFolded={Boolean(sub)} lines={lines.map((line) => `• ${escapeControls(line)}`)} />}
    </>
  );
}

const DIFF_TONES: Record<string, string> = { '+ ': 'added', '- ': 'removed' };

export function Code({ text, what = 'Text', isDiff }: { text: string; what?: string; isDiff?: boolean }) {
  const { copy } = use(Host);
  const shown = escapeControlsInLines(
    text.length > 60_000 ? `${text.slice(0, 60_000)}\n… Copy or download it for the rest.` : text,
  );
  return (
    <div className="code">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard */}
      <pre tabIndex={0}>
        {isDiff
          ? shown
              .split('\n')
              .map((line) => <span key={line} className={DIFF_TONES[line.slice(0, 2)]}>{`${line}\n`}</span>)
          : shown}
      </pre>
      {!isDiff && <Button icon={Copy} label={`Copy ${what.toLowerCase()}`} quiet onClick={() => copy(text, what)} />}
    </div>
  );
}

/** Gives list items keys: they have no state, and no identity beyond their place. */
export const keyed = (nodes: ReactNode[]): ReactNode[] =>
  [...nodes.entries()].map(([place, node]) => <Fragment key={place}>{node}</Fragment>);

export function Sections({ sections }: { sections: Section[] }) {
  return keyed(
    sections.map(({ title, verdict, text, items, whole, code, diff }) => (
      <div key={title} className="section">
        <h3>
          <span>{escapeControls(title)}</span>
          {verdict && <CellView cell={verdict} />}
        </h3>
        {text && <p>{escapeControls(text)}</p>}
        {items?.length ? <Folded cells={items} most={MOST_IN_SECTION} /> : null}
        {whole && (
          <p className="whole">
            <CellView cell={whole} />
          </p>
        )}
        {code && <Code text={code} what={title} />}
        {diff && <Code text={diff} isDiff />}
      </div>
    )),
  );
}

export function Empty({ title, children }: { title: string; children?: ReactNode }) {
  if (use(FirstResults)) return <Loading />;
  return (
    <div className="empty">
      <strong>{escapeControls(title)}</strong>
      {children}
    </div>
  );
}
