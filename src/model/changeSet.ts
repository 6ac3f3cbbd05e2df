import { sortBy, unique } from './collections';
import { type FieldChange, fieldChanges, withChanges } from './fields';
import { isWorkloadKind } from './kinds';
import { isLevel, isLooser, levelLabel } from './level';
import type { KubeObject } from './objects';
import { type Ref, refKey, refOf } from './ref';

/** One object before and after. Without `before` it is created, and without `after` deleted. */
export interface Edit {
  before?: KubeObject;
  after?: KubeObject;
  /** Set where others come to rely on what it creates, so that an undo leaves it. */
  outlivesUndo?: true;
}

export interface Membership {
  user: string;
  group: string;
}

/** What no command can do. A preview takes its `edits` and `leaves` as done, and says so. */
export interface ManualStep {
  text: string;
  objects: Ref[];
  edits?: Edit[];
  leaves?: Membership[];
  /** Set where a preview shows the cluster without this step. */
  isPending?: boolean;
  /** For a tool or objects that a script cannot check, or cannot undo. */
  command?: string;
}

/** Whatever Grantmap proposes to change. The preview, the script, its undo and the Git patch are all made from this. */
export interface ChangeSet {
  title: string;
  /** What it does beyond its title, and what to know before making it. */
  text?: string;
  edits: Edit[];
  manual?: ManualStep[];
}

/** One way to reach an aim. Listing many must be cheap, so each is worked out only when it is looked at. */
export interface Fix {
  /** Tells the ways to one aim apart. */
  id: string;
  title: string;
  make(): Omit<ChangeSet, 'title'>;
}

export const changeSetOf = ({ title, make }: Fix): ChangeSet => ({ title, ...make() });

export const editedObject = ({ before, after }: Edit): KubeObject => (before ?? after) as KubeObject;

export const targetOf = (edit: Edit): Ref => refOf(editedObject(edit));

export const actionOf = ({ before, after }: Edit) => (!before ? 'create' : !after ? 'delete' : 'change');

export const fieldsOf = ({ before, after }: Edit): FieldChange[] =>
  before && after ? fieldChanges(before, after) : [];

/** With those that a person has to make. */
export const allEditsOf = ({ edits, manual = [] }: ChangeSet): Edit[] => [
  ...edits,
  ...manual.flatMap((step) => step.edits ?? []),
];

/** What an edit makes of an object, which may have changed since the edit was made. */
export function edited(found: KubeObject | undefined, edit: Edit): KubeObject | undefined {
  if (!edit.before || !edit.after) return edit.after;
  return found && withChanges(found, fieldsOf(edit));
}

function loosensNamespace({ before, after }: Edit): boolean {
  const [from, to] = [before, after].map((each) => each?.metadata.labels?.[levelLabel('enforce')]);
  return isLevel(from) && (!isLevel(to) || isLooser(to, from));
}

const shortensList = (edit: Edit) =>
  fieldsOf(edit).some(
    ({ from, to }) => Array.isArray(from) && from.length > ((to as unknown[] | undefined)?.length ?? 0),
  );

/** Rights come before the pods that need them, and go after those that needed them. A new namespace comes first, and a stricter label last. */
function turnOf(edit: Edit): number {
  const { kind } = editedObject(edit);
  if (kind === 'Namespace') return !edit.before || loosensNamespace(edit) ? 0 : 5;
  return !edit.before ? 1 : !edit.after ? 4 : isWorkloadKind(kind) ? 3 : shortensList(edit) ? 4 : 2;
}

/** One edit for each object, in the order in which to make them. Edits that cancel out are dropped. */
export function joinEdits(edits: Edit[]): Edit[] {
  const byObject = new Map<string, Edit>();
  for (const edit of edits.filter(({ before, after }) => before ?? after)) {
    const key = refKey(targetOf(edit));
    const earlier = byObject.get(key);
    byObject.set(key, earlier ? { before: earlier.before, after: edited(earlier.after, edit) } : edit);
  }
  const changes = (edit: Edit) => Boolean(edit.before) !== Boolean(edit.after) || fieldsOf(edit).length > 0;
  return sortBy([...byObject.values()].filter(changes), turnOf);
}

export const stacked = (title: string, sets: Omit<ChangeSet, 'title'>[]): ChangeSet => ({
  title,
  text: unique(sets.flatMap(({ text }) => text ?? [])).join(' ') || undefined,
  edits: joinEdits(sets.flatMap(({ edits }) => edits)),
  manual: sets.flatMap(({ manual = [] }) => manual),
});

export const inverted = (edits: Edit[]): Edit[] =>
  joinEdits(edits.toReversed().map(({ before, after }) => ({ before: after, after: before })));
