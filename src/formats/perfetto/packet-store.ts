import { cachedSource, type ByteSource, type Host, type Spill } from '../../trace/byte-source';
import { MAX_HEADER_BYTES, Wire } from './wire';

/** Keeps messages within reach for decoding on demand. Offsets past the file's end are in unpacked packets. */
export class PacketStore {
  private readonly file: ByteSource;
  private spill: Spill | undefined;
  private unpacked: ByteSource | undefined;
  private end: number;

  constructor(
    source: ByteSource,
    private readonly host: Host,
  ) {
    this.file = cachedSource(source);
    this.end = source.size;
  }

  /** Returns the offset of the first byte. */
  add(bytes: Uint8Array): number {
    (this.spill ??= this.host.spill()).write(bytes);
    this.end += bytes.length;
    return this.end - bytes.length;
  }

  finish(): void {
    if (this.spill) this.unpacked = cachedSource(this.spill.finish());
  }

  /** The message in the field whose tag is at `offset`. */
  messageAt(offset: number): Wire {
    const { file, unpacked } = this;
    const [source, at] = offset < file.size ? [file, offset] : [unpacked!, offset - file.size];
    const field = new Wire(source.read(at, MAX_HEADER_BYTES));
    field.nextHeader();
    return new Wire(source.read(at + field.start, field.low));
  }
}
