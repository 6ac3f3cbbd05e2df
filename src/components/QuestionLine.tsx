import { type KeyboardEvent, type SubmitEvent, useId, useLayoutEffect, useState } from 'react';
import { messageOf } from '../model/errors';
import { completeQuestion } from '../model/questionCompletion';
import { formatQuestion, parseQuestion } from '../model/questionLine';
import { escapeControls } from '../model/text';
import type { Params } from '../model/view';
import { useAnswer } from '../state/answers';
import { useView } from '../state/view';
import { Banner, Button } from '../ui/controls';

interface Props {
  /** The question in the address. The line follows it. */
  asked: Params;
  onAsk(question: Params): void;
  /** Set where the screen cannot answer about one user or group. */
  isAboutEveryone?: boolean;
}

/** A question in one line, which completes verbs, resources and namespaces. */
export function QuestionLine({ asked, onAsk, isAboutEveryone }: Props) {
  const id = useId();
  const known = useAnswer('completions').data;
  const { hideNames } = useView().options;
  const line = formatQuestion(asked);
  const [draft, setDraft] = useState<string>();
  const [problem, setProblem] = useState<string>();
  const [isOpen, setOpen] = useState(false);
  const [active, setActive] = useState(-1);
  const show = (text: string | undefined, offers: boolean) => {
    setDraft(text);
    setProblem(undefined);
    setOpen(offers);
    setActive(-1);
  };
  // What was typed could hold a name that is now hidden.
  useLayoutEffect(() => show(undefined, false), [line, hideNames]);
  const offers = isOpen && known && draft ? completeQuestion(draft, known) : [];
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    setOpen(false);
    try {
      const question = parseQuestion(draft ?? line, known?.verbs);
      const caller = question.as ?? question.groups;
      if (isAboutEveryone && caller) return setProblem(`This screen answers for everyone. Leave out “${caller}”.`);
      if (formatQuestion(question) === line) show(undefined, false);
      onAsk(question);
    } catch (error) {
      setProblem(messageOf(error));
    }
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const { key, shiftKey } = event;
    if (!offers.length) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[key];
    const isMidWord = key === 'Tab' && !shiftKey && !draft?.endsWith(' ');
    const chosen = isMidWord ? offers[Math.max(active, 0)] : key === 'Enter' && offers[active];
    if (step) setActive((Math.max(active, step < 0 ? 0 : -1) + step + offers.length) % offers.length);
    else if (chosen) show(chosen.line, true);
    else if (key === 'Escape') setOpen(false);
    else return;
    event.preventDefault();
  };
  return (
    <>
      <form className="question-line" onSubmit={submit}>
        <input
          role="combobox"
          aria-label="Question"
          aria-autocomplete="list"
          aria-expanded={offers.length > 0}
          aria-controls={id}
          aria-activedescendant={offers[active] && `${id}-${active}`}
          aria-invalid={Boolean(problem)}
          autoComplete="off"
          autoCapitalize="none"
          spellCheck={false}
          placeholder={`Ask who can, such as: list secrets in ${known?.exampleNamespace ?? 'default'}`}
          value={draft ?? line}
          onChange={({ target }) => show(target.value, target.selectionStart === target.value.length)}
          onKeyDown={onKeyDown}
          onBlur={() => setOpen(false)}
        />
        <Button type="submit" primary>
          Ask
        </Button>
        <div id={id} role="listbox" aria-label="Completions" className="popup menu" hidden={!offers.length}>
          {offers.map((offer, index) => (
            <div
              key={offer.word}
              id={`${id}-${index}`}
              role="option"
              tabIndex={-1}
              aria-selected={index === active}
              onMouseDown={(event) => {
                // The line keeps the focus.
                event.preventDefault();
                show(offer.line, true);
              }}
            >
              {escapeControls(offer.word)}
              <small>{offer.noun}</small>
            </div>
          ))}
        </div>
      </form>
      {problem && <Banner tone="bad" text={`${problem} The answer below is still for the previous question.`} />}
    </>
  );
}
