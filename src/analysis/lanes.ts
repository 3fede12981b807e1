/** An index into the arrays of one `Lanes`. */
export type Slice = number;

/**
 * A value over time for each of many lanes: a state for each thread, or a thread for each CPU.
 * A slice starts at its event and ends where the lane's next one starts, or with the trace.
 */
export class Lanes {
  constructor(
    private readonly durationNs: number,
    /** Lane n has the slices from `first[n]` up to `end[n]`. Unused capacity may lie between lanes. */
    readonly first: Uint32Array,
    readonly end: Uint32Array,
    readonly row: Uint32Array,
    readonly value: Int32Array | Uint8Array,
    /** The events' times, or each slice's own where it may start at another time than its event. */
    private readonly time: Float64Array,
    private readonly hasOwnTimes: boolean,
  ) {}

  get count(): number {
    return this.first.length;
  }

  isEmpty(lane: number): boolean {
    return this.first[lane] === this.end[lane];
  }

  startNs(slice: Slice): number {
    return this.time[this.hasOwnTimes ? slice : this.row[slice]];
  }

  /** Of the slices from `first` up to `end`. A lane's events lie far apart, and in a loop of their own the cache misses overlap. */
  copyStarts(first: Slice, end: Slice, into: Float64Array): void {
    for (let slice = first; slice < end; slice++) into[slice - first] = this.startNs(slice);
  }

  isLast(lane: number, slice: Slice): boolean {
    return slice + 1 === this.end[lane];
  }

  endNs(lane: number, slice: Slice): number {
    return this.isLast(lane, slice) ? this.durationNs : this.startNs(slice + 1);
  }

  /** The last slice that starts at or before `ns`, or -1 if the lane starts later. */
  sliceAt(lane: number, ns: number): Slice {
    const after = this.search(lane, ns, true);
    return after > this.first[lane] ? after - 1 : -1;
  }

  /** The slices that overlap the time, as a half-open range of indexes. */
  within(lane: number, fromNs: number, toNs: number): [Slice, Slice] {
    const start = Math.max(this.search(lane, fromNs, false) - 1, this.first[lane]);
    const end = this.search(lane, toNs, true);
    const endsBefore =
      start < end && this.endNs(lane, start) <= fromNs && this.startNs(start) < fromNs;
    return [endsBefore ? start + 1 : start, end];
  }

  /** How much of the slice lies in the time. */
  overlapNs(lane: number, slice: Slice, fromNs: number, toNs: number): number {
    return Math.min(this.endNs(lane, slice), toNs) - Math.max(this.startNs(slice), fromNs);
  }

  /** The first slice that starts after `ns`, or at it unless `skipEqual`. */
  private search(lane: number, ns: number, skipEqual: boolean): Slice {
    let low = this.first[lane];
    let high = this.end[lane];
    while (low < high) {
      const middle = (low + high) >>> 1;
      const start = this.startNs(middle);
      if (start < ns || (skipEqual && start === ns)) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
