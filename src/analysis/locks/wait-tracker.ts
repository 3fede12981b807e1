import { State } from '../../base/thread-state';
import type { Row } from '../../trace/trace';
import type { Schedule } from '../sched/schedule';
import { Flag, kindOfFlags, SPINNING_MUTEX } from './lock-kinds';
import { hasAddress, LockTable, type Lock } from './lock-table';
import { Mark, Marks } from './marks';
import { Holder } from './claim';
import { NO_THREAD, NO_WAIT, Outcome, Waits, type Wait } from './waits';

/** A futex call, a mutex, its spinlock, and a spinlock for each kind of interrupt. Deeper, ends are missing. */
const MAX_NESTING = 8;

/** Keeps the pass linear, however often a mutex's wait begins again. */
const MAX_SLICES_CHECKED = 256;

/** A woken waiter of a mutex begins again within microseconds, or a little more on a virtual CPU. */
const RETRY_NS = 500e3;

const onlySpins = (flags: number) => flags > 0 && (flags & SPINNING_MUTEX) === Flag.Spin;

/** A thread, or the idle task of one CPU, and where the pass over the events has got to with it. */
export class Waiter {
  /** Outermost first. */
  readonly open: Wait[] = [];
  /** Its latest contention_begin. */
  beginRow: Row = -1;
  /** The latest end of one of its waits that can sleep. It was in no mutex's wait then. */
  freeRow: Row = -1;
  /** An owner word that came before its contention_begin, or -1. */
  earlyWord: Row = -1;
  /** The latest futex wait that it returned from. */
  lastFutexWait: Wait = NO_WAIT;
  /** It is inside a futex call that wakes others. */
  isWaking = false;
  /** Its futex wait was woken by a thread that was exiting, and not in a futex call. */
  wokenByExit: Wait = NO_WAIT;
  /** Its latest wait for an rwsem since an mmap_lock_start_locking. Undefined outside one. */
  mmapWait: Wait | undefined;

  constructor(readonly thread: number) {}
}

/** Keeps the waits that are open as time goes on. */
export class WaitTracker {
  readonly locks = new LockTable();
  readonly marks = new Marks();
  readonly waits: Waits;
  private readonly threadWaiters: (Waiter | undefined)[];
  private readonly idleWaiters = new Map<number, Waiter>();
  /** Waits for a mutex that may have begun earlier, in a gap. */
  readonly resumed = new Set<Wait>();
  /** By lock. */
  private readonly queued: number[] = [];
  readonly lastMarkNs: number[] = [];

  constructor(
    readonly schedule: Schedule,
    capacity: number,
  ) {
    this.waits = new Waits(schedule.trace, capacity);
    this.threadWaiters = schedule.threads.all.map(() => undefined);
  }

  /** The task that emitted the event. */
  waiterAt(row: Row): Waiter {
    const { tid, time, cpu } = this.schedule.trace.events;
    const thread = this.schedule.threads.at(tid[row], time[row]);
    if (thread) return (this.threadWaiters[thread.index] ??= new Waiter(thread.index));
    const idle = this.idleWaiters.get(cpu[row]) ?? new Waiter(NO_THREAD);
    this.idleWaiters.set(cpu[row], idle);
    return idle;
  }

  /** Undefined if the thread has not waited yet. */
  waiterOf(thread: number): Waiter | undefined {
    return this.threadWaiters[thread];
  }

  openOn({ open }: Waiter, lock: Lock): Wait {
    for (const wait of open) if (this.waits.lock[wait] === lock.index) return wait;
    return NO_WAIT;
  }

  begin(waiter: Waiter, lock: Lock, flags: number, row: Row): Wait {
    if (waiter.open.length === MAX_NESTING) this.abandon(waiter, waiter.open[0], row);
    const wait = this.waits.add(lock.index, waiter.thread, flags, row);
    if (this.mayResume(waiter, flags, row)) this.resumed.add(wait);
    waiter.open.push(wait);
    const isFirst = lock.index === this.queued.length;
    if (isFirst) this.queued.push(0);
    this.queued[lock.index]++;
    if (isFirst) this.mark(Mark.First, lock.index, row, Holder.Unknown, NO_WAIT);
    return wait;
  }

  /** After a loss, this end may be that of a later wait. */
  end(waiter: Waiter, wait: Wait, outcome: number, row: Row): void {
    if (!onlySpins(this.waits.flags[wait])) waiter.freeRow = row;
    if (this.lossIn(wait, row)) this.abandon(waiter, wait, row);
    else this.close(waiter, wait, this.resumed.has(wait) ? Outcome.Lost : outcome, row);
  }

