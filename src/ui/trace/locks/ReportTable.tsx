import { useMemo } from 'react';
import { reportCell, type LockReport } from '../../../base/lock-report';
import { DataTable, type Column } from '../../kit/DataTable';

/** A saved `perf lock contention`, with perf's own columns. */
export function ReportTable({ report }: { report: LockReport }) {
  const columns = useMemo(
    () =>
      report.columns.map((column, index): Column<LockReport['rows'][number]> => ({
        id: column.key,
        title: column.title,
        figure: column.kind !== 'text',
        width:
          index === report.columns.length - 1
            ? 'minmax(12rem, 1fr)'
            : column.key === 'address'
              ? '10rem'
              : '7rem',
        value: (row) => row[column.key],
        cell: (row) => reportCell(column, row),
      })),
    [report],
  );
  return (
    <DataTable
      label="perf lock contention"
      columns={columns}
      rows={report.rows}
      empty="perf found no contention."
    />
  );
}
