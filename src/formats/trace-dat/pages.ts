import { InputError } from '../../base/input-error';
import { MAX_CPUS, type TraceSink } from '../../trace/sink';
import { getSize } from '../tracepoint/cursor';
import type { Chunk } from '../tracepoint/offset-space';
import type { Contents } from './contents';
import type { Entries } from './entries';
import { DELTA_RANGE, PageClock } from './page-clock';

/*
 * A page of the kernel's ring buffer (kernel/trace/ring_buffer.c):
 *
 *   64-bit time | commit: length and loss flags | entries | [count of events lost before the page]
 *
 * An entry opens with 5 bits of type or length and 27 bits of time since the entry before.
 */

enum Entry {
  Long = 0,
  Padding = 29,
  TimeExtend = 30,
  TimeStamp = 31,
}
const COMMIT_LENGTH = DELTA_RANGE - 1;
const MISSED_EVENTS = 1 << 31;
const MISSED_STORED = 1 << 30;
const COMMIT_OFFSET = 8;
const MIN_PAGE_BYTES = 256;
const MAX_PAGE_BYTES = 1 << 24;

export function checkedPageSize(bytes: number): number {
  if (bytes >= MIN_PAGE_BYTES && bytes <= MAX_PAGE_BYTES) return bytes;
  throw new InputError(`The trace.dat has an impossible page size (${bytes}). It is damaged.`);
}

const typeOf = (word: number, little: boolean) => (little ? word & 31 : word >>> 27);

/** Where the record lies in the entry that starts the chunk: its offset and its length. */
export function recordBounds({ view }: Chunk, little: boolean): [number, number] {
  const type = typeOf(view.getInt32(0, little), little);
  return type === Entry.Long ? [8, view.getUint32(4, little) - 4] : [4, 4 * type];
}

export class Pages {
  damagedPages = 0;
  /** Pages that the kernel marked as following a loss. */
  markedPages = 0;
  private readonly little: boolean;
  private readonly longBytes: number;
  private readonly dataOffset: number;
  private readonly clock: PageClock;

  constructor(
    { tracing, times }: Contents,
    private readonly sink: TraceSink,
    private readonly entries: Entries,
  ) {
    this.little = tracing.little;
    this.longBytes = tracing.longBytes;
    const declared = tracing.pageFields.find(({ name }) => name === 'data')?.offset ?? 0;
    this.dataOffset = Math.max(declared, COMMIT_OFFSET + this.longBytes);
    this.clock = new PageClock(sink.clock, times, tracing.little);
  }

  readAll(chunk: Chunk, pageBytes: number, cpu: number): void {
    for (let at = 0; at < chunk.bytes.length; at += pageBytes) this.read(chunk, at, pageBytes, cpu);
  }

  /** Reads the page at `start`. The chunk may end inside it, if the file does. */
  private read(chunk: Chunk, start: number, pageBytes: number, cpu: number): void {
    const { little, longBytes, sink } = this;
    const { view, bytes } = chunk;
    const limit = Math.min(start + pageBytes, bytes.length);
    const data = start + this.dataOffset;
    if (data > limit) return;
    const commit = view.getInt32(start + COMMIT_OFFSET + (little ? 0 : longBytes - 4), little);
    const end = data + (commit & COMMIT_LENGTH);
    const fits = end <= start + pageBytes;
    if (fits && commit & MISSED_EVENTS) {
      const isStored = (commit & MISSED_STORED) !== 0 && end + longBytes <= limit;
      const count = () =>
        longBytes === 8 ? getSize(view, end, little) : view.getUint32(end, little);
      sink.loss(cpu, isStored ? count() : null);
      this.markedPages++;
      this.entries.forgetRows();
    }
    const isSound = fits && this.readEntries(chunk, start, Math.min(end, limit), cpu);
    if (isSound || (fits && end > limit)) return;
    this.damagedPages++;
    sink.loss(cpu, null, 'unread');
  }

  /** False if an entry runs past the end. */
  private readonly readEntries = (chunk: Chunk, start: number, end: number, cpu: number) => {
    const { little, entries, clock } = this;
    const { view } = entries.stage;
    let at = start + this.dataOffset;
    if (at + 4 <= end) clock.startPage(view, start);
    const decoder = clock.rescales || cpu >>> 0 >= MAX_CPUS ? undefined : entries.plain?.decoder;
    while (at + 4 <= end) {
      if (decoder) {
        at = decoder.readEntries(at, end, chunk.offset, cpu, clock.stampNs, clock.elapsed);
        clock.elapsed = decoder.elapsed();
        if (at + 4 > end) break;
      }
      const word = view.getInt32(at, little);
      const type = typeOf(word, little);
      const delta = little ? word >>> 5 : word & COMMIT_LENGTH;
      let record = at + 4;
      let next = record + 4 * type;
      clock.elapsed += delta;
      if (type === Entry.Long || type >= Entry.Padding) {
        next = this.endOfOddEntry(view, at, end, type, delta);
        record += 4;
      }
      if (next > end) return false;
      if (type < Entry.Padding) {
        entries.time = clock.now(cpu);
        entries.read(chunk, at, record, next, cpu);
      }
      at = next;
    }
    return true;
  };

  /** For an entry whose second word is its length or a time. One that is damaged ends past `end`. */
  private endOfOddEntry(view: DataView, at: number, end: number, type: number, delta: number) {
    // Padding with no time fills the rest of the page; with one, it is a discarded event.
    if (type === Entry.Padding && delta === 0) return end;
    if (at + 8 > end) return end + 1;
    const operand = view.getUint32(at + 4, this.little);
    if (type === Entry.TimeExtend) this.clock.elapsed += operand * DELTA_RANGE;
    else if (type === Entry.TimeStamp) this.clock.stamp(operand, delta);
    else if (operand < 4 || operand > end - at - 4) return end + 1;
    else if (type === Entry.Long) return at + 4 + ((operand + 3) & ~3);
    else return Math.min(at + 4 + ((operand + 3) & ~3), end);
    return at + 8;
  }
}
