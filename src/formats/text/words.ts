/** The longer runs of a line are taken four bytes at a time, which is about three times as fast. */
import { bytesOf, hasAt, skipBlanks } from './scan';

/** The same bytes in two views. */
export interface Text {
  readonly bytes: Uint8Array;
  readonly words: DataView;
}

export function textOfBytes({ buffer, byteOffset, length }: Uint8Array): Text {
  return {
    bytes: new Uint8Array(buffer, byteOffset, length),
    words: new DataView(buffer, byteOffset, length),
  };
}

const ONES = 0x01010101;
const SPACES = 0x20202020;
const HIGH_BITS = 0x80808080 | 0;

/** Marks the high bit of a word's first byte that is below `limit`; later marks may be false. */
const below = (word: number, limit: number) =>
  ((word - Math.imul(limit, ONES)) | 0) & ~word & HIGH_BITS;
const unusual = (word: number) => ((word - SPACES) | word) & HIGH_BITS;
const firstMarked = (marks: number) => (31 - Math.clz32(marks & -marks)) >> 3;

/** The first byte below `limit`, or `end`. */
export function findBelow(text: Text, at: number, end: number, limit: number): number {
  const { bytes, words } = text;
  for (; at + 4 <= end; at += 4) {
    const marks = below(words.getInt32(at, true), limit);
    if (marks !== 0) return at + firstMarked(marks);
  }
  while (at < end && bytes[at] >= limit) at++;
  return at;
}

/** The first byte that is not printable ASCII, or `end`. */
export function findUnusual({ bytes, words }: Text, at: number, end: number): number {
  for (const last = end - 8; at <= last; at = (at + 8) | 0) {
    const first = unusual(words.getInt32(at, true));
    const second = unusual(words.getInt32(at + 4, true));
    if ((first | second) === 0) continue;
    return first !== 0 ? at + firstMarked(first) : at + 4 + firstMarked(second);
  }
  while (at < end && bytes[at] >= 0x20 && bytes[at] < 0x80) at++;
  return at;
}

/** Like `skipBlanks`, for the padding of columns. */
export function skipPadding({ bytes, words }: Text, at: number, end: number): number {
  for (; at + 4 <= end; at += 4) {
    const others = words.getInt32(at, true) ^ SPACES;
    if (others !== 0) return skipBlanks(bytes, at + firstMarked(others), end);
  }
  return skipBlanks(bytes, at, end);
}

/** The first such byte, or `end`. */
export function findByte(text: Text, at: number, end: number, byte: number): number {
  const { bytes, words } = text;
  for (; at + 4 <= end; at += 4) {
    const marks = below(words.getInt32(at, true) ^ Math.imul(byte, ONES), 1);
    if (marks !== 0) return at + firstMarked(marks);
  }
  while (at < end && bytes[at] !== byte) at++;
  return at;
}

/** Fixed text to compare with. */
export class Literal {
  readonly bytes: Uint8Array;
  readonly length: number;
  /** The last word overlaps the one before it, unless the length is a multiple of four. */
  private readonly words: Int32Array;

  constructor(text: string) {
    const bytes = bytesOf(text);
    const view = new DataView(bytes.buffer, bytes.byteOffset);
    this.bytes = bytes;
    this.length = bytes.length;
    this.words = new Int32Array(bytes.length < 4 ? 0 : (bytes.length + 3) >> 2);
    for (let index = 0; index < this.words.length; index++) {
      this.words[index] = view.getInt32(Math.min(4 * index, bytes.length - 4), true);
    }
  }

  isAt(text: Text, at: number, end: number): boolean {
    const { length, words } = this;
    if (length < 4) return hasAt(text.bytes, at, end, this.bytes);
    const last = at + length - 4;
    if (last + 4 > end) return false;
    const view = text.words;
    let index = 0;
    for (; at < last; at += 4) if (view.getInt32(at, true) !== words[index++]) return false;
    return view.getInt32(last, true) === words[index];
  }

  /** Where it first occurs, or -1. */
  findIn(text: Text, at: number, end: number): number {
    for (; (at = findByte(text, at, end, this.bytes[0])) < end; at++) {
      if (this.isAt(text, at, end)) return at;
    }
    return -1;
  }
}
