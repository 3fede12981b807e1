import type { Names } from '../../symbols/names';
import { addressOfHalves, hasAnyStack } from '../../trace/stacks';
import { carriedContention } from '../carried';
import { LaneLog } from '../lane-log';
import type { Lanes } from '../lanes';
import type { Schedule } from '../sched/schedule';
import { Callers } from './callers';
import { Holder } from './claim';
import { collectWaits } from './collect-waits';
import { holderLanes, inferOwners } from './holders';
import { findMmapLocks, MMAP_LOCK } from './mmap-locks';
import { dropStaleReaders, writersAhead } from './queued-readers';
import { addressOf, hasAddress, isFutex, type Lock, type LockIndex } from './lock-table';
import { NO_THREAD, NO_WAIT, type Wait, type Waits } from './waits';

function workOut(schedule: Schedule) {
  const tracker = collectWaits(schedule);
  const { waits, locks } = tracker;
  const holders = holderLanes(tracker);
  inferOwners(tracker, holders);
  const writerAhead = writersAhead(waits, locks.all);
  dropStaleReaders(waits, writerAhead);
  return { locks: locks.all, waits, holders, writerAhead };
}

/** Every wait of a trace, and who held each lock over time. */
export class Contention {
  readonly locks: readonly Lock[];
  readonly waits: Waits;
  /** A lane for each lock, holding a `Claim`. For a condition, it names the next waker. */
  readonly holders: Lanes;
  /** A lane for each thread, holding its outermost wait for a lock, or NO_WAIT. */
  readonly waiting: Lanes;
  readonly callers: Callers;
  /** For a reader's wait that no writer is known to hold up by holding: the waiting writer ahead of it, or NO_THREAD. */
  readonly writerAhead: Int32Array;
  private readonly mmapLockCount: number;

  constructor(
    readonly schedule: Schedule,
    private readonly names: Names,
  ) {
    const { trace } = schedule;
    const found = trace.excerpt ? carriedContention(trace, trace.excerpt) : workOut(schedule);
    this.locks = found.locks;
    this.waits = found.waits;
    this.holders = found.holders;
    this.writerAhead = found.writerAhead;
    this.waiting = this.waitingLanes();
    this.callers = new Callers(names, this.waits);
    if (hasAnyStack(schedule.trace.stacks)) findMmapLocks(this.locks, this.waits, this.callers);
    this.mmapLockCount = this.locks.filter(({ isMmapLock }) => isMmapLock).length;
  }

  lockOf(wait: Wait): Lock {
    return this.locks[this.waits.lock[wait]];
  }

  isCondition(wait: Wait): boolean {
    return this.lockOf(wait).kind === 'condition';
  }

  waitAt(thread: number, ns: number): Wait {
    const slice = this.waiting.sliceAt(thread, ns);
    return slice < 0 ? NO_WAIT : this.waiting.value[slice];
  }

  /** Its symbol, if kallsyms has one, or `mmap_lock`. */
  symbolOf(index: LockIndex): string | undefined {
    const lock = this.locks[index];
    if (isFutex(lock) || !hasAddress(lock)) return undefined;
    return lock.isMmapLock
      ? MMAP_LOCK
      : (lock.symbol ?? this.names.kernelSymbol(addressOfHalves(lock.high, lock.low)));
  }

  nameOf(index: LockIndex): string {
    const lock = this.locks[index];
    if (!hasAddress(lock)) return '(address hidden)';
    if (lock.isMmapLock && this.mmapLockCount > 1) return `${MMAP_LOCK} ${addressOf(lock)}`;
    return this.symbolOf(index) ?? addressOf(lock);
  }

  /** "mutex 0xffff8df205b55100". */
  lockLabel(lock: LockIndex): string {
    return `${this.locks[lock].kind} ${this.nameOf(lock)}`;
  }

  waiterLabel(thread: number): string {
    return thread === NO_THREAD ? 'idle or unknown task' : this.holderLabel(thread);
  }

  holderLabel(holder: number): string {
    const { threads } = this.schedule;
    if (holder >= 0) return threads.labelOf(threads.all[holder]);
    if (holder === Holder.Readers) return 'readers';
    return holder === Holder.HandOver ? 'changing hands' : 'unknown';
  }

  /** "queued behind the waiting writer mapper[12]", or undefined. */
  queueLabel(wait: Wait): string | undefined {
    const writer = this.writerAhead[wait];
    return writer === NO_THREAD
      ? undefined
      : `queued behind the waiting writer ${this.holderLabel(writer)}`;
  }

  private waitingLanes(): Lanes {
    const { waits } = this;
    const { trace, threads } = this.schedule;
    const log = new LaneLog(2 * waits.count);
    const busyUntilNs = new Float64Array(threads.all.length).fill(-Infinity);
    for (let wait = 0; wait < waits.count; wait++) {
      const thread = waits.thread[wait];
      if (thread === NO_THREAD || this.isCondition(wait)) continue;
      if (waits.beginNs(wait) < busyUntilNs[thread]) continue;
      busyUntilNs[thread] = waits.endNs(wait);
      log.append(thread, waits.beginRow[wait], wait);
      const lastsToEnd = !waits.isFinished(wait) && waits.endNs(wait) === trace.durationNs;
      if (!lastsToEnd) log.append(thread, waits.endRow[wait], NO_WAIT);
    }
    return log.finish(threads.all.length, trace);
  }
}
