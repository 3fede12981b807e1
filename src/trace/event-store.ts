import type { Context } from '../base/event-context';
import type { EventBudget } from './event-budget';
import { EventCensus } from './event-census';
import { MAX_SLOTS, type EventType } from './event-type';
import { grown, type NumberArray } from './grow';
import { OFF_HEAP_BYTES } from './hot-loops';
import { ABSENT } from './event-kind';
import { OffsetColumn } from './offset-column';
import type { EventColumns, Row } from './trace';

const BATCH_ROWS = 1 << 10;
const ROW_COLUMNS = ['time', 'cpu', 'type', 'tid', 'context', 'argStart'] as const;
const ROWS_SLACK = 1.5;
/** The mix of events changes along a file, so their slots are harder to foresee than their number. */
const ARGS_SLACK = 2;
const MAX_STEP = 1024;
const RECENT_BITS = 15;
const GOLDEN_RATIO = 0x9e3779b1 | 0;

const emptyRows = (rows: number) => ({
  time: new Float64Array(rows),
  cpu: new Uint16Array(rows),
  type: new Uint16Array(rows),
  tid: new Int32Array(rows),
  context: new Uint8Array(rows),
  argStart: new Uint32Array(rows),
});

/**
 * Capacity that is never written to costs no memory, but a copy does. So the steps are long while the
 * columns are short, and the last aims at the final size.
 */
function nextLength(length: number, growth: number): number {
  const step = growth > MAX_STEP ? Math.min(Math.sqrt(growth), MAX_STEP) : growth;
  return Math.ceil(length * Math.max(step, 2));
}

export function removeRows(column: NumberArray, rows: readonly Row[], count: number): void {
  rows.forEach((row, removed) =>
    column.copyWithin(row - removed, row + 1, rows[removed + 1] ?? count),
  );
}

/**
 * Gathers events in a small batch, and copies full batches to the columns. The batch's arrays are
 * never replaced, so V8 compiles `add` with them as constants.
 */
export class EventStore {
  /** The next event's slots. */
  readonly args = new Int32Array(OFF_HEAP_BYTES / 4).fill(ABSENT);
  /** The batch's slots. Each is ABSENT until it is written. */
  readonly slots = new Int32Array(MAX_SLOTS * BATCH_ROWS).fill(ABSENT);
  /** Where the latest row's slots start in `slots`. */
  latestSlots = 0;
  private readonly batch = emptyRows(BATCH_ROWS);
  private readonly batchOffsets = new Float64Array(BATCH_ROWS);
  /** By a hash of an event's slots: where the last with that hash start in `columns.args`. */
  private readonly recentArgs = new Uint32Array(1 << RECENT_BITS);
  census = new EventCensus(this.batch);
  private batchRows = 0;
  private batchSlots = 0;
  private argCount = 0;
  readonly columns: EventColumns = {
    count: 0,
    ...emptyRows(BATCH_ROWS),
    offsets: new OffsetColumn(),
    args: new Int32Array(MAX_SLOTS * BATCH_ROWS),
  };

  constructor(private readonly budget: EventBudget) {
    this.columns.offsets.reserve(BATCH_ROWS);
  }

  get count(): number {
    return this.columns.count + this.batchRows;
  }

  get capacity(): number {
    return this.columns.time.length + BATCH_ROWS;
  }

  readonly add = (type: EventType, cpu: number, tid: number, context: Context): Row => {
    if (this.batchRows === BATCH_ROWS) this.flush();
    const { batch, batchSlots } = this;
    const at = this.batchRows++;
    // Without `| 0`, V8 takes each argument through a double.
    batch.cpu[at] = cpu | 0;
    batch.type[at] = type.id;
    batch.tid[at] = tid | 0;
    batch.context[at] = context | 0;
    batch.argStart[at] = batchSlots;
    this.latestSlots = batchSlots;
    this.batchSlots = batchSlots + type.width;
    return this.columns.count + at;
  };

  /** Moves `args` into the latest row's slots. */
  readonly takeArgs = (width: number): void => {
    const { args, slots, latestSlots } = this;
    for (let slot = 0; slot < width; slot++) {
      slots[latestSlots + slot] = args[slot];
      args[slot] = ABSENT;
    }
  };

  /** Completes the latest row. Short, so that V8 inlines it: a call would box both doubles. */
  locate(time: number, offset: number): void {
    const { batch } = this;
    const at = this.batchRows - 1;
    batch.time[at] = time;
    this.batchOffsets[at] = offset;
  }

  finish(): EventColumns {
    this.flush();
    return this.columns;
  }

  /** Takes rows, given in file order, out of the finished columns. */
  remove(rows: readonly Row[]): void {
    const { columns } = this;
    for (const name of ROW_COLUMNS) removeRows(columns[name], rows, columns.count);
    const offsets = new Float64Array(columns.count).map((_, row) => columns.offsets.of(row));
    removeRows(offsets, rows, columns.count);
    columns.count -= rows.length;
    columns.offsets = new OffsetColumn();
    columns.offsets.reserve(columns.count);
    columns.offsets.append(offsets, columns.count);
    this.census = new EventCensus(columns);
    this.census.take(columns.count, 0);
  }

  private flush(): void {
    const { columns, count, budget, batch, batchRows } = this;
    if (count > budget.maxEvents) throw budget.exceeded();
    if (count > columns.time.length) this.growRows(count);
    if (this.argCount + this.batchSlots > columns.args.length) this.growArgs(count);
    this.flushSlots();
    columns.offsets.append(this.batchOffsets, batchRows);
    this.census.take(batchRows, columns.count);
    for (const name of ROW_COLUMNS) {
      const full = batch[name];
      columns[name].set(
        batchRows === BATCH_ROWS ? full : full.subarray(0, batchRows),
        columns.count,
      );
    }
    columns.count = count;
    this.batchRows = 0;
  }

  /** The same tasks wake and switch in the same ways over and over, so most events can share an earlier one's slots. */
  private readonly flushSlots = (): void => {
    const { slots, recentArgs, batchRows, batchSlots } = this;
    const { argStart } = this.batch;
    const { args } = this.columns;
    let { argCount } = this;
    for (let at = 0; at < batchRows; at++) {
      const first = argStart[at];
      const width = (at + 1 < batchRows ? argStart[at + 1] : batchSlots) - first;
      if (width === 0) continue;
      let hash = width;
      for (let slot = 0; slot < width; slot++)
        hash = Math.imul(hash ^ slots[first + slot], GOLDEN_RATIO);
      hash >>>= 32 - RECENT_BITS;
      const known = recentArgs[hash];
      let same = 0;
      if (known + width <= argCount)
        while (same < width && args[known + same] === slots[first + same]) same++;
      if (same < width) {
        recentArgs[hash] = argCount;
        for (let slot = 0; slot < width; slot++) args[argCount++] = slots[first + slot];
      }
      argStart[at] = recentArgs[hash];
    }
    this.argCount = argCount;
    slots.fill(ABSENT, 0, batchSlots);
    this.batchSlots = 0;
  };

  private growRows(count: number): void {
    const { columns, budget } = this;
    const rows = Math.min(nextLength(count, ROWS_SLACK * budget.growth(count)), budget.maxEvents);
    for (const name of ROW_COLUMNS) Object.assign(columns, { [name]: grown(columns[name], rows) });
    columns.offsets.reserve(rows);
  }

  private growArgs(count: number): void {
    const { columns, budget } = this;
    const growth = Math.min(ARGS_SLACK * budget.growth(count), (1.1 * budget.maxEvents) / count);
    columns.args = grown(columns.args, nextLength(this.argCount + this.batchSlots, growth));
  }
}
