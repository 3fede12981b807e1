import { Context } from '../../base/event-context';
import { sourceOfBytes } from '../../trace/byte-source';
import type { EventType } from '../../trace/event-type';
import { SWITCH_RECORD } from '../../trace/events/sched';
import { UNKNOWN_CPU, UNKNOWN_TID } from '../../trace/trace';
import { Cursor, getSize, unlessCut } from '../tracepoint/cursor';
import type { Chunk } from '../tracepoint/offset-space';
import { Attr, MIN_ATTR_BYTES, RECORD_HEADER_BYTES } from './attr';
import { idFrom } from './attr-table';
import { Feature } from './header';
import { readKernelSymbol, readMapping } from './mappings';
import { RecordType } from './record-walk';
import { RecordedCpus } from './recorded-cpus';
import type { Reading } from './samples';
import { isPreemption, isSwitchOut } from './stored-records';

/** The least size of each record that is read here, without its trailer. */
const BODY_ENDS: Record<number, number | undefined> = {
  [RecordType.Mmap]: 40,
  [RecordType.Mmap2]: 72,
  [RecordType.Ksymbol]: 24,
  [RecordType.Cgroup]: 24,
  [RecordType.Lost]: 24,
  [RecordType.LostSamples]: 16,
  [RecordType.Comm]: 16,
  [RecordType.Fork]: 32,
  [RecordType.Switch]: 8,
  [RecordType.SwitchCpuWide]: 16,
};
/** Samples that a BPF filter dropped on purpose. */
const MISC_LOST_SAMPLES_BPF = 1 << 15;
const MISC_COMM_EXEC = 1 << 13;
const EVENT_UPDATE_NAME = 2;

/** Reads every record but samples and compressed data. */
export class SideRecords {
  /** Whether the recorder followed chosen threads, if it said. */
  followsThreads: boolean | undefined;
  readonly recordedCpus: RecordedCpus;
  /** The data that follows AUXTRACE records. */
  readonly auxData: { first?: { offset: number; bytes: number }; largestBytes: number } = {
    largestBytes: 0,
  };
  private readonly switchTypes: (EventType | undefined)[] = [];
  /** The trailer of the current record. perf leaves the time out of those that it makes up. */
  private readonly trailer = { pid: 0, tid: 0, cpu: 0, time: NaN };
  private readonly little: boolean;

  constructor(private readonly reading: Reading) {
    this.little = reading.header.little;
    this.recordedCpus = new RecordedCpus(reading.header);
  }

  read(type: number, chunk: Chunk, at: number, end: number): void {
    const { tally } = this.reading;
    const bodyEnd = BODY_ENDS[type];
    if (bodyEnd !== undefined) {
      if (at + bodyEnd > end) return tally.skipMalformed();
      this.readTrailer(chunk.view, at + bodyEnd, end);
      this.readKernelRecord(type, chunk, at, end);
    } else if (type >= RecordType.Attr && type <= RecordType.LastOfPerf) {
      if (end === at + RECORD_HEADER_BYTES) return;
      const body = sourceOfBytes(chunk.bytes.slice(at + RECORD_HEADER_BYTES, end));
      const isRead = unlessCut(() => {
        const cursor = new Cursor(body, this.little);
        if (type !== RecordType.BuildId) this.readPerfRecord(type, cursor, chunk.offset + end);
        else this.reading.header.addBuildId(chunk.view.getUint16(at + 4, this.little), cursor);
        return true;
      });
      if (!isRead) tally.malformed++;
    } else if (type === RecordType.Throttle) tally.throttles++;
    else if (type < 1 || type > RecordType.LastOfKernel) tally.unknownTypes++;
  }

  private readTrailer(view: DataView, bodyEnd: number, end: number): void {
    const { trailer, little } = this;
    const { header, sink } = this.reading;
    const layout = header.attrs.ofTrailer(view, bodyEnd, end)?.trailer;
    trailer.pid = trailer.tid = UNKNOWN_TID;
    trailer.cpu = UNKNOWN_CPU;
    trailer.time = NaN;
    if (!layout || end - layout.end < bodyEnd) return;
    const at = end - layout.end;
    if (layout.task >= 0) {
      trailer.pid = view.getInt32(at + layout.task, little);
      trailer.tid = view.getInt32(at + layout.task + 4, little);
    }
    if (layout.cpu >= 0) trailer.cpu = view.getInt32(at + layout.cpu, little);
    if (layout.time < 0) return;
    const high = view.getUint32(at + layout.time + (little ? 4 : 0), little);
    const low = view.getUint32(at + layout.time + (little ? 0 : 4), little);
    const isSet = (high !== 0 || low !== 0) && high !== 0xffffffff;
    if (isSet) trailer.time = sink.clock.fromWords(high, low);
  }

