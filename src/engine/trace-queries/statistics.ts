import { findingsWithin } from '../../analysis/analyse';
import type { Finding } from '../../analysis/finding';
import type { Schedule } from '../../analysis/sched/schedule';
import { isWakeupWait } from '../../analysis/sched/state-scan';
import { surveyThreads, type Survey, type TimeRange } from '../../analysis/sched/thread-stats';
import { currentAnalysis } from '../open-analysis';

/** The page asks for the statistics and the findings of one range, one after the other. */
const latestSurveys = new WeakMap<Schedule, TimeRange & { survey: Survey }>();

function surveyOf({ fromNs, toNs }: TimeRange): Survey {
  const { schedule } = currentAnalysis();
  const latest = latestSurveys.get(schedule);
  if (latest?.fromNs === fromNs && latest.toNs === toNs) return latest.survey;
  const survey = surveyThreads(schedule, { fromNs, toNs });
  latestSurveys.set(schedule, { fromNs, toNs, survey });
  return survey;
}

export const statsIn = (range: TimeRange) => surveyOf(range).stats;

export function findingsIn(range: TimeRange): Finding[] {
  const { schedule, locks } = currentAnalysis();
  return findingsWithin(schedule, locks, range, surveyOf(range));
}

export interface LatencyBucket {
  /** It holds waits from `floorNs` up to twice that. The first starts at 0. */
  floorNs: number;
  count: number;
  worst?: TimeRange & { thread: number };
}

/** Buckets double from 1 µs, as runqlat's do. */
const FIRST_BUCKET_NS = 1000;

/** Wakeup latencies of one thread, or of all, from the first bucket that has any to the last. */
export function latencyHistogram(only: number | null, range: TimeRange | null): LatencyBucket[] {
  const { states } = currentAnalysis().schedule;
  const buckets: LatencyBucket[] = [];
  const fromLimit = range?.fromNs ?? 0;
  for (let thread = only ?? 0; thread < (only === null ? states.count : only + 1); thread++) {
    const [first, end] = states.within(thread, fromLimit, range?.toNs ?? Infinity);
    for (let slice = first; slice < end; slice++) {
      if (!isWakeupWait(states, thread, slice) || states.startNs(slice) < fromLimit) continue;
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
        bucket.worst = { thread, fromNs, toNs };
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
