import type { StringId } from '../../trace/string-table';
import { UNKNOWN_TID, type Trace } from '../../trace/trace';

/** A position in `ThreadTable.all`. Unlike a tid, it is never used again. */
export type ThreadIndex = number;

export class Thread {
  /** Its process, or UNKNOWN_TID. */
  pid = UNKNOWN_TID;
  /** The last name that it had. */
  name: StringId = 0;
  /** The names that it had before. */
  earlierNames: Set<StringId> | undefined;
  switchesOut = 0;
  /** Runs that began on another CPU than the run before. */
  migrations = 0;
  /** Only runs with both ends in the trace and no loss inside, as `perf sched timehist` counts. */
  completeRunsNs = 0;
  /** By the index of the letters in `StateDecoder.exits`. */
  readonly exitCounts: number[] = [];

  constructor(
    readonly index: ThreadIndex,
    readonly tid: number,
    /** 0 for a thread that is older than the trace. */
    readonly bornNs: number,
  ) {}

  rename(name: StringId): void {
    if (this.name > 0) (this.earlierNames ??= new Set()).add(this.name);
    this.name = name;
  }
}

const PID_MAX_LIMIT = 1 << 22;

/** The length of a table by tid, a power of two. One for every tid would cost a small trace more than its events. */
export const tidTableLength = ({ events }: Trace) =>
  Math.min(2 ** Math.ceil(Math.log2(64 * (events.count + 1))), PID_MAX_LIMIT);

export class ThreadTable {
  readonly all: Thread[] = [];
  /** One more than the index of the latest thread with each tid. */
  private readonly direct: Int32Array;
  private readonly beyond = new Map<number, number>();
  /** All the threads of each tid that was used again, oldest first. */
  private readonly reused = new Map<number, Thread[]>();

  constructor(private readonly trace: Trace) {
    this.direct = new Int32Array(tidTableLength(trace));
  }

  /** The index of the latest thread with this tid, or -1. */
  latest(tid: number): ThreadIndex {
    return (tid >>> 0 < this.direct.length ? this.direct[tid] : (this.beyond.get(tid) ?? 0)) - 1;
  }

  /** The thread that had this tid at that time. The idle tasks (tid 0) are no threads. */
  at(tid: number, ns: number): Thread | undefined {
    const index = this.latest(tid);
    if (index < 0) return undefined;
    const newest = this.all[index];
    const holders = newest.bornNs > ns ? this.reused.get(tid) : undefined;
    if (!holders) return newest;
    let low = 0;
    for (let high = holders.length - 1; low < high;) {
      const middle = (low + high + 1) >>> 1;
      if (holders[middle].bornNs > ns) high = middle - 1;
      else low = middle;
    }
    return holders[low];
  }

  add(tid: number, bornNs: number): Thread {
    const thread = new Thread(this.all.length, tid, bornNs);
    const before = this.at(tid, Infinity);
    if (before) {
      if (!this.reused.has(tid)) this.reused.set(tid, [before]);
      this.reused.get(tid)!.push(thread);
    }
    this.all.push(thread);
    if (tid >>> 0 < this.direct.length) this.direct[tid] = thread.index + 1;
    else this.beyond.set(tid, thread.index + 1);
    return thread;
  }

  /** Empty if the trace never names it. */
  nameOf(thread: Thread): string {
    return this.trace.strings.get(thread.name);
  }

  /** As perf prints it: `kworker/0:1[12]`. */
  labelOf(thread: Thread): string {
    return `${this.nameOf(thread) || 'unnamed'}[${thread.tid}]`;
  }

  /** The events' own fields are trusted first: a hint's name may be out of date. */
  applyHints(): void {
    const hintedNames = new Map<Thread, StringId>();
    const hints = this.trace.taskHints.toSorted((a, b) => (a.time || 0) - (b.time || 0));
    for (const { tid, pid, name, time } of hints) {
      const thread = this.at(tid, Number.isNaN(time) ? Infinity : time);
      if (!thread) continue;
      if (pid > 0) thread.pid = pid;
      if (name) hintedNames.set(thread, name);
    }
    for (const [thread, name] of hintedNames) thread.name ||= name;
  }
}
