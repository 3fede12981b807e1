import type { Clock } from '../../trace/clock';
import type { Field } from '../../trace/event-type';
import type { Frame } from '../../trace/trace';
import { getSize, hex, textOf } from '../tracepoint/cursor';
import { hexBytes } from '../tracepoint/field-values';
import { OffsetSpace, type Chunk } from '../tracepoint/offset-space';
import { RECORD_HEADER_BYTES, type Attr } from './attr';
import type { Header } from './header';
import { KERNEL_PID, Mappings, type Mapping } from './mappings';
import { RecordType } from './record-walk';

/** Entries from here up are no addresses: they say whose frames follow. */
const FIRST_CONTEXT_MARKER = BigInt.asUintN(64, -4095n);
const KERNEL_MARKER = BigInt.asUintN(64, -128n);
const USER_MARKER = BigInt.asUintN(64, -512n);
/** A key follows, for user frames that come in a record of their own. */
const DEFERRED_MARKER = BigInt.asUintN(64, -640n);
const MISC_SWITCH_OUT = 1 << 13;
const MISC_SWITCH_PREEMPT = 1 << 14;
export const KERNEL_FILE = '[kernel.kallsyms]';

export const isSwitchOut = (misc: number): number => Number((misc & MISC_SWITCH_OUT) !== 0);
export const isPreemption = (misc: number): number => Number((misc & MISC_SWITCH_PREEMPT) !== 0);
export const fileNameOffset = (type: number): number => (type === RecordType.Mmap ? 40 : 72);

/** Decodes records again, on demand. The main pass has checked their sizes. */
export class StoredRecords {
  readonly offsets = new OffsetSpace();
  readonly mappings = new Mappings((offset) => this.mapping(offset));
  private readonly little: boolean;

  constructor(
    private readonly header: Header,
    private readonly clock: Clock,
  ) {
    this.little = header.little;
  }

  /** The tracepoint record in a sample. */
  raw(attr: Attr, offset: number): Uint8Array {
    const { view, bytes } = this.record(offset);
    const at = attr.rawAt(view, 0, bytes.length);
    if (at + 4 > bytes.length) return bytes.subarray(0, 0);
    return bytes.subarray(at + 4, at + 4 + view.getUint32(at, this.little));
  }

  /** For a sample that no format describes. */
  sampleFields(attr: Attr, offset: number): Field[] {
    const { view } = this.record(offset);
    const fields = (['ip', 'addr', 'period'] as const)
      .filter((name) => attr.sample[name] >= 0)
      .map((name): Field => {
        const value = view.getBigUint64(attr.sample[name], this.little);
        return { name, value: name === 'period' ? value.toString() : hex(value) };
      });
    if (attr.isTracepoint) fields.push({ name: 'raw', value: hexBytes(this.raw(attr, offset)) });
    return fields;
  }

  switchFields(offset: number): Field[] {
    const { view } = this.record(offset);
    const misc = view.getUint16(4, this.little);
    const values: Record<string, number> = { out: isSwitchOut(misc), preempt: isPreemption(misc) };
    if (view.getInt32(0, this.little) === RecordType.SwitchCpuWide) {
      values.next_prev_pid = view.getInt32(8, this.little);
      values.next_prev_tid = view.getInt32(12, this.little);
    }
    return Object.entries(values).map(([name, value]) => ({ name, value: String(value) }));
  }

  stack(offset: number): Frame[] {
    const { little, header } = this;
    const { view, bytes } = this.record(offset);
    const attr = header.attrs.list[header.attrs.ofSample(view, 0, bytes.length)];
    const { task, time: timeAt } = attr.sample;
    const time = timeAt < 0 ? Infinity : this.clock.fromBigInt(view.getBigUint64(timeAt, little));
    const start = attr.callchainAt(view, 0, bytes.length);
    const frames: Frame[] = [];
    let pid: number | undefined;
    for (let index = 1, count = getSize(view, start, little); index <= count; index++) {
      const address = view.getBigUint64(start + 8 * index, little);
      if (address === DEFERRED_MARKER) break;
      if (address === KERNEL_MARKER) pid = KERNEL_PID;
      else if (address === USER_MARKER && task >= 0) pid = view.getInt32(task, little);
      else if (address >= FIRST_CONTEXT_MARKER) pid = undefined;
      else {
        const module = pid === undefined ? undefined : this.mappings.fileAt(pid, address, time);
        frames.push(module === undefined ? { address } : { address, module });
      }
    }
    return frames;
  }

  private mapping(offset: number): Mapping {
    const { view, bytes } = this.record(offset);
    const start = view.getBigUint64(16, this.little);
    const file = textOf(bytes.subarray(fileNameOffset(view.getInt32(0, this.little))));
    const end = start + view.getBigUint64(24, this.little);
    return { start, end, file: file.startsWith(KERNEL_FILE) ? KERNEL_FILE : file };
  }

  private record(offset: number): Chunk {
    const size = this.offsets.read(offset, RECORD_HEADER_BYTES).view.getUint16(6, this.little);
    return this.offsets.read(offset, size);
  }
}
