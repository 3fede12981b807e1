import type { StringTable } from '../../trace/string-table';
import type { Stage } from './stage';

export const NAME_BYTES = 16;
const ENTRY_BITS = 14;
const STRIDE = 5;

/** Where the name made of these four words is cached, if it is. */
export function entryOf(a: number, b: number, c: number, d: number): number {
  const mixed = Math.imul(a, 0x85ebca6b) ^ Math.imul(b, 0xc2b2ae35) ^ Math.imul(c, 0x27d4eb2f) ^ d;
  return STRIDE * (Math.imul(mixed ^ (mixed >>> 15), 0x9e3779b1) >>> (32 - ENTRY_BITS));
}

/** Task names, which can be compared a word at a time. Most scheduler events carry one or two. */
export class NameCache {
  /** Four little-endian words of name, then its id. An empty entry is right: sixteen NULs are string 0. */
  readonly entries = new Int32Array(STRIDE << ENTRY_BITS);

  constructor(
    private readonly strings: StringTable,
    private readonly stage: Stage,
  ) {}

  store(start: number, entry: number): void {
    const { view, bytes } = this.stage;
    for (let word = 0; word < 4; word++) {
      this.entries[entry + word] = view.getInt32(start + 4 * word, true);
    }
    this.entries[entry + 4] = this.strings.internBytes(bytes, start, start + NAME_BYTES);
  }
}
