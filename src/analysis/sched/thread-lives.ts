import { State } from '../../base/thread-state';
import type { StringId } from '../../trace/string-table';
import type { Row, Trace } from '../../trace/trace';
import { LaneWriter } from '../lane-writer';
import type { Lanes } from '../lanes';
import type { RunCounts } from './run-counts';
import { ThreadTable, type Thread, type ThreadIndex } from './threads';

/** One birth shows as up to three events, and CPU clocks may put the first run before them. */
const SAME_BIRTH_NS = 1e6;
/** An exiting task reports X or Z even when it only sleeps once more on its way out. */
const LAST_BREATH_NS = 100e6;
/** The wait for a CPU, the run, and the time off the CPU after it. */
const SLICES_PER_RUN = 3;
/** For what comes before a thread's first run and after its last. */
const SPARE_SLICES = 4;
/** For lanes that outgrow their capacity, and move. */
const SLACK = 1.25;

/** A thread, and where the pass over the events has got to with it. */
export class Life {
  /** Of its open slice, which is written only when it ends: later evidence may correct it. */
  state: number = State.Unknown;
  /** The CPU that it runs on, or -1. */
  cpu = -1;
  hasRun = false;
  /** The CPU of its latest run, or -1. */
  lastCpu = -1;
  /** The latest waking that came while it was not asleep, since it last started to run. */
  earlyWake: Row = -1;
  /** The switch at which it left as a plain R, while it is still off the CPU. */
  plainRSwitch: Row = -1;

  constructor(
    readonly thread: Thread,
    /** The thread's own, which is one load further away. */
    readonly index: ThreadIndex,
    /** Where its open slice began. */
    public sinceRow: Row,
    readonly firstSeenNs: number,
    readonly birthSeen: boolean,
  ) {}
}

/** Tells which thread a tid means as time goes on, and writes each thread's states. */
export class ThreadLives {
  readonly table: ThreadTable;
  private readonly states: LaneWriter;
  /** By the thread's index. */
  readonly all: Life[] = [];
  private readonly time: Float64Array;

  constructor(
    private readonly trace: Trace,
    private readonly runs: RunCounts,
  ) {
    this.table = new ThreadTable(trace);
    const slices = SLICES_PER_RUN * runs.total + SPARE_SLICES * runs.tidCount;
    this.states = new LaneWriter(trace, 2 * runs.tidCount, Math.ceil(SLACK * slices), Uint8Array);
    this.time = trace.events.time;
  }

  /** For an event that only mentions the tid, and so is no sign of life. */
  mentioned(tid: number, row: Row): Life {
    const index = this.table.latest(tid);
    return index >= 0 ? this.all[index] : this.begin(tid, row, false);
  }

  /** For an event that a dead thread cannot have. `name` is negative or 0 if it has none. */
  alive(tid: number, row: Row, name: StringId): Life {
    let life = this.mentioned(tid, row);
    if (life.state === State.Dead) {
      const sameName = name <= 0 || name === life.thread.name;
      const justDied = this.time[row] - this.sinceNs(life) < LAST_BREATH_NS;
      if (sameName && justDied) life.state = State.Unknown;
      else life = this.begin(tid, row, true);
    }
    if (name > 0 && name !== life.thread.name) life.thread.rename(name);
    return life;
  }

  born(tid: number, row: Row, name: StringId): Life {
    const index = this.table.latest(tid);
    let life = index >= 0 ? this.all[index] : undefined;
    if (life && life.state !== State.Dead && !this.isNewborn(life, row)) {
      // Its exit was not recorded.
      life.state = State.Unknown;
      this.enter(life, State.Dead, row);
      life.cpu = -1;
    }
    if (!life || life.state === State.Dead) life = this.begin(tid, row, true);
    if (name > 0 && name !== life.thread.name) life.thread.rename(name);
    return life;
  }

  enter(life: Life, state: number, row: Row): void {
    this.close(life);
    life.state = state;
    life.sinceRow = row;
  }

  run(life: Life, cpu: number, row: Row): void {
    if (life.lastCpu !== cpu && life.lastCpu >= 0) life.thread.migrations++;
    life.lastCpu = cpu;
    this.enter(life, State.Running, row);
  }

  /** When the open slice began. */
  sinceNs(life: Life): number {
    return this.time[life.sinceRow];
  }

  finish(): Lanes {
    // One whose tid was used again is closed already.
    for (const life of this.all)
      if (this.table.latest(life.thread.tid) === life.index) this.close(life);
    return this.states.finish(this.all.length);
  }

  private close({ index, sinceRow, state }: Life): void {
    this.states.append(index, sinceRow, state);
  }

  private isNewborn(life: Life, row: Row): boolean {
    return (life.birthSeen && !life.hasRun) || this.time[row] - life.firstSeenNs < SAME_BIRTH_NS;
  }

  private begin(tid: number, row: Row, birthSeen: boolean): Life {
    const firstRow = birthSeen ? row : this.trace.order[0];
    const before = this.table.latest(tid);
    const thread = this.table.add(tid, this.time[firstRow]);
    const life = new Life(thread, thread.index, firstRow, this.time[row], birthSeen);
    this.all.push(life);
    // Runs are counted by tid, so its threads use that capacity in turn.
    if (before >= 0) {
      this.close(this.all[before]);
      this.states.passCapacity(before, life.index);
    } else {
      this.states.reserve(life.index, SLICES_PER_RUN * this.runs.ofTid(tid) + SPARE_SLICES);
    }
    return life;
  }
}
