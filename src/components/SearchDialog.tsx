import { Command } from 'cmdk';
import { type ClipboardEvent, type KeyboardEvent, useEffect, useState } from 'react';
import { fullName, kindLabel, type Ref, refKey } from '../model/ref';
import { count, escapeControls, words } from '../model/text';
import type { Link } from '../model/view';
import { useAnswer } from '../state/answers';
import { keepPasted } from '../state/pasted';
import { Dialog } from '../ui/overlays';

interface Props {
  title: string;
  kinds?: string;
  onPick(target: Ref, link: Link): void;
  /** Set where it also takes an error message. */
  onExplain?(link: Link): void;
  onClose(): void;
}

const SHOWN_CHARACTERS = 300;

/** No search for a kind and a name has this many words. */
const isMessage = (text: string) => text.length > SHOWN_CHARACTERS || words(text).length > 4;

export function SearchDialog({ title, kinds, onPick, onExplain, onClose }: Props) {
  const [text, setText] = useState('');
  const [marked, setMarked] = useState('');
  // Enter can come before the results of what was typed, and then waits for them.
  const [isEntered, setEntered] = useState(false);
  // A field of one line would lose the line breaks, and shows only the start.
  const [pasted, setPasted] = useState<string>();
  const message = onExplain && (pasted ?? (isMessage(text) ? text : undefined));
  const { data, isPlaceholderData } = useAnswer('search', { text, kinds }, !message);
  const [hits, isCurrent] = message ? [undefined, true] : [data?.hits, Boolean(data) && !isPlaceholderData];
  const isUnfound = hits?.length === 0;
  const explain = () => {
    onClose();
    onExplain?.(keepPasted(message ?? text));
  };
  const pick = ({ target, link }: { target: Ref; link: Link }) => {
    onClose();
    onPick(target, link);
  };
  useEffect(() => {
    if (!isEntered || !isCurrent) return;
    setEntered(false);
    if (hits?.[0]) pick(hits[0]);
  });
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key !== 'Enter' || isCurrent) return;
    event.preventDefault();
    setEntered(true);
  };
  const onType = (typed: string) => {
    setText(typed);
    setPasted(undefined);
    setMarked('');
    setEntered(false);
  };
  const onPaste = (event: ClipboardEvent) => {
    const whole = event.clipboardData.getData('text');
    if (!onExplain || !isMessage(whole)) return;
    event.preventDefault();
    onType(words(whole.slice(0, SHOWN_CHARACTERS)).join(' '));
    setPasted(whole);
  };
  const canExplain = onExplain && (message || (isUnfound && words(text).length > 1));
  const lines = message?.trim().split('\n').length ?? 1;
  const keys = canExplain ? ['explain'] : (hits?.map(({ target }) => encodeURIComponent(refKey(target))) ?? []);
  return (
    <Dialog title={title} onClose={onClose}>
      <Command
        label={title}
        shouldFilter={false}
        value={keys.includes(marked) ? marked : (keys[0] ?? '')}
        onValueChange={setMarked}
        onKeyDown={onKeyDown}
      >
        <Command.Input
          value={text}
          onValueChange={onType}
          onPaste={onPaste}
          placeholder={onExplain ? 'Search, or paste an error message' : 'A name, or a kind and a name'}
        />
        <Command.List>
          {canExplain && (
            <Command.Item value="explain" onSelect={explain}>
              Explain this error
              <small>{lines > 1 ? count(lines, 'line') : 'Why it was refused, and the least fix'}</small>
            </Command.Item>
          )}
          {hits?.map(({ target, link }, index) => (
            <Command.Item key={keys[index]} value={keys[index]} onSelect={() => pick({ target, link })}>
              {escapeControls(fullName(target))}
              <small>{kindLabel(target.kind)}</small>
            </Command.Item>
          ))}
        </Command.List>
        {isUnfound && <p className="empty">Nothing that was read has that name.</p>}
      </Command>
    </Dialog>
  );
}
