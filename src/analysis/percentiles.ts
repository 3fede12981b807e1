export interface LatencyStats {
  count: number;
  p50Ns: number;
  p99Ns: number;
  maxNs: number;
}

/** Moves the values below `limit` to the front, and returns where they end. It has no branch to mispredict. */
function partition(values: Float64Array, low: number, high: number, limit: number): number {
  let boundary = low;
  for (let index = low; index < high; index++) {
    const value = values[index];
    values[index] = values[boundary];
    values[boundary] = value;
    boundary += +(value < limit);
  }
  return boundary;
}

/** Leaves at `rank` what sorting from `low` up to `high` would, with nothing smaller after it. */
function select(values: Float64Array, low: number, high: number, rank: number): number {
  // Many equal values, or bad luck with pivots, would take quadratic time.
  for (let work = 8 * (high - low); high - low > 1 && work > 0; work -= high - low) {
    const middle = (low + high) >>> 1;
    const pivot = values[middle];
    values[middle] = values[high - 1];
    const boundary = partition(values, low, high - 1, pivot);
    values[high - 1] = values[boundary];
    values[boundary] = pivot;
    if (rank <= boundary) high = boundary;
    if (rank >= boundary) low = boundary + 1;
  }
  if (high - low > 1) values.subarray(low, high).sort();
  return values[rank];
}

/** Nearest-rank percentiles, so each is a wait that really happened. It reorders `waits`. */
export function latencyStats(waits: Float64Array, count: number): LatencyStats | null {
  if (count === 0) return null;
  const [p50, p99] = [50, 99].map((percent) => Math.ceil((percent * count) / 100) - 1);
  return {
    count,
    p50Ns: select(waits, 0, count, p50),
    p99Ns: select(waits, p50, count, p99),
    maxNs: select(waits, p99, count, count - 1),
  };
}
