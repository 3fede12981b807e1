/** Safari's blobs cannot fill a caller's buffer. */
export function canStreamBlobs(): boolean {
  try {
    new Blob().stream().getReader({ mode: 'byob' });
    return true;
  } catch {
    return false;
  }
}

/**
 * Chromium does not count a read that is under way as a use of its stream. Unless something holds
 * the stream, it is collected with the whole load that waits for it, and that load never ends.
 */
const beingRead = new Set<BlobStream>();

/**
 * Serves reads that follow each other from one stream, into buffers that are used again. In Chromium
 * that takes about half the processor time of reading each slice into a new buffer.
 */
export class BlobStream {
  private reader: ReadableStreamBYOBReader | undefined;
  private position = -1;
  private turns: Promise<unknown> = Promise.resolve();

  constructor(private readonly blob: Blob) {}

  fetch(offset: number, length: number, spare?: Uint8Array): Promise<Uint8Array> {
    const fits = spare && spare.buffer.byteLength >= length;
    const buffer = fits ? (spare.buffer as ArrayBuffer) : new ArrayBuffer(length);
    const filled = this.turns.then(() => {
      beingRead.add(this);
      return this.fill(buffer, offset, length).finally(() => beingRead.delete(this));
    });
    this.turns = filled;
    return filled;
  }

  private async fill(buffer: ArrayBuffer, offset: number, length: number): Promise<Uint8Array> {
    if (!this.reader || offset !== this.position) {
      await this.reader?.cancel();
      this.reader = this.blob.slice(offset).stream().getReader({ mode: 'byob' });
    }
    let count = 0;
    for (let isDone = false; count < length && !isDone;) {
      const { value, done } = await this.reader.read(new Uint8Array(buffer, count, length - count));
      // Each read takes the buffer away, and hands back another over the same memory.
      buffer = value!.buffer;
      count += value!.length;
      isDone = done;
    }
    this.position = offset + count;
    return new Uint8Array(buffer, 0, count);
  }
}
