import type { Lanes, Slice } from './lanes';

/** Columns of equal width, about a pixel each. */
export interface Grid {
  fromNs: number;
  stepNs: number;
  columns: number;
}

/** One lane on a grid. Its size follows the columns, not the slices. */
export interface LanePicture {
  /** Slices drawn as they are: start, end and value, three numbers each. */
  slices: Float64Array;
  /** Columns that hold several slices. */
  mixedColumns: Uint16Array;
  /** For each of those, every category's share of it, from 0 to 255. Any time at all gives at least 1. */
  shares: Uint8Array;
  categories: number;
}

/** Slices between two running totals. */
const STRIDE = 32;
/** This many slices in as many columns are a crowd. */
const CROWD = 8;
const MAX_CACHED_TOTALS = 16e6;

/** For every STRIDE-th slice of a lane: its start, and the time in each category before it. */
interface RunningTotals {
  startNs: Float64Array;
  totals: Float64Array;
}

/** Gives the mix of categories in any time as the difference of two running totals. */
export class LevelOfDetail {
  private readonly cache = new Map<number, RunningTotals>();
  private cachedTotals = 0;

  constructor(
    readonly lanes: Lanes,
    private readonly categories: number,
    private readonly categoryOf: (value: number) => number,
  ) {}

  picture(lane: number, grid: Grid): LanePicture {
    const { lanes, categories } = this;
    const [first, end] = lanes.within(lane, grid.fromNs, grid.fromNs + grid.columns * grid.stepNs);
    const slices: number[] = [];
    const mixedColumns: number[] = [];
    const shares: number[] = [];
    let drawn = -1;
    const draw = (slice: Slice) => {
      if (slice === drawn) return;
      slices.push(lanes.startNs(slice), lanes.endNs(lane, slice), lanes.value[slice]);
      drawn = slice;
    };
    if (end - first <= grid.columns / 8 && !this.isCrowded(first, end, grid.stepNs)) {
      for (let slice = first; slice < end; slice++) draw(slice);
    } else {
      this.eachColumn(lane, grid, (column, timeNs, onlySlice) => {
        if (onlySlice >= 0) return draw(onlySlice);
        mixedColumns.push(column);
        for (const ns of timeNs)
          shares.push(ns > 0.01 ? Math.min(Math.ceil((255 * ns) / grid.stepNs), 255) : 0);
      });
    }
    return {
      slices: Float64Array.from(slices),
      mixedColumns: Uint16Array.from(mixedColumns),
      shares: Uint8Array.from(shares),
      categories,
    };
  }

  /** A slice is drawn a pixel wide at least, so in a crowd the briefest would hide the rest. */
  private isCrowded(first: Slice, end: Slice, stepNs: number): boolean {
    const { lanes } = this;
    for (let slice = first; slice + CROWD < end; slice++)
      if (lanes.startNs(slice + CROWD) - lanes.startNs(slice) < CROWD * stepNs) return true;
    return false;
  }

  /** Visits each column that the lane reaches, with its time by category, and its slice if it has just one. */
  eachColumn(
    lane: number,
    { fromNs, stepNs, columns }: Grid,
    visit: (column: number, timeNs: Float64Array, onlySlice: Slice) => void,
  ): void {
    const { lanes, categories, categoryOf } = this;
    const first = lanes.first[lane];
    const last = lanes.end[lane] - 1;
    if (last < first) return;
    const { startNs, totals } = this.runningTotals(lane);
    const laneEndNs = lanes.endNs(lane, last);
    const [running, before, timeNs] = [0, 1, 2].map(() => new Float64Array(categories));
    let slice = first;
    let reachedNs = startNs[0];
    for (let edge = 0; edge <= columns; edge++) {
      const edgeNs = Math.min(Math.max(fromNs + edge * stepNs, startNs[0]), laneEndNs);
      const [sliceBefore, nsBefore] = [slice, reachedNs];
      const mark = lastAtOrBefore(startNs, Math.floor((slice - first) / STRIDE), edgeNs);
      if (first + mark * STRIDE > slice) {
        slice = first + mark * STRIDE;
        reachedNs = startNs[mark];
        for (let kind = 0; kind < categories; kind++)
          running[kind] = totals[mark * categories + kind];
      }
      for (let nextNs; slice < last && (nextNs = lanes.startNs(slice + 1)) <= edgeNs; slice++) {
        running[categoryOf(lanes.value[slice])] += nextNs - reachedNs;
        reachedNs = nextNs;
      }
      running[categoryOf(lanes.value[slice])] += edgeNs - reachedNs;
      reachedNs = edgeNs;
      for (let kind = 0; kind < categories; kind++) {
        timeNs[kind] = running[kind] - before[kind];
        before[kind] = running[kind];
      }
      if (edge > 0 && edgeNs > nsBefore)
        visit(edge - 1, timeNs, slice === sliceBefore ? slice : -1);
    }
  }

  private runningTotals(lane: number): RunningTotals {
    const cached = this.cache.get(lane);
    if (cached) return cached;
    const { lanes, categories, categoryOf } = this;
    const first = lanes.first[lane];
    const count = lanes.end[lane] - first;
    const startNs = new Float64Array(Math.ceil(count / STRIDE));
    const totals = new Float64Array(startNs.length * categories);
    const running = new Float64Array(categories);
    const { value } = lanes;
    for (let mark = 0; mark < startNs.length; mark++) {
      const marked = first + mark * STRIDE;
      for (let slice = Math.max(marked - STRIDE, first); slice < marked; slice++) {
        running[categoryOf(value[slice])] += lanes.startNs(slice + 1) - lanes.startNs(slice);
      }
      startNs[mark] = lanes.startNs(marked);
      for (let kind = 0; kind < categories; kind++)
        totals[mark * categories + kind] = running[kind];
    }
    if (this.cachedTotals > MAX_CACHED_TOTALS) {
      this.cache.clear();
      this.cachedTotals = 0;
    }
    this.cachedTotals += totals.length;
    this.cache.set(lane, { startNs, totals });
    return { startNs, totals };
  }
}

/** Gallops from `low`, since the next column's edge is seldom far off. */
function lastAtOrBefore(sorted: Float64Array, low: number, limit: number): number {
  let leap = 1;
  for (; low + leap < sorted.length && sorted[low + leap] <= limit; leap *= 2) low += leap;
  for (leap >>= 1; leap > 0; leap >>= 1) {
    if (low + leap < sorted.length && sorted[low + leap] <= limit) low += leap;
  }
  return low;
}
