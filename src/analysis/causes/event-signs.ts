/** What other events than the scheduler's tell about sleeps, from one pass over them. */
import { Context, CONTEXT_COUNT } from '../../base/event-context';
import { isAsleep } from '../../base/thread-state';
import type { Names } from '../../symbols/names';
import { BLOCK_COMPLETE } from '../../trace/events/block';
import { IRQ_ENTRY, IRQ_EXIT, SOFT_IRQ_ENTRY, SOFT_IRQ_EXIT } from '../../trace/events/interrupts';
import { SWITCH } from '../../trace/events/sched';
import {
  BLOCKED_REASON,
  PAGE_FAULT,
  TIMER_END,
  TIMER_START,
  WORK_END,
  WORK_START,
} from '../../trace/events/waiting';
import { addressOfWord } from '../../trace/stacks';
import type { Row, Trace } from '../../trace/trace';
import { NONE } from '../intervals';
import { LaneLog } from '../lane-log';
import type { Lanes, Slice } from '../lanes';
import { countOf, kindsByType, typesTagged } from '../recorded-events';
import type { Schedule } from '../sched/schedule';

/** Where no event marks an interrupt's end, a completion explains the wakeups for this long. */
const UNMARKED_HANDLER_NS = 1e6;
/** A run has at most a wait for a CPU between it and its sleep. */
const SLICES_BACK = 2;

/** By a wakeup's row: the block completion or timer expiry that came before it, in the same handler. */
export function wakeTriggers({ trace, interrupts }: Schedule): Map<Row, Row> {
  const triggers = new Map<Row, Row>();
  if (countOf(trace, BLOCK_COMPLETE, TIMER_START) === 0) return triggers;
  const { type, cpu: cpus, context: contexts, time } = trace.events;
  const [kinds, isWake] = [kindsByType(trace), typesTagged(trace, 'wake')];
  const latest = new Int32Array(CONTEXT_COUNT * trace.cpuCount).fill(NONE);
  for (const row of trace.order) {
    if (cpus[row] >= trace.cpuCount) continue;
    const [kind, context, base] = [kinds[type[row]], contexts[row], CONTEXT_COUNT * cpus[row]];
    if (kind === SWITCH) latest.fill(NONE, base, base + CONTEXT_COUNT);
    else if (kind === IRQ_ENTRY || kind === IRQ_EXIT) latest[base + Context.HardIrq] = NONE;
    else if (kind === SOFT_IRQ_ENTRY || kind === SOFT_IRQ_EXIT)
      latest[base + Context.SoftIrq] = NONE;
    else if (kind === BLOCK_COMPLETE || kind === TIMER_START) latest[base + context] = row;
    else if (kind === TIMER_END) latest[base + context] = NONE;
    else if (isWake[type[row]] && latest[base + context] !== NONE) {
      const trigger = latest[base + context];
      const isMarked = interrupts !== undefined && context >= Context.SoftIrq;
      if (isMarked || time[row] - time[trigger] < UNMARKED_HANDLER_NS) triggers.set(row, trigger);
    }
  }
  return triggers;
}

/** By a sleep's slice. Kernels write the event at the wakeup, or as the sleep begins. */
export function blockedReasons({ trace, threads, states }: Schedule): Map<Slice, Row> {
  const rows = new Map<Slice, Row>();
  const { events } = trace;
  const kinds = kindsByType(trace);
  for (const row of trace.order) {
    if (kinds[events.type[row]] !== BLOCKED_REASON) continue;
    const thread = threads.at(BLOCKED_REASON.tid.of(events, row), events.time[row]);
    if (!thread) continue;
    const slice = states.sliceAt(thread.index, events.time[row]);
    const isBeforeSleep = events.tid[row] === thread.tid && events.context[row] < Context.SoftIrq;
    for (let back = isBeforeSleep ? -1 : 0; back <= SLICES_BACK; back++) {
      const sleep = slice - back;
      if (
        sleep < states.first[thread.index] ||
        sleep >= states.end[thread.index] ||
        !isAsleep(states.value[sleep])
      )
        continue;
      rows.set(sleep, row);
      break;
    }
  }
  return rows;
}

/** A lane for each thread, holding the row of its latest page fault or of the work that it runs, or NONE. */
export function taskLanes({ trace, threads }: Schedule): Lanes {
  const { type, tid, time } = trace.events;
  const [kinds, leavesCall] = [kindsByType(trace), typesTagged(trace, 'call-exit')];
  const log = new LaneLog(countOf(trace, PAGE_FAULT, WORK_START, WORK_END));
  const isOpen = new Uint8Array(threads.all.length);
  for (const row of trace.order) {
    const kind = kinds[type[row]];
    const opens = kind === PAGE_FAULT || kind === WORK_START;
    const thread =
      opens || kind === WORK_END || leavesCall[type[row]]
        ? threads.at(tid[row], time[row])
        : undefined;
    if (!thread || !(opens || isOpen[thread.index])) continue;
    isOpen[thread.index] = Number(opens);
    log.append(thread.index, row, opens ? row : NONE);
  }
  return log.finish(threads.all.length, trace);
}

/** The kernel function in an event's `caller` or `function`, however its format gives it. */
export function functionIn({ types, events }: Trace, names: Names, row: Row): string | undefined {
  const fields = types[events.type[row]].fields(events.offsets.of(row));
  const text =
    fields.find(({ name }) => name === 'caller' || name === 'function')?.value ??
    /function (\S+)/.exec(fields.map(({ value }) => value).join(' '))?.[1] ??
    '';
  const isAddress = /^(0x[\da-f]{1,16}|\d{1,20})$/.test(text);
  const symbol = isAddress
    ? names.kernelSymbol(addressOfWord(BigInt(text)))
    : text.replace(/^0x[\da-f]+ \(/, '');
  return /^[A-Za-z_]\w*/.exec(symbol ?? '')?.[0];
}
