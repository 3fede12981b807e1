import { Context } from '../../base/event-context';
import type { EventType } from '../../trace/event-type';
import { LEFT_OUT, MAX_CPUS, type TraceSink } from '../../trace/sink';
import { unitOfEvent, type Sampling } from '../../trace/stacks';
import { UNKNOWN_CPU, UNKNOWN_TID } from '../../trace/trace';
import { getSize } from '../tracepoint/cursor';
import { FieldDecoder } from '../tracepoint/field-values';
import type { Chunk } from '../tracepoint/offset-space';
import { PlainRecords, type SamplePlaces } from '../tracepoint/plain-records';
import { SlotFiller } from '../tracepoint/slot-filler';
import type { Stage } from '../tracepoint/stage';
import { Tracepoint } from '../tracepoint/tracepoint';
import { RECORD_HEADER_BYTES, type Attr } from './attr';
import { NO_ATTR } from './attr-table';
import type { Cgroups } from './cgroups';
import { eventName } from './event-names';
import type { Header } from './header';
import { RecordType } from './record-walk';
import { SampleStacks } from './sample-stacks';
import { mayBeInSample, type StoredRecords } from './stored-records';
import type { Tally } from './tally';
import type { Tasks } from './tasks';

const RAW_SIZE_BYTES = 4;
/** The top half of the time that `perf record --off-cpu` gives its totals, to sort them last. */
const DUMMY_TIME_HIGH = 0xffffffff;

export interface Reading {
  sink: TraceSink;
  header: Header;
  stored: StoredRecords;
  stage: Stage;
  tasks: Tasks;
  tally: Tally;
  cgroups: Cgroups;
}

/** How the samples of one attr become events. */
interface Plan {
  attr: Attr;
  type: EventType;
  tracepoint: Tracepoint | undefined;
  /** None for a tracepoint with no call chains. */
  stacks: SampleStacks | undefined;
  /** Where the raw data lies, if no list comes before it; otherwise 0. */
  rawAt: number;
  /** How many bytes must follow that offset. */
  rawBytes: number;
  /** Set for a tracepoint whose samples hold nothing else of use. */
  places: SamplePlaces | undefined;
}

function placesOf({
  fixedRawAt,
  cgroupFromEnd,
  sample: { time, cpu, task },
}: Attr): SamplePlaces | undefined {
  const isPlain = fixedRawAt > 0 && cgroupFromEnd === 0 && Math.min(time, cpu, task) >= 0;
  return isPlain ? [fixedRawAt, time, cpu, task] : undefined;
}

function samplingOf({ sample, hasFrequency }: Attr, name: string): Sampling {
  const isOffCpu = name === 'offcpu-time';
  const unit = sample.period < 0 && hasFrequency ? 'samples' : unitOfEvent(name);
  return { unit, isOffCpu, isUntimed: isOffCpu || sample.time < 0 };
}

/** Writes PERF_RECORD_SAMPLE records to the sink. */
export class Samples {
  private readonly plans: (Plan | undefined)[] = [];
  private readonly filler: SlotFiller;
  private readonly plain: PlainRecords | undefined;

  constructor(private readonly reading: Reading) {
    this.filler = new SlotFiller(reading.sink, reading.header.tracing, reading.stage);
    this.plain = PlainRecords.of(this.filler);
  }

