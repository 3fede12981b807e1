import type { ByteSource } from '../trace/byte-source';

/** Serves the records of a forward pass from large reads. The bytes hold until the next call. */
export class ChunkWindow {
  private start = 0;
  private chunk: Uint8Array = new Uint8Array(0);

  /** `onRead` hears the offset of each read. */
  constructor(
    private readonly source: ByteSource,
    private readonly chunkBytes: number,
    private readonly onRead: (offset: number) => void,
  ) {}

  /** Fewer bytes at the end of the file. */
  at(offset: number, length: number): Uint8Array {
    const end = Math.min(offset + length, this.source.size);
    if (end > this.start + this.chunk.length) {
      this.onRead(offset);
      this.start = offset;
      this.chunk = this.source.borrow(offset, Math.max(end - offset, this.chunkBytes));
    }
    return this.chunk.subarray(offset - this.start, end - this.start);
  }
}
