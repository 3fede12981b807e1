import { MAX_CPUS, type TraceSink } from '../../trace/sink';
import { CompactSched, type CompactRun } from './compact-sched';
import { FtraceEvents } from './ftrace-events';
import type { PacketStore } from './packet-store';
import { SkippedPages } from './skipped-pages';
import { BYTES, isWellFormed, type Wire } from './wire';

const Bundle = {
  cpu: 1,
  event: 2,
  lostEvents: 3,
  compactSched: 4,
  error: 8,
  lastRead: 9,
  previousEnd: 10,
  descriptor: 11,
} as const;
const ERROR_TIME = 1;

const timeOfError = (error: Wire) => (error.find(ERROR_TIME) ? error.bigint : 0n);

/** Reads FtraceEventBundles: some of one CPU's events each. */
export class Bundles {
  damaged = 0;
  /** Events with no time or no payload. */
  incomplete = 0;
  /** Kernel pages that Perfetto could not parse to their end. */
  errors = 0;
  /** The CPUs for which a bundle reports a loss. */
  readonly markedCpus = new Set<number>();
  private readonly startedCpus = new Set<number>();
  private readonly events: FtraceEvents;
  private readonly compact: CompactSched;

  constructor(
    private readonly sink: TraceSink,
    store: PacketStore,
  ) {
    this.events = new FtraceEvents(sink, store);
    this.compact = new CompactSched(sink, store);
  }

  /** The bundle is the packet's current field, and `base` the offset of its first byte. Returns the CPU. */
  read(packet: Wire, base: number, kernelSymbols: ReadonlyMap<number, string>): number {
    this.events.kernelSymbols = kernelSymbols;
    const bundle = packet.message();
    let cpu = 0;
    let hasLoss = false;
    let previousEnd = 0n;
    const errorTimes: bigint[] = [];
    let compact: { message: Wire; offset: number } | undefined;
    for (let tag = bundle.position; bundle.next(); tag = bundle.position) {
      if (bundle.field === Bundle.cpu) cpu = bundle.low;
      else if (bundle.field === Bundle.lostEvents) hasLoss = bundle.low !== 0;
      else if (bundle.field === Bundle.error) errorTimes.push(timeOfError(bundle.message()));
      else if (bundle.field === Bundle.lastRead || bundle.field === Bundle.previousEnd) {
        previousEnd = bundle.bigint;
      } else if (bundle.field === Bundle.descriptor) this.events.describe(bundle.message());
      else if (bundle.field === Bundle.compactSched && bundle.type === BYTES) {
        compact = { message: bundle.message(), offset: base + tag };
      }
    }
    if (hasLoss) {
      this.sink.loss(cpu, null);
      this.markedCpus.add(cpu);
    }
    const skips = errorTimes.length > 0 ? new SkippedPages(this.sink, cpu, errorTimes) : undefined;
    this.errors += errorTimes.length;
    const isSound = isWellFormed(() => {
      const run = compact && this.compact.open(compact.message, compact.offset, cpu, skips);
      this.writeEvents(packet.message(), base, cpu, run, skips);
    });
    skips?.finish();
    this.noteStart(cpu, previousEnd);
    if (!isSound) {
      this.damaged++;
      this.sink.discardArgs();
      this.sink.loss(cpu, null, 'unread');
    }
    return cpu;
  }

  /** A CPU's first bundle may name an earlier one, which the service's ring buffer has dropped. */
  private noteStart(cpu: number, previousEnd: bigint): void {
    const { coverage, clock } = this.sink;
    if (this.startedCpus.has(cpu) || cpu >= MAX_CPUS) return;
    this.startedCpus.add(cpu);
    if (previousEnd === 0n) return;
    coverage.addEdge({
      edge: 'start',
      cause: 'overwritten',
      cpu,
      lastMissedAt: clock.fromBigInt(previousEnd),
    });
  }

  /** Merged by time, so that a loss lies between the events that it is marked between. */
  private writeEvents(
    bundle: Wire,
    base: number,
    cpu: number,
    compact?: CompactRun,
    skips?: SkippedPages,
  ): void {
    for (let tag = bundle.position; bundle.next(); tag = bundle.position) {
      if (bundle.field !== Bundle.event || bundle.type !== BYTES) continue;
      const time = this.events.load(bundle);
      if (Number.isNaN(time)) {
        this.incomplete++;
        continue;
      }
      compact?.writeBefore(time);
      skips?.before(time);
      this.events.write(time, cpu, base + tag);
    }
    compact?.writeBefore(Infinity);
  }
}
