import { join } from 'shlex';
import { escapeControls } from '../model/text';

export const kubectl = (...words: string[]): string => join(['kubectl', ...words]);

/** A line break in a name would end the comment and start a command. */
export const comment = (text: string): string => `# ${escapeControls(text)}`;

/** Joined to their kind or flag, names that start with a dash cannot pass for options. */
export const objectWords = (kind: string, name: string, namespace?: string): string[] => [
  `${kind.toLowerCase()}/${name}`,
  ...(namespace ? [`--namespace=${namespace}`] : []),
];
