import { CPU_IDLE, State } from '../../base/thread-state';
import type { Lanes, Slice } from '../lanes';
import { queuesOf } from '../sched/cpu-usage';
import type { Schedule } from '../sched/schedule';

/** An idle CPU may take less than this to notice a thread. */
const LEAST_IDLE_NS = 1e6;

/** A CPU's slices between two running totals. */
const STRIDE = 32;

/** The idle time in a CPU's slices from `first` up to `end`, which is not past the last. */
function idleNs({ value, start }: Lanes, first: Slice, end: Slice): number {
  let ns = 0;
  for (let slice = first; slice < end; slice++)
    ns += +(value[slice] === CPU_IDLE) * (start[slice + 1] - start[slice]);
  return ns;
}

/** How long the CPU had idled before every STRIDE-th of its slices. */
function idleTotals(cpus: Lanes, cpu: number): Float64Array {
  const totals = new Float64Array(Math.ceil((cpus.end[cpu] - cpus.first[cpu]) / STRIDE));
  for (let mark = 1, slice = cpus.first[cpu]; mark < totals.length; mark++, slice += STRIDE)
    totals[mark] = totals[mark - 1] + idleNs(cpus, slice, slice + STRIDE);
  return totals;
}

/** Finds the waits for a CPU during which that CPU idled. */
export class IdleWaits {
  /** By CPU. */
  private readonly totals: Float64Array[] = [];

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
    const { cpus } = this.schedule;
    if (cpu >= cpus.count || cpus.isEmpty(cpu)) return undefined;
    let first = Math.max(cpus.sliceAt(cpu, fromNs), cpus.first[cpu]);
    let last = cpus.sliceAt(cpu, toNs);
    if (last < first) return undefined;
    const ns = this.idleBefore(cpu, last, toNs) - this.idleBefore(cpu, first, fromNs);
    if (ns < LEAST_IDLE_NS) return undefined;
    while (cpus.value[first] !== CPU_IDLE) first++;
    while (cpus.value[last] !== CPU_IDLE || cpus.startNs(last) >= toNs) last--;
    const firstNs = Math.max(cpus.startNs(first), fromNs);
    return { cpu, ns, firstNs, lastNs: Math.min(cpus.endNs(cpu, last), toNs) };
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

  /** How long the CPU had idled by a time in the slice. */
  private idleBefore(cpu: number, slice: Slice, ns: number): number {
    const { cpus } = this.schedule;
    const totals = (this.totals[cpu] ??= idleTotals(cpus, cpu));
    const mark = Math.floor((slice - cpus.first[cpu]) / STRIDE);
    const inSlice =
      cpus.value[slice] === CPU_IDLE ? Math.max(cpus.overlapNs(cpu, slice, -Infinity, ns), 0) : 0;
    return totals[mark] + idleNs(cpus, cpus.first[cpu] + mark * STRIDE, slice) + inSlice;
  }
}
