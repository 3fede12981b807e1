import type { Trace } from '../trace/trace';

/** The position in `trace.order` of the first event at or after `ns`. */
export function orderIndexAt({ order, events }: Trace, ns: number): number {
  let low = 0;
  let high = order.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (events.time[order[middle]] < ns) low = middle + 1;
    else high = middle;
  }
  return low;
}
