/** What the entry to and exit from a futex call do to the open waits. */
import { isAsleep, State } from '../../base/thread-state';
import { ABSENT } from '../../trace/event-kind';
import { FUTEX_ENTER, FUTEX_EXIT } from '../../trace/events/locks';
import type { Row, Trace } from '../../trace/trace';
import type { Thread } from '../sched/threads';
import { FUTEX_FLAGS } from './lock-kinds';
import { isFutex, type Lock } from './lock-table';
import { Mark } from './marks';
import type { Waiter, WaitTracker } from './wait-tracker';
import { NO_THREAD, NO_WAIT, Outcome, type Wait } from './waits';

/** Without FUTEX_PRIVATE_FLAG and FUTEX_CLOCK_REALTIME. */
const COMMAND_MASK = 0x7f;
const CLOCK_REALTIME = 0x100;
const [WAIT, WAKE, UNLOCK_PI, WAIT_BITSET, WAKE_BITSET, WAIT_REQUEUE_PI] = [0, 1, 7, 9, 10, 11];
/** Stands for futex_waitv, which has no operation of its own. */
const WAIT_VECTOR = COMMAND_MASK;
const FUTEX2_OPERATIONS: Record<string, number | undefined> = {
  wait: WAIT,
  wake: WAKE,
  waitv: WAIT_VECTOR,
};
const WAITS = new Set([WAIT, WAIT_BITSET, WAIT_REQUEUE_PI, WAIT_VECTOR]);
/** LOCK_PI, LOCK_PI2. */
const PI_LOCKS = new Set([6, 13]);
/** WAKE, REQUEUE, CMP_REQUEUE, WAKE_OP, UNLOCK_PI, WAKE_BITSET, CMP_REQUEUE_PI. */
const WAKES = new Set([1, 3, 4, 5, 7, 10, 12]);
/** The word had changed already: the lock was released on the way in. */
const EAGAIN = -11;

/** An exiting thread may be preempted a few times. */
const MAX_EXIT_SLICES = 8;

const LOCKED_WITH_WAITERS = 2;
const TID_MASK = 0x3fffffff;

/**
 * A mutex is slept on while its word is 2 (glibc, Rust, Go), or the waiters bit over an owner (robust
 * mutexes, musl). Condition variables, semaphores and joins sleep on other values.
 */
const isLockValue = (value: number) =>
  value === LOCKED_WITH_WAITERS || (value < -1 && (value & TID_MASK) !== 0);

/**
 * glibc sleeps in this way for joins, condition variables and semaphores, whose words may be 2 as well.
 * Its mutexes name a clock only along with a timeout.
 */
const isCancellableWait = (op: number, hasNoTimeout: boolean) =>
  (op & COMMAND_MASK) === WAIT_BITSET && (op & CLOCK_REALTIME) !== 0 && hasNoTimeout;

/** An unlock wakes one waiter. To wake more, or to move them to another futex, is to broadcast. */
function isBroadcast(command: number, count: number): boolean {
  if (command === UNLOCK_PI) return false;
  return (command !== WAKE && command !== WAKE_BITSET) || (count !== ABSENT && count >>> 0 > 1);
}

