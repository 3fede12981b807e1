import type { StringTable } from '../../trace/string-table';
import { NAME_BITS, NAME_BYTES, NAME_WORDS, NAMES } from './layout';
import type { Stage } from './stage';

/** Where the name made of these four words is cached, if it is. */
export function entryOf(a: number, b: number, c: number, d: number): number {
  const mixed = Math.imul(a, 0x85ebca6b) ^ Math.imul(b, 0xc2b2ae35) ^ Math.imul(c, 0x27d4eb2f) ^ d;
  return NAME_WORDS * (Math.imul(mixed ^ (mixed >>> 15), 0x9e3779b1) >>> (32 - NAME_BITS));
}

/** Task names, which can be compared a word at a time. Most scheduler events carry one or two. */
export class NameCache {
  /** Four little-endian words of name, then its id. An empty entry is right: sixteen NULs are string 0. */
  readonly entries: Int32Array;

  constructor(
    private readonly strings: StringTable,
    private readonly stage: Stage,
  ) {
    this.entries = stage.table(NAMES, NAME_WORDS << NAME_BITS);
  }

  store(start: number, entry: number): void {
    const { view, bytes } = this.stage;
    for (let word = 0; word < 4; word++) {
      this.entries[entry + word] = view.getInt32(start + 4 * word, true);
    }
    this.entries[entry + 4] = this.strings.internBytes(bytes, start, start + NAME_BYTES);
  }
}
