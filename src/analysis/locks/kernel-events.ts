/** What contention_begin, contention_end, owner words and wakeups do to the open waits. */
import { ABSENT, type EventKind } from '../../trace/event-kind';
import {
  BPF_LOCK_BEGIN,
  LOCK_BEGIN,
  LOCK_END,
  MMAP_LOCK_START,
  OWNER_WORD,
  OWNER_WORDS,
} from '../../trace/events/locks';
import { WAKING } from '../../trace/events/sched';
import type { EventColumns, Row } from '../../trace/trace';
import { wakerAt, wakingThread } from '../sched/wakers';
import { Holder, NO_CLAIM, readClaim } from './claim';
import { futexWakeup } from './futex-events';
import { Flag, isWokenByOwner, kindOfFlags, ownerFieldOf, SPINNING_MUTEX } from './lock-kinds';
import { hasAddress, isFutex, type Lock } from './lock-table';
import { Mark } from './marks';
import type { OwnerWords } from './owner-words';
import type { Waiter, WaitTracker } from './wait-tracker';
import { NO_WAIT, Outcome, type Wait } from './waits';

/** bpftrace and perf stamp one tracepoint microseconds apart. */
const SAME_HIT_NS = 1e6;
const ADDRESS = LOCK_BEGIN.lock;

export class KernelEvents {
  private readonly events: EventColumns;

  constructor(
    private readonly tracker: WaitTracker,
    private readonly words: OwnerWords,
  ) {
    this.events = tracker.schedule.trace.events;
  }

  begin(row: Row, kind: EventKind): void {
    const { tracker, events } = this;
    if (ADDRESS.of(events, row) === ABSENT) return;
    const flags = (kind === LOCK_BEGIN ? LOCK_BEGIN : BPF_LOCK_BEGIN).flags.of(events, row);
    const waiter = tracker.waiterAt(row);
    const lock = tracker.locks.kernelLock(
      ADDRESS.of(events, row),
      ADDRESS.low(events, row),
      kindOfFlags(flags),
    );
    // A mutex begins again each time that it goes from spinning to sleeping, or back.
    let wait = tracker.openOn(waiter, lock);
    const followsLoss = wait !== NO_WAIT && tracker.lossIn(wait, row) !== undefined;
    if (followsLoss) {
      tracker.abandon(waiter, wait, row);
      wait = NO_WAIT;
    }
    if (wait === NO_WAIT) {
      wait = tracker.begin(waiter, lock, flags, row);
      if (followsLoss && lock.kind === 'mutex') tracker.resumed.add(wait);
      if (flags === SPINNING_MUTEX)
        tracker.mark(Mark.Spinning, lock.index, row, Holder.Unknown, wait);
      if (lock.kind === 'rwsem' && waiter.mmapWait !== undefined) waiter.mmapWait = wait;
    } else tracker.waits.stoppedSpinning[wait] = 1;
    if (!ownerFieldOf(flags)) return;
    waiter.beginRow = row;
    if (waiter.earlyWord >= 0) this.takeWord(waiter, wait, waiter.earlyWord, row);
    waiter.earlyWord = -1;
  }

  end(row: Row): void {
    const { tracker, events } = this;
    const waiter = tracker.waiterAt(row);
    const lock = this.endedLock(waiter, ADDRESS.of(events, row), ADDRESS.low(events, row));
    const wait = lock ? tracker.openOn(waiter, lock) : NO_WAIT;
    if (!lock || wait === NO_WAIT) return;
    const ret = LOCK_END.ret.of(events, row);
    const gotIt = ret === 0 || ret === ABSENT;
    tracker.end(waiter, wait, gotIt ? Outcome.Ended : Outcome.Failed, row);
    const flags = tracker.waits.flags[wait];
    if (!gotIt || !isWokenByOwner(kindOfFlags(flags))) return;
    tracker.mark(
      Mark.Acquired,
      lock.index,
      row,
      flags === Flag.Read ? Holder.Readers : waiter.thread,
      wait,
    );
  }

