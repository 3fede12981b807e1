// Scenarios of the stepped models, made from the open trace. Call these in the trace's own worker.
import type { Slice } from '../../analysis/lanes';
import type { Schedule } from '../../analysis/sched/schedule';
import { describeWaker, wakerOf } from '../../analysis/sched/wakers';
import { State } from '../../base/thread-state';
import { formatTimestamp } from '../../base/units';
import { raceOfObservedSleep } from '../../models/races/observed-sleep';
import { recordedRing } from '../../models/ring/recorded-ring';
import { MAX_NAME, type ObservedSleep } from '../../scenario/race';
import { WAKING } from '../../trace/events/sched';
import { currentAnalysis } from '../open-analysis';

interface ThreadSlice {
  thread: number;
  slice: Slice;
}

const clipped = (name: string) => name.slice(0, MAX_NAME);

function longestMisreported({ states }: Schedule): ThreadSlice | undefined {
  let longest: (ThreadSlice & { ns: number }) | undefined;
  for (let thread = 0; thread < states.count; thread++) {
    for (let slice = states.first[thread]; slice < states.end[thread]; slice++) {
      if (states.value[slice] !== State.Misreported) continue;
      const ns = states.endNs(thread, slice) - states.startNs(slice);
      if (ns > (longest?.ns ?? -1)) longest = { thread, slice, ns };
    }
  }
  return longest;
}

function observe(schedule: Schedule, { thread, slice }: ThreadSlice): Omit<ObservedSleep, 'trace'> {
  const { states, threads, trace } = schedule;
  const timeOf = (ns: number) => formatTimestamp(trace.baseNs, ns);
  const knownCpu = (cpu: number) => (cpu < trace.cpuCount ? cpu : undefined);
  const waker = wakerOf(schedule, thread, slice);
  // A sched_wakeup may be emitted on the sleeper's CPU, so only a sched_waking shows the waker.
  const waking = waker && trace.types[trace.events.type[waker.row]].kind === WAKING;
  return {
    kernel: trace.facts.kernel && clipped(trace.facts.kernel),
    sleeper: clipped(threads.labelOf(threads.all[thread])),
    sleeperCpu: knownCpu(trace.events.cpu[states.row[slice]]),
    ...(waking && {
      waker: waker.source === 'unknown' ? undefined : clipped(describeWaker(schedule, waker)),
      wakerCpu: knownCpu(waker.cpu),
      wakingAt: timeOf(waker.ns),
    }),
    switchAt: timeOf(states.startNs(slice)),
    wakeupAt: timeOf(states.endNs(thread, slice)),
  };
}

/**
 * The wakeup race as it hit the thread's misreported sleep at `ns`, or else the trace's longest.
 * Undefined where there is no such sleep.
 */
export function raceOfSleep(traceName: string, at?: { thread: number; ns: number }) {
  const { schedule } = currentAnalysis();
  const sleep = at
    ? { thread: at.thread, slice: schedule.states.sliceAt(at.thread, at.ns) }
    : longestMisreported(schedule);
  if (!sleep || schedule.states.value[sleep.slice] !== State.Misreported) return undefined;
  return raceOfObservedSleep({ trace: clipped(traceName), ...observe(schedule, sleep) });
}

/** The sampling ring as the recording had it. Undefined unless it is a perf.data of s390. */
export function ring(traceName: string) {
  const { s390Sampling } = currentAnalysis().schedule.trace.facts;
  return s390Sampling && recordedRing(clipped(traceName), s390Sampling);
}
