import { MAX_CPUS, type TraceSink } from '../../trace/sink';
import { UNKNOWN_CPU } from '../../trace/trace';
import type { Wire } from './wire';

const FtraceStats = { phase: 1, cpuStats: 2 } as const;
const END_OF_TRACE = 2;
const CpuStats = { cpu: 1, overrun: 3, droppedEvents: 8 } as const;
const TraceStats = { bufferStats: 1 } as const;
const BufferStats = { chunksOverwritten: 3, chunksDiscarded: 18 } as const;
const TraceConfig = { dataSource: 2 } as const;
const DataSource = { config: 1 } as const;
const SourceConfig = { name: 1, targetBuffer: 2 } as const;

function* messagesIn(parent: Wire, field: number): Generator<Wire> {
  while (parent.find(field)) yield parent.message();
}

function numbersIn(message: Wire): (field: number) => number {
  const numbers = new Map<number, number>();
  while (message.next()) numbers.set(message.field, message.number);
  return (field) => numbers.get(field) ?? 0;
}

/** What the kernel and the tracing service counted about their buffers. */
export class Statistics {
  /** The kernel's counters run on from earlier sessions, so only their growth counts. */
  private readonly atStart = new Map<number, (field: number) => number>();
  private readonly atEnd = new Map<number, (field: number) => number>();
  private buffers: ((field: number) => number)[] = [];
  private ftraceBuffer = 0;

  readFtraceStats(stats: Wire): void {
    let counters = this.atStart;
    const cpus: ((field: number) => number)[] = [];
    while (stats.next()) {
      if (stats.field === FtraceStats.phase && stats.low === END_OF_TRACE) counters = this.atEnd;
      if (stats.field === FtraceStats.cpuStats) cpus.push(numbersIn(stats.message()));
    }
    for (const cpu of cpus)
      if (cpu(CpuStats.cpu) >>> 0 < MAX_CPUS) counters.set(cpu(CpuStats.cpu), cpu);
  }

  readTraceStats(stats: Wire): void {
    this.buffers = Array.from(messagesIn(stats, TraceStats.bufferStats), numbersIn);
  }

  readConfig(config: Wire): void {
    for (const source of messagesIn(config, TraceConfig.dataSource)) {
      for (const own of messagesIn(source, DataSource.config)) {
        let [name, buffer] = ['', 0];
        while (own.next()) {
          if (own.field === SourceConfig.name) name = own.text;
          if (own.field === SourceConfig.targetBuffer) buffer = own.low;
        }
        if (name === 'linux.ftrace') this.ftraceBuffer = buffer;
      }
    }
  }

  /** `markedCpus` have their losses placed by their own bundles. */
  report(sink: TraceSink, markedCpus: ReadonlySet<number>): void {
    const { coverage } = sink;
    for (const [cpu, end] of this.atEnd) {
      const growth = (field: number) =>
        Math.max(end(field) - (this.atStart.get(cpu)?.(field) ?? 0), 0);
      const [overrun, dropped] = [growth(CpuStats.overrun), growth(CpuStats.droppedEvents)];
      sink.loss(UNKNOWN_CPU, overrun + dropped);
      if (overrun > 0 && !markedCpus.has(cpu))
        coverage.addEdge({ edge: 'start', cause: 'overwritten', cpu });
      if (dropped > 0) coverage.addEdge({ edge: 'end', cause: 'buffer-full', cpu });
    }
    const buffer = this.buffers.at(this.ftraceBuffer);
    if (buffer?.(BufferStats.chunksOverwritten))
      coverage.addEdge({ edge: 'start', cause: 'overwritten' });
    if (buffer?.(BufferStats.chunksDiscarded))
      coverage.addEdge({ edge: 'end', cause: 'buffer-full' });
  }
}
