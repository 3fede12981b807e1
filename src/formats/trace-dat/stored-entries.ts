import { readKallsyms } from '../../symbols/kallsyms';
import { symbolAt, withOffset, type SymbolFile } from '../../symbols/symbol-list';
import type { Field } from '../../trace/event-type';
import { addressOfWord } from '../../trace/stacks';
import { wholeText } from '../tracepoint/cursor';
import type { EventFormat } from '../tracepoint/event-format';
import { FieldDecoder, type SymbolLookup } from '../tracepoint/field-values';
import { OffsetSpace } from '../tracepoint/offset-space';
import type { RecordDisplay } from '../tracepoint/tracepoint';
import type { TracingData } from '../tracepoint/tracing-data';
import { recordBounds } from './pages';

/** Decodes entries again, on demand. The main pass has checked their sizes. */
export class StoredEntries {
  readonly offsets = new OffsetSpace();
  /** The offsets of each instance's pages. */
  readonly instances: { name: string; start: number; end: number }[] = [];
  private kallsyms: SymbolFile | undefined;

  constructor(private readonly tracing: TracingData) {}

  /** kallsyms is often most of the file, and most traces never need it. */
  private readonly symbolOf: SymbolLookup = (address) => {
    const { symbols, modules } = (this.kallsyms ??= readKallsyms(wholeText(this.tracing.kallsyms)));
    const found = [symbols, ...modules.map(([, list]) => list)].flatMap(
      (list) => symbolAt(list, addressOfWord(address)) ?? [],
    );
    return found
      .sort((a, b) => a.offset - b.offset)
      .map(withOffset)
      .at(0);
  };

  displayOf(format: EventFormat): RecordDisplay {
    const decoder = new FieldDecoder(format, this.tracing, this.symbolOf);
    const fields = (offset: number): Field[] => {
      const own = decoder.decode(this.record(offset));
      const instance = this.instances.find(({ start, end }) => start <= offset && offset < end);
      return instance ? [...own, { name: 'instance', value: instance.name }] : own;
    };
    const sieveFor = (text: string) =>
      decoder.canCompose(text) ||
      this.instances.some(({ name }) => `instance ${name}`.toLowerCase().includes(text))
        ? undefined
        : this.offsets.sieveFor(text);
    return { fields, sieveFor, addedNames: ['instance'] };
  }

  private record(offset: number): Uint8Array {
    const [headBytes, length] = recordBounds(this.offsets.read(offset, 8), this.tracing.little);
    return this.offsets.read(offset + headBytes, length).bytes;
  }
}
