import type { GapCause } from '../base/coverage';
import type { Context } from '../base/event-context';
import { InputError } from '../base/input-error';
import { DEFAULT_MAX_EVENTS } from '../base/load-limits';
import { formatCount, plural } from '../base/units';
import { Clock } from './clock';
import { CoverageLog } from './coverage-log';
import type { EventBatch } from './event-batch';
import { EventBudget } from './event-budget';
import { EventStore } from './event-store';
import { eventType, MAX_TYPES, type EventType, type EventTypeDeclaration } from './event-type';
import { inBlocks } from './hot-loops';
import { ABSENT } from './event-kind';
import type { EventFilter } from './load-filter';
import { StackLog } from './stack-log';
import { strayRows } from './stray-events';
import { StringTable, type StringId } from './string-table';
import { TaskHints } from './task-hints';
import { orderByTime } from './time-order';
import { UNKNOWN_CPU } from './trace';
import type { CgroupStay, Notice, Row, Trace, TraceFacts } from './trace';

/** The kernel's own ceiling for NR_CPUS. */
export const MAX_CPUS = 8192;
/** The row of an event that is left out. Only callers of `blankEvent` need check for it. */
export const LEFT_OUT = -2;

export interface SinkOptions {
  onProgress?: (share: number, events: number) => void;
  eventFilter?: EventFilter;
  maxEvents?: number;
}

/** Where every reader writes. Readers know bytes; order and meaning are worked out afterwards. */
export class TraceSink {
  readonly clock = new Clock();
  readonly strings = new StringTable();
  readonly stacks = new StackLog(this.strings);
  readonly facts: TraceFacts = {};
  readonly cgroupStays: CgroupStay[] = [];
  readonly coverage = new CoverageLog();
  /** The next event's slots. `event` takes them and leaves ABSENT behind. */
  readonly args: Int32Array;
  readonly batch: EventBatch;
  /** An excerpt is ordered and analysed already, so its reader sets this in place of writing events. */
  finished: Trace | undefined;

  private readonly events: EventStore;
  private readonly budget: EventBudget;
  private readonly eventFilter: EventFilter | undefined;
  private readonly types: EventType[] = [];
  private readonly notices: Notice[] = [];
  private impossibleCpus = 0;
  private lost = 0;
  private readonly taskHints = new TaskHints();

  constructor(private readonly options: SinkOptions = {}) {
    this.eventFilter = options.eventFilter;
    this.budget = new EventBudget(
      options.maxEvents ?? DEFAULT_MAX_EVENTS,
      !this.eventFilter?.hasRange,
    );
    this.events = new EventStore(this.budget);
    this.args = this.events.args;
    this.batch = this.events.batch;
  }

  /** The events read so far, kept or not. */
  get count(): number {
    return this.events.count + (this.eventFilter?.leftOut ?? 0);
  }

  /** Whether a reader may add events to the batch by itself, from CPUs that exist. */
  get keepsAll(): boolean {
    return this.eventFilter === undefined;
  }

  /** What the files before this one have written, for a companion to line itself up with. */
  soFar() {
    return { events: this.events.finish(), types: this.types };
  }

  declareType(declaration: EventTypeDeclaration): EventType {
    if (this.types.length === MAX_TYPES) {
      throw new InputError(`The file has more than ${formatCount(MAX_TYPES)} kinds of event.`);
    }
    const type = eventType(this.types.length, declaration);
    this.types.push(type);
    return type;
  }

  /** `time` comes from `clock`. Where the file does not say, pass UNKNOWN_CPU or UNKNOWN_TID. */
  event(
    type: EventType,
    time: number,
    cpu: number,
    tid: number,
    context: Context,
    offset: number,
  ): Row {
    const row = this.blankEvent(type, time, cpu, tid, context, offset);
    if (row === LEFT_OUT) this.discardArgs();
    else this.events.takeArgs(type.width);
    return row;
  }

  /** Like `event`, but the reader then writes its slots directly: to the batch, from `latestSlots` on. */
  blankEvent(
    type: EventType,
    time: number,
    cpu: number,
    tid: number,
    context: Context,
    offset: number,
  ): Row {
    // Short, so that V8 inlines it: a call would box both doubles, for each event.
    if (this.eventFilter !== undefined && !this.eventFilter.keeps(type, time, cpu)) return LEFT_OUT;
    if (cpu >>> 0 >= MAX_CPUS && cpu !== UNKNOWN_CPU) return this.skipImpossibleCpu();
    const row = this.events.add(type, cpu, tid, context);
    this.events.locate(time, offset);
    return row;
  }

  get latestSlots(): number {
    return this.events.latestSlots;
  }

  /** Forgets slots that were filled for an event which turned out to be unreadable. */
  discardArgs(): void {
    this.args.fill(ABSENT);
  }

  /**
   * Events were lost between the last event read for `cpu` and its next. `count` is null when the
   * file does not say. With UNKNOWN_CPU only the total is raised.
   */
  loss(cpu: number, count: number | null, cause: GapCause = 'lost'): void {
    this.mark(cpu, count, cause, false);
  }

