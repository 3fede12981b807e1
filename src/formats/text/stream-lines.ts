import type { ByteSource } from '../../trace/byte-source';
import { BEST_BLOCK_BYTES, ReadAhead } from '../read-ahead';
import type { Block } from './dialects';
import { Lines } from './lines';
import { Char } from './scan';

/** Reaches over a line that lies across two blocks. After a longer one, the rest is read without streaming. */
const SEAM_BYTES = 1 << 14;

/**
 * Gives a cursor for each stretch of whole lines, with their numbers running on. In a browser, the
 * next stretch is read meanwhile. Each cursor must be taken to its end before the next is asked for.
 */
export async function* streamLines(
  source: ByteSource,
  { from, to, linesBefore }: Block,
  chunkBytes: number,
): AsyncGenerator<Lines> {
  const ahead = new ReadAhead(source, { start: from, end: to, size: BEST_BLOCK_BYTES });
  while (from < to) {
    const bytes = source.fetch && (await ahead.from(from, SEAM_BYTES));
    const length = (bytes?.lastIndexOf(Char.Newline) ?? -1) + 1;
    const start = from;
    const borrow = (offset: number, wanted: number) =>
      bytes!.subarray(offset - start, offset - start + wanted);
    from = length > 0 ? start + length : to;
    const line = new Lines(length > 0 ? { ...source, borrow } : source, start, from, chunkBytes);
    line.number = linesBefore;
    yield line;
    linesBefore = line.number;
  }
}
