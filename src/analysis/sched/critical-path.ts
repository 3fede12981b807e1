import { isAsleep, isWaitingForCpu, State } from '../../base/thread-state';
import type { Slice } from '../lanes';
import { queuesOf } from './cpu-usage';
import type { Schedule } from './schedule';
import type { TimeRange } from '../../base/tracks';
import type { ThreadIndex } from './threads';
import { wakerOf, wakingThread } from './wakers';

/** A time in which the delay rested with one thread. */
export interface PathSegment extends TimeRange {
  thread: ThreadIndex;
  state: State;
}

export interface CriticalPath extends TimeRange {
  /** In time order. They cover the range, or only its end if the path is not complete. */
  segments: PathSegment[];
  isComplete: boolean;
  /** Some sleep was handed to a thread that may only have been under the interrupt that ended it. */
  isUnsure: boolean;
}

export const MAX_SEGMENTS = 20_000;

/** The unbroken time off the CPU that holds the slice, or that a run followed. */
function offCpuStretch(
  { states }: Schedule,
  thread: ThreadIndex,
  slice: Slice,
): TimeRange | undefined {
  const isOff = (other: Slice) =>
    other >= states.first[thread] &&
    other < states.end[thread] &&
    states.value[other] !== State.Running &&
    states.value[other] !== State.Dead;
  let first = states.value[slice] === State.Running ? slice - 1 : slice;
  if (!isOff(first)) return undefined;
  let last = first;
  while (isOff(first - 1) && states.value[first - 1] !== State.Unknown) first--;
  while (isOff(last + 1) && states.value[last + 1] !== State.Unknown) last++;
  return { fromNs: states.startNs(first), toNs: states.endNs(thread, last) };
}

/** The thread that started this one, if its birth was recorded. */
function parentOf(schedule: Schedule, thread: ThreadIndex) {
  const waker = wakerOf(schedule, thread, schedule.states.first[thread]);
  return waker?.isBirth ? wakingThread(waker) : undefined;
}

/** A wait for a CPU is handed to whoever had that CPU. Where it was idle or unseen, the time stays with the waiter. */
function pathOfCpuWait(schedule: Schedule, thread: ThreadIndex, slice: Slice): CriticalPath {
  const { states, cpus } = schedule;
  const range = { fromNs: states.startNs(slice), toNs: states.endNs(thread, slice) };
  const state = states.value[slice] as State;
  const segments: PathSegment[] = [];
  const waitUntil = (toNs: number) => {
    const fromNs = segments.at(-1)?.toNs ?? range.fromNs;
    if (toNs > fromNs) segments.push({ thread, state, fromNs, toNs });
  };
  for (const queued of queuesOf(schedule, thread, slice)) {
    const [first, end] = cpus.within(queued.cpu, queued.fromNs, queued.toNs);
    for (let run = first; run < end; run++) {
      const fromNs = Math.max(cpus.startNs(run), queued.fromNs);
      const toNs = Math.min(cpus.endNs(queued.cpu, run), queued.toNs);
      if (cpus.value[run] < 0 || toNs <= fromNs) continue;
      waitUntil(fromNs);
      segments.push({ thread: cpus.value[run], state: State.Running, fromNs, toNs });
    }
  }
  waitUntil(range.toNs);
  const isComplete = segments.length <= MAX_SEGMENTS;
  return { ...range, segments: segments.slice(-MAX_SEGMENTS), isComplete, isUnsure: false };
}

/** Of the wait that a slice is part of, or that a run followed. */
export function criticalPath(
  schedule: Schedule,
  thread: ThreadIndex,
  slice: Slice,
): CriticalPath | undefined {
  const range = offCpuStretch(schedule, thread, slice);
  if (!range || range.fromNs === range.toNs) return undefined;
  if (isWaitingForCpu(schedule.states.value[slice])) return pathOfCpuWait(schedule, thread, slice);
  return pathThrough(schedule, thread, range);
}

/**
 * Walks back through a time. A sleep that a thread ended is handed to that thread, and so on; a
 * sleep that an interrupt ended, or whose waker is unknown, stays with the sleeper.
 */
export function pathThrough(
  schedule: Schedule,
  thread: ThreadIndex,
  range: TimeRange,
): CriticalPath {
  const { states } = schedule;
  const segments: PathSegment[] = [];
  // Each entry explains the time from its own start up to `nowNs`, which only goes down.
  const stack = [{ thread, fromNs: range.fromNs }];
  const onStack = new Set([thread]);
  let nowNs = range.toNs;
  let isUnsure = false;
  while (stack.length > 0 && segments.length < MAX_SEGMENTS) {
    const top = stack[stack.length - 1];
    if (nowNs <= top.fromNs) {
      onStack.delete(top.thread);
      stack.pop();
      continue;
    }
    // Times are whole nanoseconds, so this is the slice that ends at or after now.
    const current = states.sliceAt(top.thread, nowNs - 0.5);
    const state = (current < 0 ? State.Unknown : states.value[current]) as State;
    const fromNs = current < 0 ? top.fromNs : Math.max(states.startNs(current), top.fromNs);
    const endsNow = current >= 0 && states.endNs(top.thread, current) === nowNs;
    const waker = endsNow && isAsleep(state) ? wakerOf(schedule, top.thread, current) : undefined;
    const next = current < 0 ? parentOf(schedule, top.thread) : wakingThread(waker);
    if (next && !onStack.has(next.index)) {
      stack.push({ thread: next.index, fromNs });
      onStack.add(next.index);
      isUnsure ||= waker?.source === 'unsure';
    } else {
      segments.push({ thread: top.thread, state, fromNs, toNs: nowNs });
      nowNs = fromNs;
    }
  }
  return { ...range, segments: segments.reverse(), isComplete: nowNs <= range.fromNs, isUnsure };
}
