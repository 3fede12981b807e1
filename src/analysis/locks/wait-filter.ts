import { cpuTrack, threadTrack, type Target } from '../../base/tracks';
import type { Scope } from '../scope';
import type { Contention } from './contention';
import { kindOfFlags, modeOfFlags } from './lock-kinds';
import { isFutex, type LockIndex } from './lock-table';
import { NO_THREAD, type Wait } from './waits';

/** The waits that a table covers. */
export interface WaitFilter extends Scope {
  lock?: LockIndex;
  conditions: boolean;
}

export function passes(contention: Contention, filter: WaitFilter, wait: Wait): boolean {
  const { waits } = contention;
  if (filter.lock !== undefined) return waits.lock[wait] === filter.lock;
  return filter.conditions || !contention.isCondition(wait);
}

/** As perf prints it: `rwsem:R`. */
export function typeOf(contention: Contention, wait: Wait): string {
  const lock = contention.lockOf(wait);
  const flags = contention.waits.flags[wait];
  const mode = modeOfFlags(flags);
  return (
    (isFutex(lock) ? lock.kind : kindOfFlags(flags)) + (mode ? `:${mode[0].toUpperCase()}` : '')
  );
}

/** The part of the wait that lies in the range. The idle task's waits have only their CPU's track. */
export function targetOf({ waits, schedule }: Contention, { range }: Scope, wait: Wait): Target {
  const thread = waits.thread[wait];
  const cpu = schedule.trace.events.cpu[waits.beginRow[wait]];
  return {
    track: thread === NO_THREAD ? cpuTrack(cpu) : threadTrack(thread),
    fromNs: Math.max(waits.beginNs(wait), range.fromNs),
    toNs: Math.min(waits.endNs(wait), range.toNs),
  };
}
