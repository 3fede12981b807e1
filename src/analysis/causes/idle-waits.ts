import { bisectLeft, bisectRight } from 'd3';
import { CPU_IDLE, State } from '../../base/thread-state';
import { inBlocks } from '../../trace/hot-loops';
import type { Slice } from '../lanes';
import { queuesOf } from '../sched/cpu-usage';
import type { Schedule } from '../sched/schedule';

/** An idle CPU may take less than this to notice a thread. */
const LEAST_IDLE_NS = 1e6;

/** When a CPU was idle, and for how long before each of those times. */
function idleTimes({ cpus }: Schedule, cpu: number) {
  const most = cpus.end[cpu] - cpus.first[cpu];
  const [starts, ends, before] = [most, most, most + 1].map((length) => new Float64Array(length));
  let count = 0;
  inBlocks(most, (start, end) => {
    for (let slice = cpus.first[cpu] + start; slice < cpus.first[cpu] + end; slice++) {
      if (cpus.value[slice] !== CPU_IDLE) continue;
      starts[count] = cpus.startNs(slice);
      ends[count] = cpus.endNs(cpu, slice);
      before[count + 1] = before[count] + ends[count] - starts[count];
      count++;
    }
  });
  return { starts: starts.subarray(0, count), ends: ends.subarray(0, count), before };
}

/** Finds the waits for a CPU during which that CPU idled. */
export class IdleWaits {
  /** By CPU. */
  private readonly times: ReturnType<typeof idleTimes>[] = [];

  constructor(private readonly schedule: Schedule) {}

  /** The thread's slices in the state that are long enough. */
  slicesOf(thread: number, state: State): Slice[] {
    const { states } = this.schedule;
    const { value, start } = states;
    const last = states.end[thread] - 1;
    const slices: Slice[] = [];
    for (let slice = states.first[thread]; slice < last; slice++) {
      // One branch for both, since one on the state alone would often mispredict.
      const isLong =
        +(value[slice] === state) & +(start[slice + 1] - start[slice] >= LEAST_IDLE_NS);
      if (isLong) slices.push(slice);
    }
    return !states.isEmpty(thread) && value[last] === state ? [...slices, last] : slices;
  }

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
