import { Check, CircleAlert, CircleHelp, Copy, Download, FlaskConical, Info, X } from 'lucide-react';
import type { MouseEvent, ReactNode } from 'react';
import { asCommand } from '../formats/script';
import { isConclusive } from '../model/gaps';
import { escapeControls } from '../model/text';
import type { Params } from '../model/view';
import { useAnswer, withSession } from '../state/answers';
import { noteHandedOut } from '../state/handedOut';
import { tryFix, useIsLoading } from '../state/loading';
import { copyText, download, fileName, share } from '../state/sharing';
import { useCluster, useView } from '../state/view';
import { useIsLate } from '../state/waiting';
import { CellView, keyed, Sections } from '../ui/content';
import { Button, Loading } from '../ui/controls';
import { Menu } from '../ui/overlays';
import type { Reply } from '../worker/protocol';
import { Answered } from './Answered';
import { HandedOut } from './HandedOut';

const SIGNS = {
  good: { Icon: Check, word: 'Good' },
  info: { Icon: Info, word: 'Note' },
  warn: { Icon: CircleAlert, word: 'Take care' },
  bad: { Icon: X, word: 'Problem' },
  unknown: { Icon: CircleHelp, word: 'Unknown' },
};

function Checks({ checks }: Pick<Reply<'fix'>, 'checks'>) {
  return (
    <ul className="checks">
      {keyed(
        checks.map(({ tone, text, lines }) => {
          const { Icon, word } = SIGNS[tone];
          return (
            <li key={text} className={tone}>
              <Icon size={15} role="img" aria-label={word} aria-hidden={false} />
              <div>
                <CellView cell={{ text, lines }} />
              </div>
            </li>
          );
        }),
      )}
    </ul>
  );
}

export function PreviewButton({
  params,
  disabled,
  children = 'Try as a what-if',
}: {
  params: Params;
  disabled?: boolean;
  children?: string;
}) {
  const { options, goOn } = useView();
  const isBusy = useIsLoading();
  // The second click of a double click would add a second entry to the history.
  const preview = async ({ detail }: MouseEvent) =>
    detail < 2 && (await tryFix(params, options)) && goOn({ path: '/changes' });
  return (
    <Button icon={FlaskConical} disabled={disabled || isBusy} onClick={preview}>
      {children}
    </Button>
  );
}

function useExports({ caption: { title }, script = '', saved }: Reply<'fix'>, params: Params) {
  const { options } = useView();
  const isOfFiles = useCluster(({ loaded }) => loaded?.origin.type === 'files') && !options.hideNames;
  const isManifests = useAnswer('clusterInfo').data?.source.type === 'manifests';
  const taking = (take: () => unknown) => () => {
    if (!options.hideNames) noteHandedOut({ title, script });
    return take();
  };
  const patch = () => withSession(options, (ready) => ready.gitPatch({ name: 'fix', params, options }));
  return {
    copy: taking(() => copyText(asCommand(script, 'apply'), 'Commands')),
    savePatch: isOfFiles && isManifests && (() => share(async () => download(fileName(title, 'patch'), await patch()))),
    others: [
      { name: 'Copy a dry run', run: () => copyText(asCommand(script, 'check'), 'Dry run') },
      { name: 'Copy undo', run: () => copyText(asCommand(script, 'undo'), 'Undo') },
      { name: 'Download script', run: taking(() => download(fileName(title, 'sh'), script)) },
      { name: 'Download change set', run: () => download(fileName(title, 'json'), saved) },
    ],
  };
}

function Actions({
  answer,
  params,
  isStale,
  isAside,
  children,
}: {
  answer: Reply<'fix'>;
  params: Params;
  isStale: boolean;
  isAside?: boolean;
  children?: ReactNode;
}) {
  const { script, where, buildsOnWhatIf, isWhatIf } = answer;
  const { copy, savePatch, others } = useExports(answer, params);
  return (
    <div className="fix-actions">
      <div className="row">
        {script && savePatch && (
          <Button icon={Download} primary={!isAside} disabled={isStale} onClick={savePatch}>
            Git patch
          </Button>
        )}
        {script && (
          <Button icon={Copy} primary={!savePatch && !isAside} disabled={isStale} onClick={copy}>
            Copy commands
          </Button>
        )}
        {!isWhatIf && !answer.precedesWhatIf && (
          <PreviewButton params={params} disabled={isStale}>
            {buildsOnWhatIf ? 'Add to the what-if' : undefined}
          </PreviewButton>
        )}
        {script && !isStale && <Menu label="More" icon={Download} items={others} />}
        {!isStale && children}
      </div>
      <small>
        {buildsOnWhatIf
          ? 'This fix builds on your what-if. Add it, then copy the commands for both from Changes. Or undo the what-if first.'
          : script && escapeControls(where)}
      </small>
    </div>
  );
}

interface Props {
  /** What to fix, as the question `fix` takes it. Nothing stands for the what-if. */
  aim: Params;
  /** Set where the page shows the objects itself. */
  withoutDiffs?: boolean;
  /** The page's primary action is elsewhere. */
  isAside?: boolean;
  /** Further buttons. */
  children?: ReactNode;
}

/** Every change that Grantmap proposes is shown by this: the ways, the diff, what a what-if showed, and the commands. */
export function FixPanel({ aim, withoutDiffs, isAside, children }: Props) {
  const { params: address, set } = useView();
  const params = { ...aim, option: address.option };
  const query = useAnswer('fix', params);
  // What was checked of the last fix must not pass for this one's.
  if (useIsLate(query)) return <Loading />;
  return (
    <Answered query={query}>
      {(answer) => {
        const { caption, options, option, text, diffs, checks, isWhatIf } = answer;
        if (!options.length)
          return (
            <div className="fix stack">
              <p>{escapeControls(caption.title)}</p>
              {children && !query.isPlaceholderData && <div className="row">{children}</div>}
              <HandedOut />
            </div>
          );
        return (
          <div className="fix stack">
            {options.length > 1 ? (
              <fieldset className="options" aria-label="Fixes">
                {options.map(({ id, title }) => (
                  <button key={id} type="button" aria-pressed={id === option} onClick={() => set({ option: id }, true)}>
                    {escapeControls(title)}
                  </button>
                ))}
              </fieldset>
            ) : (
              !isWhatIf && <strong>{escapeControls(caption.title)}</strong>
            )}
            {text && <p>{escapeControls(text)}</p>}
            {checks.length > 0 && (
              <div className="section">
                <h3>{isWhatIf ? 'Before you apply it' : 'Checked on a copy of this cluster'}</h3>
                <Checks checks={checks} />
                {!isConclusive(caption.gaps) && checks.some(({ tone }) => tone === 'unknown') && (
                  <small>Not every kind of object was read, so a check with a question mark may miss something.</small>
                )}
              </div>
            )}
            {/* A long diff must not push a warning out of view while the buttons are in it. */}
            {!withoutDiffs && <Sections sections={diffs} />}
            <Actions answer={answer} params={params} isStale={query.isPlaceholderData} isAside={isAside}>
              {children}
            </Actions>
          </div>
        );
      }}
    </Answered>
  );
}
