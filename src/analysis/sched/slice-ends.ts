import { isAsleep, State } from '../../base/thread-state';
import { SWITCH, SWITCH_RECORD } from '../../trace/events/sched';
import type { Slice } from '../lanes';
import type { Schedule } from './schedule';
import type { ThreadIndex } from './threads';
import { isWakeupOf } from './wake-events';

/** False where the trace ends, or loses sight of the thread, before the slice does. */
export function endIsSeen(
  { states, trace, threads }: Schedule,
  thread: ThreadIndex,
  slice: Slice,
): boolean {
  if (states.isLast(thread, slice)) return false;
  if (states.value[slice + 1] !== State.Unknown) return true;
  // A run or a sleep has a known end even if what follows its switch out or wakeup is unknown.
  const row = states.row[slice + 1];
  if (isAsleep(states.value[slice])) return isWakeupOf(trace, row, threads.all[thread].tid);
  const isSwitch = trace.types[trace.events.type[row]].kind === SWITCH;
  return (
    states.value[slice] === State.Running &&
    isSwitch &&
    trace.events.tid[row] === threads.all[thread].tid
  );
}

/** False for a CPU's first run, which was under way when its recording began. */
export function startIsSeen(
  { states, trace, threads }: Schedule,
  thread: ThreadIndex,
  slice: Slice,
): boolean {
  if (states.value[slice] !== State.Running) return true;
  const row = states.row[slice];
  const { kind } = trace.types[trace.events.type[row]];
  return (
    kind === SWITCH_RECORD || (kind === SWITCH && trace.events.tid[row] !== threads.all[thread].tid)
  );
}

/** Whether all that the thread did in the time was recorded. With no thread, all that any CPU did. */
export function sawAll(
  { coverage, states }: Schedule,
  thread: ThreadIndex,
  fromNs: number,
  toNs: number,
): boolean {
  if (!coverage.gapWithin(fromNs, toNs)) return true;
  if (thread < 0) return false;
  const [first, end] = states.within(thread, fromNs, toNs);
  for (let slice = first; slice < end; slice++)
    if (states.value[slice] === State.Unknown && states.overlapNs(thread, slice, fromNs, toNs) > 0)
      return false;
  return true;
}
