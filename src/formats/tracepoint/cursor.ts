import { sourceWindow, type ByteSource } from '../../trace/byte-source';
import { viewOf } from '../magic';

const WORD = 2 ** 32;
const MAX_STRING_BYTES = 4096;
/** Tables of text, such as kallsyms, reach some tens of megabytes. */
export const MAX_TEXT_BYTES = 1 << 28;
const utf8 = new TextDecoder();

/** A structure runs past the end of its file or section. Readers say which one it was. */
export class OutOfData extends Error {}

/** The result of `read`, or undefined if its data ends too soon. */
export function unlessCut<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof OutOfData) return undefined;
    throw error;
  }
}

/** For sizes, counts and offsets, which are exact in a double unless the file is damaged. */
export function getSize(view: DataView, at: number, little: boolean): number {
  const high = view.getUint32(little ? at + 4 : at, little);
  return high * WORD + view.getUint32(little ? at : at + 4, little);
}

/** The text up to the first NUL. */
export function textOf(bytes: Uint8Array): string {
  const end = bytes.indexOf(0);
  return utf8.decode(end < 0 ? bytes : bytes.subarray(0, end));
}

export function wholeText(source: ByteSource): string {
  return utf8.decode(source.read(0, Math.min(source.size, MAX_TEXT_BYTES)));
}

export const hex = (value: bigint): string => `0x${value.toString(16)}`;

/** Reads headers, one value after another. Every length is checked against the data that is left. */
export class Cursor {
  constructor(
    readonly source: ByteSource,
    public little: boolean,
    public offset = 0,
  ) {}

  get left(): number {
    return this.source.size - this.offset;
  }

  /** Returns the offset of what was skipped. */
  skip(length: number): number {
    if (!(length >= 0 && length <= this.left)) throw new OutOfData();
    this.offset += length;
    return this.offset - length;
  }

  bytes(length: number): Uint8Array {
    if (length > MAX_TEXT_BYTES) throw new OutOfData();
    return this.source.read(this.skip(length), length);
  }

  /** The next bytes, unread. */
  window(length: number): ByteSource {
    return sourceWindow(this.source, this.skip(length), length);
  }

  /** A cursor over the next bytes alone. */
  section(length: number): Cursor {
    return new Cursor(this.window(length), this.little);
  }

  u8(): number {
    return this.bytes(1)[0];
  }

  u16(): number {
    return viewOf(this.bytes(2)).getUint16(0, this.little);
  }

  u32(): number {
    return viewOf(this.bytes(4)).getUint32(0, this.little);
  }

  u64(): number {
    return getSize(viewOf(this.bytes(8)), 0, this.little);
  }

  i64(): bigint {
    return viewOf(this.bytes(8)).getBigInt64(0, this.little);
  }

  /** Text in a field of fixed length. */
  text(length: number): string {
    return textOf(this.bytes(length));
  }

  /** Text that ends in a NUL. */
  string(): string {
    const length = this.left > 0 ? this.source.read(this.offset, MAX_STRING_BYTES).indexOf(0) : -1;
    if (length < 0) throw new OutOfData();
    return this.text(length + 1);
  }

  /** Reads `count` items. Each takes some bytes, so a false count soon runs out of data. */
  list<T>(count: number, read: () => T): T[] {
    const items: T[] = [];
    while (items.length < count) items.push(read());
    return items;
  }
}
