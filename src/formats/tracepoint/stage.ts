import type { EventBatch } from '../../trace/event-batch';
import { viewOf } from '../magic';
import { STAGE, STAGE_CAPACITY } from './layout';
import { Chunk } from './offset-space';

/** The one buffer that records are decoded in. It lies beside the sink's batch, where WebAssembly can see both. */
export class Stage {
  /** These reach past the latest chunk, so every read must be checked against its record's end. */
  readonly bytes: Uint8Array;
  readonly view: DataView;
  /** False where it is too large to lie there. */
  readonly isShared: boolean;

  constructor(
    private readonly batch: EventBatch,
    capacity: number,
  ) {
    this.isShared = capacity <= STAGE_CAPACITY;
    this.bytes = this.isShared
      ? new Uint8Array(batch.buffer, STAGE, capacity)
      : new Uint8Array(capacity);
    this.view = viewOf(this.bytes);
  }

  /** One of the tables of `layout.ts`, cleared of an earlier reader's words. */
  table(address: number, words: number): Int32Array {
    return new Int32Array(this.batch.buffer, address, words).fill(0);
  }

  /** The chunk holds until the next call. */
  load(bytes: Uint8Array, offset: number): Chunk {
    this.bytes.set(bytes);
    return new Chunk(this.bytes.subarray(0, bytes.length), offset);
  }
}
