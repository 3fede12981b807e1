import { InputError } from '../base/input-error';
import { formatCount } from '../base/units';
import { grown } from './grow';

/** Lists of numbers, end to end. List n is `items` from `start[n]` up to `start[n + 1]`. */
export interface Lists {
  readonly count: number;
  readonly start: Uint32Array;
  readonly items: Int32Array;
}

export const EMPTY_LIST = 0;
/** They take 4 bytes each. */
export const MAX_LIST_ITEMS = 1 << 28;

export const listAt = ({ start, items }: Lists, id: number): Int32Array =>
  items.subarray(start[id], start[id + 1]);

/** Stores each distinct list once. Push a list's items, then call `intern`. */
export class ListTable implements Lists {
  count = 1;
  start = new Uint32Array(16);
  items = new Int32Array(64);
  private end = 0;
  private hash = 0;
  /** Pairs of a list's id and its hash, with open addressing. */
  private slots = new Int32Array(64);

  /** How many items have been pushed since the last list. */
  get pending(): number {
    return this.end - this.start[this.count];
  }

  push(item: number): void {
    if (this.end === this.items.length) this.growItems();
    this.items[this.end++] = item;
    const mixed = Math.imul(this.hash + item + 1, 0x9e3779b1);
    this.hash = mixed ^ (mixed >>> 15);
  }

  pushAll(items: Iterable<number>): void {
    for (const item of items) this.push(item);
  }

  discard(): void {
    this.end = this.start[this.count];
    this.hash = 0;
  }

  intern(): number {
    if (this.pending === 0) return EMPTY_LIST;
    const { slots, hash } = this;
    const mask = slots.length - 1;
    let slot = (hash << 1) & mask;
    for (; slots[slot] !== EMPTY_LIST; slot = (slot + 2) & mask) {
      if (slots[slot + 1] !== hash || !this.isPending(slots[slot])) continue;
      this.discard();
      return slots[slot];
    }
    const id = this.count++;
    slots[slot] = id;
    slots[slot + 1] = hash;
    if (this.count === this.start.length) this.start = grown(this.start, 2 * this.count);
    this.start[this.count] = this.end;
    this.hash = 0;
    if (4 * this.count > slots.length) this.growSlots();
    return id;
  }

  /** The lists so far, as plain data. */
  lists(): Lists {
    return { count: this.count, start: this.start, items: this.items };
  }

  private isPending(id: number): boolean {
    const { items, start, pending } = this;
    const from = start[id];
    const pendingFrom = start[this.count];
    if (start[id + 1] - from !== pending) return false;
    for (let at = 0; at < pending; at++) {
      if (items[from + at] !== items[pendingFrom + at]) return false;
    }
    return true;
  }

  private growItems(): void {
    if (this.end >= MAX_LIST_ITEMS) {
      throw new InputError(
        `The distinct call stacks have more than ${formatCount(MAX_LIST_ITEMS)} frames in all. Load a part with --from and --to, or record at a lower frequency.`,
      );
    }
    this.items = grown(this.items, 2 * this.end);
  }

  private growSlots(): void {
    const old = this.slots;
    const slots = (this.slots = new Int32Array(2 * old.length));
    const mask = slots.length - 1;
    for (let at = 0; at < old.length; at += 2) {
      if (old[at] === EMPTY_LIST) continue;
      let slot = (old[at + 1] << 1) & mask;
      while (slots[slot] !== EMPTY_LIST) slot = (slot + 2) & mask;
      slots[slot] = old[at];
      slots[slot + 1] = old[at + 1];
    }
  }
}
