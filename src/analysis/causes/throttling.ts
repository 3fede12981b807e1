/** The kernel has no tracepoint for throttling. Its sign is a CPU that idles while a thread on it could run. */
import { bisector, group, max, rollup } from 'd3';
import { State } from '../../base/thread-state';
import type { TimeRange } from '../../base/tracks';
import type { Groundwork } from '../feature';
import type { Slice } from '../lanes';
import { priorityIn } from '../sched/priority';
import { IdleWaits } from './idle-waits';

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

/** The threads of one group are let go within this time of each other. */
const SAME_REFILL_NS = 5e6;
/** A thread that is throttled at other times needs no witness if its CPU idles for this long. */
const TELLING_IDLE_NS = 20e6;

export function quotaOf({ threads }: Groundwork, thread: number): string {
  const { cgroup } = threads[thread];
  return cgroup && cgroup !== '/' ? `the quota of cgroup ${cgroup}` : "a cgroup's quota";
}

type Candidate = NonNullable<ReturnType<IdleWaits['of']>> & { thread: number; slice: Slice };

function limitAt(groundwork: Groundwork, thread: number, slice: Slice): string {
  const { trace, states } = groundwork.schedule;
  const priority = priorityIn(trace, states.row[slice], groundwork.threads[thread].tid) ?? NaN;
  if (priority === -1) return 'its deadline budget';
  return priority >= 0 && priority < 100 ? 'the real-time limit' : quotaOf(groundwork, thread);
}

export function throttlesByIdleCpus(groundwork: Groundwork): Throttle[] {
  const { schedule, threads } = groundwork;
  const { states } = schedule;
  const waits = new IdleWaits(schedule);
  const candidatesOf = (thread: number, state: State) =>
    waits.slicesOf(thread, state).flatMap((slice): Candidate[] => {
      const idle = waits.of(thread, slice);
      return idle ? [{ ...idle, thread, slice }] : [];
    });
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