  /** Reads the whole samples from `start` on, and returns where they end. */
  readonly readRun = (chunk: Chunk, start: number): number => {
    const { sink, header, tasks, tally, cgroups } = this.reading;
    const { attrs, little } = header;
    const { view, bytes } = this.reading.stage;
    const { offset } = chunk;
    const { length } = chunk.bytes;
    const { clock } = sink;
    const cpuLimit = header.cpuCount || MAX_CPUS;
    const highAt = little ? 4 : 0;
    const idAt = attrs.sampleIdAt;
    const readPlain = this.plain?.decoder.readSamples;
    for (let at = start, end; ; at = end) {
      if (readPlain)
        at = readPlain(
          at,
          length,
          offset,
          idAt,
          Math.min(cpuLimit, MAX_CPUS),
          clock.baseHigh,
          clock.baseLow,
        );
      if (at + RECORD_HEADER_BYTES > length) return at;
      end = at + view.getUint16(at + 6, little);
      const isSample = view.getInt32(at, little) === RecordType.Sample;
      if (!isSample || end < at + RECORD_HEADER_BYTES || end > length) return at;
      const index = attrs.ofSample(view, at, end);
      if (index === NO_ATTR) {
        tally.unknownIds++;
        continue;
      }
      const plan = this.plans[index] ?? this.plan(index);
      const { attr, tracepoint } = plan;
      const { time: timeAt, cpu: cpuAt, task: taskAt } = attr.sample;
      const rawAt = plan.rawAt > 0 ? at + plan.rawAt : attr.rawAt(view, at, end);
      if (rawAt + plan.rawBytes > end) {
        tally.malformed++;
        continue;
      }

      let time = 0;
      if (timeAt < 0) tally.untimed++;
      else {
        const high = view.getUint32(at + timeAt + highAt, little);
        if (high === DUMMY_TIME_HIGH) tally.offCpuTotals++;
        else time = clock.fromWords(high, view.getUint32(at + timeAt + 4 - highAt, little));
      }
      const raw = rawAt + RAW_SIZE_BYTES;
      let tid = UNKNOWN_TID;
      let context: Context = Context.Unknown;
      if (tracepoint !== undefined) {
        tid = tracepoint.tid(view, raw, little);
        context = tracepoint.contextOf(bytes, raw);
      }
      if (taskAt >= 0) {
        const sampleTid = view.getInt32(at + taskAt + 4, little);
        tasks.sampled(view.getInt32(at + taskAt, little), sampleTid, tid, time);
        if (tracepoint === undefined) tid = tasks.globalTid(sampleTid);
      }
      const cpu = cpuAt < 0 ? -1 : view.getInt32(at + cpuAt, little);
      if (cpu >= cpuLimit) {
        tally.impossibleCpus++;
        continue;
      }
      const row = sink.blankEvent(
        plan.type,
        time,
        cpu === -1 ? UNKNOWN_CPU : cpu,
        tid,
        context,
        offset + at,
      );
      if (row === LEFT_OUT) continue;
      this.filler.fill(plan.type.id, raw, end);
      if (attr.cgroupFromEnd > 0 && end - attr.cgroupFromEnd >= rawAt)
        cgroups.sampled(tid, getSize(view, end - attr.cgroupFromEnd, little), time);
      plan.stacks?.write(row, view, chunk, at, rawAt, end);
      // The clock has its base only once it has seen a time.
      if (plan.places && clock.baseLow >= 0)
        this.plain?.learn(
          idAt < 0 ? 0 : view.getInt32(at + idAt, little),
          tracepoint!,
          plan.places,
        );
    }
  };

  /** The kinds of event that have samples. */
  get kinds(): Pick<Plan, 'attr' | 'type'>[] {
    return this.plans.filter((plan) => plan !== undefined);
  }

  private plan(index: number): Plan {
    const { sink, header, stored, tally } = this.reading;
    const attr = header.attrs.list[index];
    const tracepoint = attr.isTracepoint ? this.tracepointOf(attr) : undefined;
    const fields = (offset: number) => stored.sampleFields(attr, offset);
    const sieveFor = (text: string) => (mayBeInSample(text) ? undefined : () => false);
    const type =
      tracepoint?.type ??
      sink.declareType({ name: eventName(attr), fieldNames: [], fields, sieveFor });
    if (attr.isTracepoint && !tracepoint) tally.withoutFormat.push(type.name);
    if (attr.isSampled && tracepoint) tally.thinned.push(type.name);
    if (!attr.isTracepoint) sink.stacks.samplings.set(type.id, samplingOf(attr, type.name));
    const rawBytes = tracepoint ? RAW_SIZE_BYTES + tracepoint.minBytes : 0;
    return (this.plans[index] = {
      attr,
      type,
      tracepoint,
      stacks:
        attr.hasCallchain || !attr.isTracepoint
          ? new SampleStacks(sink.stacks, attr, header.little, stored.offsets)
          : undefined,
      rawAt: attr.fixedRawAt,
      rawBytes,
      places: tracepoint && placesOf(attr),
    });
  }

  private tracepointOf(attr: Attr): Tracepoint | undefined {
    const { header, stored } = this.reading;
    const { tracing } = header;
    const format = tracing.formats.get(Number(attr.config));
    if (!format) return undefined;
    const decoder = new FieldDecoder(format, tracing);
    const fields = (offset: number) => decoder.decode(stored.raw(attr, offset));
    const sieveFor = (text: string) =>
      decoder.canCompose(text) ? undefined : stored.offsets.sieveFor(text);
    return new Tracepoint(format, this.filler, { fields, sieveFor });
  }
}
