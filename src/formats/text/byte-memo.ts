import { textOf } from './scan';
import type { Text } from './words';

const GOLDEN_RATIO = 0x9e3779b1 | 0;

/** The last four bytes, or all of them if there are fewer. */
function lastWord({ bytes, words }: Text, start: number, end: number): number {
  if (end - start >= 4) return words.getInt32(end - 4, true);
  let word = 0;
  for (let at = start; at < end; at++) word = (word << 8) | bytes[at];
  return word;
}

/**
 * Tells whether a run of bytes was met lately. Trace text repeats itself, and to recognise a run
 * costs a fraction of parsing it. The caller keeps what it parsed, by slot.
 */
class SeenBytes {
  /** Where the last run belongs. */
  slot = 0;
  /** For each slot: one more than the length, the last word, and the words before it. */
  private readonly keys: Int32Array;
  private readonly stride: number;

  constructor(
    private readonly slotBits: number,
    private readonly maxBytes: number,
  ) {
    this.stride = 1 + Math.ceil(maxBytes / 4);
    this.keys = new Int32Array(this.stride << slotBits);
  }

  has(text: Text, start: number, end: number): boolean {
    if (end - start > this.maxBytes) return false;
    const { keys } = this;
    const { words } = text;
    const last = lastWord(text, start, end);
    let hash = last;
    for (let at = start; at < end - 4; at += 4) {
      hash = (((hash << 5) | (hash >>> 27)) + words.getInt32(at, true)) | 0;
    }
    this.slot = Math.imul(hash, GOLDEN_RATIO) >>> (32 - this.slotBits);
    let key = this.slot * this.stride;
    if (keys[key++] !== end - start + 1 || keys[key++] !== last) return false;
    for (let at = start; at < end - 4; at += 4) {
      if (keys[key++] !== words.getInt32(at, true)) return false;
    }
    return true;
  }

  /** Puts the run that `has` just missed in its slot. False if it is too long to keep. */
  add(text: Text, start: number, end: number): boolean {
    if (end - start > this.maxBytes) return false;
    const { keys } = this;
    let key = this.slot * this.stride;
    keys[key++] = end - start + 1;
    keys[key++] = lastWord(text, start, end);
    for (let at = start; at < end - 4; at += 4) keys[key++] = text.words.getInt32(at, true);
    return true;
  }
}

const MEMO_SLOT_BITS = 12;
const MEMO_KEY_BYTES = 124;

/** Remembers what a function of some text returned, and finds it again from the text's bytes. */
export class ByteMemo<Value> {
  private readonly seen = new SeenBytes(MEMO_SLOT_BITS, MEMO_KEY_BYTES);
  private readonly values = Array<Value>(1 << MEMO_SLOT_BITS);

  /** `compute` may be asked about the same text again, when another has taken its slot. */
  constructor(private readonly compute: (text: string) => Value) {}

  get(text: Text, start: number, end: number): Value {
    const { seen, values } = this;
    if (seen.has(text, start, end)) return values[seen.slot];
    const value = this.compute(textOf(text.bytes, start, end));
    if (seen.add(text, start, end)) values[seen.slot] = value;
    return value;
  }
}
