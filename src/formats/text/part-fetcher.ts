import type { ByteSource } from '../../trace/byte-source';
import type { Part } from './scanned-part';

export const PART_BYTES = 1 << 22;
/** A part ends with its last line. One that is longer than this is read piece by piece. */
const BUFFER_BYTES = PART_BYTES + (1 << 16);

/** In a browser, streams each part of a text into memory while the one before it is parsed. */
export class PartFetcher {
  private readonly spare: Uint8Array[] = [];

  constructor(private readonly source: ByteSource) {}

  /** Starts to fetch the part. What it returns hands `read` a source that is quick within the part. */
  request({ from, to }: Part) {
    const { source, spare } = this;
    const fetched =
      to - from <= BUFFER_BYTES
        ? source.fetch?.(from, to - from, spare.pop() ?? new Uint8Array(BUFFER_BYTES))
        : undefined;
    // A failure shows when the part is read, which it may never be.
    fetched?.catch(() => {});
    return async <Result>(read: (source: ByteSource) => Result): Promise<Result> => {
      const bytes = await fetched;
      if (!bytes) return read(source);
      const borrow = (offset: number, length: number) =>
        bytes.subarray(offset - from, offset - from + length);
      const result = read({ ...source, borrow });
      spare.push(bytes);
      return result;
    };
  }
}
