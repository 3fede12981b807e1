import type { ThreadInfo } from '../../../analysis/sched/thread-list';
import type { ThreadStats } from '../../../analysis/sched/thread-stats';
import { State } from '../../../base/thread-state';
import type { TrackOrder } from '../../../scenario/trace';

const inState = (state: State) => (stats: ThreadStats) => stats.stateNs[state];
const TOTALS: Partial<Record<TrackOrder, (stats: ThreadStats) => number>> = {
  running: inState(State.Running),
  runnable: inState(State.Runnable),
  preempted: inState(State.Preempted),
  sleeping: inState(State.Sleeping),
  uninterruptible: inState(State.Uninterruptible),
  idle: inState(State.Idle),
  stopped: inState(State.Stopped),
  latency: ({ latency }) => latency?.maxNs ?? 0,
  switches: ({ switchesOut }) => switchesOut,
  migrations: ({ migrations }) => migrations,
};

/** Amounts come largest first. `stats` is by the thread's index. */
export function sortedThreads(
  threads: readonly ThreadInfo[],
  stats: readonly ThreadStats[],
  order: TrackOrder,
): ThreadInfo[] {
  const total = TOTALS[order];
  if (total) {
    const totals = stats.map(total);
    return threads.toSorted((a, b) => totals[b.index] - totals[a.index] || a.tid - b.tid);
  }
  if (order !== 'name') return threads.toSorted((a, b) => a.tid - b.tid);
  const byName = new Intl.Collator('en', { numeric: true }).compare;
  return threads.toSorted((a, b) => byName(a.name, b.name) || a.tid - b.tid);
}
