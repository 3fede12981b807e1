import { ID, join, padTo } from '../tracepoint/build';

export const SAMPLE = {
  ip: 1,
  tid: 2,
  time: 4,
  read: 16,
  callchain: 32,
  id: 64,
  cpu: 128,
  period: 256,
  raw: 1024,
  identifier: 65536,
};
export const USUAL = SAMPLE.identifier | SAMPLE.tid | SAMPLE.time | SAMPLE.cpu | SAMPLE.raw;
const SAMPLE_ID_ALL = 18;

/** Writes perf.data files. An attr's only id is its position plus one. */
export class PerfWriter {
  constructor(readonly machine) {}

  attr({
    type = 2,
    config = ID.switch,
    sampleType = USUAL,
    readFormat = 0,
    size = 128,
    period = 1,
    flags = [SAMPLE_ID_ALL],
  } = {}) {
    const { u32, u64, little } = this.machine;
    const bits = Buffer.alloc(8);
    for (const bit of flags) bits[bit >> 3] |= little ? 1 << (bit & 7) : 0x80 >> (bit & 7);
    return padTo([u32(type, size), u64(config, period, sampleType, readFormat), bits], size);
  }

  record(type, body, misc = 0) {
    const { u16, u32 } = this.machine;
    return join(u32(type), u16(misc, 8 + join(body).length), body);
  }

  raw(record) {
    const padded = padTo([Buffer.alloc(4), record], 8).subarray(4);
    return this.machine.sized(4, padded);
  }

  /** In the USUAL layout; `middle` is what comes between the CPU and the raw data. */
  sample(
    record,
    {
      id = 1,
      time = 1000 as number | bigint,
      cpu = 0,
      pid = 7,
      tid = 7,
      middle = [] as Buffer[],
    } = {},
  ) {
    const { u32, u64 } = this.machine;
    return this.record(9, [
      u64(id),
      u32(pid, tid),
      u64(time),
      u32(cpu, 0),
      middle,
      this.raw(record),
    ]);
  }

  /** A record with the USUAL trailer. */
  side(type, body, { time = 1000, cpu = 0, tid = 7, misc = 0 } = {}) {
    const { u32, u64 } = this.machine;
    return this.record(type, [padTo(body, 8), u32(tid, tid), u64(time), u32(cpu, 0), u64(1)], misc);
  }

  get tracingData() {
    return join(
      this.machine.preamble('0.6', 4096),
      this.machine.tracingParts(),
      this.machine.u64(0),
    );
  }

  file(records, { attrs = [this.attr()], isKilled = false, isFolder = false } = {}) {
    const { machine } = this;
    const { u64 } = machine;
    const string = (text) => machine.sized(4, padTo(`${text}\0`, 8));
    const features = [
      this.tracingData,
      string('orchard'),
      string('6.1.0'),
      ...(isFolder ? [u64(1)] : []),
    ];
    const bitmap = padTo(machine.long(0b11010 | (Number(isFolder) << 24)), 32);
    const attrsAt = 104 + 8 * attrs.length;
    const entries = join(attrs.map((attr, index) => [attr, u64(104 + 8 * index, 8)]));
    const data = join(records);
    const dataAt = attrsAt + entries.length;
    let featureAt = dataAt + data.length + 16 * features.length;
    const table = features.map(({ length }) => u64((featureAt += length) - length, length));
    const sections = u64(attrsAt, entries.length, dataAt, isKilled ? 0 : data.length, 0, 0);
    const ids = u64(...attrs.map((_, index) => index + 1));
    const head = [this.magic, u64(104, entries.length / attrs.length), sections, bitmap];
    return join(head, ids, entries, data, isKilled ? [] : [table, features]);
  }

  pipe(records, { attrs = [this.attr()] } = {}) {
    const { u32, u64 } = this.machine;
    const tracing = padTo(this.tracingData, 8);
    const attrRecords = attrs.map((attr, index) => this.record(64, [attr, u64(index + 1)]));
    return join(
      this.magic,
      u64(16),
      attrRecords,
      this.record(66, u32(tracing.length)),
      tracing,
      records,
    );
  }

  private get magic() {
    return this.machine.little ? 'PERFILE2' : '2ELIFREP';
  }
}
