import { State, STATE_COUNT } from '../base/thread-state';
import type { Lanes, Slice } from './lanes';
import type { Schedule } from './schedule';
import { endIsSeen } from './slice-ends';
import type { ThreadIndex } from './threads';

export interface TimeRange {
  fromNs: number;
  toNs: number;
}

export interface LatencyStats {
  count: number;
  p50Ns: number;
  p99Ns: number;
  maxNs: number;
}

export interface ThreadStats {
  /** By `State`. They add up to the part of the thread's life that lies in the range. */
  stateNs: number[];
  /** Runs that ended in the range. */
  switchesOut: number;
  /** Runs that began in the range, on another CPU than the run before. */
  migrations: number;
  /** From waking to running, for whole waits that began in the range. */
  latency: LatencyStats | null;
}

export const wholeTrace = ({ trace }: Schedule): TimeRange => ({
  fromNs: 0,
  toNs: trace.durationNs,
});

/** A wait from a wakeup that is seen to end on a CPU. */
export function isWakeupWait({ states }: Schedule, thread: ThreadIndex, slice: Slice): boolean {
  return (
    states.value[slice] === State.Runnable &&
    !states.isLast(thread, slice) &&
    states.value[slice + 1] === State.Running
  );
}

/** Leaves the k-th smallest value at `values[k]`, with none larger before it. Hoare's selection. */
function select(values: Float64Array, count: number, k: number): number {
  for (let low = 0, high = count - 1; low < high;) {
    const pivot = values[k];
    let left = low;
    let right = high;
    while (left <= right) {
      while (values[left] < pivot) left++;
      while (values[right] > pivot) right--;
      if (left > right) break;
      const swapped = values[left];
      values[left++] = values[right];
      values[right--] = swapped;
    }
    if (right < k) low = left;
    if (k < left) high = right;
  }
  return values[k];
}

/** Nearest-rank percentiles, so each is a wait that really happened. */
function latencyStats(waits: Float64Array, count: number): LatencyStats | null {
  if (count === 0) return null;
  const rank = (percent: number) => Math.ceil((percent * count) / 100) - 1;
  const p99Ns = select(waits, count, rank(99));
  const maxNs = waits.subarray(rank(99), count).reduce((a, b) => Math.max(a, b));
  return { count, p50Ns: select(waits, rank(99) + 1, rank(50)), p99Ns, maxNs };
}

/** One thread's slices that touch a range. */
interface Stretch extends TimeRange {
  thread: ThreadIndex;
  first: Slice;
  end: Slice;
}

function timeByState(states: Lanes, stretch: Stretch, totals: Float64Array): void {
  const { thread, first, end, fromNs, toNs } = stretch;
  const { value, start } = states;
  if (first >= end) return;
  // Only the first and the last slice can reach outside the range.
  totals[value[first]] += states.overlapNs(thread, first, fromNs, toNs);
  if (end - 1 > first) totals[value[end - 1]] += states.overlapNs(thread, end - 1, fromNs, toNs);
  for (let slice = first + 1; slice < end - 1; slice++) {
    totals[value[slice]] += start[slice + 1] - start[slice];
  }
}

const firstBegunWithin = (states: Lanes, { first, end, fromNs }: Stretch) =>
  first < end && states.start[first] < fromNs ? first + 1 : first;

/** Returns how many there are. */
function collectWaits(states: Lanes, stretch: Stretch, waits: Float64Array): number {
  const { value, start } = states;
  const end = Math.min(stretch.end, states.first[stretch.thread + 1] - 1);
  let count = 0;
  for (let slice = firstBegunWithin(states, stretch); slice < end; slice++) {
    if (value[slice] === State.Runnable && value[slice + 1] === State.Running) {
      waits[count++] = start[slice + 1] - start[slice];
    }
  }
  return count;
}

function countMigrations(schedule: Schedule, stretch: Stretch): number {
  const { value, row } = schedule.states;
  const { cpu } = schedule.trace.events;
  const { thread, end } = stretch;
  const first = firstBegunWithin(schedule.states, stretch);
  let lastCpu = cpuOfRunBefore(schedule, thread, first);
  let count = 0;
  for (let slice = first; slice < end; slice++) {
    if (value[slice] !== State.Running) continue;
    const runCpu = cpu[row[slice]];
    if (lastCpu >= 0 && runCpu !== lastCpu) count++;
    lastCpu = runCpu;
  }
  return count;
}

function countSwitchesOut(schedule: Schedule, { thread, first, end, toNs }: Stretch): number {
  const { value, start } = schedule.states;
  let count = 0;
  for (let slice = first; slice < end; slice++) {
    if (
      value[slice] === State.Running &&
      endIsSeen(schedule, thread, slice) &&
      start[slice + 1] <= toNs
    )
      count++;
  }
  return count;
}

/** For every thread, by its index. */
export function threadStats(schedule: Schedule, { fromNs, toNs }: TimeRange): ThreadStats[] {
  const { states, trace, threads } = schedule;
  const isWhole = fromNs <= 0 && toNs >= trace.durationNs;
  const totals = new Float64Array(STATE_COUNT);
  let waits = new Float64Array(1024);

  return threads.all.map(({ index: thread, switchesOut, migrations }) => {
    const [first, end] = states.within(thread, fromNs, toNs);
    const stretch = { thread, first, end, fromNs, toNs };
    if (waits.length < end - first) waits = new Float64Array(2 * (end - first));
    timeByState(states, stretch, totals.fill(0));
    return {
      stateNs: Array.from(totals),
      // Over the whole trace, runs with only one end in the trace count too.
      switchesOut: isWhole ? switchesOut : countSwitchesOut(schedule, stretch),
      migrations: isWhole ? migrations : countMigrations(schedule, stretch),
      latency: latencyStats(waits, collectWaits(states, stretch, waits)),
    };
  });
}

/** The CPU of the thread's last run before `slice`, or -1. */
export function cpuOfRunBefore(schedule: Schedule, thread: ThreadIndex, slice: Slice): number {
  const { states, trace } = schedule;
  for (let earlier = slice - 1; earlier >= states.first[thread]; earlier--) {
    if (states.value[earlier] === State.Running) return trace.events.cpu[states.row[earlier]];
  }
  return -1;
}