  /** The rwsem that a thread waits for between mmap_lock's two tracepoints is that lock. */
  mmapLock(row: Row, kind: EventKind): void {
    const { tracker } = this;
    const waiter = tracker.waiterAt(row);
    const wait = waiter.mmapWait ?? NO_WAIT;
    waiter.mmapWait = kind === MMAP_LOCK_START ? NO_WAIT : undefined;
    if (kind === MMAP_LOCK_START || wait === NO_WAIT || tracker.lossIn(wait, row)) return;
    tracker.locks.all[tracker.waits.lock[wait]].isMmapLock = true;
  }

  /** A kprobe's word comes before its contention_begin, an event probe's after it, and bpftrace's either way. */
  word(row: Row, kind: EventKind): void {
    const waiter = this.tracker.waiterAt(row);
    const wait = waiter.open.at(-1) ?? NO_WAIT;
    const follows = kind !== OWNER_WORD && wait !== NO_WAIT;
    if (follows && this.takeWord(waiter, wait, row, row)) return;
    if (kind !== OWNER_WORDS) waiter.earlyWord = row;
  }

  /** Whoever wakes a waiter has just released its lock. */
  wake(row: Row): void {
    const { tracker } = this;
    const { schedule, waits, locks } = tracker;
    const woken = schedule.threads.at(WAKING.tid.of(this.events, row), this.events.time[row]);
    const open = woken && tracker.waiterOf(woken.index)?.open;
    if (!open || open.length === 0) return;
    // It may be spinning on the lock's own spinlock, with its state already set for sleep.
    const wait = open.findLast((each) => waits.flags[each] !== Flag.Spin) ?? open[0];
    const lock = locks.all[waits.lock[wait]];
    const waker = wakingThread(wakerAt(schedule, row));
    if (!waker || waker === woken) return;
    const counts = isFutex(lock)
      ? futexWakeup(tracker, wait, waker, row)
      : isWokenByOwner(kindOfFlags(waits.flags[wait]));
    const wakerWaits = tracker.waiterOf(waker.index);
    if (!counts || (wakerWaits && tracker.openOn(wakerWaits, lock) !== NO_WAIT)) return;
    tracker.mark(Mark.Released, lock.index, row, waker.index, wait);
  }

  /** Waits nest, so an end with no address is that of the innermost. */
  private endedLock({ open }: Waiter, high: number, low: number): Lock | undefined {
    const { locks, waits } = this.tracker;
    if (high !== 0 || low !== 0) return locks.findKernel(high, low);
    const innermost = open.at(-1);
    const lock = innermost === undefined ? undefined : locks.all[waits.lock[innermost]];
    return lock && !hasAddress(lock) ? lock : undefined;
  }

  /** False if the word in `wordRow` is not about this wait. */
  private takeWord(waiter: Waiter, wait: Wait, wordRow: Row, row: Row): boolean {
    const { waits, locks, schedule } = this.tracker;
    const { time, type } = this.events;
    const lock = locks.all[waits.lock[wait]];
    const [high, low] = [ADDRESS.of(this.events, wordRow), ADDRESS.low(this.events, wordRow)];
    // tracefs prints a 32-bit hash for the tracepoint's address, and the real one for a probe's.
    const isHashed = lock.high === 0 && high !== 0;
    if (!isHashed && (high !== lock.high || low !== lock.low)) return false;
    if (!ownerFieldOf(waits.flags[wait])) return false;
    const hasOwnClock = schedule.trace.types[type[wordRow]].kind === BPF_LOCK_BEGIN;
    if (hasOwnClock && Math.abs(time[wordRow] - time[waiter.beginRow]) > SAME_HIT_NS) return false;

    const holder = this.words.holder(wordRow, waits.flags[wait]);
    if (waits.wordRow[wait] < 0 && waiter.beginRow === waits.beginRow[wait]) {
      waits.wordRow[wait] = wordRow;
      waits.owner[wait] = holder === Holder.Unknown ? NO_CLAIM : readClaim(holder);
    }
    if (holder !== Holder.Unknown) this.tracker.mark(Mark.Read, lock.index, row, holder, wait);
    return true;
  }
}
