/** What the entry to and exit from a futex call do to the open waits. */
import { ABSENT, FUTEX_ENTER, FUTEX_EXIT } from '../../trace/known-events';
import type { Row } from '../../trace/trace';
import { FUTEX_FLAGS } from './lock-kinds';
import { isFutex, type Lock } from './lock-table';
import { Mark } from './marks';
import type { Waiter, WaitTracker } from './wait-tracker';
import { NO_THREAD, NO_WAIT, Outcome, type Wait } from './waits';

/** Without FUTEX_PRIVATE_FLAG and FUTEX_CLOCK_REALTIME. */
const COMMAND_MASK = 0x7f;
const WAIT_REQUEUE_PI = 11;
/** WAIT, WAIT_BITSET. */
const WAITS = new Set([0, 9, WAIT_REQUEUE_PI]);
/** LOCK_PI, LOCK_PI2. */
const PI_LOCKS = new Set([6, 13]);
/** WAKE, REQUEUE, CMP_REQUEUE, WAKE_OP, UNLOCK_PI, WAKE_BITSET, CMP_REQUEUE_PI. */
const WAKES = new Set([1, 3, 4, 5, 7, 10, 12]);
/** The word had changed already: the lock was released on the way in. */
const EAGAIN = -11;

const LOCKED_WITH_WAITERS = 2;
const TID_MASK = 0x3fffffff;

/**
 * A mutex is slept on while its word is 2 (glibc, Rust, Go), or the waiters bit over an owner (robust
 * mutexes, musl). Condition variables, semaphores and joins sleep on other values.
 */
const isLockValue = (value: number) =>
  value === LOCKED_WITH_WAITERS || (value < -1 && (value & TID_MASK) !== 0);

function openCall({ waits, locks }: WaitTracker, { open }: Waiter): Wait {
  for (const wait of open) if (isFutex(locks.all[waits.lock[wait]])) return wait;
  return NO_WAIT;
}

/** A thread that waited for the lock itself has held it only since that wait returned. */
function release(
  tracker: WaitTracker,
  { thread, lastFutexWait: own }: Waiter,
  lock: Lock,
  row: Row,
): void {
  const { waits, lastMarkNs } = tracker;
  const waited = own !== NO_WAIT && waits.lock[own] === lock.index && lock.kind === 'futex';
  if (waited && waits.endNs(own) > lastMarkNs[lock.index]) {
    tracker.mark(Mark.Acquired, lock.index, waits.endRow[own], thread, own);
  }
  tracker.mark(Mark.Released, lock.index, row, thread, NO_WAIT);
}

export function futexEnter(tracker: WaitTracker, row: Row): void {
  const { args, argStart } = tracker.schedule.trace.events;
  const { address, op, value } = FUTEX_ENTER.at;
  const at = argStart[row];
  const waiter = tracker.waiterAt(row);
  if (waiter.thread === NO_THREAD || args[at + op] === ABSENT) return;
  const unfinished = openCall(tracker, waiter);
  if (unfinished !== NO_WAIT) tracker.abandon(waiter, unfinished, row);

  const command = args[at + op] & COMMAND_MASK;
  const { pid } = tracker.schedule.threads.all[waiter.thread];
  if (WAKES.has(command)) {
    const lock = tracker.locks.findFutex(args[at + address], args[at + address + 1], pid);
    if (lock) release(tracker, waiter, lock, row);
  } else if (WAITS.has(command) || PI_LOCKS.has(command)) {
    const lock = tracker.locks.futex(args[at + address], args[at + address + 1], pid);
    const inherits = PI_LOCKS.has(command);
    const isLock = inherits || (command !== WAIT_REQUEUE_PI && isLockValue(args[at + value]));
    if (!isLock) lock.kind = 'condition';
    tracker.begin(waiter, lock, inherits ? FUTEX_FLAGS.inheriting : FUTEX_FLAGS.plain, row);
  }
}

export function futexExit(tracker: WaitTracker, row: Row): void {
  const { args, argStart } = tracker.schedule.trace.events;
  const waiter = tracker.waiterAt(row);
  const wait = openCall(tracker, waiter);
  if (wait === NO_WAIT) return;
  const ret = args[argStart[row] + FUTEX_EXIT.at.ret];
  const failed = ret < 0 && ret !== EAGAIN && ret !== ABSENT;
  tracker.end(waiter, wait, failed ? Outcome.Failed : Outcome.Ended, row);
  waiter.lastFutexWait = wait;
  // A plain waiter has only been woken, and must still race for the lock.
  if (ret === 0 && tracker.waits.flags[wait] === FUTEX_FLAGS.inheriting) {
    tracker.mark(Mark.Acquired, tracker.waits.lock[wait], row, waiter.thread, wait);
  }
}