  private readKernelRecord(type: number, chunk: Chunk, at: number, end: number): void {
    const { sink, tasks, tally } = this.reading;
    const { little } = this;
    const { view, bytes } = chunk;
    const { time, cpu } = this.trailer;
    if (type === RecordType.Switch || type === RecordType.SwitchCpuWide) {
      return this.readSwitch(type, chunk, at);
    }
    const pid = view.getInt32(at + 8, little);
    const second = view.getInt32(at + 12, little);
    if (type === RecordType.Comm) {
      tasks.named(pid, second, sink.strings.internBytes(bytes, at + 16, end), time);
      const isExec = view.getUint16(at + 4, little) & MISC_COMM_EXEC;
      if (isExec && !Number.isNaN(time)) sink.stacks.resets.push({ space: pid, time });
    } else if (type === RecordType.Fork) {
      tasks.forked(pid, view.getInt32(at + 16, little), view.getInt32(at + 20, little), time);
      if (pid !== second && !Number.isNaN(time))
        sink.stacks.resets.push({ space: pid, time, parent: second });
    } else if (type === RecordType.Cgroup) {
      const path = sink.strings.get(sink.strings.internBytes(bytes, at + 16, end));
      this.reading.cgroups.paths.set(getSize(view, at + 8, little), path);
    } else if (type === RecordType.Lost) {
      const count = getSize(view, at + 16, little);
      tally.lost += count;
      // A backward buffer loses events only while it is paused, before the oldest that it holds.
      const isBackward = this.reading.header.attrs.ofTrailer(view, at, end)?.writesBackward;
      sink.loss(isBackward ? UNKNOWN_CPU : cpu, count);
    } else if (type === RecordType.LostSamples) {
      const isFiltered = view.getUint16(at + 4, little) & MISC_LOST_SAMPLES_BPF;
      if (!isFiltered) tally.lostSamples += getSize(view, at + 8, little);
    } else {
      const record = { view, bytes, at, end, little, time };
      if (type === RecordType.Ksymbol) readKernelSymbol(sink, record);
      else readMapping(sink, type, record);
    }
  }

  private readSwitch(type: number, { view, offset }: Chunk, at: number): void {
    const { sink, tasks, tally, stored } = this.reading;
    const { pid, tid, cpu, time } = this.trailer;
    if (Number.isNaN(time)) return tally.skipMalformed();
    const isCpuWide = type === RecordType.SwitchCpuWide;
    const eventType = (this.switchTypes[Number(isCpuWide)] ??= sink.declareType({
      name: isCpuWide ? 'PERF_RECORD_SWITCH_CPU_WIDE' : 'PERF_RECORD_SWITCH',
      fields: stored.switchFields.bind(stored),
    }));
    const misc = view.getUint16(at + 4, this.little);
    sink.args[SWITCH_RECORD.out.at] = isSwitchOut(misc);
    sink.args[SWITCH_RECORD.preempt.at] = isPreemption(misc);
    if (isCpuWide) {
      sink.args[SWITCH_RECORD.otherTid.at] = tasks.globalTid(view.getInt32(at + 12, this.little));
    }
    tasks.sampled(pid, tid, UNKNOWN_TID, time);
    sink.event(eventType, time, cpu, tasks.globalTid(tid), Context.Task, offset + at);
  }

  /** `next` is the offset after the record. */
  private readPerfRecord(type: number, body: Cursor, next: number): void {
    const { header, tally, stored } = this.reading;
    if (type === RecordType.Attr) {
      const size = new Cursor(body.source, this.little, 4).u32() || MIN_ATTR_BYTES;
      header.attrs.add(new Attr(body.bytes(size), this.little), body);
    } else if (type === RecordType.Feature) header.readFeature(body.u64(), body);
    else if (type === RecordType.TracingData) {
      const { bytes } = stored.offsets.read(next, body.u32());
      header.readFeature(Feature.TracingData, new Cursor(sourceOfBytes(bytes), this.little));
    } else if (type === RecordType.EventUpdate && body.u64() === EVENT_UPDATE_NAME) {
      const attr = header.attrs.withId(idFrom(body));
      if (attr) attr.name = body.text(body.left);
    } else if (type === RecordType.ThreadMap) {
      this.followsThreads = body.u64() > 0 && idFrom(body) !== -1;
    } else if (type === RecordType.CpuMap) this.recordedCpus.readCpuMap(body);
    else if (type === RecordType.IdIndex) this.recordedCpus.readIdIndex(body);
    else if (type === RecordType.Auxtrace) {
      tally.hardwareTraces++;
      const bytes = body.u64();
      this.auxData.first ??= { offset: next, bytes };
      this.auxData.largestBytes = Math.max(this.auxData.largestBytes, bytes);
    }
  }
}
