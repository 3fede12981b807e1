// Each long loop here has a function to itself. V8 compiles a loop while it runs, and throws that
// code away on reaching a later loop that it has not seen yet.

/** Numbers the rows, and returns where each run of rising times starts. */
function runStarts(time: Float64Array, order: Uint32Array): number[] {
  const starts = [0];
  for (let row = 1; row < order.length; row++) {
    order[row] = row;
    if (time[row] < time[row - 1]) starts.push(row);
  }
  return starts;
}

/** Merges `left` with the rows that follow its own place in `rows`. Its last row is the latest. */
function merge(time: Float64Array, left: Uint32Array, rows: Uint32Array): number {
  let taken = 0;
  let out = 0;
  for (let right = left.length; right < rows.length; right++) {
    const row = rows[right];
    const rowTime = time[row];
    while (time[left[taken]] <= rowTime) rows[out++] = left[taken++];
    rows[out++] = row;
  }
  return taken;
}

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
export function orderByTime(time: Float64Array, count: number): Uint32Array {
  const order = new Uint32Array(count);
  let bounds = [...runStarts(time, order), count];
  const scratch = new Uint32Array(bounds.length > 2 ? count : 0);
  while (bounds.length > 2) {
    for (let run = 0; run + 2 < bounds.length; run += 2) {
      const middle = bounds[run + 1];
      const start = firstAfter(time, order, [bounds[run], middle], time[order[middle]], false);
      const end = firstAfter(time, order, [middle, bounds[run + 2]], time[order[middle - 1]], true);
      const left = scratch.subarray(0, middle - start);
      left.set(order.subarray(start, middle));
      const rest = left.subarray(merge(time, left, order.subarray(start, end)));
      order.set(rest, end - rest.length);
    }
    const last = bounds.length - 1;
    bounds = bounds.filter((_, index) => index % 2 === 0 || index === last);
  }
  return order;
}
