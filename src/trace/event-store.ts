import type { Context } from '../base/event-context';
import { BATCH_ROWS, Count, MAX_SLOTS } from './batch-layout';
import type { EventBudget } from './event-budget';
import { EventBatch } from './event-batch';
import { EventCensus } from './event-census';
import type { EventType } from './event-type';
import { grown, type NumberArray } from './grow';
import { OFF_HEAP_BYTES } from './hot-loops';
import { ABSENT } from './event-kind';
import { OffsetColumn } from './offset-column';
import { SlotSharer } from './slot-sharer';
import type { EventColumns, Row } from './trace';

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
  readonly batch = new EventBatch();
  /** Where the latest row's slots start in the batch. */
  latestSlots = 0;
  private sharer: SlotSharer | undefined;
  census = new EventCensus(this.batch);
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
    return this.columns.count + this.batch.counts[Count.Rows];
  }

  get capacity(): number {
    return this.columns.time.length + BATCH_ROWS;
  }

  readonly add = (type: EventType, cpu: number, tid: number, context: Context): Row => {
    const { batch } = this;
    const { counts } = batch;
    if (counts[Count.Rows] === BATCH_ROWS) this.flush();
    const at = counts[Count.Rows]++;
    const batchSlots = counts[Count.Slots];
    // Without `| 0`, V8 takes each argument through a double.
    batch.cpu[at] = cpu | 0;
    batch.type[at] = type.id;
    batch.tid[at] = tid | 0;
    batch.context[at] = context | 0;
    batch.argStart[at] = counts[Count.EarlierSlots] + batchSlots;
    this.latestSlots = batchSlots;
    counts[Count.Slots] = batchSlots + type.width;
    return this.columns.count + at;
  };

  /** Moves `args` into the latest row's slots. */
  readonly takeArgs = (width: number): void => {
    const { args, latestSlots } = this;
    const { slots } = this.batch;
    for (let slot = 0; slot < width; slot++) {
      slots[latestSlots + slot] = args[slot];
      args[slot] = ABSENT;
    }
  };

  /** Completes the latest row. Short, so that V8 inlines it: a call would box both doubles. */
  locate(time: number, offset: number): void {
    const { batch } = this;
    const at = batch.counts[Count.Rows] - 1;
    batch.time[at] = time;
    batch.offsets[at] = offset;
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
    const { columns, count, budget, batch } = this;
    const batchRows = batch.counts[Count.Rows];
    if (count > budget.maxEvents) throw budget.exceeded();
    if (count > columns.time.length) this.growRows(count);
    this.flushSlots(count);
    columns.offsets.append(batch.offsets, batchRows);
    this.census.take(batchRows, columns.count);
    for (const name of ROW_COLUMNS) {
      const full = batch[name];
      columns[name].set(
        batchRows === BATCH_ROWS ? full : full.subarray(0, batchRows),
        columns.count,
      );
    }
    columns.count = batch.counts[Count.EarlierRows] = count;
    batch.counts[Count.Rows] = 0;
  }

  private flushSlots(count: number): void {
    const { columns, batch } = this;
    const { counts, slots } = batch;
    const first = counts[Count.EarlierSlots];
    const slotCount = counts[Count.Slots];
    if (first + slotCount > columns.args.length) this.growArgs(count, first + slotCount);
    if (count * this.budget.growth(count) >= LEAST_ROWS_TO_SHARE) {
      counts[Count.EarlierSlots] = (this.sharer ??= new SlotSharer()).store(batch, columns.args);
    } else {
      columns.args.set(slots.subarray(0, slotCount), first);
      counts[Count.EarlierSlots] += slotCount;
    }
    slots.fill(ABSENT, 0, slotCount);
    counts[Count.Slots] = 0;
  }

  private growRows(count: number): void {
    const { columns, budget } = this;
    const rows = Math.min(nextLength(count, ROWS_SLACK * budget.growth(count)), budget.maxEvents);
    for (const name of ROW_COLUMNS) Object.assign(columns, { [name]: grown(columns[name], rows) });
    columns.offsets.reserve(rows);
  }

  private growArgs(count: number, slots: number): void {
    const { columns, budget } = this;
    const growth = Math.min(ARGS_SLACK * budget.growth(count), (1.1 * budget.maxEvents) / count);
    columns.args = grown(columns.args, nextLength(slots, growth));
  }
}
