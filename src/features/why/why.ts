import { captionOf } from '../../answers/context';
import { nameParam, textParam } from '../../answers/params';
import { defineQuestion } from '../../answers/question';
import { Table } from '../../answers/table';
import type { Cluster } from '../../apiserver/cluster';
import { groupBy, present, sortBy, uniqueBy } from '../../model/collections';
import { InputError } from '../../model/errors';
import { refKey } from '../../model/ref';
import { count, formatNumber } from '../../model/text';
import { type Cell, cellDetail, type Section } from '../../model/view';
import { CALLER_PARAMS, splitGroups } from '../access/caller';
import { diagnose } from './diagnose';
import { type Diagnosis, type Given, verdictOf } from './diagnosis';
import { fixesOf } from './errorAim';
import type { WhyJson } from './json';
import { MESSAGE_PARAM } from './messageParam';
import { readRefusals } from './readRefusals';
import type { Repeated } from './refusal';
import { spellRefusals } from './spell';
import { FORMS_SECTION } from './unread';

const MOST_REFUSALS = 200;

interface Entry extends Diagnosis {
  /** Its place in the text, which stays when the cluster changes. */
  number: number;
  times: number;
}

/** Messages that differ can still come to the same, as those of one Deployment's old and new pods do. */
function entriesOf(cluster: Cluster, read: Repeated[], given: Given): Entry[] {
  const all = read.map(({ refusal, times }, index) => ({
    ...diagnose(cluster, refusal, given),
    number: index + 1,
    times,
  }));
  const alike = groupBy(all, ({ workload, cause, number }) => (workload ? `${cause} ${refKey(workload)}` : number));
  const entries = Array.from(alike.values(), (same) => ({
    ...(same[0] as Entry),
    times: same.reduce((sum, { times }) => sum + times, 0),
  }));
  return sortBy(entries, ({ cause, outcome }) =>
    cause === 'allowed-now' ? 3 : ['no', 'unknown', 'yes'].indexOf(outcome),
  );
}

function headlineOf(entries: Entry[]): string {
  const having = (outcome: string) => entries.filter((each) => each.outcome === outcome).length;
  const [refused, unsure, all] = [having('no'), having('unknown'), count(entries.length, 'refusal')];
  if (refused === entries.length) return `${refused === 2 ? 'Both refusals' : `All ${all}`} would happen again`;
  if (refused)
    return `${formatNumber(refused)} of ${all} would happen again${unsure ? `, and ${formatNumber(unsure)} more may` : ''}`;
  return unsure
    ? `${formatNumber(unsure)} of ${all} may happen again`
    : `${entries.length === 2 ? 'Neither refusal' : `None of the ${all}`} would happen again`;
}

const lineOf = (cell: Cell) => [cell.text, cellDetail(cell)].filter(present).join(cell.text.endsWith(':') ? ' ' : ': ');

export const linesOf = ({ text, items = [], code }: Section): string[] =>
  [text, ...items.map(lineOf), ...(code?.split('\n') ?? [])].filter(present);

const NOT_UNDERSTOOD = 'No refusal was recognised in this text';

const tableOf = (entries: Entry[]) =>
  new Table<Entry>(
    'Refusals',
    entries,
    [
      { id: 'what', title: 'Refusal', cell: ({ summary, number }) => ({ text: summary, select: String(number) }) },
      { id: 'now', title: 'Today', cell: verdictOf },
      { id: 'stage', title: 'Stage', cell: ({ stage }) => stage },
      { id: 'times', title: 'Times', cell: ({ times }) => formatNumber(times) },
    ],
    { key: ({ number }) => String(number), pageSize: 10 },
  );

/** What the refusals in a pasted message or log come to. `only` chooses one of several. */
export const why = defineQuestion({
  params: {
    message: MESSAGE_PARAM,
    only: textParam((number) => number.replace(/\D/g, '')),
    namespace: nameParam,
    groups: CALLER_PARAMS.groups,
  },
  answer(context, { message = '', only, namespace, groups = '' }) {
    const { cluster } = context;
    const read = readRefusals(message);
    const entries = entriesOf(cluster, read.slice(0, MOST_REFUSALS), {
      namespace,
      groups: splitGroups(cluster, groups),
    });
    const chosen = only ? entries.filter(({ number }) => String(number) === only) : entries;
    if (only && !chosen.length) throw new InputError(`This text has no refusal number ${only}.`);
    const [one] = chosen.length === 1 ? chosen : [];
    const fixable = chosen.filter(({ fixes }) => fixes.length);
    const leftOut = read.length > MOST_REFUSALS && {
      text: `The text has ${count(read.length, 'different refusal')}. Only the first ${MOST_REFUSALS} were checked.`,
    };
    // A choice of namespace holds for every refusal, so it is offered for one at a time.
    const warnings = chosen
      .flatMap((each) => each.warnings ?? [])
      .map((each) => (one ? each : { ...each, instead: [] }));
    return {
      caption: captionOf(
        context,
        entries.length > 1 ? headlineOf(entries) : (entries[0]?.summary ?? NOT_UNDERSTOOD),
        [],
        uniqueBy([leftOut, ...warnings].filter(present), ({ text }) => text),
      ),
      outcome: chosen[0]?.outcome,
      table: tableOf(entries),
      /** Set where the answer is about one refusal. */
      one: one && { summary: one.summary, verdict: verdictOf(one), advice: one.advice, open: one.open },
      sections: entries.length ? (one?.sections ?? []) : [FORMS_SECTION],
      /** What the question `fix` takes as `errors`: the refusals that have a fix, and none of the text around them. */
      errors: spellRefusals(fixable.map(({ refusal }) => ({ refusal, times: 1 }))) || undefined,
      unfixed: chosen.filter(({ cause, fixes }) => cause !== 'allowed-now' && !fixes.length).length,
      entries: () => chosen,
      json: (): WhyJson => ({
        cause: chosen[0]?.cause ?? 'unknown',
        fixes: fixesOf(cluster, chosen).map(({ title }) => ({ title })),
        refusals: chosen.map(({ number, cause, outcome, stage, summary, times, sections, advice, fixes }) => ({
          number,
          cause,
          outcome,
          stage,
          summary,
          times,
          explanation: sections.map((section) => ({ title: section.title, lines: linesOf(section) })),
          advice: advice ?? null,
          fixes: fixes.map(({ title }) => ({ title })),
        })),
      }),
    };
  },
});
