import type { Section } from '../../model/view';
import { quotedSection } from './admission';
import type { Diagnosis } from './diagnosis';
import { EXAMPLES } from './forms';
import type { UnreadRefusal } from './refusal';

export const FORMS_SECTION: Section = {
  title: 'Messages that Grantmap understands',
  text: 'Each must be whole. It can stand alone or inside the output of kubectl or Helm, an event or a log.',
  items: EXAMPLES.map(([text, sub]) => ({ text, sub })),
};

export const diagnoseUnread = (refusal: UnreadRefusal): Diagnosis => ({
  refusal,
  cause: 'unknown',
  outcome: 'unknown',
  verdict: { text: 'not checked', tone: 'unknown' },
  summary: refusal.isCut ? 'A refusal is cut off' : 'A refusal is of a kind that Grantmap does not know',
  stage: 'Unknown',
  sections: refusal.isCut ? [] : [...quotedSection(refusal), FORMS_SECTION],
  fixes: [],
  advice: refusal.isCut
    ? 'Paste the whole message, since its end says what was refused and where. An event has its full text in kubectl get events -o yaml.'
    : undefined,
});
