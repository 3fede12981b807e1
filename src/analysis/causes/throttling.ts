/** The kernel has no tracepoint for throttling. Its sign is a CPU that idles while a thread on it could run. */
import { bisector } from 'd3';
import { CPU_IDLE, State } from '../../base/thread-state';
import type { TimeRange } from '../../base/tracks';
import { SWITCH } from '../../trace/events/sched';
import type { Groundwork } from '../feature';
import type { Slice } from '../lanes';
import { kindAt } from '../recorded-events';
import { queuesOf } from '../sched/cpu-usage';
import type { Schedule } from '../sched/schedule';

/** A part of a wait for a CPU. */
export interface Throttle extends TimeRange {
  thread: number;
  slice: Slice;
  cpu: number;
  /** What was spent: "the quota of cgroup /a", "the real-time limit". */
  limit: string;
  /** The probes saw it. Otherwise the idle CPU is the evidence. */
  isProbed: boolean;
}

/** An idle CPU may take less than this to notice a thread. */
const LEAST_IDLE_NS = 1e6;
/** The threads of one group are let go within this time of each other. */
const SAME_REFILL_NS = 5e6;
const LTTNG_PRIORITY_OFFSET = 100;

export function quotaOf({ threads }: Groundwork, thread: number): string {
  const { cgroup } = threads[thread];
  return cgroup && cgroup !== '/' ? `the quota of cgroup ${cgroup}` : "a cgroup's quota";
}

/** For each CPU: when it was idle, and for how long before each of those times. */
function idleTimes({ cpus }: Schedule) {
  return Array.from({ length: cpus.count }, (_, cpu) => {
    const times = { starts: [] as number[], ends: [] as number[], before: [0] };
    for (let slice = cpus.first[cpu]; slice < cpus.end[cpu]; slice++) {
      if (cpus.value[slice] !== CPU_IDLE) continue;
      const [fromNs, toNs] = [cpus.startNs(slice), cpus.endNs(cpu, slice)];
      times.before.push(times.before[times.starts.push(fromNs) - 1] + toNs - fromNs);
      times.ends.push(toNs);
    }
    return times;
  });
}

const { left, right } = bisector((ns: number) => ns);

class IdleWaits {
  private readonly times: ReturnType<typeof idleTimes>;

  constructor(private readonly schedule: Schedule) {
    this.times = idleTimes(schedule);
  }

  /** How long the CPU idled in the range, and from when to when. */
  within(cpu: number, fromNs: number, toNs: number) {
    if (cpu >= this.times.length) return undefined;
    const { starts, ends, before } = this.times[cpu];
    const [first, end] = [right(ends, fromNs), left(starts, toNs)];
    if (first >= end) return undefined;
    const [firstNs, lastNs] = [Math.max(starts[first], fromNs), Math.min(ends[end - 1], toNs)];
    const ns = before[end] - before[first] - (firstNs - starts[first]) - (ends[end - 1] - lastNs);
    return ns < LEAST_IDLE_NS ? undefined : { cpu, ns, firstNs, lastNs };
  }

  /** The same for the queue that the thread waited on first. */
  of(thread: number, slice: Slice) {
    const { states, trace } = this.schedule;
    const [fromNs, toNs] = [states.startNs(slice), states.endNs(thread, slice)];
    const leftCpu = trace.events.cpu[states.row[slice]];
    const isPreempted = states.value[slice] === State.Preempted;
    if (isPreempted && !this.within(leftCpu, fromNs, toNs)) return undefined;
    const [queued] = queuesOf(this.schedule, thread, slice);
    if (queued) return this.within(queued.cpu, queued.fromNs, queued.toNs);
    // It moved at a time that is not known, so both CPUs must have idled for most of the wait.
    const [own, next] = [leftCpu, trace.events.cpu[states.row[slice + 1]]].map((cpu) =>
      this.within(cpu, fromNs, toNs),
    );
    return isPreempted && own && next && own.ns + next.ns - (toNs - fromNs) >= LEAST_IDLE_NS
      ? own
      : undefined;
  }
}

