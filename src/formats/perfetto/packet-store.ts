import { cachedSource, type ByteSource, type Host, type Spill } from '../../trace/byte-source';
import { MAX_HEADER_BYTES, Wire } from './wire';

/** Keeps messages within reach for decoding on demand. Places past the file's end are in unpacked packets. */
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

  /** Returns the place of the first byte. */
  add(bytes: Uint8Array): number {
    (this.spill ??= this.host.spill()).write(bytes);
    this.end += bytes.length;
    return this.end - bytes.length;
  }

  finish(): void {
    if (this.spill) this.unpacked = cachedSource(this.spill.finish());
  }

  /** The message in the field whose tag is at `place`. */
  messageAt(place: number): Wire {
    const { file, unpacked } = this;
    const [source, offset] = place < file.size ? [file, place] : [unpacked!, place - file.size];
    const field = new Wire(source.read(offset, MAX_HEADER_BYTES));
    field.nextHeader();
    return new Wire(source.read(offset + field.start, field.low));
  }
}
