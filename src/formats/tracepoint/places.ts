import { cachedSource, type ByteSource } from '../../trace/byte-source';
import { viewOf } from '../magic';

/** Bytes in memory, and the place of the first. */
export class Chunk {
  readonly view: DataView;

  constructor(
    readonly bytes: Uint8Array,
    readonly place: number,
  ) {
    this.view = viewOf(bytes);
  }
}

/** Numbers the bytes of a file and of all that was unpacked from it, so that a place is one number. */
export class Places {
  private readonly parts: { start: number; source: ByteSource }[] = [];
  private end = 0;

  /** Returns the place of the source's first byte. */
  add(source: ByteSource): number {
    const start = this.end;
    this.parts.push({ start, source: cachedSource(source) });
    this.end += source.size;
    return start;
  }

  read(place: number, length: number): Chunk {
    const { start, source } = this.parts.findLast((part) => part.start <= place)!;
    return new Chunk(source.read(place - start, length), place);
  }
}