function eachLongWait(
  { states }: Schedule,
  thread: number,
  state: State,
  take: (slice: Slice) => void,
): void {
  const { value, start } = states;
  const last = states.end[thread] - 1;
  for (let slice = states.first[thread]; slice <= last; slice++)
    if (
      value[slice] === state &&
      (slice === last || start[slice + 1] - start[slice] >= LEAST_IDLE_NS)
    )
      take(slice);
}

function limitAt(groundwork: Groundwork, thread: number, slice: Slice): string {
  const { trace, states } = groundwork.schedule;
  const row = states.row[slice];
  const raw = kindAt(trace, row) === SWITCH ? SWITCH.prevPrio.of(trace.events, row) : NaN;
  const priority = raw + (trace.facts.lttng ? LTTNG_PRIORITY_OFFSET : 0);
  if (priority === -1) return 'its deadline budget';
  return priority >= 0 && priority < 100 ? 'the real-time limit' : quotaOf(groundwork, thread);
}

export function throttlesByIdleCpus(groundwork: Groundwork): Throttle[] {
  const { schedule } = groundwork;
  const { states } = schedule;
  const waits = new IdleWaits(schedule);
  const found: Throttle[] = [];
  // Of threads that wait through the same idle time, the last to run spent the quota. Until then the others only waited.
  const spentAt = new Map<string, number>();
  const keys: string[] = [];
  for (let thread = 0; thread < states.count; thread++)
    eachLongWait(schedule, thread, State.Preempted, (slice) => {
      const idle = waits.of(thread, slice);
      if (!idle) return;
      const key = `${idle.cpu} ${idle.firstNs}`;
      spentAt.set(key, Math.max(spentAt.get(key) ?? 0, states.startNs(slice)));
      keys.push(key);
      found.push({
        thread,
        slice,
        cpu: idle.cpu,
        fromNs: 0,
        toNs: idle.lastNs,
        limit: limitAt(groundwork, thread, slice),
        isProbed: false,
      });
    });
  found.forEach((throttle, at) => (throttle.fromNs = spentAt.get(keys[at])!));
  return found.length === 0 ? found : [...found, ...wokenWhileThrottled(groundwork, waits, found)];
}

/**
 * A guest's CPU can also be slow to notice a wakeup. So a woken thread counts only if it is let go
 * together with one of its cgroup, or else of its process, that was seen to be throttled.
 */
function wokenWhileThrottled(
  groundwork: Groundwork,
  waits: IdleWaits,
  sure: Throttle[],
): Throttle[] {
  const { schedule, threads } = groundwork;
  const familyOf = (thread: number) => threads[thread].cgroup ?? threads[thread].pid ?? -1 - thread;
  const refills = new Map<string | number, Throttle[]>();
  for (const throttle of sure.toSorted((a, b) => a.toNs - b.toNs))
    if (!refills.get(familyOf(throttle.thread))?.push(throttle))
      refills.set(familyOf(throttle.thread), [throttle]);
  const byEnd = bisector(({ toNs }: Throttle) => toNs);
  const found: Throttle[] = [];
  for (const { index: thread } of threads) {
    const known = refills.get(familyOf(thread));
    if (!known) continue;
    eachLongWait(schedule, thread, State.Runnable, (slice) => {
      const idle = waits.of(thread, slice);
      const sibling = idle && known.at(byEnd.left(known, idle.lastNs - SAME_REFILL_NS));
      if (
        !idle ||
        !sibling ||
        sibling.toNs > idle.lastNs + SAME_REFILL_NS ||
        !sibling.limit.includes('quota')
      )
        return;
      found.push({
        ...sibling,
        thread,
        slice,
        cpu: idle.cpu,
        fromNs: schedule.states.startNs(slice),
        toNs: idle.lastNs,
      });
    });
  }
  return found;
}
