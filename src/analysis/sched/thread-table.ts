import { sum } from 'd3';
import { STATE_LOOKS } from '../../base/state-looks';
import { tableOf, type Column, type TableData } from '../../base/table';
import { State, STATE_KEYS } from '../../base/thread-state';
import { threadTrack } from '../../base/tracks';
import type { ThreadGroup } from '../groups';
import { lengthsIn } from '../latencies';
import { latencyStats, type LatencyStats } from '../percentiles';
import { hasThread, type Scope } from '../scope';
import { hasSwitches, type Schedule } from './schedule';
import type { Survey, ThreadStats } from './thread-stats';
import type { Thread } from './threads';
import { wakeLatencies } from './wake-latencies';

export const THREADS = { id: 'threads', title: 'Threads' };

/** A thread, or a group of them. */
type ThreadRow = { thread?: Thread; count?: number; name: string; stats: ThreadStats };
const PAGE_ONLY = ['terminal'] as const;

const stateColumn = (state: State): Column<ThreadRow> => ({
  id: `${STATE_KEYS[state]}_ns`,
  title: STATE_LOOKS[state].label,
  hint: STATE_LOOKS[state].hint,
  unit: 'duration',
  hasBars: state === State.Running,
  omitIn: state === State.Dead ? ['page', 'terminal'] : undefined,
  value: ({ stats }) => stats.stateNs[state],
});

const latencyColumn = (name: string, key: keyof LatencyStats): Column<ThreadRow> => ({
  id: `wakeup_${name}_ns`,
  title: `Wake ${name}`,
  hint: `Wakeup latency, from sched_waking to running: ${name}`,
  unit: 'duration',
  omitIn: key === 'maxNs' ? undefined : PAGE_ONLY,
  value: ({ stats }) => stats.latency?.[key],
});

const MAIN_STATES = [
  State.Running,
  State.Runnable,
  State.Preempted,
  State.Uninterruptible,
  State.Sleeping,
  State.Idle,
  State.Unknown,
];
const OTHER_STATES = [State.Stopped, State.Misreported, State.Dead];

const COLUMNS: Column<ThreadRow>[] = [
  { id: 'thread', title: 'Thread', unit: 'text', value: ({ name }) => name },
  { id: 'tid', title: 'Tid', unit: 'id', value: ({ thread }) => thread?.tid },
  ...MAIN_STATES.map(stateColumn),
  latencyColumn('p50', 'p50Ns'),
  latencyColumn('p99', 'p99Ns'),
  latencyColumn('max', 'maxNs'),
  {
    id: 'switches',
    title: 'Switches',
    hint: 'Times that it left a CPU',
    unit: 'count',
    value: ({ stats }) => stats.switchesOut,
  },
  {
    id: 'migrations',
    title: 'Migrations',
    hint: 'Runs on another CPU than the run before',
    unit: 'count',
    omitIn: PAGE_ONLY,
    value: ({ stats }) => stats.migrations,
  },
  ...OTHER_STATES.map(stateColumn),
  {
    id: 'pid',
    title: 'Pid',
    unit: 'id',
    omitIn: PAGE_ONLY,
    value: ({ thread }) => (thread && thread.pid > 0 ? thread.pid : undefined),
  },
];

/** With no switches, the others would show zero for what is not known. */
const UNSCHEDULED_COLUMNS = COLUMNS.filter(({ id }) =>
  ['thread', 'tid', 'unknown_ns', 'pid'].includes(id),
);

export function threadTable(schedule: Schedule, { stats }: Survey, scope: Scope): TableData {
  const { threads, trace } = schedule;
  const rows = threads.all
    .filter(({ index }) => hasThread(scope, index))
    .map((thread) => ({
      thread,
      name: threads.nameOf(thread) || 'unnamed',
      stats: stats[thread.index],
    }));
  return tableOf(
    {
      ...THREADS,
      columns: hasSwitches(trace) ? COLUMNS : UNSCHEDULED_COLUMNS,
      sortBy: 'running_ns',
      target: ({ thread }) => thread && { track: threadTrack(thread.index), ...scope.range },
    },
    rows,
  );
}

const GROUP_COLUMNS: Column<ThreadRow>[] = [
  { id: 'group', title: 'Group', unit: 'text', value: ({ name }) => name },
  { id: 'threads', title: 'Threads', unit: 'count', value: ({ count }) => count },
  ...COLUMNS.filter(({ id }) => !['thread', 'tid', 'pid'].includes(id)),
];

/** Times are added up, and percentiles are those of all the group's wakeups together. */
export function groupTable(
  schedule: Schedule,
  { stats }: Survey,
  groups: readonly ThreadGroup[],
  { range }: Scope,
): TableData {
  const rows = groups.map(({ title, threads }): ThreadRow => {
    const total = (of: (own: ThreadStats) => number) => sum(threads, (thread) => of(stats[thread]));
    const waits = lengthsIn(wakeLatencies(schedule), { range, threads: new Set(threads) });
    return {
      name: title,
      count: threads.length,
      stats: {
        stateNs: STATE_KEYS.map((_, state) => total(({ stateNs }) => stateNs[state])),
        switchesOut: total(({ switchesOut }) => switchesOut),
        migrations: total(({ migrations }) => migrations),
        latency: latencyStats(waits, waits.length),
      },
    };
  });
  return tableOf(
    { id: 'groups', title: 'Groups', columns: GROUP_COLUMNS, sortBy: 'running_ns' },
    rows,
  );
}
