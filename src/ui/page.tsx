import { createContext, type ReactNode, use, useId, useLayoutEffect, useMemo, useState } from 'react';
import { createPortal } from 'react-dom';
import { escapeControls } from '../model/text';
import type { Caption, Cell } from '../model/view';
import { Provenance, Unread, unreadOf, Warnings } from './Caveats';
import { CellView } from './content';
import { OfferExport, useExportMenu } from './exportMenu';
import { FirstResults, StillWorking } from './firstResults';

interface Shown {
  caption: Caption;
  isHeadline?: boolean;
  verdict?: Cell;
}

interface Head {
  show(id: string, shown: Shown | undefined): void;
  /** The caption whose gaps stand under the headline. */
  lead?: Caption;
  /** Where the headline's panel puts its controls. */
  tools: HTMLElement | null;
}

const PageHead = createContext<Head>({ show: () => undefined, tools: null });

/** What a page's answers are about. */
export const PageSubject = createContext<{ cluster?: string; comparedWith?: string }>({});

/** Tells the page of an answer on it, so that the page shows its warnings, source and notes. */
function useCaption(caption: Caption | undefined, isHeadline?: boolean, verdict?: Cell): void {
  const [id, { show }] = [useId(), use(PageHead)];
  useLayoutEffect(() => {
    show(id, caption && { caption, isHeadline, verdict });
    return () => show(id, undefined);
  }, [show, id, caption, isHeadline, verdict]);
}

interface PageProps {
  /** The screen's name, and its headline until an answer gives one. */
  title: string;
  /** The answer in a sentence, where that is not the title of a headline panel. */
  headline?: string;
  intro?: ReactNode;
  /** The page's one primary action, and at most a quiet one beside it. */
  actions?: ReactNode;
  /** Chooses among the screen's views. It stands below the headline. */
  tabs?: ReactNode;
  /** Of an answer that no panel shows. */
  caption?: Caption;
  children: ReactNode;
}

export function Page({ title, headline, intro, actions, tabs, caption, children }: PageProps) {
  const [answers, setAnswers] = useState<Record<string, Shown | undefined>>({});
  const [tools, setTools] = useState<HTMLElement | null>(null);
  const [show] = useState(
    () => (id: string, shown: Shown | undefined) => setAnswers((all) => ({ ...all, [id]: shown })),
  );
  const exports = useExportMenu();
  const { cluster, comparedWith } = use(PageSubject);
  const excerpt = use(FirstResults);
  const main = Object.values(answers).find((each) => each?.isHeadline);
  const captions = [main?.caption, caption, ...Object.values(answers).map((each) => each?.caption)].flatMap(
    (each) => each ?? [],
  );
  const [lead] = captions;
  const head = useMemo(() => ({ show, lead, tools }), [show, lead, tools]);
  return (
    <PageHead value={head}>
      <title>{`${escapeControls(title)} · Grantmap`}</title>
      <div className="page-head">
        <h1 className="grow">
          {escapeControls(headline ?? main?.caption.title ?? title)}
          {main?.verdict && (
            <>
              {' '}
              <CellView cell={main.verdict} />
            </>
          )}
        </h1>
        <div className="row">
          <span className="contents" ref={setTools} />
          {!excerpt && exports.menu}
          {actions}
        </div>
        <div className="byline">
          {cluster && (
            <span className="subject">
              <strong>{escapeControls(cluster)}</strong>
              {comparedWith && escapeControls(`, compared with ${comparedWith}.`)}
            </span>
          )}
          {!excerpt && intro && <span className="intro">{intro}</span>}
          {lead && <Provenance captions={captions} />}
        </div>
        <Unread gaps={unreadOf(lead?.gaps ?? [])} />
      </div>
      {excerpt && <StillWorking {...excerpt} />}
      {tabs && <div className="tabs">{tabs}</div>}
      <Warnings warnings={captions.flatMap(({ warnings }) => warnings)} />
      <OfferExport value={exports.offer}>{children}</OfferExport>
    </PageHead>
  );
}

interface PanelProps {
  title?: string;
  caption?: Caption;
  /** Its answer is the screen's: the page shows the title and the controls. */
  isHeadline?: boolean;
  /** Follows a headline that is a question. */
  verdict?: Cell;
  actions?: ReactNode;
  className?: string;
  children: ReactNode;
}

export function Panel({ title, caption: given, isHeadline, verdict, actions, className = '', children }: PanelProps) {
  // What a first result sums up and lacks is not true of the cluster.
  const caption = given?.isFirst ? undefined : given;
  useCaption(caption, isHeadline, verdict);
  const { lead, tools } = use(PageHead);
  const further = unreadOf(caption?.gaps ?? []).filter(
    ({ kind }) => !unreadOf(lead?.gaps ?? []).some((gap) => gap.kind === kind),
  );
  return (
    <div className={`panel ${className}`}>
      {isHeadline ? (
        <>
          <h2 className="hidden">Answer</h2>
          {tools && createPortal(actions, tools)}
        </>
      ) : (
        <div className="panel-head">
          <div className="grow">
            <h2>{escapeControls(title ?? caption?.title ?? (given ? 'Found so far' : ''))}</h2>
            <Unread gaps={further} />
          </div>
          {actions && <div className="row">{actions}</div>}
        </div>
      )}
      {children}
    </div>
  );
}
