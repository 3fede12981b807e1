/** The kernel has no tracepoint for throttling. Its sign is a CPU that idles while a thread on it could run. */
import { bisectLeft, bisector, bisectRight, group, max, rollup } from 'd3';
import { CPU_IDLE, State } from '../../base/thread-state';
import type { TimeRange } from '../../base/tracks';
import { SWITCH, WAKING } from '../../trace/events/sched';
import type { Groundwork } from '../feature';
import type { Slice } from '../lanes';
import { kindAt } from '../recorded-events';
import { queuesOf } from '../sched/cpu-usage';
import type { Schedule } from '../sched/schedule';
import { isWake } from '../sched/wake-events';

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
/** A thread that is throttled at other times needs no witness if its CPU idles for this long. */
const TELLING_IDLE_NS = 20e6;
const LTTNG_PRIORITY_OFFSET = 100;

export function quotaOf({ threads }: Groundwork, thread: number): string {
  const { cgroup } = threads[thread];
  return cgroup && cgroup !== '/' ? `the quota of cgroup ${cgroup}` : "a cgroup's quota";
}

/** When a CPU was idle, and for how long before each of those times. */
function idleTimes({ cpus }: Schedule, cpu: number) {
  const most = cpus.end[cpu] - cpus.first[cpu];
  const [starts, ends, before] = [most, most, most + 1].map((length) => new Float64Array(length));
  let count = 0;
  for (let slice = cpus.first[cpu]; slice < cpus.end[cpu]; slice++) {
    if (cpus.value[slice] !== CPU_IDLE) continue;
    starts[count] = cpus.startNs(slice);
    ends[count] = cpus.endNs(cpu, slice);
    before[count + 1] = before[count] + ends[count] - starts[count];
    count++;
  }
  return { starts: starts.subarray(0, count), ends: ends.subarray(0, count), before };
}

class IdleWaits {
  /** By CPU. */
  private readonly times: ReturnType<typeof idleTimes>[] = [];

  constructor(private readonly schedule: Schedule) {}

  /** How long the CPU idled in the range, and from when to when. */
  within(cpu: number, fromNs: number, toNs: number) {
    if (cpu >= this.schedule.cpus.count) return undefined;
    const { starts, ends, before } = (this.times[cpu] ??= idleTimes(this.schedule, cpu));
    const [first, end] = [bisectRight(ends, fromNs), bisectLeft(starts, toNs)];
    if (first >= end) return undefined;
    const [firstNs, lastNs] = [Math.max(starts[first], fromNs), Math.min(ends[end - 1], toNs)];
    const ns = before[end] - before[first] - (firstNs - starts[first]) - (ends[end - 1] - lastNs);
    return ns < LEAST_IDLE_NS ? undefined : { cpu, ns, firstNs, lastNs };
  }

  /**
   * The same for the queue that the thread waited on first. Where moves are not recorded, it may have
   * waited elsewhere and come back: that is ruled out only if the CPU went idle as the thread left it.
   */
  of(thread: number, slice: Slice) {
    const { states, trace, migrations } = this.schedule;
    const [fromNs, toNs] = [states.startNs(slice), states.endNs(thread, slice)];
    const isPreempted = states.value[slice] === State.Preempted;
    const own = isPreempted
      ? this.within(trace.events.cpu[states.row[slice]], fromNs, toNs)
      : undefined;
    if (isPreempted && !own) return undefined;
    const [queued] = queuesOf(this.schedule, thread, slice);
    if (queued && own?.firstNs === fromNs && !migrations.recorded) return { ...own, isSure: true };
    const idle = queued && this.within(queued.cpu, queued.fromNs, queued.toNs);
    const isLikely = idle && (migrations.recorded || 2 * idle.ns >= toNs - fromNs);
    return isLikely ? { ...idle, isSure: migrations.recorded && isPreempted } : undefined;
  }
}

type Candidate = NonNullable<ReturnType<IdleWaits['of']>> & { thread: number; slice: Slice };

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
  const field =
    kindAt(trace, row) === SWITCH ? SWITCH.prevPrio : isWake(trace, row) ? WAKING.prio : undefined;
  const raw = field?.of(trace.events, row) ?? NaN;
  const priority = raw + (trace.facts.lttng ? LTTNG_PRIORITY_OFFSET : 0);
  if (priority === -1) return 'its deadline budget';
  return priority >= 0 && priority < 100 ? 'the real-time limit' : quotaOf(groundwork, thread);
}

export function throttlesByIdleCpus(groundwork: Groundwork): Throttle[] {
  const { schedule, threads } = groundwork;
  const { states } = schedule;
  const waits = new IdleWaits(schedule);
  const candidatesOf = (thread: number, state: State) => {
    const found: Candidate[] = [];
    eachLongWait(schedule, thread, state, (slice) => {
      const idle = waits.of(thread, slice);
      if (idle) found.push({ ...idle, thread, slice });
    });
    return found;
  };
  const familyOf = (thread: number) => threads[thread].cgroup ?? threads[thread].pid ?? -1 - thread;
  const preempted = threads.flatMap(({ index }) => candidatesOf(index, State.Preempted));
  const sure = preempted.filter(({ isSure }) => isSure).sort((a, b) => a.lastNs - b.lastNs);
  const refills = group(sure, ({ thread }) => familyOf(thread));
  const sureThreads = new Set(sure.map(({ thread }) => thread));
  const byEnd = bisector(({ lastNs }: Candidate) => lastNs);
  const isLetGoWithFamily = ({ thread, lastNs }: Candidate) => {
    const known = refills.get(familyOf(thread)) ?? [];
    return (
      (known.at(byEnd.left(known, lastNs - SAME_REFILL_NS))?.lastNs ?? Infinity) <=
      lastNs + SAME_REFILL_NS
    );
  };
  // A guest's CPU can also be slow to notice a wakeup, so a woken thread needs a witness.
  const woken = threads.flatMap(({ index }) =>
    refills.has(familyOf(index)) ? candidatesOf(index, State.Runnable) : [],
  );
  const isTelling = ({ thread, ns }: Candidate) => sureThreads.has(thread) && ns >= TELLING_IDLE_NS;
  const kept = preempted.filter((each) => sureThreads.has(each.thread) || isLetGoWithFamily(each));
  // Of threads that wait through the same idle time, the last to run spent the quota. Until then the others only waited.
  const keyOf = ({ cpu, firstNs }: Candidate) => `${cpu} ${firstNs}`;
  const spentAt = rollup(kept, (same) => max(same, ({ slice }) => states.startNs(slice))!, keyOf);
  return [...kept, ...woken.filter((each) => isLetGoWithFamily(each) || isTelling(each))].map(
    (candidate) => {
      const { thread, slice, cpu, lastNs: toNs } = candidate;
      const fromNs = Math.max(states.startNs(slice), spentAt.get(keyOf(candidate)) ?? 0);
      return {
        thread,
        slice,
        cpu,
        fromNs,
        toNs,
        limit: limitAt(groundwork, thread, slice),
        isProbed: false,
      };
    },
  );
}
