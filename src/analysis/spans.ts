import { Context } from '../base/event-context';
import type { Gap } from '../trace/coverage';
import { ABSENT, IRQ_ENTRY, MARKER, Role, SOFT_IRQ_ENTRY } from '../trace/known-events';
import { UNKNOWN_CPU, type Row, type Trace } from '../trace/trace';
import { LaneLog } from './lane-log';
import type { Lanes } from './lanes';
import { countOf, rolesByType } from './recorded-events';
import type { ThreadTable } from './threads';

/** In a lane of spans, while none is open. Other values are the row that opened the innermost one. */
export const NO_SPAN = -1;

const SOFT_IRQS = 'HI TIMER NET_TX NET_RX BLOCK IRQ_POLL TASKLET SCHED HRTIMER RCU'.split(' ');
/** Deeper than this, ends must be missing. */
const MAX_DEPTH = 256;

/** Nested spans, flattened to the innermost one at each instant. */
class SpanLog {
  readonly log: LaneLog;
  private readonly stacks: Row[][] = [];

  constructor(expected: number) {
    this.log = new LaneLog(expected);
  }

  innermost(lane: number): Row {
    return this.stacks[lane]?.at(-1) ?? NO_SPAN;
  }

  open(lane: number, row: Row): void {
    const stack = (this.stacks[lane] ??= []);
    if (stack.length === MAX_DEPTH) stack.length = 0;
    stack.push(row);
    this.log.append(lane, row, row);
  }

  /** Returns the row that opened it. */
  close(lane: number, row: Row): Row | undefined {
    const opened = this.stacks[lane]?.pop();
    if (opened !== undefined) this.log.append(lane, row, this.innermost(lane));
    return opened;
  }

  closeAll(lane: number, row: Row): void {
    if (this.innermost(lane) === NO_SPAN) return;
    this.stacks[lane].length = 0;
    this.log.append(lane, row, NO_SPAN);
  }
}

/**
 * A lane for each CPU, if interrupts were recorded. Events inside one get its context where their
 * format has none, as in LTTng.
 */
export function interruptLanes(trace: Trace, gaps: readonly Gap[]): Lanes | undefined {
  const entries = countOf(trace, Role.IrqEntry, Role.SoftIrqEntry);
  if (entries === 0) return undefined;
  const { type, cpu: cpus, context } = trace.events;
  const roles = rolesByType(trace);
  const spans = new SpanLog(2 * entries);
  const lastBeforeLoss = new Set(gaps.map((gap) => gap.previousRow));
  const hasExits = [countOf(trace, Role.IrqExit) > 0, countOf(trace, Role.SoftIrqExit) > 0];
  for (const row of trace.order) {
    const role = roles[type[row]];
    const cpu = cpus[row];
    if (cpu === UNKNOWN_CPU) continue;
    const open = spans.innermost(cpu);
    const inHardIrq = open !== NO_SPAN && roles[type[open]] === Role.IrqEntry;
    if (role === Role.IrqEntry || role === Role.SoftIrqEntry) {
      // No soft interrupt starts inside another interrupt, so an exit went missing.
      if (role === Role.SoftIrqEntry) spans.closeAll(cpu, row);
      if (hasExits[Number(role === Role.SoftIrqEntry)]) spans.open(cpu, row);
    } else if (role === Role.IrqExit) {
      if (inHardIrq) spans.close(cpu, row);
    } else if (role === Role.SoftIrqExit || role === Role.Switch) {
      spans.closeAll(cpu, row);
    } else if (open !== NO_SPAN && context[row] === Context.Unknown) {
      context[row] = inHardIrq ? Context.HardIrq : Context.SoftIrq;
    }
    if (lastBeforeLoss.size > 0 && lastBeforeLoss.has(row)) spans.closeAll(cpu, row);
  }
  return spans.log.finish(trace.cpuCount, trace);
}

export function isHardInterrupt({ types, events }: Trace, row: Row): boolean {
  return types[events.type[row]].role === Role.IrqEntry;
}

/** For the row that opened it: "irq 24 virtio0", "softirq TIMER", "local_timer". */
export function interruptName(trace: Trace, row: Row): string {
  const slot = (at: number) => trace.events.args[trace.events.argStart[row] + at];
  if (!isHardInterrupt(trace, row)) {
    const vector = slot(SOFT_IRQ_ENTRY.at.vector);
    return `softirq ${SOFT_IRQS[vector] ?? (vector === ABSENT ? '' : vector)}`.trim();
  }
  const { irq, name } = IRQ_ENTRY.at;
  const { name: event } = trace.types[trace.events.type[row]];
  const what =
    slot(irq) === ABSENT ? event.replace(/^x86_irq_vectors_|_entry$/g, '') : `irq ${slot(irq)}`;
  return slot(name) > 0 ? `${what} ${trace.strings.get(slot(name))}` : what;
}

/** What threads wrote to trace_marker. */
export interface Markers {
  /** A lane for each thread, from `B|pid|name` and `E` lines. */
  spans: Lanes;
  /** Where each finished span ended, by the row that opened it. */
  endRows: ReadonlyMap<Row, Row>;
  /** A lane for each thread, with a slice that starts at each other line. */
  marks: Lanes;
}

function markerLine({ events, strings }: Trace, row: Row): string {
  return strings.get(Math.max(events.args[events.argStart[row] + MARKER.at.text], 0));
}

/** A span's name, or a mark's whole text. */
export function markerText(trace: Trace, row: Row): string {
  return markerLine(trace, row)
    .replace(/^B\|\d+\|/, '')
    .trimEnd();
}

export function markerLanes({
  trace,
  threads,
}: {
  trace: Trace;
  threads: ThreadTable;
}): Markers | undefined {
  const count = countOf(trace, Role.Marker);
  if (count === 0) return undefined;
  const { type, tid, time } = trace.events;
  const roles = rolesByType(trace);
  const spans = new SpanLog(count);
  const marks = new LaneLog(count);
  const endRows = new Map<Row, Row>();
  for (const row of trace.order) {
    const thread = roles[type[row]] === Role.Marker ? threads.at(tid[row], time[row]) : undefined;
    if (!thread) continue;
    const text = markerLine(trace, row);
    if (/^B\|\d+\|/.test(text)) {
      spans.open(thread.index, row);
    } else if (/^E(\||\s*$)/.test(text)) {
      const opened = spans.close(thread.index, row);
      if (opened !== undefined) endRows.set(opened, row);
    } else {
      marks.append(thread.index, row, row);
    }
  }
  const { length } = threads.all;
  return { spans: spans.log.finish(length, trace), endRows, marks: marks.finish(length, trace) };
}
