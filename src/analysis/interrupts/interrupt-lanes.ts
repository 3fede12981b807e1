import { Context } from '../../base/event-context';
import type { Gap } from '../../trace/coverage';
import { ABSENT, IRQ_ENTRY, Role, SOFT_IRQ_ENTRY } from '../../trace/known-events';
import { UNKNOWN_CPU, type Row, type Trace } from '../../trace/trace';
import type { Lanes } from '../lanes';
import { countOf, rolesByType } from '../recorded-events';
import { NO_SPAN, SpanLog } from '../span-log';

const SOFT_IRQS = 'HI TIMER NET_TX NET_RX BLOCK IRQ_POLL TASKLET SCHED HRTIMER RCU'.split(' ');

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
