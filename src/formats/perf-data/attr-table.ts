import { InputError } from '../../base/input-error';
import { formatCount } from '../../base/units';
import type { Cursor } from '../tracepoint/cursor';
import type { Attr } from './attr';

/** Recording every tracepoint of a kernel takes about 3,000. */
const MAX_ATTRS = 20_000;
/** An id is an open file of the recorder: one for each event and each CPU or thread. */
const MAX_IDS = 1 << 22;
const CACHE_SLOTS = 1 << 14;
export const NO_ATTR = -1;

/** Finds the attr of a record by its id. The kernel counts ids up, so their low words differ. */
export class AttrTable {
  readonly list: Attr[] = [];
  private readonly indexes = new Map<number, number>();
  /** Pairs of an id and its index. As in perf, id 0 means the first attr. */
  private readonly cache = new Int32Array(2 * CACHE_SLOTS);
  private idCount = 0;
  /** perf keeps the id at one position for all attrs: from a sample's start, from a trailer's end. */
  sampleIdAt = -1;
  private trailerIdBack = -1;

  constructor(private readonly little: boolean) {}

  add(attr: Attr, ids: Cursor): void {
    this.idCount += ids.left / 8;
    if (this.list.length === MAX_ATTRS || this.idCount > MAX_IDS) {
      throw new InputError(
        `This perf.data lists more than ${formatCount(MAX_ATTRS)} kinds of event or ${formatCount(MAX_IDS)} event ids. It is probably damaged.`,
      );
    }
    const index = this.list.push(attr) - 1;
    while (ids.left >= 8) this.indexes.set(idFrom(ids), index);
    if (index !== 1) return;
    const { sample, trailer } = this.list[0];
    this.sampleIdAt = sample.id;
    this.trailerIdBack = trailer.id < 0 ? -1 : trailer.end - trailer.id;
  }

  withId(id: number): Attr | undefined {
    return this.list[this.indexes.get(id) ?? NO_ATTR];
  }

  /** The index in `list` for the sample between `at` and `end`, or NO_ATTR. */
  ofSample(view: DataView, at: number, end: number): number {
    if (this.sampleIdAt < 0) return this.list.length > 0 ? 0 : NO_ATTR;
    const idAt = at + this.sampleIdAt;
    return idAt + 8 > end ? NO_ATTR : this.indexAt(view, idAt);
  }

  /** The attr of any other record. */
  ofTrailer(view: DataView, at: number, end: number): Attr | undefined {
    if (this.trailerIdBack < 0) return this.list[0];
    const idAt = end - this.trailerIdBack;
    return idAt < at ? undefined : this.list[this.indexAt(view, idAt)];
  }

  private indexAt(view: DataView, at: number): number {
    const { cache, little } = this;
    const id = view.getInt32(little ? at : at + 4, little);
    const slot = 2 * (id & (CACHE_SLOTS - 1));
    return cache[slot] === id ? cache[slot + 1] : this.lookUp(id, slot);
  }

  private lookUp(id: number, slot: number): number {
    const index = id === 0 ? 0 : (this.indexes.get(id) ?? NO_ATTR);
    if (index !== NO_ATTR) this.cache.set([id, index], slot);
    return index;
  }
}

export function idFrom(cursor: Cursor): number {
  return Number(BigInt.asIntN(32, cursor.i64()));
}
