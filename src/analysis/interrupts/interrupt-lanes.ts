import { Context } from '../../base/event-context';
import type { Gap } from '../../trace/coverage';
import { ABSENT } from '../../trace/event-kind';
import { IRQ_ENTRY, IRQ_EXIT, SOFT_IRQ_ENTRY, SOFT_IRQ_EXIT } from '../../trace/events/interrupts';
import { SWITCH } from '../../trace/events/sched';
import { UNKNOWN_CPU, type Row, type Trace } from '../../trace/trace';
import type { Lanes } from '../lanes';
import { countOf, kindsByType } from '../recorded-events';
import { NO_SPAN, SpanLog } from '../span-log';

const SOFT_IRQS = 'HI TIMER NET_TX NET_RX BLOCK IRQ_POLL TASKLET SCHED HRTIMER RCU'.split(' ');

/**
 * A lane for each CPU, if interrupts were recorded. Events inside one get its context where their
 * format has none, as in LTTng.
 */
export function interruptLanes(trace: Trace, gaps: readonly Gap[]): Lanes | undefined {
  const entries = countOf(trace, IRQ_ENTRY, SOFT_IRQ_ENTRY);
  if (entries === 0) return undefined;
  const { type, cpu: cpus, context } = trace.events;
  const kinds = kindsByType(trace);
  const spans = new SpanLog(2 * entries);
  const lastBeforeLoss = new Set(gaps.map((gap) => gap.previousRow));
  const hasExits = [countOf(trace, IRQ_EXIT) > 0, countOf(trace, SOFT_IRQ_EXIT) > 0];
  for (const row of trace.order) {
    const kind = kinds[type[row]];
    const cpu = cpus[row];
    if (cpu === UNKNOWN_CPU) continue;
    const open = spans.innermost(cpu);
    const inHardIrq = open !== NO_SPAN && kinds[type[open]] === IRQ_ENTRY;
    if (kind === IRQ_ENTRY || kind === SOFT_IRQ_ENTRY) {
      // No soft interrupt starts inside another interrupt, so an exit went missing.
      if (kind === SOFT_IRQ_ENTRY) spans.closeAll(cpu, row);
      if (hasExits[Number(kind === SOFT_IRQ_ENTRY)]) spans.open(cpu, row);
    } else if (kind === IRQ_EXIT) {
      if (inHardIrq) spans.close(cpu, row);
    } else if (kind === SOFT_IRQ_EXIT || kind === SWITCH) {
      spans.closeAll(cpu, row);
    } else if (open !== NO_SPAN && context[row] === Context.Unknown) {
      context[row] = inHardIrq ? Context.HardIrq : Context.SoftIrq;
    }
    if (lastBeforeLoss.size > 0 && lastBeforeLoss.has(row)) spans.closeAll(cpu, row);
  }
  return spans.log.finish(trace.cpuCount, trace);
}

export function isHardInterrupt({ types, events }: Trace, row: Row): boolean {
  return types[events.type[row]].kind === IRQ_ENTRY;
}

/** For the row that opened it: "irq 24 virtio0", "softirq TIMER", "local_timer". */
export function interruptName(trace: Trace, row: Row): string {
  const { events, types } = trace;
  if (!isHardInterrupt(trace, row)) {
    const vector = SOFT_IRQ_ENTRY.vector.of(events, row);
    return `softirq ${SOFT_IRQS[vector] ?? (vector === ABSENT ? '' : vector)}`.trim();
  }
  const irq = IRQ_ENTRY.irq.of(events, row);
  const vectorName = types[events.type[row]].name.replace(/^x86_irq_vectors_|_entry$/g, '');
  return `${irq === ABSENT ? vectorName : `irq ${irq}`} ${IRQ_ENTRY.handler.text(trace, row)}`.trim();
}
