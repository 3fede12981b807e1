import type { Context } from '../base/event-context';
import type { EventBudget } from './event-budget';
import type { EventType } from './event-type';
import { grown } from './grow';
import { ABSENT } from './known-events';
import type { EventColumns, Row } from './trace';

const MAX_SLOTS = 16;
const BATCH_ROWS = 1 << 10;
const BATCH_SLOTS = MAX_SLOTS * BATCH_ROWS;
const ROW_COLUMNS = ['time', 'cpu', 'type', 'tid', 'context', 'place', 'argStart'] as const;
const ROWS_SLACK = 1.5;
/** The mix of events changes along a file, so their slots are harder to foresee than their number. */
const ARGS_SLACK = 2;
const MAX_STEP = 1024;

const emptyColumns = (rows: number): EventColumns => ({
  count: 0,
  time: new Float64Array(rows),
  cpu: new Uint16Array(rows),
  type: new Uint16Array(rows),
  tid: new Int32Array(rows),
  context: new Uint8Array(rows),
  place: new Float64Array(rows),
  argStart: new Uint32Array(rows),
  args: new Int32Array(MAX_SLOTS * rows),
});

/**
 * Room that is never written to costs no memory, but a copy does. So the steps are long while the
 * columns are short, and the last aims at the final size.
 */
function nextLength(length: number, growth: number): number {
  const step = growth > MAX_STEP ? Math.min(Math.sqrt(growth), MAX_STEP) : growth;
  return Math.ceil(length * Math.max(step, 2));
}

/**
 * Gathers events in a small batch, and copies full batches to the columns. The batch's arrays are
 * never replaced, so V8 compiles `add` with them as constants.
 */
export class EventStore {
  /** The next event's slots. */
  readonly args = new Int32Array(MAX_SLOTS).fill(ABSENT);
  private readonly time = new Float64Array(BATCH_ROWS);
  private readonly cpu = new Uint16Array(BATCH_ROWS);
  private readonly type = new Uint16Array(BATCH_ROWS);
  private readonly tid = new Int32Array(BATCH_ROWS);
  private readonly context = new Uint8Array(BATCH_ROWS);
  private readonly place = new Float64Array(BATCH_ROWS);
  private readonly argStart = new Uint32Array(BATCH_ROWS);
  private batchRows = 0;
  private argCount = 0;
  readonly columns = emptyColumns(BATCH_ROWS);

  constructor(private readonly budget: EventBudget) {}

  get count(): number {
    return this.columns.count + this.batchRows;
  }

  get capacity(): number {
    return this.columns.time.length + BATCH_ROWS;
  }

  readonly add = (type: EventType, cpu: number, tid: number, context: Context): Row => {
    if (this.batchRows === BATCH_ROWS) this.flush();
    const at = this.batchRows++;
    this.cpu[at] = cpu;
    this.type[at] = type.id;
    this.tid[at] = tid;
    this.context[at] = context;
    this.argStart[at] = this.argCount;
    this.argCount += type.width;
    return this.columns.count + at;
  };

  /** Where the latest row's slots start. */
  get latestSlots(): number {
    return this.argStart[this.batchRows - 1];
  }

  /** Moves `args` into the latest row's slots. */
  readonly takeArgs = (width: number): void => {
    const { args } = this;
    const slots = this.columns.args;
    const start = this.argCount - width;
    for (let slot = 0; slot < width; slot++) {
      slots[start + slot] = args[slot];
      args[slot] = ABSENT;
    }
  };

  /** Completes the latest row. Short, so that V8 inlines it: a call would box both doubles. */
  locate(time: number, place: number): void {
    const at = this.batchRows - 1;
    this.time[at] = time;
    this.place[at] = place;
  }

  finish(): EventColumns {
    this.flush();
    return this.columns;
  }

  private flush(): void {
    const { columns, count, budget, batchRows } = this;
    if (count > budget.maxEvents) throw budget.exceeded();
    if (count > columns.time.length) this.growRows(count);
    if (this.argCount + BATCH_SLOTS > columns.args.length) this.growArgs(count);
    for (const name of ROW_COLUMNS) {
      columns[name].set(this[name].subarray(0, batchRows), columns.count);
    }
    columns.count = count;
    this.batchRows = 0;
  }

  private growRows(count: number): void {
    const { columns, budget } = this;
    const rows = Math.min(nextLength(count, ROWS_SLACK * budget.growth(count)), budget.maxEvents);
    for (const name of ROW_COLUMNS) Object.assign(columns, { [name]: grown(columns[name], rows) });
  }

  private growArgs(count: number): void {
    const { columns, budget } = this;
    const growth = Math.min(ARGS_SLACK * budget.growth(count), (1.1 * budget.maxEvents) / count);
    columns.args = grown(columns.args, nextLength(this.argCount, growth) + BATCH_SLOTS);
  }
}
