import { clsx } from 'clsx';
import { CircleAlert, Info, LoaderCircle, type LucideIcon } from 'lucide-react';
import { type ComponentProps, type ReactNode, useId, useRef, useState } from 'react';
import { escapeControls, escapeControlsInLines } from '../model/text';

interface ButtonProps extends ComponentProps<'button'> {
  icon?: LucideIcon;
  /** The name of a button that shows only its icon. */
  label?: string;
  primary?: boolean;
  quiet?: boolean;
}

export function Button({ icon: Icon, label, primary, quiet, children, ...props }: ButtonProps) {
  return (
    <button
      type="button"
      aria-label={label}
      title={label}
      {...props}
      className={clsx('button', { primary, quiet, bare: !children })}
    >
      {Icon && <Icon size={15} aria-hidden />}
      {children}
    </button>
  );
}

export function FileButton({
  onFiles,
  folder,
  children,
  ...props
}: ButtonProps & { folder?: boolean; onFiles(files: File[]): void }) {
  const input = useRef<HTMLInputElement>(null);
  const onChange: ComponentProps<'input'>['onChange'] = ({ target }) => {
    if (target.files?.length) onFiles([...target.files]);
    target.value = '';
  };
  return (
    <>
      <input ref={input} type="file" multiple hidden onChange={onChange} {...(folder && { webkitdirectory: '' })} />
      <Button {...props} onClick={() => input.current?.click()}>
        {children}
      </Button>
    </>
  );
}

export interface Choice {
  id: string;
  name: string;
}

export const choicesOf = (values: readonly string[]): Choice[] => values.map((id) => ({ id, name: id }));

interface ChoiceProps {
  label: string;
  choices: Choice[];
  value: string | undefined;
  onChange(id: string): void;
}

export function Segments({ label, choices, value, onChange }: ChoiceProps) {
  return (
    <fieldset className="segments" aria-label={label}>
      {choices.map(({ id, name }) => (
        <button key={id} type="button" aria-pressed={id === value} onClick={() => onChange(id)}>
          {name}
        </button>
      ))}
    </fieldset>
  );
}

export function Select({ label, choices, value, onChange }: ChoiceProps) {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      <select id={id} value={value ?? ''} onChange={({ target }) => onChange(target.value)}>
        {choices.map((choice) => (
          <option key={choice.id} value={choice.id}>
            {escapeControls(choice.name)}
          </option>
        ))}
      </select>
    </div>
  );
}

export function Field({
  label,
  suggestions,
  ...props
}: ComponentProps<'input'> & { label: string; suggestions?: string[] }) {
  const id = useId();
  // A thousand options take long to render, so they wait until they are wanted.
  const [wasFocused, setFocused] = useState(false);
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      <input
        id={id}
        list={suggestions && `${id}-list`}
        autoComplete="off"
        spellCheck={false}
        onFocus={() => setFocused(true)}
        {...props}
      />
      {suggestions && (
        <datalist id={`${id}-list`}>
          {wasFocused && suggestions.map((word) => <option key={word} value={word} />)}
        </datalist>
      )}
    </div>
  );
}

export function Toggle({
  label,
  checked,
  onChange,
}: {
  label: string;
  checked: boolean;
  onChange(checked: boolean): void;
}) {
  return (
    <label className="toggle">
      <input type="checkbox" checked={checked} onChange={({ target }) => onChange(target.checked)} />
      {label}
    </label>
  );
}

export function Loading({ text = 'Working it out…' }: { text?: string }) {
  return (
    <p className="empty" role="status">
      <LoaderCircle className="spin" size={18} aria-hidden /> {text}
    </p>
  );
}

export function Banner({
  tone,
  text,
  children,
}: {
  tone: 'info' | 'warn' | 'bad';
  text: string;
  children?: ReactNode;
}) {
  const Icon = tone === 'info' ? Info : CircleAlert;
  return (
    <div className={`banner ${tone}`} role={tone === 'bad' ? 'alert' : 'status'}>
      <Icon size={16} aria-hidden />
      <p>{escapeControlsInLines(text)}</p>
      {children}
    </div>
  );
}
