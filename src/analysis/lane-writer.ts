import { grown } from '../trace/grow';
import type { Row, Trace } from '../trace/trace';
import { Lanes } from './lanes';

/** So that a small trace never grows the arrays. */
const SPARE = 1 << 10;
const LEAST_CAPACITY = 4;
const BATCH = 1 << 10;

/**
 * Writes each lane's slices, in time order, to where they will stay. A lane that outgrows its capacity
 * moves to one twice as large, so a wrong forecast costs only time and memory.
 */
export class LaneWriter {
  private first: Uint32Array;
  private end: Uint32Array;
  /** Where each lane's capacity ends. */
  private limit: Uint32Array;
  private row: Uint32Array;
  private value: Lanes['value'];
  /** Where the capacity that no lane has yet begins. */
  private free = 0;
  private readonly batchLanes = new Int32Array(BATCH);
  private readonly batchRows = new Int32Array(BATCH);
  private readonly batchValues = new Int32Array(BATCH);
  private batched = 0;

  constructor(
    private readonly trace: Trace,
    expectedLanes: number,
    expectedSlices: number,
    Values: Int32ArrayConstructor | Uint8ArrayConstructor = Int32Array,
  ) {
    this.first = new Uint32Array(expectedLanes + SPARE);
    this.end = new Uint32Array(expectedLanes + SPARE);
    this.limit = new Uint32Array(expectedLanes + SPARE);
    this.row = new Uint32Array(expectedSlices + SPARE);
    this.value = new Values(expectedSlices + SPARE);
  }

  /** With capacity for this many slices in each lane. */
  static withCapacity(
    trace: Trace,
    capacity: Uint32Array,
    Values?: Uint8ArrayConstructor,
  ): LaneWriter {
    const total = capacity.reduce((sum, slices) => sum + slices, 0);
    const writer = new LaneWriter(trace, capacity.length, total, Values);
    capacity.forEach((slices, lane) => writer.reserve(lane, slices));
    return writer;
  }

  /** Opens a lane. Capacity that is never written to costs no memory. */
  reserve(lane: number, slices: number): void {
    const first = this.free;
    this.free += slices;
    if (this.free > this.row.length) this.growSlices(Math.ceil(1.5 * this.free));
    this.setBounds(lane, first, this.free);
  }

  /** Opens a lane in the capacity that another has left. */
  passCapacity(from: number, lane: number): void {
    this.flush();
    this.setBounds(lane, this.end[from], this.limit[from]);
    this.limit[from] = this.end[from];
  }

  append(lane: number, row: Row, value: number): void {
    const at = this.batched++;
    this.batchLanes[at] = lane;
    this.batchRows[at] = row;
    this.batchValues[at] = value;
    if (at === BATCH - 1) this.flush();
  }

  finish(laneCount: number): Lanes {
    this.flush();
    return new Lanes(
      this.trace.durationNs,
      this.first.subarray(0, laneCount),
      this.end.subarray(0, laneCount),
      this.row.subarray(0, this.free),
      this.value.subarray(0, this.free),
      this.trace.events.time,
      false,
    );
  }

  /** Lanes lie far apart, so these stores miss the cache. In a short loop, the misses overlap. */
  private flush(): void {
    const { batchLanes, batchRows, batchValues, batched, end, limit } = this;
    let { row, value } = this;
    for (let at = 0; at < batched; at++) {
      const lane = batchLanes[at];
      if (end[lane] === limit[lane]) {
        this.move(lane);
        ({ row, value } = this);
      }
      const slice = end[lane]++;
      row[slice] = batchRows[at];
      value[slice] = batchValues[at];
    }
    this.batched = 0;
  }

  private setBounds(lane: number, first: number, limit: number): void {
    if (lane >= this.first.length) this.growLanes(2 * lane);
    this.first[lane] = first;
    this.end[lane] = first;
    this.limit[lane] = limit;
  }

  private move(lane: number): void {
    const [first, end] = [this.first[lane], this.end[lane]];
    this.reserve(lane, Math.max(2 * (end - first), LEAST_CAPACITY));
    for (const column of [this.row, this.value]) {
      column.copyWithin(this.first[lane], first, end);
    }
    this.end[lane] += end - first;
  }

  private growLanes(length: number): void {
    this.first = grown(this.first, length);
    this.end = grown(this.end, length);
    this.limit = grown(this.limit, length);
  }

  private growSlices(length: number): void {
    this.row = grown(this.row, length);
    this.value = grown(this.value, length);
  }
}
