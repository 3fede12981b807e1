/**
 * One bit for each slot of each block: set from when the hardware writes the slot until it is
 * consumed. Bits, so that a whole block costs the same as one sample.
 */
export type FreshSlots = Int32Array;

const WORDS_PER_BLOCK = 4;

function countBits(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

export function createSlots(blocks: number): FreshSlots {
  return new Int32Array(blocks * WORDS_PER_BLOCK);
}

/** Marks slots `from` up to `to`, and returns how many of them were still fresh. */
export function writeSlots(slots: FreshSlots, block: number, from: number, to: number): number {
  let overwritten = 0;
  for (let word = from >> 5; word * 32 < to; word++) {
    const low = Math.max(from - word * 32, 0);
    const high = Math.min(to - word * 32, 32);
    const mask = (-1 >>> (32 - (high - low))) << low;
    const at = block * WORDS_PER_BLOCK + word;
    overwritten += countBits(slots[at] & mask);
    slots[at] |= mask;
  }
  return overwritten;
}

export function countFresh(slots: FreshSlots, block: number): number {
  let count = 0;
  for (let word = 0; word < WORDS_PER_BLOCK; word++) {
    count += countBits(slots[block * WORDS_PER_BLOCK + word]);
  }
  return count;
}

/** Empties the block, and returns how many of its slots were fresh. */
export function consumeSlots(slots: FreshSlots, block: number): number {
  const count = countFresh(slots, block);
  for (let word = 0; word < WORDS_PER_BLOCK; word++) slots[block * WORDS_PER_BLOCK + word] = 0;
  return count;
}
