import { clsx } from 'clsx';
import { type ReactNode, useLayoutEffect, useRef } from 'react';

interface Props {
  label: string;
  /** What it explains. A new selection shows from its top, and in a narrow window it lies over the foot of the page. */
  selected?: string;
  children: ReactNode;
}

export function SidePanel({ label, selected, children }: Props) {
  const panel = useRef<HTMLElement>(null);
  useLayoutEffect(() => panel.current?.scrollTo(0, 0), [selected]);
  return (
    <section
      ref={panel}
      className={clsx('side stack', { selection: selected })}
      aria-label={label}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard
      tabIndex={0}
      aria-live="polite"
    >
      {children}
    </section>
  );
}
