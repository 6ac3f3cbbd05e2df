import type { GraphAnswer } from '../answers/chainGraph';
import type { QueryContext } from '../answers/context';
import { type AnyTable, Table } from '../answers/table';
import { FIRST_QUESTIONS } from '../features/firstQuestions';
import type { AnswerTo, QuestionName } from '../features/questions';
import { cached } from '../model/collections';
import { hasFirstResult, WITH_FIRST_RESULT } from '../model/firstResults';
import type { Subgraph } from '../model/graph';
import { memoize } from '../model/memoize';
import type { Params, TablePage, TableState } from '../model/view';
import { shareOf, usualExcerptOf } from '../workspace/excerpt';
import type { Fields, Question, TableHandle } from './protocol';

const REMEMBERED = 24;

type Ask = (context: QueryContext, params: Params) => object;

const questions: Partial<Record<QuestionName, Ask>> = { ...FIRST_QUESTIONS };

/** Fetches the code of all other questions, if this one is among them. */
export async function learn(name: QuestionName): Promise<void> {
  if (!questions[name]) Object.assign(questions, (await import('../features/questions')).QUESTIONS);
}

const answersOf = memoize((_: QueryContext) => new Map<string, Record<string, unknown>>());

const keyOf = ({ name, params }: Omit<Question, 'options'>) => JSON.stringify([name, params]);

export const isAnswered = (context: QueryContext, question: Question): boolean =>
  answersOf(context).has(keyOf(question));

export function hasFirstResultAtHand(context: QueryContext, question: Question): boolean {
  const excerpt =
    hasFirstResult(question.name, question.params) && !isAnswered(context, question) && usualExcerptOf(context);
  return Boolean(excerpt && isAnswered(excerpt, question));
}

/** Recent answers are kept, so that paging and filtering their tables computes nothing again. */
function answer(context: QueryContext, { name, params }: Omit<Question, 'options'>): Record<string, unknown> {
  const answers = answersOf(context);
  const ask = questions[name] as Ask;
  const found = cached(answers, keyOf({ name, params }), () => ({ ...ask(context, params) }));
  for (const key of answers.keys()) if (answers.size > REMEMBERED) answers.delete(key);
  return found;
}

export const answerTo = <Q extends QuestionName>(context: QueryContext, question: Question<Q>) =>
  answer(context, question) as AnswerTo<Q>;

let lastSerial = 0;
const serialOf = memoize((_: AnyTable) => ++lastSerial);

/** An answer as it crosses to the page. */
export function crossing(whole: object, about: Pick<TableHandle, 'question' | 'edition'>): Fields {
  const fields = Object.entries(whole).filter(([, value]) => typeof value !== 'function');
  const handle = (field: string, table: AnyTable): TableHandle => ({
    ...about,
    field,
    size: table.size,
    serial: serialOf(table),
  });
  return Object.fromEntries(
    fields.map(([field, value]) => [field, value instanceof Table ? handle(field, value) : value]),
  );
}

export const replyTo = (context: QueryContext, question: Question): Fields =>
  crossing(answer(context, question), { question });

/** None where the cluster has no excerpt. */
export function firstReplyTo(context: QueryContext, question: Question): Fields | undefined {
  const excerpt = shareOf(context.cluster);
  return excerpt && { ...replyTo(context, question), excerpt };
}

export const tableOf = (context: QueryContext, question: Question, field: string) =>
  answer(context, question)[field] as Table;

export function tablePageOf(context: QueryContext, question: Question, field: string, view: TableState): TablePage {
  const [table, excerpt] = [tableOf(context, question, field), shareOf(context.cluster)];
  return excerpt ? { ...table.pageSoFar(view), excerpt } : table.page(view);
}

/** Works out the first results in advance, and some quick answers that build the indexes of most others. */
export const prepare = memoize((context: QueryContext): void => {
  const excerpt = usualExcerptOf(context);
  if (excerpt) for (const name of WITH_FIRST_RESULT) answer(excerpt, { name, params: {} });
  for (const name of ['completions', 'whoCan', 'search', 'sccGraph', 'plan'] as const)
    answer(context, { name, params: {} });
});

export const traceOf = (context: QueryContext, question: Question, id: string): Subgraph =>
  (answer(context, question) as unknown as GraphAnswer).trace(id);
