import type { LatencyStats } from '../../../analysis/percentiles';
import type { ThreadStats } from '../../../analysis/sched/thread-stats';
import { State, STATE_KEYS } from '../../../base/thread-state';
import { formatCount, formatDuration, formatExactDuration } from '../../../base/units';
import type { ThreadInfo } from '../../../engine/trace-queries/info';
import type { Column } from '../../kit/DataTable';
import { lookOf } from '../common/states';
import styles from './Tables.module.css';

export type ThreadRow = ThreadInfo & ThreadStats;
type Figure = Pick<Column<ThreadRow>, 'id' | 'title' | 'hint'> & {
  value: (row: ThreadRow) => number | undefined;
};

const NOTHING = <span className={styles.nothing}>–</span>;
const widthFor = (letters: number) => `minmax(${Math.max(0.4 * letters + 1.4, 4.25)}rem, 1fr)`;

function durationColumn(figure: Figure & { title: string }, hidesZero = false): Column<ThreadRow> {
  const cell = (row: ThreadRow) => {
    const ns = figure.value(row);
    if (ns === undefined || (ns === 0 && hidesZero)) return NOTHING;
    return <span title={formatExactDuration(ns)}>{formatDuration(ns)}</span>;
  };
  return { ...figure, cell, figure: true, width: widthFor(figure.title.length) };
}

function countColumn(figure: Figure & { title: string }): Column<ThreadRow> {
  return {
    ...figure,
    cell: (row) => formatCount(figure.value(row) ?? 0),
    figure: true,
    width: widthFor(figure.title.length),
  };
}

function stateColumn(state: State): Column<ThreadRow> {
  const { label, hint } = lookOf(state);
  return durationColumn(
    {
      id: `${STATE_KEYS[state]}_ns`,
      title: label,
      hint,
      value: ({ stateNs }) => stateNs[state],
    },
    true,
  );
}

function latencyColumn(name: string, key: keyof LatencyStats): Column<ThreadRow> {
  const hint = `Wakeup latency, from sched_waking to running: ${name}`;
  return durationColumn({
    id: `wakeup_${name}_ns`,
    title: `Wake ${name}`,
    hint,
    value: ({ latency }) => latency?.[key],
  });
}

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

export const THREAD_COLUMNS: Column<ThreadRow>[] = [
  { id: 'thread', title: 'Thread', value: ({ name }) => name, width: 'minmax(8.5rem, 2fr)' },
  { id: 'tid', title: 'Tid', value: ({ tid }) => tid, figure: true, width: '4.25rem' },
  ...MAIN_STATES.map(stateColumn),
  latencyColumn('p50', 'p50Ns'),
  latencyColumn('p99', 'p99Ns'),
  latencyColumn('max', 'maxNs'),
  countColumn({
    id: 'switches',
    title: 'Switches',
    hint: 'Times that it left a CPU',
    value: (row) => row.switchesOut,
  }),
  countColumn({
    id: 'migrations',
    title: 'Migrations',
    hint: 'Runs on another CPU than the run before',
    value: (row) => row.migrations,
  }),
  ...OTHER_STATES.map(stateColumn),
  {
    id: 'pid',
    title: 'Pid',
    value: ({ pid }) => pid,
    cell: ({ pid }) => pid ?? NOTHING,
    figure: true,
    width: '4.25rem',
  },
];

/** With no switches, the others would show zero for what is not known. */
export const UNSCHEDULED_COLUMNS = THREAD_COLUMNS.filter(({ id }) =>
  ['thread', 'tid', 'unknown_ns', 'pid'].includes(id),
);
