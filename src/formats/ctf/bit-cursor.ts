import { viewOf } from '../magic';

export const WORD = 2 ** 32;

/** The data does not fit its declaration, or ends too soon. */
export class Undecodable extends Error {}

/** A position in a packet. CTF counts everything in bits. */
export class BitCursor {
  bytes: Uint8Array = new Uint8Array(0);
  private view: DataView = viewOf(this.bytes);
  bit = 0;
  end = 0;

  load(bytes: Uint8Array, bit: number, end = Infinity): void {
    this.bytes = bytes;
    this.view = viewOf(bytes);
    this.bit = bit;
    this.end = Math.min(end, 8 * bytes.length);
  }

  /** An unsigned number of 1 to 32 bits. */
  unsigned(bit: number, size: number, littleEndian: boolean): number {
    const { bytes, view } = this;
    const first = bit >>> 3;
    const shift = bit & 7;
    if (shift === 0) {
      if (size === 32) return view.getUint32(first, littleEndian);
      if (size === 16) return view.getUint16(first, littleEndian);
      if (size === 8) return bytes[first];
    }
    // Little-endian fields fill a byte from its low bit, big-endian ones from its high bit.
    const count = (shift + size + 7) >>> 3;
    const dropped = littleEndian ? shift : 8 * count - shift - size;
    const lowest = littleEndian ? first : first + count - 1;
    const step = littleEndian ? 1 : -1;
    let value = bytes[lowest] >>> dropped;
    for (let index = 1; index < count; index++) {
      value |= bytes[lowest + index * step] << (8 * index - dropped);
    }
    return (value << (32 - size)) >>> (32 - size);
  }
}
