import type { TrackId } from '../base/tracks';
import type { Intervals } from './intervals';
import type { Scope } from './scope';

export type LatencyVisitor = (track: TrackId, fromNs: number, toNs: number) => void;

/** Things that each took some time. Heat maps, histograms, comparisons and rules all read these. */
export interface Latencies {
  /** Links and rules store it. */
  id: string;
  title: string;
  /** One of them, in a sentence. */
  noun: string;
  /** The whole ones that began in the scope, and with that name if they have names. */
  visit: (scope: Scope, take: LatencyVisitor, name?: string) => void;
  names?: readonly string[];
}

export const latenciesOf = (
  intervals: Intervals,
  titles: Pick<Latencies, 'id' | 'title' | 'noun'>,
): Latencies => ({
  ...titles,
  names: intervals.names,
  visit(scope, take, name) {
    for (const interval of intervals.within(scope, name)) {
      const { track, fromNs, toNs } = intervals.targetOf(interval);
      take(track, fromNs, toNs);
    }
  },
});

export function lengthsIn(latencies: Latencies, scope: Scope, name?: string): Float64Array {
  const lengths: number[] = [];
  latencies.visit(scope, (_, fromNs, toNs) => lengths.push(toNs - fromNs), name);
  return Float64Array.from(lengths);
}
