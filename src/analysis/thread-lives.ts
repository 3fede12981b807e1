import { State } from '../base/thread-state';
import type { StringId } from '../trace/string-table';
import type { Row, Trace } from '../trace/trace';
import { LaneLog } from './lanes';
import { ThreadTable, type Thread } from './threads';

/** One birth shows as up to three events, and CPU clocks may put the first run before them. */
const SAME_BIRTH_NS = 1e6;
/** An exiting task reports X or Z even when it only sleeps once more on its way out. */
const LAST_BREATH_NS = 100e6;

/** A thread, and where the pass over the events has got to with it. */
export class Life {
  state: number = State.Unknown;
  /** Its open slice in the log. */
  entry = 0;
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
    readonly firstSeenNs: number,
    readonly birthSeen: boolean,
  ) {}
}

/** Tells which thread a tid means as time goes on, and logs each thread's states. */
export class ThreadLives {
  readonly table: ThreadTable;
  readonly log: LaneLog;
  /** By the thread's index. */
  readonly all: Life[] = [];
  private readonly time: Float64Array;

  constructor(
    private readonly trace: Trace,
    expectedSlices: number,
  ) {
    this.table = new ThreadTable(trace);
    this.log = new LaneLog(expectedSlices);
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
      if (sameName && justDied) this.correct(life, State.Unknown);
      else life = this.begin(tid, row, true);
    }
    if (name > 0) life.thread.name = name;
    return life;
  }

  born(tid: number, row: Row, name: StringId): Life {
    const index = this.table.latest(tid);
    let life = index >= 0 ? this.all[index] : undefined;
    if (life && life.state !== State.Dead && !this.isNewborn(life, row)) {
      // Its exit was not recorded.
      this.correct(life, State.Unknown);
      this.enter(life, State.Dead, row);
      life.cpu = -1;
    }
    if (!life || life.state === State.Dead) life = this.begin(tid, row, true);
    if (name > 0) life.thread.name = name;
    return life;
  }

  enter(life: Life, state: number, row: Row): void {
    life.state = state;
    life.entry = this.log.append(life.thread.index, row, state);
  }

  run(life: Life, cpu: number, row: Row): void {
    if (life.lastCpu !== cpu && life.lastCpu >= 0) life.thread.migrations++;
    life.lastCpu = cpu;
    this.enter(life, State.Running, row);
  }

  /** Later evidence shows that the open slice was something else. */
  correct(life: Life, state: number): void {
    life.state = state;
    this.log.correct(life.entry, state);
  }

  /** When the open slice began. */
  sinceNs(life: Life): number {
    return this.time[this.log.rowOf(life.entry)];
  }

  private isNewborn(life: Life, row: Row): boolean {
    return (life.birthSeen && !life.hasRun) || this.time[row] - life.firstSeenNs < SAME_BIRTH_NS;
  }

  private begin(tid: number, row: Row, birthSeen: boolean): Life {
    const firstRow = birthSeen ? row : this.trace.order[0];
    const life = new Life(this.table.add(tid, this.time[firstRow]), this.time[row], birthSeen);
    this.all.push(life);
    this.enter(life, State.Unknown, firstRow);
    return life;
  }
}
