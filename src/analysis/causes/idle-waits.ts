import { bisectLeft } from 'd3';
import { CPU_IDLE, State } from '../../base/thread-state';
import type { Lanes, Slice } from '../lanes';
import { queuesOf } from '../sched/cpu-usage';
import type { Schedule } from '../sched/schedule';

/** An idle CPU may take less than this to notice a thread. */
const LEAST_IDLE_NS = 1e6;

/** A CPU's idle periods. */
interface Idling {
  startNs: Float64Array;
  /** The idle time before each, and then all of it. */
  beforeNs: Float64Array;
}

function idlingOf(cpus: Lanes, cpu: number): Idling {
  const [first, end] = [cpus.first[cpu], cpus.end[cpu]];
  const startNs = new Float64Array(end - first);
  const beforeNs = new Float64Array(end - first + 1);
  let count = 0;
  for (let slice = first; slice < end; slice++) {
    if (cpus.value[slice] !== CPU_IDLE) continue;
    startNs[count] = cpus.startNs(slice);
    beforeNs[count + 1] = beforeNs[count] + (cpus.endNs(cpu, slice) - startNs[count]);
    count++;
  }
  return { startNs: startNs.subarray(0, count), beforeNs };
}

const endOf = ({ startNs, beforeNs }: Idling, period: number) =>
  startNs[period] + (beforeNs[period + 1] - beforeNs[period]);

/** Finds the waits for a CPU during which that CPU idled. */
export class IdleWaits {
  /** By CPU. */
  private readonly idlings: Idling[] = [];

  constructor(private readonly schedule: Schedule) {}

  /** The thread's slices in the state that are long enough. */
  slicesOf(thread: number, state: State): Slice[] {
    const { states } = this.schedule;
    const { value } = states;
    const last = states.end[thread] - 1;
    const slices: Slice[] = [];
    for (let slice = states.first[thread]; slice < last; slice++) {
      if (
        value[slice] === state &&
        states.startNs(slice + 1) - states.startNs(slice) >= LEAST_IDLE_NS
      )
        slices.push(slice);
    }
    return !states.isEmpty(thread) && value[last] === state ? [...slices, last] : slices;
  }

  /** How long the CPU idled in the range, and from when to when. */
  within(cpu: number, fromNs: number, toNs: number) {
    const { cpus } = this.schedule;
    if (cpu >= cpus.count) return undefined;
    const idling = (this.idlings[cpu] ??= idlingOf(cpus, cpu));
    const { startNs, beforeNs } = idling;
    let first = bisectLeft(startNs, fromNs);
    const end = bisectLeft(startNs, toNs);
    if (first > 0 && endOf(idling, first - 1) > fromNs) first--;
    if (first >= end) return undefined;
    const firstNs = Math.max(startNs[first], fromNs);
    const lastNs = Math.min(endOf(idling, end - 1), toNs);
    const ns =
      beforeNs[end - 1] -
      beforeNs[first] -
      (firstNs - startNs[first]) +
      (lastNs - startNs[end - 1]);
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
