/** Each block has a checksum and starts with a 48-bit mark, at any bit, so the next can be found. */
import { decodeBlock } from '@openpgp/seek-bzip';
import { cachedSource, type ByteSource } from '../../trace/byte-source';
import { Output, type Decompress, type Write } from './codec';

const BLOCK_MARK = 0x314159265359;
const END_MARK = 0x177245385090;
const MARK_BITS = 48;
/** The end mark and the stream's checksum. */
const END_BITS = MARK_BITS + 32;
const HEADER_BITS = 32;
/** The largest size of block, which serves for every stream. */
const HEADER = new TextEncoder().encode('BZh9');
const BUFFER_BYTES = 1 << 16;

class OutOfInput extends Error {}

/** The library reads a header first, and then seeks to the block. */
class Input {
  offset = 0;
  private start = 0;
  private bytes: Uint8Array = new Uint8Array(0);

  constructor(private readonly source: ByteSource) {}

  read(header: Uint8Array): number {
    header.set(HEADER);
    return HEADER.length;
  }

  seek(offset: number): void {
    this.offset = offset;
  }

  readByte(): number {
    if (this.offset < this.start || this.offset >= this.start + this.bytes.length) {
      this.start = this.offset;
      this.bytes = this.source.read(this.start, BUFFER_BYTES);
      if (this.bytes.length === 0) throw new OutOfInput();
    }
    return this.bytes[this.offset++ - this.start];
  }
}

/** The first mark that starts at or after `fromBit`. */
function findMark(input: Input, size: number, fromBit: number) {
  input.seek(Math.floor(fromBit / 8));
  for (let window = 0; input.offset < size;) {
    const byte = input.readByte();
    for (let left = 7; left >= 0; left--) {
      window = (window % 2 ** (MARK_BITS - 1)) * 2 + ((byte >> left) & 1);
      if (window !== BLOCK_MARK && window !== END_MARK) continue;
      const bit = 8 * input.offset - left - MARK_BITS;
      if (bit >= fromBit) return { bit, isEnd: window === END_MARK };
    }
  }
  return undefined;
}

function unpackBlock(input: Input, bit: number, write: Write): 'whole' | 'cut' | 'damaged' {
  const buffer = new Uint8Array(BUFFER_BYTES);
  let length = 0;
  const writeByte = (byte: number) => {
    buffer[length++] = byte;
    if (length < BUFFER_BYTES) return;
    write(buffer.slice());
    length = 0;
  };
  try {
    decodeBlock(input, bit, { writeByte });
  } catch (error) {
    if (error instanceof OutOfInput) return 'cut';
    if (error instanceof TypeError && 'errorCode' in error) return 'damaged';
    throw error;
  }
  write(buffer.subarray(0, length));
  return 'whole';
}

export const decompress: Decompress = (_, write, source, discard) => {
  const input = new Input(cachedSource(source));
  const output = new Output(write, discard);
  let isWhole = false;
  for (let bit = HEADER_BITS, mark; (mark = findMark(input, source.size, bit));) {
    const start = output.size;
    // A mark that comes late follows a block whose own mark is damaged.
    if (mark.bit > bit + 8) output.discardFrom(start);
    isWhole = mark.isEnd && mark.bit + END_BITS <= 8 * source.size;
    if (mark.isEnd) {
      bit = 8 * Math.ceil((mark.bit + END_BITS) / 8) + HEADER_BITS;
      continue;
    }
    const state = unpackBlock(input, mark.bit, output.write);
    if (state === 'damaged') output.discardFrom(start);
    bit = state === 'whole' ? 8 * (input.offset - 1) : mark.bit + MARK_BITS;
  }
  return isWhole;
};
