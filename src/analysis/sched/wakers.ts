import { Context } from '../../base/event-context';
import { isAsleep, State } from '../../base/thread-state';
import { WAKEUP, WAKEUP_NEW } from '../../trace/events/sched';
import type { Row } from '../../trace/trace';
import type { Slice } from '../lanes';
import type { Schedule } from './schedule';
import { interruptName, isHardInterrupt } from '../interrupts/interrupt-lanes';
import { NO_SPAN } from '../span-log';
import type { Thread, ThreadIndex } from './threads';
import { isWakeupOf, targetCpuOf } from './wake-events';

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
  /** Its name, where interrupts were recorded. */
  interrupt: string | undefined;
  /** Undefined when the CPU was idle, or its task is not known. */
  onCpu: Thread | undefined;
  /** The wakeup is a new thread's first. */
  isBirth: boolean;
}

/** The interrupts in which the scheduler finishes a wakeup that another CPU queued. */
const SCHEDULER_IPI = /resched|call_function|ipi|function call/i;

/** The name of the recorded interrupt that the event lies in. */
function interruptAt({ trace, interrupts }: Schedule, row: Row): string | undefined {
  const { cpu, time, context } = trace.events;
  if (!interrupts || cpu[row] >= interrupts.count || context[row] < Context.SoftIrq)
    return undefined;
  const entry = interrupts.value[interrupts.sliceAt(cpu[row], time[row])] ?? NO_SPAN;
  const fits =
    entry !== NO_SPAN && isHardInterrupt(trace, entry) === (context[row] !== Context.SoftIrq);
  return fits ? interruptName(trace, entry) : undefined;
}

function sourceOf({ trace }: Schedule, row: Row, interrupt: string | undefined): Waker['source'] {
  const { context, tid, cpu, type } = trace.events;
  const { kind } = trace.types[type[row]];
  const inInterrupt = context[row] >= Context.SoftIrq;
  if (kind === WAKEUP && targetCpuOf(trace, row) === cpu[row]) {
    // A wakeup queued from another CPU is finished here, in an IPI or in the idle loop.
    const mayBeIpi = context[row] === Context.HardIrq && SCHEDULER_IPI.test(interrupt ?? 'ipi');
    if (mayBeIpi || (tid[row] === 0 && !inInterrupt)) return 'unknown';
  }
  if (inInterrupt) return context[row] === Context.SoftIrq ? 'softirq' : 'hardirq';
  if (tid[row] <= 0) return tid[row] === 0 ? 'interrupt' : 'unknown';
  return context[row] === Context.Task || kind === WAKEUP_NEW ? 'thread' : 'unsure';
}

export function wakerAt(schedule: Schedule, row: Row): Waker {
  const { events, types } = schedule.trace;
  const ns = events.time[row];
  const interrupt = interruptAt(schedule, row);
  return {
    row,
    ns,
    cpu: events.cpu[row],
    source: sourceOf(schedule, row, interrupt),
    interrupt,
    onCpu: schedule.threads.at(events.tid[row], ns),
    isBirth: types[events.type[row]].kind === WAKEUP_NEW,
  };
}

/** Who ended this sleep, began this wait for a CPU, or woke the thread for this run. */
export function wakerOf(schedule: Schedule, thread: ThreadIndex, slice: Slice): Waker | undefined {
  const { states, earlyWakers } = schedule;
  const state = states.value[slice];
  const step = isAsleep(state) || state === State.Unknown ? 1 : state === State.Running ? -1 : 0;
  const wait = slice + step;
  const inLane = wait >= states.first[thread] && wait < states.end[thread];
  if (!inLane) return undefined;
  const row = states.row[wait];
  // A wakeup that was seen ends a sleep, even if the wait that follows is unknown.
  const endsSleep = step > 0 && isWakeupOf(schedule.trace, row, schedule.threads.all[thread].tid);
  if (states.value[wait] !== State.Runnable && !endsSleep) return undefined;
  return wakerAt(schedule, earlyWakers.get(row) ?? row);
}

/** The thread that is to blame, if one is. */
export function wakingThread(waker: Waker | undefined): Thread | undefined {
  return waker?.source === 'thread' || waker?.source === 'unsure' ? waker.onCpu : undefined;
}

/** Completes "woken by …". */
export function describeWaker(
  { threads }: Schedule,
  { source, onCpu, cpu, interrupt }: Waker,
): string {
  const named = interrupt ? ` (${interrupt.replace(/^softirq /, '')})` : '';
  const label = onCpu ? threads.labelOf(onCpu) : 'an unknown task';
  return {
    thread: label,
    unsure: `${label}, or an interrupt while it ran`,
    hardirq: `a hard interrupt${named} on CPU ${cpu}`,
    softirq: `a soft interrupt${named} on CPU ${cpu}`,
    interrupt: `an interrupt on CPU ${cpu}`,
    unknown: 'a waker that the trace does not show',
  }[source];
}
