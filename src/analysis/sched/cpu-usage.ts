import { CPU_IDLE, State } from '../../base/thread-state';
import { WAKEUP, WAKEUP_NEW, WAKING } from '../../trace/events/sched';
import { UNKNOWN_CPU } from '../../trace/trace';
import { orderIndexAt } from '../event-search';
import type { Slice } from '../lanes';
import type { Schedule } from './schedule';
import type { TimeRange } from '../../base/tracks';
import type { ThreadIndex } from './threads';

export interface Occupant {
  /** A thread's index, CPU_IDLE or CPU_UNKNOWN. */
  thread: number;
  ns: number;
}

/** Who had the CPU in the range, longest first. */
export function occupants(
  { cpus }: Schedule,
  cpu: number,
  { fromNs, toNs }: TimeRange,
): Occupant[] {
  if (cpu >= cpus.count) return [];
  const totals = new Map<number, number>();
  const [first, end] = cpus.within(cpu, fromNs, toNs);
  for (let slice = first; slice < end; slice++) {
    const ns = cpus.overlapNs(cpu, slice, fromNs, toNs);
    if (ns > 0) totals.set(cpus.value[slice], (totals.get(cpus.value[slice]) ?? 0) + ns);
  }
  return Array.from(totals, ([thread, ns]) => ({ thread, ns })).sort((a, b) => b.ns - a.ns);
}

/** The longest unbroken time in the range that a CPU outside `except` was idle. */
export function longestIdle({ cpus }: Schedule, { fromNs, toNs }: TimeRange, except: number[]) {
  let best = { cpu: -1, ns: 0 };
  for (let cpu = 0; cpu < cpus.count; cpu++) {
    if (except.includes(cpu)) continue;
    const [first, end] = cpus.within(cpu, fromNs, toNs);
    for (let slice = first; slice < end; slice++) {
      const ns = cpus.value[slice] === CPU_IDLE ? cpus.overlapNs(cpu, slice, fromNs, toNs) : 0;
      if (ns > best.ns) best = { cpu, ns };
    }
  }
  return best;
}

/** A part of a wait that the thread spent on one CPU's run queue. */
export interface Queued extends TimeRange {
  cpu: number;
}

/** A sched_wakeup follows its sched_waking within this many events. */
const WAKEUP_WITHIN_EVENTS = 500;

/** The CPU that the wait began on, if the trace says. sched_waking fires before one is chosen. */
function firstQueue(
  { states, trace }: Schedule,
  tid: number,
  slice: Slice,
  toNs: number,
): number | undefined {
  const { cpu, type, time } = trace.events;
  if (states.value[slice] === State.Preempted) return cpu[states.row[slice]];
  const start = orderIndexAt(trace, states.startNs(slice));
  for (const row of trace.order.subarray(start, start + WAKEUP_WITHIN_EVENTS)) {
    const { kind } = trace.types[type[row]];
    if (time[row] > toNs) break;
    if (kind !== WAKEUP && kind !== WAKEUP_NEW) continue;
    const target = WAKING.targetCpu.of(trace.events, row);
    if (WAKING.tid.of(trace.events, row) === tid && target >= 0) return target;
  }
  return undefined;
}

/**
 * The run queues that a runnable thread sat on. There are none if it is known to have moved, but
 * no sched_migrate_task says when.
 */
export function queuesOf(schedule: Schedule, thread: ThreadIndex, slice: Slice): Queued[] {
  const { states, trace } = schedule;
  const { cpu, time } = trace.events;
  const { tid } = schedule.threads.all[thread];
  const fromNs = states.startNs(slice);
  const toNs = states.endNs(thread, slice);
  const moves = schedule.migrations.of(tid, fromNs, toNs);
  const ran = !states.isLast(thread, slice) && states.value[slice + 1] === State.Running;
  const gotCpu = ran ? cpu[states.row[slice + 1]] : undefined;
  // Where moves are recorded and there is none, it waited where it then ran.
  const firstCpu =
    moves.at(0)?.fromCpu ??
    (schedule.migrations.recorded ? gotCpu : undefined) ??
    firstQueue(schedule, tid, slice, toNs) ??
    gotCpu ??
    UNKNOWN_CPU;
  if (moves.length === 0 && ran && firstCpu !== gotCpu) return [];
  const starts = [
    { cpu: firstCpu, fromNs },
    ...moves.map(({ row, toCpu }) => ({ cpu: toCpu, fromNs: time[row] })),
  ];
  return starts
    .map((start, index) => ({ ...start, toNs: starts[index + 1]?.fromNs ?? toNs }))
    .filter((queued) => queued.cpu >= 0 && queued.cpu < trace.cpuCount);
}
