import { ALL_KINDS, KINDS } from '../model/kinds';
import { loadEvaluator } from '../plugins/admissionPolicy/evaluator';
import { readFiles, textInput } from '../sources/files/readFiles';
import { createContext } from '../workspace/createContext';
import { list } from './objects';

await loadEvaluator();

export const KEY = 'a key for tests';
export const NOW = '2026-01-01T00:00:00.000Z';

function freeze(part) {
  if (typeof part === 'object' && !Object.isFrozen(part)) Object.values(Object.freeze(part)).forEach(freeze);
}

/** Objects share their parts, so those are frozen: code that changes one fails. */
export async function readObjects(objects) {
  const snapshot = await readFiles([textInput('objects.json', JSON.stringify(list(objects.flat(3))))], { now: NOW });
  for (const object of snapshot.objects) Object.values(object).forEach(freeze);
  return snapshot;
}

/** As a live read gives it: every kind is known, but for those in `unread`, which were forbidden. */
export async function readWhole(objects, unread = []) {
  const snapshot = await readObjects(objects);
  for (const kind of ALL_KINDS) {
    if (unread.includes(kind)) snapshot.coverage[kind] = { state: 'failed', reason: 'forbidden' };
    else if (
      snapshot.coverage[kind].state === 'missing' &&
      !KINDS[kind].only &&
      kind !== 'ValidatingWebhookConfiguration'
    )
      snapshot.coverage[kind] = { state: 'read' };
  }
  return {
    ...snapshot,
    objects: snapshot.objects.filter(({ kind }) => !unread.includes(kind)),
    source: { ...snapshot.source, type: 'live' },
  };
}

/** `manifests` and `changes` are short for a what-if of one step. */
export const contextOf = (current, options = {}, { manifests, changes, ...others } = {}) =>
  createContext(
    { current, ...((manifests || changes) && { whatIf: [{ manifests, changes }] }), ...others },
    options,
    KEY,
  );
export const contextWith = async (objects, options, unread) => contextOf(await readWhole(objects, unread), options);

/** A table's rows as texts. */
export const rowsOf = (table) =>
  table
    .page({ all: true })
    .rows.map(({ cells }) => cells.map(({ text, items = [] }) => text || items.map((item) => item.text).join(', ')));
