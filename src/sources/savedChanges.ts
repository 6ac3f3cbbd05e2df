import { CHANGES_FORMAT } from '../formats/changesFile';
import type { ChangeSet, Edit, ManualStep, Membership } from '../model/changeSet';
import { InputError } from '../model/errors';
import { isKind } from '../model/kinds';
import type { KubeObject } from '../model/objects';
import { isRecord } from '../model/records';
import { isSameRef, refOf } from '../model/ref';
import { refList } from './slim/objectShapes';
import { fieldOf, flag, list, object, type Shape, ShapeError, text } from './slim/shape';
import { slim } from './slim/slim';

const savedObject: Shape<KubeObject> = (raw) => {
  if (raw === undefined || raw === null) return undefined;
  const kind = String(fieldOf(raw, 'kind'));
  const kept = isRecord(raw) && isKind(kind) && slim(kind, raw.apiVersion, raw, 'default', true);
  if (!kept) throw new ShapeError('is of no kind that Grantmap changes');
  return kept;
};

const edits = list((value): Edit => {
  const { before, after } = object<Edit>({ before: savedObject, after: savedObject })(value) ?? {};
  if (before && after ? !isSameRef(refOf(before), refOf(after)) : !before && !after)
    throw new ShapeError('must be about one object');
  return { before, after };
});

const manualStep = object<ManualStep>(
  {
    text,
    objects: refList,
    edits,
    leaves: list(object<Membership>({ user: text, group: text }, ['user', 'group'])),
    isPending: flag,
    command: text,
  },
  ['text', 'objects'],
);

const changeSet = object<ChangeSet>({ title: text, text, edits, manual: list(manualStep) }, ['title', 'edits']);

export function restoreChanges(saved: unknown): ChangeSet {
  const format = fieldOf(saved, 'grantmapChanges');
  if (format !== CHANGES_FORMAT)
    throw new InputError(
      typeof format === 'number' && format > CHANGES_FORMAT
        ? `is a change set of format ${format}, saved by a newer Grantmap. Update Grantmap to open it.`
        : 'is a damaged change set: it names no known format.',
    );
  try {
    return changeSet(saved) as ChangeSet;
  } catch (error) {
    throw error instanceof ShapeError ? new InputError(`is a damaged change set: ${error.describe()}.`) : error;
  }
}

export const looksLikeChanges = (text: string): boolean => /^\W*\{/.test(text) && /"grantmapChanges"\s*:/.test(text);
