import { tableOf, type Column } from '../../base/table';
import { NOTHING_LOOK, type Look } from '../../base/tracks';
import type { Trace } from '../../trace/trace';
import type { Feature, Table } from '../feature';
import { NONE, STATS_COLUMNS, type IntervalStats } from '../intervals';
import { latenciesOf } from '../latencies';
import { architectureOf } from './call-names';
import { collectCalls, resultOf, type Calls } from './calls';

const TITLES = { id: 'syscalls', title: 'System calls' };
const IN_CALL: Look = {
  label: 'System call',
  hint: 'From its entry to its exit. Each name has its own colour.',
  colour: 'cpu-busy',
  height: 1,
};
const MAX_ERRNO = 4095;

type Result = Calls & { trace: Trace };

function callTable(calls: Result): Table {
  const { intervals, trace } = calls;
  const data: Table['data'] = (scope, limit) => {
    const inScope = intervals.within(scope);
    const errors = new Uint32Array(intervals.names.length);
    for (const call of inScope) {
      const result = resultOf(trace, calls, call);
      if (result < 0 && result >= -MAX_ERRNO) errors[intervals.nameIdOf(call)]++;
    }
    const columns: Column<IntervalStats>[] = [
      { id: 'call', title: 'Call', unit: 'text', value: ({ name }) => name },
      ...STATS_COLUMNS,
      {
        id: 'errors',
        title: 'Errors',
        unit: 'count',
        value: ({ name }) => errors[intervals.nameId(name)],
      },
    ];
    const rows = intervals.statsOf(inScope);
    return tableOf(
      {
        ...TITLES,
        columns,
        sortBy: 'total_ns',
        target: ({ longest }) => intervals.targetOf(longest),
      },
      rows.slice(0, limit),
      rows.length,
    );
  };
  return { ...TITLES, data };
}

export const syscalls: Feature<Result | undefined> = {
  analyse({ schedule }) {
    const calls = collectCalls(schedule);
    return calls && { ...calls, trace: schedule.trace };
  },
  tracks: ({ lanes, intervals }) => [
    {
      kind: 'spans',
      id: TITLES.id,
      title: 'System call',
      owner: 'thread',
      band: 'main',
      lanes,
      looks: [{ ...NOTHING_LOOK, label: 'In no recorded call' }, IN_CALL],
      legend: [IN_CALL],
      lookOf: (call) => Number(call !== NONE),
      nameOf: (call) => (call === NONE ? undefined : intervals.nameOf(call)),
    },
  ],
  tables: (calls) => [callTable(calls)],
  latencies: ({ intervals }) => [
    latenciesOf(intervals, { id: 'call', title: TITLES.title, noun: 'call' }),
  ],
  notices: ({ trace, isComplete }) =>
    isComplete && !architectureOf(trace)
      ? [
          {
            kind: 'unnamed-calls',
            message:
              'System calls are shown by number: the file does not show that it is from x86-64, i386, arm, arm64 or s390x. Open the binary recording, or the text of perf script --header.',
          },
        ]
      : [],
};
