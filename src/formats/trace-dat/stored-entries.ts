import type { Field } from '../../trace/event-type';
import type { Frame, SymbolLookup } from '../../trace/trace';
import { SymbolTable } from '../kallsyms/symbol-table';
import { wholeText } from '../tracepoint/cursor';
import type { EventFormat } from '../tracepoint/event-format';
import { FieldDecoder } from '../tracepoint/field-values';
import { OffsetSpace } from '../tracepoint/offset-space';
import { unsignedAt } from '../tracepoint/printk';
import type { TracingData } from '../tracepoint/tracing-data';
import { recordBounds } from './pages';

/** Decodes entries again, on demand. The main pass has checked their sizes. */
export class StoredEntries {
  readonly offsets = new OffsetSpace();
  /** The offsets of each instance's pages. */
  readonly instances: { name: string; start: number; end: number }[] = [];
  private symbols: SymbolTable | undefined;

  constructor(private readonly tracing: TracingData) {}

  /** kallsyms is often most of the file, and most traces never need it. */
  readonly symbolOf: SymbolLookup = (address) =>
    (this.symbols ??= new SymbolTable(wholeText(this.tracing.kallsyms))).nameOf(address);

  fieldsOf(format: EventFormat): (offset: number) => Field[] {
    const decoder = new FieldDecoder(format, this.tracing, this.symbolOf);
    return (offset) => {
      const fields = decoder.decode(this.record(offset));
      const instance = this.instances.find(({ start, end }) => start <= offset && offset < end);
      return instance ? [...fields, { name: 'instance', value: instance.name }] : fields;
    };
  }

  stack({ fields }: EventFormat, offset: number): Frame[] {
    const { little, longBytes } = this.tracing;
    const record = this.record(offset);
    const [size, caller] = ['size', 'caller'].map((name) => fields.find((f) => f.name === name));
    if (!caller) return [];
    // The format declares 8 callers, however many the record has.
    let count = Math.floor((record.length - caller.offset) / longBytes);
    if (size && size.offset + 4 <= record.length) {
      count = Math.min(count, Number(unsignedAt(record, size.offset, 4, little)) || count);
    }
    const frames: Frame[] = [];
    for (let index = 0; index < count; index++) {
      const address = unsignedAt(record, caller.offset + index * longBytes, longBytes, little);
      if (address === 0n || BigInt.asIntN(8 * longBytes, address) === -1n) break;
      frames.push({ address });
    }
    return frames;
  }

  private record(offset: number): Uint8Array {
    const [headBytes, length] = recordBounds(this.offsets.read(offset, 8), this.tracing.little);
    return this.offsets.read(offset + headBytes, length).bytes;
  }
}
