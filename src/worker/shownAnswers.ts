import { dequal } from 'dequal';
import type { QueryContext } from '../answers/context';
import type { Changes } from './liveSession';
import type { Fields, Question, Update } from './protocol';

/** The last answer to a question about a live cluster, which the page shows until the next one comes. */
export interface Shown {
  ticket: number;
  context: QueryContext;
  reply: Fields;
  /** Another object whenever anything but the cluster itself has changed. */
  revision: unknown;
  changes: Changes;
  answeredAt: number;
  /** How long its last updates took, the latest first. The first answer builds indexes, and so says nothing about the next. */
  costs: number[];
}

/** The wait before an answer's next update, by what an update takes. Pods come and go all day; rights do not. */
const PACE = { workloads: 25, slowOnWorkloads: 60, rights: 1 };
/** From this cost on, an answer cannot keep up with pods anyway, and its garbage keeps a second core busy. */
const SLOW_MS = 200;
const LONGEST_WAIT_MS = 120_000;
const MOST_KEPT = 24;
const MOST_COSTS = 8;

/** When an answer is to be brought up to date. The quickest of its updates sets the pace, so that a hiccup does not. */
export function dueAt({ answeredAt, costs, changes }: Shown, now: Changes): number {
  if (changes === now || !costs.length) return answeredAt;
  const cost = Math.min(...costs);
  const afterPods = cost < SLOW_MS ? PACE.workloads : PACE.slowOnWorkloads;
  return answeredAt + Math.min(cost * (changes.ofRights === now.ofRights ? afterPods : PACE.rights), LONGEST_WAIT_MS);
}

export const costsWith = ({ costs }: Shown, ms: number): number[] => [ms, ...costs].slice(0, MOST_COSTS);

export function updateOf(reply: Fields, earlier: Fields = {}): Omit<Update, 'startedAt'> {
  const same = Object.keys(reply).filter((field) => field in earlier && dequal(reply[field], earlier[field]));
  return { same, fields: Object.fromEntries(Object.entries(reply).filter(([field]) => !same.includes(field))) };
}

const keyOf = ({ name, params, options, isFirst }: Question) => JSON.stringify([name, params, options, isFirst]);

export class ShownAnswers {
  private readonly all = new Map<string, Shown>();

  get(question: Question, revision: unknown): Shown | undefined {
    const shown = this.all.get(keyOf(question));
    return shown?.revision === revision ? shown : undefined;
  }

  /** Lets go of those that nobody brings up to date, since each holds a state of the cluster. */
  set(question: Question, shown: Shown): void {
    this.all.delete(keyOf(question));
    this.all.set(keyOf(question), shown);
    for (const [key, { answeredAt, revision }] of this.all) {
      const isLeft = answeredAt < shown.answeredAt - 1.5 * LONGEST_WAIT_MS;
      if (isLeft || revision !== shown.revision || this.all.size > MOST_KEPT) this.all.delete(key);
    }
  }
}
