import zlib from 'node:zlib';
import { join, padTo, zstdFrame } from '../tracepoint/build';

const PAGE_BYTES = 4096;
const DELTA_RANGE = 2n ** 27n;
const PACKERS = { zlib: (bytes) => zlib.deflateSync(bytes), zstd: (bytes) => zstdFrame(bytes) };

/** Writes trace.dat files. `buffers` maps an instance's name ('' for the top one) to each CPU's pages. */
export class DatWriter {
  constructor(readonly machine) {}

  header(type, delta) {
    return this.machine.u32(this.machine.little ? delta * 32 + type : type * 2 ** 27 + delta);
  }

  entry(record, delta = 0) {
    const bytes = padTo(record, 4);
    if (bytes.length <= 112) return join(this.header(bytes.length / 4, delta), bytes);
    return join(this.header(0, delta), this.machine.u32(bytes.length + 4), bytes);
  }

  /** Type 30 adds the value to the time; type 31 sets it. */
  timeEntry(type, value) {
    return join(
      this.header(type, Number(value % DELTA_RANGE)),
      this.machine.u32(value / DELTA_RANGE),
    );
  }

  /** `lost` is a count, or null for a loss without one. */
  page(time, entries, lost?) {
    const { u64, long } = this.machine;
    const flags = lost === undefined ? 0 : lost === null ? 2 ** 31 : 2 ** 31 + 2 ** 30;
    return padTo(
      [u64(time), long(flags + join(entries).length), entries, lost ? long(lost) : []],
      PAGE_BYTES,
    );
  }

  option = ([id, ...data]) => join(this.machine.u16(id), this.machine.sized(4, data));

  version6(buffers, { options = [] as unknown[][], text = '', ...tables } = {}) {
    const { machine } = this;
    const { u16, u32, u64 } = machine;
    const names = Object.keys(buffers);
    const start = [
      machine.preamble('6', PAGE_BYTES),
      machine.tracingParts(tables),
      machine.sized(8, '7 saved name\n'),
      u32(buffers[''].length),
    ];
    if (text) return join(start, 'latency  \0', text);
    // Each buffer's table gets two pages, whatever comes before it.
    const tableBytes = 2 * PAGE_BYTES;
    let offset = 0;
    const parts = names.map((name) => {
      const at = offset;
      offset += tableBytes;
      const data = buffers[name].map((pages) => join(pages));
      const table = data.map(({ length }) => u64((offset += length) - length, length));
      return { name, at, table: ['flyrecord\0', table], data };
    });
    const instances = parts.slice(1).map(({ name, at }) => [3, u64(at), `${name}\0`]);
    const head = [start, 'options  \0', [...options, ...instances].map(this.option), u16(0)];
    return join(
      parts.map(({ name, table, data }) => [padTo([name ? [] : head, table], tableBytes), data]),
    );
  }

  version7(buffers, { options = [] as unknown[][], compression = 'none', ...tables } = {}) {
    const { machine } = this;
    const { u16, u32, u64 } = machine;
    const pack = PACKERS[compression];
    const block = (bytes) => join(u32(pack(bytes).length, bytes.length), pack(bytes));
    const start = join(machine.preamble('7', PAGE_BYTES), `${compression}\0`, '1\0');
    let body = join([]);
    const end = () => start.length + 8 + body.length;
    const section = (id, data, isPacked = Boolean(pack)) => {
      const at = end();
      body = join(body, u16(id, Number(isPacked)), u32(0), machine.sized(8, data));
      return u64(at);
    };
    const parts = [...machine.tracingParts(tables), machine.sized(8, '7 saved name\n')];
    const pointers = parts.map((part, index) => [
      16 + index,
      section(16 + index, pack ? block(part) : part),
    ]);
    const bufferOptions = Object.entries<Buffer[][]>(buffers).map(([name, cpus]) => {
      const dataAt = end() + 16;
      let data = join([]);
      const table = cpus.map((pages, cpu) => {
        data = padTo([Buffer.alloc(dataAt), data], PAGE_BYTES).subarray(dataAt);
        const bytes = join(pack ? pages.map(block) : pages);
        const entry = [u32(cpu), u64(dataAt + data.length, bytes.length)];
        data = join(data, pack ? u32(pages.length) : [], bytes);
        return entry;
      });
      return [3, section(3, data), `${name}\0local\0`, u32(PAGE_BYTES, cpus.length), table];
    });
    const all = [
      ...pointers,
      [8, u32(buffers[''].length)],
      ...options,
      ...bufferOptions,
      [0, u64(0)],
    ];
    return join(start, section(0, all.map(this.option), false), body);
  }
}
