import { Context } from '../base/event-context';
import { isAsleep, State } from '../base/thread-state';
import { Role, WAKE } from '../trace/known-events';
import type { Row } from '../trace/trace';
import type { Slice } from './lanes';
import type { Schedule } from './schedule';
import type { Thread, ThreadIndex } from './threads';

export interface Waker {
  row: Row;
  ns: number;
  cpu: number;
  /**
   * - `thread`: `onCpu` did it.
   * - `unsure`: `onCpu` did it, or an interrupt that the file does not show.
   * - `hardirq`, `softirq`, `interrupt` (of unknown kind): `onCpu` was only interrupted.
   * - `unknown`: the event does not show who did it.
   */
  source: 'thread' | 'unsure' | 'hardirq' | 'softirq' | 'interrupt' | 'unknown';
  /** Undefined when the CPU was idle, or its task is not known. */
  onCpu: Thread | undefined;
  /** The wakeup is a new thread's first. */
  isBirth: boolean;
}

function sourceOf({ trace }: Schedule, row: Row): Waker['source'] {
  const { context, tid, cpu, type, args, argStart } = trace.events;
  const { role } = trace.types[type[row]];
  const inInterrupt = context[row] >= Context.SoftIrq;
  if (role === Role.Wakeup && (context[row] === Context.HardIrq || tid[row] === 0)) {
    // A wakeup queued from another CPU is finished here, in an IPI or in the idle loop.
    if (args[argStart[row] + WAKE.at.targetCpu] === cpu[row]) return 'unknown';
  }
  if (inInterrupt) return context[row] === Context.SoftIrq ? 'softirq' : 'hardirq';
  if (tid[row] <= 0) return tid[row] === 0 ? 'interrupt' : 'unknown';
  return context[row] === Context.Task || role === Role.WakeupNew ? 'thread' : 'unsure';
}

export function wakerAt(schedule: Schedule, row: Row): Waker {
  const { events, types } = schedule.trace;
  const ns = events.time[row];
  return {
    row,
    ns,
    cpu: events.cpu[row],
    source: sourceOf(schedule, row),
    onCpu: schedule.threads.at(events.tid[row], ns),
    isBirth: types[events.type[row]].role === Role.WakeupNew,
  };
}

/** Who ended this sleep, began this wait for a CPU, or woke the thread for this run. */
export function wakerOf(schedule: Schedule, thread: ThreadIndex, slice: Slice): Waker | undefined {
  const { states, earlyWakers } = schedule;
  const state = states.value[slice];
  const step = isAsleep(state) || state === State.Unknown ? 1 : state === State.Running ? -1 : 0;
  const wait = slice + step;
  const inLane = wait >= states.first[thread] && wait < states.end[thread];
  if (!inLane || states.value[wait] !== State.Runnable) return undefined;
  const row = states.row[wait];
  return wakerAt(schedule, earlyWakers.get(row) ?? row);
}

/** The thread that is to blame, if one is. */
export function wakingThread(waker: Waker | undefined): Thread | undefined {
  return waker?.source === 'thread' || waker?.source === 'unsure' ? waker.onCpu : undefined;
}

/** Completes "woken by …". */
export function describeWaker({ threads }: Schedule, { source, onCpu, cpu }: Waker): string {
  const label = onCpu ? threads.labelOf(onCpu) : 'an unknown task';
  return {
    thread: label,
    unsure: `${label}, or an interrupt while it ran`,
    hardirq: `a hard interrupt on CPU ${cpu}`,
    softirq: `a soft interrupt on CPU ${cpu}`,
    interrupt: `an interrupt on CPU ${cpu}`,
    unknown: 'a waker that the trace does not show',
  }[source];
}
