/** Works out who held each lock between the moments at which the trace shows something of it. */
import { LaneLog } from '../lane-log';
import type { Lanes } from '../lanes';
import { Holder, holderOf, inferredClaim, NO_CLAIM, readClaim, type Claim } from './claim';
import { Flag } from './lock-kinds';
import { isFutex } from './lock-table';
import { Mark, type Marks } from './marks';
import { spinOwners } from './spin-owners';
import type { WaitTracker } from './wait-tracker';
import { NO_WAIT, Outcome } from './waits';

const NO_MARK = -1;

/** Who held the lock from one mark to the next, or to the end of the trace. */
function claimBetween({ marks, waits }: WaitTracker, left: number, right: number): Claim {
  const leftKind = marks.kind(left);
  const rightKind = right === NO_MARK ? Mark.First : marks.kind(right);
  const had = leftKind === Mark.Acquired || leftKind === Mark.Read;
  const before = had ? marks.holder(left) : Holder.Unknown;
  const stillHas = rightKind === Mark.Released || rightKind === Mark.Read;
  const after = stillHas ? marks.holder(right) : Holder.Unknown;

  if (had && before === after) {
    const wasRead = leftKind === Mark.Read || rightKind === Mark.Read;
    return wasRead ? readClaim(before) : inferredClaim(before);
  }
  if (leftKind === Mark.Read) return readClaim(before);
  // An rwsem is given to its readers before they are woken.
  const woken = leftKind === Mark.Released ? marks.wait(left) : NO_WAIT;
  if (woken !== NO_WAIT && waits.flags[woken] === Flag.Read) return inferredClaim(Holder.Readers);
  // While others wait, the lock seldom changes hands unseen: one of them is woken, or takes it.
  const isWatched = had && marks.waiters(left) > 0;
  if (isWatched && before === Holder.Readers) return inferredClaim(before);
  if (rightKind === Mark.Released) return inferredClaim(after);
  if (isWatched) return inferredClaim(before);
  if (leftKind === Mark.Released && rightKind === Mark.Acquired) {
    return inferredClaim(Holder.HandOver);
  }
  return inferredClaim(after);
}

/**
 * In a recording of some tasks only, the others take and pass on kernel locks unseen. So a holder at
 * one mark stands only if the next bears it out.
 */
function claimAtEnd(marks: Marks, left: number, right: number): Claim {
  if (right === NO_MARK || marks.kind(right) === Mark.Acquired) return NO_CLAIM;
  const holder = marks.holder(right);
  if (marks.kind(right) === Mark.Released) return inferredClaim(holder);
  return marks.kind(left) === Mark.Read && marks.holder(left) === holder
    ? readClaim(holder)
    : NO_CLAIM;
}

/** A wakeup that made its waiter give up was a signal, not a release. */
function isMisleading({ marks, waits }: WaitTracker, mark: number): boolean {
  const wait = marks.wait(mark);
  if (marks.kind(mark) !== Mark.Released || wait === NO_WAIT) return false;
  return waits.outcome[wait] === Outcome.Failed;
}

/** A lane for each lock, holding a `Claim`. It tells something only while the lock has waiters. */
export function holderLanes(tracker: WaitTracker): Lanes {
  const { marks, locks, schedule } = tracker;
  const { time } = schedule.trace.events;
  const log = new LaneLog(marks.count);
  const lastMark = new Int32Array(locks.all.length).fill(NO_MARK);
  const lastEntry = new Int32Array(locks.all.length);
  const spunOn = spinOwners(tracker);
  /** By lock, the `Spinning` marks since its last other mark. */
  const spins = locks.all.map((): number[] => []);
  const fillFromSpins = (lock: number) => {
    for (const mark of spins[lock]) {
      const owner = spunOn[marks.wait(mark)];
      log.append(lock, marks.row(mark), inferredClaim(owner));
    }
  };
  const settle = (lock: number, right: number) => {
    const left = lastMark[lock];
    if (left === NO_MARK) return;
    const toNs = right === NO_MARK ? schedule.trace.durationNs : time[marks.row(right)];
    const fromNs = time[marks.row(left)];
    const gap = schedule.coverage.gapWithin(fromNs, toNs);
    if (!gap) {
      const hasOutsiders = schedule.coverage.perTask && !isFutex(locks.all[lock]);
      const claim = hasOutsiders
        ? claimAtEnd(marks, left, right)
        : claimBetween(tracker, left, right);
      log.correct(lastEntry[lock], claim);
      if (claim === NO_CLAIM) fillFromSpins(lock);
      return;
    }
    // A word that was read needs no later mark to stand, so it holds until events go missing.
    if (marks.kind(left) !== Mark.Read || gap.fromNs <= fromNs) return;
    log.correct(lastEntry[lock], readClaim(marks.holder(left)));
    log.append(lock, gap.previousRow, NO_CLAIM);
  };
  for (let mark = 0; mark < marks.count; mark++) {
    if (isMisleading(tracker, mark)) continue;
    const lock = marks.lock(mark);
    if (marks.kind(mark) === Mark.Spinning) {
      spins[lock].push(mark);
      continue;
    }
    settle(lock, mark);
    spins[lock].length = 0;
    lastMark[lock] = mark;
    lastEntry[lock] = log.append(lock, marks.row(mark), NO_CLAIM);
  }
  for (const { index } of locks.all) settle(index, NO_MARK);
  return log.finish(locks.all.length, schedule.trace);
}

/** Gives each wait that read no owner the one that its lock's lane has as it begins. */
export function inferOwners({ waits }: WaitTracker, holders: Lanes): void {
  for (let wait = 0; wait < waits.count; wait++) {
    if (waits.owner[wait] !== NO_CLAIM) continue;
    const lock = waits.lock[wait];
    const slice = holders.sliceAt(lock, waits.beginNs(wait));
    const holder = holderOf(holders.value[slice]);
    // A later release says nothing about a wait that gave up before it.
    const gaveUpFirst =
      waits.outcome[wait] === Outcome.Failed && holders.endNs(lock, slice) > waits.endNs(wait);
    if (holder === Holder.HandOver || holder === waits.thread[wait] || gaveUpFirst) continue;
    waits.owner[wait] = inferredClaim(holder);
  }
}
