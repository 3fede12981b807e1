/** Walks lz4's frames, since the library takes only a single whole one in memory and checks no sums. */
import { createXXHash32, type IHasher } from 'hash-wasm';
import { decompressBlock } from 'lz4js';
import { cachedSource } from '../../trace/byte-source';
import { InputError } from '../../base/input-error';
import { viewOf } from '../magic';
import { Cursor, OutOfData } from '../tracepoint/cursor';
import { findMagic, isPadding, Output, type Decompress } from './codec';

const FRAME = 0x184d2204;
const FRAME_MAGIC = '\x04\x22\x4d\x18';
/** What `lz4 -l` and the kernel's build write. */
const LEGACY_FRAME = 0x184c2102;
/** Its low four bits are free. */
const SKIPPABLE_FRAME = 0x184d2a50;
const LEGACY_BLOCK_BYTES = 8 << 20;
const MAX_LEGACY_PACKED_BYTES = LEGACY_BLOCK_BYTES + LEGACY_BLOCK_BYTES / 255 + 16;
/** How far back a linked block may copy from. */
const HISTORY_BYTES = 1 << 16;
const STORED = 2 ** 31;

enum Flag {
  Dictionary = 1,
  ContentSum = 4,
  ContentSize = 8,
  BlockSums = 16,
  Independent = 32,
}

const digestOf = (hasher: IHasher) => viewOf(hasher.digest('binary')).getUint32(0);

/** Without the sequence of literals and a match that a cut fell in: the library would make up its rest. */
function wholeSequences(packed: Uint8Array): Uint8Array {
  let at = 0;
  const lengthFrom = (nibble: number) => {
    let length = nibble;
    for (let more = nibble === 0xf; more; more = packed[at++] === 0xff) length += packed[at];
    return length;
  };
  for (;;) {
    const start = at;
    const token = packed[at++];
    const literals = lengthFrom(token >> 4);
    at += literals + 2;
    lengthFrom(token & 0xf);
    if (!(at <= packed.length)) return packed.subarray(0, start);
  }
}

class Frames {
  /** The history, then the block. */
  private readonly buffer = new Uint8Array(HISTORY_BYTES + LEGACY_BLOCK_BYTES);

  constructor(
    private readonly cursor: Cursor,
    private readonly output: Output,
    private readonly blockHasher: IHasher,
    private readonly contentHasher: IHasher,
  ) {}

  /** Reads the next frame. False if its end could not be found. */
  read(): boolean {
    const { cursor, output } = this;
    const magic = cursor.u32();
    if (magic === FRAME) return this.readFrame();
    if (magic === LEGACY_FRAME) return this.readLegacyFrame();
    const isSkippable = magic >>> 4 === SKIPPABLE_FRAME >>> 4;
    if (isSkippable) cursor.skip(cursor.u32());
    else output.discardFrom(output.size);
    return isSkippable;
  }

  private sumOf(bytes: Uint8Array): number {
    return digestOf(this.blockHasher.init().update(bytes));
  }

  private unpack(packed: Uint8Array, maxBytes: number): Uint8Array | undefined {
    const end = decompressBlock(packed, this.buffer, 0, packed.length, HISTORY_BYTES);
    return end - HISTORY_BYTES <= maxBytes ? this.buffer.slice(HISTORY_BYTES, end) : undefined;
  }

  private readDescriptor() {
    const { cursor } = this;
    const [flags] = cursor.source.read(cursor.offset, 1);
    const bytes = cursor.bytes(
      2 + (flags & Flag.ContentSize ? 8 : 0) + (flags & Flag.Dictionary) * 4,
    );
    if (cursor.u8() !== ((this.sumOf(bytes) >> 8) & 0xff)) return undefined;
    if (flags & Flag.Dictionary) {
      throw new InputError('The lz4 data needs a dictionary. Unpack it first: lz4 -d -D DICT FILE');
    }
    return { flags, maxBytes: 1 << (8 + 2 * ((bytes[1] >> 4) & 7)) };
  }

  private readFrame(): boolean {
    const { cursor, output, contentHasher } = this;
    const start = output.size;
    const giveUp = (from = output.size) => {
      output.discardFrom(from);
      return false;
    };
    const descriptor = this.readDescriptor();
    if (!descriptor) return giveUp();
    const { flags, maxBytes } = descriptor;
    let isComplete = true;
    contentHasher.init();
    for (let header; (header = cursor.u32()) !== 0;) {
      const size = header % STORED;
      if (size > maxBytes) return giveUp();
      if (size > cursor.left) this.writeCutBlock(header >= STORED, maxBytes);
      const packed = cursor.bytes(size);
      const isSound = !(flags & Flag.BlockSums) || cursor.u32() === this.sumOf(packed);
      const block = isSound && (header >= STORED ? packed : this.unpack(packed, maxBytes));
      if (block) {
        output.write(block);
        contentHasher.update(block);
        if (!(flags & Flag.Independent)) this.remember(block);
      } else if (flags & Flag.Independent) isComplete = giveUp();
      else return giveUp();
    }
    const isSound = !(flags & Flag.ContentSum) || cursor.u32() === digestOf(contentHasher);
    // This sum cannot tell which block is damaged.
    if (!isSound && isComplete) output.discardFrom(start);
    return true;
  }

  private remember(block: Uint8Array): void {
    const tail = block.subarray(-HISTORY_BYTES);
    this.buffer.copyWithin(0, tail.length, HISTORY_BYTES);
    this.buffer.set(tail, HISTORY_BYTES - tail.length);
  }

  private writeCutBlock(isStored: boolean, maxBytes: number): void {
    const { source, offset, left } = this.cursor;
    const packed = source.read(offset, left);
    const block = isStored ? packed : this.unpack(wholeSequences(packed), maxBytes);
    if (block) this.output.write(block);
  }

  /** It has no checksum, and ends where the file does or another frame begins. */
  private readLegacyFrame(): boolean {
    const { cursor, output } = this;
    while (cursor.left > 0) {
      const size = cursor.u32();
      if (size === 0 || size > MAX_LEGACY_PACKED_BYTES) {
        cursor.offset -= 4;
        break;
      }
      if (size > cursor.left) this.writeCutBlock(false, LEGACY_BLOCK_BYTES);
      const block = this.unpack(cursor.bytes(size), LEGACY_BLOCK_BYTES);
      if (block) output.write(block);
      else output.discardFrom(output.size);
    }
    return true;
  }
}

export const decompress: Decompress = async (_, write, file, discard) => {
  const source = cachedSource(file);
  const cursor = new Cursor(source, true);
  const output = new Output(write, discard);
  const frames = new Frames(cursor, output, await createXXHash32(), await createXXHash32());
  try {
    while (!isPadding(source, cursor.offset)) {
      if (!frames.read()) cursor.offset = findMagic(source, FRAME_MAGIC, cursor.offset);
    }
    return true;
  } catch (error) {
    if (error instanceof OutOfData) return false;
    throw error;
  }
};
