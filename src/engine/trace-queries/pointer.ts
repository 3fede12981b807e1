import type { Lanes } from '../../analysis/lanes';
import { interruptName } from '../../analysis/interrupts/interrupt-lanes';
import { markerText } from '../../analysis/spans/markers';
import { describeWaker, wakerOf } from '../../analysis/sched/wakers';
import { GAP_CAUSES } from '../../base/coverage';
import { CPU_IDLE, State } from '../../base/thread-state';
import { formatDuration } from '../../base/units';
import { currentAnalysis } from '../open-analysis';
import type { TrackKey } from './tracks';

/** What lies under the pointer. */
export interface Point {
  /** Undefined on a CPU that is idle, or whose task is unknown. */
  thread?: number;
  state: State;
  durationNs: number;
  notes: string[];
}

function spanAt(lanes: Lanes | undefined, lane: number, ns: number) {
  const slice = lanes?.sliceAt(lane, ns) ?? -1;
  if (!lanes || slice < 0) return undefined;
  const fromNs = lanes.startNs(slice);
  return {
    slice,
    value: lanes.value[slice],
    fromNs,
    durationNs: lanes.endNs(lane, slice) - fromNs,
  };
}

/** The lock wait and the markers that a thread has at a time. A mark counts within `slackNs`. */
export function annotationsAt(thread: number, ns: number, slackNs: number): string[] {
  const { schedule, markers, locks } = currentAnalysis();
  const { trace } = schedule;
  const notes: string[] = [];
  const wait = spanAt(locks.lanes, thread, ns);
  if (wait && wait.value >= 0) notes.push(`Waits for ${locks.describeWait(wait.value)}`);
  const span = spanAt(markers?.spans, thread, ns);
  if (span && span.value >= 0) {
    const endRow = markers?.endRows.get(span.value);
    const { time } = trace.events;
    const length =
      endRow === undefined ? 'not ended' : formatDuration(time[endRow] - time[span.value]);
    notes.push(`In span ${markerText(trace, span.value)} (${length})`);
  }
  const mark = spanAt(markers?.marks, thread, ns + slackNs);
  if (mark && mark.fromNs >= ns - slackNs) notes.push(`Mark: ${markerText(trace, mark.value)}`);
  return notes;
}

function pointOnThread(thread: number, ns: number, slackNs: number): Point | undefined {
  const { schedule } = currentAnalysis();
  const found = spanAt(schedule.states, thread, ns);
  if (!found) return undefined;
  const state = found.value as State;
  const cpu = schedule.trace.events.cpu[schedule.states.row[found.slice]];
  const waker = state === State.Running ? undefined : wakerOf(schedule, thread, found.slice);
  const notes = [
    ...(state === State.Running && cpu < schedule.trace.cpuCount ? [`On CPU ${cpu}`] : []),
    ...(waker ? [`Woken by ${describeWaker(schedule, waker)}`] : []),
    ...annotationsAt(thread, ns, slackNs),
  ];
  return { thread, state, durationNs: found.durationNs, notes };
}

function pointOnCpu(cpu: number, ns: number): Point | undefined {
  const { schedule, interrupts } = currentAnalysis();
  const gap = schedule.coverage.gapOn(cpu, ns, ns + 1);
  if (gap)
    return {
      state: State.Unknown,
      durationNs: gap.toNs - gap.fromNs,
      notes: [`Not recorded: ${GAP_CAUSES[gap.cause]}`],
    };
  const found = spanAt(schedule.cpus, cpu, ns);
  if (!found) return undefined;
  const interrupt = spanAt(interrupts, cpu, ns);
  const { value, durationNs } = found;
  const notes =
    interrupt && interrupt.value >= 0
      ? [
          `In ${interruptName(schedule.trace, interrupt.value)} for ${formatDuration(interrupt.durationNs)}`,
        ]
      : [];
  if (value >= 0) return { thread: value, state: State.Running, durationNs, notes };
  return { state: value === CPU_IDLE ? State.Idle : State.Unknown, durationNs, notes };
}

export function pointAt(track: TrackKey, ns: number, slackNs: number): Point | undefined {
  if (ns < 0 || ns > currentAnalysis().schedule.trace.durationNs) return undefined;
  return (track[0] === 't' ? pointOnThread : pointOnCpu)(Number(track.slice(1)), ns, slackNs);
}

/** The nearest slice with a length that comes before or after the one at `ns`. */
export function neighbourOf(thread: number, ns: number, direction: -1 | 1) {
  const { states } = currentAnalysis().schedule;
  const first = states.first[thread];
  const start = Math.max(states.sliceAt(thread, ns), first - 1) + direction;
  for (let slice = start; slice >= first && slice < states.end[thread]; slice += direction) {
    const [fromNs, toNs] = [states.startNs(slice), states.endNs(thread, slice)];
    if (toNs > fromNs) return { thread, fromNs, toNs };
  }
  return undefined;
}
