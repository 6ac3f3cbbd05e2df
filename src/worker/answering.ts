import type { Scene } from '../answers/kit/scene';
import { type AnyTable, Table } from '../answers/kit/table';
import { QUESTIONS } from '../answers/questions';
import { cached, once } from '../model/collections';
import type { Params, TablePage, TableView } from '../model/view';
import type { Question, TableHandle } from './protocol';

const REMEMBERED = 24;

const answersOf = once((_: Scene) => new Map<string, Record<string, unknown>>());

/** Recent answers are kept, so that paging and filtering their tables computes nothing again. */
function answer(scene: Scene, { name, params }: Omit<Question, 'lens'>): Record<string, unknown> {
  const answers = answersOf(scene);
  const ask: (scene: Scene, params: Params) => object = QUESTIONS[name];
  const found = cached(answers, JSON.stringify([name, params]), () => ({ ...ask(scene, params) }));
  for (const key of answers.keys()) if (answers.size > REMEMBERED) answers.delete(key);
  return found;
}

export function replyTo(scene: Scene, question: Question): unknown {
  const fields = Object.entries(answer(scene, question)).filter(([, value]) => typeof value !== 'function');
  const handle = (field: string, { size }: AnyTable): TableHandle => ({ question, field, size });
  return Object.fromEntries(
    fields.map(([field, value]) => [field, value instanceof Table ? handle(field, value) : value]),
  );
}

export const pageOf = (scene: Scene, { question, field }: TableHandle, view: TableView): TablePage =>
  (answer(scene, question)[field] as Table).page(view);

/** Answers in advance two questions that build the indexes of most others. */
export const prepare = once((scene: Scene): void => {
  for (const name of ['completions', 'whoCan'] as const) answer(scene, { name, params: {} });
});
