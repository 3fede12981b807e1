/** Synchronous random access to a file. perf.data keeps its event formats at the very end. */
export interface ByteSource {
  readonly size: number;
  /** Up to `length` bytes; fewer at the end of the file. The caller must not change them. */
  read(offset: number, length: number): Uint8Array;
  /**
   * Like `read`, for a pass over the whole file: the bytes hold only until the next `borrow`,
   * so the source may reuse one buffer.
   */
  borrow(offset: number, length: number): Uint8Array;
  /** Like `read`, on another thread. It may fill `spare`, which an earlier call returned. */
  fetch?(offset: number, length: number, spare?: Uint8Array): Promise<Uint8Array>;
  /** Several reads, end to end, for a source where each costs a trip to another process. */
  gather?(offsets: number[], length: number): Uint8Array;
  /** What the host needs to open the same bytes on another thread. */
  readonly handle?: unknown;
}

export interface InputFile {
  /** The path as the user knows it, with `/` between folders. It never decides the format. */
  readonly name: string;
  readonly source: ByteSource;
}

/** Collects unpacked data off the JavaScript heap: in a Blob, or in a temporary file. */
export interface Spill {
  /** Copies the bytes. */
  write(bytes: Uint8Array): void;
  finish(): ByteSource;
}

/** What the engine needs from the browser or from Node. */
export interface Host {
  spill(): Spill;
}

export function sourceOfBytes(bytes: Uint8Array): ByteSource {
  const read = (offset: number, length: number) => bytes.subarray(offset, offset + length);
  return { size: bytes.length, read, borrow: read };
}

/** Part of a source, as a source of its own. */
export function sourceWindow(source: ByteSource, start: number, size: number): ByteSource {
  const clamp = (offset: number, length: number) => Math.max(0, Math.min(length, size - offset));
  return {
    size,
    read: (offset, length) => source.read(start + offset, clamp(offset, length)),
    borrow: (offset, length) => source.borrow(start + offset, clamp(offset, length)),
  };
}

const BLOCK_BYTES = 1 << 18;
/** So that a line which starts near a block's end needs no read of its own. */
const OVERLAP_BYTES = 1 << 12;
const CACHED_BLOCKS = 64;

/** For decoding single events on demand: in a browser each read of a file costs about a millisecond. */
export function cachedSource(source: ByteSource): ByteSource {
  const blocks = new Map<number, Uint8Array>();
  const blockAt = (index: number) => {
    let block = blocks.get(index);
    if (!block) {
      if (blocks.size === CACHED_BLOCKS) blocks.delete(blocks.keys().next().value!);
      block = source.read(index * BLOCK_BYTES, BLOCK_BYTES + OVERLAP_BYTES);
      blocks.set(index, block);
    }
    return block;
  };
  const read = (offset: number, length: number) => {
    const index = Math.floor(offset / BLOCK_BYTES);
    const start = offset - index * BLOCK_BYTES;
    return start + length > BLOCK_BYTES + OVERLAP_BYTES
      ? source.read(offset, length)
      : blockAt(index).subarray(start, start + length);
  };
  return { size: source.size, read, borrow: read, fetch: source.fetch?.bind(source) };
}
