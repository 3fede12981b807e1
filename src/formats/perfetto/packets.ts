import type { GapCause } from '../../base/coverage';
import { plural } from '../../base/units';
import { MAX_CPUS, type TraceSink } from '../../trace/sink';
import { Statistics } from './buffer-stats';
import { Bundles } from './bundles';
import type { PacketStore } from './packet-store';
import { PerfSamples } from './perf-samples';
import { Sequence, type Clocks } from './sequence';
import { readProcessTree, readSystemInfo } from './system';
import { TrackEvents } from './track-events';
import { BYTES, isWellFormed, Wire } from './wire';

/** TracePacket's fields. */
const Packet = {
  bundle: 1,
  processTree: 2,
  clockSnapshot: 6,
  time: 8,
  sequence: 10,
  trackEvent: 11,
  interned: 12,
  flags: 13,
  config: 33,
  ftraceStats: 34,
  traceStats: 35,
  stateCleared: 41,
  previousDropped: 42,
  systemInfo: 45,
  deflated: 50,
  clock: 58,
  defaults: 59,
  trackDescriptor: 60,
  perfSample: 66,
  machine: 98,
  zstd: 133,
} as const;
/** Clocks, interned strings, service events and markers: about the trace, not in it. */
const BOOKKEEPING = new Set([6, 12, 36, 59, 69, 89]);

export interface CompressedPackets {
  bytes: Uint8Array;
  isZstd: boolean;
}

export class Packets {
  damaged = 0;
  private otherData = 0;
  private otherMachines = 0;
  private machine: number | undefined;
  private readonly bundles: Bundles;
  private readonly statistics = new Statistics();
  private readonly samples: PerfSamples;
  private readonly trackEvents: TrackEvents;
  private readonly sequences = new Map<number, Sequence>();
  private readonly clocks: Clocks = new Map();
  /** The CPUs whose bundles each writer has sent. */
  private readonly cpusOf = new Map<number, Set<number>>();

  constructor(
    private readonly sink: TraceSink,
    store: PacketStore,
  ) {
    this.bundles = new Bundles(sink, store);
    this.samples = new PerfSamples(sink);
    this.trackEvents = new TrackEvents(sink);
  }

  /** The packet is the current field, and `base` the offset of the buffer's first byte. */
  read(trace: Wire, base: number): CompressedPackets | undefined {
    let compressed: CompressedPackets | undefined;
    if (!isWellFormed(() => (compressed = this.readFields(trace, base)))) this.skipDamaged();
    return compressed;
  }

  /** Which CPU's events went with it is unknown. */
  skipDamaged(): void {
    this.damaged++;
    for (const sequence of this.cpusOf.keys()) this.loseFrom(sequence, 'unread');
  }

  /** The CPUs are forgotten, since a second mark before their next events would add nothing. */
  private loseFrom(sequence: number, cause: GapCause): void {
    for (const cpu of this.cpusOf.get(sequence) ?? []) this.sink.loss(cpu, null, cause);
    this.cpusOf.delete(sequence);
  }

  private readFields(trace: Wire, base: number): CompressedPackets | undefined {
    let sequence = 0;
    let machine = 0;
    let followsDrop = false;
    for (const packet = trace.message(); packet.next();) {
      if (packet.field === Packet.sequence) sequence = packet.low;
      else if (packet.field === Packet.machine) machine = packet.low;
      else if (packet.field === Packet.previousDropped) followsDrop = packet.low !== 0;
      else if (packet.field === Packet.deflated || packet.field === Packet.zstd) {
        return { bytes: packet.content, isZstd: packet.field === Packet.zstd };
      }
    }
    if (machine !== (this.machine ??= machine)) this.otherMachines++;
    else {
      if (followsDrop) this.loseFrom(sequence, 'lost');
      this.readData(trace.message(), base, sequence);
    }
    return undefined;
  }

  /** What a packet says about its sequence holds for its own data too, wherever in the packet it lies. */
  private updateSequence(packet: Wire, id: number) {
    let sequence = this.sequences.get(id);
    if (!sequence) this.sequences.set(id, (sequence = new Sequence(this.clocks)));
    let [time, clock, interned]: [bigint?, number?, Wire?] = [];
    while (packet.next()) {
      const { field } = packet;
      if ((field === Packet.flags || field === Packet.stateCleared) && packet.low & 1)
        sequence.clear();
      else if (field === Packet.time) time = packet.bigint;
      else if (field === Packet.clock) clock = packet.low;
      else if (field === Packet.interned) interned = packet.message();
      else if (field === Packet.defaults) sequence.readDefaults(packet.message());
      else if (field === Packet.clockSnapshot) sequence.readSnapshot(packet.message());
    }
    if (interned) sequence.intern(interned);
    return { sequence, ns: time === undefined ? undefined : sequence.bootTime(time, clock) };
  }

  private readData(packet: Wire, base: number, sequence: number): void {
    const state = this.updateSequence(
      new Wire(packet.bytes, packet.position, packet.end),
      sequence,
    );
    let holdsOtherData = false;
    while (packet.next()) {
      if (packet.type !== BYTES) continue;
      if (packet.field === Packet.bundle) {
        const cpu = this.bundles.read(packet, base, state.sequence.kernelSymbols);
        const cpus = this.cpusOf.get(sequence) ?? new Set<number>();
        if (cpu < MAX_CPUS) this.cpusOf.set(sequence, cpus.add(cpu));
      } else if (packet.field === Packet.processTree) readProcessTree(packet.message(), this.sink);
      else if (packet.field === Packet.systemInfo) readSystemInfo(packet.message(), this.sink);
      else if (packet.field === Packet.config) this.statistics.readConfig(packet.message());
      else if (packet.field === Packet.ftraceStats)
        this.statistics.readFtraceStats(packet.message());
      else if (packet.field === Packet.traceStats) this.statistics.readTraceStats(packet.message());
      else if (packet.field === Packet.trackDescriptor) this.trackEvents.describe(packet.content);
      else if (packet.field === Packet.perfSample && state.ns !== undefined)
        this.samples.write(packet.content, this.sink.clock.fromBigInt(state.ns), state.sequence);
      else if (packet.field === Packet.trackEvent && state.ns !== undefined)
        this.trackEvents.write(
          packet.content,
          this.sink.clock.fromBigInt(state.ns),
          state.sequence,
        );
      else holdsOtherData ||= !BOOKKEEPING.has(packet.field);
    }
    if (holdsOtherData) this.otherData++;
  }

  finish(): void {
    this.statistics.report(this.sink, this.bundles.markedCpus);
    const report = (kind: string, count: number, noun: string, rest: string) => {
      if (count > 0) this.sink.notice({ kind, message: `Skipped ${plural(count, noun)}${rest}.` });
    };
    if (this.samples.lost > 0)
      this.sink.notice({
        kind: 'lost-samples',
        message: `The kernel lost ${plural(this.samples.lost, 'sample')}.`,
      });
    const { damaged, incomplete, errors } = this.bundles;
    report('skipped-records', this.damaged + damaged, 'damaged packet', '');
    if (errors > 0) {
      const message = `Perfetto could not parse ${plural(errors, 'page')} of the kernel's buffer to the end, and left the rest out.`;
      this.sink.notice({ kind: 'skipped-records', message });
    }
    report('skipped-records', incomplete, 'ftrace event', ' with no time or no payload');
    report('skipped-records', this.otherMachines, 'packet', ' from other machines than the first');
    report(
      'other-data',
      this.otherData + this.trackEvents.skipped,
      'packet',
      ' of other data than ftrace events, samples and track events, such as memory counters or logs',
    );
  }
}
