import type { Context } from '../base/event-context';
import type { EventBudget } from './event-budget';
import { EventCensus } from './event-census';
import { MAX_SLOTS, type EventType } from './event-type';
import { grown, type NumberArray } from './grow';
import { OFF_HEAP_BYTES } from './hot-loops';
import { ABSENT } from './event-kind';
import { OffsetColumn } from './offset-column';
import { SlotSharer } from './slot-sharer';
import type { EventColumns, Row } from './trace';

const BATCH_ROWS = 1 << 10;
const ROW_COLUMNS = ['time', 'cpu', 'type', 'tid', 'context', 'argStart'] as const;
const ROWS_SLACK = 1.5;
/** The mix of events changes along a file, so their slots are harder to foresee than their number. */
const ARGS_SLACK = 2;
const MAX_STEP = 1024;
/** Sharing slots saves up to a third of the memory, and costs a tenth of the time. */
const LEAST_ROWS_TO_SHARE = 8_000_000;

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
  private sharer: SlotSharer | undefined;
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
    batch.argStart[at] = this.argCount + batchSlots;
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
    columns.offsets = OffsetColumn.from(offsets.subarray(0, columns.count));
    this.census = new EventCensus(columns);
    this.census.take(columns.count, 0);
  }

  private flush(): void {
    const { columns, count, budget, batch, batchRows } = this;
    if (count > budget.maxEvents) throw budget.exceeded();
    if (count > columns.time.length) this.growRows(count);
    this.flushSlots(count);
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

  private flushSlots(count: number): void {
    const { columns, slots, batchSlots, batchRows, batch } = this;
    if (this.argCount + batchSlots > columns.args.length) this.growArgs(count);
    if (count * this.budget.growth(count) >= LEAST_ROWS_TO_SHARE) {
      const batched = { slots, argStart: batch.argStart, rows: batchRows, slotCount: batchSlots };
      this.argCount = (this.sharer ??= new SlotSharer()).store(
        batched,
        columns.args,
        this.argCount,
      );
    } else {
      columns.args.set(slots.subarray(0, batchSlots), this.argCount);
      this.argCount += batchSlots;
    }
    slots.fill(ABSENT, 0, batchSlots);
    this.batchSlots = 0;
  }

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
