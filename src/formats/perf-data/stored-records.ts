import type { Field } from '../../trace/event-type';
import { hex } from '../tracepoint/cursor';
import { hexBytes } from '../tracepoint/field-values';
import { OffsetSpace, type Chunk } from '../tracepoint/offset-space';
import { RECORD_HEADER_BYTES, type Attr } from './attr';
import type { Header } from './header';
import { RecordType } from './record-walk';

const MISC_SWITCH_OUT = 1 << 13;
const MISC_SWITCH_PREEMPT = 1 << 14;

export const isSwitchOut = (misc: number): number => Number((misc & MISC_SWITCH_OUT) !== 0);
export const isPreemption = (misc: number): number => Number((misc & MISC_SWITCH_PREEMPT) !== 0);

/** Whether `sampleFields` can show the text. */
export const mayBeInSample = (text: string): boolean =>
  'ip addr period raw'.includes(text) || /^[\da-fx]+$/.test(text);

/** Decodes records again, on demand. The main pass has checked their sizes. */
export class StoredRecords {
  readonly offsets = new OffsetSpace();
  private readonly little: boolean;

  constructor(header: Header) {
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

  private record(offset: number): Chunk {
    const size = this.offsets.read(offset, RECORD_HEADER_BYTES).view.getUint16(6, this.little);
    return this.offsets.read(offset, size);
  }
}
