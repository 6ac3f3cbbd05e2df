import { type Remote, wrap } from 'comlink';
import type { Table } from '../answers/table';
import { ACROSS, type AcrossName } from '../features/fleet/across';
import { type Asked, type Fleet, fleetOf } from '../features/fleet/join';
import type { Part } from '../features/fleet/part';
import { cached, present } from '../model/collections';
import { InputError, messageOf } from '../model/errors';
import type { TablePage, TableState } from '../model/view';
import { crossing } from './answering';
import type { Joined, Question, TableHandle, Update } from './protocol';

/** What the hub needs of a cluster's session. */
interface Answering {
  askAgain(question: Question, ticket: number): Promise<Update>;
  setHidingKey(key: string): void;
  ask(question: Question, ticket: number): Promise<unknown>;
}

/** One cluster's part of one question. The last stays while a newer one is worked out. */
interface Slot {
  revision?: number;
  part?: Part;
  problem?: string;
  underWay?: Promise<void>;
}

interface Asking {
  slots: Map<string, Slot>;
  last?: { inputs: unknown[]; answer: object; edition: number };
}

/** Parts that come this soon are waited for, so that a quick answer does not flicker. */
const GRACE_MS = 150;
const REMEMBERED = 4;

const keyOf = ({ name, params, options }: TableHandle['question']) => JSON.stringify([name, params, options.hideNames]);

/** Answers questions about all open clusters, from whichever of their parts have arrived. */
export class Hub {
  private readonly sessions = new Map<number, Remote<Answering>>();
  private readonly askings = new Map<string, Asking>();
  private count = 0;

  constructor(private readonly onArrival: () => void) {}

  connect(session: number, port: MessagePort): void {
    this.sessions.set(session, wrap(port));
  }

  /** With `only`, the answer is of the clusters with those ids, and the others' parts are kept for later. */
  async ask(question: Question<AcrossName>, members: Joined[], hidingKey?: string, only?: string[]): Promise<unknown> {
    if (hidingKey) for (const session of this.sessions.values()) void session.setHidingKey(hidingKey);
    const asking = this.askingFor(question);
    const slotKeys = members.map(({ session, options }) => JSON.stringify([session, options]));
    const slots = slotKeys.map((key): Slot => asking.slots.get(key) ?? {});
    asking.slots = new Map(slots.map((slot, index) => [slotKeys[index] as string, slot]));
    const started = members.map((member, index) => this.refresh(slots[index] as Slot, member, question));
    await Promise.race([Promise.all(started), new Promise((wake) => setTimeout(wake, GRACE_MS))]);
    const asked = members
      .map(({ id, name, problem: own }, index): Asked<Part> => {
        const { part, problem } = own ? { problem: own, part: undefined } : (slots[index] as Slot);
        return { id, name, problem, part, isPending: !part && !problem };
      })
      .filter(({ id }) => !only || only.includes(id));
    // A question that every cluster refuses is a wrong question.
    const refusals = members.flatMap(({ problem }, index) => (problem ? [] : [slots[index]?.problem]));
    if (refusals.length && refusals.every(present)) throw new InputError(refusals[0]);
    const inputs = asked.flatMap(({ id, name, problem, part }) => [id, name, problem, part]);
    if (inputs.length !== asking.last?.inputs.length || inputs.some((each, at) => each !== asking.last?.inputs[at])) {
      const join = ACROSS[question.name].join as (fleet: Fleet) => object;
      asking.last = { inputs, answer: join(fleetOf(asked)), edition: ++this.count };
    }
    const { answer, edition } = asking.last;
    const isPartial = asked.some(({ isPending }) => isPending) || slots.some(({ underWay }) => underWay);
    return { ...crossing(answer, { question, edition }), isPartial };
  }

  page({ question, field }: TableHandle, view: TableState): TablePage {
    const table = (this.askings.get(keyOf(question))?.last?.answer as Record<string, Table> | undefined)?.[field];
    if (!table) throw new InputError('This table is no longer at hand. Reload the page.');
    return table.page(view);
  }

  private askingFor(question: Question<AcrossName>): Asking {
    const key = keyOf(question);
    const asking = cached(this.askings, key, (): Asking => ({ slots: new Map() }));
    this.askings.delete(key);
    this.askings.set(key, asking);
    for (const oldest of this.askings.keys()) if (this.askings.size > REMEMBERED) this.askings.delete(oldest);
    return asking;
  }

  private refresh(slot: Slot, member: Joined, { name, params }: Question<AcrossName>): Promise<void> | undefined {
    const { revision, options, problem } = member;
    const session = this.sessions.get(member.session ?? 0);
    if (!session || problem || slot.underWay || slot.revision === revision) return undefined;
    const asked = [{ name: ACROSS[name].part, params, options }, -++this.count] as const;
    slot.underWay = (slot.part ? session.askAgain(...asked).then(({ fields }) => fields) : session.ask(...asked))
      .then(
        (part) => ({ part, problem: undefined }),
        (error) => ({ part: undefined, problem: messageOf(error) }),
      )
      .then((result) => {
        Object.assign(slot, result, { revision, underWay: undefined });
        this.onArrival();
      });
    return slot.underWay;
  }
}