  /** Its end is missing, and came before `row`. */
  abandon(waiter: Waiter, wait: Wait, row: Row): void {
    const gap = this.lossIn(wait, row);
    const lastedToGap = gap && gap.previousRow >= 0 && gap.fromNs > this.waits.beginNs(wait);
    this.close(
      waiter,
      wait,
      Outcome.Lost,
      lastedToGap ? gap.previousRow : this.waits.beginRow[wait],
    );
  }

  /** A gap between the wait's begin and `row` that may hide events of its thread. */
  lossIn(wait: Wait, row: Row) {
    const { coverage, trace } = this.schedule;
    const { waits } = this;
    const { time, cpu } = trace.events;
    const gap = coverage.gapWithin(waits.beginNs(wait), time[row]);
    if (!gap) return undefined;
    if (onlySpins(waits.flags[wait]))
      return coverage.gapOn(cpu[waits.beginRow[wait]], waits.beginNs(wait), time[row]);
    return this.isAccountedFor(waits.thread[wait], waits.beginNs(wait), time[row])
      ? undefined
      : gap;
  }

  mark(kind: number, lock: number, row: Row, holder: number, wait: Wait): void {
    if (kind !== Mark.First && !hasAddress(this.locks.all[lock])) return;
    this.lastMarkNs[lock] = this.schedule.trace.events.time[row];
    this.marks.add(kind, lock, row, holder, wait, this.queued[lock]);
  }

  /** `lastRow` is the last event of the tracer that recorded the waits. */
  finish(lastRow: Row): void {
    const { states } = this.schedule;
    for (const waiter of [...this.threadWaiters, ...this.idleWaiters.values()]) {
      while (waiter && waiter.open.length > 0) {
        const [wait] = waiter.open;
        const { thread } = waiter;
        const died = thread >= 0 && states.value[states.end[thread] - 1] === State.Dead;
        if (!died) this.waits.neverLeft.add(wait);
        if (died || this.lossIn(wait, lastRow)) this.abandon(waiter, wait, lastRow);
        else this.close(waiter, wait, Outcome.Open, lastRow);
      }
    }
  }

  /**
   * A mutex's wait first begins as a spin. It begins again before it sleeps, and as a spin just after
   * it is woken, so the first begin that is seen after a gap may be one of those.
   */
  private mayResume({ thread, freeRow }: Waiter, flags: number, row: Row): boolean {
    if (kindOfFlags(flags) !== 'mutex') return false;
    const { states, coverage, trace } = this.schedule;
    const [freeNs, ns] = [trace.events.time[freeRow] ?? 0, trace.events.time[row]];
    if (!coverage.gapWithin(freeNs, ns)) return false;
    if (flags !== SPINNING_MUTEX || thread === NO_THREAD) return true;
    const last = states.sliceAt(thread, ns);
    const first = Math.max(states.first[thread], last - MAX_SLICES_CHECKED);
    let ranNs = 0;
    for (let slice = last; slice >= first; slice--) {
      const startNs = states.startNs(slice);
      if (states.value[slice] === State.Unknown) return true;
      if (states.value[slice] === State.Running)
        ranNs += Math.min(states.endNs(thread, slice), ns) - startNs;
      if (ranNs > RETRY_NS || startNs <= freeNs) return false;
    }
    return true;
  }

  /** The thread's state is known throughout, so it ran on no CPU that was not being recorded. */
  private isAccountedFor(thread: number, fromNs: number, toNs: number): boolean {
    if (thread === NO_THREAD) return false;
    const { states } = this.schedule;
    const [first, last] = [states.sliceAt(thread, fromNs), states.sliceAt(thread, toNs)];
    if (first < 0 || last - first > MAX_SLICES_CHECKED) return false;
    const end = states.startNs(last) === toNs && last > first ? last : last + 1;
    return !states.value.subarray(first, end).includes(State.Unknown);
  }

  private close({ open }: Waiter, wait: Wait, outcome: number, row: Row): void {
    if (open.at(-1) === wait) open.pop();
    else open.splice(open.indexOf(wait), 1);
    this.queued[this.waits.lock[wait]]--;
    this.waits.outcome[wait] = outcome;
    this.waits.endRow[wait] = row;
  }
}
