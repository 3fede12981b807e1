import type { TraceSink } from '../../trace/sink';
import { CompactSched, type CompactRun } from './compact-sched';
import { FtraceEvents } from './ftrace-events';
import type { PacketStore } from './packet-store';
import { BYTES, isWellFormed, type Wire } from './wire';

const Bundle = { cpu: 1, event: 2, lostEvents: 3, compactSched: 4, descriptor: 11 } as const;

/** Reads FtraceEventBundles: some of one CPU's events each. */
export class Bundles {
  damaged = 0;
  /** Events with no time or no payload. */
  incomplete = 0;
  private readonly events: FtraceEvents;
  private readonly compact: CompactSched;

  constructor(
    private readonly sink: TraceSink,
    store: PacketStore,
  ) {
    this.events = new FtraceEvents(sink, store);
    this.compact = new CompactSched(sink, store);
  }

  /** The bundle is the packet's current field, and `base` the place of its first byte. Returns the CPU. */
  read(packet: Wire, base: number): number {
    const bundle = packet.message();
    let cpu = 0;
    let hasLoss = false;
    let compact: { message: Wire; place: number } | undefined;
    for (let tag = bundle.position; bundle.next(); tag = bundle.position) {
      if (bundle.field === Bundle.cpu) cpu = bundle.low;
      else if (bundle.field === Bundle.lostEvents) hasLoss = bundle.low !== 0;
      else if (bundle.field === Bundle.descriptor) this.events.describe(bundle.message());
      else if (bundle.field === Bundle.compactSched && bundle.type === BYTES) {
        compact = { message: bundle.message(), place: base + tag };
      }
    }
    if (hasLoss) this.sink.loss(cpu, null);
    const isSound = isWellFormed(() => {
      const run = compact && this.compact.open(compact.message, compact.place, cpu);
      this.writeEvents(packet.message(), base, cpu, run);
    });
    if (!isSound) {
      this.damaged++;
      this.sink.discardArgs();
      this.sink.loss(cpu, null);
    }
    return cpu;
  }

  /** Merged by time, so that a loss lies between the events that it is marked between. */
  private writeEvents(bundle: Wire, base: number, cpu: number, compact?: CompactRun): void {
    for (let tag = bundle.position; bundle.next(); tag = bundle.position) {
      if (bundle.field !== Bundle.event || bundle.type !== BYTES) continue;
      const time = this.events.load(bundle);
      if (Number.isNaN(time)) {
        this.incomplete++;
        continue;
      }
      compact?.writeBefore(time);
      this.events.write(time, cpu, base + tag);
    }
    compact?.writeBefore(Infinity);
  }
}