function operationOf({ events, types }: Trace, row: Row): number {
  const op = FUTEX_ENTER.op.of(events, row);
  if (op !== ABSENT) return op;
  const { name } = types[events.type[row]];
  return FUTEX2_OPERATIONS[name.slice(name.lastIndexOf('_') + 1)] ?? ABSENT;
}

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
  const { events } = tracker.schedule.trace;
  const { address, value, timeout } = FUTEX_ENTER;
  const op = operationOf(tracker.schedule.trace, row);
  const [high, low] = [address.of(events, row), address.low(events, row)];
  const waiter = tracker.waiterAt(row);
  if (waiter.thread === NO_THREAD || op === ABSENT || (high === 0 && low === 0)) return;
  const unfinished = openCall(tracker, waiter);
  if (unfinished !== NO_WAIT) tracker.abandon(waiter, unfinished, row);

  const command = op & COMMAND_MASK;
  const { pid } = tracker.schedule.threads.all[waiter.thread];
  waiter.isWaking = WAKES.has(command);
  if (waiter.isWaking) {
    const lock = tracker.locks.findFutex(high, low, pid);
    if (!lock) return;
    if (isBroadcast(command, value.of(events, row))) lock.kind = 'condition';
    release(tracker, waiter, lock, row);
  } else if (WAITS.has(command) || PI_LOCKS.has(command)) {
    const lock = tracker.locks.futex(high, low, pid);
    const inherits = PI_LOCKS.has(command);
    const hasNoTimeout = timeout.number(events, row) === 0;
    const mayBeLock = command < WAIT_REQUEUE_PI && !isCancellableWait(op, hasNoTimeout);
    if (!inherits && !(mayBeLock && isLockValue(value.of(events, row)))) lock.kind = 'condition';
    const flags = command === WAIT_VECTOR ? FUTEX_FLAGS.vector : FUTEX_FLAGS.plain;
    tracker.begin(waiter, lock, inherits ? FUTEX_FLAGS.inheriting : flags, row);
  }
}

/** The thread dies when it next gives up its CPU for any reason but preemption. */
function isExiting(
  { schedule: { states, trace } }: WaitTracker,
  thread: number,
  row: Row,
): boolean {
  const first = states.sliceAt(thread, trace.events.time[row]);
  const last = states.end[thread] - 1;
  if (first < 0 || states.value[last] !== State.Dead || last - first > MAX_EXIT_SLICES)
    return false;
  return !states.value.subarray(first, last).some((state) => isAsleep(state as State));
}

/**
 * Takes the sched_waking of a futex's waiter. True if only it shows who released the futex: the call of
 * another process, or one to a futex of a futex_waitv, is on another address, and an exit makes none.
 */
export function futexWakeup(tracker: WaitTracker, wait: Wait, waker: Thread, row: Row): boolean {
  const { waits, locks, schedule } = tracker;
  const waiter = tracker.waiterOf(waits.thread[wait]);
  // A robust mutex's waiter is woken by its owner's death too, but it expects another value.
  const expected = FUTEX_ENTER.value.of(schedule.trace.events, waits.beginRow[wait]);
  const mayBeJoin = expected >= 0 && waits.flags[wait] === FUTEX_FLAGS.plain;
  const isInCall = tracker.waiterOf(waker.index)?.isWaking;
  if (waiter && mayBeJoin && !isInCall && isExiting(tracker, waker.index, row)) {
    waiter.wokenByExit = wait;
    return true;
  }
  const { pid } = locks.all[waits.lock[wait]];
  return (
    waits.flags[wait] === FUTEX_FLAGS.vector || (waker.pid > 0 && pid > 0 && waker.pid !== pid)
  );
}

export function futexExit(tracker: WaitTracker, row: Row): void {
  const { events } = tracker.schedule.trace;
  const waiter = tracker.waiterAt(row);
  const wait = openCall(tracker, waiter);
  waiter.isWaking = false;
  if (wait === NO_WAIT) return;
  const ret = FUTEX_EXIT.ret.of(events, row);
  const failed = ret < 0 && ret !== EAGAIN && ret !== ABSENT;
  tracker.end(waiter, wait, failed ? Outcome.Failed : Outcome.Ended, row);
  waiter.lastFutexWait = wait;
  if (ret === 0 && waiter.wokenByExit === wait)
    tracker.locks.all[tracker.waits.lock[wait]].kind = 'condition';
  // A plain waiter has only been woken, and must still race for the lock.
  if (ret === 0 && tracker.waits.flags[wait] === FUTEX_FLAGS.inheriting) {
    tracker.mark(Mark.Acquired, tracker.waits.lock[wait], row, waiter.thread, wait);
  }
}
