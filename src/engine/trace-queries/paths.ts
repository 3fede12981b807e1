import { causes } from '../../analysis/causes/feature';
import { criticalPath, pathThrough } from '../../analysis/sched/critical-path';
import { CAUSE_KEYS } from '../../base/causes';
import { isWaitingForCpu } from '../../base/thread-state';
import type { TimeRange } from '../../base/tracks';
import { currentAnalysis } from '../open-analysis';

export type PathDetails = NonNullable<ReturnType<typeof pathOf>>;

/** The critical path of a span, or else of the wait at `ns`, with each thread's share of it, largest first. */
export function pathOf(thread: number, ns: number, span?: TimeRange) {
  const analysis = currentAnalysis();
  const { schedule } = analysis;
  const allCauses = analysis.resultOf(causes);
  const slice = schedule.states.sliceAt(thread, ns);
  if (!allCauses || slice < 0) return undefined;
  const path = span
    ? pathThrough(schedule, thread, { fromNs: span.fromNs, toNs: span.toNs })
    : criticalPath(schedule, thread, slice);
  if (!path) return undefined;
  const shares = new Map<number, { thread: number; ns: number; causesNs: number[] }>();
  for (const segment of path.segments) {
    const share = shares.get(segment.thread) ?? {
      thread: segment.thread,
      ns: 0,
      causesNs: CAUSE_KEYS.map(() => 0),
    };
    share.ns += segment.toNs - segment.fromNs;
    allCauses.visitBrief(
      segment,
      ({ cause }, fromNs, toNs) => (share.causesNs[cause] += toNs - fromNs),
    );
    shares.set(segment.thread, share);
  }
  const isCpuWait = !span && isWaitingForCpu(schedule.states.value[slice]);
  return { ...path, isCpuWait, shares: [...shares.values()].sort((a, b) => b.ns - a.ns) };
}
