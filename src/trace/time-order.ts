import { BLOCK_LENGTH, inBlocks } from './hot-loops';

/** The first index in [low, high) whose row is later than `limit`, or not earlier if `orEqual`. */
function firstAfter(
  time: Float64Array,
  order: Uint32Array,
  [low, high]: [number, number],
  limit: number,
  orEqual: boolean,
): number {
  while (low < high) {
    const middle = (low + high) >>> 1;
    const value = time[order[middle]];
    if (value > limit || (orEqual && value === limit)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/**
 * Rows by time, ties in file order. Files are runs that are sorted already (one CPU's buffer each),
 * so neighbouring runs are merged, and only where they overlap.
 */
export function orderByTime(time: Float64Array, count: number, runStarts: number[]): Uint32Array {
  const order = new Uint32Array(count);
  const left = new Uint32Array(runStarts.length > 1 ? count : 0);
  inBlocks(count, (start, end) => {
    for (let row = start; row < end; row++) order[row] = row;
  });

  /** Merges `left` from `taken` on with the rows in [from, to), and returns the new `taken`. */
  const merge = (taken: number, gap: number, from: number, to: number) => {
    let out = from - gap + taken;
    let leftRow = left[taken];
    let leftTime = time[leftRow];
    for (let right = from; right < to; right++) {
      const row = order[right];
      const rowTime = time[row];
      while (leftTime <= rowTime) {
        order[out++] = leftRow;
        leftRow = left[++taken];
        leftTime = time[leftRow];
      }
      order[out++] = row;
    }
    return taken;
  };

  let bounds = [...runStarts, count];
  while (bounds.length > 2) {
    for (let run = 0; run + 2 < bounds.length; run += 2) {
      const middle = bounds[run + 1];
      const start = firstAfter(time, order, [bounds[run], middle], time[order[middle]], false);
      const end = firstAfter(time, order, [middle, bounds[run + 2]], time[order[middle - 1]], true);
      // Its last row is the latest of all, so the merge never runs past it.
      const length = middle - start;
      left.set(order.subarray(start, middle));
      let taken = 0;
      for (let from = middle; from < end; from += BLOCK_LENGTH) {
        taken = merge(taken, length, from, Math.min(from + BLOCK_LENGTH, end));
      }
      order.set(left.subarray(taken, length), end - length + taken);
    }
    const last = bounds.length - 1;
    bounds = bounds.filter((_, index) => index % 2 === 0 || index === last);
  }
  return order;
}
