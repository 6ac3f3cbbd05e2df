import { ChevronDown, type LucideIcon, X } from 'lucide-react';
import { DropdownMenu, Popover } from 'radix-ui';
import type { ReactNode } from 'react';
import { Button } from './controls';

export interface MenuItem {
  name: string;
  run(): unknown;
}

export function Menu({ label, icon, items }: { label: string; icon: LucideIcon; items: MenuItem[] }) {
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>
        <Button icon={icon}>
          {label}
          <ChevronDown size={13} aria-hidden />
        </Button>
      </DropdownMenu.Trigger>
      <DropdownMenu.Content className="popup menu" align="end" sideOffset={6}>
        {items.map(({ name, run }) => (
          <DropdownMenu.Item key={name} onSelect={run}>
            {name}
          </DropdownMenu.Item>
        ))}
      </DropdownMenu.Content>
    </DropdownMenu.Root>
  );
}

export function Popup({ trigger, label, children }: { trigger: ReactNode; label: string; children: ReactNode }) {
  return (
    <Popover.Root>
      <Popover.Trigger asChild>{trigger}</Popover.Trigger>
      <Popover.Content className="popup stack" aria-label={label} sideOffset={6} collisionPadding={12}>
        {children}
      </Popover.Content>
    </Popover.Root>
  );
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
