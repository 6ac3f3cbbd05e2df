import { DropdownMenu, Popover } from 'radix-ui';
import type { ReactNode } from 'react';

// Each is mounted by the first click on its trigger, and so starts open.

export interface MenuItem {
  name: string;
  hint?: string;
  run(): unknown;
}

export interface MenuGroup {
  title: string;
  items: MenuItem[];
}

/** A function is asked each time that the menu opens. */
export type MenuContent = MenuItem[] | (() => MenuGroup[]);

const itemsOf = (items: MenuItem[]) =>
  items.map(({ name, hint, run }) => (
    <DropdownMenu.Item key={name} onSelect={run}>
      {name}
      {hint && <small>{hint}</small>}
    </DropdownMenu.Item>
  ));

/** The first group is spread out, and each further one is a submenu. */
function Groups({ groups }: { groups(): MenuGroup[] }) {
  const [first, ...others] = groups();
  return (
    <>
      {others.length > 0 && <DropdownMenu.Label className="menu-title">{first?.title}</DropdownMenu.Label>}
      {itemsOf(first?.items ?? [])}
      {others.length > 0 && <DropdownMenu.Separator className="menu-line" />}
      {others.map(({ title, items }) => (
        <DropdownMenu.Sub key={title}>
          <DropdownMenu.SubTrigger className="submenu">{title}</DropdownMenu.SubTrigger>
          <DropdownMenu.Portal>
            <DropdownMenu.SubContent className="popup menu" collisionPadding={8}>
              {itemsOf(items)}
            </DropdownMenu.SubContent>
          </DropdownMenu.Portal>
        </DropdownMenu.Sub>
      ))}
    </>
  );
}

export function FloatingMenu({
  trigger,
  items,
  isBeside,
}: {
  trigger: ReactNode;
  items: MenuContent;
  isBeside?: boolean;
}) {
  return (
    <DropdownMenu.Root modal={false} defaultOpen>
      <DropdownMenu.Trigger asChild>{trigger}</DropdownMenu.Trigger>
      <DropdownMenu.Content className="popup menu" align={isBeside ? 'start' : 'end'} sideOffset={6}>
        {Array.isArray(items) ? itemsOf(items) : <Groups groups={items} />}
      </DropdownMenu.Content>
    </DropdownMenu.Root>
  );
}

export function FloatingPopup({
  trigger,
  label,
  children,
}: {
  trigger: ReactNode;
  label: string;
  children: ReactNode;
}) {
  return (
    <Popover.Root defaultOpen>
      <Popover.Trigger asChild>{trigger}</Popover.Trigger>
      <Popover.Portal>
        <Popover.Content className="popup stack" aria-label={label} sideOffset={6} collisionPadding={12}>
          {children}
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}
