import { sched } from '../../analysis/sched/feature';
import { isWakeupWait } from '../../analysis/sched/state-scan';
import type { ScopeChoice } from '../../analysis/scope';
import { InputError } from '../../base/input-error';
import { threadTrack, type Target, type TimeRange } from '../../base/tracks';
import { currentAnalysis, currentScope } from '../open-analysis';

export const statsIn = (range: TimeRange) => currentAnalysis().resultOf(sched).of(range).stats;

export const findingsIn = (scope: ScopeChoice) => currentAnalysis().findingsIn(currentScope(scope));

/** A long table gives only its first `limit` rows. */
export function table(id: string, scope: ScopeChoice, limit: number) {
  const found = currentAnalysis().tables.find((each) => each.id === id);
  if (!found) throw new InputError(`This trace has no table called ${id}.`);
  return found.data(currentScope(scope), limit);
}

export interface LatencyBucket {
  /** It holds waits from `floorNs` up to twice that. The first starts at 0. */
  floorNs: number;
  count: number;
  worst?: Target;
}

/** Buckets double from 1 µs, as runqlat's do. */
const FIRST_BUCKET_NS = 1000;

/** Wakeup latencies of one thread, or of those in scope, from the first bucket that has any to the last. */
export function latencyHistogram(only: number | null, choice: ScopeChoice): LatencyBucket[] {
  const { states } = currentAnalysis().schedule;
  const { range, threads = states.first.keys() } = currentScope(choice);
  const buckets: LatencyBucket[] = [];
  for (const thread of only === null ? threads : [only]) {
    const [first, end] = states.within(thread, range.fromNs, range.toNs);
    for (let slice = first; slice < end; slice++) {
      if (!isWakeupWait(states, thread, slice) || states.startNs(slice) < range.fromNs) continue;
      const fromNs = states.startNs(slice);
      const toNs = states.startNs(slice + 1);
      const index = 32 - Math.clz32(Math.min((toNs - fromNs) / FIRST_BUCKET_NS, 2 ** 31));
      while (buckets.length <= index) {
        buckets.push({
          floorNs: buckets.length && FIRST_BUCKET_NS * 2 ** (buckets.length - 1),
          count: 0,
        });
      }
      const bucket = buckets[index];
      bucket.count++;
      if (!bucket.worst || toNs - fromNs > bucket.worst.toNs - bucket.worst.fromNs) {
        bucket.worst = { track: threadTrack(thread), fromNs, toNs };
      }
    }
  }
  return buckets.slice(
    Math.max(
      buckets.findIndex(({ count }) => count > 0),
      0,
    ),
  );
}
