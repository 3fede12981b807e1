import type { Row } from '../../trace/trace';
import type { EventFormat } from '../tracepoint/event-format';

/** Each instance reads the clock for itself, and an interrupt or the hypervisor may come between. */
const MAX_SKEW_NS = 5e6;
/** Bounds the search where thousands of events lie within the skew. */
const MAX_CANDIDATES = 4096;
const FNV_PRIME = 0x01000193;

/** The events of one kind that the instances read so far hold for one CPU. */
interface Sightings {
  buffer: number;
  times: number[];
  hashes: number[];
  rows: Row[];
  /** The last buffer that repeated each. */
  matchedBy: number[];
  /** The first that the current buffer may still repeat. */
  next: number;
}

/** Finds the events that an earlier buffer instance recorded too. */
export class Repeats {
  count = 0;
  private readonly seen = new Map<number, Sightings[]>();
  private readonly hashedBytes = new Map<number, number[]>();
  private buffer = 0;
  private hash = 0;

  constructor(private readonly sharesClock: boolean) {}

  startCpu(buffer: number): void {
    this.buffer = buffer;
    for (const all of this.seen.values()) for (const sightings of all) sightings.next = 0;
  }

  /** The row of the same event in an earlier buffer. Without one, `remember` must follow. */
  find(format: EventFormat, record: Uint8Array, cpu: number, time: number): Row | undefined {
    this.hash = this.hashOf(format, record);
    for (const earlier of this.seen.get(keyOf(format, cpu)) ?? []) {
      if (earlier.buffer === this.buffer) continue;
      const index = this.match(earlier, time);
      if (index < 0) continue;
      earlier.matchedBy[index] = this.buffer;
      this.count++;
      return earlier.rows[index];
    }
    return undefined;
  }

  remember(format: EventFormat, cpu: number, time: number, row: Row): void {
    const { buffer } = this;
    const all = this.seen.get(keyOf(format, cpu)) ?? [];
    if (all.at(-1)?.buffer !== buffer) {
      all.push({ buffer, times: [], hashes: [], rows: [], matchedBy: [], next: 0 });
      this.seen.set(keyOf(format, cpu), all);
    }
    const own = all[all.length - 1];
    own.times.push(time);
    own.hashes.push(this.hash);
    own.rows.push(row);
    own.matchedBy.push(buffer);
  }

  /** With different clocks, the same fields in the same order must do. */
  private match(earlier: Sightings, time: number): number {
    const { times, hashes, matchedBy } = earlier;
    const skewNs = this.sharesClock ? MAX_SKEW_NS : Infinity;
    while (times[earlier.next] < time - skewNs || matchedBy[earlier.next] === this.buffer)
      earlier.next++;
    const end = Math.min(times.length, earlier.next + MAX_CANDIDATES);
    for (let index = earlier.next; index < end && times[index] <= time + skewNs; index++) {
      if (hashes[index] === this.hash && matchedBy[index] !== this.buffer) return index;
    }
    return -1;
  }

  /** Of the numbers only: the ring buffer leaves old bytes in padding and after a string. */
  private hashOf({ id, fields }: EventFormat, record: Uint8Array): number {
    let offsets = this.hashedBytes.get(id);
    if (!offsets) {
      offsets = fields
        .filter(({ isArray, size }) => !isArray && size <= 8)
        .flatMap(({ offset, size }) => Array.from({ length: size }, (_, byte) => offset + byte));
      this.hashedBytes.set(id, offsets);
    }
    let hash = record.length;
    for (const offset of offsets) hash = Math.imul(hash ^ record[offset], FNV_PRIME);
    return hash;
  }
}

const keyOf = ({ id }: EventFormat, cpu: number) => id * 2 ** 16 + cpu;