  /** The buffer of `cpu` that is being read ends here, though the recording went on. */
  bufferEnds(cpu: number, count: number | null, cause: GapCause): void {
    this.mark(cpu, count, cause, true);
  }

  /** Cheap enough to call for each event: only changes are kept. See TaskHint. */
  describeTask(tid: number, pid: number, name: StringId, time: number): void {
    this.taskHints.add(tid, pid, name, time);
  }

  notice(notice: Notice): void {
    if (this.notices.every(({ message }) => message !== notice.message)) this.notices.push(notice);
  }

  /** Call before each chunk, with the share of the input that is done. It also sizes the columns. */
  progress(share: number): void {
    this.budget.progress(share, this.events.count);
    this.options.onProgress?.(share, this.events.count);
  }

  finish(format: string): Trace {
    if (this.finished)
      return { ...this.finished, notices: [...this.finished.notices, ...this.notices] };
    const events = this.events.finish();
    const order = this.orderSoundEvents();
    const { time, count } = events;
    const { typeCounts, cpuCounts } = this.events.census;
    const cpuCount = cpuCounts.subarray(0, MAX_CPUS).findLastIndex((number) => number > 0) + 1;
    const cpuEventCounts = cpuCounts.slice(0, cpuCount);
    const firstNs = count > 0 ? time[order[0]] : 0;
    if (firstNs !== 0) subtract(time, count, firstNs);
    const { lost, taskHints } = this.withinRange();
    for (const hint of [...taskHints, ...this.cgroupStays]) hint.time -= firstNs;
    for (const edge of this.coverage.edges)
      if (edge.lastMissedAt !== undefined) edge.lastMissedAt -= firstNs;
    const durationNs = count > 0 ? time[order[count - 1]] : 0;
    return {
      format,
      baseNs: this.clock.baseNs + BigInt(Math.round(firstNs)),
      durationNs,
      events,
      order,
      types: this.types,
      typeCounts: typeCounts.slice(0, this.types.length),
      cpuCount,
      cpuEventCounts,
      strings: this.strings,
      lost,
      coverage: this.coverage.finish(
        { events, order, durationNs, cpuEventCounts },
        (cpu, edge) => this.eventFilter?.goesOn(cpu, edge) ?? false,
      ),
      taskHints,
      cgroupStays: this.cgroupStays,
      facts: this.facts,
      notices: this.notices,
      stacks: this.stacks.finish(firstNs),
    };
  }

  private mark(cpu: number, count: number | null, cause: GapCause, isFinal: boolean): void {
    this.lost += count ?? 0;
    if (cpu >>> 0 >= MAX_CPUS) return;
    const mark = { cpu, count, cause, beforeRow: this.events.count, isFinal };
    this.coverage.marks.push(mark);
    this.eventFilter?.noteLoss(mark);
  }

  private skipImpossibleCpu(): Row {
    this.impossibleCpus++;
    return LEFT_OUT;
  }

  /** Drops the events whose CPU or time is damaged, so that a few bad bits cost only those. */
  private orderSoundEvents(): Uint32Array {
    const { events, impossibleCpus } = this;
    const { columns } = events;
    const impossible = `${plural(impossibleCpus, 'event')} with a CPU number of ${formatCount(MAX_CPUS)} or more, which Linux does not have`;
    if (impossibleCpus > columns.count) {
      throw new InputError(`The file has ${impossible}. It is probably damaged.`);
    }
    const skipped = (what: string) =>
      this.notice({ kind: 'skipped-records', message: `Skipped ${what}.` });
    if (impossibleCpus > 0) skipped(impossible);
    const inOrder = () => orderByTime(columns.time, columns.count, events.census.runStarts);
    const order = inOrder();
    const stray = strayRows(columns, order, events.census.runStarts);
    if (stray.length === 0) return order;
    skipped(
      `${plural(stray.length, 'event')} with a damaged time, far from all that the CPU recorded before and after`,
    );
    this.coverage.noteRemoved(stray, columns.cpu);
    this.stacks.removeRows(stray, columns.count);
    events.remove(stray);
    return inOrder();
  }

  private withinRange() {
    const { eventFilter, lost, coverage } = this;
    const taskHints = this.taskHints.all;
    if (!eventFilter) return { lost, taskHints };
    const outside = coverage.marks.filter((mark) => !eventFilter.keepsLoss(mark));
    coverage.marks = coverage.marks.filter((mark) => eventFilter.keepsLoss(mark));
    return {
      lost: outside.reduce((rest, { count }) => rest - (count ?? 0), lost),
      // A later hint may be about another thread with the same tid.
      taskHints: taskHints.filter(({ time }) => !(time > eventFilter.rules.to)),
    };
  }
}

function subtract(time: Float64Array, count: number, ns: number): void {
  inBlocks(count, (start, end) => {
    for (let row = start; row < end; row++) time[row] -= ns;
  });
}
