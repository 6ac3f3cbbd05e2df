export interface Slot {
  top: number;
  height: number;
  /** The slots that its edges lead to, on each side. */
  before: Slot[];
  after: Slot[];
}

type Side = 'before' | 'after';

const GAP = 8;
const middle = ({ top, height }: Slot) => top + height / 2;
const heightOf = (slots: Slot[]) => slots.reduce((sum, { height }) => sum + height + GAP, -GAP);

function pack(slots: Slot[], from = 0): void {
  let top = from;
  for (const slot of slots) {
    slot.top = top;
    top += slot.height + GAP;
  }
}

const pull = (slot: Slot, side: Side) =>
  slot[side].length ? slot[side].reduce((sum, each) => sum + middle(each), 0) / slot[side].length : undefined;

/** A card that many lead to stays this near the first of them, so that it is on the first screen. */
const SINK_DROP = 160;

function wishOf(slot: Slot, side: Side | 'both'): number | undefined {
  const [before, after] = [pull(slot, 'before'), pull(slot, 'after')];
  if (side === 'after') return after;
  if (before === undefined) return side === 'both' ? after : undefined;
  if (after === undefined) return Math.min(before, Math.min(...slot.before.map(middle)) + SINK_DROP);
  return side === 'both' ? (before + after) / 2 : before;
}

/** Puts each slot as near its neighbours as it can without overlap: runs that collide move as one block. */
function settle(slots: Slot[], side: Side | 'both', total: number): void {
  const blocks: { slots: Slot[]; wishes: number[] }[] = [];
  const topOf = ({ slots: run, wishes }: (typeof blocks)[number]) =>
    Math.max(0, Math.min(total - heightOf(run), wishes.length ? wishes.reduce((a, b) => a + b, 0) / wishes.length : 0));
  for (const slot of slots) {
    const wish = wishOf(slot, side);
    let block = { slots: [slot], wishes: wish === undefined ? [] : [wish - slot.height / 2] };
    for (
      let last = blocks.at(-1);
      last && topOf(last) + heightOf(last.slots) + GAP > topOf(block);
      last = blocks.at(-1)
    ) {
      const shift = heightOf(last.slots) + GAP;
      block = {
        slots: [...last.slots, ...block.slots],
        wishes: [...last.wishes, ...block.wishes.map((each) => each - shift)],
      };
      blocks.pop();
    }
    blocks.push(block);
  }
  for (const block of blocks) pack(block.slots, Math.round(topOf(block)));
}

function orderBy(slots: Slot[], side: Side): void {
  const keys = new Map(
    slots.map((slot) => [
      slot,
      pull(slot, side) ?? (slot.before.length + slot.after.length ? middle(slot) : Number.MAX_SAFE_INTEGER),
    ]),
  );
  slots.sort((a, b) => (keys.get(a) ?? 0) - (keys.get(b) ?? 0));
  pack(slots);
}

/** Orders and places the slots of each column to keep edges short, and gives the height. It uses no randomness. */
export function stack(columns: Slot[][]): number {
  const heights = columns.map(heightOf);
  const total = Math.max(0, ...heights);
  const tallest = heights.indexOf(total);
  for (const slots of columns) pack(slots);
  for (const slots of columns.slice(1)) orderBy(slots, 'before');
  for (const slots of columns.slice(0, -1).reverse()) orderBy(slots, 'after');
  for (const slots of columns.slice(1)) orderBy(slots, 'before');
  for (const slots of columns.slice(tallest + 1)) settle(slots, 'before', total);
  for (const slots of columns.slice(0, tallest).reverse()) settle(slots, 'after', total);
  // These have followed only their right neighbours, which can leave one gap with all of the slope.
  for (const slots of columns.slice(1, tallest)) settle(slots, 'both', total);
  return total;
}
