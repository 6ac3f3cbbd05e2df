import { escapeControls } from '../../model/text';
import type { Checked } from './trial';

export const SIGNS: Record<Checked['tone'], string> = { good: '✓', info: '·', warn: '!', bad: '✗', unknown: '?' };

export const checkLines = (checks: Checked[]): string[] =>
  checks
    .flatMap(({ tone, text, lines = [] }) => [`${SIGNS[tone]} ${text}`, ...lines.map((line) => `    ${line}`)])
    .map(escapeControls);
