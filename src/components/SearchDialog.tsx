import { Command } from 'cmdk';
import { type KeyboardEvent, useEffect, useState } from 'react';
import { fullName, kindLabel, type Ref, refKey } from '../model/ref';
import { escapeControls } from '../model/text';
import type { Link } from '../model/view';
import { useAnswer } from '../state/answers';
import { Dialog } from '../ui/overlays';

interface Props {
  title: string;
  kinds?: string;
  onPick(target: Ref, link: Link): void;
  onClose(): void;
}

export function SearchDialog({ title, kinds, onPick, onClose }: Props) {
  const [text, setText] = useState('');
  const [marked, setMarked] = useState('');
  // Enter can come before the results of what was typed, and then waits for them.
  const [isEntered, setEntered] = useState(false);
  const { data, isPlaceholderData } = useAnswer('search', { text, kinds });
  const [hits, isCurrent] = [data?.hits, Boolean(data) && !isPlaceholderData];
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
    setMarked('');
    setEntered(false);
  };
  const keys = hits?.map(({ target }) => encodeURIComponent(refKey(target))) ?? [];
  return (
    <Dialog title={title} onClose={onClose}>
      <Command
        label={title}
        shouldFilter={false}
        value={keys.includes(marked) ? marked : (keys[0] ?? '')}
        onValueChange={setMarked}
        onKeyDown={onKeyDown}
      >
        <Command.Input value={text} onValueChange={onType} placeholder="A name, or a kind and a name" />
        <Command.List>
          {hits?.map(({ target, link }, index) => (
            <Command.Item key={keys[index]} value={keys[index]} onSelect={() => pick({ target, link })}>
              {escapeControls(fullName(target))}
              <small>{kindLabel(target.kind)}</small>
            </Command.Item>
          ))}
        </Command.List>
        {hits?.length === 0 && <p className="empty">Nothing that was read has that name.</p>}
      </Command>
    </Dialog>
  );
}
