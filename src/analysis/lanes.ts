import { grown } from '../trace/grow';
import type { Row, Trace } from '../trace/trace';

/** An index into the arrays of one `Lanes`. */
export type Slice = number;

/**
 * A value over time for each of many lanes: a state for each thread, or a thread for each CPU.
 * A slice starts at its event and ends where the lane's next one starts, or with the trace.
 */
export class Lanes {
  constructor(
    private readonly durationNs: number,
    /** Lane n has the slices from `first[n]` up to `first[n + 1]`. */
    readonly first: Uint32Array,
    readonly row: Uint32Array,
    readonly value: Int32Array,
    /** The time of each `row`. A lane's events lie far apart, so asking them is slow. */
    readonly start: Float64Array,
  ) {}

  get count(): number {
    return this.first.length - 1;
  }

  startNs(slice: Slice): number {
    return this.start[slice];
  }

  isLast(lane: number, slice: Slice): boolean {
    return slice + 1 === this.first[lane + 1];
  }

  endNs(lane: number, slice: Slice): number {
    return this.isLast(lane, slice) ? this.durationNs : this.startNs(slice + 1);
  }

  /** The last slice that starts at or before `ns`, or -1 if the lane starts later. */
  sliceAt(lane: number, ns: number): Slice {
    const after = this.search(lane, ns, true);
    return after > this.first[lane] ? after - 1 : -1;
  }

  /** The slices that overlap the time, as a half-open range of indexes. */
  within(lane: number, fromNs: number, toNs: number): [Slice, Slice] {
    const start = Math.max(this.search(lane, fromNs, false) - 1, this.first[lane]);
    const end = this.search(lane, toNs, true);
    const endsBefore =
      start < end && this.endNs(lane, start) <= fromNs && this.startNs(start) < fromNs;
    return [endsBefore ? start + 1 : start, end];
  }

  /** How much of the slice lies in the time. */
  overlapNs(lane: number, slice: Slice, fromNs: number, toNs: number): number {
    return Math.min(this.endNs(lane, slice), toNs) - Math.max(this.startNs(slice), fromNs);
  }

  /** The first slice that starts after `ns`, or at it unless `skipEqual`. */
  private search(lane: number, ns: number, skipEqual: boolean): Slice {
    let low = this.first[lane];
    let high = this.first[lane + 1];
    while (low < high) {
      const middle = (low + high) >>> 1;
      const start = this.startNs(middle);
      if (start < ns || (skipEqual && start === ns)) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}

/** Takes each lane's slices in time order, all lanes mixed, and sorts them into lanes at the end. */
export class LaneLog {
  private count = 0;
  private lane: Uint32Array;
  private row: Uint32Array;
  private value: Int32Array;

  constructor(expected: number) {
    [this.lane, this.row] = twoHalves(expected + 64);
    this.value = new Int32Array(expected + 64);
  }

  /** Returns an entry, which later evidence may `correct`. */
  append(lane: number, row: Row, value: number): number {
    const entry = this.count++;
    if (entry === this.lane.length) this.grow();
    this.lane[entry] = lane;
    this.row[entry] = row;
    this.value[entry] = value;
    return entry;
  }

  correct(entry: number, value: number): void {
    this.value[entry] = value;
  }

  rowOf(entry: number): Row {
    return this.row[entry];
  }

  /** Uses the log up: its arrays are reused, which keeps the peak of memory low. */
  finish(laneCount: number, trace: Trace): Lanes {
    const { count, row, value } = this;
    const targets = this.lane.subarray(0, count);
    const first = new Uint32Array(laneCount + 1);
    tally(targets, first.subarray(1));
    for (let index = 0; index < laneCount; index++) first[index + 1] += first[index];
    const values = new Int32Array(count);
    takePlaces(targets, first.slice(), value, values);
    scatter(new Int32Array(row.buffer, row.byteOffset), targets, value);
    const rows = new Uint32Array(value.buffer, 0, count);
    const starts = new Float64Array(row.buffer, 0, count);
    gatherInBands(trace.events.time, first, rows, starts);
    return new Lanes(trace.durationNs, first, rows, values, starts);
  }

  private grow(): void {
    const { lane, row, value } = this;
    [this.lane, this.row] = twoHalves(2 * lane.length);
    this.lane.set(lane);
    this.row.set(row);
    this.value = grown(value, 2 * lane.length);
  }
}

/** Two arrays in one buffer, which can later hold as many doubles. */
function twoHalves(length: number): [Uint32Array, Uint32Array] {
  const whole = new Uint32Array(2 * length);
  return [whole.subarray(0, length), whole.subarray(length)];
}

// A function for each loop, so that V8 compiles each once.

function tally(lanes: Uint32Array, counts: Uint32Array): void {
  for (let entry = 0; entry < lanes.length; entry++) counts[lanes[entry]]++;
}

/** Replaces each entry's lane with the next free place in it, and moves its value there. */
function takePlaces(lanes: Uint32Array, next: Uint32Array, from: Int32Array, to: Int32Array): void {
  for (let entry = 0; entry < lanes.length; entry++) {
    const place = next[lanes[entry]]++;
    lanes[entry] = place;
    to[place] = from[entry];
  }
}

function scatter(from: Int32Array, targets: Uint32Array, to: Int32Array): void {
  for (let entry = 0; entry < targets.length; entry++) to[targets[entry]] = from[entry];
}

function gather(
  time: Float64Array,
  rows: Uint32Array,
  starts: Float64Array,
  from: Slice,
  to: Slice,
): void {
  for (let slice = from; slice < to; slice++) starts[slice] = time[rows[slice]];
}

const SLICES_PER_BAND = 32;

/** The same share of each lane in turn: those events lie near each other, and stay in the cache. */
function gatherInBands(
  time: Float64Array,
  first: Uint32Array,
  rows: Uint32Array,
  starts: Float64Array,
): void {
  const bands = Math.ceil(rows.length / first.length / SLICES_PER_BAND);
  for (let band = 0; band < bands; band++) {
    for (let lane = 0; lane + 1 < first.length; lane++) {
      const count = first[lane + 1] - first[lane];
      const from = first[lane] + Math.floor((count * band) / bands);
      gather(time, rows, starts, from, first[lane] + Math.floor((count * (band + 1)) / bands));
    }
  }
}
