import { dump } from 'js-yaml';
import { useState } from 'react';
import { escapeControls } from '../model/text';
import { Code } from '../ui/content';
import { Field } from '../ui/controls';
import { Dialog } from '../ui/overlays';

const USUAL_DAYS = 90;

const dayIn = (days: number) => new Date(Date.now() + days * 86_400_000).toISOString().slice(0, 10);

/** Writes the entry for a policy file. Grantmap changes no file itself. */
export default function AcceptRisk({ id, isHidden, onClose }: { id: string; isHidden: boolean; onClose(): void }) {
  const [entry, setEntry] = useState({ reason: '', owner: '', expires: dayIn(USUAL_DAYS) });
  const field = (key: keyof typeof entry) => ({
    name: key,
    value: entry[key],
    onChange: ({ target }: { target: HTMLInputElement }) => setEntry({ ...entry, [key]: target.value }),
  });
  const text = dump([{ id: id.trim(), ...entry }], { lineWidth: -1 }).replace(/^(?=.)/gm, '  ');
  const today = dayIn(0);
  const isPast = Boolean(entry.expires) && entry.expires < today;
  return (
    <Dialog title="Accept this risk" onClose={onClose}>
      {isHidden ? (
        <p>To accept a risk, turn off Hide names in Settings. The policy file needs the real names.</p>
      ) : (
        <div className="stack">
          <p>
            Grantmap writes an entry for your policy file. The finding then stays off the list until the entry expires.
          </p>
          <small className="mono">{escapeControls(id.replace(/@~\w*$/, ''))}</small>
          <Field label="Reason" placeholder="why this access is needed" {...field('reason')} />
          <Field label="Owner" placeholder="the person or team responsible" {...field('owner')} />
          <Field label="Expires" type="date" min={today} aria-invalid={isPast} {...field('expires')} />
          {isPast ? (
            <p role="alert">That date has passed. Choose today or a later date.</p>
          ) : Object.values(entry).every((value) => value.trim()) ? (
            <>
              <p>
                Add this under <code>accepted:</code> in your policy file, which starts with <code>version: 1</code>.
                The finding comes back after that date, or sooner if the access grows.
              </p>
              <Code text={text} what="Entry" />
            </>
          ) : (
            <small>Fill in all three fields to get the entry.</small>
          )}
        </div>
      )}
    </Dialog>
  );
}
