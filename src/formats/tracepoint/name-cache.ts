import type { StringId, StringTable } from '../../trace/string-table';
import type { Chunk } from './places';

export const NAME_BYTES = 16;
const SLOT_BITS = 14;
/** Four words of name, then its id. */
const STRIDE = 5;

/** Interns task names a word at a time. Most scheduler events carry one or two. */
export class NameCache {
  // An empty slot is right as it stands: sixteen NULs are string 0.
  private readonly slots = new Int32Array(STRIDE << SLOT_BITS);

  constructor(private readonly strings: StringTable) {}

  readonly intern = (chunk: Chunk, start: number): StringId => {
    const { view } = chunk;
    const a = view.getInt32(start, true);
    const b = view.getInt32(start + 4, true);
    const c = view.getInt32(start + 8, true);
    const d = view.getInt32(start + 12, true);
    const mixed =
      Math.imul(a, 0x85ebca6b) ^ Math.imul(b, 0xc2b2ae35) ^ Math.imul(c, 0x27d4eb2f) ^ d;
    const at = STRIDE * (Math.imul(mixed ^ (mixed >>> 15), 0x9e3779b1) >>> (32 - SLOT_BITS));
    const { slots } = this;
    const isKnown =
      slots[at] === a && slots[at + 1] === b && slots[at + 2] === c && slots[at + 3] === d;
    return isKnown ? slots[at + 4] : this.store(chunk, start, at);
  };

  private store({ view, bytes }: Chunk, start: number, at: number): StringId {
    for (let word = 0; word < 4; word++)
      this.slots[at + word] = view.getInt32(start + 4 * word, true);
    return (this.slots[at + 4] = this.strings.internBytes(bytes, start, start + NAME_BYTES));
  }
}
