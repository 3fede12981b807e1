import type { LockReport } from '../../base/lock-report';
import { tableOf } from '../../base/table';

const UNITS = { count: 'count', time: 'duration', text: 'text' } as const;

/** A saved `perf lock contention`, with perf's own columns and order. */
export const reportTable = ({ columns, rows }: LockReport) =>
  tableOf<LockReport['rows'][number]>(
    {
      id: 'lock-report',
      title: 'perf lock contention',
      columns: columns.map(({ key, title, kind }) => ({
        id: key,
        title,
        unit: UNITS[kind],
        value: (row) => row[key],
      })),
    },
    rows,
  );
