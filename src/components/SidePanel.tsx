import { clsx } from 'clsx';
import { X } from 'lucide-react';
import { type ReactNode, useLayoutEffect, useRef } from 'react';
import { Button } from '../ui/controls';

interface Props {
  label: string;
  /** What it explains. A new selection shows from its top, and in a narrow window it lies over the foot of the page. */
  selected?: string;
  /** Gives a selection a button that clears it. */
  onClose?(): void;
  children: ReactNode;
}

export function SidePanel({ label, selected, onClose, children }: Props) {
  const panel = useRef<HTMLElement>(null);
  // Some browsers return a promise, which React would take for a clean-up.
  useLayoutEffect(() => void panel.current?.scrollTo(0, 0), [selected]);
  return (
    <section
      ref={panel}
      className={clsx('side stack', { selection: selected })}
      aria-label={label}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard
      tabIndex={0}
      aria-live="polite"
    >
      {selected && onClose && (
        <div className="close-side">
          <Button icon={X} label="Clear the selection" quiet onClick={onClose} />
        </div>
      )}
      {children}
    </section>
  );
}
