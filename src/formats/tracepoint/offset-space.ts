import { cachedSource, type ByteSource } from '../../trace/byte-source';
import type { Sieve } from '../../trace/event-type';
import { ByteFinder } from '../byte-finder';
import { viewOf } from '../magic';

/** Bytes in memory, and the offset of the first. */
export class Chunk {
  readonly view: DataView;

  constructor(
    readonly bytes: Uint8Array,
    readonly offset: number,
  ) {
    this.view = viewOf(bytes);
  }
}

/** Numbers the bytes of a file and of all that was unpacked from it, so that an offset is one number. */
export class OffsetSpace {
  private readonly parts: { start: number; source: ByteSource; finder: ByteFinder }[] = [];
  private end = 0;

  /** Returns the offset of the source's first byte. */
  add(source: ByteSource): number {
    const start = this.end;
    this.parts.push({ start, source: cachedSource(source), finder: new ByteFinder(source) });
    this.end += source.size;
    return start;
  }

  sieveFor(text: string): Sieve {
    const sieves: Sieve[] = [];
    let at = 0;
    return (offset) => {
      const { parts } = this;
      if (offset < parts[at].start || offset >= parts[at].start + parts[at].source.size)
        at = parts.findLastIndex((part) => part.start <= offset);
      return (sieves[at] ??= parts[at].finder.sieveFor(text))(offset - parts[at].start);
    };
  }

  read(offset: number, length: number): Chunk {
    const { start, source } = this.parts.findLast((part) => part.start <= offset)!;
    return new Chunk(source.read(offset - start, length), offset);
  }
}
