import { CPU_IDLE, State, STATE_COUNT } from '../base/thread-state';
import { formatDuration, formatPercent, formatTimestamp, plural } from '../base/units';
import { longestIdle, occupants, queuesOf } from './cpu-usage';
import type { Finding } from './finding';
import type { Slice } from './lanes';
import type { Schedule } from './schedule';
import { endIsSeen } from './slice-ends';
import { NO_SLICE } from './state-scan';
import type { Survey, TimeRange } from './thread-stats';
import type { ThreadIndex } from './threads';
import { describeWaker, wakerOf } from './wakers';
import { kernelHasRace } from './wakeup-race';

const FINDINGS_PER_KIND = 3;
const IDLE_CANDIDATES = 10;
const NOTABLE_NS = { wakeup: 100e3, preemption: 10e6, idleCpu: 1e6, uninterruptible: 10e6 };

interface Wait extends TimeRange {
  thread: ThreadIndex;
  slice: Slice;
  weightNs: number;
}

/** Every thread's longest slice in the state, longest first. */
function longestWaits({ states }: Schedule, { longest }: Survey, state: State): Wait[] {
  const waits: Wait[] = [];
  for (let thread = 0; thread < states.count; thread++) {
    const slice = longest[STATE_COUNT * thread + state];
    if (slice === NO_SLICE) continue;
    const fromNs = states.startNs(slice);
    const toNs = states.endNs(thread, slice);
    waits.push({ thread, slice, fromNs, toNs, weightNs: toNs - fromNs });
  }
  return waits.sort((a, b) => b.weightNs - a.weightNs);
}

const worst = (waits: Wait[], floorNs: number, count = FINDINGS_PER_KIND) =>
  waits.slice(0, count).filter(({ weightNs }) => weightNs >= floorNs);

function phrases(schedule: Schedule, { thread, slice, fromNs, weightNs }: Wait) {
  const { threads, trace } = schedule;
  const isOpen = !endIsSeen(schedule, thread, slice);
  return {
    who: threads.labelOf(threads.all[thread]),
    howLong: `${isOpen ? 'at least ' : ''}${formatDuration(weightNs)}`,
    when: `at ${formatTimestamp(trace.baseNs, fromNs, 3)} s`,
  };
}

/** Completes a sentence with who had the CPU that the thread was waiting for. */
function meanwhile(schedule: Schedule, wait: Wait): string {
  const [top] = queuesOf(schedule, wait.thread, wait.slice)
    .flatMap((queued) =>
      occupants(schedule, queued.cpu, queued).map((held) => ({ ...held, cpu: queued.cpu })),
    )
    .sort((a, b) => b.ns - a.ns);
  if (!top || top.thread < CPU_IDLE) return '';
  const share =
    top.ns === wait.weightNs ? 'all' : formatPercent(Math.min(top.ns / wait.weightNs, 0.99), 0);
  const { threads } = schedule;
  const doing =
    top.thread === CPU_IDLE ? 'was idle' : `ran ${threads.labelOf(threads.all[top.thread])}`;
  return `; CPU ${top.cpu} ${doing} for ${share} of that time`;
}

function finding(
  kind: string,
  severity: Finding['severity'],
  wait: Wait,
  message: string,
): Finding {
  const { thread, fromNs, toNs, weightNs } = wait;
  return { kind, message, severity, weightNs, thread, fromNs, toNs };
}

function wakeupLatency(schedule: Schedule, wait: Wait): Finding {
  const { who, howLong, when } = phrases(schedule, wait);
  const message = `${who} waited ${howLong} for a CPU after its wakeup ${when}${meanwhile(schedule, wait)}.`;
  return finding('wakeup-latency', 'delay', wait, message);
}

function preemption(schedule: Schedule, wait: Wait): Finding {
  const { who, howLong, when } = phrases(schedule, wait);
  const message = `${who} was preempted for ${howLong} ${when}${meanwhile(schedule, wait)}.`;
  return finding('preemption', 'delay', wait, message);
}

function uninterruptible(schedule: Schedule, wait: Wait): Finding {
  const { who, howLong, when } = phrases(schedule, wait);
  const waker = wakerOf(schedule, wait.thread, wait.slice);
  const unwoken = endIsSeen(schedule, wait.thread, wait.slice)
    ? ', which includes any wait for a CPU, since its wakeup was not recorded'
    : '';
  const ending = waker ? `, until it was woken by ${describeWaker(schedule, waker)}` : unwoken;
  const message = `${who} slept uninterruptibly for ${howLong} ${when}${ending}.`;
  return finding('uninterruptible-sleep', 'delay', wait, message);
}

function idleCpu(schedule: Schedule, waits: Wait[]): Finding[] {
  const [best] = waits
    .map((wait) => {
      const own = queuesOf(schedule, wait.thread, wait.slice).map(({ cpu }) => cpu);
      return { wait, idle: longestIdle(schedule, wait, own) };
    })
    .sort((a, b) => b.idle.ns - a.idle.ns);
  if (!best || best.idle.ns < NOTABLE_NS.idleCpu) return [];
  const { who, howLong, when } = phrases(schedule, best.wait);
  const message = `${who} was runnable for ${howLong} ${when} while CPU ${best.idle.cpu} sat idle for ${formatDuration(best.idle.ns)}; the trace does not show whether its affinity allowed that CPU.`;
  return [finding('idle-cpu', 'note', best.wait, message)];
}

function misreported(schedule: Schedule, [longest]: Wait[]): Finding[] {
  if (!longest) return [];
  const { kernel } = schedule.trace.facts;
  const cause = kernelHasRace(kernel)
    ? `very likely by the sched_switch race of Linux 5.8 to 5.17 (this is ${kernel})`
    : 'if this is Linux 5.8 to 5.17, which the file does not say, by its sched_switch race';
  const count = plural(
    schedule.misreportedSleeps,
    'sleep in this trace was',
    'sleeps in this trace were',
  );
  const message = `${count} recorded as R, ${cause}; they are kept out of runnable time.`;
  return [finding('misreported-sleep', 'fault', longest, message)];
}

export function scheduleFindings(schedule: Schedule, survey: Survey): Finding[] {
  const of = (state: State) => longestWaits(schedule, survey, state);
  const woken = of(State.Runnable);
  const preempted = of(State.Preempted);
  const runnable = [woken, preempted].flatMap((waits) =>
    worst(waits, NOTABLE_NS.idleCpu, IDLE_CANDIDATES),
  );
  return [
    ...misreported(schedule, of(State.Misreported)),
    ...worst(woken, NOTABLE_NS.wakeup).map((wait) => wakeupLatency(schedule, wait)),
    ...worst(preempted, NOTABLE_NS.preemption, 2).map((wait) => preemption(schedule, wait)),
    ...worst(of(State.Uninterruptible), NOTABLE_NS.uninterruptible).map((wait) =>
      uninterruptible(schedule, wait),
    ),
    ...idleCpu(schedule, runnable),
  ];
}
