import { useMemo } from 'react';
import { tableOf, type Column } from '../../../base/table';
import type { Comparison } from '../../../engine/compare/changes';
import { TraceTable } from '../common/TraceTable';
import { useTraceAnswer } from '../session/context';
import { Moments } from './Moments';
import { useSides } from './pairing';

export function PairedTable({ kind }: { kind: 'spans' | 'locks' }) {
  const answer = useTraceAnswer('compare', 'table', [...useSides(), kind]).value;
  const table = useMemo(
    () =>
      answer && {
        ...answer,
        columns: [
          ...answer.columns,
          {
            id: 'worst',
            title: 'Worst moment',
            unit: 'text' as const,
            values: answer.worst.map(() => 'before · after'),
          },
        ],
      },
    [answer],
  );
  return (
    table && (
      <TraceTable
        table={table}
        cell={(column, row) => column === 'worst' && <Moments label="" worst={table.worst[row]} />}
        empty={`Neither has any ${kind === 'spans' ? 'span' : 'lock wait'} in scope.`}
      />
    )
  );
}

type Unmatched = Comparison['added'][number] & { side: string };

const COLUMNS: Column<Unmatched>[] = [
  { id: 'group', title: 'Group', unit: 'text', value: ({ group }) => group },
  { id: 'side', title: 'It is', unit: 'text', value: ({ side }) => side },
  { id: 'threads', title: 'Threads', unit: 'count', value: ({ threads }) => threads },
  {
    id: 'running_ns_per_s',
    title: 'Running, a second',
    unit: 'duration',
    hasBars: true,
    value: ({ runningNs }) => runningNs,
  },
];

export function UnmatchedThreads({ comparison: { added, gone } }: { comparison: Comparison }) {
  const table = useMemo(() => {
    const rows = [
      ...added.map((each) => ({ ...each, side: 'new' })),
      ...gone.map((each) => ({ ...each, side: 'gone' })),
    ];
    return tableOf(
      {
        id: 'compared-threads',
        title: 'Threads that are new or gone',
        columns: COLUMNS,
        sortBy: 'running_ns_per_s',
      },
      rows,
    );
  }, [added, gone]);
  return <TraceTable table={table} />;
}
