import { joined } from '../base/bytes';
import type { ByteSource } from '../trace/byte-source';

/** With more, a block has left the processor's cache by the time that it is decoded. */
const BLOCKS_AHEAD = 1;
/** For less than this, the trip to another thread costs more than the read. */
const MIN_BLOCK_BYTES = 1 << 14;
/** A browser reads about this much ahead while the last block is decoded, and then waits. */
export const BEST_BLOCK_BYTES = 1 << 20;

/** How a pass cuts a source. */
export interface Blocks {
  start: number;
  end: number;
  size: number;
}

/** Serves a forward pass, while another thread reads the blocks that it will want next. */
export class ReadAhead {
  private readonly pending = new Map<number, Promise<Uint8Array>>();
  /** Buffers that the pass has left behind, to be filled again. */
  private readonly spare: Uint8Array[] = [];
  /** The latest block of a source that cannot read ahead. */
  private borrowed: Uint8Array = new Uint8Array(0);
  private borrowedAt = 0;

  constructor(
    private readonly source: ByteSource,
    private readonly blocks: Blocks,
  ) {}

  /** From `offset` to the end of its block, or `atLeast` bytes. They hold until the next call. */
  async from(offset: number, atLeast = 0): Promise<Uint8Array> {
    const { start, size } = this.blocks;
    if (!this.source.fetch || size < Math.max(atLeast, MIN_BLOCK_BYTES)) {
      return this.borrow(offset, atLeast);
    }
    const index = Math.floor((offset - start) / size);
    for (const [earlier, block] of this.pending) {
      if (earlier >= index) continue;
      this.spare.push(await block);
      this.pending.delete(earlier);
    }
    for (let ahead = 0; ahead <= BLOCKS_AHEAD; ahead++) this.request(index + ahead);
    const rest = (await this.pending.get(index)!).subarray(offset - start - index * size);
    const next = rest.length < atLeast ? await this.pending.get(index + 1) : undefined;
    return next ? joined([rest, next.subarray(0, atLeast - rest.length)]) : rest;
  }

  private borrow(offset: number, atLeast: number): Uint8Array {
    const { end, size } = this.blocks;
    const rest = this.borrowed.subarray(offset - this.borrowedAt);
    if (rest.length >= Math.max(atLeast, 1)) return rest;
    this.borrowedAt = offset;
    return (this.borrowed = this.source.borrow(
      offset,
      Math.min(Math.max(size, atLeast), end - offset),
    ));
  }

  private request(index: number): void {
    const { start, end, size } = this.blocks;
    const offset = start + index * size;
    if (offset >= end || this.pending.has(index)) return;
    const block = this.source.fetch!(offset, Math.min(size, end - offset), this.spare.pop());
    // A failure shows when the pass reaches the block, which it may never do.
    block.catch(() => {});
    this.pending.set(index, block);
  }
}
