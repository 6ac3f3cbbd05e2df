import { ChevronDown, type LucideIcon, X } from 'lucide-react';
import { type ComponentProps, cloneElement, type ReactElement, type ReactNode, useState } from 'react';
import { Button } from './controls';
import type { MenuContent, MenuGroup, MenuItem } from './floating';

export type { MenuGroup, MenuItem };

type Trigger = ReactElement<ComponentProps<'button'>>;

/** Placing a popup takes a sixth of the page's code, so a trigger is a plain button until it is first clicked. */
function useFloating(trigger: Trigger, role: 'menu' | 'dialog') {
  const [floating, setFloating] = useState<typeof import('./floating')>();
  const onClick = () => import('./floating').then(setFloating);
  return { floating, closed: cloneElement(trigger, { onClick, 'aria-haspopup': role, 'aria-expanded': false }) };
}

interface MenuProps {
  label: string;
  icon: LucideIcon;
  items: MenuContent;
}

export function Menu({ label, icon, items }: MenuProps) {
  const trigger = (
    <Button icon={icon}>
      {label}
      <ChevronDown size={13} aria-hidden />
    </Button>
  );
  return <MenuOf trigger={trigger} items={items} />;
}

/** `isBeside`: it stands at the left edge, and opens to the right. */
export function MenuOf(props: { trigger: Trigger; items: MenuContent; isBeside?: boolean }) {
  const { floating, closed } = useFloating(props.trigger, 'menu');
  return floating ? <floating.FloatingMenu {...props} /> : closed;
}

export function Popup(props: { trigger: Trigger; label: string; children: ReactNode }) {
  const { floating, closed } = useFloating(props.trigger, 'dialog');
  return floating ? <floating.FloatingPopup {...props} /> : closed;
}

const showModal = (dialog: HTMLDialogElement | null) => {
  dialog?.showModal();
  dialog?.querySelector('input')?.focus();
};

/** Open for as long as it is mounted. */
export function Dialog({ title, onClose, children }: { title: string; onClose(): void; children: ReactNode }) {
  return (
    <dialog ref={showModal} onClose={onClose} aria-label={title}>
      <div className="row">
        <h2 className="grow">{title}</h2>
        <Button
          icon={X}
          label="Close"
          quiet
          onClick={({ currentTarget }) => currentTarget.closest('dialog')?.close()}
        />
      </div>
      {children}
    </dialog>
  );
}
