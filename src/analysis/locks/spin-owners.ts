/**
 * A mutex's waiter spins only while the owner is on a CPU. So if a wait never slept, and exactly one
 * thread on another CPU uses that lock and was not waiting for it, that thread is taken for the owner.
 * A thread that never waits for the lock may still use it, and is ruled out only for a well-known lock.
 */
import { CPU_UNKNOWN } from '../../base/thread-state';
import { Holder } from './claim';
import { SPINNING_MUTEX } from './lock-kinds';
import type { WaitTracker } from './wait-tracker';
import { NO_THREAD, NO_WAIT, Outcome, type Wait } from './waits';

/**
 * The share of a lock's waits that were their thread's only one estimates the chance that its next
 * user is one never seen before (Good and Turing).
 */
const MAX_STRANGERS = 0.02;
const MIN_WAITS = 50;

interface Users {
  /** How often each thread waited for the lock. */
  waits: Map<number, number>;
  /** There are probably no others. */
  areAll: boolean;
}

/** By lock, for mutexes. */
function usersByLock({ waits }: WaitTracker): (Users | undefined)[] {
  const counts: Map<number, number>[] = [];
  for (let wait = 0; wait < waits.count; wait++) {
    if (waits.flags[wait] !== SPINNING_MUTEX) continue;
    const byThread = (counts[waits.lock[wait]] ??= new Map());
    byThread.set(waits.thread[wait], (byThread.get(waits.thread[wait]) ?? 0) + 1);
  }
  return counts.map((byThread) => {
    const each = [...byThread.values()];
    const total = each.reduce((sum, count) => sum + count);
    const once = each.filter((count) => count === 1).length;
    return { waits: byThread, areAll: total >= MIN_WAITS && once <= MAX_STRANGERS * total };
  });
}

/** For each wait, a thread or `Holder.Unknown`. */
export function spinOwners(tracker: WaitTracker): Int32Array {
  const { waits, schedule } = tracker;
  const { cpus, threads, trace } = schedule;
  const owners = new Int32Array(waits.count).fill(Holder.Unknown);
  if (schedule.coverage.perTask) return owners;
  const users = usersByLock(tracker);
  const latestMutexWait = new Int32Array(threads.all.length).fill(NO_WAIT);
  /** Waits come in time order, so each CPU's slice only moves on. */
  const slices = cpus.first.slice();

  const isWaitingToo = (thread: number, wait: Wait) => {
    const own = latestMutexWait[thread];
    if (own === NO_WAIT || waits.lock[own] !== waits.lock[wait]) return false;
    return waits.endNs(own) > waits.beginNs(wait);
  };
  const onlyUserRunning = (wait: Wait): number => {
    const ns = waits.beginNs(wait);
    const known = users[waits.lock[wait]];
    let found: number = Holder.Unknown;
    for (let cpu = 0; cpu < cpus.count; cpu++) {
      if (cpu === trace.events.cpu[waits.beginRow[wait]] || cpus.isEmpty(cpu)) continue;
      while (!cpus.isLast(cpu, slices[cpu]) && cpus.startNs(slices[cpu] + 1) <= ns) slices[cpu]++;
      const thread = cpus.value[slices[cpu]];
      if (thread === CPU_UNKNOWN || cpus.startNs(slices[cpu]) > ns) return Holder.Unknown;
      if (thread < 0 || isWaitingToo(thread, wait)) continue;
      if (!known?.waits.has(thread)) {
        if (known?.areAll) continue;
        return Holder.Unknown;
      }
      if (found !== Holder.Unknown) return Holder.Unknown;
      found = thread;
    }
    return found;
  };

  for (let wait = 0; wait < waits.count; wait++) {
    if (waits.flags[wait] !== SPINNING_MUTEX || waits.thread[wait] === NO_THREAD) continue;
    latestMutexWait[waits.thread[wait]] = wait;
    if (waits.outcome[wait] !== Outcome.Ended || waits.stoppedSpinning[wait]) continue;
    if (waits.wordRow[wait] >= 0) continue;
    if (schedule.coverage.gapWithin(waits.beginNs(wait), waits.endNs(wait))) continue;
    owners[wait] = onlyUserRunning(wait);
  }
  return owners;
}
