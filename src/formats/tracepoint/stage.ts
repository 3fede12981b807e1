import { Chunk } from './offset-space';

/** This much stays in the processor's cache between its copy and its decoding. */
export const STAGED_BYTES = 1 << 17;

/**
 * The one buffer that records are decoded in: V8 reads a constant view with half the instructions.
 */
export class Stage {
  /** These reach past the latest chunk, so every read must be checked against its record's end. */
  readonly bytes: Uint8Array;
  readonly view: DataView;

  constructor(capacity: number) {
    this.bytes = new Uint8Array(capacity);
    this.view = new DataView(this.bytes.buffer);
  }

  /** The chunk holds until the next call. */
  load(bytes: Uint8Array, offset: number): Chunk {
    this.bytes.set(bytes);
    return new Chunk(this.bytes.subarray(0, bytes.length), offset);
  }
}
