import { CONTEXT_COUNT, contextOfFlags } from '../../base/event-context';
import { plural } from '../../base/units';
import { LEFT_OUT, type TraceSink } from '../../trace/sink';
import { KERNEL_SPACE } from '../../trace/stacks';
import type { Notice } from '../../trace/trace';
import { LATEST_ROWS } from '../tracepoint/layout';
import type { Chunk } from '../tracepoint/offset-space';
import { PlainRecords } from '../tracepoint/plain-records';
import { SlotFiller } from '../tracepoint/slot-filler';
import type { Stage } from '../tracepoint/stage';
import { Tracepoint } from '../tracepoint/tracepoint';
import type { TracingData } from '../tracepoint/tracing-data';
import type { Repeats } from './repeats';
import type { StoredEntries } from './stored-entries';

const NO_ROW = -1;
/** `common_type` is the first 16 bits of every record. */
const EVENT_IDS = 1 << 16;

/** Writes the records in ring-buffer entries to the sink. */
export class Entries {
  /** Of the entry to read next. As an argument, it would be boxed for each event. */
  time = NaN;
  private readonly tracepoints: Tracepoint[] = [];
  /** One more than the index in `tracepoints` for each event id; 0 until the id is met. */
  private readonly indexes = new Int32Array(EVENT_IDS);
  private readonly stackId: number;
  private readonly stackLayout: Record<'flagsAt' | 'sizeAt' | 'callersAt', number>;
  /** By context, since an interrupt's events may come between an event and its stack. */
  private readonly rowsAwaitingStack: Int32Array;
  private readonly filler: SlotFiller;
  readonly plain: PlainRecords | undefined;
  private withoutFormat = 0;
  private malformed = 0;
  private strayStacks = 0;

  constructor(
    private readonly sink: TraceSink,
    private readonly tracing: TracingData,
    private readonly stored: StoredEntries,
    readonly stage: Stage,
    /** Where several buffer instances have events. */
    private readonly repeats: Repeats | undefined,
  ) {
    this.filler = new SlotFiller(sink, tracing, stage);
    this.rowsAwaitingStack = stage.table(LATEST_ROWS, CONTEXT_COUNT);
    this.plain = repeats ? undefined : PlainRecords.of(this.filler);
    const stack = tracing.formats.named('kernel_stack');
    this.stackId = stack?.id ?? -1;
    const offsetOf = (field: string) => stack?.fields.find(({ name }) => name === field)?.offset;
    this.stackLayout = {
      flagsAt: offsetOf('common_flags') ?? 0,
      sizeAt: offsetOf('size') ?? 0,
      callersAt: offsetOf('caller') ?? Infinity,
    };
  }

  startCpu(buffer: number): void {
    this.repeats?.startCpu(buffer);
    this.forgetRows();
  }

  /** The next stack belongs to none of the events read so far. */
  forgetRows(): void {
    this.rowsAwaitingStack.fill(NO_ROW);
  }

  /** The entry starts at `entry`, and its record lies between `at` and `end`. */
  readonly read = (chunk: Chunk, entry: number, at: number, end: number, cpu: number): void => {
    const { view, bytes } = this.stage;
    const { little } = this.tracing;
    const id = at < end ? view.getUint16(at, little) : 0;
    if (id === this.stackId) return this.attachStack(at, end);
    const index = (this.indexes[id] || this.plan(id)) - 1;
    if (index < 0 || at + this.tracepoints[index].minBytes > end) return this.skip(index);
    const tracepoint = this.tracepoints[index];
    const context = tracepoint.contextOf(bytes, at);
    const { repeats } = this;
    const original = repeats?.find(tracepoint.format, bytes.subarray(at, end), cpu, this.time);
    if (original !== undefined) {
      this.rowsAwaitingStack[context] = original;
      return;
    }
    const tid = tracepoint.tid(view, at, little);
    const offset = chunk.offset + entry;
    const row = this.sink.blankEvent(tracepoint.type, this.time, cpu, tid, context, offset);
    if (row !== LEFT_OUT) this.filler.fill(tracepoint.type.id, at, end);
    this.rowsAwaitingStack[context] = row;
    repeats?.remember(tracepoint.format, cpu, this.time, row);
  };

  notices(): Notice[] {
    const repeated = this.repeats?.count ?? 0;
    const all: [count: number, kind: string, message: string][] = [
      [
        this.withoutFormat,
        'skipped-records',
        `Skipped ${plural(this.withoutFormat, 'event')} whose format is not in the file.`,
      ],
      [
        this.malformed,
        'skipped-records',
        `Skipped ${plural(this.malformed, 'damaged record')}, too short for the fields that should be there.`,
      ],
      [
        this.strayStacks,
        'skipped-records',
        `Skipped ${plural(this.strayStacks, 'call stack')} whose event is not in the file.`,
      ],
      [
        repeated,
        'repeated-events',
        `Left out ${plural(repeated, 'copy', 'copies')} of events that another buffer instance holds too, so that each counts once.`,
      ],
    ];
    return all.filter(([count]) => count > 0).map(([, kind, message]) => ({ kind, message }));
  }

  private skip(index: number): void {
    if (index < 0) this.withoutFormat++;
    else this.malformed++;
    this.forgetRows();
  }

  private attachStack(at: number, end: number): void {
    const { stacks } = this.sink;
    const { view, bytes } = this.stage;
    const { little, longBytes } = this.tracing;
    const { flagsAt, sizeAt, callersAt } = this.stackLayout;
    const context = contextOfFlags(bytes[at + flagsAt]);
    const row = this.rowsAwaitingStack[context];
    this.rowsAwaitingStack[context] = NO_ROW;
    if (row === NO_ROW) {
      this.strayStacks++;
      return;
    }
    // The format declares 8 callers, however many the record has.
    const stated = sizeAt > 0 && at + sizeAt + 4 <= end ? view.getUint32(at + sizeAt, little) : 0;
    const first = at + callersAt;
    const last = Math.min(end, first + longBytes * (stated || Infinity)) - longBytes;
    for (let word = first; word <= last; word += longBytes) {
      const low = view.getInt32(word + (little ? 0 : longBytes - 4), little);
      const high = longBytes === 8 ? view.getInt32(word + (little ? 4 : 0), little) : 0;
      if ((low === 0 && high === 0) || (low === -1 && (high === -1 || longBytes === 4))) break;
      stacks.pushAddress(KERNEL_SPACE, high, low, true);
    }
    stacks.attach(row);
  }

  private plan(id: number): number {
    const { tracing, filler, stored } = this;
    const format = tracing.formats.get(id);
    if (!format) return 0;
    const tracepoint = new Tracepoint(format, filler, stored.displayOf(format));
    this.plain?.learn(id, tracepoint);
    return (this.indexes[id] = this.tracepoints.push(tracepoint));
  }
}
